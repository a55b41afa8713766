import threading
import time
from contextlib import suppress
from typing import Any

from celery.signals import worker_ready

from flowai.base.outages import OUTAGES
from flowai.operations.heartbeat import BEAT_SECONDS, beat


@worker_ready.connect
def start_beating(**signal: Any) -> None:
    def keep_beating() -> None:
        while True:
            with suppress(*OUTAGES):
                beat()
            time.sleep(BEAT_SECONDS)

    threading.Thread(target=keep_beating, name="heartbeat", daemon=True).start()
