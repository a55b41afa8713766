"""Kills, pauses and stops FlowAI's own processes, each found by its id among the children of this run."""

import asyncio
import signal
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import cycle
from random import Random

import psutil

from benchmarks.harness import FlowAI
from flowai import QUEUES

_PAUSE_SECONDS = 8  # a lease lasts 5
_REDIS, _POSTGRESQL = "-server", "bin/postgres"


class Saboteur:
    def __init__(self, flowai: FlowAI, chance: Random) -> None:
        self.flowai, self.chance = flowai, chance
        self.done: Counter[str] = Counter()
        self.interruptions: list[float] = []
        """When a send in flight could have lost its sender or its record."""
        self._seconds: dict[str, asyncio.subprocess.Process] = {}

    @asynccontextmanager
    async def second_workers(self) -> AsyncIterator[None]:
        """One more worker for each queue, started again whenever it dies."""

        async def keep(queue: str) -> None:
            with self.flowai.log.open("a") as log:
                while True:
                    self._seconds[queue] = await self.flowai.spawn("worker", queue, stdout=log, stderr=log)
                    await self._seconds[queue].wait()

        keepers = [asyncio.create_task(keep(queue)) for queue in QUEUES]
        try:
            yield
        finally:
            for keeper in keepers:
                keeper.cancel()
            for worker in self._seconds.values():
                with suppress(ProcessLookupError):
                    worker.kill()
                await worker.wait()

    async def run(self, done: asyncio.Event, gap_seconds: float, outage_seconds: float) -> None:
        """Goes through every fault at least once, and on until `done`."""
        faults = [
            (self._kill, name) for name in (*(f"worker {queue}" for queue in QUEUES), " web ", "scheduler", _REDIS)
        ]
        faults += [(self._pause, f"worker {queue}") for queue in QUEUES]
        self.chance.shuffle(faults)
        for count, (fault, name) in enumerate(cycle(faults)):
            if count >= len(faults) and done.is_set():
                return
            await asyncio.sleep(self.chance.uniform(0.5, 1.5) * gap_seconds)
            if name in ("worker delivery", _REDIS):
                self.interruptions.append(time.perf_counter())
            with suppress(psutil.NoSuchProcess):
                await fault(name)
            if count == len(faults) // 2:
                await self._stop_postgresql(outage_seconds)

    async def _kill(self, name: str) -> None:
        if found := self._find(name):
            self.chance.choice(found).kill()
            self.done[f"killed {'Redis' if name == _REDIS else name.strip()}"] += 1

    async def _pause(self, name: str) -> None:
        if found := self._find(name):
            # The busier one, which is the likelier to hold a lease.
            async with _paused(max(found, key=lambda process: sum(process.cpu_times()[:2]))):
                await asyncio.sleep(_PAUSE_SECONDS)
            self.done[f"paused {name}"] += 1

    async def _stop_postgresql(self, seconds: float) -> None:
        while not await self.flowai.is_healthy():
            await asyncio.sleep(0.5)
        # Or `up` would start it again at once.
        async with _paused(psutil.Process(self.flowai.up.pid)):
            self._find(_POSTGRESQL)[0].send_signal(signal.SIGINT)
            await asyncio.sleep(seconds)
        self.done[f"stopped PostgreSQL for {seconds:.0f} s"] += 1

    def _find(self, name: str) -> list[psutil.Process]:
        found = []
        for pid in [child.pid for child in psutil.Process(self.flowai.up.pid).children()] + [
            worker.pid for worker in self._seconds.values()
        ]:
            with suppress(psutil.NoSuchProcess):
                if name in " ".join((process := psutil.Process(pid)).cmdline()):
                    found.append(process)
        return found


@asynccontextmanager
async def _paused(process: psutil.Process) -> AsyncIterator[None]:
    process.suspend()
    try:
        yield
    finally:
        process.resume()
