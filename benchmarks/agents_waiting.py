"""Many conversations waiting on a slow model at once: what FlowAI adds to their wait, and what flows feel of it."""

import argparse
import asyncio
import time
from typing import Any

from aiohttp import web

from benchmarks.harness import FlowAI, bot_file, new_phone, percentile, running, serving

MODEL_SECONDS, PAUSE_SECONDS = 2, 1
FLOW_NUMBER = "700301"
STAY = {"onboardingBlockId": "ai", "blocks": [{"id": "ai", "type": "agent", "agentId": "helper"}]}
ECHO = {
    "onboardingBlockId": "echo",
    "blocks": [
        {"id": "echo", "content": [{"type": "text", "text": "{{input}}"}], "input": {}, "defaultOutput": "echo"}
    ],
}


class SlowModel:
    def __init__(self) -> None:
        self.waiting = self.most_waiting = 0

    async def handle(self, request: web.Request) -> web.Response:
        heard = (await request.json())["input"][-1]["content"]
        self.waiting += 1
        self.most_waiting = max(self.most_waiting, self.waiting)
        await asyncio.sleep(MODEL_SECONDS)
        self.waiting -= 1
        message = {"type": "message", "content": [{"type": "output_text", "text": f"You said **{heard}**"}]}
        usage = {"input_tokens": 90, "output_tokens": 30}
        return web.json_response({"id": "resp_1", "status": "completed", "output": [message], "usage": usage})


async def converse(flowai: FlowAI, phone: str, delay: float, turns: range) -> list[float]:
    """The seconds that each turn took beyond the model and, after the first, the pause for fragments."""
    await asyncio.sleep(delay)
    return [
        await flowai.turn(phone, f"m{turn}", f"You said *m{turn}*") - MODEL_SECONDS - (PAUSE_SECONDS if turn else 0)
        for turn in turns
    ]


async def flow_turns_during(flowai: FlowAI, work: asyncio.Future[Any]) -> list[float]:
    phone, times = new_phone(), []
    await flowai.turn(phone, "hi", "hi", FLOW_NUMBER)
    while not work.done():
        times.append(await flowai.turn(phone, "ping", "ping", FLOW_NUMBER))
        await asyncio.sleep(0.05)
    return times


def report(name: str, seconds: list[float]) -> None:
    shares = {"p50": 0.5, "p95": 0.95, "max": 1}
    figures = "  ".join(f"{label} {percentile(seconds, share) * 1000:5.0f} ms" for label, share in shares.items())
    print(f"{name:34} {figures}  ({len(seconds)} turns)")


async def main(conversations: int, rounds: int, spread: float) -> None:
    model = SlowModel()
    async with serving(model.handle) as url, running(OPENAI_BASE_URL=f"{url}/v1", OPENAI_API_KEY="bench") as flowai:
        await flowai.load(bot_file(STAY, agents=[{"id": "helper", "model": "slow", "systemPrompt": "Help."}]))
        await flowai.load(bot_file(ECHO, "echo", FLOW_NUMBER))
        (cold,) = await converse(flowai, new_phone(), 0, range(1))
        print(f"The first turn after a start, which loads the SDK, added {cold * 1000:.0f} ms")
        report("flow replies, alone", await flow_turns_during(flowai, asyncio.ensure_future(asyncio.sleep(3))))

        cpu, started = flowai.cpu_seconds(), time.perf_counter()
        delays = (spread * index / conversations for index in range(conversations))
        work = asyncio.gather(*(converse(flowai, new_phone(), delay, range(rounds)) for delay in delays))
        report("flow replies, beside the agents", await flow_turns_during(flowai, work))
        added = await work
        report("added to a stay's first answer", [turns[0] for turns in added])
        report("added to its later answers", [seconds for turns in added for seconds in turns[1:]])
        report("added to all answers", [seconds for turns in added for seconds in turns])
        print(f"At most {model.most_waiting} were waiting on the model at once")
        print(f"CPU: {flowai.cpu_seconds() - cpu:.1f} s in {time.perf_counter() - started:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conversations", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--spread", type=float, default=1, help="seconds over which the conversations begin")
    asyncio.run(main(**vars(parser.parse_args())))
