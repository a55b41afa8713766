"""Gives waiting tickets to attendants. A round's cost follows the free seats, not the length of the line."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import takewhile
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Subquery
from django.db.models.functions import Coalesce, Greatest

from helpdesk.changes import Changes
from helpdesk.locks import lock_seats, locked_tickets
from helpdesk.models import OPEN, Attendant, Queue, Ticket
from helpdesk.models.people import DEFAULT_CAPACITY

LINE_ORDER = ("-priority", "opened_at", "number")

_EVER = datetime.min.replace(tzinfo=UTC)


@dataclass
class _Seat:
    user: Any
    capacity: int
    load: int
    idle_since: datetime


def open_count(user_field: str) -> Coalesce:
    """For annotating a row that names a user with how many tickets they have open."""
    held = Ticket.objects.filter(OPEN, assignee=OuterRef(user_field)).values("assignee")
    return Coalesce(Subquery(held.annotate(count=Count("*")).values("count")), 0)


def free_seats(user: Any) -> int:
    """Locks the seats, so that the answer holds until the transaction ends."""
    lock_seats()
    capacity = Attendant.objects.filter(user=user).values_list("capacity", flat=True).first()
    return (DEFAULT_CAPACITY if capacity is None else capacity) - Ticket.objects.filter(OPEN, assignee=user).count()


def assign_waiting() -> None:
    """Call it outside any transaction."""
    while True:
        assigned, blocked = _assign_round()
        if blocked:
            # Waiting with no lock in hand cannot deadlock, and the ticket keeps its turn.
            with transaction.atomic():
                locked_tickets().filter(id=blocked.id).first()
        elif not assigned:
            return


@transaction.atomic
def _assign_round() -> tuple[int, Ticket | None]:
    """Returns how many tickets it assigned, and the one that it had to stop at, if someone else is changing it."""
    has_line = Exists(Ticket.objects.filter(queue=OuterRef("id"), status=Ticket.Status.WAITING))
    queue_ids = list(Queue.objects.filter(has_line, pickup_only=False).values_list("id", flat=True))
    if not queue_ids:
        return 0, None
    lock_seats()
    plan = _plan(_seats_by_queue(queue_ids))
    waiting = locked_tickets(skip_locked=True).filter(status=Ticket.Status.WAITING)
    locked = waiting.in_bulk([ticket.id for ticket, _ in plan])

    def is_as_planned(ticket: Ticket) -> bool:
        return ticket.id in locked and locked[ticket.id].queue_id == ticket.queue_id

    possible = list(takewhile(lambda step: is_as_planned(step[0]), plan))
    changes = Changes()
    for ticket, user in possible:
        changes.assign(locked[ticket.id], user)
    changes.save()
    return len(possible), plan[len(possible)][0] if len(possible) < len(plan) else None


def _seats_by_queue(queue_ids: list[int]) -> dict[int, list[_Seat]]:
    theirs = Ticket.objects.filter(assignee=OuterRef("user_id"))
    last_given = theirs.filter(OPEN).order_by("-assigned_at").values("assigned_at")[:1]
    last_closed = theirs.exclude(OPEN).order_by("-closed_at").values("closed_at")[:1]
    online = Attendant.objects.filter(status=Attendant.Status.ONLINE).select_related("user")
    seats = {
        each.pk: _Seat(each.user, each.capacity, each.load, each.busy_at or _EVER)
        for each in online.annotate(load=open_count("user_id"), busy_at=Greatest(last_given, last_closed))
        if each.load < each.capacity
    }
    by_queue = defaultdict(list)
    members = Attendant.queues.through.objects.filter(queue_id__in=queue_ids, attendant_id__in=seats)
    for queue_id, user_id in members.order_by("attendant_id").values_list("queue_id", "attendant_id"):
        by_queue[queue_id].append(seats[user_id])
    return by_queue


def _plan(seats_by_queue: dict[int, list[_Seat]]) -> list[tuple[Ticket, Any]]:
    heads: list[Ticket] = []
    for queue_id, seats in seats_by_queue.items():
        line = Ticket.objects.filter(queue_id=queue_id, status=Ticket.Status.WAITING).order_by(*LINE_ORDER)
        if len(seats) == 1:
            line = line.exclude(passed_over_id=seats[0].user.pk)
        heads += line[: sum(seat.capacity - seat.load for seat in seats)]
    plan = []
    for ticket in sorted(heads, key=lambda ticket: (-ticket.priority, ticket.opened_at, ticket.number)):
        seats = seats_by_queue[ticket.queue_id or 0]
        eligible = [seat for seat in seats if seat.load < seat.capacity and seat.user.pk != ticket.passed_over_id]
        if seat := min(eligible, key=lambda seat: (seat.load, seat.idle_since), default=None):
            seat.load, seat.idle_since = seat.load + 1, datetime.now(UTC)
            plan.append((ticket, seat.user))
    return plan
