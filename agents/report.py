"""The report on what each agent used, and how its stays ended."""

from typing import Any

from django.db.models import Count, DecimalField, F, FloatField, Q, Sum
from django.db.models.functions import Cast, NullIf, Round
from django.utils.translation import gettext_lazy as _

from agents.botfile import stored_agents
from agents.models import Usage
from helpdesk.reports.periods import STRETCHES
from helpdesk.reports.report import Chart, Figure, Query, Report, Table, measure

_ENDINGS = {
    "completed": (_("Completed"), _("Stays that the agent ended by itself.")),
    "handoff": (_("Handed to a person"), _("By the agent, a guardrail, the contact's sentiment or a supervisor.")),
    "inactivity": (_("Went silent"), _("Stays in which the contact stopped answering.")),
    "frozen": (_("Froze"), _("Stays that a fault of the model or its provider sent to a person.")),
}
_ENDED_OTHERWISE = ~Q(end_reason__in=["", *_ENDINGS])
_SECONDS_PER_TURN = Sum("latency_ms") / 1000.0 / NullIf(Cast(Sum("turns"), FloatField()), 0.0)


def _sum(key: str, label: Any, definition: Any, field: str) -> Figure:
    return Figure(key, label, "count", definition, Sum(field))


class UsageReport(Report):
    name = "agents"
    title = _("AI agents")
    note = _("A stay counts for each agent that took part in it, and its ending for the one that was in charge.")
    groupings = {"agent": _("AI agent")} | STRETCHES
    figures = [
        Figure(
            "stays", _("Stays"), "count", _("Times that an agent took a conversation."), Count("ticket", distinct=True)
        ),
        _sum("answers", _("Answers"), _("Turns that were answered."), "turns"),
        Figure(
            "answerSeconds",
            _("Seconds to answer"),
            "number",
            _("On average, from the contact's last message to the answer."),
            Round(Cast(_SECONDS_PER_TURN, DecimalField(max_digits=20, decimal_places=3)), 1),
        ),
        _sum("inputTokens", _("Input tokens"), _("Read by models, judges and sentiment included."), "input_tokens"),
        _sum("outputTokens", _("Output tokens"), _("Written by models, dropped answers included."), "output_tokens"),
        _sum("toolCalls", _("Tool calls"), _("Built-in tools included."), "tool_calls"),
        _sum("guardrailHits", _("Guardrail stops"), _("Turns that a guardrail stopped."), "guardrail_hits"),
        *(
            Figure(reason, label, "count", definition, Count("id", filter=Q(end_reason=reason)))
            for reason, (label, definition) in _ENDINGS.items()
        ),
        Figure(
            "endedOtherwise",
            _("Other endings"),
            "count",
            _("At maxMessages, by a guardrail, or closed or redirected by a supervisor."),
            Count("id", filter=_ENDED_OTHERWISE),
        ),
    ]
    charts = [
        Chart(_("How stays ended"), [*_ENDINGS, "endedOtherwise"], stacked=True),
        Chart(_("Tokens"), ["inputTokens", "outputTokens"], stacked=True),
    ]

    def table(self, query: Query) -> Table:
        used = Usage.objects.filter(query.period.holds("started_at"), router_id=query.router.id)
        group = F("agent_id") if query.by == "agent" else query.period.stretch_of("started_at", query.by)
        total, rows = measure(used, self.figures, group)
        names = {agent.id: agent.name or agent.id for agent in stored_agents(query.router.id)}
        return Table(total, rows, names | {id: id for id in rows if id not in names})
