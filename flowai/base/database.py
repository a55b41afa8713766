from collections.abc import Callable
from typing import Any, Literal, TypeVar

from channels.db import database_sync_to_async

Result = TypeVar("Result")


async def in_thread(function: Callable[..., Result], *args: Any) -> Result:
    """Runs ORM code from a loop. On Channels' one shared thread, a slow query would stall every socket."""
    return await database_sync_to_async(function, thread_sensitive=False)(*args)


def by_key_only(scope: Literal["LOCAL", "SESSION"]) -> str:
    """SQL for statements that look rows up by key.

    The planner cannot see how few keys a JSON argument holds, nor that a table has grown since it was last analysed,
    and would read the whole table for each batch.
    """
    switches = ("enable_seqscan", "enable_hashjoin", "enable_mergejoin", "jit")
    return "; ".join(f"SET {scope} {name} = off" for name in switches)
