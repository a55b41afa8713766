"""Every change of a ticket's state. A desk changes one ticket and the journal a thousand, in the same few queries."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import OuterRef, Subquery
from django.db.models.functions import JSONObject
from django.utils import timezone

from flowai.engine.events import AgentSessionEnded, BaseEvent, HumanSessionEnded, TicketQueued
from flowai.engine.session import JumpTarget, Survey
from helpdesk import pushes, webhooks
from helpdesk.models import OPEN, Queue, Ticket, TicketEvent
from helpdesk.models.people import name_of
from helpdesk.models.queues import DEFAULT_SURVEY_TIMEOUT_MS
from sessions_app import commands
from sessions_app.models import Chat, SessionRuntimeError

Kind = TicketEvent.Kind

_CHANGING_FIELDS = [field.name for field in Ticket._meta.concrete_fields if field.name not in ("id", "number")]


class Changes:
    """Its tickets must be locked, or new. Nothing is written until `save`."""

    def __init__(self, actor: Any = None) -> None:
        self.actor, self.now = actor, timezone.now()
        self.has_moved = False
        """Whether a ticket has changed hands, so that assignment is worth running."""
        self._audiences: dict[Ticket, set[str]] = {}
        self._events: list[TicketEvent] = []
        self._commands: list[tuple[Any, BaseEvent]] = []
        self._endings: list[tuple[Ticket, JumpTarget | None]] = []
        self._rehomed_chats: set[Any] = set()
        self._ended_errors: list[Any] = []

    def touch(self, ticket: Ticket) -> None:
        """Call it before changing a ticket, so that those who lose sight of it are told too."""
        self._audiences.setdefault(ticket, pushes.audience(ticket))

    def record(self, ticket: Ticket, kind: TicketEvent.Kind, **data: Any) -> TicketEvent:
        self.touch(ticket)
        self._events.append(TicketEvent(ticket=ticket, kind=kind, actor=self.actor, data=data, created_at=self.now))
        return self._events[-1]

    def open(self, ticket: Ticket, queue: Queue, **details: Any) -> None:
        self.record(ticket, Kind.OPENED, queueId=queue.key, queue=queue.name, **details)
        ticket.unanswered_since = ticket.opened_at
        self._enter(ticket, queue)

    def transfer(self, ticket: Ticket, queue: Queue) -> None:
        self.record(ticket, Kind.TRANSFERRED, queueId=queue.key, queue=queue.name)
        self._unassign(ticket)
        if queue.id != ticket.queue_id:
            self.note_breach(ticket)
            self._enter(ticket, queue)
            self.tell_queue(ticket, queue)

    def give_back(self, ticket: Ticket, reason: str) -> None:
        self.record(ticket, Kind.RETURNED, reason=reason, assigneeId=ticket.assignee_id)
        self._unassign(ticket)

    def assign(self, ticket: Ticket, user: Any) -> None:
        """The seats must be locked."""
        self.record(ticket, Kind.ASSIGNED, assigneeId=user.pk, assignee=name_of(user), previousId=ticket.assignee_id)
        ticket.status, ticket.assignee, ticket.assigned_at = Ticket.Status.ASSIGNED, user, self.now
        ticket.first_assigned_at = ticket.first_assigned_at or self.now
        ticket.passed_over_id, ticket.snoozed_until, ticket.is_owed_greeting = None, None, False
        self.has_moved = True

    def wake(self, ticket: Ticket) -> None:
        """The time that it slept counts against neither side."""
        self.record(ticket, Kind.WOKEN)
        ticket.snoozed_until, ticket.unread = None, ticket.unread or 1
        ticket.unanswered_since = ticket.unanswered_since and self.now
        ticket.silent_since = ticket.silent_since and self.now

    def note_breach(self, ticket: Ticket) -> None:
        due_at = ticket.sla_due_at
        if due_at and due_at < self.now and not ticket.sla_breached_at:
            ticket.sla_breached_at = due_at
            target = "resolution" if due_at == ticket.resolution_due_at else "firstResponse"
            self.record(ticket, Kind.BREACHED, target=target).actor = None

    def close(self, ticket: Ticket, reason: str, **details: Any) -> None:
        self.note_breach(ticket)
        self.record(ticket, Kind.CLOSED, reason=reason, **details)
        ticket.status, ticket.close_reason, ticket.closed_at = Ticket.Status.CLOSED, reason, self.now
        ticket.unread, ticket.snoozed_until, ticket.is_owed_greeting = 0, None, False
        if ticket.kind == Ticket.Kind.HUMAN:
            self._rehomed_chats.add(ticket.chat_id)
            self.has_moved = True
        if ticket.error_id:
            self._ended_errors.append(ticket.error_id)

    def release_session(self, ticket: Ticket, target: JumpTarget | None = None) -> None:
        """Lets the flow go on after a closed ticket. It does nothing to a session that has already moved on."""
        self._endings.append((ticket, target))

    def tell_queue(self, ticket: Ticket, queue: Queue) -> None:
        queued = TicketQueued(ticket_id=str(ticket.id), queue_id=queue.key, **commands.stamp())
        self._commands.append((ticket.chat_id, queued))

    def save(self) -> None:
        # Closed ones first, since each may be making way for its chat's next ticket.
        tickets = sorted(self._audiences, key=lambda ticket: ticket.closed_at is None)
        Ticket.objects.bulk_create(tickets, update_conflicts=True, unique_fields=["id"], update_fields=_CHANGING_FIELDS)
        TicketEvent.objects.bulk_create(self._events)
        webhooks.publish(self._events)
        current = Ticket.objects.filter(OPEN, kind=Ticket.Kind.HUMAN, chat=OuterRef("id"))
        Chat.objects.filter(id__in=self._rehomed_chats).update(
            open_ticket=Subquery(current.values(json=JSONObject(ticketId="id", queueId="queue__key")))
        )
        # A session may have expired, and then nothing else would say that its error is over.
        SessionRuntimeError.objects.filter(id__in=self._ended_errors, resolved_at=None).update(
            resolved_at=self.now, resolution="ticketClosed"
        )
        endings = [(ticket.chat_id, _ending(ticket, target)) for ticket, target in self._endings]
        commands.submit_all(self._commands + endings)
        audiences = ((ticket, before | pushes.audience(ticket)) for ticket, before in self._audiences.items())
        pushes.tickets_changed(audiences, self.has_moved)

    def _enter(self, ticket: Ticket, queue: Queue) -> None:
        ticket.queue, self.has_moved = queue, True
        ticket.is_owed_greeting = bool(queue.waiting_message or queue.out_of_hours_message)
        ticket.resolution_due_at = _due_at(ticket, queue, queue.sla_resolution_ms)
        if not ticket.first_response_at:
            ticket.first_response_due_at = _due_at(ticket, queue, queue.sla_first_response_ms)
        self._rehomed_chats.add(ticket.chat_id)

    def _unassign(self, ticket: Ticket) -> None:
        ticket.status, ticket.passed_over_id, self.has_moved = Ticket.Status.WAITING, ticket.assignee_id, True
        ticket.assignee = ticket.assigned_at = ticket.snoozed_until = ticket.silent_since = None
        ticket.unanswered_since = ticket.unanswered_since or self.now


def _due_at(ticket: Ticket, queue: Queue, target_ms: int | None) -> datetime | None:
    return queue.schedule.after(ticket.opened_at, timedelta(milliseconds=target_ms)) if target_ms else None


def ticket_tokens(ticket: Ticket) -> dict[str, Any]:
    return {
        "id": str(ticket.id),
        "number": ticket.number,
        "queueId": ticket.queue.key if ticket.queue else None,
        "tags": ticket.tags,
        "closeReason": ticket.close_reason,
    }


def _ending(ticket: Ticket, target: JumpTarget | None) -> BaseEvent:
    fields: dict[str, Any] = {"ticket_id": str(ticket.id), "jump_target": target, **commands.stamp()}
    if not (queue := ticket.queue):
        return AgentSessionEnded(end_reason="closed", **fields)
    survey = None
    if queue.survey_question and ticket.close_reason == "closed" and ticket.first_response_at:
        timeout_ms = queue.survey_timeout_ms or DEFAULT_SURVEY_TIMEOUT_MS
        survey = Survey(question=queue.survey_question, thanks=queue.survey_thanks, timeout_ms=timeout_ms)
    return HumanSessionEnded(ticket=ticket_tokens(ticket), survey=survey, **fields)
