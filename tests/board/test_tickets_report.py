from pathlib import Path

import pytest
from django.contrib.auth.models import Permission

from flowai.flows.models import Router
from helpdesk.models import Attendant
from helpdesk.reports import conversations, events, statuses, tickets


@pytest.fixture
def week(books):
    ana, caio, billing = books.ana, books.caio, books.billing
    answered = {"first_response_due_at": 120, "close_reason": "closed"}
    times = {"first_assigned_at": 30, "first_response_at": 60, "closed_at": 630}
    books.ticket("03-10 09:00", assignee=ana, rating=5, tags=["refund", "vip"], **answered | times)
    # It is already the 11th in UTC, and it closes on the 11th.
    times = {"first_assigned_at": 90, "first_response_at": 300, "closed_at": 3690, "sla_breached_at": 120}
    books.ticket("03-10 23:30", assignee=caio, queue=billing, rating=2, tags=["refund"], **answered | times)
    books.ticket("03-12 10:00", first_response_due_at=120, closed_at=45, close_reason="left")
    books.ticket("03-12 11:00", assignee=ana, first_assigned_at=0, first_response_at=30, first_response_due_at=120)
    books.ticket("03-12 23:59:59", queue=billing, first_response_due_at=120)
    # Opened before the period, and closed in it.
    times = {"first_assigned_at": 600, "first_response_at": 700, "closed_at": 1800}
    books.ticket("03-09 23:59:59", assignee=ana, rating=4, close_reason="closed", **times)
    # None of these counts.
    books.ticket("03-13 00:00", assignee=ana, first_assigned_at=999)
    books.ticket("03-11 09:00", kind="ai", queue=None, closed_at=50)
    books.ticket("03-11 09:00", router=Router.objects.create(id="other"), closed_at=50)
    return books


def test_the_totals(week):
    assert week.report("tickets")["total"] == {
        "key": None,
        "label": "Total",
        "opened": 5,
        "stillOpen": 2,
        "waitSeconds": 40,  # (30 + 90 + 0) / 3
        "firstResponseSeconds": 130,  # (60 + 300 + 30) / 3
        "abandonedPercent": 20.0,
        "slaMetPercent": 66.7,  # two met, one missed; the one who left and the one who waits have no outcome
        "closed": 4,
        "handlingSeconds": 1800,  # (600 + 3600 + 1200) / 3
        "csatPercent": 66.7,  # 5 and 4, against 2
        "ratings": 3,
    }


@pytest.mark.parametrize(
    ("by", "figure", "expected"),
    [
        ("day", "opened", {"2025-03-10": 2, "2025-03-11": 0, "2025-03-12": 3}),
        ("day", "closed", {"2025-03-10": 2, "2025-03-11": 1, "2025-03-12": 1}),
        ("day", "waitSeconds", {"2025-03-10": 60, "2025-03-11": None, "2025-03-12": 0}),
        ("week", "opened", {"2025-03-10": 5}),
        ("month", "closed", {"2025-03-01": 4}),
        ("hour", "opened", {f"{hour:02}:00": {9: 1, 10: 1, 11: 1, 23: 2}.get(hour, 0) for hour in range(24)}),
        ("queue", "slaMetPercent", {"Billing": 0, "Support": 100}),
        ("queue", "abandonedPercent", {"Billing": 0, "Support": 33.3}),
        ("attendant", "opened", {"Ana": 2, "Caio": 1, "No attendant": 2}),
        ("attendant", "handlingSeconds", {"Ana": 900, "Caio": 3600, "No attendant": None}),
        ("tag", "opened", {"refund": 2, "vip": 1, "No tag": 3}),
        ("tag", "csatPercent", {"refund": 50, "vip": 100, "No tag": 100}),
    ],
)
def test_a_split(week, by, figure, expected):
    assert week.column("tickets", figure, by=by) == expected


