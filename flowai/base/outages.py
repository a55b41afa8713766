"""Faults of the infrastructure. Work that meets one is tried again; it is never the flow's fault."""

import logging
import time

import django.db
import psycopg
import redis
from django.core.exceptions import ImproperlyConfigured

OUTAGES = (
    OSError,
    redis.RedisError,
    django.db.OperationalError,
    django.db.InterfaceError,
    psycopg.OperationalError,
    psycopg.InterfaceError,
    ImproperlyConfigured,
)

_REPEAT_SECONDS = 30
_reported_at: dict[str, float] = {}
logger = logging.getLogger(__name__)


def report_outage(work: str, error: BaseException) -> None:
    """Logs one line now and then, since an outage fails the same work many times a second."""
    if time.monotonic() - _reported_at.get(work, -_REPEAT_SECONDS) >= _REPEAT_SECONDS:
        _reported_at[work] = time.monotonic()
        logger.warning("%s is waiting: %s: %s", work, type(error).__name__, str(error).partition("\n")[0])
