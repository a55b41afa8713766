"""Works through a lane: many sessions at once, and the items of each strictly one after another."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from itertools import count
from typing import ClassVar, Generic, TypeVar
from uuid import uuid4

from flowai.base import redis
from flowai.base.cancelling import cancel_all
from flowai.base.logs import current_session
from flowai.base.outages import OUTAGES, report_outage
from flowai.base.redis import Script
from flowai.engine.messages import Record
from flowai.flows.catalog import Catalog
from sessions_app.store import bells

LEASE_MS = 5_000
RETRY_MS = 1_000
_RENEW_SECONDS = LEASE_MS / 1000 / 4
_CLAIMED_AT_ONCE = 64
_MAX_IN_HAND = 4_000
_LONGEST_NAP_SECONDS = 0.5
_STOP_SECONDS = 15

logger = logging.getLogger(__name__)


class Lease(Record, kw_only=True):
    id: str
    """The session's."""
    token: str


class Claim(Lease, kw_only=True):
    item: str
    deaths: int = 0
    """How many times a worker has taken this item and not come back."""


class Outcome(Record, kw_only=True):
    """Takes effect only if the lease is still this worker's."""

    id: str = ""
    token: str = ""
    retry_ms: int | None = None


LaneClaim = TypeVar("LaneClaim", bound=Claim)


class Exchanged(Record, Generic[LaneClaim], kw_only=True):
    claims: list[LaneClaim]
    generation: str
    bells: list[str]
    wait_ms: int | None = None


class LaneWorker(Generic[LaneClaim]):
    lane: ClassVar[str]
    exchange: ClassVar[Script]

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._in_hand: dict[asyncio.Task[None], LaneClaim] = {}
        self._finished: list[Outcome] = []
        self._stirred = asyncio.Event()
        name = uuid4().hex[:12]
        self._tokens = (f"{name}.{number}" for number in count())
        self._renewed_at = 0.0

    @property
    def is_busy(self) -> bool:
        return bool(self._in_hand)

    async def handle(self, claim: LaneClaim) -> Outcome:
        """Each item has its own task, so one that waits holds up no other session."""
        raise NotImplementedError

    async def aclose(self) -> None:
        raise NotImplementedError

    async def drain(self, linger_seconds: float, should_stop: Callable[[], bool]) -> None:
        """Returns once there has been nothing to do for `linger_seconds`."""
        try:
            async with self._listening():
                busy_at = time.monotonic()
                while not should_stop():
                    if await self._step(room=min(_CLAIMED_AT_ONCE, _MAX_IN_HAND - len(self._in_hand))):
                        busy_at = time.monotonic()
                    elif time.monotonic() - busy_at >= linger_seconds:
                        break
            with suppress(TimeoutError):
                async with asyncio.timeout(_STOP_SECONDS):
                    while self._in_hand or self._finished:
                        await self._step(room=0)
        finally:
            await cancel_all(self._in_hand)
            await self.aclose()

    async def _step(self, room: int) -> bool:
        """Returns whether there was or is any work."""
        self._stirred.clear()
        finished, self._finished = self._finished, []
        request = {"finished": finished, "renew": self._due_for_renewal(), "room": room, "leaseMs": LEASE_MS}
        asked_at = time.monotonic()
        try:
            exchanged = await self.exchange.arun(request | {"token": next(self._tokens)})
        except OUTAGES as error:
            # Offering an outcome twice is safe: the first commit gave up the lease.
            self._finished[:0] = finished
            report_outage(f"The {self.lane}", error)
            await asyncio.sleep(_LONGEST_NAP_SECONDS)
            return True
        bells.ring_soon(exchanged.bells)
        # A worker that stood still may have lost these leases already, and would send what another has sent.
        for claim in exchanged.claims if time.monotonic() - asked_at < LEASE_MS / 2000 else ():
            self._in_hand[asyncio.create_task(self._work(claim, exchanged.generation))] = claim
        is_busy = bool(finished or self._in_hand)
        await self._nap(exchanged.wait_ms if room else None)
        return is_busy

    async def _work(self, claim: LaneClaim, generation: str) -> None:
        current_session.set(claim.id)
        try:
            await self.catalog.catch_up(generation)
            outcome = await self.handle(claim)
        except OUTAGES as error:
            report_outage(f"The {self.lane}", error)
            outcome = Outcome(retry_ms=RETRY_MS)
        except Exception:
            # The lease is left to run out, which counts towards parking the item.
            logger.exception("An item of the %s could not be handled", self.lane)
            return
        finally:
            del self._in_hand[asyncio.current_task()]  # type: ignore[arg-type]
        outcome.id, outcome.token = claim.id, claim.token
        self._finished.append(outcome)
        self._stirred.set()

    def _due_for_renewal(self) -> list[Lease]:
        if time.monotonic() - self._renewed_at < _RENEW_SECONDS:
            return []
        self._renewed_at = time.monotonic()
        return [Lease(id=claim.id, token=claim.token) for claim in self._in_hand.values()]

    async def _nap(self, wait_ms: int | None) -> None:
        seconds = _LONGEST_NAP_SECONDS if wait_ms is None else min(wait_ms / 1000, _LONGEST_NAP_SECONDS)
        alarm = asyncio.get_running_loop().call_later(seconds, self._stirred.set)
        # Lets the items that need no waiting finish, so that the next exchange commits them together.
        await asyncio.sleep(0)
        await self._stirred.wait()
        alarm.cancel()

    @asynccontextmanager
    async def _listening(self) -> AsyncIterator[None]:
        listener = asyncio.create_task(self._listen())
        try:
            yield
        finally:
            await cancel_all([listener])

    async def _listen(self) -> None:
        while True:
            with suppress(*OUTAGES):
                async with redis.async_client().pubsub() as bell:
                    await bell.subscribe(f"bell:{self.lane}")
                    async for _ in bell.listen():
                        self._stirred.set()
            await asyncio.sleep(_LONGEST_NAP_SECONDS)
