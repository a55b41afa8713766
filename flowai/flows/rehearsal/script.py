"""A conversation as data: what the contact and everyone else does, step by step."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AwareDatetime, Field, model_validator

from flowai.engine.limits import MAX_DURATION_MS
from flowai.engine.session import JumpTarget, Value
from flowai.engine.spec import Duration, Id, Invalid, Name, Spec
from flowai.engine.wording import Phrase

MAX_STEPS = 500

State = Literal["waiting", "human", "agent", "frozen", "ended"]
Moment = Annotated[AwareDatetime, Field(ge=datetime(1970, 1, 2, tzinfo=UTC), le=datetime(3000, 1, 1, tzinfo=UTC))]


class MockedCall(Spec):
    """The answer to one request: the one to `url`, or without it the next."""

    method: str | None = None
    url: str | None = None
    status: Annotated[int, Field(ge=100, le=999)] = 200
    body: Any = ""
    error: str | None = None


class Target(Spec):
    flow_id: Name | None = None
    block_id: Name | None = None

    def jump(self) -> JumpTarget | None:
        return JumpTarget(flow_id=self.flow_id, block_id=self.block_id) if self.flow_id or self.block_id else None


class Rating(Spec):
    question: str
    thanks: str = ""
    timeout_ms: Duration


class TicketClosing(Target):
    ticket: dict[str, Any] = {}
    survey: Rating | None = None


class AgentEnding(Target):
    end_reason: str = "completed"
    summary: str = ""
    variables: dict[str, Value] = {}


class Resuming(Target):
    variables: dict[str, Value] = {}


class Redirecting(Target):
    execute_on_entry: bool = True


class ContactChange(Spec):
    name: str | None = None
    email: str | None = None
    context: dict[str, Value] = {}


class Expectation(Spec):
    replies: list[str] | None = None
    contains: list[str] = []
    state: State | None = None
    flow_id: Name | None = None
    block_id: Name | None = None
    variables: dict[str, Value] = {}


class Cue(Spec):
    """One step: after `waitMs`, a message or one other event."""

    wait_ms: Annotated[int, Field(ge=0, le=MAX_DURATION_MS)] = 0
    say: str | None = None
    tap: str | None = None
    payload: str | None = None
    type: str | None = None
    details: dict[str, Any] = {}
    timeout: Literal[True] | None = None
    close_ticket: TicketClosing | None = None
    end_agent: AgentEnding | None = None
    resume: Resuming | None = None
    redirect: Redirecting | None = None
    set_variables: dict[str, Value] | None = None
    edit_contact: ContactChange | None = None
    http: list[MockedCall] = []
    expect: Expectation | None = None

    @property
    def is_message(self) -> bool:
        return (self.say, self.tap, self.payload, self.type) != (None,) * 4

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        others = (self.timeout, self.close_ticket, self.end_agent, self.resume, self.redirect)
        count = self.is_message + sum(other is not None for other in (*others, self.set_variables, self.edit_contact))
        if count > 1 or not (count or self.wait_ms):
            raise Invalid(Phrase("A step does one thing, such as say, tap, timeout, closeTicket or endAgent."))
        return self


class ScriptedContact(Spec):
    id: str = "rehearsal"
    name: str = ""
    phone_number: str = ""
    email: str = ""
    context: dict[str, Value] = {}


class Script(Spec):
    contact: ScriptedContact = ScriptedContact()
    source: Name = "whatsapp"
    # Fixed, so that a test gives the same result on any day. It is a Monday, in working hours across the Americas.
    start_at: Moment = datetime(2026, 1, 5, 17, tzinfo=UTC)
    steps: Annotated[list[Cue], Field(max_length=MAX_STEPS)] = []


class FlowTest(Script):
    id: Id
    name: Name | None = None
    steps: Annotated[list[Cue], Field(min_length=1, max_length=MAX_STEPS)]
