"""Tells a router's people that something needs them, by e-mail and by webhook."""

from typing import Any

from django.utils import timezone

from flowai.base.ids import new_id
from sessions_app.console.models import Alert, AlertRecipients


def send_alert(router_id: str, kind: str, subject: str, text: str, data: dict[str, Any]) -> None:
    """Call it in the transaction of its cause. The scheduler sends it once that commits, and retries for hours."""
    if recipients := AlertRecipients.objects.filter(router_id=router_id).first():
        alert = {"router_id": router_id, "kind": kind, "subject": " ".join(subject.split()), "text": text, "data": data}
        Alert.objects.bulk_create(
            Alert(id=new_id(), email=email, due_at=timezone.now(), **alert)
            for email in [*dict.fromkeys(recipients.emails), *([""] if recipients.webhook_url else [])]
        )
