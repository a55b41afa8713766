"""The report on the tickets that people handle."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Avg, Case, Count, F, Func, JSONField, Q, QuerySet, TextField, Value, When
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from helpdesk.access import visible_tickets
from helpdesk.models import ABANDONED, OPEN, Queue, Ticket
from helpdesk.reports.choices import names_of
from helpdesk.reports.periods import STRETCHES
from helpdesk.reports.report import Chart, Figure, Query, Report, Table, measure, share

WAIT = F("first_assigned_at") - F("opened_at")
FIRST_RESPONSE = F("first_response_at") - F("opened_at")
HANDLING = F("closed_at") - F("first_assigned_at")
BREACHED = Q(sla_breached_at__isnull=False)
MET = Q(sla_breached_at=None, first_response_at__isnull=False) & (
    Q(resolution_due_at=None, first_response_due_at__isnull=False) | (Q(resolution_due_at__isnull=False) & ~OPEN)
)
"""It was answered, and has no target left to miss."""

_OF_OPENED = [
    Figure("opened", _("Tickets opened"), "count", _("Tickets opened for a person in the period."), Count("*")),
    Figure(
        "stillOpen", _("Still open"), "count", _("Of those opened, how many are open now."), Count("id", filter=OPEN)
    ),
    Figure(
        "waitSeconds",
        _("Wait"),
        "seconds",
        _("Average time from opening until someone first got the ticket. Those never assigned are left out."),
        Avg(WAIT),
    ),
    Figure(
        "firstResponseSeconds",
        _("First response"),
        "seconds",
        _("Average time from opening to a person's first reply. Those with no reply are left out."),
        Avg(FIRST_RESPONSE),
    ),
    Figure(
        "abandonedPercent",
        _("Abandonment"),
        "percent",
        _("Share of those opened whose contact left the line, or became unreachable before any reply."),
        share(ABANDONED, ~ABANDONED),
    ),
    Figure(
        "slaMetPercent",
        _("SLA met"),
        "percent",
        _("Share of those opened that met every target. Those with no target or outcome are left out."),
        share(MET, BREACHED),
    ),
]
_OF_CLOSED = [
    Figure("closed", _("Tickets closed"), "count", _("Tickets closed in the period, whenever opened."), Count("*")),
    Figure(
        "handlingSeconds",
        _("Handling time"),
        "seconds",
        _("Average time from the first assignment to closing, for those closed."),
        Avg(HANDLING),
    ),
    Figure(
        "csatPercent",
        _("CSAT"),
        "percent",
        _("Share of the ratings that are 4 or 5 out of 5."),
        share(Q(rating__gte=4), Q(rating__lt=4)),
    ),
    Figure("ratings", _("Ratings"), "count", _("Of those closed, how many were given a score."), Count("rating")),
]

_EACH_TAG = Func(
    Case(When(tags=[], then=Value([None], JSONField())), default="tags"),
    function="jsonb_array_elements_text",
    output_field=TextField(),
)
_GROUPS = {"queue": F("queue__key"), "attendant": F("assignee_id"), "tag": _EACH_TAG}


def tickets_of(query: Query) -> QuerySet[Ticket]:
    """Those that pass the query's filters, at any time."""
    given = {
        "queue__key": query.queue_key,
        "assignee": query.assignee_id,
        "tags__contains": query.tag and [query.tag],
    }
    filters = {lookup: value for lookup, value in given.items() if value}
    return visible_tickets(query.user).filter(kind=Ticket.Kind.HUMAN, router=query.router, **filters)


class TicketsReport(Report):
    name = "tickets"
    title = _("Tickets")
    note = _(
        "A transferred ticket counts once, under its last queue and attendant, and under each of its tags. "
        "Wait and first response go by the day of opening. Times run round the clock; SLA targets count business hours."
    )
    groupings = STRETCHES | {"queue": _("Queue"), "attendant": _("Attendant"), "tag": _("Tag")}
    filters = ("queueId", "assigneeId", "tag")
    figures = [*_OF_OPENED, *_OF_CLOSED]
    charts = [
        Chart(_("Volume"), ["opened", "closed"]),
        Chart(_("Wait and first response"), ["waitSeconds", "firstResponseSeconds"]),
        Chart(_("Handling time"), ["handlingSeconds"]),
        Chart(_("SLA, CSAT and abandonment"), ["slaMetPercent", "csatPercent", "abandonedPercent"]),
    ]
    files = {"/api/reports/ticket-list.csv": _("One for each ticket opened or closed")}

    def table(self, query: Query) -> Table:
        def measured(moment: str, figures: Sequence[Figure]) -> Any:
            group = _GROUPS.get(query.by) or query.period.stretch_of(moment, query.by)
            return measure(tickets_of(query).filter(query.period.holds(moment)), figures, group)

        (all_opened, opened), (all_closed, closed) = (
            measured("opened_at", _OF_OPENED),
            measured("closed_at", _OF_CLOSED),
        )
        rows = {key: opened.get(key, {}) | closed.get(key, {}) for key in opened | closed}
        return Table(all_opened | all_closed, rows, _labels(query, set(rows)))


def _labels(query: Query, keys: set[Any]) -> dict[Any, str]:
    named = keys - {None}
    labels: dict[Any, str] = {}
    if query.by == "queue":
        queues = Queue.objects.filter(router=query.router, key__in=named)
        labels = dict(queues.order_by("name").values_list("key", "name"))
    elif query.by == "attendant":
        labels = names_of(named)
    elif query.by == "tag":
        labels = {tag: tag for tag in sorted(named, key=str.casefold)}
    if None in keys:
        labels[None] = gettext("No tag") if query.by == "tag" else gettext("No attendant")
    return labels
