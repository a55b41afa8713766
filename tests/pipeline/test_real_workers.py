"""The guarantees on real Celery workers, with real signals."""

import threading
from contextlib import contextmanager, suppress
from http.client import HTTPException
from itertools import groupby

import pytest

from tests.pipeline.test_leases import TALLY, calling
from tests.support.bots import DESK, PARROT
from tests.support.meta import FakeMeta
from tests.support.product import running_product
from tests.support.servers import FakeServer
from tests.support.site import envelope
from tests.support.waiting import eventually


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    with FakeMeta() as meta, running_product(meta, tmp_path_factory.mktemp("product")) as product:
        yield product


@pytest.fixture
def product(started):
    started.wait_until_healthy()
    return started


def redeliver(product, body):
    """As Meta does, until it is answered 200."""

    def is_taken():
        with suppress(OSError, HTTPException):
            return product.webhook(body) == 200

    eventually(is_taken, 120)


@contextmanager
def paused(*processes):
    for process in processes:
        process.suspend()
    try:
        yield
    finally:
        for process in processes:
            process.resume()


def test_a_handoff_and_its_close_pass_through_every_queue(product):
    product.load(DESK)
    bia = product.person()
    bia.send("help")
    assert bia.news(1) == ["One moment"]
    (ticket,) = eventually(bia.tickets)
    product.post(f"/api/tickets/{ticket['id']}/close")
    assert bia.news(1) == ["Back from ticket default"]


def test_healthz_names_the_worker_that_does_not_answer(product):
    with paused(product.child("worker delivery")):
        answer = product.request("GET", "/healthz")
    assert (answer.status, answer.body["down"]) == (503, ["worker:delivery"])


def test_nothing_is_lost_or_reordered_when_processes_are_killed(product):
    product.load(TALLY)
    people = [product.person() for _ in range(5)]
    victims = {2: "worker flow", 4: "worker delivery", 6: "worker helpdesk", 8: " web ", 10: "-server"}
    for number in range(12):
        body = envelope(*(person.change(str(number)) for person in people))
        redeliver(product, body)
        if number in victims:
            product.child(victims[number]).kill()
        redeliver(product, body)

    expected = ["".join(f"{n} " for n in range(last + 1)) for last in range(12)]
    for person in people:
        eventually(lambda person=person: person.received and person.received[-1].text == expected[-1], 120)
        assert [text for text, _ in groupby(person.news())] == expected
        eventually(lambda person=person: len(person.history()) >= 24, 120)
        assert [message["text"] for message in person.history() if message["direction"] == "out"] == expected


def test_a_conversation_goes_on_while_postgresql_is_down_and_a_new_one_waits(product):
    product.load(PARROT)
    known, stranger = product.person(), product.person()
    known.send("hi")
    assert known.news(1) == ["ready"]

    with paused(product.up):  # or it would start PostgreSQL again at once
        postgres = product.child("bin/postgres")
        postgres.send_signal(2)
        eventually(lambda: postgres.status() == "zombie")
        stranger.send("hi")
        known.send("still there?")
        assert known.news(1) == ["heard still there?"]
        assert product.health()["down"] == ["database"]
        assert stranger.received == []

    assert stranger.news(1) == ["ready"]
    product.wait_until_healthy()
    eventually(lambda: len(known.history()) == 4)


def test_sigterm_lets_a_worker_finish_the_run_in_hand(product):
    answer = threading.Event()
    with FakeServer(lambda request: (answer.wait(20), (200, {}))[1]) as api:
        product.load(calling(api))
        bia = product.person()
        bia.send("hi")
        eventually(lambda: api.requests)
        worker = product.child("worker flow")
        worker.terminate()
        threading.Timer(1.5, answer.set).start()
        assert bia.news(1) == ["paid"]
        eventually(lambda: not worker.is_running())
    assert len(api.requests) == 1
