"""Queues, distribution rules and canned replies as a bot file writes them. The admin validates against these too."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from flowai.engine.conditions import Condition
from flowai.engine.hours import Holiday, Shifts, Weekday
from flowai.engine.spec import Duration, Id, Invalid, Name, Spec
from flowai.engine.wording import Phrase

MAX_PRIORITY = 1_000_000

Message = Annotated[str, Field(max_length=4096)]
Words = Annotated[list[Name], Field(max_length=500)]


class QueueSpec(Spec):
    id: Id
    name: Name | None = None
    is_default: Annotated[bool, Field(alias="default")] = False
    pickup_only: bool = False
    takes_frozen: bool = False
    hours: dict[Weekday, Annotated[Shifts, Field(max_length=24)]] = {}
    holidays: Annotated[list[Holiday], Field(max_length=1000)] = []
    out_of_hours_message: Message = ""
    waiting_message: Message = ""
    leave_words: Words = []
    return_after_ms: Duration | None = None
    silence_warning: Message = ""
    silence_warning_ms: Duration | None = None
    silence_close_ms: Duration | None = None
    tags: Words = []
    requires_tag: bool = False
    survey_question: Message = ""
    survey_thanks: Message = ""
    survey_timeout_ms: Duration | None = None
    sla_first_response_ms: Duration | None = None
    sla_resolution_ms: Duration | None = None

    @model_validator(mode="after")
    def _has_a_whole_warning(self) -> Self:
        if bool(self.silence_warning) != bool(self.silence_warning_ms):
            missing = "silenceWarningMs" if self.silence_warning else "silenceWarning"
            raise Invalid(Phrase("A warning needs both its text and its time."), missing)
        return self


class RuleSpec(Spec):
    id: Id
    conditions: list[Condition] = []
    queue_id: Id
    priority: Annotated[int, Field(ge=-MAX_PRIORITY, le=MAX_PRIORITY)] | None = None


class CannedReplySpec(Spec):
    id: Id
    text: Annotated[Message, Field(min_length=1)]
