import pytest
from django.contrib.auth.models import Group, User
from knox.models import AuthToken

from flowai.base import roles
from tests.support.bots import definition, question, step


def when(value, block_id):
    return {"conditions": [{"comparison": "equals", "values": [value]}], "blockId": block_id}


@pytest.fixture
def builder(boss):
    """Someone with the builder's role alone, and so with no sight of any chat."""
    user = User.objects.create_user("builder", is_staff=True)
    user.groups.add(Group.objects.get(name=roles.BUILDER))
    user.token = AuthToken.objects.create(user)[1]
    return user


YES_OR_NO = {"type": "choice", "text": "Sure, {{name}}?", "options": [{"id": "yes"}, {"id": "no"}]}
NAMING = definition(
    question("name", "Name?", "sure", {"saveInputAs": "name"}),
    question("sure", None, "bye", content=[YES_OR_NO], outputConditions=[when("yes", "thanks")]),
    step("thanks", "Thanks", type="endAttendance"),
    step("bye", "Bye", type="endAttendance"),
)
AGENTS = [{"id": "helper", "model": "gpt-test", "systemPrompt": "Help."}]
WITH_AGENT = definition(
    step("agent", then="after", type="agent", agentId="helper"),
    question("after", "{{agent.endReason}}: {{agent.summary}}"),
)


def calling(url, **fields):
    call = {"type": "httpCall", "url": url + "/orders/{{input}}", "saveResponseAs": "order"} | fields
    return definition(
        question("ask", "Order?", "tell", outputActions=[call]), question("tell", "It is {{order.state}}", "tell")
    )


def draft(site, flow, id="main"):
    body = {"revision": site.get(f"/api/flows/{id}")["revision"], "definition": flow}
    answer = site.api("PUT", f"/api/flows/{id}/draft", body)
    assert answer.status == 200, answer
    return answer.body


def publish(site, **options):
    revisions = {flow["id"]: flow["revision"] for flow in site.rows("/api/routers/shop/flows") if flow["hasDraft"]}
    return site.api("POST", "/api/routers/shop/publish", {"revisions": revisions} | options)
