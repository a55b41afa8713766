"""The live state of one conversation, as it is stored at `session:{sessionId}`."""

from typing import Any, Literal

from flowai.engine.errors import FlowError
from flowai.engine.limits import MAX_VARIABLES_CHARS
from flowai.engine.messages import Option, Record
from flowai.engine.wording import Phrase

Mode = Literal["flow", "human", "agent"]
Phase = Literal["inputActions", "content", "outputActions", "outputConditions", "navigation", "agent"]
Value = str | list[str] | None


def check_size(values: dict[str, Value]) -> None:
    size = sum(
        len(name) + len("".join(value) if isinstance(value, list) else value or "") for name, value in values.items()
    )
    if size > MAX_VARIABLES_CHARS:
        raise FlowError("tooLarge", Phrase("The variables grew past %(limit)s characters.", limit=MAX_VARIABLES_CHARS))


class Named(Record, kw_only=True):
    id: str
    name: str


class Stop(Record, kw_only=True):
    flow: Named
    block: Named


class ReturnPoint(Record, kw_only=True):
    flow_id: str
    block_id: str
    flow_version_id: str


class ContactCard(Record, kw_only=True):
    name: str
    phone_number: str


class WhatsApp(Record, kw_only=True):
    contact: ContactCard


class Profile(Record, kw_only=True):
    """The rest of the Contact, as it was when the session began plus what has changed since."""

    user_id: str = ""
    email: str = ""
    name_is_set: bool = False
    context: dict[str, Value] = {}


class Question(Record, kw_only=True):
    """The `input` that the session is waiting at."""

    options: list[Option] = []
    failed_attempts: int = 0
    input: str | None = None
    """`{{input}}` when the question was asked, so that asking again says the same."""


class Helpdesk(Record, kw_only=True):
    ticket_id: str
    queue_id: str | None = None


class JumpTarget(Record, kw_only=True):
    flow_id: str | None = None
    block_id: str | None = None


class Survey(Record, kw_only=True):
    question: str
    thanks: str = ""
    timeout_ms: int


class Closing(Record, kw_only=True):
    """A ticket that has been closed, and where the flow goes on."""

    ticket_id: str
    ticket: dict[str, Any]
    jump_target: JumpTarget | None
    was_frozen: bool
    survey: Survey | None


class Retry(Record, kw_only=True):
    """All that a run needs to go on from the action or content item that failed."""

    index: int
    action_key: str | None = None
    previous_action_key: str | None = None
    input: str | None = None
    tokens: dict[str, Any] = {}
    options: list[Option] = []


class FrozenError(Record, kw_only=True):
    id: str
    message: str
    block_id: str
    phase: Phase
    occurred_at: int
    retry: Retry


class AgentLink(Record, kw_only=True):
    agent_id: str
    return_to_parent: bool


class AgentMessage(Record, kw_only=True):
    """A tool's call and its output are one message, so cutting the transcript cannot part them."""

    role: Literal["user", "assistant", "tool"]
    content: str = ""
    """For a call that ends the stay, what the contact is told."""
    is_unanswered: bool = False
    guardrail: str = ""
    """The one that blocked this message of the contact's, or that said this."""
    agent_id: str = ""
    response_id: str | None = None
    phase: str | None = None
    reasoning: list[dict[str, Any]] = []
    """The model's encrypted items that led to this message, to be sent back with it."""
    call_id: str = ""
    name: str = ""
    arguments: str = ""
    output: str | None = None

    @property
    def is_answer(self) -> bool:
        return self.role == "assistant" and self.phase in (None, "final_answer")


class Sentiment(Record, kw_only=True):
    label: str
    score: float
    turn: int


class AgentState(Record, kw_only=True):
    active_agent_id: str
    agent_chain: list[AgentLink]
    messages: list[AgentMessage]
    previous_response_id: str | None = None
    contact_context_snapshot: str
    config_snapshot: dict[str, Any]
    earlier_snapshots: dict[str, dict[str, Any]] = {}
    """Of the other agents that have been in charge, by id."""
    turn_count: int
    ticket_id: str
    sentiment: Sentiment | None = None
    sentiment_history: list[Sentiment] = []
    latency_ms: int | None = None
    """How long the contact waited for the last answer."""

    step: int = 0
    """The only step whose result counts."""
    asked_at: int = 0
    waiting_since: int | None = None
    """When the first of the unanswered messages came."""
    held: list[AgentMessage] = []
    """What the contact wrote once an answer was overdue. The model's next call gets it."""
    model_calls: int = 0
    """In this turn."""
    is_screened: bool = False
    """Whether the unanswered messages have passed the guardrails of the agent in charge."""
    has_spoken: bool = False
    """Since the contact last wrote."""


class Session(Record, kw_only=True):
    mode: Mode
    router_id: str
    flow_id: str
    flow_version_id: str | None = None
    contact_id: str
    chat_id: str
    channel_id: int
    source: str
    contact_identity: str

    started_at: int
    last_interaction_at: int
    meta_window_expires_at: int
    expiry_timeout: int
    expires_at: int
    timer_at: int | None = None

    current_block_id: str | None = None
    current_block_entered_at: int | None = None
    question: Question | None = None
    """Absent in mode `flow` while the session is new or parked: its next message enters the current block."""
    last_input: str | None = None
    last_incoming_message_id: str | None = None
    variables: dict[str, Value]

    current_flow: Named | None = None
    current_block: Named | None = None
    previous_block: Named | None = None
    last_stop: Stop | None = None
    session_history: list[Stop] = []
    redirect_history: list[ReturnPoint] = []

    agent_state: AgentState | None = None
    stays_since_message: int = 0
    helpdesk: Helpdesk | None = None
    closing: Closing | None = None
    """Set while the contact is being asked to rate the ticket."""
    frozen_by_error: FrozenError | None = None

    whats_app: WhatsApp
    profile: Profile

    def update_contact(self, name: str | None, email: str | None, context: dict[str, Value]) -> None:
        merged = self.profile.context | context
        check_size(merged)
        self.profile.context = merged
        if name is not None:
            self.whats_app.contact.name, self.profile.name_is_set = name, bool(name)
        if email is not None:
            self.profile.email = email

    @property
    def ticket_id(self) -> str | None:
        holder = self.helpdesk or self.agent_state
        return holder.ticket_id if holder else None
