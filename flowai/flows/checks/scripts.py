import re
from collections.abc import Iterator
from functools import lru_cache

import quickjs

from flowai.calls.script_helper import MEMORY_MB
from flowai.engine.bot import Bot
from flowai.engine.problems import Problem
from flowai.engine.wording import Phrase
from flowai.flows.checks.written import Written, actions_in


def broken_scripts(flow: Written, bot: Bot) -> Iterator[Problem]:
    for path, action in actions_in(flow, "executeScript"):
        if isinstance(source := action.get("source"), str) and (cause := _syntax_error(source)):
            yield Problem((*path, "source"), cause)
    for path, action in actions_in(flow, "executeTool"):
        if (tool := bot.tools.get(str(action.get("toolId")))) and (cause := _syntax_error(tool.source or "")):
            yield Problem((*path, "toolId"), cause)


@lru_cache(maxsize=4096)
def _syntax_error(source: str) -> Phrase | None:
    """The script is compiled and never run, which is why this needs no sandbox."""
    context = quickjs.Context()
    context.set_memory_limit(MEMORY_MB << 20)
    try:
        context.compile(f"(function (ctx) {{{source}\n}})")
    except quickjs.JSException as error:
        problem, _, stack = str(error).partition("\n")
        if not (site := re.search(r"<input>:(\d+)", stack)):
            return Phrase("The script does not compile: %(problem)s", problem=problem)
        line = min(int(site[1]), source.rstrip().count("\n") + 1)
        return Phrase("The script does not compile, at line %(line)s: %(problem)s", line=line, problem=problem)
    return None
