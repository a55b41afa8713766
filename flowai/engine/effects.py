"""What a run wants done, beside the messages it sends. Whoever commits the run sees to them, in order."""

from typing import Any, Literal

from flowai.engine.messages import Record
from flowai.engine.session import AgentState, Phase, Value


class _Effect(Record, tag_field="effect", tag=True):
    pass


class OpenTicket(_Effect, kw_only=True):
    ticket_id: str
    kind: Literal["human", "ai"]
    queue_id: str | None = None
    assignee_id: int | None = None
    summary: str = ""
    priority: int = 0
    tags: list[str] = []
    error_id: str | None = None


class CloseTicket(_Effect, kw_only=True):
    ticket_id: str
    reason: str


class RateTicket(_Effect, kw_only=True):
    ticket_id: str
    score: int


class PromptAgent(_Effect, kw_only=True):
    """Asks for a step of an agent's turn. It goes to the `agent` queue; all the other effects go to the journal."""

    ticket_id: str
    step: int
    written_at: int | None = None
    """When the contact wrote, if more fragments are worth waiting for."""
    rated_turn: int | None = None
    """Asks instead for the contact's sentiment after this turn."""
    failures: int = 0


class CountAgentUsage(_Effect, kw_only=True):
    """Adds to what an agent has done in a stay."""

    ticket_id: str
    agent_id: str
    turns: int = 0
    latency_ms: int = 0
    model_calls: int = 0
    tool_calls: int = 0
    guardrail_hits: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    end_reason: str = ""

    @classmethod
    def of(cls, state: AgentState, **counts: Any) -> "CountAgentUsage":
        return cls(ticket_id=state.ticket_id, agent_id=state.active_agent_id, **counts)


class UpdateContact(_Effect, kw_only=True):
    name: str | None = None
    email: str | None = None
    context: dict[str, Value] = {}


class TrackEvent(_Effect, kw_only=True):
    flow_id: str
    block_id: str
    category: str
    action: str
    extras: dict[str, Any] = {}


class RecordError(_Effect, kw_only=True):
    error_id: str
    flow_id: str
    flow_version_id: str | None
    block_id: str
    phase: Phase
    kind: str
    message: str
    action_index: int | None = None
    action_type: str = ""
    action_id: str = ""
    line: int | None = None
    http_status: int | None = None
    http_response: str = ""


class ResolveError(_Effect, kw_only=True):
    error_id: str
    resolution: str


Effect = (
    OpenTicket
    | CloseTicket
    | RateTicket
    | PromptAgent
    | CountAgentUsage
    | UpdateContact
    | TrackEvent
    | RecordError
    | ResolveError
)
