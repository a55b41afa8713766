"""The one door into a session."""

from hashlib import blake2b

import msgspec

from flowai.engine.events import BaseEvent
from flowai.engine.messages import Record
from sessions_app.store import bells
from sessions_app.store.scripts import script

# Keeps each day's sets under Redis's 512-entry limit for compact storage, up to about 150 messages a second.
_SHARDS = 32_768


class Arrival(Record, kw_only=True):
    session_ids: list[str]
    """The ids that this contact's session may have. A new session takes the first."""
    event: str
    shard: int
    digest: str

    @classmethod
    def of(cls, session_ids: list[str], event: str, dedup_key: str) -> "Arrival":
        digest = int.from_bytes(blake2b(dedup_key.encode(), digest_size=8).digest()) >> 1
        return cls(session_ids=session_ids, event=event, shard=digest % _SHARDS, digest=str(digest))


class Batch(Record, kw_only=True):
    """Stored whole or not at all."""

    arrivals: list[Arrival]
    entries: list[str]
    """For the journal."""
    generation: str | None = None
    """The batch is refused unless the configuration still has this generation."""


class _Appended(Record, kw_only=True):
    stored: list[bool]
    bells: list[str]


_append = script("append", returns=_Appended)


def encode_event(event: BaseEvent) -> str:
    return msgspec.json.encode(event).decode()


def append(arrivals: list[Arrival]) -> None:
    bells.ring(_append.run([Batch(arrivals=arrivals, entries=[])]).bells)


async def append_batches(batches: list[Batch]) -> list[bool]:
    appended = await _append.arun(batches)
    bells.ring_soon(appended.bells)
    return appended.stored
