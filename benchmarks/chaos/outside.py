"""A Meta and a model that now and then refuse, fail or hang."""

import asyncio
import json
import re
import time
from collections.abc import Awaitable, Callable
from random import Random
from typing import Any
from uuid import uuid4

from aiohttp import web

from benchmarks.harness import Meta


def _drop(request: web.Request) -> web.Response:
    if request.transport:
        request.transport.abort()
    return web.Response()


class FlakyMeta(Meta):
    report: Callable[[dict[str, Any]], Awaitable[None]]
    """Posts a status webhook."""

    def __init__(self, chance: Random) -> None:
        super().__init__()
        self.chance, self.spared, self.faults = chance, set[str](), 0
        self.confirmed_at: dict[str, float] = {}

    async def handle(self, request: web.Request) -> web.Response:
        body, roll = await request.json(), self.chance.random()
        if roll > 0.005 or "to" not in body or body["to"].lstrip("+") in self.spared:
            return await super().handle(request)
        self.faults += 1
        if roll > 0.001:
            status, code = self.chance.choice([(400, 130429), (400, 131056), (503, 2), (500, 131016)])
            return web.json_response({"error": {"code": code}}, status=status)
        if roll > 0.0005:
            await asyncio.sleep(3)
            return _drop(request)
        # The message goes out and the answer is lost, so only its status can stop a second send.
        await super().handle(request)
        ours = body["biz_opaque_callback_data"]
        await self.report({"id": uuid4().hex, "status": "sent", "biz_opaque_callback_data": ours})
        self.confirmed_at[ours] = time.perf_counter()
        return _drop(request)


class FlakyModel:
    """Answers with the numbered messages that have come since its last answer."""

    def __init__(self, chance: Random) -> None:
        self.chance, self.faults, self._failed = chance, 0, set[str]()

    async def handle(self, request: web.Request) -> web.Response:
        items = (await request.json())["input"]
        answered = max((place for place, item in enumerate(items) if item.get("role") == "assistant"), default=-1)
        heard = " ".join(re.findall(r"m\d{11}", json.dumps([item.get("content") for item in items[answered + 1 :]])))
        # Never twice for one question: retries that run out rightly freeze the session.
        if self.chance.random() < 0.02 and heard not in self._failed:
            self.faults += 1
            self._failed.add(heard)
            if self.chance.random() < 0.5:
                return web.json_response({"error": {"message": "overloaded"}}, status=503)
            await asyncio.sleep(5)
            return _drop(request)
        content = [{"type": "output_text", "text": heard or "nothing", "annotations": []}]
        message = {"id": f"msg_{uuid4().hex}", "type": "message", "role": "assistant", "status": "completed"}
        head = {"id": f"resp_{uuid4().hex}", "object": "response", "created_at": time.time(), "status": "completed"}
        return web.json_response(head | {"output": [message | {"content": content}]})
