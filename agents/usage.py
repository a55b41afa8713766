"""Keeps count of what each agent does in each stay, and tells the live page."""

from django.db.models import F

from agents.models import Usage
from flowai.base import live
from flowai.base.clock import as_datetime
from flowai.engine.effects import CountAgentUsage
from helpdesk.models import Ticket
from sessions_app.history.entries import Entry
from sessions_app.history.hooks import StatusChange, after_writing, handles

LIVE_GROUP = "agents.stays"
COUNTERS = ("turns", "latency_ms", "model_calls", "tool_calls", "guardrail_hits", "input_tokens", "output_tokens")


@handles(CountAgentUsage)
def count(entry: Entry, usage: CountAgentUsage) -> None:
    whose = {"ticket_id": usage.ticket_id, "agent_id": usage.agent_id}
    added = {name: amount for name in COUNTERS if (amount := getattr(usage, name))}
    sums = {name: F(name) + amount for name, amount in added.items()}
    if Usage.objects.filter(**whose).update(end_reason=usage.end_reason or F("end_reason"), **sums):
        return
    # The contact may have been erased while the model was thinking.
    if Ticket.objects.filter(id=usage.ticket_id).exists():
        started_at = as_datetime(entry.at)
        Usage.objects.create(
            router_id=entry.router_id, started_at=started_at, end_reason=usage.end_reason, **whose, **added
        )


@after_writing
def tell_the_live_page(entries: list[Entry], changes: list[StatusChange]) -> None:
    if any(isinstance(effect, CountAgentUsage) for entry in entries for effect in entry.effects):
        live.push(LIVE_GROUP, {"type": "changed"})
