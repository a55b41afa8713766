"""A tool's arguments and their JSON Schema. jsonschema is imported on first use: it is slow, and few bots need it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

import msgspec

from flowai.engine.errors import FlowError
from flowai.engine.spec import Invalid
from flowai.engine.values.patterns import pattern_problem, search
from flowai.engine.wording import Phrase


@cache
def _validator_class() -> Any:
    """Runs `pattern` on RE2, since Python's own engine can take hours over what a contact typed."""
    import jsonschema

    def pattern(validator: Any, pattern: str, instance: Any, schema: Any) -> Iterator[jsonschema.ValidationError]:
        if isinstance(instance, str) and not search(pattern, instance):
            yield jsonschema.ValidationError(f"{instance!r} does not match {pattern!r}")

    formats = jsonschema.FormatChecker(())
    formats.checks("regex")(lambda text: not isinstance(text, str) or not pattern_problem(text))
    return jsonschema.validators.extend(jsonschema.Draft202012Validator, {"pattern": pattern}, format_checker=formats)


def check_schema(schema: dict[str, Any]) -> dict[str, Any]:
    import jsonschema

    validator = _validator_class()
    try:
        validator.check_schema(schema, format_checker=validator.FORMAT_CHECKER)
    except jsonschema.SchemaError as error:
        cause = Phrase("This is not a valid JSON Schema: %(problem)s", problem=error.message)
        raise Invalid(cause, *error.absolute_path) from None
    return schema


def check_arguments(schema: dict[str, Any], arguments: Any) -> None:
    import jsonschema
    import referencing.exceptions

    # An empty registry keeps a `$ref` from fetching a URL.
    validator = _validator_class()(schema, registry=referencing.Registry())
    try:
        error = jsonschema.exceptions.best_match(validator.iter_errors(arguments))
        problem = error and f"{error.json_path}: {error.message}"
    except (referencing.exceptions.Unresolvable, RecursionError) as broken_reference:
        problem = str(broken_reference)
    if problem:
        raise FlowError("badArguments", Phrase("The tool's arguments are not valid: %(problem)s", problem=problem))


def typed(value: Any, schema: Any) -> Any:
    """Templates give text, so an argument that the schema wants as something else is read as JSON."""
    if not isinstance(schema, dict):
        return value
    if isinstance(value, dict):
        return {name: typed(item, schema.get("properties", {}).get(name)) for name, item in value.items()}
    if isinstance(value, list):
        return [typed(item, schema.get("items")) for item in value]
    if isinstance(value, str) and "string" not in schema.get("type", "string"):
        with suppress(msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(value)
    return value
