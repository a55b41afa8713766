"""Starts child processes, restarts those that die, and stops them in order."""

import ctypes
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import IO, Any

from flowai.engine.wording import Phrase
from flowai.launch.terminal import warn

STEADY_SECONDS = 10  # a child that lived this long was not in a crash loop
LONGEST_BACK_OFF_SECONDS = 10
APP_GRACE_SECONDS = 25
STORE_GRACE_SECONDS = 10
_PR_SET_PDEATHSIG = 1


class Interrupted(Exception):
    """A signal asked us to stop."""


@dataclass
class Child:
    name: str
    command: list[str]
    options: dict[str, Any] = field(default_factory=dict)  # for `subprocess.Popen`
    is_store: bool = False
    stop_signal: signal.Signals = signal.SIGTERM
    before_start: Callable[[], None] = lambda: None
    process: subprocess.Popen[bytes] | None = None
    started_at: float = 0
    restart_at: float = 0
    crashes: int = 0  # in a row


def back_off(crashes: int) -> float:
    """Seconds before a restart: none after a first crash, then half a second, doubling."""
    return 0 if crashes <= 1 else min(2 ** min(crashes, 10) / 8, LONGEST_BACK_OFF_SECONDS)


def _signal_when_orphaned(number: int) -> Callable[[], object] | None:
    return partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, int(number)) if sys.platform == "linux" else None


class Supervisor:
    """Every child gets `badge` as its standard input, by which a later start knows it as left over."""

    def __init__(self, badge: IO[bytes]) -> None:
        self.badge = badge
        self.children: list[Child] = []
        self.interrupted = False

    def start(self, child: Child) -> None:
        """Starts a child and keeps it alive from now on."""
        self._spawn(child)
        self.children.append(child)

    def run(self, child: Child) -> int:
        """Runs a child once and gives its exit status."""
        process = self._spawn(child)
        try:
            self.wait_until(lambda: process.poll() is not None)
        finally:
            _stop([child], STORE_GRACE_SECONDS)
        return process.returncode

    def wait_until(self, done: Callable[[], bool], every: float = 0.02) -> None:
        """Keeps the children alive meanwhile."""
        while not self.interrupted:
            if done():
                return
            for child in self.children:
                self._revive(child)
            time.sleep(every)
        raise Interrupted

    def stop(self) -> None:
        """The stores go last, so that the others can finish the work in hand."""
        _stop([child for child in self.children if not child.is_store], APP_GRACE_SECONDS)
        _stop([child for child in self.children if child.is_store], STORE_GRACE_SECONDS)

    def _spawn(self, child: Child) -> subprocess.Popen[bytes]:
        child.before_start()
        child.process = subprocess.Popen(
            child.command,
            stdin=self.badge,
            start_new_session=True,  # or Ctrl-C would reach the stores at the same moment as their clients
            preexec_fn=_signal_when_orphaned(child.stop_signal),
            **child.options,
        )
        child.started_at = time.monotonic()
        return child.process

    def _revive(self, child: Child) -> None:
        now = time.monotonic()
        if child.process and (status := child.process.poll()) is not None:
            child.process = None
            _postpone(child, now, status)
        if not child.process and now >= child.restart_at:
            try:
                self._spawn(child)
            except OSError as error:  # short of memory, say: the others must go on running
                child.started_at = now
                _postpone(child, now, error)


def _postpone(child: Child, now: float, status: object) -> None:
    child.crashes = 1 if now - child.started_at >= STEADY_SECONDS else child.crashes + 1
    child.restart_at = now + back_off(child.crashes)
    warn(Phrase("%(name)s ended (%(status)s); starting it again.", name=child.name, status=status))


def _stop(children: list[Child], grace_seconds: float) -> None:
    running = [(child.process, child.stop_signal) for child in children if child.process]
    for process, stop_signal in running:
        process.send_signal(stop_signal)
    deadline = time.monotonic() + grace_seconds
    for process, _ in running:
        with suppress(subprocess.TimeoutExpired):
            process.wait(max(0, deadline - time.monotonic()))
        process.kill()
        process.wait()
