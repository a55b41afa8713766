"""Shows a container's health check that its worker or scheduler is alive and reaches Redis."""

import os
from pathlib import Path

from flowai.base import redis

BEAT_SECONDS = 5


def beat() -> None:
    if path := os.environ.get("FLOWAI_HEARTBEAT_FILE"):
        redis.client().ping()
        Path(path).touch()
