"""What each `{{token}}` stands for."""

from collections.abc import Callable
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import msgspec

from flowai.engine.bot import Bot
from flowai.engine.errors import FlowError
from flowai.engine.limits import MAX_SUBSTITUTED_CHARS_PER_RUN, MAX_VARIABLES_CHARS
from flowai.engine.queues import queue_tokens
from flowai.engine.session import Session
from flowai.engine.templates import Lookup, as_text, from_json
from flowai.engine.wording import Phrase


def contact_tokens(session: Session) -> dict[str, Any]:
    card, profile = session.whats_app.contact, session.profile
    return {
        "id": session.contact_id,
        "name": card.name,
        "phoneNumber": card.phone_number,
        "email": profile.email,
        "context": profile.context,
    }


def session_tokens(session: Session, block_id: str | None) -> dict[str, Any]:
    tokens: dict[str, Any] = msgspec.to_builtins(
        {
            "source": session.source,
            "contactIdentity": session.contact_identity,
            "currentFlow": session.current_flow,
            "currentBlock": session.current_block,
            "previousBlock": session.previous_block,
            "sessionHistory": session.session_history or None,
            "flowId": session.flow_id,
            "routerId": session.router_id,
            "blockId": block_id,
            "mode": session.mode,
            "chatId": session.chat_id,
            "contactId": session.contact_id,
            "lastInput": session.last_input,
        }
    )
    return tokens


def _now_tokens(now_ms: int, timezone: str) -> dict[str, Any]:
    now = datetime.fromtimestamp(now_ms // 1000, ZoneInfo(timezone))
    return {
        "iso": now.isoformat(),
        "date": now.date().isoformat(),
        "time": f"{now:%H:%M}",
        "year": now.year,
        "month": now.month,
        "day": now.day,
        "hour": now.hour,
        "minute": now.minute,
        "weekday": now.isoweekday(),
        "timestamp": now_ms,
    }


class Tokens:
    """The tokens of one session at one moment. Calling it looks one up."""

    def __init__(self, bot: Bot, session: Session, now: int) -> None:
        self.bot, self.session, self.now = bot, session, now
        self.block_id = session.current_block_id
        self.input: str | None = None
        self.of_event: dict[str, Any] = {}
        """Roots that only this run has: `message`, `ticket`, `agent`, `errorVariable`."""
        self._parsed: dict[str, Any] = {}
        self._parsed_chars = self._substituted_chars = 0

    def __call__(self, name: str) -> str:
        return self._substitute(self._find(name))

    def _substitute(self, value: Any) -> str:
        # Each text has its own limit, but a run can repeat a large one in every block, action and option.
        text, limit = as_text(value), MAX_SUBSTITUTED_CHARS_PER_RUN
        self._substituted_chars += len(text)
        if self._substituted_chars > limit:
            raise FlowError("tooLarge", Phrase("One run filled in more than %(limit)s characters.", limit=limit))
        return text

    def _find(self, name: str) -> Any:
        root, _, path = name.partition(".")
        if root == "input":
            return self.read(self.input, path)
        # An author may well call a variable "message" or "order.id", and it must stay readable.
        variables = self.session.variables
        if not path and name in variables:
            return variables[name]
        value = self.read(self._built_in(root), path)
        if value is None:
            value = variables[name] if name in variables else self.read(variables.get(root), path)
        return value

    def adding(self, root: str, value: Any, base: Lookup | None = None) -> Lookup:
        outer = base or self

        def lookup(name: str) -> Any:
            head, _, path = name.partition(".")
            return self._substitute(self.read(value, path)) if head == root else outer(name)

        return lookup

    def read(self, value: Any, path: str) -> Any:
        while path:
            if isinstance(value, str):
                value = self._parse(value)
            if isinstance(value, dict) and path in value:
                # The rest of the path is one key, perhaps with dots in it.
                return value[path]
            key, _, path = path.partition(".")
            if isinstance(value, dict):
                value = value.get(key)
            elif isinstance(value, list) and key == "length":
                value = len(value)
            elif isinstance(value, list) and key.isdecimal() and len(key) < 10 and int(key) < len(value):
                value = value[int(key)]
            else:
                return None
        return value

    def _parse(self, text: str) -> Any:
        if text not in self._parsed:
            if self._parsed_chars > 2 * MAX_VARIABLES_CHARS:
                self._parsed, self._parsed_chars = {}, 0
            self._parsed[text] = from_json(text)
            self._parsed_chars += len(text)
        return self._parsed[text]

    def _built_in(self, root: str) -> Any:
        make = _BUILT_IN.get(root)
        return make(self) if make else self.of_event.get(root)


_BUILT_IN: dict[str, Callable[[Tokens], Any]] = {
    "contact": lambda tokens: contact_tokens(tokens.session),
    "session": lambda tokens: session_tokens(tokens.session, tokens.block_id),
    "config": lambda tokens: tokens.bot.router.config,
    "queue": lambda tokens: queue_tokens(tokens.bot, tokens.now),
    "now": lambda tokens: _now_tokens(tokens.now, tokens.bot.router.timezone),
}
