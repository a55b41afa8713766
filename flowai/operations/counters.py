"""Counts turns and failed sends from the journal, so that a turn itself pays nothing for being measured."""

from bisect import bisect_left
from collections import Counter
from contextlib import suppress

from django.db import transaction

from flowai.base import redis
from flowai.base.outages import OUTAGES
from sessions_app.history.entries import Entry
from sessions_app.history.hooks import StatusChange, after_writing

COUNTERS = "metrics"
LATENCY_BOUNDS_MS = (5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 5_000, 10_000, 30_000)


@after_writing
def count(entries: list[Entry], changes: list[StatusChange]) -> None:
    waits = [max(entry.at - row.created_at, 0) for entry in entries for row in entry.messages if row.direction == "in"]
    counts = Counter(f"latency:{bisect_left(LATENCY_BOUNDS_MS, wait)}" for wait in waits)
    counts.update({"latencyMs": sum(waits), "sendFailures": sum(change.status == "failed" for change in changes)})
    if counts := +counts:
        transaction.on_commit(lambda: _add(counts))


def _add(counts: Counter[str]) -> None:
    with suppress(*OUTAGES), redis.client().pipeline(transaction=False) as writes:
        for name, amount in counts.items():
            writes.hincrby(COUNTERS, name, amount)
        writes.execute()
