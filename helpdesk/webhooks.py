"""Hands tickets' events to the webhooks that ask for them."""

from typing import Any

from django.conf import settings
from django.db.models import prefetch_related_objects

from helpdesk.models import Ticket, TicketEvent
from sessions_app.alerts import send_all, subscriptions
from sessions_app.console.models import Alert, Event

_KINDS = {kind.removeprefix("ticket."): kind for kind in Event.values}


def publish(events: list[TicketEvent]) -> None:
    events = [event for event in events if event.kind in _KINDS]
    wanted = subscriptions(event.ticket.router_id for event in events)
    events = [event for event in events if (event.ticket.router_id, _KINDS[event.kind]) in wanted]
    prefetch_related_objects([event.ticket for event in events], "queue", "chat")
    send_all(
        Alert(
            router_id=event.ticket.router_id,
            chat_id=event.ticket.chat_id,
            kind=_KINDS[event.kind],
            data={"ticket": _described(event.ticket), "actorId": event.actor_id, "details": event.data},
        )
        for event in events
    )


def _described(ticket: Ticket) -> dict[str, Any]:
    return {
        "id": str(ticket.id),
        "number": ticket.number,
        "url": settings.FLOWAI_PUBLIC_URL + ticket.get_absolute_url(),
        "kind": ticket.kind,
        "status": ticket.status,
        "queueId": ticket.queue.key if ticket.queue else None,
        "assigneeId": ticket.assignee_id,
        "priority": ticket.priority,
        "tags": ticket.tags,
        "closeReason": ticket.close_reason,
        "rating": ticket.rating,
        "sessionId": ticket.session_id,
        "chatId": str(ticket.chat_id),
        "contactId": str(ticket.chat.contact_id),
    }
