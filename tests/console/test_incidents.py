from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from flowai.base import redis
from sessions_app.console.incidents import notice_expired
from sessions_app.console.models import Freeze, Incident
from sessions_app.store.sessions import prune_indexes
from tests.console.support import shop
from tests.support.bots import THROW


def test_freezes_are_grouped_by_cause(outage):
    outage.freeze(3)
    outage.end()
    outage.publish(shop(outage.api.url, THROW))
    outage.freeze(1)

    script, http = outage.incidents()
    assert (script["kind"], script["actionType"], script["frozen"]) == ("scriptError", "executeScript", 1)
    assert (http["kind"], http["actionId"], http["blockName"]) == ("httpStatus", "lookup", "Order status")
    assert (http["frozen"], http["recent"], http["trend"][-1], sum(http["trend"])) == (3, 3, 3, 3)
    assert http["firstSeenAt"] <= http["lastSeenAt"]


def test_the_trend_spans_an_old_incident(outage):
    early, _ = outage.freeze(2)
    began = timezone.now() - timedelta(hours=5)
    Incident.objects.update(first_seen_at=began)
    Freeze.objects.filter(session_id=early.session_id).update(started_at=began)

    [incident] = outage.incidents()
    assert (incident["trend"], incident["recent"]) == ([1, *[0] * 28, 1], 1)


def test_filters_and_search_narrow_the_count(outage):
    outage.freeze(2)
    [joao] = outage.freeze(1, "JOÃO 100%")
    channel = joao.session()["channelId"]

    def counts(query):
        return [incident["frozen"] for incident in outage.incidents(query)]

    assert counts(f"routerId=shop&flowId=main&channelId={channel}") == [3]
    assert counts("routerId=other") == counts("flowId=other") == counts(f"channelId={channel + 1}") == []
    for search in ("joao", "Jo%C3%A3o", "%25", f"%2B55%20(11)%20{joao.phone[4:]}", joao.session_id):
        assert counts(f"search={search}") == [1]
        for path in ("/api/freezes", "/api/sessions/frozen"):
            assert [row["sessionId"] for row in outage.site.rows(f"{path}?search={search}")] == [joao.session_id]
    assert outage.site.api("GET", "/api/incidents?channelId=x").status == 400


def test_an_expired_session_is_not_frozen_and_its_error_stays(outage):
    gone, _ = outage.freeze(2)
    redis.client().pexpire(f"session:{gone.session_id}", 0)
    assert len(outage.site.rows("/api/sessions/frozen")) == 1

    notice_expired()
    prune_indexes()

    assert [(incident["frozen"], incident["affected"]) for incident in outage.incidents()] == [(1, 2)]
    assert redis.client().zcard("sessions:frozen") == 1
    assert [e["resolution"] for e in outage.site.rows(f"/api/runtime-errors?sessionId={gone.session_id}")] == [
        "expired"
    ]
    diagnosis = outage.site.get(f"/api/sessions/{gone.session_id}/diagnosis")
    assert (diagnosis["session"], diagnosis["earlierErrors"][0]["outcome"]) == (None, "expired")


def test_the_same_cause_is_a_new_incident_only_after_a_quiet_spell(outage):
    for _ in range(2):
        outage.freeze()
        outage.repair(action="delete")
    assert [incident["affected"] for incident in outage.incidents("status=resolved")] == [2]

    Freeze.objects.update(ended_at=timezone.now() - timedelta(minutes=11))
    outage.freeze()
    assert [incident["affected"] for incident in outage.incidents()] == [1]
    assert len(outage.incidents("status=resolved")) == 1


def test_lists_cost_the_same_for_more_sessions(outage, client, boss):
    client.force_login(boss)

    def queries():
        with CaptureQueriesContext(connection) as captured:
            for path in ("incidents", f"incidents/{incident_id}", "freezes", "sessions/frozen"):
                assert client.get(f"/api/{path}").status_code == 200
        return len(captured)

    outage.freeze(1)
    incident_id = outage.incidents()[0]["id"]
    few = queries()
    outage.freeze(10)
    assert queries() <= few
