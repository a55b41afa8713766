from contextlib import contextmanager

from django.core.management import call_command
from playwright.sync_api import expect

from flowai.engine.messages import Text
from sessions_app import commands
from sessions_app.models import Chat
from tests.support.bots import PARROT
from tests.support.servers import FakeServer


def write(page, text):
    page.get_by_label("Your message").fill(text)
    page.keyboard.press("Enter")


def test_a_visitor_buys_coffee_from_the_demo_and_finds_the_chat_after_a_reload(pages):
    call_command("prepare")
    page = pages.open("/chat/demo")
    log = page.get_by_role("log")

    write(page, "hello")
    expect(log).to_contain_text("What's your name?")
    write(page, "<b>Bia</b>")
    expect(log).to_contain_text("Good to see you, <b>Bia</b>!")
    page.get_by_role("button", name="Buy coffee").click()
    page.get_by_role("button", name="Peaberry").click()
    expect(log).to_contain_text("How many bags?")
    write(page, "2")
    expect(log).to_contain_text("Send your CEP")
    write(page, "01310-100")
    expect(log).to_contain_text("comes to R$ 120")

    before = log.inner_text()
    page.reload()
    expect(page.get_by_role("button", name="Yes, please")).to_be_enabled()
    expect(page.get_by_role("button", name="Buy coffee")).to_be_disabled()
    assert log.inner_text() == before


@contextmanager
def shop_page(site):
    """A customer's site. To a browser, `localhost` and `127.0.0.1` are two sites."""
    html = f'<!doctype html><link rel="icon" href="data:,"><script src="{site.url}/chat/site/widget.js" async></script>'
    with FakeServer(lambda request: (200, html.encode(), {"Content-Type": "text/html"})) as server:
        yield server.url.replace("127.0.0.1", "localhost")


# As Chromium does to another site's frame when third-party cookies are blocked.
DENY_STORAGE = """if (window !== top) for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, { get() { throw new DOMException("denied", "SecurityError"); } });"""


def test_the_widget_works_on_another_site_with_no_storage_of_its_own(site, pages, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    with shop_page(site) as origin:
        look = {"title": "</script>Shop", "color": "#ffcc00", "allowedOrigins": [origin]}
        site.load(PARROT, channels=[{"type": "webchat", "id": "site"} | look])
        page = pages.open("about:blank")
        page.add_init_script(DENY_STORAGE)
        page.goto(origin)
        chat, launcher = page.frame_locator("iframe"), page.get_by_role("button", name="Open the chat")
        launcher.click()
        expect(chat.get_by_role("heading")).to_have_text("</script>Shop")
        expect(chat.get_by_label("Your message")).to_be_focused()
        page.keyboard.type("hi\n")
        expect(chat.get_by_role("log")).to_contain_text("ready")
        chat.locator("#file").set_input_files({"name": "bill.pdf", "mimeType": "application/pdf", "buffer": b"%PDF"})
        expect(chat.get_by_role("link", name="bill.pdf")).to_be_visible()
        site.settle()

        page.reload()
        expect(chat.get_by_role("status", include_hidden=True)).to_have_text("Online")
        commands.say(Chat.objects.get(), Text(text="Still there?"))
        expect(launcher).to_have_text("1")
        launcher.click()
        expect(chat.get_by_role("link", name="bill.pdf")).to_be_visible()
        expect(chat.get_by_label("Your message")).to_be_focused()
        page.keyboard.press("Escape")
        expect(launcher).to_be_focused()
        assert page.context.cookies() == []


def test_a_dropped_socket_misses_and_doubles_nothing(site, pages):
    site.load(PARROT)
    page, routes, is_down = pages.open("about:blank"), [], False
    page.route_web_socket(
        "**/ws/**", lambda route: route.close() if is_down else routes.append((route, route.connect_to_server()))
    )
    page.goto("/chat/site")
    write(page, "hi")
    expect(page.get_by_role("log")).to_contain_text("ready")

    is_down = True
    for end in routes[0]:
        end.close()
    expect(page.get_by_role("status")).to_have_text("Reconnecting…")
    commands.say(Chat.objects.get(), Text(text="missed"))
    write(page, "offline")
    site.settle()
    is_down = False
    expect(page.locator(".bubble")).to_have_text(["hi", "ready", "missed", "offline", "heard offline"], timeout=20_000)


def test_a_site_that_is_not_allowed_gets_no_widget_and_is_told_why(site, pages):
    site.load(PARROT)
    with shop_page(site) as origin:
        page = pages.open("about:blank")
        with page.expect_console_message(lambda line: "allowed sites" in line.text):
            page.goto(origin)
    expect(page.get_by_role("button")).to_have_count(0)
    pages.faults.clear()
