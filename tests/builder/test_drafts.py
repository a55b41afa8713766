from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from knox.models import AuthToken

from flowai.flows.diffs import diff
from flowai.flows.models import Router
from tests.builder.conftest import NAMING, draft, publish
from tests.builder.test_reading import JSON
from tests.support.bots import PARROT, bot_file, definition, question, step

HELLO = definition(question("hello", "Hello"))
GREETS = [{"id": "greets", "steps": [{"say": "hi", "expect": {"replies": ["ready"]}}]}]


def refusal(answer):
    return answer.status, answer.body.get("code")


def test_of_saves_from_the_same_revision_one_wins_and_the_rest_are_refused(idle_site):
    idle_site.load(PARROT)
    revision = idle_site.get("/api/flows/main")["revision"]

    def save(text):
        body = {"revision": revision, "definition": definition(step("a", text))}
        return idle_site.api("PUT", "/api/flows/main/draft", body)

    with ThreadPoolExecutor(4) as threads:
        answers = dict(zip("abcd", threads.map(save, "abcd"), strict=True))
    assert sorted(map(refusal, answers.values())) == [(200, None), *[(409, "stale")] * 3]
    [winner] = [text for text, answer in answers.items() if answer.status == 200]
    assert idle_site.get("/api/flows/main")["definition"] == definition(step("a", winner))


def test_a_draft_reaches_no_contact_until_it_is_published_and_live_sessions_stay(site):
    site.load(PARROT)
    early = site.person()
    draft(site, HELLO)
    assert early.say("hi") == ["ready"]
    assert site.get("/api/routers/shop/live-sessions") == {"total": 1, "byFlow": {"main": 1}, "isEstimate": False}
    assert publish(site).body["results"][0]["number"] == 2
    assert (early.say("more"), site.person().say("hi")) == (["heard more"], ["Hello"])
    assert site.get("/api/flows/main")["hasDraft"] is False


def test_publishing_is_all_or_nothing_and_only_of_what_was_reviewed(idle_site):
    idle_site.load(PARROT, flows={"other": PARROT})
    reviewed = draft(idle_site, HELLO)["revision"]
    draft(idle_site, definition(step("a", then="nowhere")), "other")
    assert [error["path"] for error in publish(idle_site).body["errors"]] == ["flows.other.blocks[0].defaultOutput"]
    assert idle_site.get("/api/flows/main")["publishedVersion"] == 1
    draft(idle_site, NAMING)
    assert refusal(publish(idle_site, revisions={"main": reviewed})) == (409, "stale")
    assert publish(idle_site, revisions={"main": reviewed + 1}).status == 200


def test_a_load_and_a_draft_never_silently_overwrite_each_other(idle_site):
    idle_site.load(PARROT)
    opened = idle_site.get("/api/flows/main")["revision"]
    idle_site.load(NAMING)
    late = idle_site.api("PUT", "/api/flows/main/draft", {"revision": opened, "definition": HELLO})
    assert refusal(late) == (409, "stale")

    draft(idle_site, HELLO)
    idle_site.post("/api/routers/shop/flows", {"id": "unborn"})
    assert 'Kept the draft that "main" has in the builder.' in idle_site.load(PARROT)["notes"]
    assert [flow["id"] for flow in idle_site.rows("/api/routers/shop/flows")] == ["main", "unborn"]
    assert idle_site.get("/api/flows/main")["definition"] == HELLO
    assert refusal(publish(idle_site)) == (409, "outdated")
    assert publish(idle_site, overwrite=True).status == 200


def test_failing_tests_block_every_way_of_publishing_unless_overridden(idle_site):
    idle_site.load(HELLO)
    idle_site.load(PARROT, tests=GREETS)
    refused = idle_site.api("POST", "/api/bots", bot_file(HELLO))
    assert [error["path"] for error in refused.body["errors"]] == ["tests[0].steps[0]"]
    assert refusal(idle_site.api("POST", "/api/flows/main/versions/1/rollback", {})) == (409, "testsFailed")
    draft(idle_site, NAMING)
    assert refusal(publish(idle_site)) == (409, "testsFailed")
    assert idle_site.get("/api/flows/main")["publishedVersion"] == 2

    assert publish(idle_site, overrideTests=True).status == 200
    idle_site.post("/api/flows/main/versions/1/rollback", {"overrideTests": True})
    idle_site.post("/api/bots?overrideTests=true", bot_file(NAMING))
    assert [version["number"] for version in idle_site.rows("/api/flows/main/versions")] == [5, 4, 3, 2, 1]
    assert idle_site.get("/api/flows/main/versions/4")["definition"] == HELLO


