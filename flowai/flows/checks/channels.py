from collections.abc import Iterator
from typing import Any

from flowai.engine.bot import Bot
from flowai.engine.content import ChoiceContent, Content, LocationContent
from flowai.engine.definition import FlowDefinition
from flowai.engine.errors import FlowError
from flowai.engine.messages import Location, Option, Outbound
from flowai.engine.problems import Problem
from flowai.engine.session import Profile
from flowai.engine.starting import Acquaintance, new_session
from flowai.engine.tokens import Tokens
from flowai.flows.appearance import APPEARANCES


def tokens_of_nobody(bot: Bot) -> Tokens:
    nobody = Acquaintance(contact_id="", chat_id="", profile=Profile())
    return Tokens(bot, new_session(bot, "", "", 0, nobody, 0), 0)


class _StandIns(Tokens):
    """Fills in the router's constants, and gives `shape` with its name for any token that only a session knows."""

    def __init__(self, bot: Bot, shape: str) -> None:
        super().__init__(bot, tokens_of_nobody(bot).session, 0)
        self._shape = shape

    def __call__(self, name: str) -> str:
        return (name.startswith("config.") and super().__call__(name)) or self._shape.replace("name", name)


def sketch(item: Content, bot: Bot, shape: str = "{{name}}") -> Outbound | None:
    """The message, as far as it can be known with no session."""
    tokens: Any = _StandIns(bot, shape)
    try:
        return item.render(tokens)
    except FlowError:
        if isinstance(item, LocationContent):
            return Location(latitude=0, longitude=0, name=item.name, address=item.address)
        if isinstance(item, ChoiceContent) and (source := item.options_from):
            sample = Option(id="…", title=source.title or source.id, description=source.description)
            update = {"options": [sample, *item.options], "options_from": None}
            return sketch(item.model_copy(update=update), bot, shape)
        return None


def degraded_content(definition: FlowDefinition, bot: Bot) -> Iterator[Problem]:
    # A router with no channel yet is most likely bound for WhatsApp.
    types = {channel["type"] for channel in bot.sections.get("channels", ())} or {"whatsapp"}
    appearances = [appearance for type, appearance in APPEARANCES.items() if type in types]
    for index, block in enumerate(definition.blocks):
        for position, item in enumerate(block.content):
            # A token counts as one character, so that only what must happen is reported.
            if message := sketch(item, bot, "…"):
                for appearance in appearances:
                    path = ("blocks", index, "content", position)
                    yield from (Problem(path, cause) for cause in appearance.degradations(message))
