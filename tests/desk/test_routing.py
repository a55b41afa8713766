import pytest

from flowai.base import redis
from flowai.base.clock import now_ms
from flowai.base.ids import new_id
from flowai.engine.effects import CloseTicket, OpenTicket
from helpdesk import attendants
from helpdesk.models import Queue, StatusPeriod
from sessions_app.history.entries import Entry
from sessions_app.history.writer import JOURNAL
from sessions_app.models import UnwrittenEntry
from tests.support.bots import DESK, THROW, definition, question, step

SAVE = {"type": "setContextVariable", "variable": "topic", "value": "{{input}}"}


def rule(source, value, queue="billing", **fields):
    conditions = [{"source": source, "comparison": "equals", "values": [value]}]
    return {"id": f"{source} {value}", "conditions": conditions, "queueId": queue} | fields


def handoff(**fields):
    desk = step("desk", "One moment", "after", type="humanAttendance", inputActions=[SAVE], **fields)
    return definition(desk, question("after"))


def journal(site, ticket, *effects):
    place = {"router_id": "shop", "session_id": ticket["sessionId"], "chat_id": ticket["chatId"]}
    redis.client().xadd(JOURNAL, {"entry": Entry(at=now_ms(), channel_id=1, effects=list(effects), **place).encode()})
    site.settle()
    assert not UnwrittenEntry.objects.exists()
    return site.rows("/api/tickets")


def test_the_first_matching_rule_picks_the_queue_and_the_default_takes_the_rest(office):
    rules = [
        rule("{{channel.type}}", "webchat"),
        rule("{{contact.name}}", "Vip", "support", priority=9),
        rule("{{topic}}", "cobranca"),
    ]
    office.open(handoff(), sections={"distributionRules": rules})

    calls = [office.caller(text, name) for text, name in [("Cobrança", "Bia"), ("cobrança", "Vip"), ("hi", "Bia")]]

    assert [(t["queueId"], t["priority"]) for _, t in calls] == [("billing", 0), ("support", 9), ("support", 0)]
    assert calls[0][0].session()["helpdesk"]["queueId"] == "billing"


def test_a_preset_queue_comes_before_the_rules(office):
    office.open(handoff(queueId="support"), sections={"distributionRules": [rule("{{channel.type}}", "whatsapp")]})
    assert office.caller()[1]["queueId"] == "support"


def test_a_frozen_session_goes_to_its_own_queue_and_shows_its_cause(office):
    queues = [{"id": "support"}, {"id": "broken", "takesFrozen": True, "pickupOnly": True}]
    office.open(definition(step("a", title="Checkout", inputActions=[THROW])), sections={"queues": queues})
    ana = office.hire("Ana", ["support", "broken"]).go("online")

    ticket = ana.get(f"/api/tickets/{office.caller()[1]['id']}")

    assert (ticket["queueId"], ticket["status"], ticket["cause"]["blockName"]) == ("broken", "waiting", "Checkout")
    assert "broken on purpose" in ticket["cause"]["message"]


def test_tickets_go_by_priority_then_age_as_seats_free(office):
    office.open(handoff(), sections={"distributionRules": [rule("{{input}}", "urgent", "support", priority=5)]})
    old, new, urgent = (office.caller(text)[1] for text in ("hi", "hi", "urgent"))
    ana = office.hire("Ana", capacity=1).go("paused")
    assert ana.mine() == []

    ana.go("online")
    for ticket in (urgent, old, new):
        assert ana.mine() == [ticket["number"]]
        ana.act(ticket, "close")


def test_the_attendant_with_the_fewest_tickets_goes_first_and_then_the_longest_idle(office):
    office.open()
    ana, leo = office.hire("Ana").go("online"), office.hire("Leo").go("online")
    office.hire("Eva", ["billing"]).go("online")
    first, second = office.caller()[1], office.caller()[1]
    assert (ana.mine(), leo.mine()) == ([first["number"]], [second["number"]])

    leo.act(second, "close")
    ana.act(first, "close")
    third = office.caller()[1]

    assert (ana.mine(), leo.mine()) == ([], [third["number"]])


