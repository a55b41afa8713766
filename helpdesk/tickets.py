"""What people do to a ticket. Each function checks that `user` may, and leaves an entry in the audit trail."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from flowai.base.errors import Refused
from helpdesk import late, pushes
from helpdesk.access import SUPERVISE, may_attend, visible_tickets
from helpdesk.assignment import free_seats
from helpdesk.changes import Changes, Kind
from helpdesk.line import save_and_advance
from helpdesk.locks import lock_ticket
from helpdesk.models import OPEN, Queue, Ticket, TicketEvent
from helpdesk.models.people import name_of
from sessions_app import contacts
from sessions_app.access import visible_contacts
from sessions_app.console.bots import current_bot
from sessions_app.console.redaction import without_masked
from sessions_app.models import Contact
from sessions_app.store.sessions import get_session
from sessions_app.supervision import check_target

TicketId = UUID | str


@contextmanager
def changing(ticket_id: TicketId, user: Any) -> Iterator[tuple[Ticket, Changes]]:
    """Locks a ticket that the user may see, and saves what is done to it."""
    with transaction.atomic():
        ticket = lock_ticket(ticket_id)
        if not ticket or not visible_tickets(user).filter(id=ticket_id).exists():
            raise Http404(_("There is no such ticket."))
        changes = Changes(user)
        yield ticket, changes
        save_and_advance(changes)


def check_open(ticket: Ticket) -> None:
    if ticket.closed_at:
        raise Refused("ticketClosed", _("This ticket is already closed."))


def check_in_reach(ticket: Ticket, user: Any) -> None:
    """It must be open, and the user's own or nobody's, unless they supervise."""
    check_open(ticket)
    if ticket.assignee and ticket.assignee != user and not user.has_perm(SUPERVISE):
        raise Refused("notYours", _("%(name)s has this ticket.") % {"name": name_of(ticket.assignee)})


def check_human(ticket: Ticket) -> None:
    if ticket.kind == Ticket.Kind.AI:
        raise Refused("withAgent", _("An AI agent has this conversation. Hand it to a person first."))


def seat(changes: Changes, ticket: Ticket, assignee: Any) -> None:
    if not (assignee and may_attend(assignee)):
        raise Refused("notAnAttendant", _("That user cannot take tickets."))
    if ticket.assignee != assignee:
        if free_seats(assignee) <= 0:
            cause = _("%(name)s already has as many tickets as their capacity allows.")
            raise Refused("atCapacity", cause % {"name": name_of(assignee)})
        changes.assign(ticket, assignee)


def find_queue(router_id: str, key: str) -> Queue:
    if queue := Queue.objects.filter(router_id=router_id, key=key, is_active=True).first():
        return queue
    raise Refused("missingQueue", _('This router has no queue "%(id)s".') % {"id": key})


def take(ticket_id: TicketId, user: Any) -> Ticket:
    """Picks a waiting ticket up. A supervisor can also take one over."""
    return transfer(ticket_id, user, assignee_id=user.pk)


def transfer(
    ticket_id: TicketId, user: Any, queue_id: str | None = None, assignee_id: int | None = None, note: str = ""
) -> Ticket:
    """To a queue, a person or both. The ticket keeps its age, and so its place in the line."""
    with changing(ticket_id, user) as (ticket, changes):
        check_in_reach(ticket, user)
        check_human(ticket)
        if note:
            changes.record(ticket, Kind.NOTED, text=note)
        if queue_id:
            changes.transfer(ticket, find_queue(ticket.router_id, queue_id))
        if assignee_id is not None:
            seat(changes, ticket, User.objects.filter(pk=assignee_id).first())
        if assignee_id != user.pk:
            ticket.unread = ticket.unread or 1
    return ticket


def close(
    ticket_id: TicketId, user: Any, tags: Sequence[str] = (), flow_id: str | None = None, block_id: str | None = None
) -> Ticket:
    """For both kinds of ticket. The flow goes on from the ticket's block, or from the one that is named."""
    with changing(ticket_id, user) as (ticket, changes):
        check_in_reach(ticket, user)
        target = check_target(ticket.router_id, flow_id, block_id) if flow_id else None
        if target and not get_session(ticket.chat.session_id):
            raise Refused("noSession", _("The contact has no session to send there. Close it without a destination."))
        _retag(changes, ticket, [*ticket.tags, *tags])
        if ticket.queue and ticket.queue.requires_tag and not ticket.tags:
            raise Refused("tagRequired", _("This queue requires a tag before closing."))
        changes.close(ticket, "closed", **({"flowId": flow_id, "blockId": block_id} if target else {}))
        changes.release_session(ticket, target)
    return ticket


