import pytest
from playwright.sync_api import expect

from tests.builder.conftest import NAMING, calling
from tests.builder.editor import Editor
from tests.support.bots import definition, question, step
from tests.support.servers import FakeServer

WINDOW = {"viewport": {"width": 1440, "height": 860}}


@pytest.fixture
def edit(pages, boss):
    return lambda: Editor(pages.open("/admin/builder/shop", boss, **WINDOW))


def blocks(site):
    return {block["id"]: block for block in site.get("/api/flows/main")["definition"]["blocks"]}


def test_a_two_flow_bot_is_built_from_nothing_simulated_published_and_talked_to(pages, builder):
    page = pages.open("/admin/builder", builder, **WINDOW)
    page.get_by_role("button", name="New bot").click()
    page.keyboard.type("Padaria São João")
    page.keyboard.press("Enter")
    editor = Editor(page)
    keys, panel = editor.keys, editor.panel

    editor.click("Flows")
    editor.choose("New flow")
    keys.type("Orders\n")
    expect(page.get_by_role("button", name="Flows")).to_contain_text("Orders")
    editor.card("Welcome").click()
    panel.get_by_label("Text", exact=True).fill("How many loaves?")
    panel.get_by_label("Save the answer as").fill("loaves")
    panel.get_by_label("Validate the answer").check()
    panel.get_by_label("The answer must be").select_option(label="A number")
    editor.click("Return", page.get_by_role("navigation"))
    expect(page.get_by_text("Nothing redirects to this flow").first).to_be_attached()

    editor.click("Flows")
    editor.choose("Main")
    expect(editor.card("Welcome")).to_contain_text("Hello!")
    editor.card("Welcome").click()
    keys.press("Delete")
    editor.drag(page.get_by_role("button", name="Buttons"), (560, 200))
    keys.type("What will it be?")
    for position, title in enumerate(["Order bread", "Nothing"]):
        panel.get_by_label("Title", exact=True).nth(position).fill(title)
    expect(page.get_by_text("1 error")).to_be_visible()
    editor.drag(editor.port("Start", "First message"), editor.card("Buttons"))
    expect(panel.get_by_role("img", name="Preview on WhatsApp")).to_contain_text("Order bread")
    keys.press("Escape")
    editor.drag(editor.port("Buttons", "Order bread"), (920, 180))
    editor.choose("Go to a flow")
    expect(panel.get_by_label("Flow", exact=True)).to_have_value("padaria-sao-joao-orders")
    editor.click("Finish", page.get_by_role("navigation"))
    keys.type("Baking {{loa")
    expect(page.get_by_role("option", name="loaves")).to_be_visible()
    keys.type("\n for you.")
    keys.press("Escape")
    editor.click("Arrange the blocks")
    editor.drag(editor.port("Buttons", "Nothing"), editor.card("Buttons"))
    expect(page.get_by_text("No problems")).to_be_visible()

    editor.click("Simulate")
    editor.say("hi")
    editor.click("Order bread", editor.simulator)
    expect(page.locator(".card.current")).to_contain_text("How many loaves?")
    editor.say("3")
    expect(editor.simulator.get_by_role("log")).to_contain_text("Baking 3 for you.")
    expect(editor.simulator.get_by_role("definition")).to_have_text("3")
    expect(page.locator(".edge.lit")).to_have_count(3)
    editor.click("Save as a test")
    expect(page.get_by_text("Saved the test")).to_be_visible()

    editor.click("Publish")
    expect(editor.dialog).to_contain_text("1 of 1 pass")
    editor.click("Publish", editor.dialog)
    editor.click("Add a web chat")
    address = page.get_by_role("link", name="Open the chat").get_attribute("href")

    chat = pages.open(address)
    chat.get_by_label("Your message").fill("olá")
    chat.keyboard.press("Enter")
    chat.get_by_role("button", name="Order bread").click()
    expect(chat.get_by_role("log")).to_contain_text("How many loaves?")
    chat.get_by_label("Your message").fill("12")
    chat.keyboard.press("Enter")
    expect(chat.get_by_role("log")).to_contain_text("Baking 12 for you.")


