import asyncio
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection

from agents.models import Agent, Article, Provider
from flowai.base import redis
from flowai.flows.catalog import Catalog
from helpdesk.models import Queue
from sessions_app.media.transcription import transcriber_for
from tests.agents.provider import ask, says, with_agents
from tests.support import bots

OWN = {"id": "own", "baseUrl": "http://127.0.0.1:9/v1", "apiKey": "sk-very-secret"}


def errors_in(answer):
    assert answer.status == 400, answer
    return [error["path"] for error in answer.body["errors"]]


@pytest.mark.parametrize(
    ("fields", "path"),
    [
        ({"provider": "gone"}, "provider"),
        ({"tools": ["gone"]}, "tools[0]"),
        ({"tools": ["endAgentSession"]}, "tools[0]"),
        ({"transferTo": ["gone"]}, "transferTo[0]"),
        ({"guardrails": [{"type": "patterns", "patterns": ["("]}]}, "guardrails[0].patterns[0]"),
        ({"guardrails": [{"type": "terms", "terms": [" "]}]}, "guardrails[0].terms[0]"),
        ({"guardrails": [{"type": "budget"}]}, "guardrails[0]"),
        ({"sentiment": {"queueId": "gone"}}, "sentiment.queueId"),
    ],
)
def test_a_mistake_has_the_same_path_in_a_bot_file_and_in_the_api(idle_site, fields, path):
    agent, tools = {"id": "helper"} | fields, [{"id": "endAgentSession", "source": ""}]
    idle_site.load(bots.PARROT, tools=tools)
    assert errors_in(idle_site.api("POST", "/api/bots", bots.bot_file(bots.PARROT, agents=[agent]))) == [
        f"agents[0].{path}"
    ]
    assert errors_in(idle_site.api("PUT", "/api/routers/shop/agents/helper", agent)) == [path]
    assert not Agent.objects.exists()


def test_a_key_is_encrypted_never_read_back_and_kept_by_an_exported_file(idle_site):
    idle_site.load(bots.PARROT, providers=[OWN], agents=[{"id": "helper", "provider": "own"}])
    exported = idle_site.get("/api/routers/shop/export")
    idle_site.post("/api/bots", exported)
    assert Provider.objects.get().api_key == OWN["apiKey"]
    with connection.cursor() as sql:
        sql.execute("SELECT * FROM agents_provider")
        seen = sql.fetchall(), redis.client().hgetall("config:routers"), idle_site.get("/api/routers/shop/providers")
    assert "very-secret" not in f"{seen} {exported}"
    assert idle_site.api("DELETE", "/api/routers/shop/providers/own").status == 409


def test_a_stored_key_does_not_follow_a_new_base_url(idle_site):
    idle_site.load(bots.PARROT, providers=[OWN])
    moved = {"id": "own", "baseUrl": "http://127.0.0.1:10/v1"}
    assert errors_in(idle_site.api("PUT", "/api/routers/shop/providers/own", moved)) == ["apiKey"]
    assert Provider.objects.get().base_url == OWN["baseUrl"]
    assert idle_site.api("PUT", "/api/routers/shop/providers/own", moved | {"apiKey": ""}).body == moved


def test_an_agent_and_its_provider_are_made_in_the_admin(site, provider, client, boss):
    with_agents(site, {"id": "helper"})
    client.force_login(boss)
    assert "FLOWAI_AGENT_MODEL" in client.get("/admin/agents/agent/").text
    own = {"router": "shop", "key": "own", "base_url": f"{provider.url}/v1", "new_key": " sk-own "}
    assert client.post("/admin/agents/provider/add/", own).status_code == 302
    provider.script("m", says("Hello"))
    form = {"provider": "own", "model": "m", "temperature": "0", "guardrails": '[{"type": "budget"}]'}
    page = f"/admin/agents/agent/{Agent.objects.get().pk}/change/"
    assert "A budget needs" in client.post(page, form).text
    assert client.post(page, form | {"guardrails": "[]"}).status_code == 302
    assert ask(site.person(), "hi") == ["Hello"]
    assert provider.requests[0].headers["Authorization"] == "Bearer sk-own"
    assert provider.seen["m"][0]["temperature"] == 0
    added = {"router": "shop", "key": "second", "transfer_to": ["helper"]}
    assert client.post("/admin/agents/agent/add/", added).status_code == 302
    assert Agent.objects.get(key="second").spec == {"id": "second", "transferTo": ["helper"]}
    assert "already exists" in client.post("/admin/agents/agent/add/", added).text
    client.post(f"/admin/agents/provider/{Provider.objects.get().pk}/delete/", {"post": "yes"})
    assert Provider.objects.exists()


