from tests.support import bots

KEY = "k3y-very-secret"


def test_a_secret_that_an_api_echoed_shows_nowhere_on_the_desk(office, client):
    keep = [
        {"type": "setContextVariable", "variable": "echo", "value": f"key={KEY}"},
        {"type": "setContactContext", "key": "echo", "value": "{{echo}}"},
    ]
    flow = bots.definition(bots.step("desk", "Echo {{echo}}", type="humanAttendance", inputActions=keep))
    office.open(flow, sections={"secrets": {"erp": KEY}, "cannedReplies": [{"id": "echo", "text": "{{echo}}"}]})
    ana, (_, ticket) = office.hire("Ana"), office.caller()
    contact = f"/api/contacts/{ticket['contactId']}"
    paths = [f"/api/tickets/{ticket['id']}{path}" for path in ("", "/conversation", "/transcript", "/canned-replies")]
    client.force_login(ana.user)

    for path in [*paths, contact, "/api/contacts", "/api/search?q=echo"]:
        shown = client.get(path).text
        assert "key=•••" in shown and KEY not in shown, path

    assert ana.api("PATCH", contact, {"context": {"echo": "key=•••"}}).status == 200
    assert ana.api("PATCH", contact, {"context": {"echo": "other=•••"}}).body["code"] == "maskedValue"


def test_the_path_ends_at_the_block_that_broke(office):
    pay = bots.step("pay", title="Payment", inputActions=[bots.THROW])
    office.open(bots.definition(bots.question("menu", "?", "pay", title="Menu"), pay))
    bia = office.site.person()
    bia.say("hi")
    bia.say("pay")

    path = office.reread(bia.tickets()[0])["session"]["path"]

    assert [step["blockName"] for step in path] == ["Menu", "Payment"]
