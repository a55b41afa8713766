import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from itertools import count
from uuid import uuid4

import msgspec
from django.db import connection, transaction
from django.utils.translation import gettext as _

from flowai.base import redis
from flowai.base.database import by_key_only
from flowai.base.outages import OUTAGES
from flowai.base.text import storable, without_nul
from sessions_app.channels.alerts import alert
from sessions_app.erasure import erased_among
from sessions_app.history import hooks
from sessions_app.history.amendments import amend, spell_out_templates
from sessions_app.history.contacts import meet_again
from sessions_app.history.entries import Entry
from sessions_app.history.messages import write_messages
from sessions_app.models import JournalCursor, UnwrittenEntry

JOURNAL = "journal"
_ENTRIES_AT_ONCE = 1_000
# Between batches only: a transaction costs as much as fifty rows, and a lone entry is still written at once.
_PAUSE_SECONDS = 0.1

_decode = msgspec.json.Decoder(Entry).decode
logger = logging.getLogger(__name__)


def keep_writing(linger_seconds: float, should_stop: Callable[[], bool]) -> None:
    """Returns once the journal has been empty for `linger_seconds`."""
    with redis.client().pubsub() as bell:
        bell.subscribe(f"bell:{JOURNAL}")
        busy_at = time.monotonic()
        while not should_stop() and time.monotonic() - busy_at <= linger_seconds:
            if not bell.get_message(timeout=0.5):
                continue
            while bell.get_message():
                pass
            while write_batch() == _ENTRIES_AT_ONCE and not should_stop():
                pass
            busy_at = time.monotonic()
            time.sleep(_PAUSE_SECONDS)


def write_batch() -> int:
    """Returns how many entries it wrote. Any number of writers may call it: the cursor's lock puts them in turn."""
    if not redis.client().xlen(JOURNAL):
        return 0
    with transaction.atomic():
        with connection.cursor() as sql:
            # A writer that is paused must not keep the lock, and a broken reference must fail its own entry.
            sql.execute("SET LOCAL idle_in_transaction_session_timeout = '10s'; SET CONSTRAINTS ALL IMMEDIATE")
            sql.execute(by_key_only("LOCAL"))
        cursor = JournalCursor.objects.select_for_update().get_or_create(id=1)[0]
        epoch = _epoch()
        if cursor.epoch != epoch:
            cursor.epoch, cursor.entry_id = epoch, "0"
        stored = redis.client().xrange(JOURNAL, f"({cursor.entry_id}", count=_ENTRIES_AT_ONCE)
        if stored:
            positions = count(cursor.position + 1)
            _write_what_can_be([without_nul(fields[b"entry"].decode()) for _, fields in stored], positions)
            cursor.entry_id, cursor.position = stored[-1][0].decode(), next(positions) - 1
            cursor.save()
    time_part, _, sequence = cursor.entry_id.partition("-")
    redis.client().xtrim(JOURNAL, minid=f"{time_part}-{int(sequence or 0) + 1}", approximate=False)
    return len(stored)


async def wait_until_written(seconds: float = 1) -> None:
    """For a reader who must see in PostgreSQL all that has been committed so far. It gives up quietly."""
    newest = await redis.async_client().xrevrange(JOURNAL, count=1)
    deadline = time.monotonic() + seconds
    while newest and time.monotonic() < deadline:
        await asyncio.sleep(_PAUSE_SECONDS / 4)
        newest = await redis.async_client().xrange(JOURNAL, newest[0][0], newest[0][0])


def _epoch() -> str:
    candidate = uuid4().hex
    return (redis.client().set(f"{JOURNAL}:epoch", candidate, nx=True, get=True) or candidate.encode()).decode()


def _write_what_can_be(encoded: list[str], positions: Iterator[int]) -> None:
    """Halves a batch that fails until the entry at fault stands alone, and then that entry's parts."""
    try:
        with transaction.atomic():
            _write([_decode(entry) for entry in encoded], positions)
    except OUTAGES:
        raise
    except Exception as error:
        parts = encoded if len(encoded) > 1 else _parts_of(encoded[0])
        if len(parts) > 1:
            _write_what_can_be(parts[: len(parts) // 2], positions)
            _write_what_can_be(parts[len(parts) // 2 :], positions)
        else:
            unwritten = UnwrittenEntry.objects.create(entry=encoded[0], error=storable(repr(error)))
            logger.error("Part of the history was refused, and is kept as unwritten entry %s", unwritten.pk)


def _parts_of(encoded: str) -> list[str]:
    try:
        entry = _decode(encoded)
    except msgspec.DecodeError:
        return []
    lists = ("messages", "receipts", "effects", "files", "alerts")
    bare = msgspec.structs.replace(entry, trace=None, introduction=None, **dict.fromkeys(lists, ()))
    parts = [{name: [item]} for name in lists for item in getattr(entry, name)]
    parts += [{name: value} for name in ("trace", "introduction") if (value := getattr(entry, name))]
    return [msgspec.structs.replace(bare, **part).encode() for part in parts]


def _write(entries: list[Entry], positions: Iterator[int]) -> None:
    erased = erased_among(entries)
    entries = [entry for entry in entries if entry.contact_id not in erased]
    spell_out_templates(entries)
    changes = write_messages(entries, positions)
    changes += amend(entries, changes)
    for entry in entries:
        if entry.parked:
            UnwrittenEntry.objects.create(entry=entry.encode(), error=_("It kept crashing its worker."))
        if entry.introduction:
            meet_again(entry.introduction)
        for news in entry.alerts:
            alert(entry.channel_id, news)
        for effect in entry.effects:
            for handle in hooks.EFFECT_HANDLERS[type(effect)]:
                handle(entry, effect)
    for listener in hooks.LISTENERS:
        listener(entries, changes)
