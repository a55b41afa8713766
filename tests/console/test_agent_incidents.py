from sessions_app.console.repairs import run_repairs
from tests.agents.conftest import provider as provider
from tests.agents.provider import ask, calls, refusal, with_agents
from tests.support.bots import APOLOGY


def test_a_provider_outage_is_an_incident_and_its_dry_run_asks_no_model(site, provider):
    answers = refusal(401), calls("endAgentSession", summary="solved")
    bia = with_agents(site, provider.agent("helper", *answers))
    url = f"/api/sessions/{bia.session_id}"
    assert ask(bia, "hi") == [APOLOGY]
    [incident] = site.rows("/api/incidents")

    assert (incident["phase"], incident["blockId"]) == ("agent", "ai")
    assert "API key" in site.get(f"{url}/diagnosis")["error"]["message"]
    assert site.post(f"{url}/dry-run")["outcome"] == "agent" and len(provider.seen["helper"]) == 1

    site.post("/api/repairs", {"incidentId": incident["id"], "action": "resume"})
    run_repairs()

    assert bia.news(1) == ["completed:solved"]
    assert site.get(f"{url}/diagnosis")["trace"][0]["steps"][0] == {"step": "dismissed", "reason": "completed"}
