from collections.abc import Iterator
from itertools import islice

import msgspec

from flowai.base import redis
from flowai.engine.messages import Record
from flowai.engine.session import ReturnPoint

_KEYS_AT_ONCE = 2_000


class Whereabouts(Record, kw_only=True):
    """The little of a session that says where it is."""

    router_id: str
    flow_id: str
    flow_version_id: str | None = None
    current_block_id: str | None = None
    current_block_entered_at: int = 0
    redirect_history: list[ReturnPoint] = []

    @property
    def pinned_flows(self) -> set[str]:
        """It is in one, and returns to the others on the versions that it left."""
        return {self.flow_id, *(point.flow_id for point in self.redirect_history)} if self.flow_version_id else set()


_decode = msgspec.json.Decoder(Whereabouts).decode


def live_sessions(router_id: str) -> Iterator[Whereabouts]:
    """No index has the sessions that are with a person or an agent, and a turn should not pay to keep one."""
    keys = iter(set(redis.client().scan_iter("session:*", _KEYS_AT_ONCE, "string")))
    while batch := list(islice(keys, _KEYS_AT_ONCE)):
        sessions = map(_decode, filter(None, redis.client().mget(batch)))
        yield from (session for session in sessions if session.router_id == router_id)
