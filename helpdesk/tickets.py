"""What people do to a ticket."""

from typing import Any
from uuid import UUID, uuid5

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from flowai.base.errors import Refused
from flowai.engine.events import AgentSessionEnded, HumanSessionEnded
from flowai.engine.messages import Text
from flowai.gateways.registry import GATEWAYS
from helpdesk.models import Ticket
from sessions_app import commands
from sessions_app.models import Chat, SessionRuntimeError
from sessions_app.supervision import check_target


def _lock_open(ticket_id: UUID) -> Ticket:
    tickets = Ticket.objects.select_for_update(of=["self"]).select_related("queue", "chat__channel", "chat__contact")
    ticket = get_object_or_404(tickets, id=ticket_id)
    if ticket.status == Ticket.Status.CLOSED:
        raise Refused("ticketClosed", _("This ticket is already closed."))
    return ticket


def mark_closed(ticket: Ticket, reason: str) -> None:
    ticket.status, ticket.close_reason, ticket.closed_at = Ticket.Status.CLOSED, reason, timezone.now()
    ticket.save()
    Chat.objects.filter(id=ticket.chat_id, open_ticket__ticketId=str(ticket.id)).update(open_ticket=None)
    if ticket.error_id:
        # Its session may have expired, and then nothing else would say that the error is over.
        unresolved = SessionRuntimeError.objects.filter(id=ticket.error_id, resolved_at=None)
        unresolved.update(resolved_at=ticket.closed_at, resolution="ticketClosed")


@transaction.atomic
def close(ticket_id: UUID, tags: list[str], flow_id: str | None = None, block_id: str | None = None) -> Ticket:
    """The flow goes on from the ticket's block, or from the one that is named."""
    ticket = _lock_open(ticket_id)
    target = check_target(ticket.chat.channel.router_id, flow_id, block_id) if flow_id else None
    ticket.tags = list(dict.fromkeys([*ticket.tags, *tags]))
    mark_closed(ticket, "closed")
    ending: dict[str, Any] = {"ticket_id": str(ticket.id), "jump_target": target, **commands.stamp()}
    if ticket.queue:
        tokens = {"id": str(ticket.id), "number": ticket.number, "queueId": ticket.queue.key, "tags": ticket.tags}
        commands.submit(ticket.chat_id, HumanSessionEnded(ticket=tokens | {"closeReason": "closed"}, **ending))
    else:
        commands.submit(ticket.chat_id, AgentSessionEnded(end_reason="closed", **ending))
    return ticket


@transaction.atomic
def reply(ticket_id: UUID, user: Any, text: str, client_id: str) -> str:
    """Returns the message's id. The same `client_id` twice sends once."""
    ticket = _lock_open(ticket_id)
    chat = ticket.chat
    is_open = chat.window_expires_at and chat.window_expires_at > timezone.now()
    if GATEWAYS[chat.channel.type].has_window and not is_open:
        raise Refused(
            "windowClosed", _("The contact last wrote more than 24 hours ago, so only a template can be sent.")
        )
    message_id = str(uuid5(ticket.id, client_id))
    commands.say(chat, Text(text=text), id=message_id, ticket_id=str(ticket.id), author_id=user.pk)
    return message_id
