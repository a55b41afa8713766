"""Each task is a wake-up: it takes all the work that is ready, and stays a while in case more comes."""

import asyncio
import math
import threading
from typing import Any

import uvloop
from celery import shared_task
from celery.worker import state

from flowai.base.outages import OUTAGES, report_outage
from flowai.base.redis import close_async_client
from flowai.flows.catalog import Catalog
from sessions_app.history.writer import keep_writing
from sessions_app.pipeline.delivery import DeliveryWorker
from sessions_app.pipeline.downloads import DownloadWorker
from sessions_app.pipeline.turns import FlowWorker
from sessions_app.store.lanes import LaneWorker

# A task costs more than a turn, and ending one closes its connections to Meta.
LINGER_SECONDS = 60

_writing = threading.Lock()


def worker_is_stopping() -> bool:
    return state.should_stop is not None or state.should_terminate is not None


def drain(worker: type[LaneWorker[Any]], beside: type[LaneWorker[Any]] | None = None) -> None:
    """A queue runs one task at a time, so a second lane of its is worked `beside` the first, and for just as long."""

    async def work() -> None:
        catalog, is_over = Catalog(), False
        other = beside(catalog) if beside else None
        draining = other and asyncio.create_task(other.drain(math.inf, lambda: is_over or worker_is_stopping()))
        try:
            while not is_over:
                await worker(catalog).drain(LINGER_SECONDS, worker_is_stopping)
                is_over = worker_is_stopping() or not (other and other.is_busy)
            if draining:
                await draining
        finally:
            await close_async_client()

    uvloop.run(work())


@shared_task(name="flow.run_turns")
def run_turns() -> None:
    drain(FlowWorker)


@shared_task(name="delivery.send_replies")
def send_replies() -> None:
    drain(DeliveryWorker, beside=DownloadWorker)


@shared_task(name="helpdesk.write_history")
def write_history() -> None:
    if not _writing.acquire(blocking=False):
        return
    try:
        keep_writing(LINGER_SECONDS, worker_is_stopping)
    except OUTAGES as error:
        report_outage("Writing the history", error)
    finally:
        _writing.release()
