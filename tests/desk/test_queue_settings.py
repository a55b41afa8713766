from datetime import UTC, datetime, timedelta

import pytest

from helpdesk.models import ABANDONED, Ticket
from tests.desk.conftest import hours_ago
from tests.support import bots

MINUTE = 60_000
WAITING = "Ticket {{ticket.number}}, place {{ticket.position}}"


def test_nothing_happens_by_itself_unless_it_is_set(office):
    office.open()
    ana = office.hire("Ana").go("online")
    (bia, answered), (_, ignored) = office.caller(), office.caller()
    ana.act(answered, "messages", text="Hi")

    office.pass_minutes(10_000)

    assert (bia.greeting, bia.news()) == (["One moment"], ["Hi"])
    assert ana.mine() == [answered["number"], ignored["number"]]


def test_only_those_who_wait_are_told_their_number_and_place(office):
    office.open(waitingMessage=WAITING)
    office.hire("Ana", capacity=1).go("online")

    (served, _), (first, one), (second, two) = (office.caller() for _ in range(3))
    late, _ = office.caller(timestamp=hours_ago(25))

    assert (served.greeting + served.news(), late.greeting + late.news()) == (["One moment"], ["One moment"])
    assert (first.greeting + first.news())[1:] == [f"Ticket {one['number']}, place 1"]
    assert (second.greeting + second.news(2 - len(second.greeting)))[1:] == [f"Ticket {two['number']}, place 2"]


def test_on_a_holiday_the_queue_is_shut_and_says_so(office):
    days = [f"{datetime.now(UTC) + timedelta(days=offset):%m-%d}" for offset in (-1, 0, 1)]
    flow = bots.definition(bots.step("desk", "open={{queue.support.open}}", type="humanAttendance"))
    office.open(flow, holidays=days, outOfHoursMessage="Back soon, {{contact.name}}", waitingMessage=WAITING)

    bia, _ = office.caller()

    assert bia.greeting + bia.news(2 - len(bia.greeting)) == ["open=false", "Back soon, Bia"]


def test_a_word_leaves_the_line_but_not_a_conversation(office):
    office.open(leaveWords=["não"], surveyQuestion="Rate us")
    (bia, left), (leo, served) = office.caller(), office.caller()
    office.hire("Ana").act(served, "take")

    assert (bia.say(" NAO! "), leo.say("não")) == (["Back from ticket support"], [])
    assert [ticket.number for ticket in Ticket.objects.filter(ABANDONED)] == [left["number"]]


def test_an_unanswered_ticket_goes_to_someone_else(office):
    office.open(returnAfterMs=5 * MINUTE)
    ana = office.hire("Ana").go("online")
    (_, ignored), (bia, answered) = office.caller(), office.caller()
    ana.act(answered, "messages", text="Hi")
    office.pass_minutes(4)
    assert len(ana.mine()) == 2

    office.pass_minutes(2)
    assert (ana.mine(), office.reread(ignored)["status"]) == ([answered["number"]], "waiting")
    assert office.hire("Leo").go("online").mine() == [ignored["number"]]

    bia.say("so?")
    office.pass_minutes(6)
    assert office.trail(answered)[-2:] == ["returned", "assigned"]


def test_a_silent_contact_is_warned_and_then_closed(office):
    office.open(silenceWarning="Still there?", silenceWarningMs=5 * MINUTE, silenceCloseMs=2 * MINUTE)
    ana, (bia, ticket), (leo, other) = office.hire("Ana"), office.caller(), office.caller()
    for each in (ticket, other):
        ana.act(each, "messages", text="Hi")

    office.pass_minutes(4)
    assert bia.news() == ["Hi"]
    office.pass_minutes(2)
    assert (bia.news(), leo.say("yes")) == (["Still there?"], ["Hi", "Still there?"])
    office.pass_minutes(3)

    assert (office.reread(ticket)["closeReason"], office.reread(other)["status"]) == ("silent", "assigned")
    assert bia.news() == ["Back from ticket support"]


def test_a_snooze_stops_the_clocks_and_ends_by_time_or_by_a_message(office):
    office.open(returnAfterMs=5 * MINUTE)
    ana = office.hire("Ana").go("online")
    (_, by_time), (bia, by_message) = office.caller(), office.caller()
    for ticket in (by_time, by_message):
        ana.act(ticket, "snooze", until=(datetime.now(UTC) + timedelta(hours=1)).isoformat())

    office.pass_minutes(59)
    bia.say("hello")
    assert [bool(office.reread(ticket)["snoozedUntil"]) for ticket in (by_time, by_message)] == [True, False]
    office.pass_minutes(2)

    assert [office.reread(by_time)[name] for name in ("snoozedUntil", "unread", "assigneeId")] == [None, 1, ana.id]


def test_closing_can_require_a_tag(office):
    office.open(requiresTag=True)
    ana, (_, ticket) = office.hire("Ana"), office.caller()
    assert ana.act(ticket, "close").body["code"] == "tagRequired"
    assert ana.act(ticket, "close", tags=["refund"]).body["tags"] == ["refund"]


@pytest.mark.parametrize("answer, rating, thanks", [("4", 4, ["Thanks"]), ("whatever", None, [])])
def test_a_score_is_asked_for_before_the_flow_goes_on(office, answer, rating, thanks):
    office.open(surveyQuestion="Rate us", surveyThanks="Thanks")
    ana, (bia, ticket) = office.hire("Ana"), office.caller()
    ana.act(ticket, "messages", text="Solved")
    ana.act(ticket, "close")

    assert bia.news() == ["Solved", "Rate us"]
    assert bia.say(answer) == [*thanks, "Back from ticket support"]
    assert office.reread(ticket)["rating"] == rating


def test_each_sla_target_is_breached_once_and_only_if_it_is_missed(office):
    office.open(slaFirstResponseMs=5 * MINUTE, slaResolutionMs=60 * MINUTE)
    ana, (_, quick), (_, slow) = office.hire("Ana"), office.caller(), office.caller()
    ana.act(quick, "messages", text="Hi")

    office.pass_minutes(6)
    assert [bool(office.reread(ticket)["slaBreachedAt"]) for ticket in (quick, slow)] == [False, True]
    office.pass_minutes(60)

    assert [office.trail(ticket).count("breached") for ticket in (quick, slow)] == [1, 1]


@pytest.mark.parametrize(
    "sections, path",
    [
        ({"queues": [{"id": "a", "hours": {"mon": ["9-18"]}}]}, "queues[0].hours.mon[0]"),
        ({"queues": [{"id": "a", "holidays": ["31/12"]}]}, "queues[0].holidays[0]"),
        ({"queues": [{"id": "a", "silenceWarning": "Hello?"}]}, "queues[0].silenceWarningMs"),
        ({"queues": [{"id": id, "takesFrozen": True} for id in "ab"]}, "queues[1].takesFrozen"),
        ({"distributionRules": [{"id": "r", "queueId": "nowhere"}]}, "distributionRules[0].queueId"),
    ],
)
def test_a_mistake_in_the_bot_file_is_named_by_its_path(idle_site, sections, path):
    answer = idle_site.api("POST", "/api/bots", bots.bot_file(bots.DESK, **sections))
    assert (answer.status, [error["path"] for error in answer.body["errors"]]) == (400, [path])
