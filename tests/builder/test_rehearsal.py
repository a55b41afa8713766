import json

import pytest
from django.core.management import CommandError

from flowai.base import redis
from flowai.flows.botfile.validation import validate
from flowai.flows.rehearsal.cast import cast_of_file
from flowai.flows.rehearsal.testing import run_tests
from sessions_app.models import Contact
from tests.builder.conftest import AGENTS, NAMING, WITH_AGENT, calling, draft, when
from tests.builder.test_loading import command
from tests.support.bots import THROW, bot_file, definition, question, step
from tests.support.servers import FakeServer


def failure(flow, *steps, **parts):
    file = validate(bot_file(flow, tests=[{"id": "t", "steps": list(steps)}], **parts))
    [verdict] = run_tests(cast_of_file(file), file.sections["tests"])
    return verdict.failure and verdict.failure.message


def simulate(site, *steps, **options):
    return site.post("/api/routers/shop/simulate", {"script": {"steps": list(steps)}} | options)


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({"say": "Bia", "expect": {"contains": ["Sure, Bia"], "blockId": "sure", "variables": {"name": "Bia"}}}, None),
        ({"say": "Bia", "expect": {"replies": []}}, "This reply was not expected: “Sure, Bia?"),
        ({"say": "Bia", "expect": {"replies": ["Hi"]}}, "should be “Hi”, but is “Sure, Bia?"),
        ({"say": "Bia", "expect": {"contains": ["Rui"]}}, 'No reply contains "Rui"'),
        ({"say": "Bia", "expect": {"state": "ended"}}, 'state: expected "ended", got "waiting".'),
        ({"say": "Bia", "expect": {"variables": {"name": "Rui"}}}, '{{name}}: expected "Rui", got "Bia".'),
        ({"closeTicket": {}}, "This step cannot happen here"),
        ({"waitMs": 1_800_001, "say": "Bia", "expect": {"replies": ["Name?"]}}, None),
    ],
)
def test_expectations(second, message):
    found = failure(NAMING, {"say": "hi"}, second)
    assert found is None if message is None else message in found


def test_a_freeze_fails_a_test_unless_it_is_expected():
    flow = definition(step("a", inputActions=[THROW]))
    assert "broken on purpose" in failure(flow, {"say": "hi"})
    assert failure(flow, {"say": "hi", "expect": {"state": "frozen"}}) is None


def test_a_test_sends_nothing_and_fails_on_a_request_it_has_no_answer_for(settings):
    settings.FLOWAI_HTTP_ALLOW = ["127.0.0.1"]
    with FakeServer() as erp:
        flow, asked = calling(erp.url), {"say": "7", "expect": {"replies": ["It is late"]}}
        answer = {"url": f"{erp.url}/orders/7", "body": {"state": "late"}}
        assert failure(flow, {"say": "hi"}, asked | {"http": [answer]}) is None
        assert "no answer for GET" in failure(flow, {"say": "hi"}, asked | {"http": [answer | {"url": erp.url}]})
        assert erp.requests == []


def test_waiting_fires_a_timer_and_an_agent_is_ended_by_hand():
    flow = definition(question("a", "?", "b", {"timeoutMs": 1000}), question("b", "Hello?"))
    assert (
        failure(
            flow,
            {"say": "hi"},
            {"waitMs": 999, "expect": {"replies": []}},
            {"waitMs": 1, "expect": {"replies": ["Hello?"]}},
        )
        is None
    )
    entering = {"say": "hi", "expect": {"state": "agent"}}
    for ending, reply in (({"timeout": True}, "inactivity: "), ({"endAgent": {"summary": "S"}}, "completed: S")):
        assert failure(WITH_AGENT, entering, ending | {"expect": {"replies": [reply]}}, agents=AGENTS) is None


def test_check_runs_a_files_tests_with_no_store_and_still_is_djangos_command(tmp_path):
    def check(reply):
        tests = [{"id": "t", "name": "Greets", "steps": [{"say": "hi", "expect": {"replies": [reply]}}]}]
        file = bot_file(NAMING, tests=tests, secrets={"key": "${UNSET}"})
        (path := tmp_path / "bot.json").write_text(json.dumps(file))
        return command("check", path)

    assert "✓ Greets" in check("Name?")
    with pytest.raises(CommandError, match="Tests that failed: 1 of 1"):
        check("Who?")
    with pytest.raises(CommandError, match="Cannot read"):
        command("check", "missing.yaml")
    assert "System check identified no issues" in command("check")


def test_the_simulator_runs_the_draft_the_same_way_each_time_and_leaves_nothing(idle_site):
    idle_site.load(NAMING)
    drawing = {"type": "executeScript", "source": "ctx.variables.n = `${Math.random()} ${new Date().toISOString()}`"}
    naming = {"type": "setContact", "name": "{{input}}"}
    flow = definition(question("a", "{{n}}", inputActions=[drawing, naming], outputConditions=[when("x", "a")]))
    draft(idle_site, flow)
    keys = set(redis.client().keys())
    first = simulate(idle_site, {"say": "Bia"}, {"say": "x", "waitMs": 5})
    assert first == simulate(idle_site, {"say": "Bia"}, {"say": "x", "waitMs": 5})
    assert first["variables"]["n"].endswith("2026-01-05T17:00:00.005Z")
    assert {"step": "left", "by": "condition", "blockId": "a", "index": 0} in first["steps"][1]["trace"]
    assert set(redis.client().keys()) == keys and not Contact.objects.exists()
    assert failure(flow, *first["test"]["steps"]) is None


def test_real_http_is_sent_once_and_never_shows_a_secret(idle_site):
    with FakeServer(lambda request: (200, {"state": request.headers["Key"]})) as erp:
        idle_site.load(calling(erp.url, headers={"Key": "{{secret.erp}}"}), secrets={"erp": "very-secret"})
        steps = [{"say": "hi"}, {"say": "7"}]
        assert simulate(idle_site, *steps)["variables"]["order"] == "{}"
        assert erp.requests == []
        real = simulate(idle_site, *steps, realHttp=True)
        again = simulate(idle_site, *real["test"]["steps"], {"say": "more"}, realHttp=True)
    assert [request.headers["Key"] for request in erp.requests] == ["very-secret"]
    assert again["test"]["steps"][1]["expect"]["replies"] == ["It is •••"]
    assert "very-secret" not in json.dumps([real, again])


def test_a_preview_is_what_whatsapp_would_be_sent(idle_site):
    idle_site.load(NAMING, router={"config": {"shop": "Café"}})
    content = [
        {"type": "text", "text": "{{config.shop}} for {{name}}"},
        {"type": "choice", "text": "Which?", "optionsFrom": {"source": "{{orders}}", "title": "{{item.n}}"}},
    ]
    text, choice = idle_site.post("/api/routers/shop/preview", {"content": content})["results"]
    assert text["whatsapp"] == [{"type": "text", "text": {"body": "Café for {{name}}"}}]
    assert choice["whatsapp"][0]["interactive"]["action"]["buttons"][0]["reply"]["title"] == "{{item.n}}"
