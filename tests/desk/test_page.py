from django.core.management import call_command
from playwright.sync_api import expect

from helpdesk import suggestions
from tests.agents.conftest import provider as provider
from tests.agents.provider import ask, says, with_agents
from tests.desk.conftest import hours_ago
from tests.support import bots

MARKUP = "<img src=x onerror=alert(1)>"


def write(box, text):
    box.fill(text)
    box.press("Enter")


def composer(desk):
    return desk.get_by_label("Message", exact=True)


def submit(desk, name):
    desk.get_by_role("dialog").get_by_role("button", name=name).click()


def online(pages, member):
    desk = pages.open("/admin/desk/", member.user)
    desk.get_by_label("My status").select_option("online")
    return desk


def test_a_visitor_and_two_attendants_talk_transfer_and_close(office, pages):
    name = {"type": "setContact", "name": "{{input}}"}
    flow = bots.definition(bots.step("name", then="desk", inputActions=[name]), *bots.DESK["blocks"])
    office.open(flow, sections={"cannedReplies": [{"id": "olá", "text": "Hi {{contact.name}}"}]})
    ana, eva = online(pages, office.hire("Ana")), online(pages, office.hire("<b>Eva</b>", ["billing"]))
    visitor = pages.open("/chat/site")

    write(visitor.get_by_label("Your message"), MARKUP)
    ana.get_by_role("region", name="My tickets").get_by_role("link", name=MARKUP).click()
    expect(ana.get_by_role("log")).to_contain_text(MARKUP)
    composer(ana).fill("/ola")
    ana.get_by_role("option", name="/olá").click()
    composer(ana).press("Enter")
    expect(visitor.get_by_role("log")).to_contain_text(f"Hi {MARKUP}")

    ana.keyboard.press("Alt+t")
    ana.get_by_role("dialog").get_by_label("Queue").select_option("billing")
    ana.get_by_role("dialog").get_by_label("Private note").fill("<i>a refund</i>")
    submit(ana, "Transfer")
    expect(ana.get_by_text("You have no ticket.")).to_be_visible()
    eva.get_by_role("region", name="My tickets").get_by_role("link").click()
    expect(eva.get_by_role("log")).to_contain_text("<i>a refund</i>")
    expect(eva.get_by_role("log")).to_contain_text("Assigned to <b>Eva</b>")
    write(visitor.get_by_label("Your message"), "thanks")
    expect(eva.get_by_role("log")).to_contain_text("thanks")

    eva.get_by_role("button", name="Close ticket").click()
    submit(eva, "Close ticket")
    expect(visitor.get_by_role("log")).to_contain_text("Back from ticket billing")
    expect(visitor.get_by_role("log")).not_to_contain_text("refund")
    expect(eva.get_by_text("You have no ticket.")).to_be_visible()


def test_the_desk_catches_up_after_a_drop_scrolls_back_and_keeps_a_draft(office, pages):
    office.open()
    ana, (bia, ticket) = office.hire("Ana").go("online"), office.caller("m0")
    for number in range(1, 70):
        bia.send(f"m{number}")
    office.site.settle()
    desk = pages.open(f"/admin/desk/?ticket={ticket['id']}", ana.user)
    composer(desk).fill("half a thought")
    sockets, network = [], {"is_up": True}
    desk.route_web_socket("**/ws/desk", lambda ws: sockets.append((ws, network["is_up"] and ws.connect_to_server())))
    desk.reload()
    expect(composer(desk)).to_have_value("half a thought")
    received = desk.locator(".flowai-bubble.in p")
    expect(received).to_have_count(50)

    network["is_up"] = False
    for end in sockets[0]:
        end.close()
    expect(desk.get_by_text("The connection was lost")).to_be_visible()
    for number in range(70, 300):
        bia.send(f"m{number}")
    office.site.settle()
    network["is_up"] = True
    sockets[-1][0].close()
    expect(received).to_have_count(280, timeout=30_000)
    desk.get_by_role("log").evaluate("log => log.scrollTo(0, 0)")

    expect(received).to_have_text([f"m{number}" for number in range(300)])


def test_the_composer_offers_templates_once_the_window_is_over(office, template, pages):
    ana = office.hire("Ana").go("online")
    bia, ticket = office.caller(timestamp=hours_ago(25))
    desk = pages.open(f"/admin/desk/?ticket={ticket['id']}", ana.user)

    desk.get_by_role("button", name="Choose a template").click()
    expect(composer(desk)).to_be_hidden()
    desk.get_by_label("{{1}}").fill("<b>Bia</b>")
    expect(desk.get_by_label("Preview")).to_have_text("Hi <b>Bia</b>, can we go on?")
    submit(desk, "Send")
    assert bia.news(1) == ["[template]"]

    bia.report(bia.received[-1], "read")
    expect(desk.get_by_role("log").get_by_role("img", name="Read")).to_be_visible()
    bia.send("yes")
    expect(composer(desk)).to_be_visible()
    expect(desk.get_by_text("23 hr left to reply")).to_be_visible()


