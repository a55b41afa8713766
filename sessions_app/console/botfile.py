import re
from collections.abc import Iterator
from typing import Annotated, Any

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from pydantic import AfterValidator, Field

from flowai.engine.problems import Problem
from flowai.engine.spec import Invalid, Spec
from flowai.engine.wording import Phrase
from flowai.flows.botfile.section import Load, Section
from flowai.flows.models import Router
from sessions_app.console.models import AlertRecipients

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


class AlertsSpec(Spec):
    emails: Annotated[
        list[Annotated[str, Field(max_length=254), AfterValidator(_check_email)]], Field(max_length=MAX_EMAILS)
    ] = []
    webhook_url: Annotated[str, Field(max_length=2000), AfterValidator(check_webhook_url)] = ""


class Alerts(Section):
    key, shape = "alerts", AlertsSpec

    def save(self, load: Load, value: Any) -> Iterator[Problem]:
        if value is not None:
            AlertRecipients.objects.update_or_create(router=load.router, defaults=value.model_dump())
        yield from ()

    def export(self, router: Router) -> Any:
        stored = AlertRecipients.objects.filter(router=router).first() or AlertRecipients()
        return {name: value for name, value in (("emails", stored.emails), ("webhookUrl", stored.webhook_url)) if value}
