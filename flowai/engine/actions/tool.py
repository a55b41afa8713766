from typing import TYPE_CHECKING, Any, Literal

from flowai.engine.actions.base import FallibleAction
from flowai.engine.actions.http import call, find_endpoint
from flowai.engine.actions.script import run_script
from flowai.engine.arguments import check_arguments, typed
from flowai.engine.bot import Tool
from flowai.engine.calls import CallFailed
from flowai.engine.errors import FlowError, missing_tool
from flowai.engine.session import Value
from flowai.engine.spec import Name
from flowai.engine.templates import as_value, render_json

if TYPE_CHECKING:
    from flowai.engine.run import Run


async def run_tool(run: "Run", tool: Tool, arguments: Any) -> Value:
    check_arguments(tool.parameters, arguments)
    if tool.endpoint_id:
        return await call(run, find_endpoint(run, tool.endpoint_id), arguments)
    return as_value(await run_script(run, tool.source or "", arguments=arguments))


class ExecuteTool(FallibleAction):
    type: Literal["executeTool"]
    tool_id: Name
    arguments: dict[str, Any] = {}
    save_result_as: Name | None = None

    async def perform(self, run: "Run") -> None:
        if not (tool := run.bot.tools.get(self.tool_id)):
            raise missing_tool(self.tool_id)
        arguments = typed(render_json(self.arguments, run.tokens), tool.parameters)
        try:
            run.set_variable(self.save_result_as, await run_tool(run, tool, arguments))
        except (FlowError, CallFailed):
            run.forget(self.save_result_as)
            raise
