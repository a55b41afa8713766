"""What every benchmark needs: a real `flowai up` on its own stores, and a Meta on loopback that records the replies.

Run a benchmark from the project's root, as `.venv/bin/python -m benchmarks.NAME`.
"""

import asyncio
import hmac
import json
import os
import socket
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import aiohttp
import psutil
from aiohttp import web

NUMBER, SECRET = "700300", "benchmark"
_FLOWAI = [sys.executable, "-m", "flowai"]
_START_SECONDS = 180
_serial = count(1)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def new_phone() -> str:
    return f"55119{next(_serial):08}"


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(int(len(values) * share), len(values) - 1)]


def bot_file(
    definition: dict[str, Any], router: str = "bench", number: str = NUMBER, **sections: Any
) -> dict[str, Any]:
    channel = {"type": "whatsapp", "phoneNumberId": number, "messagesPerSecond": 100_000}
    return {
        "router": {"id": router, "initialFlowId": router},
        "flows": [{"id": router, "definition": definition}],
        "channels": [channel | dict.fromkeys(("accessToken", "appSecret", "verifyToken"), SECRET)],
    } | sections


def text_from(phone: str, text: str, number: str = NUMBER) -> dict[str, Any]:
    """The `value` of a webhook's change."""
    message = {"from": phone, "id": f"wamid.in{next(_serial)}", "timestamp": str(int(time.time()))}
    return {
        "metadata": {"phone_number_id": number},
        "contacts": [{"profile": {"name": "Bia"}, "wa_id": phone}],
        "messages": [message | {"type": "text", "text": {"body": text}}],
    }


@asynccontextmanager
async def serving(handler: Any) -> AsyncIterator[str]:
    """Serves an aiohttp handler on loopback, for every path. Yields its URL."""
    app = web.Application()
    app.router.add_route("*", "/{path:.*}", handler)
    runner, port = web.AppRunner(app, access_log=None, shutdown_timeout=1), free_port()
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", port, backlog=4096).start()
    try:
        yield f"http://127.0.0.1:{port}"
    finally:
        await runner.cleanup()


@dataclass
class Reply:
    id: str
    text: str
    at: float
    """By `time.perf_counter`."""
    body: dict[str, Any]


class Meta:
    def __init__(self) -> None:
        self.replies: dict[str, asyncio.Queue[Reply]] = defaultdict(asyncio.Queue)

    async def handle(self, request: web.Request) -> web.Response:
        body = await request.json()
        if "to" not in body:
            return web.json_response({"success": True})
        content = body[body["type"]]
        text = content["body"]["text"] if body["type"] == "interactive" else content.get("body", "")
        reply = Reply(f"wamid.out{next(_serial)}", text, time.perf_counter(), body)
        self.replies[body["to"].lstrip("+")].put_nowait(reply)
        return web.json_response({"messages": [{"id": reply.id}]})

    async def next_reply(self, phone: str, seconds: float = 30) -> Reply:
        async with asyncio.timeout(seconds):
            return await self.replies[phone].get()


class ApiError(RuntimeError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class FlowAI:
    def __init__(self, http: aiohttp.ClientSession, meta: Meta, environment: dict[str, str]) -> None:
        self.http, self.meta, self.environment, self.port = http, meta, environment, free_port()
        self.url, self.token = f"http://127.0.0.1:{self.port}", ""
        self.log = Path(environment["FLOWAI_DATA_DIR"]).parent / "up.log"

    async def start(self) -> None:
        with self.log.open("a") as log:
            self.up = await self.spawn("up", "--port", str(self.port), "--no-demo", stdout=log, stderr=log)
        async with asyncio.timeout(_START_SECONDS):
            while not await self.is_healthy():
                if self.up.returncode is not None:
                    raise RuntimeError(self.log.read_text())
                await asyncio.sleep(0.2)
        self.token = self.token or (await self.run("token", "admin")).split()[-1]

    async def stop(self) -> None:
        with suppress(ProcessLookupError):
            self.up.terminate()
        await self.up.wait()

    async def spawn(self, *arguments: str, **options: Any) -> asyncio.subprocess.Process:
        return await asyncio.create_subprocess_exec(*_FLOWAI, *arguments, env=self.environment, **options)

    async def run(self, *arguments: str) -> str:
        """A command of `flowai`'s, on the same stores. Returns what it printed."""
        process = await self.spawn(*arguments, stdout=asyncio.subprocess.PIPE)
        printed, _ = await process.communicate()
        if process.returncode:
            raise RuntimeError(f"flowai {arguments[0]} failed")
        return printed.decode()

    async def is_healthy(self) -> bool:
        with suppress(aiohttp.ClientError):
            async with self.http.get(f"{self.url}/healthz") as response:
                return response.status == 200
        return False

    async def api(self, method: str, path: str, body: Any = None) -> Any:
        url, headers = self.url + path.removeprefix(self.url), {"Authorization": f"Bearer {self.token}"}
        async with self.http.request(method, url, json=body, headers=headers) as response:
            text = await response.text()
        if not response.ok:
            raise ApiError(response.status, f"{method} {path}: {response.status} {text[:500]}")
        return json.loads(text) if text else None

    async def load(self, file: dict[str, Any]) -> None:
        await self.api("POST", "/api/bots", file)

    async def webhook(self, *values: dict[str, Any]) -> None:
        changes = [{"field": "messages", "value": value} for value in values]
        body = json.dumps({"object": "whatsapp_business_account", "entry": [{"changes": changes}]}).encode()
        headers = {"X-Hub-Signature-256": "sha256=" + hmac.digest(SECRET.encode(), body, "sha256").hex()}
        async with self.http.post(f"{self.url}/webhooks/whatsapp", data=body, headers=headers) as response:
            response.raise_for_status()

    async def say(self, phone: str, text: str, number: str = NUMBER) -> None:
        await self.webhook(text_from(phone, text, number))

    async def turn(self, phone: str, text: str, expected: str, number: str = NUMBER) -> float:
        """Checks the reply, and returns how many seconds it took."""
        started = time.perf_counter()
        await self.say(phone, text, number)
        reply = await self.meta.next_reply(phone)
        if reply.text != expected:
            raise RuntimeError(f"{phone} said {text!r} and got {reply.text!r}, not {expected!r}")
        return reply.at - started

    def processes(self) -> list[psutil.Process]:
        """`up` and all under it, PostgreSQL and Redis included."""
        root = psutil.Process(self.up.pid)
        return [root, *root.children(recursive=True)]

    def cpu_seconds(self) -> float:
        return cpu_seconds(self.processes())


def cpu_seconds(processes: list[psutil.Process]) -> float:
    total = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


@asynccontextmanager
async def running(meta: Meta | None = None, **variables: str) -> AsyncIterator[FlowAI]:
    """FlowAI on its default settings, but for `variables` and for being allowed to call loopback."""
    meta = meta or Meta()
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("FLOWAI_", "OPENAI_", "DATABASE_URL", "REDIS_URL"))
    }
    with tempfile.TemporaryDirectory(prefix="flowai-benchmark-") as folder:
        async with (
            serving(meta.handle) as meta_url,
            aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=200)) as http,
        ):
            ours = {"FLOWAI_DATA_DIR": f"{folder}/data", "FLOWAI_META_GRAPH_URL": meta_url}
            flowai = FlowAI(http, meta, inherited | ours | {"FLOWAI_HTTP_ALLOW": "127.0.0.1"} | variables)
            try:
                await flowai.start()
                yield flowai
            finally:
                await flowai.stop()
