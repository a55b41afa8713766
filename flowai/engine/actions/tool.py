import json
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal

from flowai.engine.actions.base import FallibleAction
from flowai.engine.actions.http import call, find_endpoint
from flowai.engine.actions.script import run_script
from flowai.engine.bot import Tool
from flowai.engine.calls import CallFailed
from flowai.engine.errors import FlowError, missing_tool
from flowai.engine.session import Value
from flowai.engine.spec import Name
from flowai.engine.templates import as_value, render_json
from flowai.engine.wording import Phrase

if TYPE_CHECKING:
    from flowai.engine.run import Run


def check_arguments(schema: dict[str, Any], arguments: Any) -> None:
    # Slow to import, and most bots have no tools.
    import jsonschema
    import referencing.exceptions

    # An empty registry keeps a `$ref` from fetching a URL.
    validator = jsonschema.Draft202012Validator(schema, registry=referencing.Registry())
    try:
        error = jsonschema.exceptions.best_match(validator.iter_errors(arguments))
        problem = error and f"{error.json_path}: {error.message}"
    except referencing.exceptions.Unresolvable as unresolvable:
        problem = str(unresolvable)
    if problem:
        raise FlowError("badArguments", Phrase("The tool's arguments are not valid: %(problem)s", problem=problem))


async def run_tool(run: "Run", tool: Tool, arguments: Any) -> Value:
    check_arguments(tool.parameters, arguments)
    if tool.endpoint_id:
        return await call(run, find_endpoint(run, tool.endpoint_id), arguments)
    return as_value(await run_script(run, tool.source or "", arguments=arguments))


def _typed(value: Any, schema: Any) -> Any:
    """Templates give text, so an argument that the schema wants as something else is read as JSON."""
    wanted = schema.get("type", "string") if isinstance(schema, dict) else "string"
    if isinstance(value, str) and "string" not in wanted:
        with suppress(ValueError, RecursionError):
            return json.loads(value, parse_constant=str)
    return value


class ExecuteTool(FallibleAction):
    type: Literal["executeTool"]
    tool_id: Name
    arguments: dict[str, Any] = {}
    save_result_as: Name | None = None

    async def perform(self, run: "Run") -> None:
        if not (tool := run.bot.tools.get(self.tool_id)):
            raise missing_tool(self.tool_id)
        schemas, rendered = tool.parameters.get("properties", {}), render_json(self.arguments, run.tokens)
        arguments = {name: _typed(value, schemas.get(name)) for name, value in rendered.items()}
        try:
            run.set_variable(self.save_result_as, await run_tool(run, tool, arguments))
        except (FlowError, CallFailed):
            run.forget(self.save_result_as)
            raise
