from collections.abc import Callable, Sequence
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from flowai.engine.spec import Invalid, Name, Spec, check_pattern
from flowai.engine.templates import Lookup, as_json, render
from flowai.engine.values.comparisons import Comparison, compare
from flowai.engine.wording import Phrase

Observer = Callable[[str, str, list[str], bool], None]


def _spell_booleans(value: Any) -> Any:
    return as_json(value) if isinstance(value, bool) else value


class Condition(Spec):
    source: str = "{{input}}"
    comparison: Comparison
    values: list[Annotated[str, BeforeValidator(_spell_booleans)]] = []

    @model_validator(mode="after")
    def _has_usable_values(self) -> Self:
        if not self.values and self.comparison not in ("exists", "notExists"):
            raise Invalid(Phrase("This comparison needs at least one value."), "values")
        if self.comparison == "matches":
            for index, pattern in enumerate(self.values):
                check_pattern(pattern, "values", index)
        return self


class Branch(Spec):
    conditions: list[Condition] = []
    block_id: Name


def all_hold(conditions: Sequence[Condition], lookup: Lookup, locale: str, observe: Observer | None = None) -> bool:
    for condition in conditions:
        source, values = render(condition.source, lookup), condition.values
        if condition.comparison != "matches":
            values = [render(value, lookup) for value in values]
        holds = compare(condition.comparison, source, values, locale)
        if observe:
            observe(source, condition.comparison, values, holds)
        if not holds:
            return False
    return True