def edit(ticket_id: TicketId, user: Any, tags: Sequence[str] | None = None, priority: int | None = None) -> Ticket:
    with changing(ticket_id, user) as (ticket, changes):
        check_in_reach(ticket, user)
        if tags is not None:
            _retag(changes, ticket, tags)
        if priority is not None and priority != ticket.priority:
            changes.record(ticket, Kind.PRIORITIZED, priority=priority)
            ticket.priority, changes.has_moved = priority, True
    return ticket


def snooze(ticket_id: TicketId, user: Any, until: datetime | None) -> Ticket:
    """It wakes at that time, or when the contact writes. None wakes it now."""
    with changing(ticket_id, user) as (ticket, changes):
        check_in_reach(ticket, user)
        if not ticket.assignee_id:
            raise Refused("notAssigned", _("Only a ticket that someone has taken can be snoozed."))
        if until:
            changes.record(ticket, Kind.SNOOZED, until=until.isoformat())
            ticket.snoozed_until, ticket.unread = until, 0
        elif ticket.snoozed_until:
            changes.wake(ticket)
    return ticket


def add_note(ticket_id: TicketId, user: Any, text: str, client_id: str) -> TicketEvent:
    """Anyone who sees a ticket may leave one. The contact never sees it."""
    with changing(ticket_id, user) as (ticket, changes):
        earlier = ticket.events.filter(kind=Kind.NOTED, data__clientId=client_id).first()
        return earlier or changes.record(ticket, Kind.NOTED, text=text, clientId=client_id)


def mark_read(ticket_id: TicketId, user: Any) -> Ticket:
    """Only its own attendant's reading counts, unless it is closed and nobody's."""
    with changing(ticket_id, user) as (ticket, changes):
        if ticket.unread and (ticket.assignee == user or late.unclaimed(user).filter(id=ticket_id).exists()):
            changes.touch(ticket)
            ticket.unread = 0
    return ticket


@transaction.atomic
def edit_contact(contact_id: UUID, user: Any, **change: Any) -> Contact:
    """The contact's open tickets show it, and keep it in their trail."""
    contact = get_object_or_404(visible_contacts(user), id=contact_id)
    if "context" in change:
        change["context"] = without_masked(current_bot(contact.router_id), contact.context, change["context"])
    open_tickets = list(Ticket.objects.filter(OPEN, chat__contact=contact))
    entry = {"kind": Kind.CONTACT_EDITED, "actor": user, "data": change, "created_at": timezone.now()}
    TicketEvent.objects.bulk_create(TicketEvent(ticket=ticket, **entry) for ticket in open_tickets)
    pushes.hint_at(open_tickets)
    return contacts.edit_contact(contact.id, **change)


def for_each(ticket_ids: Sequence[TicketId], action: Callable[[TicketId], Any]) -> list[dict[str, Any]]:
    """Acts on many tickets, each by itself, so that one refusal stops no other. Gives each one's `id` and `error`."""
    results = []
    for ticket_id in dict.fromkeys(ticket_ids):
        error = None
        try:
            action(ticket_id)
        except (Refused, Http404) as refusal:
            error = str(refusal)
        results.append({"id": ticket_id, "error": error})
    return results


def _retag(changes: Changes, ticket: Ticket, tags: Sequence[str]) -> None:
    if (distinct := list(dict.fromkeys(tags))) != ticket.tags:
        changes.record(ticket, Kind.TAGGED, tags=distinct)
        ticket.tags = distinct
