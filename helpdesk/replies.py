"""What attendants say to contacts."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone
from django.utils.translation import gettext as _

from flowai.base.clock import as_datetime
from flowai.base.errors import Refused
from flowai.base.ids import new_id
from flowai.engine.messages import Outbound, Template, Text
from helpdesk import tickets
from helpdesk.access import SUPERVISE
from helpdesk.changes import Changes, Kind
from helpdesk.models import CannedReply, Ticket
from helpdesk.models.people import name_of
from helpdesk.templating import fill_in, tokens_of_tickets
from sessions_app import commands, outreach
from sessions_app.media import files
from sessions_app.models import Chat
from sessions_app.store.sessions import get_session


def window_ends_at(chat: Chat) -> datetime | None:
    """Until when a person may write freely. None on a channel that sets no limit."""
    # The session knows of a message a moment before PostgreSQL does.
    if session := get_session(chat.session_id):
        known = [chat.window_expires_at, as_datetime(session.meta_window_expires_at)]
        chat.window_expires_at = max(filter(None, known))
    return outreach.reply_deadline(chat)


def say(ticket_id: tickets.TicketId, user: Any, text: str, client_id: str) -> str:
    """Returns the message's id. The same `client_id` twice sends once. An attendant's reply takes a waiting ticket."""
    return _reply(ticket_id, user, client_id, lambda chat: Text(text=text))


def say_template(ticket_id: tickets.TicketId, user: Any, template: dict[str, Any], client_id: str) -> str:
    """`template` has its `name`, `language` and `parameters`. It needs no open window."""
    return _reply(ticket_id, user, client_id, lambda chat: outreach.template_for(chat, **template))


def attach(ticket: Ticket, user: Any, upload: UploadedFile, caption: str, client_id: str) -> str:
    # Stored before the ticket is locked, since storage can be slow.
    message_id, sent_id = new_id(), None
    content = files.store_upload(ticket.chat, message_id, upload, caption)
    try:
        sent_id = _reply(ticket.id, user, client_id, lambda chat: content, message_id)
    finally:
        if sent_id != message_id:
            files.delete(ticket.chat.files.filter(id=message_id))
    return sent_id


def _reply(
    ticket_id: tickets.TicketId, user: Any, client_id: str, write: Callable[[Chat], Outbound], message_id: str = ""
) -> str:
    with tickets.changing(ticket_id, user) as (ticket, changes):
        if earlier := ticket.events.filter(kind=Kind.REPLIED, data__clientId=client_id).first():
            return earlier.data["messageId"]
        tickets.check_in_reach(ticket, user)
        tickets.check_human(ticket)
        content, ends_at = write(ticket.chat), window_ends_at(ticket.chat)
        if ends_at and ends_at <= timezone.now() and not isinstance(content, Template):
            raise Refused("windowClosed", _("The time to answer this contact freely is over."))
        if not ticket.assignee_id and not user.has_perm(SUPERVISE):
            tickets.seat(changes, ticket, user)
        return send(changes, ticket, content, client_id, message_id)


def send(changes: Changes, ticket: Ticket, content: Outbound, client_id: str, message_id: str = "") -> str:
    message_id = message_id or new_id()
    changes.note_breach(ticket)
    changes.record(ticket, Kind.REPLIED, messageId=message_id, clientId=client_id)
    ticket.first_response_at = ticket.first_response_at or changes.now
    ticket.unanswered_since, ticket.silent_since, ticket.is_warned = None, changes.now, False
    ticket.unread = 0
    commands.say(ticket.chat, content, id=message_id, ticket_id=str(ticket.id), author_id=changes.actor.pk)
    return message_id


def canned(ticket: Ticket, user: Any) -> dict[str, str]:
    tokens = tokens_of_tickets([ticket])[0]
    tokens.of_event["attendant"] = {"name": name_of(user), "firstName": user.first_name or name_of(user)}
    return {each.key: fill_in(each.text, tokens) for each in CannedReply.objects.filter(router=ticket.router_id)}
