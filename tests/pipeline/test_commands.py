"""A change in PostgreSQL and its event in the inbox both happen, once, or neither does."""

import pytest
from django.db import transaction
from redis import ConnectionError

from flowai.base import redis
from flowai.engine.messages import Text
from sessions_app import commands
from sessions_app.models import Chat, PendingCommand
from sessions_app.store import inbox
from tests.support.bots import PARROT
from tests.support.site import envelope
from tests.support.waiting import eventually


@pytest.fixture
def bia(site):
    site.load(PARROT)
    person = site.person()
    person.say("hi")
    return person


def test_a_command_that_is_rolled_back_never_arrives(bia):
    with pytest.raises(ZeroDivisionError), transaction.atomic():
        commands.say(Chat.objects.get(), Text(text="never"))
        raise ZeroDivisionError
    assert bia.news() == []


def test_commands_wait_out_a_redis_outage_in_order_and_arrive_once(bia, monkeypatch):
    store = inbox.append

    def store_and_lose_the_answer(arrivals):
        store(arrivals[:1])
        raise ConnectionError

    with monkeypatch.context() as outage:
        outage.setattr(inbox, "append", store_and_lose_the_answer)
        for text in "abc":
            commands.say(Chat.objects.get(), Text(text=text))
    assert PendingCommand.objects.count() == 3
    commands.relay()
    assert bia.news() == ["a", "b", "c"]


def test_a_webhook_is_refused_while_redis_is_nearly_full(site):
    site.load(PARROT)
    bia = site.person()
    body = envelope(bia.change("hi"))
    redis.client().config_set("maxmemory", int(redis.client().info("memory")["used_memory"] * 1.05))
    try:
        eventually(lambda: site.webhook(envelope()) == 503)
        assert site.webhook(body) == 503
    finally:
        redis.client().config_set("maxmemory", 0)
    assert site.webhook(body) == 200
    assert bia.news() == ["ready"]
