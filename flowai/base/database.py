from collections.abc import Callable
from typing import Any, TypeVar

from channels.db import database_sync_to_async

Result = TypeVar("Result")


async def in_thread(function: Callable[..., Result], *args: Any) -> Result:
    """Runs ORM code from a loop. On Channels' one shared thread, a slow query would stall every socket."""
    return await database_sync_to_async(function, thread_sensitive=False)(*args)