def test_an_article_is_uploaded_in_the_admin(idle_site, client, boss):
    idle_site.load(bots.PARROT)
    client.force_login(boss)
    page = "/admin/agents/article/add/"
    assert "damaged" in client.post(page, {"router": "shop", "file": SimpleUploadedFile("a.pdf", b"x")}).text
    client.post(page, {"router": "shop", "file": SimpleUploadedFile("Returns.md", b"Within\0 30 days")})
    assert list(Article.objects.values_list("title", "passages__text")) == [("Returns", "Within\ufffd 30 days")]


def test_a_provider_with_a_transcription_model_hears_voice_notes(idle_site, provider):
    async def transcript():
        catalog = Catalog()
        await catalog.catch_up()
        await redis.close_async_client()
        transcriber = transcriber_for(bot := catalog.bot("shop"))
        return transcriber and await transcriber.transcribe(bot, b"OggS", "audio/ogg; codecs=opus")

    idle_site.load(bots.PARROT)
    assert asyncio.run(transcript()) is None
    idle_site.load(bots.PARROT, providers=[{"id": "openai", "transcriptionModel": "ears"}])
    assert asyncio.run(transcript()) == "what was said"
    assert all(part in provider.everything for part in ('filename="voice.ogg"', "ears", "OggS"))


def test_the_demo_offers_its_agent_once_there_is_a_provider_and_a_model(site, provider, settings):
    def menu_after_a_start():
        call_command("prepare", stdout=StringIO())
        site.post("/api/bots", site.get("/api/routers/demo/export") | {"channels": [bots.whatsapp()]})
        bia = site.person()
        bia.say("hi")
        return bia, str(bia.received[-1].body)

    with_provider = settings.OPENAI_API_KEY, settings.OPENAI_BASE_URL
    settings.OPENAI_API_KEY = settings.OPENAI_BASE_URL = ""
    assert "barista" not in menu_after_a_start()[1]
    settings.OPENAI_API_KEY, settings.OPENAI_BASE_URL = with_provider
    assert "barista" not in menu_after_a_start()[1]
    settings.FLOWAI_AGENT_MODEL = "chosen"
    provider.script("chosen", says("Try the Peaberry"))
    bia, menu = menu_after_a_start()
    assert "Ask our AI barista" in menu
    assert ask(bia, "barista") == ["Try the Peaberry"]


def test_what_an_agent_names_cannot_be_taken_from_under_it(idle_site, client, boss):
    queues = [{"id": "sales", "default": True}, {"id": "upset"}]
    agent = {"id": "helper", "tools": ["find"], "sentiment": {"queueId": "upset"}}
    idle_site.load(bots.PARROT, tools=[{"id": "find", "source": ""}], queues=queues, agents=[agent])
    assert idle_site.api("DELETE", "/api/routers/shop/tools/find").status == 409
    without = bots.bot_file(bots.PARROT, tools=[], queues=queues[:1])
    assert errors_in(idle_site.api("POST", "/api/bots", without)) == [
        "agents[0].tools[0]",
        "agents[0].sentiment.queueId",
    ]
    client.force_login(boss)
    page = f"/admin/helpdesk/queue/{Queue.objects.get(key='upset').pk}/change/"
    form = client.get(page).context["adminform"].form
    inactive = {field.name: field.value() for field in form if field.value() and field.name != "is_active"}
    assert client.post(page, inactive).context["errors"] == [['The agent "helper" uses it.']]
    idle_site.post("/api/bots", idle_site.get("/api/routers/shop/export"))
