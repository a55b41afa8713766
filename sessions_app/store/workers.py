"""Which queues have a worker that answers. Celery's own ping waits for the task in hand, and ours run long."""

import threading
import time
from contextlib import suppress
from uuid import uuid4

from flowai.base import redis
from flowai.base.outages import OUTAGES

_ROLL_CALL = "roll-call"
_PATIENCE_SECONDS = 2


def answer_roll_calls(queue: str) -> None:
    def listen() -> None:
        while True:
            with suppress(*OUTAGES), redis.client().pubsub(ignore_subscribe_messages=True) as calls:
                calls.subscribe(_ROLL_CALL)
                for call in calls.listen():
                    redis.client().publish(call["data"], queue)
            time.sleep(0.5)

    threading.Thread(target=listen, name="roll-call", daemon=True).start()


def call_roll() -> set[str]:
    reply_to, deadline = f"{_ROLL_CALL}:{uuid4().hex}", time.monotonic() + _PATIENCE_SECONDS
    with redis.client().pubsub() as replies:
        replies.subscribe(reply_to)
        replies.get_message(timeout=_PATIENCE_SECONDS)
        expected = redis.client().publish(_ROLL_CALL, reply_to)
        queues: list[str] = []
        while len(queues) < expected and (reply := replies.get_message(timeout=max(deadline - time.monotonic(), 0))):
            queues.append(reply["data"].decode())
    return set(queues)
