import json
from pathlib import Path
from typing import get_args

import pytest
from django.contrib.staticfiles import finders
from hypothesis import given
from hypothesis import strategies as st

from flowai.base import redis
from flowai.engine.trace import Step, Visited
from sessions_app.store import sessions
from tests.console.support import KEY, member, shop
from tests.support.bots import APOLOGY, DESK, PARROT, definition, question, step


def url(person, rest=""):
    return f"/api/sessions/{person.session_id}{rest}"


def test_the_diagnosis_has_the_error_and_the_trace(outage):
    [bia] = outage.freeze()

    found = outage.site.get(url(bia, "/diagnosis"))

    error = found["error"]
    assert (error["blockName"], error["actionName"], error["httpStatus"]) == ("Order status", "lookup", 503)
    assert "down for maintenance" in error["httpResponse"] and not error["isFlowChanged"]
    assert [message["text"] for message in found["messages"]] == ["hi", "Order?", "0", APOLOGY]
    ask, tell = found["trace"]
    assert [s["step"] for s in ask["steps"] + tell["steps"]] == ["answered", "compared", "left", "called", "acted"]
    assert (ask["steps"][1]["values"], ask["steps"][1]["holds"]) == (["person"], False)


def test_a_script_shows_its_line_and_a_redirect_its_stack(site):
    script = {"type": "executeScript", "source": "const a = 1\nthrow new Error('no')"}
    lend = step("lend", inputActions=[{"type": "redirectToBot", "flowId": "side"}], title="Lender")
    site.load(definition(lend), flows={"side": definition(question("side", inputActions=[script]))})
    bia = site.person()
    bia.say("hi")

    found = site.get(url(bia, "/diagnosis"))

    assert (found["error"]["line"], found["error"]["source"]) == (2, script["source"])
    assert found["redirectStack"] == [{"flowName": "main", "blockName": "Lender"}]


def test_a_dry_run_sends_nothing_and_calls_only_when_asked(outage):
    [bia] = outage.freeze()
    before = bia.session() | {"ttlMs": 0}

    def attempt(**body):
        return outage.site.post(url(bia, "/dry-run"), body)

    withheld = attempt()
    assert (withheld["outcome"], withheld["call"]["url"]) == ("withheld", f"{outage.api.url}/orders/0?key=•••")
    assert attempt(currentBlockId="other", variables={"note": "you"})["messages"] == ["Hello you"]
    assert len(outage.api.requests) == 1
    assert attempt(callApis=True)["error"] == "The server answered HTTP 503."
    outage.end()
    outage.publish(shop(outage.api.url, {"type": "executeScript", "source": "ctx.variables.number = 'zero'"}))
    fixed = attempt(callApis=True)

    assert (fixed["outcome"], fixed["messages"]) == ("flow", ["Order zero is shipped"])
    assert bia.news() == [] and bia.session() | {"ttlMs": 0} == before


def test_an_echoed_secret_shows_nowhere_and_survives_an_edit(outage):
    site = outage.site
    outage.answer_with(200, {"state": KEY})
    outage.publish(shop(outage.api.url, {"type": "executeScript", "source": "throw new Error(ctx.variables.order)"}))
    [bia] = outage.freeze()
    shown = bia.session()["variables"]
    assert shown["order"] == '{"state": "•••"}'

    assert site.api("PATCH", url(bia, "/variables"), {"variables": {"order": '{"new": "•••"}'}}).status == 409
    assert site.api("PATCH", url(bia, "/variables"), {"variables": shown | {"number": "7"}}).status == 202
    outage.publish(shop(outage.api.url))
    seen = [site.post(url(bia, "/dry-run"), {"callApis": True}), site.get(url(bia, "/diagnosis"))]
    seen += [site.get(f"/api/{path}") for path in ("sessions/frozen", "freezes", "incidents", "runtime-errors")]
    site.post(url(bia, "/unfreeze"), {"action": "resume", "variables": shown | {"number": "8"}})
    assert bia.news(1) == [f"Order 8 is {KEY}"]
    seen += [bia.session(), site.get(url(bia, "/diagnosis"))]
    site.api("DELETE", url(bia))

    assert KEY not in json.dumps([*seen, site.get("/api/session-changes")])


