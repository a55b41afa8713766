from django.core.management import call_command
from playwright.sync_api import expect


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