def test_the_demo_bot_reaches_the_desk(pages, boss):
    call_command("prepare")
    visitor, desk = pages.open("/chat/demo"), pages.open("/admin/desk/", boss)
    write(visitor.get_by_label("Your message"), "hello")
    expect(visitor.get_by_role("log")).to_contain_text("your name")
    write(visitor.get_by_label("Your message"), "Bia")
    visitor.get_by_role("button", name="Talk to a person").click()

    desk.get_by_role("region", name="Waiting").get_by_role("link", name="Bia").click()
    desk.get_by_role("button", name="Take", exact=True).click()
    write(composer(desk), "A person here")

    expect(visitor.get_by_role("log")).to_contain_text("A person here")


def test_the_rest_of_an_attendants_tools(office, template, pages, monkeypatch):
    monkeypatch.setattr(suggestions, "_sources", [])
    suggestions.register(lambda ticket: True, lambda ticket: "Try this")
    ana = office.hire("Ana").go("online")
    (bia, ticket), (leo, _) = office.caller(), office.caller(name="Leo")
    desk = pages.open(f"/admin/desk/?ticket={ticket['id']}", ana.user)
    log, dialog, details = (desk.get_by_role(role) for role in ("log", "dialog", "complementary"))
    desk.set_viewport_size({"width": 1600, "height": 900})

    desk.get_by_role("button", name="Suggest a reply").click()
    expect(composer(desk)).to_have_value("Try this")
    desk.keyboard.press("Alt+p")
    composer(desk).press("Enter")
    expect(log.locator(".note")).to_contain_text("Try this")
    desk.keyboard.press("Alt+p")
    file = {"name": "bill.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.4"}
    desk.locator(".desk-composer [type=file]").set_input_files(file)
    submit(desk, "Send")
    expect(log.get_by_role("link", name="bill.pdf")).to_be_visible()

    write(details.get_by_label("Add a tag"), "refund")
    expect(log).to_contain_text("Tags: refund")
    details.get_by_role("button", name="Edit the contact").click()
    dialog.get_by_label("Name").fill("Beatriz")
    submit(desk, "Save")
    expect(desk.get_by_role("link", name="Beatriz")).to_be_visible()
    desk.get_by_role("button", name="Snooze").click()
    submit(desk, "Snooze")
    expect(desk.get_by_text("Snoozed until")).to_be_visible()

    desk.evaluate("""() => {
        document.hasFocus = () => false;
        window.Notification = class { static permission = "granted"; constructor(title) { window.notified = title } };
    }""")
    leo.send("anyone?")
    desk.wait_for_function("window.notified === 'Leo' && document.title.startsWith('(2)')")

    desk.get_by_role("button", name="Close ticket").click()
    dialog.get_by_label("Then send the contact to").select_option("main")
    dialog.get_by_label("Block").last.select_option("after")
    submit(desk, "Close ticket")
    assert bia.news(2) == ["[document]", "Back from ticket support"]

    desk.get_by_role("button", name="Start a conversation").click()
    dialog.get_by_label("Phone").fill("+55 21 99876-5432")
    dialog.get_by_label("{{1}}").fill("Rui")
    submit(desk, "Send")
    expect(log).to_contain_text("Hi Rui, can we go on?")


def test_a_supervisor_hands_an_agents_conversation_to_a_person_and_follows_it(office, provider, pages):
    bia = with_agents(office.site, provider.agent("helper", says("I can help")))
    ask(bia, "my order is late")
    sol = office.hire("Sol", ["default"], role="supervisor")
    desk = pages.open(f"/admin/desk/?ticket={bia.tickets()[0]['id']}", sol.user)

    desk.get_by_role("button", name="Hand to a person").click()
    desk.get_by_role("dialog").get_by_label("Attendant").select_option(str(sol.id))
    submit(desk, "Transfer")

    expect(desk.get_by_role("region", name="My tickets")).to_contain_text("my order is late")
    write(composer(desk), "Sol here")
    assert bia.news(1) == ["Sol here"]


def test_an_attendant_gets_from_the_home_page_to_a_ticket(office, pages):
    office.open()
    office.caller()
    desk = pages.open("/admin/", office.hire("Ana").user)

    expect(desk.get_by_text("My tickets: 0 · Waiting: 1")).to_be_visible()
    desk.get_by_role("link", name="Open the desk").click()
    desk.get_by_role("button", name="Go online").click()

    expect(desk.get_by_role("region", name="My tickets")).to_contain_text("Bia")


def test_an_open_ticket_leaves_the_screen_of_someone_who_is_taken_off_its_queue(office, pages):
    office.open()
    ana, (_, ticket) = office.hire("Ana").go("online"), office.caller("segredo")
    desk = pages.open(f"/admin/desk/?ticket={ticket['id']}", ana.user)
    expect(desk.get_by_role("log")).to_contain_text("segredo")

    ana.attendant.queues.clear()

    expect(desk.get_by_text("That ticket is not in your queues.")).to_be_visible()
    expect(desk.get_by_text("segredo")).to_have_count(0)
    pages.faults[:] = [fault for fault in pages.faults if "404" not in fault]
