import copy
import json
from datetime import timedelta

from django.db.models import F

from flowai.base import redis
from sessions_app.models import Message, RunTrace
from sessions_app.replay import live, replaying, tallying
from sessions_app.replay.models import Tally
from tests.builder.conftest import AGENTS, NAMING, WITH_AGENT, calling, draft, publish, when
from tests.support.bots import THROW, definition, question, step
from tests.support.servers import HANG_UP, FakeServer


def talk(site, *conversations):
    people = [site.person() for _ in conversations]
    for person, texts in zip(people, conversations, strict=True):
        for text in texts.split():
            person.say(text)
    return people


def edited(flow, block_id, **fields):
    blocks = [block | fields if block["id"] == block_id else block for block in copy.deepcopy(flow["blocks"])]
    return flow | {"blocks": blocks}


def differences(site, flow, **options):
    draft(site, flow)
    report = site.post("/api/routers/shop/replay", options)
    assert report["inexact"] == 0
    return [
        (
            found["kind"],
            *(found[key] and found[key]["blockId"] for key in ("place", "goes")),
            len(found["conversationIds"]),
        )
        for found in report["differences"]
    ]


def test_replay_says_which_conversations_part_and_where_and_has_no_effect(site):
    site.load(NAMING)
    talk(site, "hi Bia yes hi Bia yes", "hi Rui no", "hi")
    messages = Message.objects.count()
    assert differences(site, edited(NAMING, "name", title="Renamed")) == []
    assert site.post("/api/routers/shop/replay")["unchanged"] == 4
    assert differences(site, edited(NAMING, "sure", outputConditions=[])) == [("path", "sure", "bye", 2)]
    assert differences(site, edited(NAMING, "bye", content=[])) == [("wording", "bye", None, 1)]
    assert differences(site, edited(NAMING, "sure", outputActions=[THROW])) == [("freezes", "sure", None, 3)]
    assert differences(site, edited(NAMING, "sure", outputActions=[THROW]), count=2) == [("freezes", "sure", None, 1)]
    site.settle()
    assert Message.objects.count() == messages


def test_a_conversation_that_goes_as_it_did_is_played_once_and_no_change_hides_in_that(site, monkeypatch):
    def flow(total="1", **desk):
        adding = {"type": "executeScript", "source": f"ctx.variables.total = {total}"}
        last = step("desk", "{{total}}", type="humanAttendance", inputActions=[adding]) | desk
        return edited(definition(*NAMING["blocks"], last), "sure", defaultOutput="desk")

    site.load(flow(), queues=[{"id": "sales", "default": True}, {"id": "billing"}])
    talk(site, "hi Bia no")
    played, rehearsal = [], replaying.Rehearsal
    monkeypatch.setattr(replaying, "Rehearsal", lambda *given: played.append(given) or rehearsal(*given))
    assert (differences(site, flow("2 - 1")), len(played)) == ([], 1)
    assert differences(site, flow("2")) == [("wording", "desk", None, 1)]
    assert differences(site, flow(queueId="billing")) == [("path", "desk", None, 1)]
    assert differences(site, flow(type="endAttendance")) == [("path", "desk", None, 1)]


def test_a_difference_that_is_published_already_is_told_apart(site):
    site.load(NAMING)
    talk(site, "hi Rui no")
    draft(site, edited(NAMING, "bye", content=[]))
    assert [found["isNew"] for found in site.post("/api/routers/shop/replay")["differences"]] == [True]
    publish(site)
    assert [found["isNew"] for found in site.post("/api/routers/shop/replay")["differences"]] == [False]


def test_replay_uses_recorded_answers_and_failures_and_sends_nothing(site):
    answers = {"/orders/1": (200, {"state": "late"}), "/orders/2": (404, {}), "/orders/3": HANG_UP}
    with FakeServer(lambda request: answers[request.path]) as erp:
        site.load(calling(erp.url, acceptStatuses=[404]))
        talk(site, "hi 1", "hi 2", "hi 3")
        erp.requests.clear()
        assert differences(site, calling(erp.url, acceptStatuses=[404], title="Same")) == []
        assert differences(site, calling(erp.url)) == [("freezes", "ask", None, 1)]
        assert differences(site, calling(f"{erp.url}/v2")) == [("request", "ask", None, 3)]
        assert erp.requests == []


def test_replay_starts_from_the_contact_as_they_were_and_follows_timers_tickets_and_supervisors(site):
    known = {"conditions": [{"source": "{{contact.context.seen}}", "comparison": "exists"}], "blockId": "broken"}
    needing = {"type": "executeScript", "source": "if (!ctx.variables.ok) throw 'no'; ctx.variables.n = Math.random()"}
    flow = definition(
        step("start", then="slow", outputConditions=[known]),
        question("slow", "?", "desk", {"timeoutMs": 50}),
        step("desk", "Wait", "end", type="humanAttendance"),
        step(
            "end",
            "Closed",
            type="endAttendance",
            inputActions=[{"type": "setContactContext", "key": "seen", "value": "1"}],
        ),
        question("broken", "Drew {{n}}", inputActions=[needing]),
    )
    site.load(flow)
    person = site.person()
    person.send("hi")
    assert person.news(2) == ["?", "Wait"]
    person.say("to the attendant")
    site.post(f"/api/tickets/{person.tickets()[0]['id']}/close")
    assert person.news(1) == ["Closed"]
    person.say("again")
    site.post(f"/api/sessions/{person.session_id}/unfreeze", {"action": "resume", "variables": {"ok": "1"}})
    assert person.news(1)[0].startswith("Drew")

    assert differences(site, edited(flow, "end", title="Same")) == []
    assert differences(site, edited(flow, "desk", outputActions=[THROW])) == [("freezes", "desk", None, 1)]
    draft(site, flow)
    for conversation in site.rows("/api/routers/shop/conversations"):
        site.post(f"/api/routers/shop/conversations/{conversation['id']}/test")
    assert [verdict["failure"] for verdict in site.post("/api/routers/shop/test-runs")["results"]] == [None, None]


