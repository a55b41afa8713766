"""Celery carries wake-ups and never the only copy of anything, so a lost or doubled task is harmless."""

import asyncio
from collections.abc import Iterable

from celery import current_app
from kombu.exceptions import OperationalError

from flowai.base.outages import OUTAGES, report_outage
from flowai.engine.messages import Record
from sessions_app.store.scripts import script

LANE_TASKS = {
    "inbox": "flow.run_turns",
    "outbox": "delivery.send_replies",
    "downloads": "delivery.send_replies",
    "prompts": "agent.answer",
}
_TASKS = {"journal": "helpdesk.write_history"}
# The sweeper rings again, so a worker that comes back need not find an hour of old bells.
_EXPIRES_SECONDS = 30


class _Swept(Record, kw_only=True):
    bells: list[str]
    has_more: bool


_sweep = script("sweep", returns=_Swept)


def ring(bells: Iterable[str]) -> None:
    for work in bells:
        try:
            current_app.send_task(LANE_TASKS.get(work) or _TASKS[work], expires=_EXPIRES_SECONDS)
        except (*OUTAGES, OperationalError) as error:
            report_outage("Waking a worker", error)


def ring_soon(bells: list[str]) -> None:
    if bells:
        asyncio.get_running_loop().run_in_executor(None, ring, bells)


def sweep() -> None:
    while True:
        swept = _sweep.run({"lanes": list(LANE_TASKS)})
        ring(swept.bells)
        if not swept.has_more:
            return
