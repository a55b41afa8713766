from django.db import connection
from django.test.utils import CaptureQueriesContext

from flowai.flows.models import Router
from helpdesk.models import Attendant, Queue


def board(books, **query):
    answer = books.client.get("/api/board", query)
    assert answer.status_code == 200, answer.text
    return answer.json()


def names(books, **query):
    return [ticket["contactName"] for ticket in board(books, **query)["tickets"]]


def fill(books):
    Attendant.objects.filter(user=books.ana).update(status="online", capacity=3)
    Attendant.objects.filter(user=books.caio).update(status="paused")
    books.ticket("03-10 08:00", "Held", assignee=books.ana, tags=["vip"])
    books.ticket("03-10 09:00", "José", sla_breached_at=60)
    books.ticket("03-10 10:00", "Urgent", priority=5)
    books.ticket("03-10 11:00", "Invoice", queue=books.billing)
    books.ticket("03-10 07:00", "Robot", kind="ai", queue=None, status="assigned")
    books.ticket("03-10 06:00", "Done", assignee=books.ana, closed_at=60, sla_breached_at=30)


def test_it_counts_only_what_is_open(books):
    fill(books)
    Queue.objects.filter(key="billing").update(hours={"mon": []})
    now = board(books)
    assert now["total"] == {
        "waiting": 3,
        "waitingSince": "2025-03-10T12:00:00Z",
        "assigned": 1,
        "breached": 1,
        "online": 1,
        "withAgent": 1,
    }
    keys = ("name", "waiting", "waitingSince", "assigned", "breached", "online", "isOpen")
    assert [[queue[key] for key in keys] for queue in now["queues"]] == [
        ["Billing", 1, "2025-03-10T14:00:00Z", 0, 0, 0, False],
        ["Support", 2, "2025-03-10T12:00:00Z", 1, 1, 1, True],
    ]
    team = [(each["name"], each["status"], each["openTickets"], each["capacity"]) for each in now["attendants"]]
    assert team == [("Ana", "online", 1, 3), ("Caio", "paused", 0, 5)]


def test_filters(books):
    fill(books)
    Router.objects.create(id="other")
    assert names(books) == ["Urgent", "José", "Invoice", "Held"]
    assert names(books, show="waiting", queueId="support") == ["Urgent", "José"]
    assert names(books, show="assigned") == names(books, assigneeId=books.ana.pk) == names(books, q="vip") == ["Held"]
    assert names(books, show="breached") == names(books, q="jose") == ["José"]
    assert names(books, q=f"#{board(books)['tickets'][0]['number']}") == ["Urgent"]
    assert names(books, show="ai") == ["Robot"]
    assert names(books, routerId="other") == []
    billing = board(books, routerId="shop", queueId="billing", limit=0)
    assert (billing["total"]["waiting"], billing["ticketCount"], billing["tickets"]) == (1, 1, [])
    assert [each["name"] for each in billing["queues"] + billing["attendants"]] == ["Billing", "Caio"]


def test_an_inactive_queue_is_listed_while_it_has_tickets(books):
    Queue.objects.update(is_active=False)
    books.ticket("03-10 09:00")
    assert [queue["name"] for queue in board(books)["queues"]] == ["Support"]


def test_its_queries_do_not_grow_with_tickets_queues_or_attendants(books):
    def queries():
        with CaptureQueriesContext(connection) as made:
            board(books)
        return len(made)

    fill(books)
    few = queries()
    for number in range(10):
        queue = Queue.objects.create(router=books.router, key=f"q{number}")
        books.ticket("03-10 09:00", queue=queue, assignee=books.hire(f"User{number}", queue))
    assert queries() == few
