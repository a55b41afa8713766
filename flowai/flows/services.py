from collections.abc import Awaitable, Callable
from typing import Any

from django.conf import settings

from flowai.base import clock, ids
from flowai.calls.http import HttpCaller
from flowai.calls.scripts import Sandbox
from flowai.engine.calls import HttpRequest, HttpResponse, ScriptResult
from flowai.engine.definition import Flow


class RealServices:
    """The engine's services in the real world: the clock, the network and the sandbox."""

    now = staticmethod(clock.now_ms)
    new_id = staticmethod(ids.new_id)

    def __init__(self, find_flow: Callable[[str], Awaitable[Flow | None]]) -> None:
        self._find_flow = find_flow
        self._http, self._sandbox = HttpCaller(settings.FLOWAI_HTTP_ALLOW), Sandbox()

    async def flow(self, version_id: str) -> Flow | None:
        return await self._find_flow(version_id)

    async def http(self, request: HttpRequest) -> HttpResponse:
        return await self._http.request(request)

    async def script(self, source: str, ctx: dict[str, Any], router_id: str) -> ScriptResult:
        return await self._sandbox.run(source, ctx, router_id)

    async def aclose(self) -> None:
        await self._http.close()
        await self._sandbox.close()
