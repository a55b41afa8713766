"""Stores what channels bring. Once `store` has returned true, nothing of it can be lost."""

import asyncio
import time
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from redis.exceptions import OutOfMemoryError

from flowai.base import redis
from flowai.base.batching import Batcher
from flowai.base.clock import now_ms
from flowai.base.ids import new_id
from flowai.engine.events import MessageReceived
from flowai.engine.messages import Sender
from flowai.flows.catalog import Catalog
from flowai.gateways.gateway import Incoming, Line, Report, former_identity
from flowai.gateways.registry import Lines
from sessions_app.history.entries import Entry
from sessions_app.store import inbox
from sessions_app.store.channels import Trouble

# Above this share of `maxmemory` nothing new is let in, so that what is already in can still be committed.
_MEMORY_WATERMARK = 0.9
_MEMORY_CHECK_SECONDS = 1


def session_ids(line: Line, sender: Sender) -> list[str]:
    return [line.session_id(address) for address in line.gateway.addresses(sender)]


def _arrival(line: Line, item: Incoming, now: int) -> inbox.Arrival:
    sender = item.sender
    event = MessageReceived(id=item.id or new_id(), at=now, channel_id=line.id, sender=sender, message=item.message)
    ids = session_ids(line, sender)
    arrival = inbox.Arrival.of(ids, inbox.encode_event(event), line.session_id(item.dedup_key), sender.user_id)
    if former := former_identity(item.message):
        arrival.former_ids = session_ids(line, former)
    return arrival


class Intake:
    _by_loop: "WeakKeyDictionary[asyncio.AbstractEventLoop, Intake]" = WeakKeyDictionary()

    def __init__(self) -> None:
        self.catalog = Catalog()
        self._append = Batcher[inbox.Batch, bool](self._append_all).submit
        self._memory_checked_at = -_MEMORY_CHECK_SECONDS * 1.0

    @classmethod
    def current(cls) -> "Intake":
        loop = asyncio.get_running_loop()
        return cls._by_loop.get(loop) or cls._by_loop.setdefault(loop, cls())

    @property
    def lines(self) -> Lines:
        return self.catalog.view(Lines)

    async def store(self, items: Iterable[tuple[Line, Incoming | Report]], quotas: Iterable[inbox.Quota] = ()) -> bool:
        """Stores nothing and returns false if the catalog is out of date: catch up, and check the items again.

        Raises `OverQuota`.
        """
        now, marks = now_ms(), set()
        batch = inbox.Batch(arrivals=[], entries=[], generation=self.catalog.generation or "none", quotas=list(quotas))
        for line, item in items:
            marks.add((line.id, "webhookAt"))
            if isinstance(item, Incoming):
                batch.arrivals.append(_arrival(line, item, now))
                continue
            if receipt := item.receipt:
                marks.add((line.id, "statusAt"))
                batch.entries.append(Entry(at=now, channel_id=line.id, receipts=[receipt]).encode())
                if receipt.message_id and receipt.status != "sent":
                    batch.arrived.append(receipt.message_id)
            if item.failure:
                batch.troubles.append(Trouble.of(line, item.failure))
        batch.marks = list(marks)
        return await self._append(batch)

    async def note(self, troubles: list[Trouble]) -> None:
        await self._append(inbox.Batch(arrivals=[], entries=[], troubles=troubles))

    async def _append_all(self, batches: list[inbox.Batch]) -> list[bool | inbox.OverQuota]:
        if time.monotonic() - self._memory_checked_at > _MEMORY_CHECK_SECONDS:
            memory = await redis.async_client().info("memory")
            if 0 < memory.get("maxmemory", 0) * _MEMORY_WATERMARK < memory["used_memory"]:
                raise OutOfMemoryError("Redis is nearly full")
            self._memory_checked_at = time.monotonic()
        return await inbox.append_batches(batches)
