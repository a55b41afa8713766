"""Replay of 1,000 real conversations on a draft, which must take under 5 s.

Each conversation has six turns, a script and an HTTP call, and goes through the real pipeline first.
"""

import asyncio
import sys
import time
from typing import Any

from aiohttp import web

from benchmarks.harness import FlowAI, bot_file, new_phone, running, serving

CONVERSATIONS = 1_000
AT_ONCE = 50
ROUNDS = 3
GOAL_SECONDS = 5


def flow(erp_url: str, price: str) -> dict[str, Any]:
    def ask(id: str, text: str, then: str, rule: str = "text", *actions: Any) -> dict[str, Any]:
        asking = {
            "content": [{"type": "text", "text": text}],
            "input": {"saveInputAs": id, "validation": {"rule": rule}},
        }
        return {"id": id, **asking, "outputActions": actions, "defaultOutput": then}

    lookup = {"type": "httpCall", "url": erp_url + "/stock/{{product}}", "saveResponseAs": "stock"}
    blocks = [
        ask("name", "Name?", "product"),
        ask("product", "Product?", "bags", "number", lookup),
        ask("bags", "Bags?", "cep", "number", {"type": "executeScript", "source": price}),
        ask("cep", "CEP?", "confirm", "cep"),
        ask("confirm", "Total {{total}}?", "bye"),
        {"id": "bye", "type": "endAttendance", "content": [{"type": "text", "text": "Bye"}]},
    ]
    return {"onboardingBlockId": "name", "blocks": blocks}


async def erp(request: web.Request) -> web.Response:
    return web.json_response({"price": 30, "warehouses": [{"id": n, "left": 7 * n} for n in range(20)]})


async def converse(flowai: FlowAI, number: int, turns: asyncio.Semaphore) -> None:
    phone, bags = new_phone(), number % 10 + 1
    said = ["hi", f"Contact {number}", str(number), str(bags), "01310-100", "yes"]
    replies = ["Name?", "Product?", "Bags?", "CEP?", f"Total {30 * bags}?", "Bye"]
    async with turns:
        for text, reply in zip(said, replies, strict=True):
            await flowai.turn(phone, text, reply)


async def main() -> None:
    price = "ctx.variables.total = JSON.parse(ctx.variables.stock).price * ctx.variables.bags;"
    async with running() as flowai, serving(erp) as erp_url:
        await flowai.load(bot_file(flow(erp_url, price)))
        turns = asyncio.Semaphore(AT_ONCE)
        await asyncio.gather(*(converse(flowai, number, turns) for number in range(CONVERSATIONS)))
        await asyncio.sleep(2)  # for the history to be written

        broken = flow(erp_url, price + " if (ctx.variables.bags > 9) throw new Error('too many');")
        revision = (await flowai.api("GET", "/api/flows/bench"))["revision"]
        await flowai.api("PUT", "/api/flows/bench/draft", {"revision": revision, "definition": broken})
        slowest = 0.0
        for _ in range(ROUNDS):
            started, cpu = time.perf_counter(), flowai.cpu_seconds()
            report = await flowai.api("POST", "/api/routers/bench/replay", {"count": CONVERSATIONS})
            seconds = time.perf_counter() - started
            found = [(one["kind"], len(one["conversationIds"])) for one in report["differences"]]
            if (report["replayed"], report["inexact"], found) != (CONVERSATIONS, 0, [("freezes", CONVERSATIONS // 10)]):
                sys.exit(f"Replay gave a wrong result: {report['replayed']} replayed, {found}")
            print(
                f"Replayed {CONVERSATIONS} conversations in {seconds:.2f} s ({flowai.cpu_seconds() - cpu:.2f} s of CPU)"
            )
            slowest = max(slowest, seconds)
    if slowest >= GOAL_SECONDS:
        sys.exit(f"Slower than the goal of {GOAL_SECONDS} s.")


if __name__ == "__main__":
    asyncio.run(main())
