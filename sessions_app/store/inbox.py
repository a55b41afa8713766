"""The one door into a session."""

from hashlib import blake2b

import msgspec

from flowai.engine.events import BaseEvent
from flowai.engine.messages import Record
from sessions_app.store import bells
from sessions_app.store.channels import Trouble
from sessions_app.store.scripts import script

# Keeps each day's sets under Redis's 512-entry limit for compact storage, up to about 150 messages a second.
_SHARDS = 32_768


class Arrival(Record, kw_only=True):
    session_ids: list[str]
    """The ids that this contact's session may have. A new session takes the first."""
    event: str
    shard: int
    digest: str
    owner: str | None = None
    """The contact's user id. A session that is known to be another's is not theirs, whatever its id."""
    former_ids: list[str] = []
    """The ids that it may have had, when the event says that the contact's number has changed."""

    @classmethod
    def of(cls, session_ids: list[str], event: str, dedup_key: str, owner: str = "") -> "Arrival":
        digest = int.from_bytes(blake2b(dedup_key.encode(), digest_size=8).digest()) >> 1
        return cls(
            session_ids=session_ids, event=event, shard=digest % _SHARDS, digest=str(digest), owner=owner or None
        )


class Quota(Record, kw_only=True):
    """At most `limit` batches with this key in `ms`."""

    key: str
    limit: int
    ms: int


class OverQuota(Exception):
    pass


class Batch(Record, kw_only=True):
    """Stored whole or not at all."""

    arrivals: list[Arrival]
    entries: list[str]
    """For the journal."""
    generation: str | None = None
    """The batch is refused unless the configuration still has this generation."""
    quotas: list[Quota] = []
    arrived: list[str] = []
    """The ids of messages that have reached their contact, or never will."""
    troubles: list[Trouble] = []
    marks: list[tuple[int, str]] = []
    """Channels, each with the field of its health that is to hold the time."""


class _Appended(Record, kw_only=True):
    stored: list[bool]
    over_quota: list[int]
    bells: list[str]


_append = script("append", returns=_Appended)


def encode_event(event: BaseEvent) -> str:
    return msgspec.json.encode(event).decode()


def append(arrivals: list[Arrival]) -> None:
    bells.ring(_append.run([Batch(arrivals=arrivals, entries=[])]).bells)


async def append_batches(batches: list[Batch]) -> list[bool | OverQuota]:
    appended = await _append.arun(batches)
    bells.ring_soon(appended.bells)
    return [OverQuota() if index in appended.over_quota else stored for index, stored in enumerate(appended.stored)]
