from datetime import timedelta

from django.contrib.auth.models import Group, User
from django.db.models import F
from knox.models import AuthToken
from playwright.sync_api import expect

from agents.models import Agent
from agents.supervision import close_lost_stays
from flowai.base import redis
from helpdesk.models import Ticket
from sessions_app.store.sessions import get_session
from tests.agents.provider import ask, calls, decides, refusal, says, with_agents
from tests.support.waiting import eventually

FIND = {"id": "find", "source": "return '<b>shipped</b>'"}
QUEUES = [{"id": "support"}, {"id": "sales", "name": "Sales"}]
PLAYGROUND = "/api/routers/shop/agents/helper/playground"


def test_a_handoff_drops_the_late_answer_and_still_counts_its_tokens(site, provider, gate, boss):
    bia = with_agents(site, provider.agent("helper", says("Hello"), gate.before(says("Too late"))), queues=QUEUES)
    ask(bia, "hi")
    handoff = f"/api/tickets/{bia.tickets()[0]['id']}/handoff"
    bia.send("a hard one")
    gate.wait()
    assert site.api("POST", handoff, {"presetQueueId": "gone"}).status == 409
    assert site.api("POST", handoff, {"presetUserId": 10**30}).status == 409
    site.post(handoff, {"presetQueueId": "sales", "presetUserId": boss.pk})
    eventually(lambda: get_session(bia.session_id).mode == "human")
    gate.opened.set()
    assert bia.news() == []
    ai, human = bia.tickets()
    assert (ai["closeReason"], human["queueId"], human["assigneeId"]) == ("handoff", "sales", boss.pk)
    assert "a hard one" in human["summary"]
    assert [site.api("POST", path, {}).status for path in (handoff, handoff.replace(ai["id"], human["id"]))] == [
        409
    ] * 2
    assert site.get("/api/reports/agents?routerId=shop")["total"]["inputTokens"] == 180


def test_the_report_counts_each_agents_use_and_how_stays_end(site, provider):
    def front(body):
        said = body["input"][-1]["content"]
        return {"bill": calls("transferToAgent", agentId="billing"), "bye": calls("endAgentSession")}.get(
            said, says("Hi")
        )

    billing = provider.agent("billing", calls("transferToHuman", message="Wait"))
    with_agents(site, provider.agent("front", front, name="Front", transferTo=["billing"]), billing)
    for text in ("bill", "bye", "hi"):
        ask(site.person(), text)
    report = site.get("/api/reports/agents?routerId=shop")
    figures = "label", "stays", "answers", "outputTokens", "toolCalls", "completed", "handoff"
    assert [[row[name] for name in figures] for row in [*report["results"], report["total"]]] == [
        ["Front", 3, 2, 90, 2, 1, 0],
        ["billing", 1, 1, 30, 1, 0, 1],
        ["Total", 3, 3, 120, 3, 1, 1],
    ]


def test_an_attendant_neither_watches_nor_edits_agents(site, provider):
    bia = with_agents(site, provider.agent("helper", says("Hello")))
    ask(bia, "hi")
    attendant = User.objects.create_user("ana", is_staff=True)
    attendant.groups.add(Group.objects.get(name="attendant"))
    ticket_id, token = bia.tickets()[0]["id"], AuthToken.objects.create(attendant)[1]
    reads = "/api/stays", f"/api/stays/{ticket_id}", "/api/routers/shop/agents", "/api/routers/shop/articles"
    answers = [site.api("GET", path, token=token) for path in reads]
    answers += [site.api("POST", path, {}, token) for path in (f"/api/tickets/{ticket_id}/handoff", PLAYGROUND)]
    assert {answer.status for answer in answers} == {403}


def test_the_ticket_of_a_lost_session_is_closed(site, provider):
    lost, alive = with_agents(site, provider.agent("helper", says("Hello"))), site.person()
    for person in (lost, alive):
        ask(person, "hi")
    Ticket.objects.update(opened_at=F("opened_at") - timedelta(hours=1))
    redis.client().delete(f"session:{lost.session_id}")
    close_lost_stays()
    assert [person.tickets()[0]["closeReason"] for person in (lost, alive)] == ["inactivity", ""]


