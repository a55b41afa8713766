from django.core.management import call_command
from playwright.sync_api import expect

from sessions_app.console.models import Repair
from sessions_app.console.repairs import run_repairs
from tests.console.support import member, shop
from tests.support.bots import PARROT


def finish_latest_repair(outage):
    return outage.finish(Repair.objects.latest("id").pk)


def test_a_supervisor_sees_a_flow_break_and_resumes_everyone(pages, outage):
    outage.end()
    page = pages.open("/admin/", member("supervisor")[0])
    expect(page.get_by_text("No conversation is frozen")).to_be_visible()

    outage.publish(shop(outage.api.url, {"type": "executeScript", "source": "// <b>\nctx.missing.total"}))
    people = outage.freeze(4, "<img src=x>")
    card = page.get_by_role("link", name="A script fails")
    expect(card).to_contain_text("4frozen now")
    card.click()
    expect(page.locator(".console-line.failed")).to_have_text("ctx.missing.total")
    expect(page.get_by_role("link", name="<img src=x>")).to_have_count(4)
    page.get_by_role("button", name="Dry run").click()
    expect(page.get_by_text("It would freeze again")).to_be_visible()

    outage.publish(shop(outage.api.url))
    page.get_by_role("button", name="Dry run").click()
    expect(page.get_by_role("status").filter(has_text="It works")).to_contain_text("is shipped")
    assert [person.news() for person in people] == [[]] * 4

    page.get_by_role("checkbox", name="<img src=x>").first.check()
    page.get_by_role("button", name="Delete 1 session…").click()
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.get_by_text("Deleting: 0 of 1")).to_be_visible()
    finish_latest_repair(outage)
    page.get_by_role("button", name="Resume 3 sessions…").click()
    page.get_by_role("button", name="Resume", exact=True).click()
    expect(page.get_by_text("Retrying: 0 of 3")).to_be_visible()
    finish_latest_repair(outage)

    expect(page.get_by_text("Resolved", exact=True)).to_be_visible()
    page.get_by_role("button", name="Resumed · 3").click()
    expect(page.get_by_role("dialog").get_by_role("link")).to_have_count(3)
    heard = [person.news() for person in people]
    assert sorted(map(len, heard)) == [0, 1, 1, 1]
    assert all(texts in ([], [f"Order {number} is shipped"]) for number, texts in enumerate(heard))


def test_one_frozen_session_is_found_and_resumed_at_a_block(pages, outage, boss):
    outage.freeze(2)
    [joao] = outage.freeze(1, "João")
    page = pages.open("/admin/incidents/", boss)

    page.get_by_label("Search by name or phone").fill("joao")
    page.get_by_role("link", name="João").click()
    expect(page.get_by_text("“0” equals “person” → does not hold")).to_be_visible()
    page.get_by_role("button", name="Resume…").click()
    page.get_by_role("combobox", name="Where to go on").select_option(label="Something else")
    page.get_by_role("button", name="Add a variable").click()
    page.get_by_label("Variable's name").last.fill("note")
    page.get_by_label("Value", exact=True).fill("again")
    page.get_by_role("button", name="Resume", exact=True).click()

    assert joao.news(1) == ["Hello again"]
    expect(page.get_by_text("With the bot", exact=True)).to_be_visible()
    expect(page.get_by_text("note: “” → “again”")).to_be_visible()


def test_a_live_session_is_edited_redirected_and_ended(pages, site, boss):
    site.load(PARROT)
    bia = site.person()
    bia.say("hi")
    site.api("PATCH", f"/api/sessions/{bia.session_id}/variables", {"variables": {"tags": ["a"]}})
    page = pages.open("/admin/sessions/", boss)

    expect(page.get_by_role("row", name="Bia")).to_contain_text("first")
    page.get_by_role("link", name="Bia").click()
    page.get_by_role("button", name="Edit variables…").click()
    page.get_by_label("tags").fill('["a", "b"]')
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Edited variables")).to_be_visible()
    assert bia.session()["variables"] == {"tags": ["a", "b"]}

    page.get_by_role("button", name="Redirect…").click()
    page.get_by_role("button", name="Redirect", exact=True).click()
    assert bia.news(1) == ["ready"]
    page.get_by_role("button", name="End session…").click()
    page.get_by_role("button", name="End session", exact=True).click()
    expect(page.get_by_text("Ended or expired")).to_be_visible()


def test_the_demo_breaks_on_purpose_and_is_repaired_as_the_manual_says(pages, boss):
    call_command("prepare")
    chat, page = pages.open("/chat/demo"), pages.open("/admin/", boss)
    for text, reply in (("hello", "your name"), ("Bia", "Bia!")):
        chat.get_by_label("Your message").fill(text)
        chat.keyboard.press("Enter")
        expect(chat.get_by_role("log")).to_contain_text(reply)
    chat.get_by_role("button", name="Loyalty points").click()

    page.get_by_role("link", name="A script fails").click()
    page.get_by_role("button", name="Resume 1 session…").click()
    page.get_by_role("button", name="Add a variable").click()
    page.get_by_label("Variable's name").fill("points")
    page.get_by_label("Value", exact=True).fill("120")
    page.get_by_role("button", name="Resume", exact=True).click()
    expect(page.get_by_text("A repair is running")).to_be_visible()
    run_repairs()

    expect(chat.get_by_role("log")).to_contain_text("You have 120 points.")
