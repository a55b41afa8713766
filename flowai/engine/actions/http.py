import re
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import urlencode

from flowai.engine.actions.base import FallibleAction
from flowai.engine.bot import Endpoint, RequestSpec
from flowai.engine.calls import CallFailed, HttpRequest
from flowai.engine.errors import FlowError, missing_endpoint
from flowai.engine.spec import Id, Name
from flowai.engine.templates import Lookup, as_json, as_text, render, render_json, render_url
from flowai.engine.trace import MAX_RESPONSE_CHARS, Called
from flowai.engine.wording import Phrase

if TYPE_CHECKING:
    from flowai.engine.run import Run

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
_MAX_ERROR_RESPONSE_CHARS = 4_000


def _with_secrets(run: "Run") -> Lookup:
    return run.tokens.adding("secret", run.bot.secrets)


def _build(spec: RequestSpec, lookup: Lookup, idempotency_key: str) -> HttpRequest:
    headers = {name: render(value, lookup) for name, value in spec.headers.items()}
    for name, value in headers.items():
        if _CONTROL_CHARACTER.search(value):
            raise FlowError("httpInvalid", Phrase("The header %(name)s would hold a line break.", name=name))
    given = {name.lower(): value for name, value in headers.items()}
    if "idempotency-key" not in given:
        headers["Idempotency-Key"] = idempotency_key
    body = None
    if spec.body is not None:
        data = render_json(spec.body, lookup)
        if "content-type" not in given:
            headers["Content-Type"] = "application/json"
        is_form = "x-www-form-urlencoded" in given.get("content-type", "") and isinstance(data, dict)
        body = (urlencode({key: as_text(value) for key, value in data.items()}) if is_form else as_json(data)).encode()
    return HttpRequest(spec.method, render_url(spec.url, lookup), headers, body, spec.timeout_ms)


async def call(run: "Run", spec: RequestSpec, params: Any = None, save_status_as: str | None = None) -> str:
    """Returns the body of an accepted response."""
    lookup = _with_secrets(run) if params is None else run.tokens.adding("params", params, _with_secrets(run))
    request = _build(spec, lookup, run.idempotency_key())
    response = await run.services.http(request)
    shown = run.shown(response.text, MAX_RESPONSE_CHARS)
    run.steps.append(Called(request.method, run.shown(request.url, 2_000), response.status, shown))
    run.set_variable(save_status_as, str(response.status))
    if not (200 <= response.status < 300 or response.status in spec.accept_statuses):
        raise FlowError(
            "httpStatus",
            Phrase("The server answered HTTP %(status)s.", status=response.status),
            http_status=response.status,
            http_response=shown[:_MAX_ERROR_RESPONSE_CHARS],
        )
    return response.text


def find_endpoint(run: "Run", endpoint_id: str) -> Endpoint:
    if endpoint := run.bot.endpoints.get(endpoint_id):
        return endpoint
    raise missing_endpoint(endpoint_id)


class _Call(FallibleAction):
    save_response_as: Name | None = None
    save_status_as: Name | None = None

    async def send(self, run: "Run", spec: RequestSpec, params: Any = None) -> None:
        try:
            run.set_variable(self.save_response_as, await call(run, spec, params, self.save_status_as))
        except (FlowError, CallFailed) as error:
            # What an earlier call saved must not pass for this one's answer.
            run.forget(self.save_response_as)
            if not getattr(error, "http_status", None):
                run.forget(self.save_status_as)
            raise


class HttpCall(_Call, RequestSpec):
    type: Literal["httpCall"]

    async def perform(self, run: "Run") -> None:
        await self.send(run, self)


class CallEndpoint(_Call):
    type: Literal["callEndpoint"]
    endpoint_id: Id
    params: dict[str, Any] = {}

    async def perform(self, run: "Run") -> None:
        await self.send(run, find_endpoint(run, self.endpoint_id), render_json(self.params, _with_secrets(run)))
