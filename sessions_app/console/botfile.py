import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from pydantic import AfterValidator, Field

from flowai.engine.problems import Problem
from flowai.engine.spec import Invalid, Spec
from flowai.engine.wording import Phrase
from flowai.flows.botfile.section import Load, Section, fill_field
from flowai.flows.models import Router
from sessions_app.console.alert_signing import check_secret
from sessions_app.console.models import AlertRecipients, Event

MAX_EMAILS = 50


def _check_email(address: str) -> str:
    try:
        validate_email(address.strip())
    except ValidationError:
        raise Invalid(Phrase('"%(address)s" is not an e-mail address.', address=address)) from None
    return address.strip()


def check_webhook_url(url: str) -> str:
    if url and not re.match(r"(?i:https?://\S)|\{\{\s*secret\.", url.strip()):
        raise Invalid(Phrase("A webhook's URL starts with https://, http:// or {{secret.NAME}}."))
    return url.strip()


def _check_event(kind: str) -> str:
    if kind not in Event.values:
        raise Invalid(
            Phrase('There is no event "%(name)s". Events: %(known)s', name=kind, known=", ".join(Event.values))
        )
    return kind


class AlertsSpec(Spec):
    emails: Annotated[
        list[Annotated[str, Field(max_length=254), AfterValidator(_check_email)]], Field(max_length=MAX_EMAILS)
    ] = []
    webhook_url: Annotated[str, Field(max_length=2000), AfterValidator(check_webhook_url)] = ""
    webhook_secret: Annotated[str, AfterValidator(check_secret)] | None = None
    """None keeps the stored one."""
    events: Annotated[list[Annotated[str, AfterValidator(_check_event)]], Field(max_length=len(Event))] = []


class Alerts(Section):
    key, shape = "alerts", AlertsSpec

    def fill(self, written: Any, environment: Mapping[str, str]) -> Iterator[Problem]:
        if isinstance(written, dict):
            yield from fill_field(written, "webhookSecret", environment)

    def save(self, load: Load, value: Any) -> Iterator[Problem]:
        if value is not None:
            AlertRecipients.objects.update_or_create(router=load.router, defaults=value.model_dump(exclude_none=True))
        yield from ()

    def export(self, router: Router) -> Any:
        stored = AlertRecipients.objects.filter(router=router).first() or AlertRecipients()
        fields = {"emails": stored.emails, "webhookUrl": stored.webhook_url, "events": stored.events}
        return {name: value for name, value in fields.items() if value}
