"""Everything that can happen to a session. A late event names what it is about, and does nothing once that is past."""

from typing import Any, Literal

from flowai.engine.effects import UpdateContact
from flowai.engine.messages import Inbound, Record, Sender
from flowai.engine.session import AgentMessage, JumpTarget, Survey, Value


class BaseEvent(Record, tag_field="kind", tag=lambda name: name[0].lower() + name[1:], kw_only=True):
    id: str
    at: int


class MessageReceived(BaseEvent, kw_only=True):
    channel_id: int
    sender: Sender
    message: Inbound


class TimerDue(BaseEvent):
    """`at` is the session's `timerAt` when it was armed."""


class TicketQueued(BaseEvent, kw_only=True):
    ticket_id: str
    queue_id: str


class HumanSessionEnded(BaseEvent, kw_only=True):
    ticket_id: str
    ticket: dict[str, Any] = {}
    jump_target: JumpTarget | None = None
    survey: Survey | None = None


class AgentSessionEnded(BaseEvent, kw_only=True):
    ticket_id: str
    end_reason: str
    summary: str = ""
    jump_target: JumpTarget | None = None


class ManualHandoff(BaseEvent, kw_only=True):
    ticket_id: str
    preset_queue_id: str | None = None
    preset_user_id: int | None = None


class AgentStep(BaseEvent, kw_only=True):
    """The result of a `PromptAgent`."""

    ticket_id: str
    step: int
    config: dict[str, Any] | None = None
    """Fills the `configSnapshot`, on an agent's first step."""


class AgentReplied(AgentStep, kw_only=True):
    messages: list[AgentMessage] = []
    answer: str = ""
    """What of them the contact reads, in the channel's formatting."""


class AgentToolRan(AgentStep, kw_only=True):
    output: str
    variables: dict[str, Value] = {}
    removed: list[str] = []
    """The variables that its script set, and those that it deleted."""


class AgentGuarded(AgentStep, kw_only=True):
    guardrail: str
    action: Literal["say", "end", "handoff"]
    message: str
    blocks_input: bool = False
    queue_id: str | None = None


class AgentFailed(AgentStep, kw_only=True):
    error_kind: str
    cause: str
    http_status: int | None = None


class AgentFelt(BaseEvent, kw_only=True):
    ticket_id: str
    turn: int
    label: str
    score: float
    handoff_message: str | None = None
    """Set when the score calls for a person."""
    queue_id: str | None = None


class Unfreeze(BaseEvent, kw_only=True):
    """Without a target, retries the step that failed."""

    error_id: str
    target: JumpTarget | None = None
    variables: dict[str, Value] = {}


class EditVariables(BaseEvent, kw_only=True):
    variables: dict[str, Value]


class ContactEdited(BaseEvent, kw_only=True):
    change: UpdateContact


class Redirect(BaseEvent, kw_only=True):
    target: JumpTarget
    execute_on_entry: bool = True


class EndSession(BaseEvent, kw_only=True):
    error_id: str | None = None
    """Set to end the session only if it is still frozen by this error."""


class RunCrashed(BaseEvent):
    """Stands in for an event that FlowAI itself could not handle, so that the contact still reaches a person."""


class ContactUnreachable(BaseEvent, kw_only=True):
    """`at` is when the channel refused the message."""

    reason: str
    """`windowClosed` or `undeliverable`."""
    ticket_id: str | None = None
    message_created_at: int


Event = (
    MessageReceived
    | TimerDue
    | TicketQueued
    | HumanSessionEnded
    | AgentSessionEnded
    | ManualHandoff
    | AgentReplied
    | AgentToolRan
    | AgentGuarded
    | AgentFailed
    | AgentFelt
    | Unfreeze
    | EditVariables
    | ContactEdited
    | Redirect
    | EndSession
    | RunCrashed
    | ContactUnreachable
)
