from typing import Any, Protocol

from flowai.engine.calls import HttpRequest, HttpResponse, ScriptResult
from flowai.engine.definition import Flow


class Services(Protocol):
    """All that a run gets from outside. `http` and `script` raise `CallFailed` for what the author must handle."""

    def now(self) -> int: ...

    def new_id(self) -> str: ...

    async def flow(self, version_id: str) -> Flow | None: ...

    async def http(self, request: HttpRequest) -> HttpResponse: ...

    async def script(self, source: str, ctx: dict[str, Any], router_id: str) -> ScriptResult: ...