def test_a_suggestion_reads_the_chat_and_the_articles_and_sends_nothing(site, provider):
    answers = calls("transferToHuman", message="Wait"), refusal(401), says("Within **30** days")
    bia = with_agents(site, provider.agent("helper", *answers, knowledge=True))
    site.post("/api/routers/shop/articles", {"title": "Returns", "text": "Refunds take 30 days."})
    ask(bia, "when is my refund?")
    path = f"/api/tickets/{bia.tickets()[-1]['id']}/suggestion"
    assert site.api("POST", path).body["detail"] == "The AI provider refused the API key."
    assert site.post(path) == {"text": "Within *30* days"}
    asked = provider.seen["helper"][-1]
    assert "Refunds take 30 days." in asked["instructions"]
    assert [item["content"] for item in asked["input"][:2]] == ["when is my refund?", "Wait"]
    assert bia.news() == []


def test_the_playground_shows_tool_calls_and_opens_no_ticket(pages, site, provider, boss):
    answers = calls("find", n="7"), says("It <i>shipped</i>"), calls("transferToHuman", reason="refund")
    with_agents(site, provider.agent("helper", *answers, tools=["find"], systemPrompt="Plan: {{plan}}"), tools=[FIND])
    page = pages.open(f"/admin/agents/agent/{Agent.objects.get().pk}/playground", boss)
    page.get_by_label("Variables").fill("plan = gold")
    for text, shown in (("order 7?", "It <i>shipped</i>"), ("refund it", "Handed to a person\nrefund")):
        page.get_by_label("Message").fill(text)
        page.get_by_role("button", name="Send").click()
        expect(page.get_by_role("log")).to_contain_text(shown)
    page.locator("summary", has_text="find").click()
    expect(page.get_by_text("<b>shipped</b>")).to_be_visible()
    assert provider.seen["helper"][0]["instructions"].startswith("Plan: gold")
    assert not Ticket.objects.exists()


def test_a_supervisor_watches_stays_live_and_steps_in(pages, site, provider, boss):
    provider.script("mood", decides(label="negative", score=-0.4))
    answers, sentiment = (calls("find"), says("It shipped")), {"mode": "perRound", "model": "mood"}
    helper = provider.agent("helper", *answers, tools=["find"], sentiment=sentiment)
    with_agents(site, helper, tools=[FIND], queues=QUEUES)
    page = pages.open("/admin/ai-conversations/", boss)
    expect(page.get_by_text("No AI agent is talking")).to_be_visible()
    bia, caio = site.person("<i>Bia</i>"), site.person("Caio")
    for person in (bia, caio):
        ask(person, "order 7?")

    expect(page.get_by_role("row", name="Bia")).to_contain_text("Negative -0.411360")
    page.get_by_role("button", name="<i>Bia</i>").click()
    expect(page.locator("summary")).to_contain_text("find")
    page.get_by_role("button", name="Hand to a person").click()
    page.get_by_label("Queue").select_option("sales")
    page.get_by_role("button", name="Hand over").click()
    expect(page.get_by_role("row", name="Bia")).to_be_hidden()
    assert bia.tickets()[-1]["queueId"] == "sales"

    page.get_by_role("button", name="Caio").click()
    page.get_by_role("button", name="End the stay").click()
    page.get_by_label("Where the flow goes on").select_option("main")
    page.locator("select[name=block]").select_option("after")
    page.get_by_role("dialog").get_by_role("button", name="End the stay").click()
    assert caio.news(at_least=1) == ["closed:"]


def test_guardrails_are_edited_as_cards(pages, site, provider, boss):
    written = provider.agent("helper", guardrails=[{"type": "mask", "kinds": ["cpf"]}], limits={"timeoutMs": 9000})
    with_agents(site, written, queues=QUEUES)
    page = pages.open(f"/admin/agents/agent/{Agent.objects.get().pk}/change/", boss)
    page.get_by_label("Add a guardrail").select_option("terms")
    page.get_by_label("Words or phrases").fill("rival\n\nother shop")
    page.get_by_label("Then").select_option("handoff")
    page.locator(".agents-guardrails").get_by_label("Queue").select_option("sales")
    page.get_by_role("button", name="Save", exact=True).click()
    page.wait_for_url("**/agents/agent/")
    added = {"type": "terms", "terms": ["rival", "other shop"], "action": "handoff", "queueId": "sales"}
    assert Agent.objects.get().spec == written | {"provider": "openai", "guardrails": [*written["guardrails"], added]}
