"""History reaches PostgreSQL exactly once and in order, and one bad row never blocks the others."""

import asyncio
from collections import Counter

import pytest
from django.db import OperationalError, connection

from flowai.base import redis
from flowai.engine.effects import TrackEvent
from flowai.engine.messages import Sender
from flowai.gateways.botfile import snapshot_of
from flowai.gateways.models import Channel
from flowai.gateways.registry import line_from
from sessions_app.history import hooks, writer
from sessions_app.history.contacts import Reception, introduce
from sessions_app.models import Contact, Message, RunTrace, TrackedEvent, UnwrittenEntry
from sessions_app.pipeline import delivery
from tests.support.bots import DESK, NUMBER, PARROT, definition, question, step
from tests.support.inprocess import history_writer, lane_workers
from tests.support.servers import HANG_UP
from tests.support.site import envelope
from tests.support.waiting import eventually

TRACK = {"type": "trackEvent", "category": "said", "action": "{{input}}"}
TRACKING = definition(question("ask", "heard {{input}}", "ask", inputActions=[TRACK]))


def texts():
    return list(Message.objects.order_by("position").values_list("text", flat=True))


def talk_with_no_writer(site, *said):
    bia = site.person()
    with lane_workers():
        for text in said:
            bia.send(text)
        eventually(lambda: len(bia.received) == len(said) and not redis.client().exists("ready:outbox"))
    return bia


def test_a_turn_leaves_its_messages_and_its_trace(site):
    site.load(PARROT)
    bia = site.person()
    bia.say("hi", id="wamid.first")
    received, sent = bia.history()
    assert (received["direction"], received["text"], received["externalId"]) == ("in", "hi", "wamid.first")
    assert (sent["direction"], sent["status"], sent["externalId"]) == ("out", "sent", bia.received[0].id)
    trace = RunTrace.objects.get()
    assert trace.event_id == received["id"] and '"first"' in trace.steps


def test_a_writer_that_dies_after_its_commit_writes_nothing_twice(idle_site, monkeypatch):
    idle_site.load(TRACKING)
    talk_with_no_writer(idle_site, "a", "b")
    with monkeypatch.context() as dying, pytest.raises(ZeroDivisionError):
        dying.setattr(redis.client(), "xtrim", lambda *args, **options: 1 / 0)
        writer.write_batch()
    assert redis.client().xlen(writer.JOURNAL)
    writer.write_batch()
    assert texts() == ["a", "heard a", "b", "heard b"]
    assert (TrackedEvent.objects.count(), UnwrittenEntry.objects.count()) == (2, 0)
    assert not redis.client().xlen(writer.JOURNAL)


def test_a_writer_that_loses_the_database_midway_loses_nothing(idle_site, monkeypatch):
    def lose_database(entry, effect):
        raise OperationalError

    idle_site.load(TRACKING)
    talk_with_no_writer(idle_site, "a")
    with monkeypatch.context() as outage, pytest.raises(OperationalError):
        outage.setitem(hooks.EFFECT_HANDLERS, TrackEvent, [lose_database])
        writer.write_batch()
    assert texts() == []
    writer.write_batch()
    assert (texts(), TrackedEvent.objects.count()) == (["a", "heard a"], 1)


def test_a_bad_record_is_set_aside_and_its_neighbours_are_written(idle_site, monkeypatch):
    def refuse_b(entry, effect):
        assert effect.action != "b"

    monkeypatch.setitem(hooks.EFFECT_HANDLERS, TrackEvent, [*hooks.EFFECT_HANDLERS[TrackEvent], refuse_b])
    idle_site.load(TRACKING)
    redis.client().xadd(writer.JOURNAL, {"entry": "not even JSON"})
    talk_with_no_writer(idle_site, "a", "b", "c")
    writer.write_batch()
    assert texts() == ["a", "heard a", "b", "heard b", "c", "heard c"]
    assert sorted(TrackedEvent.objects.values_list("action", flat=True)) == ["a", "c"]
    garbage, refused = UnwrittenEntry.objects.order_by("id")
    assert garbage.entry == "not even JSON" and '"action":"b"' in refused.entry


