"""The report on how far conversations had to go: a flow, an AI agent or a person."""

from django.db.models import Count, F, Q
from django.utils.translation import gettext_lazy as _

from flowai.gateways.models import Channel
from helpdesk.reports.models import Conversation
from helpdesk.reports.periods import STRETCHES
from helpdesk.reports.report import Chart, Figure, Query, Report, Table, measure, share
from sessions_app.access import of_visible_chats

_PERSON, _AGENT = Q(had_person=True), Q(had_agent=True)


class ConversationsReport(Report):
    name = "conversations"
    title = _("Automation")
    note = _("A conversation lasts until its session ends or expires. One that is going on counts as it stands now.")
    groupings = STRETCHES | {"channel": _("Channel")}
    figures = [
        Figure("conversations", _("Conversations"), "count", _("Sessions that began in the period."), Count("*")),
        Figure(
            "withoutPersonPercent",
            _("Solved without a person"),
            "percent",
            _("Share of the conversations that opened no ticket for a person."),
            share(~_PERSON, _PERSON),
        ),
        Figure(
            "flowOnly",
            _("Flow alone"),
            "count",
            _("Conversations that reached neither an AI agent nor a person."),
            Count("id", filter=~_PERSON & ~_AGENT),
        ),
        Figure(
            "withAgent",
            _("With an AI agent"),
            "count",
            _("Conversations that reached an AI agent, and no person."),
            Count("id", filter=~_PERSON & _AGENT),
        ),
        Figure(
            "withPerson",
            _("With a person"),
            "count",
            _("Conversations that opened a ticket for a person, as a frozen one does."),
            Count("id", filter=_PERSON),
        ),
    ]
    charts = [
        Chart(_("Conversations"), ["flowOnly", "withAgent", "withPerson"], stacked=True),
        Chart(_("Solved without a person"), ["withoutPersonPercent"]),
    ]

    def table(self, query: Query) -> Table:
        begun = Conversation.objects.filter(query.period.holds("started_at"), router=query.router)
        group = F("channel_id") if query.by == "channel" else query.period.stretch_of("started_at", query.by)
        total, rows = measure(of_visible_chats(begun, query.user), self.figures, group)
        channels = Channel.objects.filter(router=query.router).order_by("type", "id")
        return Table(total, rows, {channel.id: str(channel) for channel in channels})
