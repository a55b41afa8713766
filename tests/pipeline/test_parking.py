"""An event that keeps killing its worker is set aside, and its contact reaches a person."""

import pytest

from flowai.base import redis
from flowai.engine.events import MessageReceived
from sessions_app.models import UnwrittenEntry
from sessions_app.pipeline.turns import FlowWorker
from sessions_app.store import inbox, lanes
from tests.support.bots import APOLOGY, DESK, PARROT
from tests.support.inprocess import history_writer, lane_workers
from tests.support.site import envelope
from tests.support.waiting import eventually


@pytest.fixture(autouse=True)
def short_leases(monkeypatch):
    monkeypatch.setattr(lanes, "LEASE_MS", 600)
    monkeypatch.setattr(lanes, "_RENEW_SECONDS", 0.1)


def test_a_message_that_kills_every_run_freezes_its_session_and_spares_its_batch(idle_site, monkeypatch):
    run, step = FlowWorker._run, FlowWorker._step

    async def die_on_poison(self, session, event, builder):
        self.is_dead = getattr(self, "is_dead", False) or (
            isinstance(event, MessageReceived) and event.message.text == "poison"
        )
        return await run(self, session, event, builder)

    async def lose_the_whole_batch(self, room):
        if getattr(self, "is_dead", False):
            self._finished, self.is_dead = [], bool(self._in_hand)
        return await step(self, room)

    monkeypatch.setattr(FlowWorker, "_run", die_on_poison)
    monkeypatch.setattr(FlowWorker, "_step", lose_the_whole_batch)
    idle_site.load(PARROT)
    poisoner, bystander = idle_site.person(), idle_site.person()
    assert idle_site.webhook(envelope(poisoner.change("poison"), bystander.change("hi"))) == 200
    with lane_workers(), history_writer():
        assert (poisoner.news(1), bystander.news(1)) == ([APOLOGY], ["ready"])
        assert [message["text"] for message in poisoner.history()] == ["poison", APOLOGY]
        assert len(poisoner.tickets()) == len(idle_site.rows("/api/sessions/frozen")) == 1


def test_an_event_that_cannot_even_be_read_is_parked_and_the_next_one_is_handled(site):
    site.load(PARROT)
    bia = site.person()
    bia.say("hi")
    inbox.append([inbox.Arrival.of([bia.session_id], '{"kind":"fromTheFuture"}', "odd")])
    bia.send("next")
    assert bia.news(2) == ["heard next", APOLOGY]
    assert "fromTheFuture" in eventually(UnwrittenEntry.objects.first).entry
    assert len(bia.tickets()) == 1


def test_after_redis_is_wiped_the_bot_answers_and_an_open_ticket_carries_on(site):
    site.load(DESK)
    bia = site.person()
    bia.say("help")
    (ticket,) = bia.tickets()
    redis.client().flushall()

    site.post(f"/api/tickets/{ticket['id']}/messages", {"text": "Still here", "clientId": "1"})
    assert bia.news(1) == ["Still here"]
    assert bia.say("thanks") == []
    assert bia.session()["helpdesk"]["ticketId"] == ticket["id"]
    assert [message["text"] for message in bia.history()] == ["help", "One moment", "Still here", "thanks"]
    assert site.person().say("hi") == ["One moment"]
