import time

import pytest

from flowai.base import redis
from flowai.engine.limits import MINUTE_MS
from sessions_app import resending
from sessions_app.pipeline import delivery, pace
from sessions_app.pipeline.delivery import DeliveryWorker
from tests.channels.support import channel_path, saying, text
from tests.support import inprocess
from tests.support.bots import NUMBER, PARROT, whatsapp
from tests.support.meta import TOKEN, Sent, refusal
from tests.support.servers import HANG_UP
from tests.support.site import envelope
from tests.support.waiting import eventually

TWO = saying(text("one"), text("two"))


def statuses(person):
    return [row["status"] for row in person.history() if row["direction"] == "out"]


def test_passing_faults_are_retried_in_order(site):
    site.load(TWO)
    bia = site.person()
    site.meta.scripted[bia.phone] += [refusal(130429), refusal(131056), (502, b"<html>"), refusal(131016, 500)]
    bia.send("hi")
    assert bia.news(2) == ["one", "two"]


@pytest.mark.parametrize("refusals", [[refusal(130497, 403)], [refusal(131009)], [refusal(131000, 500)] * 4])
def test_a_refusal_fails_one_message_says_why_and_pauses_nothing(site, refusals):
    site.load(TWO)
    bia = site.person()
    site.meta.scripted[bia.phone] += refusals
    bia.send("hi")
    assert bia.news(1) == ["two"]
    assert statuses(bia) == ["failed", "sent"]
    health = site.get(channel_path() + "/health")
    assert health["pausedAt"] is None and bia.history()[1]["failure"] == health["lastError"] != ""


def test_a_dead_token_pauses_alerts_once_and_loses_nothing(site, alerts, client, boss):
    site.load(TWO)
    sent_alerts, site.meta.tokens = alerts(), {"mended"}
    first, *others = people = [site.person() for _ in range(4)]
    first.say("hi")
    tries = len(site.meta.requests)
    assert [person.say("hi") for person in others] == [[], [], []]
    assert len(site.meta.requests) == tries
    health = site.get(channel_path() + "/health")
    assert health["pausedAt"] and health["backlog"] == 8 and sent_alerts() == ["channelPaused"]
    client.force_login(boss)
    assert f"WhatsApp {NUMBER} is paused" in client.get("/admin/").text

    site.api("PATCH", channel_path(), {"settings": {"accessToken": "mended"}})
    # Well within the minute for which they were put aside.
    eventually(lambda: all(len(person.received) == 2 for person in people), 10)
    assert [person.news() for person in people] == [["one", "two"]] * 4
    assert "is paused" not in client.get("/admin/").text


def test_a_channel_that_is_mended_at_meta_resumes_by_itself(site):
    site.load(TWO)
    site.meta.tokens, bia, rui = set(), site.person(), site.person()
    assert bia.say("hi") == rui.say("hi") == []
    site.meta.tokens = {TOKEN}
    # As if the time for the next try had come.
    redis.client().hset(f"channel:{channel_path().rpartition('/')[2]}", "probeAt", 0)
    redis.client().zadd("ready:outbox", {bia.session_id: 0})
    eventually(lambda: len(rui.received) == 2, 10)
    assert bia.news(2) == ["one", "two"]


def test_the_rate_holds_across_workers(site):
    site.load(TWO, channels=[whatsapp(messagesPerSecond=20)])
    people = [site.person() for _ in range(15)]
    with inprocess.lane_workers(DeliveryWorker):
        began = time.monotonic()
        site.webhook(envelope(*(person.change("hi") for person in people)))
        assert [person.news(2) for person in people] == [["one", "two"]] * 15
    times = sorted(sent.at for person in people for sent in person.received)
    assert all(at - began >= index / 20 - 0.02 for index, at in enumerate(times))


def test_text_waits_until_the_file_before_it_is_delivered(site):
    site.load(PARROT)
    bia = site.person()
    bia.say("hi")
    bia.report(bia.received[0], "delivered")
    site.load(saying({"type": "image", "url": "https://shop.example/a.png"}, text("after")))
    rui = site.person()
    assert rui.say("hi") == ["[image]"]
    rui.report(rui.received[0], "sent")
    assert rui.news() == []
    rui.report(rui.received[0], "delivered")
    assert rui.news() == ["after"]


def test_text_does_not_wait_for_ever(site):
    site.load(saying({"type": "image", "url": "https://shop.example/a.png"}, text("after")))
    bia = site.person()
    bia.send("hi")
    assert bia.news(2) == ["[image]", "after"]


def test_texts_are_joined_where_the_channel_asks(site):
    site.load(TWO, channels=[whatsapp(mergeTexts=True)])
    assert site.person().say("hi") == ["one\n\ntwo"]


