"""Keeps count of what each agent does in each stay, and tells the live page."""

from agents.models import Usage
from flowai.base import live
from flowai.base.clock import as_datetime
from flowai.engine.effects import CountAgentUsage
from helpdesk.models import Ticket
from sessions_app.history.entries import Entry
from sessions_app.history.hooks import StatusChange, after_writing, handles

LIVE_GROUP = "agents.stays"
_COUNTERS = ("turns", "latency_ms", "model_calls", "tool_calls", "guardrail_hits", "input_tokens", "output_tokens")


@handles(CountAgentUsage)
def leave_for_the_batch(entry: Entry, usage: CountAgentUsage) -> None:
    """The writer refuses an effect that nothing handles."""


@after_writing
def count(entries: list[Entry], changes: list[StatusChange]) -> None:
    """The same three queries for any batch. Batches are written one at a time, so no other count comes between."""
    counts = [(entry, effect) for entry in entries for effect in entry.effects if isinstance(effect, CountAgentUsage)]
    if not counts:
        return
    # A contact may have been erased, tickets and all, while the model was thinking.
    tickets = Ticket.objects.filter(id__in={usage.ticket_id for _, usage in counts}).values_list("id", flat=True)
    ticket_ids = set(map(str, tickets))
    rows = {(str(row.ticket_id), row.agent_id): row for row in Usage.objects.filter(ticket__in=list(tickets))}
    for entry, usage in counts:
        if usage.ticket_id in ticket_ids:
            if not (row := rows.get(key := (usage.ticket_id, usage.agent_id))):
                row = rows[key] = _new_row(entry, usage)
            for name in _COUNTERS:
                setattr(row, name, getattr(row, name) + getattr(usage, name))
            row.end_reason = usage.end_reason or row.end_reason
    Usage.objects.bulk_create(
        rows.values(), update_conflicts=True, unique_fields=["id"], update_fields=[*_COUNTERS, "end_reason"]
    )
    live.push(LIVE_GROUP, {"type": "changed"})


def _new_row(entry: Entry, usage: CountAgentUsage) -> Usage:
    started_at = as_datetime(entry.at)
    return Usage(ticket_id=usage.ticket_id, agent_id=usage.agent_id, router_id=entry.router_id, started_at=started_at)
