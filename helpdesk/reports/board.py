"""The helpdesk as it is at this moment. It reads only what is open, so its cost does not follow the history."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Min, Q, QuerySet
from django.utils import timezone

from helpdesk import search
from helpdesk.assignment import LINE_ORDER, open_count
from helpdesk.models import OPEN, Attendant, Queue, Ticket
from helpdesk.models.people import name_of
from helpdesk.reports.tickets import BREACHED

_HUMAN, _WAITING = Q(kind=Ticket.Kind.HUMAN), Q(status=Ticket.Status.WAITING)

SHOWN = {
    "people": _HUMAN,
    "waiting": _WAITING,
    "assigned": _HUMAN & ~_WAITING,
    "breached": BREACHED,
    "ai": ~_HUMAN,
}

_COUNTS = {name: Count("id", filter=SHOWN[name]) for name in ("waiting", "assigned", "breached")}
_LOAD = _COUNTS | {"waiting_since": Min("opened_at", filter=_WAITING)}
_NO_LOAD = dict.fromkeys(_COUNTS, 0) | {"waiting_since": None}


@dataclass(frozen=True)
class Filters:
    """The router and the queue narrow the whole board, and the rest only its list of tickets."""

    show: str
    limit: int
    router_id: str = ""
    queue_key: str = ""
    assignee_id: int | None = None
    text: str = ""


def snapshot(user: Any, visible: QuerySet[Ticket], filters: Filters) -> dict[str, Any]:
    tickets, queues = visible.filter(OPEN), Queue.objects.select_related("router").order_by("router__name", "name")
    attendants = Attendant.objects.filter(user__is_active=True)
    if filters.router_id:
        tickets, queues = tickets.filter(router=filters.router_id), queues.filter(router=filters.router_id)
    if filters.queue_key:
        tickets, queues = tickets.filter(queue__key=filters.queue_key), queues.filter(key=filters.queue_key)
    if filters.router_id or filters.queue_key:
        attendants = attendants.filter(Q(queues__in=queues) | Q(pk__in=tickets.values("assignee"))).distinct()

    team = sorted(attendants.select_related("user").annotate(load=open_count("user_id")), key=_presence_order)
    online = {each.pk for each in team if each.status == Attendant.Status.ONLINE}
    listed = _listed(user, tickets, filters)
    return {
        "now": timezone.now(),
        "total": tickets.aggregate(**_LOAD, with_agent=Count("id", filter=SHOWN["ai"])) | {"online": len(online)},
        "queues": _queue_rows(queues, tickets, online),
        "attendants": team,
        "tickets": listed.order_by("-status", *LINE_ORDER)[: filters.limit],
        "ticket_count": listed.count(),
    }


def _presence_order(attendant: Attendant) -> tuple[int, str]:
    return Attendant.Status.values.index(attendant.status), name_of(attendant.user).casefold()


def _listed(user: Any, tickets: QuerySet[Ticket], filters: Filters) -> QuerySet[Ticket]:
    listed = tickets.filter(SHOWN[filters.show])
    if filters.assignee_id:
        listed = listed.filter(assignee=filters.assignee_id)
    if text := filters.text:
        is_sought = Q(number=search.ticket_number(text)) | Q(chat__contact__in=search.find_contacts(user, text))
        listed = listed.filter(is_sought | Q(tags__contains=[text]))
    return listed


def _queue_rows(queues: QuerySet[Queue], tickets: QuerySet[Ticket], online: set[int]) -> list[dict[str, Any]]:
    """An inactive queue is listed for as long as it has tickets."""
    loads = {row["queue"]: row for row in tickets.values("queue").annotate(**_LOAD).order_by()}
    staff: dict[int, int] = defaultdict(int)
    for queue_id in Attendant.queues.through.objects.filter(attendant__in=online).values_list("queue", flat=True):
        staff[queue_id] += 1
    now = timezone.now()
    return [
        {
            **loads.get(queue.pk, _NO_LOAD),
            "queue": queue,
            "online": staff[queue.pk],
            "is_open": queue.schedule.is_open(now),
        }
        for queue in queues
        if queue.is_active or queue.pk in loads
    ]
