"""Reading sessions. Only the flow worker writes them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import msgspec

from flowai.base import redis
from flowai.base.clock import now_ms
from flowai.engine.session import Session
from flowai.flows import mirror
from sessions_app.store.scripts import script

FROZEN = "sessions:frozen"

decode_session = msgspec.json.Decoder(Session).decode
_prune = script("prune", returns=int)


def active_index(router_id: str) -> str:
    return f"sessions:active:{router_id}"


def get_session(session_id: str) -> Session | None:
    """Also finds the session under any other id that its contact's aliases give."""
    stored, linked = redis.client().mget(f"session:{session_id}", f"alias:{session_id}")
    stored = stored or (linked and redis.client().get(b"session:" + linked))
    return decode_session(stored) if stored else None


def get_sessions(session_ids: list[str]) -> list[Session | None]:
    stored = redis.client().mget([f"session:{id}" for id in session_ids]) if session_ids else []
    return [decode_session(session) if session else None for session in stored]


def ttl_ms(session: Session) -> int:
    return max(session.expires_at - now_ms(), 0)


@dataclass(frozen=True, order=True)
class Bookmark:
    """A place in an index that stays right while sessions come and go."""

    score: int
    session_id: str


def newest_first(
    index: str, size: int, after: Bookmark | None = None, keep: Callable[[Session], bool] = bool
) -> tuple[list[Session], Bookmark | None]:
    """One page of an index's live sessions, and where the next begins."""
    page = list(islice((pair for pair in _live(index, size + 1, after) if keep(pair[1])), size + 1))
    return [session for _, session in page[:size]], page[size - 1][0] if len(page) > size else None


def _live(index: str, chunk: int, after: Bookmark | None) -> Iterator[tuple[Bookmark, Session]]:
    ties = 0
    while True:
        rows = redis.client().zrevrangebyscore(index, after.score if after else "+inf", "-inf", 0, chunk + ties, True)
        marks = [Bookmark(int(score), id.decode()) for id, score in rows]
        fresh = [mark for mark in marks if not after or mark < after]
        for mark, session in zip(fresh, get_sessions([mark.session_id for mark in fresh]), strict=True):
            if session and index == _index_of(session):
                yield mark, session
        if len(marks) < chunk + ties:
            return
        after = fresh[-1] if fresh else after
        ties = sum(mark.score == marks[-1].score for mark in marks)


def _index_of(session: Session) -> str | None:
    """The session is read after the index, and may have left it in between."""
    if session.frozen_by_error:
        return FROZEN
    return active_index(session.router_id) if session.mode == "flow" else None


def are_frozen(session_ids: list[str]) -> list[bool]:
    checks = redis.client().pipeline(transaction=False).zmscore(FROZEN, session_ids)
    for id in session_ids:
        checks.exists(f"session:{id}")
    scores, *exist = checks.execute()
    return [bool(score and exists) for score, exists in zip(scores, exist, strict=True)]


def count_waiting(lane: str, session_ids: list[str]) -> int:
    """How many of these sessions have something in that lane."""
    return redis.client().exists(*(f"{lane}:{id}" for id in session_ids)) if session_ids else 0


def prune_indexes() -> None:
    """Redis expires a session without telling its indexes."""
    for index in [FROZEN, *(active_index(id.decode()) for id in redis.client().hkeys(mirror.REVISIONS))]:
        members = redis.client().zscan_iter(index, count=1000)
        while ids := [id.decode() for id, _ in islice(members, 1000)]:
            _prune.run({"index": index, "ids": ids})
