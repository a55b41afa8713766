"""Each event changes its session exactly once, in arrival order, however many workers there are and whichever dies."""

import asyncio
import threading

import pytest

from flowai.base import redis
from flowai.engine import turn
from sessions_app.pipeline import turns
from sessions_app.pipeline.delivery import DeliveryWorker
from sessions_app.pipeline.turns import FlowWorker
from sessions_app.store import lanes
from tests.support.bots import APOLOGY, PARROT, definition, question
from tests.support.inprocess import history_writer, lane_workers
from tests.support.servers import FakeServer
from tests.support.site import envelope
from tests.support.waiting import eventually

REMEMBER = {"type": "setContextVariable", "variable": "all", "value": "{{all}}{{input}} "}
TALLY = definition(question("tally", "{{all}}", "tally", inputActions=[REMEMBER]))


@pytest.fixture
def short_leases(monkeypatch):
    monkeypatch.setattr(lanes, "LEASE_MS", 1500)
    monkeypatch.setattr(lanes, "_RENEW_SECONDS", 0.1)


def calling(api):
    call = {"type": "httpCall", "url": api.url, "method": "POST", "timeoutMs": 30_000}
    return definition(question("pay", "paid", "pay", inputActions=[call]))


def test_several_workers_keep_each_contacts_order(idle_site):
    idle_site.load(TALLY)
    people = [idle_site.person() for _ in range(20)]
    with lane_workers(FlowWorker, DeliveryWorker), lane_workers(FlowWorker, DeliveryWorker), history_writer():
        for number in range(10):
            assert idle_site.webhook(envelope(*(person.change(str(number)) for person in people))) == 200
        expected = ["".join(f"{n} " for n in range(last + 1)) for last in range(10)]
        assert [person.news(10) for person in people] == [expected] * len(people)


def test_a_run_that_its_worker_dropped_is_redone_with_the_same_idempotency_key(idle_site, short_leases):
    second_try = threading.Event()
    with FakeServer(lambda request: (second_try.wait(20), (200, {}))[1]) as api:
        idle_site.load(calling(api))
        bia = idle_site.person()
        with lane_workers(FlowWorker):
            bia.send("hi")
            eventually(lambda: api.requests)
        second_try.set()
        with lane_workers(), history_writer():
            assert bia.news(1) == ["paid"]
            assert bia.say("again") == ["paid"]
    first, redone, later = (request.headers["Idempotency-Key"] for request in api.requests)
    assert first == redone != later


def test_a_slow_run_keeps_its_lease(idle_site, short_leases):
    with FakeServer(lambda request: (threading.Event().wait(3), (200, {}))[1]) as api:
        idle_site.load(calling(api))
        with lane_workers(), lane_workers(FlowWorker), history_writer():
            assert idle_site.person().say("hi") == ["paid"]
    assert len(api.requests) == 1


def test_a_worker_that_wakes_after_losing_its_lease_commits_nothing(idle_site, short_leases):
    is_paused, wake, has_offered = threading.Event(), threading.Event(), threading.Event()

    class PausedWorker(FlowWorker):
        async def handle(self, claim):
            outcome = await super().handle(claim)
            is_paused.set()
            wake.wait(20)  # blocks the loop, so that nothing is renewed
            asyncio.get_running_loop().call_later(0.3, has_offered.set)
            return outcome

    idle_site.load(TALLY)
    bia = idle_site.person()
    with lane_workers(PausedWorker):
        bia.send("1")
        assert is_paused.wait(20)
        with lane_workers(FlowWorker, DeliveryWorker), history_writer():
            bia.send("2")
            assert bia.news(2) == ["1 ", "1 2 "]
            wake.set()
            assert has_offered.wait(20)
            assert bia.say("3") == ["1 2 3 "]
            assert [message["text"] for message in bia.history() if message["direction"] == "in"] == ["1", "2", "3"]


def test_a_slow_api_holds_up_only_its_own_contact(site):
    answer = threading.Event()
    with FakeServer(lambda request: (answer.wait(20), (200, {}))[1]) as api:
        call = {"type": "httpCall", "url": api.url, "conditions": [{"comparison": "equals", "values": ["slow"]}]}
        site.load(definition(question("ask", "done", inputActions=[call])))
        slow, quick = site.person(), site.person()
        slow.send("slow")
        eventually(lambda: api.requests)
        quick.send("quick")
        eventually(lambda: quick.received)
        assert not slow.received
        answer.set()
        assert slow.news(1) == ["done"]


def test_a_timely_answer_finds_its_session_after_a_backlog(idle_site):
    idle_site.load(PARROT, router={"sessionExpiryMs": 2000})
    punctual, late = idle_site.person(), idle_site.person()
    with lane_workers(), history_writer():
        assert idle_site.webhook(envelope(punctual.change("hi"), late.change("hi"))) == 200
        eventually(lambda: punctual.received and late.received)
        idle_site.settle()
    punctual.send("in time")
    eventually(lambda: not redis.client().exists(f"session:{late.session_id}"))
    late.send("too late")
    with lane_workers(), history_writer():
        assert punctual.news(2) == ["ready", "heard in time"]
        assert late.news(2) == ["ready", "ready"]
        assert 0 < redis.client().pttl(f"session:{punctual.session_id}") <= 2000


def test_an_event_that_changes_nothing_does_not_renew_the_session(site):
    site.load(PARROT)
    bia = site.person()
    bia.say("hi")
    ends_at = redis.client().pexpiretime(f"session:{bia.session_id}")
    assert bia.say(type="reaction", reaction={"message_id": "x", "emoji": "👍"}) == []
    assert redis.client().pexpiretime(f"session:{bia.session_id}") == ends_at > 0


def test_a_timer_fires_once_and_outlives_the_expiry(site):
    waiting = question("wait", "There?", "late", input={"timeoutMs": 900})
    site.load(definition(waiting, question("late", "Hello?")), router={"sessionExpiryMs": 300})
    bia = site.person()
    bia.send("hi")
    assert bia.news(2) == ["There?", "Hello?"]
    assert not redis.client().exists("timers")


def test_a_bug_in_a_run_hands_the_contact_to_a_person(site, monkeypatch):
    async def crash_on_messages(bot, session, event, services):
        if hasattr(event, "message"):
            session.variables["halfDone"] = "yes"
            raise ZeroDivisionError
        return await turn.run_turn(bot, session, event, services)

    monkeypatch.setattr(turns, "run_turn", crash_on_messages)
    site.load(PARROT)
    bia = site.person()
    assert bia.say("hi") == [APOLOGY]
    assert (bia.session()["mode"], bia.session()["variables"]) == ("human", {})
    assert [message["text"] for message in bia.history()] == ["hi", APOLOGY]
    assert len(bia.tickets()) == 1
