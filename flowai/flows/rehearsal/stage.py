"""Where rehearsals run, and the outside world as they see it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import msgspec
from cachetools import LRUCache
from django.conf import settings
from django.utils.translation import gettext as _

from flowai.base.errors import Refused
from flowai.base.text import storable
from flowai.calls.http import HttpCaller
from flowai.calls.scripts import Sandbox
from flowai.engine.calls import CallFailed, HttpRequest, HttpResponse, ScriptResult
from flowai.engine.definition import Flow
from flowai.engine.templates import as_text
from flowai.engine.wording import Phrase
from flowai.flows.rehearsal.cast import Cast
from flowai.flows.rehearsal.script import MockedCall

MAX_SECONDS = 120

Result = TypeVar("Result")
Unmocked = Literal["fail", "empty", "send"]
"""What a request with no mock gets: a failure, 200 with `{}`, or the real answer."""

# All on the script's first line, so that its errors keep their line numbers.
_REPEATABLE = (
    "{ const now = %(now)d, Real = Date; let seed = now %% 2147483646 + 1;"
    " Math.random = () => (seed = seed * 48271 %% 2147483647) / 2147483647; Math.random(); Real.now = () => now;"
    " globalThis.Date = new Proxy(Real, {construct: (_, given) => new Real(...(given.length ? given : [now]))}); }"
    " return (function (ctx) {%(source)s\n})(ctx)"
)


class Stage:
    """What the rehearsals of one request share."""

    def __init__(self) -> None:
        self.http, self.sandbox = HttpCaller(settings.FLOWAI_HTTP_ALLOW), Sandbox()
        # Replay runs most scripts twice on the same data.
        self.script_results: LRUCache[int, ScriptResult] = LRUCache(256)


def on_stage(play: Callable[[Stage], Awaitable[Result]]) -> Result:
    """Runs on a thread of its own, so that it may be called inside a transaction or beside another event loop."""

    async def perform() -> Result:
        stage = Stage()
        try:
            return await asyncio.wait_for(play(stage), MAX_SECONDS)
        finally:
            await stage.http.close()
            await stage.sandbox.close()

    try:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, perform()).result()
    except TimeoutError:
        raise Refused("tooSlow", _("This took more than %(limit)s s to run.") % {"limit": MAX_SECONDS}) from None


@dataclass(frozen=True, slots=True)
class Call:
    answer: MockedCall
    """With the request's own method and URL, so that it answers the same request next time."""
    was_mocked: bool


class Props:
    """The engine's services for one rehearsal: a clock that the script moves, mocked HTTP and repeatable scripts."""

    def __init__(self, cast: Cast, clock: int) -> None:
        self._cast, self.clock, self._ids = cast, clock, 0
        self.calls: list[Call] = []

    def prepare(self, stage: Stage, mocks: Iterable[MockedCall], spare: list[MockedCall], unmocked: Unmocked) -> None:
        """Each of `mocks` answers once. Those in `spare` answer their URL any number of times."""
        self._stage, self._mocks, self._spare, self._unmocked, self.calls = stage, list(mocks), spare, unmocked, []

    def now(self) -> int:
        return self.clock

    def new_id(self) -> str:
        self._ids += 1
        return f"rehearsal-{self._ids}"

    async def flow(self, version_id: str) -> Flow | None:
        return self._cast.flows.get(version_id)

    async def script(self, source: str, ctx: dict[str, Any], router_id: str) -> ScriptResult:
        if "Date" in source or "random" in source:
            source = _REPEATABLE % {"now": self.clock, "source": source}
        key, results = hash((source, msgspec.json.encode(ctx))), self._stage.script_results
        result = results[key] = results.get(key) or await self._stage.sandbox.run(source, ctx, router_id)
        return ScriptResult(dict(result.variables), result.returned)

    async def http(self, request: HttpRequest) -> HttpResponse:
        url = self._cast.bot.redact(request.url)
        mock = self._take_mock(request.method, url)
        answer = mock or await self._improvise(request)
        self.calls.append(Call(answer.model_copy(update={"method": request.method, "url": url}), mock is not None))
        if answer.error is not None:
            raise CallFailed("httpFailed", Phrase("%(text)s", text=answer.error))
        return HttpResponse(answer.status, as_text(answer.body))

    def _take_mock(self, method: str, url: str) -> MockedCall | None:
        def first(mocks: list[MockedCall], url: str | None) -> MockedCall | None:
            return next((mock for mock in mocks if mock.url == url and (mock.method or method).upper() == method), None)

        if mock := first(self._mocks, url) or first(self._mocks, None):
            self._mocks.remove(mock)
        return mock or first(self._spare, url)

    async def _improvise(self, request: HttpRequest) -> MockedCall:
        bot = self._cast.bot
        if self._unmocked == "empty":
            return MockedCall(status=200, body="{}")
        if self._unmocked == "fail":
            return MockedCall(error=Phrase("This request has no recorded answer.").render(bot.router.locale))
        try:
            response = await self._stage.http.request(request)
        except CallFailed as failure:
            return MockedCall(error=bot.redact(failure.cause.render(bot.router.locale)))
        # Before the flow sees it, or an API that echoes a secret would put it in a variable.
        return MockedCall(status=response.status, body=storable(bot.redact(response.text)))