def test_filters_narrow_every_figure(week):
    def volume(**filters):
        total = week.report("tickets", **filters)["total"]
        return total["opened"], total["closed"]

    assert volume(queueId="billing") == (2, 1)
    assert volume(assigneeId=week.ana.pk) == (2, 2)
    assert volume(tag="refund", by="tag") == (2, 2)
    assert volume(tag="refund", queueId="support") == (1, 1)
    assert volume(tag="ref") == (0, 0)


def test_a_lost_contact_is_abandoned_only_before_a_reply(books):
    books.ticket("03-10 09:00", closed_at=99, close_reason="undeliverable")
    books.ticket("03-10 09:00", closed_at=99, close_reason="windowClosed", first_response_at=5)
    assert books.report("tickets")["total"]["abandonedPercent"] == 50


def test_a_ticket_with_a_closing_target_has_no_sla_outcome_until_it_closes(books):
    books.ticket("03-10 09:00", first_response_at=5, first_response_due_at=60, resolution_due_at=600)
    books.ticket("03-11 09:00", first_response_at=5, resolution_due_at=600, closed_at=500)
    books.ticket("03-12 09:00", first_response_at=5, closed_at=500)
    assert list(books.column("tickets", "slaMetPercent").values()) == [None, 100, None]


def test_with_no_data_counts_are_zero_and_averages_are_absent(books):
    total = books.report("tickets")["total"]
    assert {key for key, value in total.items() if value == 0} == {"opened", "stillOpen", "closed", "ratings"}
    assert set(total.values()) == {0, None, "Total"}
    assert books.report("tickets", by="tag")["results"] == books.report("events")["results"] == []
    assert books.report("conversations")["total"]["withoutPersonPercent"] is None


def test_a_day_on_which_the_clocks_go_back_has_25_hours(books):
    Router.objects.update(timezone="America/New_York")
    for moment in ("11-02 00:59", "11-02 01:00", "11-03 01:59", "11-03 02:00"):
        books.ticket(moment)
    assert books.column("tickets", "opened", start="2025-11-02", end="2025-11-02") == {"2025-11-02": 2}


@pytest.mark.parametrize(
    ("query", "blamed"),
    [
        ({"routerId": "nowhere"}, "routerId"),
        ({"routerId": "a\0"}, "routerId"),
        ({"start": "2025-02-30"}, "start"),
        ({"start": "2025-03-13"}, "end"),
        ({"start": "2020-01-01"}, "end"),
        ({"start": "9999-12-31", "end": "9999-12-31"}, "start"),
        ({"by": "colour"}, "by"),
        ({"assigneeId": "9" * 30}, "assigneeId"),
        ({"tag": "a\0"}, "tag"),
    ],
)
def test_a_bad_query_names_its_fault(books, query, blamed):
    for name in ("tickets", "tickets.csv"):
        answer = books.ask(name, **query)
        assert answer.status_code == 400
        assert blamed in answer.json()


def test_attendants_and_builders_see_neither_board_nor_reports(books):
    names = ("tickets", "attendants", "conversations", "events")
    paths = ["/admin/board/", "/api/board", "/api/reports/ticket-list.csv"]
    paths += [
        f"/{place}".replace("*", name)
        for place in ("admin/reports/*/", "api/reports/*", "api/reports/*.csv")
        for name in names
    ]
    for client, status in ((books.client, 200), (books.sign_in("attendant"), 403), (books.sign_in("builder"), 403)):
        assert {client.get(path, {"routerId": "shop"}).status_code for path in paths} == {status}


def test_an_attendant_who_is_given_the_reports_counts_only_their_queues(week):
    week.client = week.sign_in("attendant")
    week.client.user.user_permissions.add(Permission.objects.get(codename="view_reports"))
    Attendant.objects.create(user=week.client.user).queues.add(week.billing)
    assert week.column("tickets", "opened", by="queue") == {"Billing": 2}


def test_the_manual_has_every_definition():
    manual = (Path(__file__).parents[2] / "docs/supervising.md").read_text()
    for report in (
        tickets.TicketsReport,
        statuses.StatusesReport,
        conversations.ConversationsReport,
        events.EventsReport,
    ):
        for figure in report.figures:
            assert f"| {figure.label} | `{figure.key}` | {figure.definition} |" in manual
