from typing import TYPE_CHECKING, Any, Literal

from flowai.engine.actions.base import FallibleAction
from flowai.engine.tokens import contact_tokens, session_tokens

if TYPE_CHECKING:
    from flowai.engine.run import Run


async def run_script(run: "Run", source: str, **extra: Any) -> Any:
    session = run.session
    ctx = {
        "variables": session.variables,
        "input": run.tokens.input,
        "contact": contact_tokens(session),
        "session": session_tokens(session, run.tokens.block_id),
        "config": run.bot.router.config,
    }
    result = await run.services.script(source, ctx | extra, session.router_id)
    run.replace_variables(result.variables)
    return result.returned


class ExecuteScript(FallibleAction):
    type: Literal["executeScript"]
    source: str

    async def perform(self, run: "Run") -> None:
        await run_script(run, self.source)
