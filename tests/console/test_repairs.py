import threading
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from flowai.base import redis
from sessions_app import commands
from sessions_app.console import repairs
from sessions_app.console.models import RepairItem, SessionChange
from sessions_app.models import PendingCommand
from tests.console.support import shop
from tests.support.bots import APOLOGY, definition, question
from tests.support.meta import refusal
from tests.support.waiting import eventually


def test_a_whole_incident_is_resumed_and_each_contact_answered_once(outage):
    people = outage.freeze(25)
    outage.end()

    assert outage.repair() == {"resumed": 25}

    assert [person.news() for person in people] == [[f"Order {number} is shipped"] for number in range(25)]
    assert outage.incidents() == [] and outage.site.rows("/api/sessions/frozen") == []
    assert [ticket["status"] for ticket in people[0].tickets()] == ["closed"]
    assert SessionChange.objects.filter(username="boss", action="retry", repair__isnull=False).count() == 25


def test_with_the_api_still_down_they_freeze_again_and_the_result_says_so(outage):
    people = outage.freeze(3)
    repair_id = outage.start_repair()

    assert outage.finish(repair_id) == {"refroze": 3}

    results = outage.site.rows(f"/api/repairs/{repair_id}/results?outcome=refroze")
    assert {(row["sessionId"], row["detail"]) for row in results} == {
        (person.session_id, "The server answered HTTP 503.") for person in people
    }
    assert [(i["frozen"], i["affected"], i["failedRepairs"]) for i in outage.incidents()] == [(3, 3, 3)]
    outage.end()
    assert outage.repair() == {"resumed": 3}
    assert people[2].news() == [APOLOGY, "Order 2 is shipped"]


def test_a_repair_halts_when_its_first_sessions_all_freeze_again(outage):
    people = outage.freeze(12)
    repair_id = outage.start_repair()

    assert outage.finish(repair_id) == {"refroze": 5, "stopped": 7}

    reason = outage.site.get(f"/api/repairs/{repair_id}")["haltReason"]
    assert reason == "The first 5 sessions all froze again: The server answered HTTP 503."
    assert sorted(person.news() for person in people) == [[]] * 7 + [[APOLOGY]] * 5
    outage.end()
    assert outage.repair() == {"resumed": 12}


def test_one_session_that_comes_through_keeps_a_repair_going(outage):
    outage.freeze(8)
    answers = iter([200])
    outage.api.answer = lambda request: (next(answers, 503), {})
    repair_id = outage.start_repair()

    assert outage.finish(repair_id) == {"resumed": 1, "refroze": 7}
    assert outage.site.get(f"/api/repairs/{repair_id}")["haltReason"] is None


def test_a_selection_is_resumed_at_a_block_or_deleted(outage):
    moved, deleted, untouched = outage.freeze(3)

    body = {"sessionIds": [moved.session_id], "currentBlockId": "other", "variables": {"note": "again"}}
    assert outage.repair(**body) == {"resumed": 1}
    repair = outage.site.post("/api/repairs", {"action": "delete", "sessionIds": [deleted.session_id, "nobody"]})

    assert (outage.finish(repair["id"]), repair["ignored"]) == ({"deleted": 1}, ["nobody"])
    assert (moved.news(), deleted.news(), untouched.news()) == (["Hello again"], [], [])
    assert deleted.session() is None and untouched.session()["frozenByError"]


def test_attended_sessions_and_closed_windows_are_left_out(outage):
    attended, plain = outage.freeze(2)
    [late] = outage.freeze(1, timestamp=str(int(time.time()) - 25 * 3600))
    outage.site.post(f"/api/tickets/{attended.tickets()[0]['id']}/messages", {"text": "On it", "clientId": "1"})
    assert attended.news(1) == ["On it"]
    outage.end()

    incident = outage.site.get(f"/api/incidents/{outage.incidents()[0]['id']}")
    assert incident["leftOut"] == {"attended": 1, "windowClosed": 1}
    assert outage.repair() == {"resumed": 1, "attended": 1, "windowClosed": 1}
    assert (attended.news(), late.news(), plain.news()) == ([], [], ["Order 1 is shipped"])


