"""The tickets that runs open and close."""

from flowai.base.clock import as_datetime
from flowai.engine.effects import CloseTicket, OpenTicket
from flowai.engine.events import TicketQueued
from helpdesk.models import Queue, Ticket
from helpdesk.tickets import mark_closed
from sessions_app import commands
from sessions_app.history.entries import Entry
from sessions_app.history.hooks import handles
from sessions_app.models import Chat


@handles(OpenTicket)
def open_ticket(entry: Entry, opening: OpenTicket) -> None:
    ticket = Ticket(
        id=opening.ticket_id,
        kind=opening.kind,
        chat_id=entry.chat_id,
        session_id=entry.session_id,
        priority=opening.priority,
        tags=opening.tags,
        error_id=opening.error_id,
        opened_at=as_datetime(entry.at),
    )
    if ticket.kind == Ticket.Kind.HUMAN:
        queues = Queue.objects.filter(router_id=entry.router_id, is_active=True)
        ticket.queue = queue = queues.filter(key=opening.queue_id).first() or queues.get(is_default=True)
        Chat.objects.filter(id=entry.chat_id).update(open_ticket={"ticketId": opening.ticket_id, "queueId": queue.key})
        if queue.key != opening.queue_id:
            queued = TicketQueued(ticket_id=opening.ticket_id, queue_id=queue.key, **commands.stamp())
            commands.submit(entry.chat_id, queued)
    ticket.save(force_insert=True)


@handles(CloseTicket)
def close_ticket(entry: Entry, closing: CloseTicket) -> None:
    open_tickets = Ticket.objects.select_for_update().exclude(status=Ticket.Status.CLOSED)
    if ticket := open_tickets.filter(id=closing.ticket_id).first():
        mark_closed(ticket, closing.reason)
