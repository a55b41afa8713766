"""An API goes down and freezes many sessions. One bulk repair resumes them, while other contacts keep talking."""

import argparse
import asyncio
import json
import time
from collections.abc import Callable

from aiohttp import web

from benchmarks import harness
from benchmarks.harness import FlowAI, percentile

APOLOGY = "We ran into a technical problem. Let me get someone to help you."
BYSTANDERS = 5
_QUIET_SECONDS = 3


class OrdersApi:
    is_up, alerts = False, 0

    async def handle(self, request: web.Request) -> web.Response:
        if request.path == "/alerts":
            self.alerts += 1
            return web.Response()
        await asyncio.sleep(0.05)
        return web.json_response({"order": request.path[1:]}, status=200 if self.is_up else 503)


def bot_file(api_url: str, messages_per_second: int) -> dict:
    lookup = {"type": "httpCall", "url": f"{api_url}/{{{{input}}}}", "saveResponseAs": "found"}
    to_echo = {"conditions": [{"comparison": "startsWith", "values": ["ping"]}], "blockId": "echo"}
    waits = {"input": {}, "defaultOutput": "start"}
    blocks = [
        {"id": "start", "outputConditions": [to_echo], "defaultOutput": "order"},
        {"id": "echo", "content": [{"type": "text", "text": "{{input}}"}], **waits},
        {"id": "order", "inputActions": [lookup], "content": [{"type": "text", "text": "Order {{found.order}}"}]}
        | waits,
    ]
    file = harness.bot_file(
        {"onboardingBlockId": "start", "blocks": blocks}, alerts={"webhookUrl": f"{api_url}/alerts"}
    )
    file["channels"][0]["messagesPerSecond"] = messages_per_second
    return file


async def expect(flowai: FlowAI, phone: str, text: str) -> None:
    if (reply := await flowai.meta.next_reply(phone, 120)).text != text:
        raise RuntimeError(f"{phone} got {reply.text!r}, not {text!r}")


async def freeze(flowai: FlowAI, phones: list[str]) -> int:
    """Returns the incident's id."""
    for start in range(0, len(phones), 100):
        await flowai.webhook(*(harness.text_from(phone, phone) for phone in phones[start : start + 100]))
        for phone in phones[start : start + 100]:
            await expect(flowai, phone, APOLOGY)
    async with asyncio.timeout(120):
        while True:
            incidents = (await flowai.api("GET", "/api/incidents"))["results"]
            if [incident["frozen"] for incident in incidents] == [len(phones)]:
                return incidents[0]["id"]
            await asyncio.sleep(0.5)


async def chat(flowai: FlowAI, is_over: Callable[[], bool]) -> dict[str, float]:
    """How long other contacts wait for a reply, each writing twice a second."""
    waits: list[float] = []

    async def one(phone: str, delay: float) -> None:
        await asyncio.sleep(delay)
        while not is_over():
            text = f"ping {len(waits)}"
            waits.append(await flowai.turn(phone, text, text))
            await asyncio.sleep(0.5)

    await asyncio.gather(*(one(harness.new_phone(), index / 10) for index in range(BYSTANDERS)))
    return {"turns": len(waits)} | {f"p{p}Ms": round(percentile(waits, p / 100) * 1000) for p in (50, 95, 100)}


async def repair(flowai: FlowAI, incident_id: int, victims: list[str]) -> dict[str, int]:
    started = await flowai.api("POST", "/api/repairs", {"incidentId": incident_id, "action": "resume"})
    total, state = sum(started["outcomes"].values()), started
    while not state["finishedAt"]:
        await asyncio.sleep(0.5)
        state = await flowai.api("GET", f"/api/repairs/{started['id']}")
        if victims and state["outcomes"].get("resumed", 0) > total / (len(victims) + 1):
            name = victims.pop()
            [victim] = [process for process in flowai.processes() if name in process.cmdline()[-2:]]
            victim.kill()
    return state["outcomes"]


async def main(sessions: int, messages_per_second: int, kill: bool) -> None:
    api, phones = OrdersApi(), [harness.new_phone() for _ in range(sessions)]
    async with harness.serving(api.handle) as api_url, harness.running() as flowai:
        await flowai.load(bot_file(api_url, 100_000))
        incident_id = await freeze(flowai, phones)
        await flowai.load(bot_file(api_url, messages_per_second))
        started = time.perf_counter()
        await flowai.api("GET", f"/api/incidents/{incident_id}")
        page_ms, until = (time.perf_counter() - started) * 1000, time.perf_counter() + 5
        before = await chat(flowai, lambda: time.perf_counter() > until)

        api.is_up, started, cpu = True, time.perf_counter(), flowai.cpu_seconds()
        repairing = asyncio.create_task(repair(flowai, incident_id, ["helpdesk", "flow", "scheduler"] if kill else []))
        during, outcomes = await chat(flowai, repairing.done), await repairing
        for phone in phones:
            await expect(flowai, phone, f"Order {phone}")
        seconds, cpu = time.perf_counter() - started, flowai.cpu_seconds() - cpu
        await asyncio.sleep(_QUIET_SECONDS)
        extra = sum(replies.qsize() for replies in flowai.meta.replies.values())
        still_frozen = (await flowai.api("GET", "/api/sessions/frozen"))["results"]
        if outcomes != {"resumed": sessions} or extra or still_frozen or api.alerts != 1:
            raise RuntimeError(f"{outcomes}, {extra} extra replies, {len(still_frozen)} frozen, {api.alerts} alerts")

    result = {"answeredOnce": sessions, "seconds": round(seconds, 1), "incidentPageMs": round(page_ms)}
    # A killed process takes its CPU time with it.
    result |= {} if kill else {"cpuMsPerSession": round(cpu * 1000 / sessions, 1)}
    print(json.dumps(result | {"othersBefore": before, "othersDuring": during}, indent=2))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=5000)
    parser.add_argument("--messages-per-second", type=int, default=80, help="the number's limit during the repair")
    parser.add_argument("--kill", action="store_true", help="kill the scheduler and two workers on the way")
    asyncio.run(main(**vars(parser.parse_args())))
