"""Folds traces into tallies, a batch at a time and well after their turns."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

import msgspec
from django.db import connection, transaction

from sessions_app.models import RunTrace
from sessions_app.replay.models import Tally, TallyCursor

_TRACES_AT_ONCE = 5_000

_NEXT_TRACES = """
SELECT position, chat_id::text, opening <> '', steps, date_trunc('hour', created_at, 'UTC')
FROM sessions_app_runtrace WHERE position > %s ORDER BY position LIMIT %s
"""

_LAST_COUNTED = """
SELECT chat::text, last.steps, date_trunc('hour', last.created_at, 'UTC')
FROM unnest(%s::uuid[]) AS chat, LATERAL (
    SELECT steps, created_at FROM sessions_app_runtrace
    WHERE chat_id = chat AND position <= %s AND (steps <> '[]' OR opening <> '') ORDER BY position DESC LIMIT 1
) last
"""

_ADD = """
INSERT INTO replay_tally AS tally (flow_id, version_id, block_id, hour, what, target, count)
SELECT * FROM unnest(%s::text[], %s::uuid[], %s::text[], %s::timestamptz[], %s::text[], %s::text[], %s::bigint[])
ON CONFLICT ON CONSTRAINT one_tally_per_thing DO UPDATE SET count = tally.count + excluded.count
"""


class _Where(NamedTuple):
    flow_id: str
    version_id: str
    block_id: str
    hour: datetime


def catch_up() -> None:
    while count_batch() == _TRACES_AT_ONCE:
        pass
    # Tallies last as long as the traces that they came from.
    oldest = RunTrace.objects.order_by("position").values_list("created_at", flat=True).first()
    stale = (
        Tally.objects.filter(hour__lt=oldest.replace(minute=0, second=0, microsecond=0)) if oldest else Tally.objects
    )
    stale.all().delete()


@transaction.atomic
def count_batch() -> int:
    """A run adds one `resting` where it ends, and the session's next run takes it away. What stays is a drop-off."""
    cursor, _ = TallyCursor.objects.select_for_update().get_or_create(id=1)
    counts: Counter[tuple[Any, ...]] = Counter()
    with connection.cursor() as sql:
        sql.execute(_NEXT_TRACES, [cursor.position, _TRACES_AT_ONCE])
        if not (traces := sql.fetchall()):
            return 0
        sql.execute(_LAST_COUNTED, [list({trace[1] for trace in traces}), cursor.position])
        resting = {chat: _last_block(msgspec.json.decode(steps), hour) for chat, steps, hour in sql.fetchall()}
        for _, chat, is_opening, encoded, hour in traces:
            if not ((steps := msgspec.json.decode(encoded)) or is_opening):
                continue
            if before := None if is_opening else resting.get(chat):
                counts[*before, "resting", ""] -= 1
            resting[chat] = after = _last_block(steps, hour)
            if after:
                counts[*after, "resting", ""] += 1
            counts.update(_happenings(steps, hour, is_opening or _starts_elsewhere(steps, before)))
        if rows := [(*key, count) for key, count in counts.items() if count]:
            sql.execute(_ADD, list(map(list, zip(*rows, strict=True))))
    cursor.position = traces[-1][0]
    cursor.save()
    return len(traces)


def _last_block(steps: list[Any], hour: datetime) -> _Where | None:
    return next((_Where(step[1], step[2], step[3], hour) for step in reversed(steps) if step[0] == "visited"), None)


def _starts_elsewhere(steps: list[Any], before: _Where | None) -> bool:
    """As when an attendant or a supervisor sends the session to another block."""
    first = next((step for step in steps if step[0] == "visited"), None)
    return bool(first and before and (first[1], first[3]) != (before.flow_id, before.block_id))


def _happenings(steps: list[Any], hour: datetime, is_entering: bool) -> Iterator[tuple[Any, ...]]:
    """A block is also visited when a run goes on from it, or returns to it, and that is no entry."""
    here: tuple[Any, ...] = ()
    for step in steps:
        match step:
            case ["visited", flow_id, version_id, block_id]:
                here = flow_id, version_id, block_id, hour
                if is_entering:
                    yield *here, "entered", ""
                is_entering = False
            case ["left", way, target, index]:
                is_entering = True
                yield *here, way if index is None else f"{way}:{index}", target
            case ["acted", _, _, "redirectToBot", "done", *_]:
                is_entering = True
            case ["acted", _, _, _, "failed", *_]:
                yield *here, "failed", ""
