"""How higher layers take part in writing the journal. Both kinds of hook run inside the writer's transaction."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from sessions_app.history.entries import Entry


@dataclass(frozen=True)
class StatusChange:
    """A message that has changed: its status, its file or its text."""

    message_id: str
    chat_id: str
    ticket_id: str | None
    status: str


Handler = TypeVar("Handler", bound=Callable[[Entry, Any], None])
Listener = Callable[[list[Entry], list[StatusChange]], None]

EFFECT_HANDLERS: dict[type, list[Callable[[Entry, Any], None]]] = {}
LISTENERS: list[Listener] = []


def handles(effect: type) -> Callable[[Handler], Handler]:
    """The helpdesk implements tickets by handling `OpenTicket` and `CloseTicket`."""

    def register(handler: Handler) -> Handler:
        EFFECT_HANDLERS.setdefault(effect, []).append(handler)
        return handler

    return register


def after_writing(listener: Listener) -> Listener:
    """Called once for each batch, after its messages and effects."""
    LISTENERS.append(listener)
    return listener
