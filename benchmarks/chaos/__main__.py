"""Usage: python -m benchmarks.chaos [--messages 100000] [--seed 1] [--without fencing|deduplication]"""

import argparse
import asyncio
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from random import Random
from typing import Any

import uvloop

from benchmarks.chaos.checker import Damage, message_id
from benchmarks.chaos.faults import Saboteur
from benchmarks.chaos.outside import FlakyMeta, FlakyModel
from benchmarks.chaos.people import BOT, AgentContact, DeskContact, FlowContact, Probe, insist
from benchmarks.harness import NUMBER, ApiError, FlowAI, running, serving

_MESSAGES_EACH = 100
_PROBES = 8
_SAFEGUARDS = {
    "fencing": ("shared.lua", "return redis.call('HGET', 'leases:' .. lane, done.id) == done.token", "return true"),
    "deduplication": ("append.lua", "not is_duplicate(arrival)", "true"),
}


@contextmanager
def _flowai_without(safeguard: str | None) -> Iterator[None]:
    """Runs a copy of FlowAI that lacks the safeguard, to show that the checker notices."""
    with tempfile.TemporaryDirectory() as copy:
        for package in ("flowai", "sessions_app", "helpdesk", "agents"):
            shutil.copytree(Path(__file__).parents[2] / package, Path(copy, package))
        Path(copy, "manage.py").touch()  # by which `up` knows a checkout, and runs its children from it
        if safeguard:
            name, whole, broken = _SAFEGUARDS[safeguard]
            script = Path(copy, "sessions_app/store/lua", name)
            if whole not in script.read_text():
                raise RuntimeError(f"{name} has changed: update _SAFEGUARDS")
            script.write_text(script.read_text().replace(whole, broken))
        with chdir(copy):
            yield


async def _rows(flowai: FlowAI, path: str) -> list[dict[str, Any]]:
    page = await insist(lambda: flowai.api("GET", path))
    return page["results"] + (await _rows(flowai, page["next"]) if page["next"] else [])


async def _check(flowai: FlowAI, contact: FlowContact, damage: Damage, texts: list[str]) -> None:
    contact.check(damage, texts)
    tickets = await _rows(flowai, f"/api/tickets?sessionId={contact.session_id}")
    damage.counts["doubled tickets"] += max(len(tickets) - contact.tickets, 0)
    damage.counts["lost tickets"] += max(contact.tickets - len(tickets), 0)
    try:
        session = await insist(lambda: flowai.api("GET", f"/api/sessions/{contact.session_id}"))
    except ApiError:
        damage.counts["stuck sessions"] += 1
        return
    damage.counts["stuck sessions"] += "frozenByError" in session or not contact.is_answered()
    rows = await _rows(flowai, f"/api/chats/{session['chatId']}/messages")
    damage.compare("history rows", contact.said, [row["text"] for row in rows if row["direction"] == "in"])
    sent = list(dict.fromkeys(map(message_id, contact.replies)))
    damage.compare("history rows", sent, [row["id"] for row in rows if row["direction"] == "out"])


async def _until_answered(contacts: list[FlowContact]) -> None:
    """Gives up after a minute in which nobody has got an answer."""
    replies, deadline = 0, 0.0
    while not all(contact.is_answered() for contact in contacts):
        if (now := sum(len(contact.replies) for contact in contacts)) != replies or not deadline:
            replies, deadline = now, time.monotonic() + 60
        if time.monotonic() > deadline:
            break
        await asyncio.sleep(0.5)
    await asyncio.sleep(7)  # for the history, and for any repeat that is still on its way


async def chaos(messages: int, seconds: float, outage_seconds: float, seed: int) -> Damage:
    chance = Random(seed)
    meta, model = FlakyMeta(Random(seed)), FlakyModel(Random(seed))
    async with (
        serving(model.handle) as model_url,
        running(meta, OPENAI_API_KEY="none", OPENAI_BASE_URL=model_url) as flowai,
    ):
        meta.report = lambda status: insist(
            lambda: flowai.webhook({"metadata": {"phone_number_id": NUMBER}, "statuses": [status]})
        )
        await flowai.load(BOT)
        kinds = [AgentContact, DeskContact, *[FlowContact] * 8]
        contacts = [kinds[n % len(kinds)](flowai, Random(chance.random())) for n in range(messages // _MESSAGES_EACH)]
        probes = [Probe(flowai, Random(chance.random())) for _ in range(_PROBES)]
        meta.spared.update(probe.phone for probe in probes)
        saboteur, has_talked, is_calm = Saboteur(flowai, chance), asyncio.Event(), asyncio.Event()
        async with saboteur.second_workers():
            probing = asyncio.gather(*(probe.keep_asking(is_calm) for probe in probes))
            sabotage = asyncio.create_task(saboteur.run(has_talked, seconds / 60, outage_seconds))
            await asyncio.gather(*(contact.talk(_MESSAGES_EACH, seconds / _MESSAGES_EACH) for contact in contacts))
            has_talked.set()
            await sabotage
            await _until_answered(contacts)
            is_calm.set()
            await probing
            await _until_answered([*probes])

        damage = Damage()
        for contact in (*contacts, *probes):
            texts = damage.without_resends(contact.replies, saboteur.interruptions, meta.confirmed_at)
            await _check(flowai, contact, damage, texts)

    everyone = [*contacts, *probes]
    print(f"{sum(len(c.said) for c in everyone)} messages from {len(everyone)} contacts, seed {seed}")
    print(
        f"{sum(c.duplicates for c in everyone)} duplicates, {meta.faults} faults of Meta, {model.faults} of the model"
    )
    print(", ".join(f"{fault} ({count})" for fault, count in sorted(saboteur.done.items())))
    for name, count in sorted(damage.counts.items(), key=lambda pair: pair[0].split()[::-1]):
        print(f"{count:7} {name}")
    print(f"{damage.resent_in_flight:7} sends that were in flight at a kill or a pause, and went out twice")
    print(f"longest wait for a reply: {max(probe.longest_wait for probe in probes):.1f} s")
    return damage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=100_000)
    parser.add_argument("--seconds", type=float, default=300, help="over which the messages are spread")
    parser.add_argument("--outage", type=float, default=60, help="seconds for which PostgreSQL is stopped")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--without", choices=_SAFEGUARDS)
    given = parser.parse_args()
    with _flowai_without(given.without):
        damage = uvloop.run(chaos(given.messages, given.seconds, given.outage, given.seed))
    sys.exit(1 if damage.total else 0)


main()
