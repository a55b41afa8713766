"""Authors' JavaScript, run in helper processes that can be killed without harm to the worker."""

import asyncio
import json
import signal
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import msgspec
import quickjs

from flowai.calls import script_helper
from flowai.calls.script_helper import CPU_SECONDS, MAX_OUTPUT_MIB, MEMORY_MB
from flowai.engine.calls import CallFailed, ScriptResult
from flowai.engine.wording import Phrase

# A script that runs away for every contact leaves room for its router's other scripts, and a router for other routers.
HELPERS_PER_SCRIPT = 2
HELPERS_PER_OWNER = 4
HELPERS = 16
IDLE_SECONDS = 30
WALL_SECONDS = 60
MAX_INPUT_MIB = 8

_COMMAND = (sys.executable, "-I", "-S", script_helper.__file__, str(Path(quickjs.__file__).parent.parent))
_CRASHES = {signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT, signal.SIGILL, signal.SIGFPE, signal.SIGTRAP}


class SandboxUnavailable(OSError):
    """A helper was killed, was starved or could not start. The script is not at fault: try the event again."""


class _Reply(msgspec.Struct):
    variables: dict[str, str | list[str] | None] = {}
    returned: Any = None
    failure: str | None = None
    message: str = ""
    line: int | None = None


class _Helper:
    def __init__(self, process: Process) -> None:
        assert process.stdin and process.stdout
        self._process, self._requests, self._replies = process, process.stdin, process.stdout
        self.exited = asyncio.create_task(process.wait())

    async def accepts(self, request: bytes) -> bool:
        """False if the process died before it saw the request."""
        if self._requests.is_closing():
            return False
        self._requests.write(request)
        return bool(await self._replies.readline())

    async def reply(self) -> bytes:
        line = await self._replies.readline()
        if line.endswith(b"\n"):
            return line
        status = await self._process.wait()
        if status == -signal.SIGPROF:
            cause = Phrase("The script ran for more than %(seconds)s s. Look for an endless loop.", seconds=CPU_SECONDS)
            raise CallFailed("scriptTimeout", cause)
        if status > 0 or -status in _CRASHES:
            raise CallFailed("scriptError", Phrase("The script crashed the JavaScript interpreter."))
        raise SandboxUnavailable(f"The script helper was ended by signal {-status}")

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            self._process.kill()
        self._requests.close()


class Sandbox:
    def __init__(self) -> None:
        self._helpers: set[_Helper] = set()
        self._idle: list[tuple[_Helper, asyncio.TimerHandle]] = []
        self._pool = asyncio.Semaphore(HELPERS)
        self._shares: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()
        self._closed = False

    async def run(self, source: str, ctx: dict[str, Any], owner: str) -> ScriptResult:
        """Run `source` as the body of a function of `ctx`. Raises CallFailed or SandboxUnavailable."""
        async with self._share((owner, source), HELPERS_PER_SCRIPT), self._share(owner, HELPERS_PER_OWNER), self._pool:
            return _result(await self._exchange(_request(source, ctx)))

    async def close(self) -> None:
        self._closed = True
        while self._idle:
            self._idle.pop()[1].cancel()
        for helper in self._helpers:
            helper.kill()
        await asyncio.gather(*(helper.exited for helper in self._helpers))

    def _share(self, key: Hashable, size: int) -> asyncio.Semaphore:
        return self._shares.get(key) or self._shares.setdefault(key, asyncio.Semaphore(size))

    async def _exchange(self, request: bytes) -> bytes:
        while True:
            kept = self._take_idle()
            helper = kept or await self._start()
            reply = None
            try:
                async with asyncio.timeout(WALL_SECONDS):
                    if not self._closed and await helper.accepts(request):
                        reply = await helper.reply()
                        return reply
            except TimeoutError:
                # A script has nothing to wait on, so it is the machine that did not give it its second.
                raise SandboxUnavailable(f"The script helper did not answer in {WALL_SECONDS} s") from None
            finally:
                if reply is None:
                    helper.kill()
                else:
                    self._keep(helper)
            if not kept:
                raise SandboxUnavailable("The script helper ended as it started")

    async def _start(self) -> _Helper:
        if self._closed:
            raise SandboxUnavailable("The sandbox is closed")
        try:
            process = await asyncio.create_subprocess_exec(
                *_COMMAND, stdin=PIPE, stdout=PIPE, env={}, limit=MAX_OUTPUT_MIB << 20
            )
        except OSError as error:
            raise SandboxUnavailable(f"The script helper could not start: {error}") from error
        helper = _Helper(process)
        self._helpers.add(helper)
        helper.exited.add_done_callback(lambda _: self._helpers.discard(helper))
        return helper

    def _take_idle(self) -> _Helper | None:
        if not self._idle:
            return None
        # The one used last, so that those a burst left behind stay idle and are let go.
        helper, timer = self._idle.pop()
        timer.cancel()
        return helper

    def _keep(self, helper: _Helper) -> None:
        self._idle.append((helper, asyncio.get_running_loop().call_later(IDLE_SECONDS, self._let_one_go)))

    def _let_one_go(self) -> None:
        if len(self._idle) > 1:
            helper, _ = self._idle.pop(0)
            helper.kill()


def _request(source: str, ctx: dict[str, Any]) -> bytes:
    request = json.dumps({"code": script_helper.enclose(source), "ctx": ctx}).encode() + b"\n"
    if len(request) > MAX_INPUT_MIB << 20:
        cause = Phrase("The script and the data it is given are larger than %(mib)s MiB.", mib=MAX_INPUT_MIB)
        raise CallFailed("scriptTooLarge", cause)
    return request


def _result(line: bytes) -> ScriptResult:
    try:
        reply = msgspec.json.decode(line, type=_Reply)
    except (RecursionError, msgspec.ValidationError):
        cause = Phrase("The script returned a value nested too deeply, or a number too large, to keep.")
        raise CallFailed("scriptTooLarge", cause) from None
    match reply.failure:
        case None:
            return ScriptResult(reply.variables, reply.returned)
        case "scriptMemory":
            cause = Phrase("The script used more than %(mb)s MB of memory.", mb=MEMORY_MB)
        case "scriptTooLarge":
            cause = Phrase("The script's variables and result are larger than %(mib)s MiB.", mib=MAX_OUTPUT_MIB)
        case _:
            cause = Phrase("The script failed: %(message)s", message=reply.message)
    raise CallFailed(reply.failure, cause, reply.line)
