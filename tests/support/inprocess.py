"""The real web server, workers and stores, with threads of the test's own process in place of Celery."""

import asyncio
import socket
import threading
import time
from contextlib import contextmanager, suppress

import uvicorn
from django.db import connections
from django.utils.module_loading import autodiscover_modules

from flowai.base import redis
from flowai.base.cancelling import cancel_all
from flowai.base.clock import now_ms
from flowai.base.outages import OUTAGES
from flowai.flows.catalog import Catalog
from sessions_app.history.writer import JOURNAL, write_batch
from sessions_app.models import PendingCommand
from sessions_app.store.bells import LANE_TASKS, sweep
from sessions_app.store.lanes import LaneWorker
from tests.support.site import Site
from tests.support.waiting import eventually


@contextmanager
def web_server():
    """Yields its port."""
    config = uvicorn.Config("flowai.asgi:application", lifespan="off", log_config=None, timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        eventually(lambda: server.started)
        yield listener.getsockname()[1]
        server.should_exit = True
        thread.join()


@contextmanager
def lane_workers(*workers):
    """By default, one of each kind."""
    autodiscover_modules("tasks")
    stop = threading.Event()

    async def work():
        drains = [
            asyncio.create_task(kind(Catalog()).drain(3600, bool)) for kind in workers or LaneWorker.__subclasses__()
        ]
        await asyncio.to_thread(stop.wait)
        await cancel_all(drains)
        await redis.close_async_client()

    with _in_thread(lambda: asyncio.run(work()), stop):
        yield


@contextmanager
def history_writer():
    stop = threading.Event()

    def work():
        while not stop.wait(0.01):
            with suppress(*OUTAGES):
                sweep()
                write_batch()
        connections.close_all()

    with _in_thread(work, stop):
        yield


@contextmanager
def _in_thread(target, stop):
    thread = threading.Thread(target=target, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


class InProcessSite(Site):
    def settle(self):
        """Waits until no work is due or in hand. What is put off until later, such as a timer or a retry, is left."""

        def is_quiet():
            counts = redis.client().pipeline().xlen(JOURNAL)
            for lane in LANE_TASKS:
                counts.hlen(f"leases:{lane}").zcount(f"ready:{lane}", 0, now_ms() + 100)
            return not any(counts.execute()) and not PendingCommand.objects.exists()

        # Twice, since work can move from PostgreSQL to Redis between the two looks.
        eventually(lambda: is_quiet() and not time.sleep(0.005) and is_quiet())
