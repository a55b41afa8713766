"""Periodic jobs. Each app lists its own in a module named `periodic`; several schedulers may run at once."""

import logging
import threading
from collections.abc import Callable

from django.db import close_old_connections
from django.utils.module_loading import autodiscover_modules

from flowai.base.outages import OUTAGES, report_outage

Job = Callable[[], object]

_jobs: dict[Job, float] = {}
logger = logging.getLogger(__name__)


def every(seconds: float, job: Job) -> None:
    _jobs[job] = seconds


def run_until(stop: threading.Event) -> None:
    # A thread each, so that a job waiting for PostgreSQL does not hold up the timers.
    autodiscover_modules("periodic")
    for job, seconds in _jobs.items():
        threading.Thread(target=_repeat, args=(job, seconds, stop), name=job.__name__, daemon=True).start()
    stop.wait()


def _repeat(job: Job, seconds: float, stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            job()
        except OUTAGES as error:
            report_outage(job.__name__, error)
        except Exception:
            logger.exception("%s failed", job.__name__)
        close_old_connections()
        stop.wait(seconds)