def test_a_builder_who_may_not_see_a_chat_learns_where_it_parts_and_nothing_of_it(site, builder):
    site.load(NAMING)
    talk(site, "hi Bia-Secreta yes")
    [conversation] = site.rows("/api/routers/shop/conversations")
    draft(
        site, edited(NAMING, "thanks", inputActions=[{"type": "executeScript", "source": "throw ctx.variables.name"}])
    )
    assert "Bia-Secreta" in json.dumps(site.post("/api/routers/shop/replay"))
    site.token = builder.token
    report = site.post("/api/routers/shop/replay")
    assert report["differences"][0]["place"]["blockId"] == "thanks"
    assert "Bia" not in json.dumps(report)
    assert site.rows("/api/routers/shop/conversations") == []
    assert site.api("POST", f"/api/routers/shop/conversations/{conversation['id']}/test").status == 404


def test_traffic_counts_entries_edges_drop_offs_and_errors_once_each(site, monkeypatch):
    monkeypatch.setattr(tallying, "_TRACES_AT_ONCE", 2)
    lending = step("thanks", then="bye", inputActions=[{"type": "redirectToBot", "flowId": "sub"}])
    flow = definition(
        question("name", "Name?", "sure", {"validation": {"rule": "number"}}),
        question("sure", "Sure?", "broken", outputConditions=[when("yes", "thanks")]),
        lending,
        step("broken", inputActions=[THROW]),
        step("bye", type="endAttendance"),
    )
    site.load(flow, flows={"sub": definition(step("back", inputActions=[{"type": "returnToFlow"}]))})
    *_, gone, back = talk(site, "hi one 1 yes", "hi 2 no", "hi 3", "hi 4", "hi")
    redis.client().delete(f"session:{gone.session_id}", f"session:{back.session_id}")
    back.say("hi")
    tallying.catch_up()

    traffic = site.get("/api/flows/main/traffic")
    assert {id: list(counts.values()) for id, counts in traffic["blocks"].items()} == {
        # entered, live, drop-offs, failed actions, freezes
        "name": [6, 1, 1, 0, 0],
        "sure": [4, 1, 1, 0, 0],
        "thanks": [1, 0, 0, 0, 0],
        "broken": [1, 1, 0, 1, 1],
        "bye": [1, 0, 0, 0, 0],
    }
    assert {(edge["blockId"], edge["way"]): edge["count"] for edge in traffic["edges"]} == {
        ("name", "default"): 4,
        ("sure", "condition:0"): 1,
        ("sure", "default"): 1,
        ("thanks", "default"): 1,
    }
    site.load(NAMING)
    assert site.get("/api/flows/main/traffic") == {"blocks": {}, "edges": [], "isEstimate": False}
    assert site.get("/api/flows/main/traffic?hours=24")["blocks"] == traffic["blocks"]


def test_live_sessions_are_counted_once_wherever_they_are_and_many_are_sampled(site, monkeypatch):
    site.load(
        definition(
            question("ask", "?", "broken", outputConditions=[when("person", "desk")]),
            step("desk", type="humanAttendance"),
            step("broken", inputActions=[THROW]),
        )
    )
    talk(site, *["hi"] * 5, *["hi person"] * 3, "hi break")
    site.settle()
    for most_read, is_estimate in ((5, False), (4, True)):
        monkeypatch.setattr(live, "MAX_SESSIONS_READ", most_read)
        counts = site.get("/api/routers/shop/live-sessions")
        assert counts == {"total": 9, "byFlow": {"main": 9}, "isEstimate": is_estimate}
        blocks = site.get("/api/flows/main/traffic")["blocks"]
        assert {id: block["live"] for id, block in blocks.items()} == {"ask": 5, "desk": 3, "broken": 1}


def test_counts_and_replay_go_when_their_traces_do(site):
    site.load(NAMING)
    talk(site, "hi Bia yes")
    RunTrace.objects.update(created_at=F("created_at") - timedelta(days=40))
    talk(site, "hi Rui no")
    tallying.catch_up()
    assert site.get("/api/flows/main/traffic")["blocks"]["name"]["entered"] == 2
    RunTrace.objects.filter(position__in=RunTrace.objects.order_by("position")[:3]).delete()
    tallying.catch_up()
    assert site.get("/api/flows/main/traffic")["blocks"]["name"]["entered"] == 1
    assert site.post("/api/routers/shop/replay")["replayed"] == 1
    RunTrace.objects.all().delete()
    tallying.catch_up()
    assert not Tally.objects.exists()


def test_replay_leaves_an_agent_as_it_was_left_and_calls_no_model(site, settings):
    ending = {"type": "function_call", "call_id": "c", "name": "endAgentSession", "arguments": '{"summary": "Sold"}'}
    with FakeServer(lambda request: (200, {"id": "r", "status": "completed", "output": [ending]})) as model:
        settings.OPENAI_BASE_URL, settings.OPENAI_API_KEY = model.url, "key"
        site.load(WITH_AGENT, agents=AGENTS)
        person = site.person()
        person.send("hi")
        assert person.news(1) == ["completed: Sold"]
        sold = {"conditions": [{"source": "{{agent.summary}}", "comparison": "equals", "values": ["Sold"]}]}
        routed = edited(WITH_AGENT, "agent", outputConditions=[sold | {"blockId": "agent"}])
        assert differences(site, routed) == [("path", "agent", "agent", 1)]
        assert len(model.requests) == 1
