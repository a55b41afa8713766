"""A router and all that its flows can refer to."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Literal, Self
from urllib.parse import quote, quote_plus
from zoneinfo import ZoneInfo

import babel
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from flowai.engine.arguments import check_schema
from flowai.engine.spec import Duration, Id, Invalid, Name, Spec
from flowai.engine.wording import Phrase

MAX_HTTP_TIMEOUT_MS = 120_000


def _check_locale(tag: str) -> str:
    try:
        return str(babel.Locale.parse(tag.replace("-", "_"))).replace("_", "-")
    except (ValueError, babel.UnknownLocaleError):
        raise Invalid(Phrase('"%(tag)s" is not a known locale. Examples: en, pt-BR.', tag=tag)) from None


def _check_timezone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise Invalid(Phrase('"%(name)s" is not a known time zone. Example: America/Sao_Paulo.', name=name)) from None
    return name


class RouterSpec(Spec):
    id: Id
    name: Name | None = None
    initial_flow_id: Id
    session_expiry_ms: Duration | None = None
    locale: Annotated[str, AfterValidator(_check_locale)] = "en"
    timezone: Annotated[str, AfterValidator(_check_timezone)] = "UTC"
    config: dict[str, Any] = {}


class RequestSpec(Spec):
    method: Annotated[
        Literal["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"],
        BeforeValidator(lambda method: method.upper() if isinstance(method, str) else method),
    ] = "GET"
    url: Annotated[str, Field(min_length=1)]
    headers: dict[Annotated[str, Field(pattern=r"^[A-Za-z0-9!#$%&'*+.^_`|~-]+$")], str] = {}
    body: Any = None
    timeout_ms: Annotated[int, Field(gt=0, le=MAX_HTTP_TIMEOUT_MS)] = 10_000
    accept_statuses: list[Annotated[int, Field(ge=100, le=599)]] = []


class Endpoint(RequestSpec):
    id: Id
    title: Name | None = None


class Tool(Spec):
    id: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
    description: str = ""
    parameters: Annotated[dict[str, Any], AfterValidator(check_schema)] = {"type": "object", "properties": {}}
    endpoint_id: Id | None = None
    source: str | None = None

    @model_validator(mode="after")
    def _has_one_body(self) -> Self:
        if (self.endpoint_id is None) == (self.source is None):
            raise Invalid(Phrase("A tool needs either endpointId or source, and not both."))
        return self


def _spellings(secret: str) -> tuple[str, ...]:
    """As it may come back in a URL, a host name or JSON, where PHP also escapes the slash."""
    in_json = json.dumps(secret)[1:-1]
    in_url = quote(secret), quote(secret, safe=""), quote_plus(secret)
    return secret, secret.lower(), *in_url, in_json, in_json.replace("/", "\\/")


@dataclass(frozen=True)
class Bot:
    router: RouterSpec
    flow_versions: dict[str, str]
    """The id of each flow's latest published version."""
    endpoints: dict[str, Endpoint] = field(default_factory=dict)
    tools: dict[str, Tool] = field(default_factory=dict)
    secrets: dict[str, str] = field(default_factory=dict, repr=False)
    sections: dict[str, Any] = field(default_factory=dict, repr=False)
    """The parts of the bot file that the engine does not define, such as `queues` and `agents`."""

    @cached_property
    def _secret_spellings(self) -> re.Pattern[str] | None:
        spellings = {
            spelling for value in filter(None, map(str.strip, self.secrets.values())) for spelling in _spellings(value)
        }
        return re.compile("|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))) if spellings else None

    def redact(self, text: str) -> str:
        """An API may echo a secret, so whatever is kept for people to read passes through here."""
        return self._secret_spellings.sub("•••", text) if self._secret_spellings else text