def test_each_change_is_audited(outage):
    site, [bia] = outage.site, outage.freeze()
    _, token = member("supervisor")
    for method, path, body in [
        ("POST", "/unfreeze", {"action": "resume"}),
        ("PATCH", "/variables", {"variables": {"number": 9, "note": "a\0b"}}),
        ("POST", "/redirect", {"blockId": "ask"}),
        ("DELETE", "", None),
    ]:
        assert site.api(method, url(bia, path), body, token).status == 202
        site.settle()

    retry, edit, move, end = changes = site.rows(f"/api/session-changes?sessionId={bia.session_id}")
    assert [change["action"] for change in changes] == ["retry", "editVariables", "redirect", "delete"]
    assert {change["username"] for change in changes} == {"the-supervisor"}
    assert retry["before"]["error"] == retry["after"]["error"] == "The server answered HTTP 503."
    assert edit["before"]["variables"] == {"number": "0", "note": None} and edit["after"]["variables"]["number"] == "9"
    assert (move["before"]["blockId"], move["after"]["reachedBlockId"], move["after"]["error"]) == ("tell", "ask", None)
    assert (end["before"]["variables"]["number"], end["after"], bia.session()) == ("9", None, None)


@pytest.mark.parametrize("role", ["attendant", "builder"])
def test_only_supervisors_see_or_change_a_session(outage, role, client):
    [bia], (user, token) = outage.freeze(), member(role)
    calls = [("GET", f"/api/{path}") for path in ("incidents", "freezes", "repairs", "session-changes")]
    calls += [("POST", url(bia, f"/{path}")) for path in ("unfreeze", "redirect", "dry-run")]
    calls += [("GET", url(bia, "/diagnosis")), ("PATCH", url(bia, "/variables")), ("DELETE", url(bia))]
    calls += [("POST", "/api/repairs"), ("POST", "/api/repairs/1/stop")]
    client.force_login(user)

    assert {outage.site.api(method, path, token=token).status for method, path in calls} == {403}
    assert client.get("/admin/incidents/").status_code == client.get("/admin/sessions/").status_code == 403


def test_commands_that_cannot_apply_change_nothing(site):
    site.load(PARROT)
    bia = site.person()
    bia.say("hi")

    assert site.api("POST", url(bia, "/unfreeze"), {"action": "delete"}).status == 409
    assert site.api("POST", url(bia, "/dry-run"), {}).status == 409
    assert site.api("POST", url(bia, "/redirect"), {"flowId": "foreign"}).status == 409
    assert site.api("POST", url(bia, "/redirect"), {}).status == 400
    assert site.api("PATCH", url(bia, "/variables"), {"variables": {"big": "x" * 3 * 2**20}}).status == 409
    for path in ("sessions/no%00body", "sessions/no%00body/diagnosis", "routers/n%00/sessions/active"):
        assert site.api("GET", f"/api/{path}").status == 404
    assert site.api("GET", "/api/sessions/frozen?cursor=x").status == 404
    assert site.rows("/api/session-changes") == []


def test_a_redirect_closes_the_ticket_and_can_park(site):
    site.load(DESK)
    bia = site.person()
    bia.say("hi")
    assert site.rows("/api/routers/shop/sessions/active") == []

    site.post(url(bia, "/redirect"), {"flowId": "main", "blockId": "after", "executeOnEntry": False})

    assert bia.news() == [] and [ticket["status"] for ticket in bia.tickets()] == ["closed"]
    assert "redirectHistory" not in bia.session()
    assert [row["blockName"] for row in site.rows("/api/routers/shop/sessions/active?flowId=main")] == ["after"]
    assert bia.say("hi") == ["Back from ticket "]


def test_pages_list_every_live_session_once(site):
    site.load(PARROT)
    bia = site.person()
    bia.say("hi")
    stored, index = json.loads(redis.client().get(f"session:{bia.session_id}")), sessions.active_index("shop")

    @given(st.lists(st.tuples(st.integers(1, 4), st.booleans()), max_size=30), st.integers(1, 5))
    def check(members, size):
        writes = redis.client().pipeline().delete(index)
        for number, (score, is_live) in enumerate(members):
            writes.zadd(index, {f"s{number}": score}).delete(f"session:s{number}")
            if is_live:
                writes.set(f"session:s{number}", json.dumps(stored | {"contactIdentity": f"s{number}"}))
        writes.execute()
        listed, mark = sessions.newest_first(index, size)
        while mark:
            page, mark = sessions.newest_first(index, size, mark)
            listed += page
        live = sorted(((score, f"s{n}") for n, (score, is_live) in enumerate(members) if is_live), reverse=True)
        assert [session.contact_identity for session in listed] == [id for _, id in live]
        sessions.prune_indexes()
        assert redis.client().zcard(index) == len(live)

    check()


def test_the_page_can_word_every_kind_of_step():
    module = Path(finders.find("console/trace.js")).read_text()
    assert [kind for kind in get_args(Step) if f"  {kind.__struct_config__.tag}: (" not in module] == [Visited]