def test_replay_catches_a_change_that_breaks_a_past_conversation(site, edit):
    site.load(NAMING)
    for answers in (["hi", "Bia", "yes"], ["hi", "Rui", "no"], ["hi"]):
        person = site.person()
        for text in answers:
            person.say(text)
    editor = edit()
    editor.page.get_by_label("Traffic").select_option(label="Traffic: this version")
    expect(editor.card("name").get_by_title("Times entered")).to_contain_text("3")
    editor.open("thanks")
    editor.click("Add to: Actions on entering")
    editor.choose("Script")
    editor.keys.type("ctx.variables.city = ctx.variables.address.city")

    editor.click("Publish")
    expect(editor.dialog).to_contain_text("1 of 3 would go differently, and 1 would freeze")
    expect(editor.dialog).to_contain_text("1 live session stays on its old version")
    editor.dialog.get_by_text("At thanks").click()
    expect(editor.dialog.get_by_text("cannot read property 'city'")).to_be_visible()

    editor.click("Save as a test", editor.dialog)
    expect(editor.page.get_by_text("Saved as a test.")).to_be_visible()
    editor.click("Open in the simulator", editor.dialog)
    expect(editor.simulator).to_contain_text("Frozen:")
    editor.click("Publish")
    expect(editor.dialog).to_contain_text("0 of 1 pass")
    expect(editor.dialog.get_by_role("button", name="Publish")).to_be_disabled()
    editor.dialog.get_by_label("Publish even though tests fail").check()
    editor.click("Publish", editor.dialog)
    expect(editor.page.get_by_text("Published, v2")).to_be_visible()
    expect(editor.dialog).to_contain_text("Open the chat")
    editor.click("Close", editor.dialog)

    editor.click("Versions")
    expect(editor.dialog).to_contain_text("Actions on entering")
    editor.dialog.get_by_role("button", name="Version 1").click()
    editor.click("Roll back")
    expect(editor.dialog).to_contain_text("A copy of it is published now")
    editor.click("Roll back", editor.dialog)
    expect(editor.page.get_by_text("Published, v3")).to_be_visible()
    assert site.get("/api/flows/main")["definition"] == NAMING


def test_blocks_are_moved_copied_renamed_and_deleted_and_all_of_it_can_be_undone(site, edit):
    site.load(NAMING)
    editor = edit()
    keys = editor.keys
    assert site.get("/api/flows/main")["hasDraft"] is False

    editor.open("sure")
    keys.press("Control+d")
    keys.press("ArrowDown")
    editor.saved()
    copy, original = blocks(site)["sure-2"], blocks(site)["sure"]
    assert copy["outputConditions"] == original["outputConditions"]
    assert copy["position"]["y"] - original["position"]["y"] == 50
    expect(editor.card("sure-2").get_by_title("No path leads to this block.")).to_be_visible()
    keys.press("Delete")

    editor.card("sure").click()
    editor.panel.locator(".identity").get_by_label("Id").fill("confirm")
    keys.press("Tab")
    editor.panel.get_by_role("button", name="Remove").nth(1).click()
    editor.drag(editor.card("confirm").locator(".card-title"), (700, 600))
    editor.saved()
    assert blocks(site)["name"]["defaultOutput"] == "confirm"
    assert not blocks(site)["confirm"].get("outputConditions")
    assert blocks(site)["confirm"]["position"] != original["position"]

    for _ in range(6):
        keys.press("Control+z")
    expect(editor.page.get_by_role("button", name="Undo")).to_be_disabled()
    editor.saved()
    assert [block | {"position": None} for block in blocks(site).values()] == [
        block | {"position": None} for block in NAMING["blocks"]
    ]
    keys.press("Control+Shift+z")
    expect(editor.card("sure-2")).to_be_attached()


