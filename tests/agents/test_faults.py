import pytest

from agents.worker import TRIES, AgentWorker
from flowai.base import redis
from flowai.base.clock import now_ms
from sessions_app.pipeline.delivery import DeliveryWorker
from sessions_app.pipeline.turns import FlowWorker
from sessions_app.store import lanes
from tests.agents.conftest import SERVER_KEY
from tests.agents.provider import FakeProvider, ask, calls, outputs_in, refusal, says, with_agents
from tests.support import inprocess
from tests.support.bots import APOLOGY
from tests.support.servers import HANG_UP, FakeServer
from tests.support.waiting import eventually

CUT_SHORT = {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
PASSING = {
    "500": refusal(500),
    "rate limit": refusal(429, "rate_limit_exceeded"),
    "hang-up": HANG_UP,
    "a web page": (200, b"<html>"),
    "failed": {"status": "failed", "error": {"code": "server_error"}, "output": []},
    "cut short": CUT_SHORT | {"output": says("Half an ans") + calls("endAgentSession")},
    "nothing said": says("Hmm", "commentary"),
}
LASTING = {
    "no credit": (refusal(429, "credit_balance_exhausted", "insufficient_quota"), 1, "no credit left"),
    "bad key": (refusal(401, message=f"Incorrect key {SERVER_KEY[:8]}***"), 1, "refused the API key"),
    "no model": (refusal(404, message=f"No such model for {SERVER_KEY}"), 1, "HTTP 404: No such model for •••"),
    "invalid": ({"status": "failed", "error": {"code": "invalid_prompt", "message": "bad"}}, 1, "failed: bad"),
    "always down": (refusal(503), TRIES, "HTTP 503"),
    "tools for ever": (lambda body: calls("unknown"), 10, "called 10 times"),
}


def cause_of(person):
    frozen = person.session()["frozenByError"]
    assert frozen["phase"] == "agent"
    return frozen["message"]


@pytest.mark.parametrize("name", PASSING)
def test_a_passing_fault_is_tried_again(site, provider, name):
    assert ask(with_agents(site, provider.agent("helper", PASSING[name], says("Whole"))), "hi") == ["Whole"]


@pytest.mark.parametrize("name", LASTING)
def test_a_lasting_fault_freezes_with_its_cause(site, provider, name):
    answer, tries, cause = LASTING[name]
    bia = with_agents(site, provider.agent("helper", answer))
    assert ask(bia, "my order") == [APOLOGY]
    assert cause in cause_of(bia)
    assert len(provider.seen["helper"]) == tries
    assert [(t["kind"], t["closeReason"], t["summary"][:27]) for t in bia.tickets()] == [
        ("ai", "frozen", ""),
        ("human", "", "The contact wrote: my order"),
    ]


def test_a_model_that_never_answers_times_out(site, provider, gate):
    bia = with_agents(site, provider.agent("helper", gate.before(says("Late")), limits={"timeoutMs": 100}))
    assert ask(bia, "hi") == [APOLOGY]
    assert "did not answer within 100 ms" in cause_of(bia)


def test_a_refusal_and_a_filtered_answer_leave_the_stay_going(site, provider):
    refused = [{"type": "message", "content": [{"type": "refusal", "refusal": "I won't."}]}]
    filtered = {"status": "incomplete", "incomplete_details": {"reason": "content_filter"}, "output": says("Bad st")}
    bia = with_agents(site, provider.agent("helper", refused, filtered, says("Fine")))
    assert [ask(bia, text) for text in "abc"] == [["I won't."], ["Sorry, I can't help with that."], ["Fine"]]


def test_a_retry_waits_as_long_as_it_is_told_and_holds_no_lease(site, provider):
    bia = with_agents(site, provider.agent("helper", refusal(429, **{"Retry-After": "15"})))
    assert bia.say("hi") == []
    assert redis.client().zscore("ready:prompts", bia.session_id) > now_ms() + 10_000
    assert redis.client().hlen("leases:prompts") == 0


def test_a_dead_workers_turn_is_redone_without_running_a_finished_tool_again(idle_site, provider, gate, monkeypatch):
    monkeypatch.setattr(lanes, "LEASE_MS", 1500)
    slow = gate.before((200, "second"))
    with (
        FakeServer(lambda request: (200, "first") if request.path == "/a" else slow(request)) as erp,
        inprocess.lane_workers(FlowWorker, DeliveryWorker),
        inprocess.history_writer(),
    ):
        sections = {
            "endpoints": [{"id": id, "method": "POST", "url": f"{erp.url}/{id}"} for id in "ab"],
            "tools": [{"id": id, "endpointId": id} for id in "ab"],
        }
        helper = provider.agent("helper", calls("a") + calls("b"), says("Done"), tools=["a", "b"])
        bia = with_agents(idle_site, helper, **sections)
        with inprocess.lane_workers(AgentWorker):
            bia.send("hi")
            gate.wait()
        with inprocess.lane_workers(AgentWorker):
            eventually(lambda: len(erp.requests) == 3)
            gate.opened.set()
            assert bia.news(at_least=1) == ["Done"]
    assert [request.path for request in erp.requests] == ["/a", "/b", "/b"]
    first, cut_off, redone = (request.headers["Idempotency-Key"] for request in erp.requests)
    assert first != cut_off == redone
    assert outputs_in(provider.seen["helper"][1]) == ['"first"', '"second"']


def test_a_builders_provider_gets_nothing_of_the_servers(site, provider, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", SERVER_KEY)
    monkeypatch.setenv("OPENAI_ORG_ID", "org-the-servers-own")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: the-servers-own")
    with FakeProvider() as theirs:
        providers = [{"id": "openai", "baseUrl": f"{theirs.url}/v1/"}]
        assert ask(with_agents(site, theirs.agent("helper", says("Hello")), providers=providers), "hi") == ["Hello"]
    assert "the-servers-own" not in str(theirs.requests[0].headers)
    assert provider.requests == []


def test_a_private_address_is_the_operators_to_allow(site, provider, settings):
    settings.FLOWAI_HTTP_ALLOW = []
    assert ask(with_agents(site, provider.agent("helper", says("Trusted"))), "hi") == ["Trusted"]
    assert provider.requests[0].headers["Authorization"] == f"Bearer {SERVER_KEY}"

    providers = [{"id": "own", "baseUrl": f"{provider.url}/v1", "apiKey": "sk-own"}]
    bia = with_agents(site, provider.agent("helper", says("Reached"), provider="own"), providers=providers)
    assert ask(bia, "hi") == [APOLOGY]
    assert "FLOWAI_HTTP_ALLOW" in cause_of(bia)
    assert len(provider.requests) == 1


@pytest.mark.parametrize(("agent", "cause"), [({"model": "m"}, "OPENAI_API_KEY"), ({}, "FLOWAI_AGENT_MODEL")])
def test_what_is_not_set_up_is_named(site, settings, agent, cause):
    settings.OPENAI_API_KEY = settings.OPENAI_BASE_URL = settings.FLOWAI_AGENT_MODEL = ""
    bia = with_agents(site, {"id": "helper"} | agent)
    assert ask(bia, "hi") == [APOLOGY]
    assert cause in cause_of(bia)