def test_a_diff_names_each_change_once():
    texts = [{"type": "text", "text": text} for text in "abc"]
    before = definition(step("kept", content=texts[1:]), step("moved", position={"x": 0, "y": 0}), step("gone"))
    after = definition(
        step("kept", content=texts, then="new"),
        step("moved", position={"x": 1, "y": 1}),
        step("new"),
        settings={"sessionExpiryMs": 5},
    )
    changes = diff(before, after)
    assert [(block.id, block.change) for block in changes.blocks] == [
        *(("kept", "changed"), ("new", "added"), ("gone", "removed"))
    ]
    assert [(field.at, field.before, field.after) for field in changes.blocks[0].fields] == [
        *((["content", 0], None, texts[0]), (["defaultOutput"], None, "new"))
    ]
    assert (changes.moved, [field.at for field in changes.settings]) == (1, [["settings"]])


def test_a_bot_made_through_the_api_exports_and_loads_into_an_empty_installation_whole(idle_site, builder):
    site, idle_site.token = idle_site, builder.token
    site.post("/api/routers", {"id": "shop", "initialFlowId": "main", "locale": "pt-BR", "config": {"é": [1.5]}})
    parts = {
        "secrets/erp": {"value": "secret-value"},
        "endpoints/order": {"id": "order", "method": "POST", "url": "https://erp.example", "body": {"a": None}},
        "tools/find": {"id": "find", "endpointId": "order"},
        "tests/greets": GREETS[0] | {"startAt": "2027-03-04T05:06:07Z"},
    }
    for path, body in parts.items():
        assert site.api("PUT", f"/api/routers/shop/{path}", body).status in (200, 204)
    placed = [block | {"position": {"x": 10.5, "y": -20}} for block in PARROT["blocks"]]
    draft(site, PARROT | {"blocks": placed})
    assert publish(site).status == 200
    draft(site, {"blocks": [{"id": "half made", "content": [{"type": "image"}]}]})
    site.post("/api/routers/shop/flows", {"id": "unborn", "definition": HELLO})

    exported = site.get("/api/routers/shop/export")
    assert exported["flows"][0]["definition"]["blocks"] == placed
    assert exported["secrets"] == {"erp": None}
    assert site.rows("/api/routers/shop/secrets") == [{"id": "erp"}]
    assert site.api("DELETE", "/api/routers/shop").status == 204
    assert not Router.objects.exists()
    site.post("/api/bots", exported | {"secrets": {"erp": "again"}})
    assert site.get("/api/routers/shop/export") == exported


def test_what_is_in_use_is_not_deleted_and_a_withdrawn_flow_lets_its_sessions_go_on(site):
    lending = definition(step("go", inputActions=[{"type": "redirectToBot", "flowId": "other"}]))
    parts = {"endpoints": [{"id": "e", "url": "https://erp.example"}], "tools": [{"id": "t", "endpointId": "e"}]}
    site.load(lending, flows={"other": PARROT}, **parts)
    person = site.person()
    person.say("hi")
    for path in ("flows/main", "routers/shop/endpoints/e", "routers/shop"):
        assert refusal(site.api("DELETE", f"/api/{path}")) == (409, "inUse")
    assert site.api("DELETE", "/api/flows/other").status == 204
    assert person.say("still") == ["heard still"]
    assert site.api("GET", "/api/flows/other").status == 404
    assert refusal(site.api("POST", "/api/routers/shop/flows", {"id": "main"})) == (409, "taken")


@pytest.mark.parametrize("request_", ["GET flows/main", "PUT flows/main/draft", "POST routers/shop/simulate"])
def test_other_staff_may_not_build(idle_site, request_):
    idle_site.load(PARROT)
    token = AuthToken.objects.create(User.objects.create_user("ana", is_staff=True))[1]
    method, path = request_.split()
    assert idle_site.api(method, f"/api/{path}", {}, token).status == 403


FIELDS = st.sampled_from(["type", "content", "input", "inputActions", "outputConditions", "defaultOutput", "title"])
PARTS = st.sampled_from(["text", "choice", "redirectToBot", "executeScript", "setContactContext", "returnToFlow"])
HALF_MADE = st.fixed_dictionaries({"type": PARTS}, optional=dict.fromkeys(["flowId", "blockId", "source", "key"], JSON))


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(FIELDS, JSON | st.lists(HALF_MADE, max_size=2), max_size=4))
def test_any_draft_can_be_saved_checked_and_reviewed(idle_site, fields):
    if not Router.objects.exists():
        idle_site.load(PARROT)
    draft(idle_site, definition({"id": "first"} | fields))
    findings = idle_site.post("/api/flows/main/checks")["results"]
    assert {finding["blockId"] for finding in findings} <= {"first"}
    assert idle_site.post("/api/routers/shop/review")["findings"] == findings
    assert idle_site.get("/api/routers/shop/references")["flows"][0]["blocks"][0]["id"] == "first"


def test_the_openapi_document_is_valid_and_has_no_warnings(tmp_path):
    call_command("spectacular", "--fail-on-warn", "--validate", file=tmp_path / "schema.yaml")
    assert "operationId: drafts_save" in (tmp_path / "schema.yaml").read_text()