@pytest.mark.parametrize(
    ("reported", "kept"),
    [
        (["read", "sent", "delivered"], "read"),
        (["failed", "delivered"], "delivered"),
        (["delivered", "failed"], "delivered"),
    ],
)
def test_statuses_only_move_forward(site, reported, kept):
    site.load(PARROT)
    bia = site.person()
    bia.say("hi")
    for status in reported:
        bia.report(bia.received[0], status, code=131000 if status == "failed" else None)
    assert statuses(bia) == [kept] and bia.history()[1]["failure"] == ""


def fail_late(person, sent, code):
    person.report(sent, "failed", code)
    resending.resend_due()
    return person.news()


@pytest.mark.parametrize(
    "content", [text("Hi"), {"type": "choice", "text": "Hi", "options": [{"id": "a", "title": "A"}]}]
)
def test_a_passing_fault_in_a_status_is_retried_once_for_each_try(site, monkeypatch, content):
    monkeypatch.setattr(resending, "PAUSES_SECONDS", (0, 0))
    site.load(saying(content))
    bia = site.person()
    bia.say("hi")
    assert fail_late(bia, bia.received[0], 131056) == ["Hi"]
    assert bia.received[1].body == bia.received[0].body
    assert fail_late(bia, bia.received[0], 131056) == []
    assert statuses(bia) == ["sent"] and bia.history()[1]["externalId"] == bia.received[1].id
    assert fail_late(bia, bia.received[1], 131000) == ["Hi"]
    assert fail_late(bia, bia.received[2], 130429) == []
    assert statuses(bia) == ["failed"]


def test_what_was_refused_for_good_or_arrived_after_all_is_not_sent_again(site, monkeypatch):
    monkeypatch.setattr(resending, "PAUSES_SECONDS", (0,))
    site.load(TWO)
    bia = site.person()
    bia.say("hi")
    bia.report(bia.received[0], "failed", 131000)
    bia.report(bia.received[0], "delivered")
    assert fail_late(bia, bia.received[1], 131049) == []
    assert statuses(bia) == ["delivered", "failed"]


def report_during(site, request, status):
    item = {"id": "wamid.early", "status": status, "biz_opaque_callback_data": request.json["biz_opaque_callback_data"]}
    site.webhook(envelope({"metadata": {"phone_number_id": NUMBER}, "statuses": [item]}))


def test_a_status_may_beat_the_answer_to_its_send(site):
    site.load(PARROT)
    bia = site.person()
    site.meta.scripted[bia.phone].append(lambda request: report_during(site, request, "read"))
    assert bia.say("hi") == ["ready"]
    assert statuses(bia) == ["read"]


def test_a_send_with_no_answer_is_repeated_only_if_no_status_comes(site, monkeypatch):
    monkeypatch.setattr(delivery, "RECEIPT_WAIT_MS", 1_500)
    site.load(TWO)
    bia, rui = site.person(), site.person()
    site.meta.scripted[bia.phone].append(lambda request: report_during(site, request, "delivered") or HANG_UP)
    site.meta.scripted[rui.phone].append(HANG_UP)
    bia.send("hi")
    rui.send("hi")
    assert (bia.news(1), rui.news(2)) == (["two"], ["one", "two"])


def test_another_channel_cannot_report_on_a_message(site):
    site.load(PARROT, channels=[whatsapp(), whatsapp("700999")])
    bia = site.person()
    bia.say("hi")
    site.person(number="700999").report(Sent("wamid.other", "", bia.received[0].body), "read")
    assert statuses(bia) == ["sent"]


def test_a_loop_is_stopped_and_its_messages_are_kept(site, alerts, monkeypatch):
    monkeypatch.setattr(pace, "MAX_SESSION_MESSAGES", 3)
    site.load(PARROT)
    sent_alerts, robot = alerts(), site.person()
    assert [len(robot.say(str(number))) for number in range(6)] == [1, 1, 1, 0, 0, 0]
    assert [row["text"] for row in robot.history() if row["direction"] == "in"] == list("012345")
    assert sent_alerts() == ["loopStopped"] and site.person().say("hi") == ["ready"]
    assert redis.client().pttl(f"pace:{robot.session_id}") > 0
    redis.client().delete(f"pace:{robot.session_id}")
    assert robot.say("again") == ["heard again"]


@pytest.mark.parametrize(
    ("every_ms", "count", "per_session", "is_a_loop"),
    [
        (10, 900, 900, False),  # a burst
        (5, 60_000, 5, False),  # a load test
        (20_000, 1_000, 1_000, False),  # a person who goes on for hours
        (6_000, 70 * MINUTE_MS // 6_000, 5, True),
        (10, 2_001, 10**6, True),
    ],
)
def test_what_counts_as_a_loop(every_ms, count, per_session, is_a_loop):
    counted = pace.Pace()
    for number in range(count):
        counted.count(10**12 + number * every_ms, is_new_session=number % per_session == 0)
    assert counted.is_a_loop == is_a_loop
