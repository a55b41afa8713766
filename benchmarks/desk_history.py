"""What the desk's requests cost with 100,000 tickets and 2 million messages, and what search adds to an insert.

Words follow Zipf's law over a vocabulary of 50,000. The attendant is in one queue of four, and 5,000 tickets wait.
"""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from statistics import median

import psutil

from benchmarks.harness import bot_file, running

TICKETS, WAITING, MESSAGES, INSERTED, BATCH = 100_000, 5_000, 2_000_000, 30_000, 100

_WORD = "'ação' || translate(floor(exp(random() * ln(50000)))::text, '0123456789', 'aeioubcdfg') || 'x'"
_TEXT = " || ' ' || ".join([_WORD] * 8)
_SEARCHES = {
    "a common word": "acaoex",
    "a middling one": "acaoeaax",
    "a rare one": "acaouaaaax",
    "an absent one": "zzz",
}


def _id(number: str) -> str:
    return f"lpad(to_hex({number}), 32, '0')::uuid"


def _sql(statement: str) -> list[tuple]:
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchall() if cursor.description else []


def _insert_messages(numbers: range) -> None:
    from benchmarks.board_history import _insert
    from sessions_app.models import Message

    place = {"id": _id("-n"), "chat_id": _id(f"-n / 20 %% {TICKETS}"), "position": "-n", "created_at": "now()"}
    # Negative, because `_insert` counts down.
    _insert(Message, range(1 - numbers.stop, 1 - numbers.start), direction="'in'", type="'text'", text=_TEXT, **place)


def _seed() -> None:
    from benchmarks.board_history import _insert
    from helpdesk.models import Ticket
    from sessions_app.models import Chat, Contact

    numbers, id, router = range(TICKETS), _id("n"), "'bench'"
    _insert(
        Contact, numbers, id=id, router_id=router, name=_WORD, phone="(5511900000000 + n)::text", created_at="now()"
    )
    _insert(Chat, numbers, id=id, contact_id=id, channel_id="(SELECT min(id) FROM gateways_channel)")
    _insert(
        Ticket,
        numbers,
        id=id,
        chat_id=id,
        router_id=router,
        kind="'human'",
        queue_id="(SELECT array_agg(id) FROM helpdesk_queue)[1 + n %% 4]",
        status=f"CASE WHEN n < {WAITING} THEN 'waiting' ELSE 'closed' END",
        opened_at="now()",
        closed_at=f"CASE WHEN n >= {WAITING} THEN now() END",
    )
    _insert_messages(range(MESSAGES))


def _cost_ms(work: Callable[[], object], repeats: int) -> tuple[float, float]:
    """The median time, and the mean CPU time of this process and of its PostgreSQL backend."""
    both = [psutil.Process(), psutil.Process(_sql("SELECT pg_backend_pid()")[0][0])]
    times, before = [], sum(sum(process.cpu_times()[:2]) for process in both)
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return median(times) * 1000, (sum(sum(process.cpu_times()[:2]) for process in both) - before) / repeats * 1000


def _insert_cpu_ms(first: int) -> float:
    batches = (range(start, start + BATCH) for start in range(first, first + INSERTED, BATCH))
    return _cost_ms(lambda: _insert_messages(next(batches)), INSERTED // BATCH)[1] / BATCH


def measure() -> None:
    """Runs in `flowai shell`."""
    from django.contrib.auth.models import Group, User
    from django.db import transaction
    from django.test import Client

    from helpdesk.models import Attendant, Queue

    ((index,),) = _sql("SELECT pg_get_indexdef('message_words'::regclass)")
    _sql("DROP INDEX message_words")
    with transaction.atomic():
        _seed()
    bare = _insert_cpu_ms(MESSAGES)
    _sql(index)
    print(f"CPU to insert a message: {bare:.3f} ms without search, {_insert_cpu_ms(MESSAGES + INSERTED):.3f} ms with")
    _sql("VACUUM ANALYZE")

    attendant = User.objects.create(username="attendant", is_staff=True)
    attendant.groups.add(Group.objects.get(name="attendant"))
    Attendant.objects.create(user=attendant).queues.add(Queue.objects.earliest("id"))
    ticket = "/api/tickets/00000000-0000-0000-0000-000000000000"
    paths = {"the lists": "/api/desk", "a ticket": ticket, "its conversation": f"{ticket}/conversation"}
    paths |= {f"search for {name}": f"/api/search?q={word}" for name, word in _SEARCHES.items()}
    paths["search for part of a phone"] = "/api/search?q=99996"

    def fetch(client: Client, path: str) -> None:
        if (status := client.get(path).status_code) != 200:
            raise SystemExit(f"{path} answered {status}")

    for user in (attendant, User.objects.get(username="admin")):
        client = Client(SERVER_NAME="localhost")
        client.force_login(user)
        for name, path in paths.items():
            fetch(client, path)
            waited, cpu = _cost_ms(partial(fetch, client, path), 5)
            print(f"{user.username:<10}{name:<32}{waited:7.0f} ms{cpu:7.0f} ms of CPU", flush=True)


async def main() -> None:
    async with running() as flowai:
        flow = {"onboardingBlockId": "desk", "blocks": [{"id": "desk", "type": "humanAttendance"}]}
        await flowai.load(bot_file(flow, queues=[{"id": f"q{number}"} for number in range(4)]))
        shell = await flowai.spawn("shell", "-c", "from benchmarks.desk_history import measure; measure()")
        raise SystemExit(await shell.wait())


if __name__ == "__main__":
    asyncio.run(main())
