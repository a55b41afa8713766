"""What is wrong with something an author wrote, and where."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from flowai.engine.spec import TYPE_TAG, Invalid
from flowai.engine.wording import Phrase

Path = tuple[str | int, ...]

# Comparing two names takes quadratic time, and these have not been validated yet.
_LONGEST_GUESSED = 200


@dataclass(frozen=True, slots=True)
class Problem:
    path: Path
    cause: Phrase
    is_warning: bool = False

    def under(self, *prefix: str | int) -> "Problem":
        return replace(self, path=(*prefix, *self.path))

    def json_path(self) -> str:
        return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in self.path).lstrip(".") or "$"

    def as_json(self, locale: str) -> dict[str, str]:
        return {"path": self.json_path(), "message": self.cause.render(locale)}


def objects_in(items: Any) -> Iterator[tuple[int, dict[str, Any]]]:
    """The objects of a list that has not been validated, so that one mistake does not hide the next."""
    if isinstance(items, list):
        yield from ((index, item) for index, item in enumerate(items) if isinstance(item, dict))


def duplicates(items: Any, field: str = "id") -> Iterator[Problem]:
    seen = set()
    for index, item in objects_in(items):
        if item.get(field) is not None:
            if (value := str(item[field])) in seen:
                yield Problem((index, field), Phrase('"%(id)s" is used more than once.', id=value))
            seen.add(value)


def unknown(name: str, known: Iterable[str], cause: Phrase) -> Phrase:
    if len(name) <= _LONGEST_GUESSED and (guesses := get_close_matches(name, list(known), n=1, cutoff=0.75)):
        return Phrase('%(cause)s Did you mean "%(guess)s"?', cause=cause, guess=guesses[0])
    return cause


def problems_in(error: ValidationError) -> list[Problem]:
    return [_problem(details) for details in error.errors(include_url=False)]


def _problem(details: ErrorDetails) -> Problem:
    path = tuple(part for part in details["loc"] if not str(part).startswith(TYPE_TAG))
    context = details.get("ctx", {})
    if isinstance(invalid := context.get("error"), Invalid):
        return Problem((*path, *invalid.field), invalid.cause)
    if details["type"] == "unknown_type" and isinstance(details["input"], dict):
        path = (*path, "type")
    return Problem(path, _cause(details["type"], context) or Phrase("%(text)s", text=details["msg"]))


def _cause(kind: str, context: dict[str, Any]) -> Phrase | None:
    match kind:
        case "missing":
            return Phrase("This field is required.")
        case "extra_forbidden":
            return Phrase("There is no such field.")
        case "unknown_type" | "literal_error":
            return Phrase("This must be one of: %(expected)s.", expected=context["expected"].replace(" or ", ", "))
        case "string_type":
            return Phrase("This must be text.")
        case "int_type" | "int_parsing" | "int_from_float":
            return Phrase("This must be a whole number.")
        case "float_type" | "float_parsing" | "finite_number":
            return Phrase("This must be a number.")
        case "bool_type" | "bool_parsing":
            return Phrase("This must be true or false.")
        case "list_type":
            return Phrase("This must be a list.")
        case "dict_type" | "model_type":
            return Phrase("This must be an object.")
        case "string_too_short" | "too_short":
            return Phrase("This cannot be empty.")
        case "string_too_long":
            return Phrase("This can have at most %(max_length)s characters.", **context)
        case "too_long":
            return Phrase("This can have at most %(max_length)s items.", **context)
        case "string_pattern_mismatch":
            return Phrase("This must match %(pattern)s.", **context)
        case "greater_than":
            return Phrase("This must be greater than %(gt)s.", **context)
        case "greater_than_equal":
            return Phrase("This must be at least %(ge)s.", **context)
        case "less_than_equal":
            return Phrase("This must be at most %(le)s.", **context)
    return None
