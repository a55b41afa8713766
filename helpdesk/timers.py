"""What happens to tickets as time passes."""

from collections.abc import Callable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import DurationField, ExpressionWrapper, F, Q, Value
from django.utils import timezone

from helpdesk.changes import Changes, Kind
from helpdesk.line import advance, announce, save_and_advance
from helpdesk.locks import lock_ticket
from helpdesk.models import OPEN, Ticket
from helpdesk.templating import tokens_of_tickets

Action = Callable[[Changes, Ticket], None]


def sweep() -> None:
    for is_due, action in _rules(timezone.now()):
        due = Ticket.objects.filter(OPEN, is_due)
        for ticket_id in due.values_list("id", flat=True):
            with transaction.atomic():
                # It may have been answered or closed since it was listed.
                if (ticket := lock_ticket(ticket_id)) and due.filter(id=ticket_id).exists():
                    changes = Changes()
                    action(changes, ticket)
                    save_and_advance(changes)
    advance()


def _rules(now: datetime) -> list[tuple[Q, Action]]:
    def lasted(field: str, setting: str) -> Q:
        length = ExpressionWrapper(F(f"queue__{setting}") * timedelta(milliseconds=1), DurationField())
        return Q(snoozed_until=None, **{f"{field}__lte": Value(now) - length})

    is_late = Q(first_response_at=None, first_response_due_at__lt=now) | Q(resolution_due_at__lt=now)
    is_ignored = lasted("assigned_at", "return_after_ms") & lasted("unanswered_since", "return_after_ms")
    needs_no_warning = Q(is_warned=True) | Q(queue__silence_warning_ms=None)
    return [
        (Q(snoozed_until__lte=now), Changes.wake),
        (is_late & Q(sla_breached_at=None), Changes.note_breach),
        (is_ignored, lambda changes, ticket: changes.give_back(ticket, "unanswered")),
        (lasted("silent_since", "silence_warning_ms") & Q(is_warned=False), _warn),
        (lasted("silent_since", "silence_close_ms") & needs_no_warning, _close_silent),
    ]


def _warn(changes: Changes, ticket: Ticket) -> None:
    changes.record(ticket, Kind.WARNED)
    ticket.is_warned, ticket.silent_since = True, changes.now
    if ticket.queue:
        announce(ticket, ticket.queue.silence_warning, tokens_of_tickets([ticket])[0])


def _close_silent(changes: Changes, ticket: Ticket) -> None:
    changes.close(ticket, "silent")
    changes.release_session(ticket)
