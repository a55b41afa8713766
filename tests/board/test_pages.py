import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from helpdesk.models import Ticket
from tests.agents.conftest import provider as provider
from tests.agents.provider import ask, says, with_agents
from tests.desk.conftest import Office

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def office(site):
    office = Office(site)
    office.open(name=MARKUP, requiresTag=True)
    return office


def test_a_supervisor_follows_reassigns_and_closes_without_a_reload(pages, office):
    ana, chief = office.hire("Ana", capacity=1), office.hire("Chief", role="supervisor")
    page = pages.open("/admin/board/", chief.user)
    rows, dialog = page.locator("#tickets tr"), page.get_by_role("dialog")
    expect(page.get_by_text("No open ticket matches.")).to_be_visible()

    (_, first), (_, second), (_, third) = (office.caller(MARKUP, name) for name in (MARKUP, "Leo", "Rui"))
    expect(rows).to_have_count(3)
    expect(rows.first).to_contain_text(MARKUP)
    expect(page.locator("#queues tr", has_text=MARKUP)).to_contain_text("Nobody online")
    ana.go("online")
    expect(page.locator("#attendants tr", has_text="Ana")).to_contain_text(re.compile("Online.*1 / 1"))

    leo = rows.filter(has_text="Leo")
    expect(leo.get_by_role("link", name="Watch")).to_have_attribute("href", f"/admin/desk/?ticket={second['id']}")
    leo.get_by_role("button", name="Reassign").click()
    dialog.get_by_label("Attendant").select_option(str(ana.id))
    dialog.get_by_role("button", name="Transfer").click()
    expect(dialog.get_by_role("alert")).to_contain_text("Ana already has as many tickets")
    dialog.get_by_label("Attendant").select_option("")
    dialog.locator("[name=queueId]").select_option("billing")
    dialog.get_by_role("button", name="Transfer").click()
    expect(leo).to_contain_text("Billing")

    leo.get_by_role("button", name="Audit trail").click()
    expect(dialog.get_by_role("listitem").last).to_contain_text(re.compile("Transferred to Billing.*Chief"))
    dialog.get_by_role("button", name="Close").click()

    page.get_by_label("Select all").check()
    page.get_by_role("button", name="Close tickets").click()
    dialog.get_by_role("button", name="Close tickets").click()
    expect(dialog).to_contain_text("Done for 1 of 3 tickets")
    expect(dialog.get_by_text("This queue requires a tag before closing.")).to_have_count(2)
    dialog.get_by_role("button", name="Close").click()
    expect(rows).to_have_count(2)

    page.get_by_role("button", name="Transfer").click()
    dialog.locator("[name=queueId]").select_option("billing")
    dialog.get_by_role("button", name="Transfer").click()
    expect(dialog).to_contain_text("Done for 2 of 2 tickets")
    dialog.get_by_role("button", name="Close").click()

    page.get_by_role("searchbox").fill("rui")
    expect(rows).to_have_count(1)
    rows.get_by_role("button", name="Take over").click()
    dialog.get_by_role("button", name="Take over").click()
    page.wait_for_url(f"**/admin/desk/?ticket={third['id']}")
    states = [
        (each["status"], each["queueId"], each["assigneeId"]) for each in map(office.reread, (first, second, third))
    ]
    assert states == [("waiting", "billing", None), ("closed", "billing", None), ("assigned", "billing", chief.id)]

    # Each counts once, where it ended up.
    report = chief.get("/api/reports/tickets?routerId=shop&by=queue")
    assert [(row["label"], row["opened"], row["closed"]) for row in report["results"]] == [("Billing", 3, 1)]


def test_an_ai_agents_ticket_is_handed_off_and_then_sent_back_to_its_line(pages, site, provider):
    bia = with_agents(site, provider.agent("helper", says("Hello")), queues=[{"id": "sales", "name": "Sales"}])
    ask(bia, "hi")
    office = Office(site)
    ana, chief = office.hire("Ana", ["sales"]), office.hire("Chief", role="supervisor")
    page = pages.open("/admin/board/?show=ai", chief.user)
    rows, dialog = page.locator("#tickets tr"), page.get_by_role("dialog")

    rows.get_by_role("button", name="Reassign").click()
    dialog.get_by_label("Attendant").select_option(str(ana.id))
    dialog.get_by_role("button", name="Transfer").click()
    expect(rows).to_have_count(0)
    page.locator("[name=show]").select_option("people")
    expect(rows).to_contain_text("SalesAna")

    rows.get_by_role("button", name="Reassign").click()
    dialog.get_by_role("button", name="Transfer").click()
    expect(rows).to_contain_text("SalesWaiting")


def test_the_home_panel_is_live_and_stops_for_someone_who_loses_the_role(pages, office):
    chief = office.hire("Chief", role="supervisor")
    page = pages.open("/admin/", chief.user)
    waiting = page.locator("#board-totals a").first
    expect(waiting).to_have_text("Waiting0")
    office.caller()
    expect(waiting).to_have_text("Waiting1")
    chief.user.groups.clear()
    expect(page.locator("#board-problem")).to_have_text("You no longer have access to this page.")
    page.close()
    pages.faults[:] = [fault for fault in pages.faults if "403" not in fault]


def test_reports_draw_filter_and_download(pages, office):
    chief = office.hire("Chief", role="supervisor")
    office.caller()
    Ticket.objects.update(tags=[MARKUP])
    page = pages.open("/admin/reports/", chief.user)
    opened = page.get_by_role("article", name="Tickets opened")
    expect(opened).to_have_text("Tickets opened1Tickets opened for a person in the period.")
    assert page.evaluate("Object.values(Chart.instances)[0].data.datasets[0].data") == [0, 0, 0, 0, 0, 0, 1]

    page.locator("[name=by]").select_option("tag")
    expect(page.get_by_role("rowheader", name=MARKUP)).to_be_visible()
    page.get_by_role("button", name="Export CSV").click()
    page.get_by_role("dialog").locator("[name=separator]").select_option("semicolon")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert f"\n{MARKUP};1;1;" in Path(download.value.path()).read_text("utf-8-sig")

    page.locator("[name=period]").select_option("lastMonth")
    expect(opened.locator(".flowai-figure")).to_have_text("0")
    for tab in ("Attendants' time", "Automation", "Tracked events"):
        page.get_by_role("navigation", name="Reports").get_by_role("link", name=tab).click()
        expect(page.get_by_role("rowheader", name="Total")).to_be_visible()
        expect(page.locator("[name=period]")).to_have_value("lastMonth")
