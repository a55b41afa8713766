"""A Redis that evicts keys would drop sessions and messages without a word."""

import redis

from flowai import datafolder
from flowai.engine.wording import Phrase
from flowai.launch.terminal import LaunchError, warn

_PATIENCE_SECONDS = 5


def refuse_eviction(warns_of_lost_writes: bool) -> None:
    """Asks by INFO, since a managed Redis forbids CONFIG. One that is down is left for the caller to wait for."""
    try:
        with redis.Redis.from_url(datafolder.redis_url(), socket_timeout=_PATIENCE_SECONDS, retry=None) as client:
            state = client.info()
    except (redis.RedisError, ValueError):
        return
    # The volatile policies are no safer: sessions are the keys that expire.
    if (policy := state.get("maxmemory_policy", "noeviction")) != "noeviction":
        raise LaunchError(
            Phrase(
                "Redis has maxmemory-policy %(policy)s, and would drop conversations when full. Set it to noeviction.",
                policy=policy,
            )
        )
    if warns_of_lost_writes and state.get("aof_enabled") == 0:
        warn(Phrase("Redis has appendonly off: if it restarts, it loses sessions and the messages that are waiting."))
