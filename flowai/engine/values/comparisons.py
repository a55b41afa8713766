"""The comparisons that a condition can make."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import Any, Literal

from flowai.engine.values.dates import comparable_dates
from flowai.engine.values.numbers import comparable_number
from flowai.engine.values.patterns import search
from flowai.engine.values.text import fold, trim

Comparison = Literal[
    "equals",
    "notEquals",
    "contains",
    "notContains",
    "startsWith",
    "endsWith",
    "greaterThan",
    "greaterThanOrEquals",
    "lessThan",
    "lessThanOrEquals",
    "matches",
    "approximateTo",
    "exists",
    "notExists",
]

_LETTERS_PER_EDIT = 4
# Edit distance is quadratic, and a value is a template, so it can be as long as anything a contact sends.
_LONGEST_APPROXIMATE_VALUE = 5000
_DIGIT_RUN = re.compile("([0-9]+)")


def _approximates(source: str, value: str) -> bool:
    from rapidfuzz.distance import OSA  # megabytes that most flows never need

    if len(value) > _LONGEST_APPROXIMATE_VALUE:
        return source == value
    allowed = sum(map(str.isalpha, value)) // _LETTERS_PER_EDIT
    if abs(len(source) - len(value)) > allowed:
        return False
    # The odd pieces are the numbers, which must be the same; edits are counted in the words around them.
    typed, wanted = _DIGIT_RUN.split(source), _DIGIT_RUN.split(value)
    return typed[1::2] == wanted[1::2] and sum(map(OSA.distance, typed[::2], wanted[::2])) <= allowed


_OPPOSITES: dict[Comparison, Comparison] = {"notEquals": "equals", "notContains": "contains", "notExists": "exists"}
_LIKENESSES: dict[Comparison, Callable[[str, str], bool]] = {
    "contains": operator.contains,
    "startsWith": str.startswith,
    "endsWith": str.endswith,
    "approximateTo": _approximates,
}
_ORDERINGS: dict[Comparison, Callable[[Any, Any], bool]] = {
    "greaterThan": operator.gt,
    "greaterThanOrEquals": operator.ge,
    "lessThan": operator.lt,
    "lessThanOrEquals": operator.le,
}


def compare(comparison: Comparison, source: str, values: Sequence[str], locale: str) -> bool:
    """Whether a condition holds, its source and values being already rendered."""
    if comparison in _OPPOSITES:
        return not compare(_OPPOSITES[comparison], source, values, locale)
    if comparison == "equals":
        return fold(source) in map(fold, values)
    if comparison == "exists":
        return bool(trim(source))
    if comparison == "matches":
        return any(search(pattern, source) for pattern in values if pattern)
    folded = fold(source)
    if comparison in _ORDERINGS:
        pairs = (_comparable(folded, fold(value), locale) for value in values)
        return any(_ORDERINGS[comparison](*pair) for pair in pairs if pair)
    # An unset variable renders empty, and every text contains the empty one.
    return any(_LIKENESSES[comparison](folded, value) for value in map(fold, values) if value)


def _comparable(source: str, value: str, locale: str) -> tuple[object, object] | None:
    numbers = comparable_number(source, locale), comparable_number(value, locale)
    return comparable_dates(source, value) if None in numbers else numbers
