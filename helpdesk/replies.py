"""What attendants say to contacts."""

from datetime import datetime
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from flowai.base.clock import as_datetime, as_ms
from flowai.base.errors import Refused
from flowai.base.ids import new_id
from flowai.engine.messages import Outbound, Template
from flowai.gateways.registry import GATEWAYS
from helpdesk import tickets
from helpdesk.access import SUPERVISE
from helpdesk.changes import Changes, Kind
from helpdesk.models import CannedReply, Ticket
from helpdesk.models.people import name_of
from helpdesk.templating import fill_in, tokens_of_tickets
from sessions_app import commands
from sessions_app.models import Chat
from sessions_app.store.sessions import get_session


def window_ends_at(chat: Chat) -> datetime | None:
    """Until when a person may write freely. None on a channel that sets no limit."""
    if not GATEWAYS[chat.channel.type].has_window:
        return None
    # The session knows of a message a moment before PostgreSQL does.
    session = get_session(chat.session_id)
    stored_ms = as_ms(chat.window_expires_at) if chat.window_expires_at else 0
    return as_datetime(max(stored_ms, session.meta_window_expires_at if session else 0))


def reply(ticket_id: tickets.TicketId, user: Any, content: Outbound, client_id: str) -> str:
    """Returns the message's id. The same `client_id` twice sends once. An attendant's reply takes a waiting ticket."""
    with tickets.changing(ticket_id, user) as (ticket, changes):
        if earlier := ticket.events.filter(kind=Kind.REPLIED, data__clientId=client_id).first():
            return earlier.data["messageId"]
        tickets.check_in_reach(ticket, user)
        tickets.check_human(ticket)
        ends_at = window_ends_at(ticket.chat)
        if ends_at and ends_at <= timezone.now() and not isinstance(content, Template):
            raise Refused("windowClosed", _("The time to answer this contact freely is over. Send a template."))
        if not ticket.assignee_id and not user.has_perm(SUPERVISE):
            tickets.seat(changes, ticket, user)
        return send(changes, ticket, content, client_id)


def send(changes: Changes, ticket: Ticket, content: Outbound, client_id: str) -> str:
    message_id = new_id()
    changes.note_breach(ticket)
    changes.record(ticket, Kind.REPLIED, messageId=message_id, clientId=client_id)
    ticket.first_response_at = ticket.first_response_at or changes.now
    ticket.unanswered_since, ticket.silent_since, ticket.is_warned = None, changes.now, False
    commands.say(ticket.chat, content, id=message_id, ticket_id=str(ticket.id), author_id=changes.actor.pk)
    return message_id


def canned(ticket: Ticket, user: Any) -> dict[str, str]:
    tokens = tokens_of_tickets([ticket])[0]
    tokens.of_event["attendant"] = {"name": name_of(user), "firstName": user.first_name or name_of(user)}
    return {each.key: fill_in(each.text, tokens) for each in CannedReply.objects.filter(router=ticket.router_id)}
