"""Contacts who talk to a flow, an agent or an attendant, and who each know what should come of it."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from random import Random
from typing import Any

import aiohttp

from benchmarks.chaos.checker import Damage
from benchmarks.harness import ApiError, FlowAI, Reply, bot_file, new_phone, text_from


def _question(id: str, text: str, **fields: Any) -> dict[str, Any]:
    return {"id": id, "content": [{"type": "text", "text": text}], "input": {}, "defaultOutput": id} | fields


_ROUTES = [{"conditions": [{"comparison": "equals", "values": [id]}], "blockId": id} for id in ("agent", "desk")]
_REMEMBER = [
    {"type": "setContextVariable", "variable": "previous", "value": "{{latest}}"},
    {"type": "setContextVariable", "variable": "latest", "value": "{{input}}"},
]
BOT = bot_file(
    {
        "onboardingBlockId": "start",
        "settings": {"sessionExpiryMs": 86_400_000},
        "blocks": [
            {"id": "start", "outputConditions": _ROUTES, "defaultOutput": "chain"},
            # Each reply names the message before it, so the replies spell out every change to the session.
            _question("chain", "{{previous}} {{latest}}", inputActions=_REMEMBER),
            {"id": "agent", "type": "agent", "agentId": "echo"},
            {"id": "desk", "type": "humanAttendance", "defaultOutput": "closed"},
            _question("closed", "closed"),
        ],
    },
    agents=[{"id": "echo", "name": "Echo", "provider": "openai", "model": "scripted", "systemPrompt": "Repeat."}],
)


async def insist(attempt: Callable[[], Awaitable[Any]]) -> Any:
    """Tries until the answer is neither a broken connection nor a 5xx, as Meta and the desk's page do."""
    while True:
        try:
            return await attempt()
        except (aiohttp.ClientError, TimeoutError, ApiError) as error:
            if getattr(error, "status", 500) < 500:
                raise
        await asyncio.sleep(0.5)


class FlowContact:
    opening, tickets = "flow", 0

    def __init__(self, flowai: FlowAI, chance: Random) -> None:
        self.flowai, self.chance, self.phone = flowai, chance, new_phone()
        self.session_id = f"wa-{BOT['channels'][0]['phoneNumberId']}-{self.phone}"
        self.said: list[str] = []
        self.duplicates = 0
        self._replies: list[Reply] = []

    @property
    def replies(self) -> list[Reply]:
        waiting = self.flowai.meta.replies[self.phone]
        self._replies += (waiting.get_nowait() for _ in range(waiting.qsize()))
        return self._replies

    async def say(self, text: str | None = None) -> None:
        self.said.append(text or (f"m{self.phone[-6:]}{len(self.said):05}" if self.said else self.opening))
        change = text_from(self.phone, self.said[-1])
        is_duplicated = self.chance.random() < 0.1
        self.duplicates += is_duplicated
        for _ in range(1 + is_duplicated):
            await insist(lambda: self.flowai.webhook(change))

    async def talk(self, messages: int, gap_seconds: float) -> None:
        for _ in range(messages):
            await asyncio.sleep(self.chance.uniform(0, 2 * gap_seconds))
            await self.say()

    def is_answered(self) -> bool:
        return bool(self.replies) and self.said[-1] in self.replies[-1].text.split()

    def check(self, damage: Damage, texts: list[str]) -> None:
        links = [text.split(" ") for text in texts]
        damage.compare("replies", self.said, [latest for _, latest in links])
        damage.compare("events", self.said[:-1], [previous for previous, _ in links if previous])


class Probe(FlowContact):
    """Waits for each reply, to time the longest wait that any fault causes."""

    longest_wait = 0.0

    async def keep_asking(self, done: asyncio.Event) -> None:
        while not done.is_set():
            started = time.perf_counter()
            await self.say()
            while not self.is_answered() and not done.is_set():
                await asyncio.sleep(0.05)
            self.longest_wait = max(self.longest_wait, time.perf_counter() - started)
            await asyncio.sleep(0.5)


class AgentContact(FlowContact):
    opening, tickets = "agent", 1

    def check(self, damage: Damage, texts: list[str]) -> None:
        damage.compare("events", self.said[1:], [word for text in texts for word in text.split() if word != "nothing"])


class DeskContact(FlowContact):
    opening, tickets = "desk", 1

    async def talk(self, messages: int, gap_seconds: float) -> None:
        await super().talk(1, gap_seconds)
        while not (tickets := await self._api("GET", f"/api/tickets?sessionId={self.session_id}"))["results"]:
            await asyncio.sleep(1)
        url, self.answers = f"/api/tickets/{tickets['results'][0]['id']}", list[str]()
        for number in range(1, messages):
            await super().talk(1, gap_seconds)
            if number % 5 == 1:
                self.answers.append(f"answer{number}")
                await self._api("POST", f"{url}/messages", {"text": self.answers[-1], "clientId": str(number)})
        try:
            await self._api("POST", f"{url}/close", {})
        except ApiError as error:
            # A close whose answer was lost has happened all the same.
            if error.status != 409:
                raise

    async def _api(self, method: str, path: str, body: Any = None) -> Any:
        return await insist(lambda: self.flowai.api(method, path, body))

    def is_answered(self) -> bool:
        return bool(self.replies) and self.replies[-1].text == "closed"

    def check(self, damage: Damage, texts: list[str]) -> None:
        damage.compare("replies", [*self.answers, "closed"], texts)
