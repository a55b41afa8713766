"""Where a router's sessions are now. A turn pays nothing for this, so it is read from the sessions themselves."""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TypeVar

import msgspec

from flowai.base import redis
from flowai.engine.messages import Record
from flowai.engine.session import ReturnPoint
from sessions_app.models import Chat
from sessions_app.store.sessions import FROZEN, active_index

MAX_SESSIONS_READ = 5_000

Key = TypeVar("Key", bound=Hashable)


class Whereabouts(Record, kw_only=True):
    """The little of a session that says where it is."""

    router_id: str
    mode: str
    frozen_by_error: dict[str, msgspec.Raw] | None = None
    flow_id: str
    flow_version_id: str | None = None
    current_block_id: str | None = None
    current_block_entered_at: int = 0
    redirect_history: list[ReturnPoint] = []

    @property
    def pinned_flows(self) -> set[str]:
        """It is in one, and returns to the others on the versions that it left."""
        return {self.flow_id, *(point.flow_id for point in self.redirect_history)} if self.flow_version_id else set()

    @property
    def group(self) -> str:
        return "frozen" if self.frozen_by_error else "active" if self.mode == "flow" else "attended"


_decode = msgspec.json.Decoder(Whereabouts).decode


@dataclass(frozen=True)
class Census:
    sessions: list[tuple[Whereabouts, float]]
    """Each with the number of sessions that it stands for."""

    @property
    def total(self) -> int:
        return round(sum(weight for _, weight in self.sessions))

    @property
    def is_estimate(self) -> bool:
        return any(weight > 1 for _, weight in self.sessions)

    def count_by(self, keys_of: Callable[[Whereabouts], Iterable[Key]]) -> Counter[Key]:
        weights: dict[Key, float] = {}
        for session, weight in self.sessions:
            for key in keys_of(session):
                weights[key] = weights.get(key, 0) + weight
        return Counter({key: round(weight) for key, weight in weights.items()})


def census(router_id: str) -> Census:
    """Exact while each group is small. A larger one is sampled, so that the cost has a ceiling."""
    groups = {"active": _of_index(active_index(router_id)), "frozen": _of_index(FROZEN), "attended": _held(router_id)}
    sessions = []
    for group, (ids, size) in groups.items():
        stored = redis.client().mget([f"session:{id}" for id in ids]) if ids else []
        for session in map(_decode, filter(None, stored)):
            if (session.router_id, session.group) == (router_id, group):
                sessions.append((session, size / len(ids)))
    return Census(sessions)


def _of_index(index: str) -> tuple[list[str], int]:
    ids, size = redis.client().pipeline().zrandmember(index, MAX_SESSIONS_READ).zcard(index).execute()
    return [id.decode() for id in ids], size


def _held(router_id: str) -> tuple[list[str], int]:
    """No index has the sessions that are with a person or an agent, but each of them has an open ticket."""
    chats = Chat.objects.filter(tickets__router=router_id, tickets__closed_at=None)
    ids = list(set(chats.values_list("tickets__session_id", flat=True)))
    return random.sample(ids, min(len(ids), MAX_SESSIONS_READ)), len(ids)
