import asyncio
import io
import json

import pytest
import yaml
from django.core.management import CommandError, call_command
from django.db import connection

from flowai.base import redis
from flowai.flows import mirror
from flowai.flows.botfile.errors import InvalidBotFile
from flowai.flows.botfile.exporting import export
from flowai.flows.botfile.loading import load
from flowai.flows.botfile.validation import validate
from flowai.flows.catalog import Catalog
from flowai.flows.models import Flow, FlowVersion, Router, Secret
from tests.support.bots import APP_SECRET, DESK, PARROT, THROW, bot_file, definition, question, step

PARTS = {
    "secrets": {"erp": "erp-secret-value"},
    "endpoints": [{"id": "order", "url": "https://erp.example/{{params.n}}", "headers": {"Key": "{{secret.erp}}"}}],
    "tools": [{"id": "status", "endpointId": "order"}],
}


def put(main, **parts):
    return load(validate(bot_file(main, **parts)))


def as_workers_see_it():
    async def look():
        catalog = Catalog()
        await catalog.catch_up()
        bot = catalog.bot("shop")
        flow = await catalog.flow(bot.flow_versions["main"])
        await redis.close_async_client()
        return bot, flow.definition.as_written()

    return asyncio.run(look())


def command(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=output)
    return output.getvalue()


def test_loading_again_publishes_only_what_changed(stores):
    put(PARROT, flows={"other": PARROT, "gone": PARROT})
    loaded = put(DESK, flows={"other": PARROT})
    assert dict(Flow.objects.values_list("id", "published__number")) == {"main": 2, "other": 1, "gone": None}
    assert list(map(str, loaded.notes)) == [
        'Published "main" as version 2.',
        'Withdrew the flow "gone", which the file no longer has.',
    ]
    assert as_workers_see_it()[1] == DESK


def test_a_section_that_is_left_out_stays_and_one_that_is_given_replaces(stores):
    put(PARROT, **PARTS)
    put(PARROT, tools=[])
    bot, _ = as_workers_see_it()
    assert (bot.secrets, list(bot.endpoints), bot.tools) == (PARTS["secrets"], ["order"], {})


@pytest.mark.parametrize(
    ("parts", "path"),
    [
        ({"tools": [{"id": "new", "endpointId": "missing"}]}, "tools[0].endpointId"),
        ({"endpoints": []}, "tools[0].endpointId"),
        ({"secrets": {"new": None}}, "secrets.new"),
    ],
)
def test_a_file_that_fails_late_changes_nothing(stores, parts, path):
    before = export(put(PARROT, **PARTS).router)
    with pytest.raises(InvalidBotFile) as refused:
        put(DESK, router={"name": "Renamed"}, **parts)
    assert [problem.json_path() for problem in refused.value.problems] == [path]
    assert export(Router.objects.get()) == before
    assert as_workers_see_it()[1] == PARROT


def test_a_flow_of_another_router_is_not_taken(stores):
    put(PARROT)
    with pytest.raises(InvalidBotFile, match='The router "shop" already has a flow'):
        put(DESK, router={"id": "rival"}, channels=[])
    assert list(Router.objects.values_list("id", flat=True)) == ["shop"]


def test_export_then_load_changes_nothing_and_shows_no_secret(stores, tmp_path):
    put(PARROT, router={"locale": "pt-BR", "config": {"price": 1.5, "tags": ["é"]}}, flows={"desk": DESK}, **PARTS)
    exported = command("export", "shop")
    (file := tmp_path / "SHOP.JSON").write_text(exported)
    assert command("load", file) == 'Loaded the router "shop".\n'
    assert command("export", "shop") == exported
    assert FlowVersion.objects.count() == 2
    assert as_workers_see_it()[0].secrets == PARTS["secrets"]
    assert "erp-secret-value" not in exported and APP_SECRET not in exported


def test_secrets_are_encrypted_in_both_stores(stores):
    put(PARROT, **PARTS)
    with connection.cursor() as cursor:
        cursor.execute("SELECT value FROM flows_secret UNION ALL SELECT credentials FROM gateways_channel")
        stored = str([cursor.fetchall(), redis.client().hgetall(mirror.ROUTERS)])
    assert "erp-secret-value" not in stored and APP_SECRET not in stored
    assert Secret.objects.get().value == "erp-secret-value"


def test_workers_rebuild_the_copy_after_redis_is_wiped(stores):
    put(PARROT, **PARTS)
    redis.client().flushall()
    bot, flow = as_workers_see_it()
    assert (bot.secrets, flow) == (PARTS["secrets"], PARROT)


def test_a_crash_between_the_commit_and_the_copy_is_repaired(stores, monkeypatch):
    put(PARROT)
    as_workers_see_it()
    with monkeypatch.context() as crashed:
        crashed.setattr(mirror, "_copy", lambda router_id: None)
        put(DESK)
    assert as_workers_see_it()[1] == PARROT
    mirror.reconcile()
    assert as_workers_see_it()[1] == DESK


def test_the_commands_name_what_is_wrong(stores, tmp_path):
    (file := tmp_path / "bot.yaml").write_text(yaml.safe_dump(bot_file(definition(step("a", then="b")))))
    with pytest.raises(CommandError, match=r'blocks\[0\].defaultOutput: There is no block "b"'):
        command("load", file)
    with pytest.raises(CommandError, match="Cannot read"):
        command("load", tmp_path / "missing.json")
    with pytest.raises(CommandError, match='There is no router "shop"'):
        command("export", "shop")


def test_the_api_takes_both_formats_and_never_reads_the_environment(idle_site, monkeypatch):
    monkeypatch.setenv("KEY", "from-the-environment")
    file = bot_file(PARROT, secrets={"erp": "${KEY}"})
    headers = {"Authorization": f"Bearer {idle_site.token}", "Content-Type": "application/yaml"}
    assert idle_site.request("POST", "/api/bots", yaml.safe_dump(file), headers).status == 201
    assert idle_site.api("POST", "/api/bots", file).status == 200
    assert Secret.objects.get().value == "${KEY}"
    refused = idle_site.api("POST", "/api/bots", {"router": file["router"]})
    assert (refused.status, refused.body) == (
        400,
        {"errors": [{"path": "flows", "message": "This field is required."}]},
    )
    assert idle_site.request("POST", "/api/bots", json.dumps(file)).status == 401


def test_chat_runs_a_whole_conversation_with_no_store(tmp_path, monkeypatch):
    flow = definition(
        question("name", "Name?", "slow", {"saveInputAs": "name"}),
        question("slow", "Hi {{name}}", "desk", {"timeoutMs": 60_000}),
        step("desk", "Wait", "broken", type="humanAttendance"),
        step("broken", inputActions=[THROW]),
    )
    (file := tmp_path / "bot.json").write_text(json.dumps(bot_file(flow)))
    monkeypatch.setattr("sys.stdin", io.StringIO("hi\n/close\nBia\n/vars\n/timeout\n/close\n/restart\nhi\n"))
    said = command("chat", file)
    expected = ["Name?", "No ticket", "Hi Bia", '"name": "Bia"', "Wait", "to a person", "broken on purpose", "Name?"]
    for text in expected:
        assert text in said
        said = said.partition(text)[2]
