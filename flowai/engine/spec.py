"""What every part of a bot file is made of."""

import operator
from functools import reduce
from typing import Annotated, Any, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Discriminator, Field, Tag
from pydantic.alias_generators import to_camel

from flowai.engine.limits import MAX_DURATION_MS
from flowai.engine.values.patterns import pattern_problem
from flowai.engine.wording import Phrase

TYPE_TAG = "type="


class Spec(BaseModel):
    # Numbers count as text because YAML reads an unquoted `values: [1]` as one.
    model_config = ConfigDict(
        alias_generator=to_camel, extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False
    )

    def as_written(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True, exclude_unset=True)


class Invalid(ValueError):
    """Raised by a validator. `field` narrows the path when a whole object is being checked."""

    def __init__(self, cause: Phrase, *field: str | int) -> None:
        super().__init__(str(cause))
        self.cause, self.field = cause, field


def check_pattern(pattern: str, *field: str | int) -> str:
    if problem := pattern_problem(pattern):
        raise Invalid(Phrase("This is not a valid regular expression: %(problem)s", problem=problem), *field)
    return pattern


def _check_id(text: str) -> str:
    if "/" in text or not text.isprintable() or text != text.strip():
        raise Invalid(Phrase("An id cannot hold a slash or a line break, nor start or end with a space."))
    return text


Name = Annotated[str, Field(min_length=1, max_length=200)]
Id = Annotated[str, Field(min_length=1, max_length=128), AfterValidator(_check_id)]
Duration = Annotated[int, Field(gt=0, le=MAX_DURATION_MS)]
Pattern = Annotated[str, AfterValidator(check_pattern)]


def one_of(*specs: type[Spec], default: str | None = None) -> Any:
    """The union of `specs`, told apart by their `type` field."""
    by_type = {name: spec for spec in specs for name in get_args(spec.model_fields["type"].annotation)}

    def tag(value: Any) -> str:
        name = value.get("type", default) if isinstance(value, dict) else getattr(value, "type", default)
        return f"{TYPE_TAG}{name}"

    members = (Annotated[spec, Tag(TYPE_TAG + name)] for name, spec in by_type.items())
    discriminator = Discriminator(
        tag,
        custom_error_type="unknown_type",
        custom_error_message="Unknown type",
        custom_error_context={"expected": ", ".join(by_type)},
    )
    return Annotated[reduce(operator.or_, members), discriminator]
