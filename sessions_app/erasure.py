"""The pipeline's part in erasing a contact: the command, and the tombstone that it leaves."""

from collections.abc import Callable

from flowai.base import redis
from flowai.engine.events import BaseEvent
from flowai.engine.session import Session
from sessions_app.history.entries import Entry
from sessions_app.store.lanes import Lease


class Erase(BaseEvent, kw_only=True):
    """Each of the contact's chats gets one."""

    request_id: str
    contact_id: str
    chat_id: str
    channel_id: int
    addresses: list[str]
    """What the ids of the chat's sessions may end in."""


ERASERS: list[Callable[[Lease, Erase, Session | None], Session | None]] = []
"""Filled by the layer that knows every app. Each runs under the session's lease, and returns what is left of it."""


def tombstone(id: str) -> str:
    return f"erased:{id}"


def erased_among(entries: list[Entry]) -> set[str]:
    """The contacts whose entries must not be written. Ask while holding the journal's cursor."""
    ids = list({entry.contact_id for entry in entries} - {""})
    stones = redis.client().mget(map(tombstone, ids)) if ids else []
    return {id for id, stone in zip(ids, stones, strict=True) if stone}
