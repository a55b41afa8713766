"""Tells a router's people that something needs them, and its webhook what has happened.

Call these in the transaction of the cause. The scheduler sends once that commits, and retries for hours.
"""

from collections.abc import Iterable
from typing import Any

from django.utils import timezone

from flowai.base.ids import new_id
from sessions_app.console.models import Alert, AlertRecipients


def send_alert(router_id: str, kind: str, subject: str, text: str, data: dict[str, Any]) -> None:
    if recipients := AlertRecipients.objects.defer("webhook_secret").filter(router_id=router_id).first():
        alert = {"router_id": router_id, "kind": kind, "subject": " ".join(subject.split()), "text": text, "data": data}
        send_all(
            Alert(email=email, **alert)
            for email in [*dict.fromkeys(recipients.emails), *([""] if recipients.webhook_url else [])]
        )


def subscriptions(router_ids: Iterable[str]) -> set[tuple[str, str]]:
    """Each router with each kind of event that its webhook asks for."""
    hooks = AlertRecipients.objects.filter(router_id__in=set(router_ids)).exclude(webhook_url="")
    return {(router_id, kind) for router_id, kinds in hooks.values_list("router_id", "events") for kind in kinds}


def send_all(alerts: Iterable[Alert]) -> None:
    due = list(alerts)
    for alert in due:
        alert.id, alert.due_at = new_id(), timezone.now()
    Alert.objects.bulk_create(due)
