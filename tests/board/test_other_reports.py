from datetime import timedelta

from django.utils import timezone

from flowai.engine.effects import OpenTicket
from helpdesk.models import StatusPeriod
from helpdesk.reports.journal import count_conversations
from helpdesk.reports.models import Conversation
from sessions_app.history.entries import Entry
from sessions_app.models import TrackedEvent
from tests.board.conftest import at
from tests.support.bots import definition, question, step

HOUR = 3600


def spend(user, status, start, end):
    StatusPeriod.objects.create(attendant_id=user.pk, status=status, started_at=at(start), ended_at=end and at(end))


def hours(report):
    keys = ("onlineSeconds", "pausedSeconds", "offlineSeconds")
    return {
        row["label"]: [row[key] and row[key] / HOUR for key in keys] for row in [*report["results"], report["total"]]
    }


def test_status_time_is_cut_at_both_ends_of_the_period(books):
    spend(books.ana, "paused", "03-09 08:00", "03-09 22:00")
    spend(books.ana, "online", "03-09 22:00", "03-10 02:00")
    spend(books.ana, "paused", "03-10 02:00", "03-10 02:30")
    spend(books.ana, "offline", "03-10 02:30", "03-12 23:00")
    spend(books.ana, "online", "03-12 23:00", "03-13 05:00")
    spend(books.ana, "offline", "03-13 05:00", None)
    spend(books.caio, "paused", "03-01 00:00", None)
    assert hours(books.report("attendants")) == {"Ana": [3, 0.5, 68.5], "Caio": [0, 72, 0], "Total": [3, 72.5, 68.5]}
    assert hours(books.report("attendants", queueId="billing"))["Total"] == [0, 72, 0]
    assert hours(books.report("attendants", assigneeId=books.ana.pk))["Total"] == [3, 0.5, 68.5]


def test_a_status_that_still_lasts_counts_until_now_and_not_into_the_future(books):
    now = timezone.now()
    StatusPeriod.objects.create(attendant_id=books.ana.pk, status="online", started_at=now - timedelta(hours=2))

    def online(first, last):
        days = {"start": now.date() + timedelta(days=first), "end": now.date() + timedelta(days=last)}
        return books.report("attendants", **days)["total"]["onlineSeconds"]

    assert 2 * HOUR <= online(-2, 5) <= 2 * HOUR + 1 + (timezone.now() - now).total_seconds()
    assert online(2, 5) == 0


def test_someone_who_has_left_the_queues_is_listed_where_they_closed_tickets(books):
    gone = books.hire("Duda")
    books.hire("Elsewhere")
    books.ticket("03-10 09:00", assignee=gone, closed_at=60)
    assert list(books.column("attendants", "onlineSeconds")) == ["Ana", "Caio", "Duda"]


def test_tracked_events(books):
    bia, leo = books.chat(), books.chat()
    for chat, category, action, moment in [
        (bia, "menu", "orders", "03-10 00:00"),
        (bia, "menu", "orders", "03-10 23:00"),
        (leo, "menu", "orders", "03-12 09:00"),
        (leo, "menu", "returns", "03-12 09:00"),
        (leo, "bought", "", "03-12 09:00"),
        (leo, "bought", "", "03-13 00:00"),
    ]:
        TrackedEvent.objects.create(
            router=books.router, chat=chat, flow_id="main", category=category, action=action, created_at=at(moment)
        )
    report = books.report("events")
    rows = [(row["label"], row["events"], row["chats"]) for row in [*report["results"], report["total"]]]
    assert rows == [("menu: orders", 3, 2), ("bought", 1, 1), ("menu: returns", 1, 1), ("Total", 5, 2)]
    assert books.column("events", "events", by="category") == {"menu": 4, "bought": 1}
    assert books.column("events", "chats", by="flow") == {"main": 2}
    assert list(books.column("events", "events", by="day").values()) == [2, 0, 3]


def entry(chat, starts=False, opens=None):
    effects = [OpenTicket(ticket_id="t", kind=opens)] if opens else []
    moment = int(at("03-10 23:00").timestamp() * 1000)
    return Entry(
        at=moment,
        channel_id=chat.channel_id,
        router_id="shop",
        chat_id=str(chat.id),
        starts_conversation=starts,
        effects=effects,
    )


def test_a_ticket_marks_the_conversation_that_opened_it_however_the_journal_is_batched(books):
    bia, leo = books.chat(), books.chat()
    journal = [entry(bia, starts=True), entry(leo, starts=True, opens="ai"), entry(bia, starts=True)]
    journal += [entry(bia, opens="ai"), entry(bia, opens="human"), entry(bia, starts=True)]
    for cut in range(len(journal)):
        Conversation.objects.all().delete()
        count_conversations(journal[:cut], [])
        count_conversations(journal[cut:], [])
        marks = list(Conversation.objects.order_by("id").values_list("had_agent", "had_person"))
        assert marks == [(False, False), (True, False), (True, True), (False, False)]
    figures = {"conversations": 4, "withoutPersonPercent": 75, "flowOnly": 2, "withAgent": 1, "withPerson": 1}
    assert books.report("conversations")["results"][0] == {"key": "2025-03-10", "label": "2025-03-10"} | figures
    assert books.column("conversations", "conversations", by="channel") == {"Web chat site": 4}


def test_a_plain_turn_costs_no_query(books, django_assert_num_queries):
    plain = entry(books.chat())
    with django_assert_num_queries(0):
        count_conversations([plain], [])


def test_real_sessions_are_counted_once_each(site):
    site.load(definition(question("ask", "Hi", "desk"), step("desk", type="humanAttendance")))
    helped, served = site.person(), site.person()
    helped.say("hello")
    for text in ("hello", "a person, please", "anyone?"):
        served.say(text)
    total = site.get("/api/reports/conversations?routerId=shop")["total"]
    assert (total["conversations"], total["withPerson"], total["withoutPersonPercent"]) == (2, 1, 50)
