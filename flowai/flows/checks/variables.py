import re
from collections.abc import Iterable, Iterator

from flowai.engine.bot import Bot
from flowai.engine.problems import Problem
from flowai.engine.wording import Phrase
from flowai.flows.checks.written import Written, actions_in, texts_in

BUILT_IN_ROOTS = ("contact", "session", "config", "queue", "now")
_OTHER_ROOTS = ("input", "message", "ticket", "agent", "errorVariable", "secret", "params", "item")

_TOKEN = re.compile(r"\{\{([^{}]*)\}\}")
_NAMES_A_VARIABLE = re.compile(r"save\w+As|variable|errorVariable")
_ASSIGNED = re.compile(r"""variables(?:\.(\w+)|\[["']([^"'\n]{1,200})["']\])\s*(?:\?\?|\|\||\+)?=(?!=)""")


class Variables:
    """Those of a whole router, since its flows share them."""

    def __init__(self, bot: Bot, flows: Iterable[Written]) -> None:
        self._bot, self.names = bot, set[str]()
        scripts = [tool.source or "" for tool in bot.tools.values()]
        for flow in flows:
            self.names |= {text for path, text in texts_in(flow) if _NAMES_A_VARIABLE.fullmatch(str(path[-1]))}
            scripts += (str(action.get("source")) for _, action in actions_in(flow, "executeScript"))
        self.names |= {dotted or quoted for script in scripts for dotted, quoted in _ASSIGNED.findall(script)}
        self.names |= {name for agent in bot.sections.get("agents", ()) for name in agent.get("variables", ())}
        # A script has many ways to set a variable, so any word in one is given the benefit of the doubt.
        self._known = self.names | {*BUILT_IN_ROOTS, *_OTHER_ROOTS, *re.findall(r"\w+", " ".join(scripts))}

    def never_set(self, flow: Written) -> Iterator[Problem]:
        scripts = {(*path, "source") for path, _ in actions_in(flow, "executeScript")}
        for path, text in texts_in(flow):
            if "{{" in text and path not in scripts:
                for name in dict.fromkeys(map(str.strip, _TOKEN.findall(text))):
                    if name and not self._exists(name):
                        yield Problem(path, Phrase("{{%(name)s}} is read here, but nothing sets it.", name=name))

    def _exists(self, name: str) -> bool:
        root, _, path = name.partition(".")
        if name in self.names or root in self.names:
            return True
        if root in ("config", "secret") and path:
            keys = self._bot.router.config if root == "config" else self._bot.secrets
            return path in keys or path.partition(".")[0] in keys
        return root in self._known
