"""An API can echo a secret into a variable, and from there into a message. Nothing shown to a person may hold one."""

from typing import Any

import msgspec
from django.utils.translation import gettext as _

from flowai.base.errors import Refused
from flowai.engine.bot import Bot
from flowai.engine.session import Session, Value
from sessions_app.console.bots import current_bot

MASK = "•••"
# The rest is ids and times, which a very short secret would otherwise mangle.
_FREE_TEXT = ("variables", "lastInput", "question", "profile", "whatsApp", "agentState", "closing")


def redacted(bot: Bot, data: Any) -> Any:
    """JSON data with the router's secrets masked in every text."""
    match data:
        case str():
            return bot.redact(data)
        case list():
            return [redacted(bot, item) for item in data]
        case dict():
            return {name: redacted(bot, value) for name, value in data.items()}
    return data


def shown_session(session: Session, bot: Bot | None = None) -> dict[str, Any]:
    """The SessionState as a person may see it."""
    bot, state = bot or current_bot(session.router_id), msgspec.to_builtins(session)
    state |= {name: redacted(bot, state[name]) for name in _FREE_TEXT if name in state}
    if frozen := state.get("frozenByError"):
        frozen["retry"] = redacted(bot, frozen["retry"])
    return state


def without_masked(bot: Bot, values: dict[str, Value], edits: dict[str, Value]) -> dict[str, Value]:
    """A variable that comes back as it was shown is unchanged: its mask must not replace the secret."""
    kept = {}
    for name, value in edits.items():
        stored = values.get(name)
        shown = redacted(bot, stored)
        if shown == stored or MASK not in str(value):
            kept[name] = value
        elif value != shown:
            message = _('The variable "%(name)s" holds a hidden secret. Replace its whole value, or leave it as it is.')
            raise Refused("maskedValue", message % {"name": name})
    return kept
