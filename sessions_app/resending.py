"""Tries again what a channel accepted, and later reported as failed by a passing fault."""

from datetime import timedelta

import msgspec
from django.db import transaction
from django.utils import timezone

from flowai.engine.messages import Outbound, Text
from sessions_app import commands
from sessions_app.models import Message

# The first leaves time to hear that another of the contact's devices got it.
PAUSES_SECONDS = (5, 20, 80)
# A status can be days late, and by then the conversation has moved on.
_STALE_AFTER = timedelta(hours=1)
_RESENT_AT_ONCE = 500


def schedule(message_id: str, external_id: str) -> None:
    message, now = Message.objects.get(id=message_id), timezone.now()
    earlier = message.failed_ids or []
    if len(earlier) < len(PAUSES_SECONDS) and now - message.created_at < _STALE_AFTER:
        message.resend_at = now + timedelta(seconds=PAUSES_SECONDS[len(earlier)])
        message.failed_ids = [*earlier, external_id]
        message.save(update_fields=["resend_at", "failed_ids"])


@transaction.atomic
def resend_due() -> None:
    due = Message.objects.filter(resend_at__lte=timezone.now()).select_related("chat__contact")
    oldest = due.select_for_update(of=["self"], skip_locked=True).order_by("resend_at")[:_RESENT_AT_ONCE]
    for message in sorted(oldest, key=lambda message: message.position):
        if message.status == Message.Status.FAILED:
            content = msgspec.convert(message.content, Outbound) if message.content else Text(text=message.text)
            commands.say(message.chat, content, commands.SayAgain, message_id=str(message.id))
            message.status, message.external_id, message.error_code, message.error = Message.Status.PENDING, "", "", ""
        message.resend_at = None
        message.save(update_fields=["status", "external_id", "error_code", "error", "resend_at"])
