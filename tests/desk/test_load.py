"""The assignment rules under a race, and what the desk and the journal cost."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from django.db import connection
from django.test.utils import CaptureQueriesContext

from helpdesk.models import Ticket, TicketEvent
from sessions_app.history.writer import write_batch
from sessions_app.models import UnwrittenEntry
from tests.desk.conftest import Office
from tests.support import inprocess
from tests.support.bots import DESK, PARROT, definition, question
from tests.support.waiting import eventually


def test_a_race_never_exceeds_a_capacity_or_assigns_twice(office, caplog):
    office.open(definition(DESK["blocks"][0], question("after", then="after")))
    team = [office.hire(f"A{number}", ["support", "billing"], capacity=2) for number in range(4)]
    people = [office.site.person() for _ in range(24)]

    def write():
        for person in people * 2:
            person.send("help")

    def work(member):
        chance = random.Random(member.id)
        while Ticket.objects.filter(status="closed").count() < 10:
            desk = member.go(chance.choice(["online", "online", "paused"])).get("/api/desk")
            answers = [member.act(ticket, "take") for ticket in desk["waiting"][:1]]
            for ticket in desk["mine"]:
                moves = [{"queueId": "billing"}, {"assigneeId": chance.choice(team).id}]
                action = chance.choice(["close", "messages", "transfer"])
                answers.append(member.act(ticket, action, text="Hi", **chance.choice(moves)))
            assert {answer.status for answer in answers} <= {200, 202, 409}
        member.go("online")
        connection.close()

    with ThreadPoolExecutor(5) as pool:
        for job in [pool.submit(write), *(pool.submit(work, member) for member in team)]:
            job.result()
    office.site.settle()

    holders = {}
    for event in TicketEvent.objects.order_by("id"):
        if event.kind == "assigned":
            assert holders.get(event.ticket_id) in (None, event.actor_id), "only its holder may pass a ticket on"
            holders[event.ticket_id] = event.data["assigneeId"]
            assert max(Counter(holders.values()).values()) <= 2
        elif event.kind in ("closed", "transferred"):
            holders.pop(event.ticket_id, None)
    assert holders == dict(Ticket.objects.filter(status="assigned").values_list("id", "assignee_id"))
    assert Ticket.objects.count() == len(people) and not UnwrittenEntry.objects.exists()
    assert "deadlock" not in caplog.text
    eventually(lambda: Ticket.objects.filter(status="assigned").count() == 8)


def test_the_desks_queries_do_not_grow_with_its_tickets(office, client):
    office.open()
    ana = office.hire("Ana", capacity=1).go("online")
    (bia, ticket), _ = office.caller(), office.caller()
    ana.act(ticket, "messages", text="Hi")
    client.force_login(ana.user)
    paths = ["/admin/desk/", "/api/desk", "/api/tickets", "/admin/helpdesk/ticket/", "/api/search?q=help"]
    paths += [f"/api/tickets/{ticket['id']}{path}" for path in ("", "/conversation", "/events")]

    def queries(path):
        with CaptureQueriesContext(connection) as captured:
            assert client.get(path).status_code == 200
        return len(captured)

    client.get(f"/api/tickets/{ticket['id']}")  # The first look at a flow version fills a cache.
    few = list(map(queries, paths))
    ana.attendant.capacity = 10
    ana.attendant.save(update_fields=["capacity"])
    for _ in range(20):
        office.site.person().send("help")
        bia.send("more")
        ana.act(ticket, "notes", text="note")
    office.site.settle()

    assert (list(map(queries, paths)), len(ana.mine())) == (few, 10)


def queries_to_write(site, count):
    """For one batch, in which that many contacts have had their first turn."""
    people = [site.person() for _ in range(count)]
    with inprocess.lane_workers():
        for person in people:
            person.send("help")
        eventually(lambda: all(person.received for person in people))
    with CaptureQueriesContext(connection) as captured:
        write_batch()
    return [query["sql"] for query in captured]


def test_a_batch_of_handoffs_costs_the_same_queries_as_one(idle_site):
    rule = {"id": "r", "queueId": "support", "conditions": [{"comparison": "exists"}]}
    Office(idle_site).open(sections={"distributionRules": [rule]})
    queries_to_write(idle_site, 1)
    assert len(queries_to_write(idle_site, 30)) == len(queries_to_write(idle_site, 1))
    assert Ticket.objects.count() == 32


def test_a_plain_turn_costs_the_helpdesk_nothing(idle_site):
    idle_site.load(PARROT)
    assert not any("helpdesk" in sql for sql in queries_to_write(idle_site, 2))