def test_the_second_of_two_editors_is_stopped_and_loses_nothing(site, pages, edit):
    site.load(NAMING)
    first, second = edit(), edit()
    for editor, text in ((first, "First's words"), (second, "Second's words")):
        editor.card("name").click()
        editor.panel.get_by_label("Text", exact=True).fill(text)
        first.saved()
    expect(second.page.get_by_role("alert")).to_contain_text("changed by someone else")
    assert blocks(site)["name"]["content"][0]["text"] == "First's words"
    second.click("Load their version")
    expect(second.card("name")).to_contain_text("First's words")
    second.click("Undo")
    second.saved()
    assert blocks(site)["name"]["content"][0]["text"] == "Second's words"
    assert "409" in pages.faults.pop()


def test_every_action_and_message_of_the_schema_has_a_form(site, edit):
    site.load(definition(question("only")))
    editor = edit()
    editor.card("only").click()
    schema = site.get("/api/schemas/flow")["$defs"]
    for field, title in (("inputActions", "Actions on entering"), ("content", "Messages")):
        types = {member["$ref"] for member in schema["StandardBlock"]["properties"][field]["items"]["oneOf"]}
        editor.click(f"Add to: {title}")
        count = editor.page.get_by_role("menuitem").count()
        for index in range(count):
            editor.page.get_by_role("menuitem").nth(index).click()
            editor.click(f"Add to: {title}")
        editor.keys.press("Escape")
        editor.saved()
        assert len({item["type"] for item in blocks(site)["only"][field]}) == count >= len(types)
    expect(editor.panel.locator(".is-url", has_text="This field is required.")).to_have_count(1)


def test_a_request_is_shown_as_not_sent_until_real_http_sends_it_once(site, edit):
    with FakeServer(lambda request: (200, {"state": "late"})) as erp:
        site.load(calling(erp.url))
        editor = edit()
        log = editor.simulator.get_by_role("log")
        editor.click("Simulate")
        for text in ("hi", "7", "and now?"):
            editor.say(text)
        expect(log).to_contain_text("and now?")
        expect(log).to_contain_text("Not sent")
        assert erp.requests == []
        editor.simulator.get_by_label("Real HTTP").check()
        expect(log.get_by_text("It is late")).to_have_count(2)
        expect(log).not_to_contain_text("Not sent")
        assert [request.path for request in erp.requests] == ["/orders/7"]


def test_an_endpoint_is_made_picked_and_mocked_and_a_ticket_and_a_timer_are_played(site, edit):
    flow = definition(
        question("ask", "<b>Order</b>?", "look", {"timeoutMs": 60_000}),
        step("look", "It is {{order.state}}", "desk"),
        step("desk", None, "bye", type="humanAttendance"),
        step("bye", "Tagged {{ticket.tags.0}}", type="endAttendance"),
    )
    site.load(flow)
    editor = edit()
    editor.click("Library")
    editor.click("New endpoint")
    editor.dialog.get_by_label("Id", exact=True).fill("orders")
    editor.dialog.get_by_label("URL").fill("https://erp.example/orders")
    editor.click("Add to: Headers")
    editor.keys.type("Key")
    editor.dialog.get_by_label("Value").fill("value")
    editor.click("Save", editor.dialog)
    expect(editor.dialog).to_contain_text("GET https://erp.example/orders")
    assert site.get("/api/routers/shop/endpoints/orders")["headers"] == {"Key": "value"}
    editor.page.get_by_role("tab", name="Settings").click()
    editor.click("Close", editor.dialog)

    editor.open("look")
    editor.click("Add to: Actions on entering")
    editor.choose("Call an endpoint")
    editor.panel.get_by_label("Endpoint", exact=True).select_option("orders")
    editor.panel.get_by_label("Save the response as").fill("order")
    editor.click("Simulate")
    editor.say("hi")
    editor.click("Fire the timer")
    editor.simulator.get_by_role("button", name="GET https://erp.example/orders").click()
    editor.dialog.get_by_label("Body").fill('{"state": "late"}')
    editor.click("Use this answer")
    editor.click("Close the ticket")
    editor.click("Add to: Tags")
    editor.keys.type("vip\n")
    for text in ("<b>Order</b>?", "It is late", "Tagged vip", "The session has ended"):
        expect(editor.simulator.get_by_role("log")).to_contain_text(text)
