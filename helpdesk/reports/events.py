"""The report on what the flows' `trackEvent` actions recorded."""

from django.db.models import Case, Count, F, TextField, Value, When
from django.db.models.functions import Concat
from django.utils.translation import gettext_lazy as _

from helpdesk.reports.periods import STRETCHES
from helpdesk.reports.report import Chart, Figure, Query, Report, Table, measure
from sessions_app.access import of_visible_chats
from sessions_app.models import TrackedEvent

_NAME = Case(
    When(action="", then="category"), default=Concat("category", Value(": "), "action", output_field=TextField())
)
_GROUPS = {"event": _NAME, "category": F("category"), "flow": F("flow_id")}


class EventsReport(Report):
    name = "events"
    title = _("Tracked events")
    note = _("A flow records an event with the action trackEvent.")
    groupings = {"event": _("Event"), "category": _("Category"), "flow": _("Flow")} | STRETCHES
    figures = [
        Figure("events", _("Events"), "count", _("How many times the flows recorded one in the period."), Count("*")),
        Figure(
            "chats",
            _("Chats"),
            "count",
            _("How many different chats they came from, each counted once."),
            Count("chat", distinct=True),
        ),
    ]
    charts = [Chart(_("Tracked events"), ["events", "chats"])]

    def table(self, query: Query) -> Table:
        events = TrackedEvent.objects.filter(query.period.holds("created_at"), router=query.router)
        group = _GROUPS.get(query.by) or query.period.stretch_of("created_at", query.by)
        total, rows = measure(of_visible_chats(events, query.user), self.figures, group)
        return Table(total, rows, {key: key for key in sorted(rows, key=lambda key: (-rows[key]["events"], key))})
