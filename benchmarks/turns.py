"""What a turn costs: 32 contacts at a time, each new, go through a four-turn conversation. Every reply is checked."""

import asyncio
import time
from typing import Any

import uvloop

from benchmarks.harness import FlowAI, bot_file, new_phone, percentile, running

ROUNDS, SECONDS = 3, 10


def _block(id: str, text: str, **fields: Any) -> dict[str, Any]:
    return {"id": id, "content": [{"type": "text", "text": text}]} | fields


_TRACK = [{"conditions": [{"comparison": "equals", "values": ["track"]}], "blockId": "parcel"}]
BOT = bot_file(
    {
        "onboardingBlockId": "who",
        "blocks": [
            _block("who", "Who is this?", input={"saveInputAs": "who"}, defaultOutput="menu"),
            _block("menu", "{{who}}, say track or help.", input={}, outputConditions=_TRACK, defaultOutput="menu"),
            _block("parcel", "Which parcel?", input={"saveInputAs": "parcel"}, defaultOutput="end"),
            _block("end", "Parcel {{parcel}} left today, {{who}}.", type="endAttendance"),
        ],
    }
)


async def measure(flowai: FlowAI, contacts: int, seconds: float) -> str:
    waits: list[float] = []

    async def converse() -> None:
        while time.perf_counter() - started < seconds:
            phone = new_phone()
            for text, reply in (
                ("hello", "Who is this?"),
                ("Bia", "Bia, say track or help."),
                ("track", "Which parcel?"),
                (phone[-5:], f"Parcel {phone[-5:]} left today, Bia."),
            ):
                waits.append(1000 * await flowai.turn(phone, text, reply))

    started, cpu_before = time.perf_counter(), flowai.cpu_seconds()
    await asyncio.gather(*(converse() for _ in range(contacts)))
    rate, cpu_ms = len(waits) / (time.perf_counter() - started), 1000 * (flowai.cpu_seconds() - cpu_before) / len(waits)
    latency = f"p50 {percentile(waits, 0.5):.1f} ms, p99 {percentile(waits, 0.99):.1f} ms"
    return f"{contacts:2} at a time: {cpu_ms:.2f} ms of CPU a turn, {rate:.0f} turns/s, {latency}"


async def main() -> None:
    async with running() as flowai:
        await flowai.load(BOT)
        await measure(flowai, 8, 3)
        for _ in range(ROUNDS):
            print(await measure(flowai, 32, SECONDS))
        print(await measure(flowai, 1, 4))
        print(f"{sum(process.memory_full_info().pss for process in flowai.processes()) >> 20} MiB in all (PSS)")


if __name__ == "__main__":
    uvloop.run(main())