def test_text_that_postgresql_cannot_hold_is_still_answered_and_stored(site):
    site.load(TRACKING)
    bia = site.person(name="Bi\0a \ud83d")
    assert bia.say("a\0b \\u0000 \ud83d") == ["heard a\0b \\u0000 \ufffd"]
    assert texts() == ["a\ufffdb \\u0000 \ufffd", "heard a\ufffdb \\u0000 \ufffd"]
    assert Contact.objects.get().name == "Bi\ufffda \ufffd"
    assert not UnwrittenEntry.objects.exists()


def test_a_journal_that_starts_again_with_smaller_ids_is_not_skipped(idle_site):
    idle_site.load(PARROT)
    talk_with_no_writer(idle_site, "before")
    writer.write_batch()
    talk_with_no_writer(idle_site, "after")
    entries = redis.client().xrange(writer.JOURNAL)
    redis.client().flushall()
    for number, (_, fields) in enumerate(entries, 1):
        redis.client().xadd(writer.JOURNAL, fields, id=f"{number}-0")
    writer.write_batch()
    assert texts() == ["before", "ready", "after", "ready"]


def test_a_new_session_sees_what_the_last_one_remembered_while_history_lags(idle_site):
    remember = {"type": "setContactContext", "key": "last", "value": "{{input}}"}
    said = {"type": "setContextVariable", "variable": "before", "value": "{{contact.context.last}}"}
    idle_site.load(definition(step("end", "[{{before}}]", type="endAttendance", inputActions=[said, remember])))
    bia = idle_site.person()
    with lane_workers():
        bia.send("one")
        bia.send("two")
        eventually(lambda: bia.received)
        with history_writer():
            assert bia.news(2) == ["[]", "[one]"]


def test_a_session_that_expires_with_its_ticket_open_starts_again_on_the_ticket(site):
    site.load(DESK)
    bia = site.person()
    bia.say("help")
    (ticket,) = bia.tickets()
    redis.client().delete(f"session:{bia.session_id}")

    assert bia.say("anyone?") == []
    assert bia.session()["helpdesk"] == {"ticketId": ticket["id"], "queueId": "default"}
    site.post(f"/api/tickets/{ticket['id']}/close")
    assert (bia.news(), bia.session()) == ([], None)
    assert bia.say("hi") == ["One moment"]


def test_a_send_that_got_no_answer_is_not_repeated_once_its_status_has_come_though_history_lags(idle_site, monkeypatch):
    def report_and_hang_up(request):
        status = {
            "id": "wamid.lost",
            "status": "sent",
            "biz_opaque_callback_data": request.json["biz_opaque_callback_data"],
        }
        idle_site.webhook(envelope({"metadata": {"phone_number_id": NUMBER}, "statuses": [status]}))
        return HANG_UP

    monkeypatch.setattr(delivery, "RECEIPT_WAIT_MS", 50)
    idle_site.load(PARROT)
    bia = idle_site.person()
    idle_site.meta.scripted[bia.phone].append(report_and_hang_up)
    with lane_workers():
        bia.send("hi")
        bia.send("next")
        assert eventually(lambda: bia.received)[0].text == "heard next"


def test_meeting_a_contact_reads_no_other_contacts_rows_on_a_plan_made_for_new_tables(idle_site):
    with connection.cursor() as cursor:
        # As on a new installation, whatever PostgreSQL has learnt from earlier tests.
        cursor.execute("TRUNCATE sessions_app_contact CASCADE")
        cursor.execute("DELETE FROM pg_statistic WHERE starelid::regclass::text LIKE 'sessions_app_c%'")
    rows_read = "SELECT relname, seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE idx_scan > 0"

    async def meet(reception, numbers):
        for number in numbers:
            sender = Sender(phone=f"5511{number}", user_id=f"BR.{number}")
            await reception.meet(introduce(line, f"wa-{number}", sender))

    async def measure():
        reception = Reception()
        await meet(reception, range(300))
        async with reception._connection.transaction():
            before = Counter(dict(await (await reception._connection.execute(rows_read)).fetchall()))
            await meet(reception, [7, 300])
            after = Counter(dict(await (await reception._connection.execute(rows_read)).fetchall()))
        await reception.aclose()
        return after - before

    idle_site.load(PARROT)
    line = line_from("shop", snapshot_of(Channel.objects.get(type="whatsapp")))
    read = asyncio.run(measure())
    assert 0 < read.total() < 50, read
