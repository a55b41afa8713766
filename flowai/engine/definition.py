"""A flow, as its author writes it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, model_validator

from flowai.engine.actions import Action
from flowai.engine.conditions import Branch
from flowai.engine.content import ChoiceContent, Content
from flowai.engine.spec import Duration, Id, Invalid, Name, Pattern, Spec, one_of
from flowai.engine.wording import Phrase

Rule = Literal["text", "number", "date", "email", "phone", "cpf", "cnpj", "cep", "regex", "choice", "media", "location"]


class Validation(Spec):
    rule: Rule
    pattern: Pattern | None = None
    error_message: str | None = None
    max_attempts: Annotated[int, Field(ge=1)] = 3

    @model_validator(mode="after")
    def _regex_has_pattern(self) -> Self:
        if self.rule == "regex" and not self.pattern:
            raise Invalid(Phrase("The rule regex needs a pattern."), "pattern")
        return self


class Input(Spec):
    save_input_as: Name | None = None
    validation: Validation | None = None
    timeout_ms: Duration | None = None


class Position(Spec):
    x: float
    y: float


class _Block(Spec):
    id: Name
    title: str | None = None
    position: Position | None = None
    input_actions: list[Action] = []
    content: list[Content] = []
    output_actions: list[Action] = []
    output_conditions: list[Branch] = []
    default_output: Name | None = None

    @property
    def name(self) -> str:
        return self.title or self.id


class StandardBlock(_Block):
    type: Literal["standard"] = "standard"
    input: Input | None = None

    @model_validator(mode="after")
    def _choice_rule_has_choice(self) -> Self:
        validation = self.input and self.input.validation
        if validation and validation.rule == "choice" and not any(isinstance(c, ChoiceContent) for c in self.content):
            raise Invalid(
                Phrase("The rule choice needs a choice in the block's content."), "input", "validation", "rule"
            )
        return self


class HumanAttendanceBlock(_Block):
    type: Literal["humanAttendance"]
    queue_id: Id | None = None
    priority: Annotated[int, Field(ge=-1_000_000, le=1_000_000)] = 0
    tags: list[Name] = []


class AgentBlock(_Block):
    type: Literal["agent"]
    agent_id: Id
    input_timeout: Duration | None = None
    max_messages: Annotated[int, Field(ge=1)] | None = None


class EndAttendanceBlock(_Block):
    type: Literal["endAttendance"]


if TYPE_CHECKING:
    Block = StandardBlock | HumanAttendanceBlock | AgentBlock | EndAttendanceBlock
else:
    Block = one_of(StandardBlock, HumanAttendanceBlock, AgentBlock, EndAttendanceBlock, default="standard")


class FlowSettings(Spec):
    session_expiry_ms: Duration | None = None
    session_history_limit: Annotated[int, Field(ge=0, le=1_000)] = 20


class FlowDefinition(Spec):
    onboarding_block_id: Name
    default_exception_block_id: Name | None = None
    settings: FlowSettings = FlowSettings()
    global_conditions: list[Branch] = []
    blocks: Annotated[list[Block], Field(min_length=1)]


@dataclass(frozen=True)
class Flow:
    """One published version of a flow."""

    id: str
    name: str
    version_id: str
    definition: FlowDefinition

    @cached_property
    def blocks(self) -> dict[str, Block]:
        return {block.id: block for block in self.definition.blocks}

    @property
    def exception_block_id(self) -> str:
        return self.definition.default_exception_block_id or self.definition.onboarding_block_id