def test_sessions_that_left_before_their_turn_are_not_touched(outage):
    closed, expired = outage.freeze(2)
    repair_id = outage.start_repair()
    outage.site.post(f"/api/tickets/{closed.tickets()[0]['id']}/close")
    assert closed.news(1) == ["Order?"]
    redis.client().pexpire(f"session:{expired.session_id}", 0)

    assert outage.finish(repair_id) == {"released": 1, "expired": 1}
    assert closed.news() == expired.news() == []


def test_what_cannot_apply_is_refused(outage):
    outage.freeze()
    body = {"action": "resume", "incidentId": outage.incidents()[0]["id"]}

    def status(**changes):
        return outage.site.api("POST", "/api/repairs", body | changes).status

    assert (status(currentBlockId="nowhere"), status(flowId="foreign"), status(sessionIds=["nobody"])) == (409,) * 3
    assert (status(incidentId=None), status(sessionIds=[]), status(incidentId=10**30)) == (400, 400, 404)
    outage.publish(definition(question("ask", "Order?")))
    repair_id = outage.start_repair()
    assert status() == 409
    assert outage.finish(repair_id) == {"refused": 1}
    assert RepairItem.objects.get().detail == 'The flow "main" has no block "tell".'


def test_a_step_that_dies_before_or_after_its_commit_answers_once(outage, monkeypatch):
    people = outage.freeze(4)
    outage.end()
    repair_id, submit = outage.start_repair(), commands.submit

    def die_on_the_third(*args):
        submit(*args)
        if PendingCommand.objects.count() == 3:
            raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(commands, "submit", die_on_the_third)
        repairs.step(repair_id, 20)
    assert not outage.api.requests[4:] and not SessionChange.objects.exists()
    with monkeypatch.context() as patch:
        patch.setattr(commands, "relay", lambda: None)
        repairs.step(repair_id, 2)

    assert outage.finish(repair_id) == {"resumed": 4}
    assert [len(person.news()) for person in people] == [1] * 4


def test_a_slow_api_is_given_few_at_a_time_and_the_rest_can_be_stopped(outage, monkeypatch):
    outage.freeze(5)
    monkeypatch.setattr(repairs, "MAX_RUNNING", 2)
    gate = threading.Event()
    outage.api.answer = lambda request: gate.wait(30) and (200, {})
    repair_id = outage.start_repair()

    for _ in range(3):
        repairs.step(repair_id, 20)
    assert outage.site.get(f"/api/repairs/{repair_id}")["outcomes"] == {"running": 2, "queued": 3}
    outage.site.post(f"/api/repairs/{repair_id}/stop")
    gate.set()

    assert outage.finish(repair_id) == {"resumed": 2, "stopped": 3}
    assert outage.incidents()[0]["frozen"] == 3


def test_it_waits_for_its_replies_to_leave(outage):
    first, second = outage.freeze(2)
    outage.end()
    gate = threading.Event()
    outage.site.meta.scripted[first.phone].append(lambda request: gate.wait(30) and refusal(100))
    repair_id = outage.start_repair(sessionIds=[first.session_id, second.session_id])
    RepairItem.objects.exclude(freeze__session_id=first.session_id).update(id=10**6)

    repairs.step(repair_id, 1)
    eventually(RepairItem.objects.filter(outcome="resumed").exists)
    repairs.step(repair_id, 1)

    assert RepairItem.objects.filter(outcome="queued").count() == 1
    gate.set()
    assert outage.finish(repair_id) == {"resumed": 2}


def test_a_command_that_left_no_trace_does_not_hold_the_repair_for_ever(outage):
    outage.freeze()
    repair_id = outage.start_repair()
    RepairItem.objects.update(outcome="running", sent_at=timezone.now() - timedelta(minutes=1))

    repairs.settle_lost()

    assert outage.finish(repair_id) == {"refused": 1}


def test_an_outage_fills_its_own_queue_and_a_repair_empties_it(outage):
    queues = [{"id": "support", "default": True}, {"id": "broken", "takesFrozen": True, "pickupOnly": True}]
    outage.publish(shop(outage.api.url), queues=queues)
    [bia] = outage.freeze()
    assert [(ticket["queueId"], ticket["status"]) for ticket in bia.tickets()] == [("broken", "waiting")]
    outage.end()

    assert outage.repair() == {"resumed": 1}
    assert [(ticket["status"], ticket["closeReason"]) for ticket in bia.tickets()] == [("closed", "resumed")]
