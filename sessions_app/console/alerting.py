"""Sends the alerts that are due. The mail server and each router's webhook have a line of their own."""

import asyncio
from datetime import timedelta

import msgspec
from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from flowai.base.database import in_thread
from flowai.base.text import storable
from flowai.calls.http import HttpCaller
from flowai.engine.bot import Bot
from flowai.engine.calls import CallFailed, HttpRequest
from flowai.engine.errors import FlowError
from flowai.engine.templates import render_url
from flowai.engine.wording import Phrase
from sessions_app.console.alert_signing import signed_headers
from sessions_app.console.bots import current_bot
from sessions_app.console.models import Alert, AlertRecipients

MAX_ATTEMPTS = 10
POSTS_AT_ONCE = 20
_FIRST_WAIT = timedelta(seconds=30)
_TIMEOUT_MS = 10_000
_LOOK_AGAIN_SECONDS = 1
_MAIL = ""  # the name of its line, which no router can have


def send_due_alerts() -> None:
    """Returns once none is due or under way."""
    if lines := _waiting_lines():
        asyncio.run(_work(lines))


async def _work(lines: set[str]) -> None:
    caller = HttpCaller(settings.FLOWAI_HTTP_ALLOW)
    busy: dict[str, asyncio.Task[None]] = {}
    try:
        while lines or busy:
            for line in lines - busy.keys():
                busy[line] = asyncio.create_task(_mail_all() if line == _MAIL else _post_all(line, caller))
            await asyncio.wait(busy.values(), timeout=_LOOK_AGAIN_SECONDS)
            for line in [line for line, task in busy.items() if task.done()]:
                busy.pop(line).result()
            lines = await in_thread(_waiting_lines)
    finally:
        await caller.close()


def _due() -> QuerySet[Alert]:
    return Alert.objects.filter(due_at__lte=timezone.now())


def _waiting_lines() -> set[str]:
    return {_MAIL if email else router_id for router_id, email in _due().values_list("router_id", "email").distinct()}


@transaction.atomic
def _claim(due: QuerySet[Alert], count: int) -> list[Alert]:
    """Books the next attempt before making this one, so a crash loses nothing and no other scheduler takes it."""
    alerts = list(due.select_for_update(skip_locked=True).order_by("attempts", "due_at")[:count])
    for alert in alerts:
        wait, alert.attempts = _FIRST_WAIT * 2**alert.attempts, alert.attempts + 1
        alert.due_at = timezone.now() + wait if alert.attempts < MAX_ATTEMPTS else None
    Alert.objects.bulk_update(alerts, ["attempts", "due_at"])
    return alerts


def _record(alerts: list[Alert], problems: list[Phrase | None]) -> None:
    """Only updates, since an alert may have been erased with its contact meanwhile."""
    for alert, problem in zip(alerts, problems, strict=True):
        if problem:
            bot = current_bot(alert.router_id)
            alert.error = storable(bot.redact(problem.render(bot.router.locale)))
        else:
            alert.sent_at, alert.due_at, alert.error = timezone.now(), None, ""
    Alert.objects.bulk_update(alerts, ["sent_at", "due_at", "error"])


async def _mail_all() -> None:
    while alerts := await in_thread(_claim, _due().exclude(email=""), 1):
        await in_thread(_record, alerts, [await asyncio.to_thread(_mail, alerts[0])])


def _mail(alert: Alert) -> Phrase | None:
    if not settings.FLOWAI_EMAIL_URL:
        return Phrase("No mail server is set. Set FLOWAI_EMAIL_URL on the server.")
    try:
        send_mail(alert.subject, alert.text, None, [alert.email])
    except OSError as error:
        return Phrase("The mail server did not take the message: %(error)s", error=error)
    return None


async def _post_all(router_id: str, caller: HttpCaller) -> None:
    while alerts := await in_thread(_claim, _due().filter(router_id=router_id, email=""), POSTS_AT_ONCE):
        bot = await in_thread(current_bot, router_id)
        hook = await in_thread(AlertRecipients.objects.filter(router_id=router_id).first) or AlertRecipients()
        await in_thread(_record, alerts, await asyncio.gather(*(_post(alert, hook, bot, caller) for alert in alerts)))


async def _post(alert: Alert, hook: AlertRecipients, bot: Bot, caller: HttpCaller) -> Phrase | None:
    fields = {"id": alert.id, "kind": alert.kind, "routerId": alert.router_id, "createdAt": alert.created_at}
    words = {"subject": alert.subject, "text": alert.text} if alert.subject else {}
    body = msgspec.json.encode(fields | words | {"data": alert.data})
    headers = {"Content-Type": "application/json", "Idempotency-Key": str(alert.id)}
    headers |= signed_headers(hook.webhook_secret, str(alert.id), body)
    try:
        url = render_url(hook.webhook_url, {f"secret.{name}": value for name, value in bot.secrets.items()}.get)
        response = await caller.request(HttpRequest("POST", url, headers, body, _TIMEOUT_MS))
    except (CallFailed, FlowError) as failure:
        return failure.cause
    is_taken = 200 <= response.status < 300
    return None if is_taken else Phrase("The server answered HTTP %(status)s.", status=response.status)
