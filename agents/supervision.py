"""Watching the stays that are open, and stepping in."""

from datetime import timedelta
from typing import Any
from uuid import UUID

import msgspec
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.formatting import for_channel
from agents.models import Usage
from flowai.base.errors import Refused
from flowai.engine.events import ManualHandoff
from flowai.engine.session import AgentMessage, AgentState, Session
from helpdesk import tickets
from helpdesk.access import may_attend
from helpdesk.changes import Changes
from helpdesk.locks import locked_tickets
from helpdesk.models import OPEN, Ticket
from sessions_app import commands
from sessions_app.history.writer import write_batch
from sessions_app.store.sessions import get_session, get_sessions

_SETTLED = timedelta(minutes=5)


def stay_of(ticket: Ticket, session: Session | None) -> AgentState | None:
    return session.agent_state if session and session.ticket_id == str(ticket.id) else None


def shown_messages(state: AgentState) -> list[dict[str, Any]]:
    return list(map(_shown, state.messages))


def _shown(message: AgentMessage) -> dict[str, Any]:
    content = for_channel(message.content, "webchat") if message.role == "assistant" else message.content
    return msgspec.to_builtins(msgspec.structs.replace(message, content=content, reasoning=[]))


def hand_off(ticket_id: UUID, user: Any, queue_id: str | None, user_id: int | None) -> Ticket:
    """Closes the AI ticket. The session then opens a human one, and whatever the model still says is dropped."""
    with tickets.changing(ticket_id, user) as (ticket, changes):
        tickets.check_open(ticket)
        if ticket.kind != Ticket.Kind.AI:
            raise Refused("notWithAgent", _("A person already has this conversation. Transfer it instead."))
        if not stay_of(ticket, get_session(ticket.session_id)):
            raise Refused("stayOver", _("The AI agent no longer has this conversation."))
        if queue_id:
            tickets.find_queue(ticket.router_id, queue_id)
        if user_id is not None and not any(map(may_attend, User.objects.filter(pk=user_id))):
            raise Refused("notAnAttendant", _("That user cannot take tickets."))
        changes.close(ticket, "handoff")
        presets: dict[str, Any] = {"preset_queue_id": queue_id or None, "preset_user_id": user_id}
        commands.submit(ticket.chat_id, ManualHandoff(ticket_id=str(ticket.id), **presets, **commands.stamp()))
    return ticket


def close_lost_stays() -> None:
    """A session can be lost without a word: it expires while FlowAI is down, or Redis is wiped."""
    old = list(Ticket.objects.filter(OPEN, kind=Ticket.Kind.AI, opened_at__lt=timezone.now() - _SETTLED))
    sessions = get_sessions([ticket.session_id for ticket in old])
    lost = [ticket.id for ticket, session in zip(old, sessions, strict=True) if not stay_of(ticket, session)]
    if not lost:
        return
    # A stay that has just ended properly is closed by the journal, with its own reason.
    write_batch()
    with transaction.atomic():
        changes = Changes()
        for ticket in locked_tickets(skip_locked=True).filter(OPEN, id__in=lost):
            changes.close(ticket, "inactivity")
            last = Usage.objects.filter(ticket=ticket).order_by("-id").values("id")[:1]
            Usage.objects.filter(id=Subquery(last)).update(end_reason="inactivity")
        changes.save()
