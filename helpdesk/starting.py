"""Conversations that an attendant begins, with a template."""

from typing import Any
from uuid import NAMESPACE_OID, uuid5

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from flowai.base.errors import Refused
from flowai.engine.events import EndSession
from flowai.gateways.models import Channel
from helpdesk import replies, tickets
from helpdesk.access import queue_ids_of, visible_tickets
from helpdesk.changes import Changes
from helpdesk.line import save_and_advance
from helpdesk.locks import lock_chats
from helpdesk.models import Queue, Ticket
from sessions_app import commands, outreach
from sessions_app.access import SEE_ALL
from sessions_app.models import Chat
from sessions_app.store.sessions import get_session


def queues_to_start_in(user: Any) -> QuerySet[Queue]:
    queues = Queue.objects.filter(is_active=True).order_by("-is_default", "name")
    return queues if user.has_perm(SEE_ALL) else queues.filter(id__in=queue_ids_of(user.pk))


def channels_to_start_on(user: Any) -> QuerySet[Channel]:
    routers = queues_to_start_in(user).values("router")
    return Channel.objects.filter(type=Channel.Type.WHATSAPP, is_active=True, router__in=routers).order_by("id")


@transaction.atomic
def start(
    user: Any,
    channel: Channel,
    phone: str,
    template: dict[str, Any],
    client_id: str,
    name: str = "",
    queue_id: str | None = None,
    take: bool = False,
) -> Ticket:
    """The contact's answer goes to the new ticket. The same `client_id` twice starts it once."""
    queues = queues_to_start_in(user).filter(router=channel.router_id)
    if not (queue := (queues.filter(key=queue_id) if queue_id else queues).first()):
        raise Refused("missingQueue", _("Choose one of your queues in this channel's router."))
    chat = lock_chats([outreach.chat_for_phone(channel, phone, name).id]).get()
    ticket_id = uuid5(NAMESPACE_OID, f"{user.pk} {chat.id} {client_id}")
    if earlier := visible_tickets(user).filter(id=ticket_id).first():
        return earlier
    _make_way(chat, user)

    changes = Changes(user)
    ticket = Ticket(id=ticket_id, kind=Ticket.Kind.HUMAN, chat=chat, session_id=chat.session_id, opened_at=changes.now)
    ticket.router_id = channel.router_id
    changes.open(ticket, queue)
    ticket.is_owed_greeting = False
    if take:
        tickets.seat(changes, ticket, user)
    replies.send(changes, ticket, outreach.template_for(chat, **template), client_id)
    save_and_advance(changes)
    return ticket


def _make_way(chat: Chat, user: Any) -> None:
    served = Ticket.objects.filter(chat=chat, kind=Ticket.Kind.HUMAN)
    if served.exists() and not (served & visible_tickets(user)).exists():
        # A ticket opens the whole chat, so typing a number would be a way into other queues' conversations.
        raise Refused("otherQueue", _("Another queue serves this contact. Ask a supervisor to write to them."))
    session = get_session(chat.session_id)
    if chat.open_ticket or (session and session.helpdesk):
        raise Refused("ticketOpen", _("This contact already has an open ticket."))
    if session:
        # Their next message then starts a session on the ticket, and the bot does not talk over it.
        commands.submit(chat.id, EndSession(**commands.stamp()))
