"""Keeps the queues moving: assigns who can be assigned, and tells the others that they are waiting."""

from django.db import transaction
from django.db.models import Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from flowai.engine.messages import Text
from flowai.engine.tokens import Tokens
from helpdesk.assignment import LINE_ORDER, assign_waiting
from helpdesk.changes import Changes
from helpdesk.locks import locked_tickets
from helpdesk.models import Ticket
from helpdesk.templating import fill_in, tokens_of_tickets
from sessions_app import commands
from sessions_app.outreach import reply_deadline

_GREETED_AT_ONCE = 1_000


def advance() -> None:
    assign_waiting()
    while _greet_some():
        pass


def advance_on_commit() -> None:
    # What has been committed stands even if this fails, and the scheduler tries again.
    transaction.on_commit(advance, robust=True)


def save_and_advance(changes: Changes) -> None:
    changes.save()
    if changes.has_moved:
        advance_on_commit()


def announce(ticket: Ticket, template: str, tokens: Tokens) -> None:
    """Says one of the queue's own messages, unless the window is over: its refusal would close the ticket."""
    is_too_late = tokens.session.meta_window_expires_at <= tokens.now and reply_deadline(ticket.chat)
    if not is_too_late and (text := fill_in(template, tokens)).strip():
        commands.say(ticket.chat, Text(text=text), ticket_id=str(ticket.id))


@transaction.atomic
def _greet_some() -> bool:
    owed = locked_tickets(skip_locked=True).filter(is_owed_greeting=True)
    tickets = list(owed.select_related("queue__router", "chat__contact", "chat__channel")[:_GREETED_AT_ONCE])
    if not tickets:
        return False
    lines = Ticket.objects.filter(status=Ticket.Status.WAITING, queue__in={ticket.queue_id for ticket in tickets})
    places = dict(lines.values_list("id", Window(RowNumber(), partition_by="queue", order_by=LINE_ORDER)))
    for ticket, tokens in zip(tickets, tokens_of_tickets(tickets), strict=True):
        if queue := ticket.queue:
            tokens.of_event["ticket"]["position"] = places.get(ticket.id)
            is_shut = queue.out_of_hours_message and not queue.schedule.is_open(timezone.now())
            announce(ticket, queue.out_of_hours_message if is_shut else queue.waiting_message, tokens)
    Ticket.objects.filter(id__in=[ticket.id for ticket in tickets]).update(is_owed_greeting=False)
    return True
