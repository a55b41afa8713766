"""Sends the alerts that are due."""

import asyncio
from datetime import timedelta

import msgspec
from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.utils import timezone

from flowai.base.text import storable
from flowai.calls.http import HttpCaller
from flowai.engine.bot import Bot
from flowai.engine.calls import CallFailed, HttpRequest
from flowai.engine.templates import render_url
from flowai.engine.wording import Phrase
from sessions_app.console.bots import current_bot
from sessions_app.console.models import Alert

MAX_ATTEMPTS = 10
_FIRST_WAIT = timedelta(seconds=30)
_TIMEOUT_MS = 10_000


def send_due_alerts() -> None:
    while alert := _claim():
        bot = current_bot(alert.router_id)
        problem = _mail(alert) if alert.email else asyncio.run(_post(alert, bot))
        if problem:
            alert.error = storable(bot.redact(problem.render(bot.router.locale)))
        else:
            alert.sent_at, alert.due_at, alert.error = timezone.now(), None, ""
        alert.save()


@transaction.atomic
def _claim() -> Alert | None:
    """Books the next attempt before making this one, so a crash loses nothing and no other scheduler takes it."""
    due = Alert.objects.select_for_update(skip_locked=True).filter(due_at__lte=timezone.now())
    if alert := due.order_by("attempts", "due_at").first():
        wait, alert.attempts = _FIRST_WAIT * 2**alert.attempts, alert.attempts + 1
        alert.due_at = timezone.now() + wait if alert.attempts < MAX_ATTEMPTS else None
        alert.save()
    return alert


def _mail(alert: Alert) -> Phrase | None:
    if not settings.FLOWAI_EMAIL_URL:
        return Phrase("No mail server is set. Set FLOWAI_EMAIL_URL on the server.")
    try:
        send_mail(alert.subject, alert.text, None, [alert.email])
    except OSError as error:
        return Phrase("The mail server did not take the message: %(error)s", error=error)
    return None


async def _post(alert: Alert, bot: Bot) -> Phrase | None:
    secrets = {f"secret.{name}": value for name, value in bot.secrets.items()}
    url = render_url(bot.sections.get("alerts", {}).get("webhookUrl", ""), secrets.get)
    body = {"id": alert.id, "kind": alert.kind, "routerId": alert.router_id, "createdAt": alert.created_at}
    body |= {"subject": alert.subject, "text": alert.text, "data": alert.data}
    headers = {"Content-Type": "application/json", "Idempotency-Key": str(alert.id)}
    caller = HttpCaller(settings.FLOWAI_HTTP_ALLOW)
    try:
        response = await caller.request(HttpRequest("POST", url, headers, msgspec.json.encode(body), _TIMEOUT_MS))
    except CallFailed as failure:
        return failure.cause
    finally:
        await caller.close()
    is_taken = 200 <= response.status < 300
    return None if is_taken else Phrase("The server answered HTTP %(status)s.", status=response.status)