def test_a_pick_up_only_queue_waits_to_be_taken_within_capacity(office):
    office.open(pickupOnly=True)
    ana, leo = office.hire("Ana", capacity=1).go("online"), office.hire("Leo")
    first, second = office.caller()[1], office.caller()[1]
    assert ana.mine() == []

    assert ana.act(first, "take").body["assigneeId"] == ana.id
    assert ana.act(second, "take").body["code"] == "atCapacity"
    assert leo.act(first, "take").body["code"] == "notYours"
    assert office.hire("Sol", role="supervisor").act(first, "take").body["assigneeName"] == "Sol"


def test_a_transfer_keeps_the_tickets_age_and_the_session_with_a_person(office):
    office.open()
    ana, eva = office.hire("Ana").go("online"), office.hire("Eva", ["billing"], capacity=1)
    (bia, old), (_, new) = office.caller(), office.caller()
    for ticket in (new, old):
        assert ana.act(ticket, "transfer", queueId="billing", note="Refund").status == 200

    eva.go("online")

    assert (eva.mine(), office.reread(old)["openedAt"]) == ([old["number"]], old["openedAt"])
    assert (bia.session()["mode"], bia.session()["helpdesk"]["queueId"], bia.news()) == ("human", "billing", [])
    assert office.trail(old) == ["opened", "assigned", "noted", "transferred", "assigned"]


def test_an_attendant_whose_desk_is_gone_goes_offline_and_flows_can_tell(office):
    always = "staffed={{queue.support.staffed}} open={{queue.support.open}}"
    office.open(definition(question("a", always, "a")))
    ana, bia = office.hire("Ana").go("online"), office.site.person()
    attendants.sign_off_absent()
    assert bia.say("hi") == ["staffed=true open=true"]

    redis.client().delete(attendants.presence_key(ana.id))
    attendants.sign_off_absent()

    assert bia.say("hi") == ["staffed=false open=true"]
    online, offline = StatusPeriod.objects.order_by("id")
    assert (online.status, online.ended_at, offline.ended_at) == ("online", offline.started_at, None)


@pytest.mark.parametrize("capacity, status", [(1, "assigned"), (0, "waiting")])
def test_a_preset_attendant_gets_the_ticket_if_they_have_room(office, capacity, status):
    office.open()
    eva, (_, earlier) = office.hire("Eva", ["billing"], capacity), office.caller()
    opening = OpenTicket(ticket_id=new_id(), kind="human", assignee_id=eva.id, summary="Wants a refund")

    ticket = journal(office.site, earlier, CloseTicket(ticket_id=earlier["id"], reason="handoff"), opening)[-1]

    assert (ticket["status"], ticket["summary"]) == (status, "Wants a refund")
    assert eva.mine() == [ticket["number"]] * capacity


def test_the_journal_never_fails_on_a_ticket(office):
    office.open(DESK)
    _, earlier = office.caller()
    Queue.objects.update(is_active=False)
    opening = OpenTicket(ticket_id=new_id(), kind="human", queue_id="gone", assignee_id=999, error_id=new_id())

    tickets = journal(office.site, earlier, opening, opening, CloseTicket(ticket_id=new_id(), reason="x" * 99))

    assert [(t["closeReason"], t["queueId"]) for t in tickets] == [("superseded", "support"), ("", "default")]


def test_an_ai_ticket_is_on_no_list_and_a_supervisor_can_close_it(office):
    office.open()
    ana, sol, (_, human) = office.hire("Ana"), office.hire("Sol", role="supervisor"), office.caller()
    ticket = journal(office.site, human, OpenTicket(ticket_id=new_id(), kind="ai"))[-1]

    assert (ticket["queueId"], sol.get("/api/desk")["waitingCount"]) == (None, 1)
    assert ana.act(ticket, "close").status == 404
    assert sol.act(ticket, "messages", text="Hi").body["code"] == "withAgent"
    assert sol.act(ticket, "close").body["status"] == "closed"
