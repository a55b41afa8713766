"""Runs whichever stores the environment does not name."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from flowai.launch.children import Supervisor
from flowai.launch.postgres import running_postgres
from flowai.launch.redis import running_redis


@contextmanager
def embedded_stores(supervisor: Supervisor) -> Iterator[None]:
    """They answer inside the block, and can be restarted until it ends. The supervisor stops them."""
    with ExitStack() as stack:
        if not os.environ.get("DATABASE_URL"):
            stack.enter_context(running_postgres(supervisor))
        if not os.environ.get("REDIS_URL"):
            stack.enter_context(running_redis(supervisor))
        yield
