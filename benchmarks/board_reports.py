"""How long the board and the reports take with 30 days of history, and with 300 at the same pace.

The 300 days hold 100,000 tickets, 2 million messages, 300,000 conversations and 300,000 tracked events. It fails if a
request for a usual period costs three times as much with them.
"""

import asyncio
import time
from datetime import date, timedelta
from statistics import median

from benchmarks.harness import FlowAI, bot_file, cpu_seconds, running

TICKETS, REPEATS, MOST_GROWTH = 100_000, 7, 3
_REPORTS = [
    *(f"tickets?by={by}" for by in ("day", "queue", "attendant", "tag")),
    "tickets?queueId=q1",
    "tickets?assigneeId=2",
    "attendants?by=attendant",
    "conversations?by=day",
    "conversations?by=channel",
    "events?by=event",
    "ticket-list.csv?separator=comma",
]


def _report_path(report: str, days: int) -> str:
    return f"/api/reports/{report}&routerId=bench&start={date.today() - timedelta(days=days - 1)}"


async def _measure(flowai: FlowAI, path: str) -> tuple[float, float]:
    """In ms: the median wait, and the CPU of all processes for each request, which a busy machine disturbs less."""
    times, processes = [], flowai.processes()
    cpu_before = cpu_seconds(processes)
    for _ in range(REPEATS):
        started = time.perf_counter()
        async with flowai.http.get(flowai.url + path, headers={"Authorization": f"Bearer {flowai.token}"}) as response:
            response.raise_for_status()
            await response.read()
        times.append(time.perf_counter() - started)
    return median(times) * 1000, (cpu_seconds(processes) - cpu_before) * 1000 / REPEATS


async def main() -> None:
    paths = {f"{days} days: {report}": _report_path(report, days) for days in (7, 30) for report in _REPORTS}
    paths["board"] = "/api/board"
    async with running() as flowai:
        flow = {"onboardingBlockId": "desk", "blocks": [{"id": "desk", "type": "humanAttendance"}]}
        await flowai.load(bot_file(flow, queues=[{"id": f"q{number}"} for number in range(4)]))
        rounds = []
        for first, last in ((0, TICKETS // 10), (TICKETS // 10, TICKETS)):
            await flowai.run("shell", "-c", f"from benchmarks.board_history import seed; seed({first}, {last})")
            rounds.append({name: await _measure(flowai, path) for name, path in paths.items()})
        everything = _report_path("tickets?by=month", 366)
        counted = (await flowai.api("GET", everything))["total"]["opened"]
        print(f"All {counted} tickets by month: {(await _measure(flowai, everything))[0]:.0f} ms")
    tenth, whole = rounds
    growth = {name: whole[name][1] / tenth[name][1] for name in paths}
    print(f"{'ms':<44}{'a tenth':>8}{'CPU':>8}{'all':>8}{'CPU':>8}{'growth':>8}")
    for name in paths:
        print(f"{name:<44}{''.join(f'{ms:8.0f}' for ms in tenth[name] + whole[name])}{growth[name]:8.1f}")
    if counted != TICKETS or max(growth.values()) >= MOST_GROWTH:
        raise SystemExit("A report miscounts, or its cost follows the history.")


if __name__ == "__main__":
    asyncio.run(main())
