"""The report on how long attendants were online, paused and offline."""

from datetime import timedelta

from django.db.models import F, Q, Sum, Value
from django.db.models.functions import Greatest, Least
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from helpdesk.models import Attendant, Queue, StatusPeriod
from helpdesk.reports.choices import names_of
from helpdesk.reports.report import Chart, Figure, Query, Report, Table, measure
from helpdesk.reports.tickets import tickets_of


def _time_in(status: Attendant.Status, definition: object) -> Figure:
    time = Sum("length", filter=Q(status=status), default=timedelta())
    return Figure(f"{status}Seconds", status.label, "seconds", definition, time)


class StatusesReport(Report):
    name = "attendants"
    title = _("Attendants' time")
    note = _(
        "It lists those who are in the router's queues, or closed one of its tickets in the period. "
        "Only time inside the period counts, from when an attendant first went online until now."
    )
    groupings = {"attendant": _("Attendant")}
    filters = ("queueId", "assigneeId")
    figures = [
        _time_in(Attendant.Status.ONLINE, _("Time spent available for new tickets.")),
        _time_in(Attendant.Status.PAUSED, _("Time spent at the desk, but taking no new tickets.")),
        _time_in(Attendant.Status.OFFLINE, _("Time spent offline, or with the desk closed.")),
    ]
    charts = [Chart(_("Time at the desk"), ["onlineSeconds", "pausedSeconds"], stacked=True)]

    def table(self, query: Query) -> Table:
        queues = Queue.objects.filter(router=query.router)
        if query.queue_key:
            queues = queues.filter(key=query.queue_key)
        closers = tickets_of(query).filter(query.period.holds("closed_at")).values("assignee")
        attendants = Attendant.objects.filter(Q(queues__in=queues) | Q(pk__in=closers))
        if query.assignee_id:
            attendants = attendants.filter(pk=query.assignee_id)
        names = names_of(attendants.values("pk"))

        start, end = query.period.start, max(query.period.start, min(query.period.end, timezone.now()))
        # PostgreSQL's LEAST passes over the null end of a status that still lasts.
        length = Least("ended_at", Value(end)) - Greatest("started_at", Value(start))
        overlapping = StatusPeriod.objects.filter(Q(ended_at__gt=start) | Q(ended_at=None), started_at__lt=end)
        periods = overlapping.filter(attendant__in=names).annotate(length=length)
        return Table(*measure(periods, self.figures, F("attendant_id")), names)
