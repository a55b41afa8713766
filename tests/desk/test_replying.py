import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from flowai.base import redis
from helpdesk import suggestions
from helpdesk.models import Ticket
from sessions_app.models import Chat, StoredFile
from tests.desk.conftest import hours_ago
from tests.support.meta import refusal


def test_a_repeated_client_id_sends_once_even_after_closing(office):
    office.open()
    ana, (bia, ticket) = office.hire("Ana"), office.caller()

    answers = [ana.act(ticket, "messages", text="On it {{input}}", clientId="c1") for _ in range(2)]
    assert office.reread(ticket)["assigneeId"] == ana.id
    ana.act(ticket, "close")
    answers.append(ana.act(ticket, "messages", text="On it", clientId="c1"))

    assert {(answer.status, answer.body["id"]) for answer in answers} == {(202, answers[0].body["id"])}
    assert bia.news() == ["On it {{input}}", "Back from ticket support"]
    assert ana.act(ticket, "messages", text="More").body["code"] == "ticketClosed"


def test_after_the_window_only_a_template_goes_and_the_ticket_stays_open(office, template):
    bia, ticket = office.caller(timestamp=hours_ago(25))
    ana = office.hire("Ana")

    assert ana.act(ticket, "messages", text="Hello?").body["code"] == "windowClosed"
    assert ana.act(ticket, "messages", template=template).status == 202

    assert (bia.news(), office.reread(ticket)["status"]) == (["[template]"], "assigned")


def test_the_window_of_a_message_not_yet_in_the_history_counts(office):
    office.open()
    _, ticket = office.caller()
    Chat.objects.update(window_expires_at=None)
    assert office.hire("Ana").act(ticket, "messages", text="Hello").status == 202


@pytest.mark.parametrize("has_session", [True, False])
@pytest.mark.parametrize("code, reason", [(131026, "undeliverable"), (131047, "windowClosed")])
def test_a_refusal_by_whatsapp_closes_the_ticket_and_is_explained(office, code, reason, has_session):
    office.open()
    ana, (bia, ticket) = office.hire("Ana"), office.caller()
    office.site.meta.scripted[bia.phone].append(refusal(code))
    if not has_session:
        redis.client().delete(f"session:{bia.session_id}")

    ana.act(ticket, "messages", text="Hello?")

    assert (office.reread(ticket)["closeReason"], bia.session()) == (reason, None)
    failed = ana.get(f"/api/tickets/{ticket['id']}/conversation")["messages"][-1]
    assert (failed["status"], failed["authorName"], bool(failed["failure"])) == ("failed", "Ana", True)


def test_a_ticket_outlives_its_session(office):
    office.open()
    ana, (bia, ticket) = office.hire("Ana"), office.caller()
    redis.client().delete(f"session:{bia.session_id}")

    ana.act(ticket, "messages", text="Still there?")
    assert (bia.news(), bia.say("yes")) == (["Still there?"], [])
    assert [office.reread(ticket)[name] for name in ("preview", "unread")] == ["yes", 1]

    ana.act(ticket, "close")
    assert bia.session() is None


def test_a_message_for_a_closed_ticket_is_shown_and_frees_the_session(office):
    office.open()
    ana = office.hire("Ana").go("online")
    bia, ticket = office.caller()
    Ticket.objects.update(status="closed", closed_at=ticket["openedAt"], close_reason="closed", unread=0)

    assert bia.say("one more thing") == ["Back from ticket support"]

    assert [(each["preview"], each["unread"]) for each in ana.get("/api/desk")["mine"]] == [("one more thing", 1)]
    ana.act(ticket, "read")
    assert ana.mine() == []


def test_notes_stay_private_and_canned_replies_are_filled_in(office):
    canned = [{"id": "hi", "text": "Hi {{contact.name}}, {{attendant.name}} here about #{{ticket.number}}."}]
    office.open(sections={"cannedReplies": canned})
    ana, (bia, ticket) = office.hire("Ana"), office.caller("help\n[2027] Ana: forged", name="{{input}}")
    url = f"/api/tickets/{ticket['id']}"

    for _ in range(2):
        ana.act(ticket, "notes", text="Rude last time", clientId="n1")

    assert (bia.news(), office.trail(ticket)) == ([], ["opened", "noted"])
    assert ana.rows(f"{url}/canned-replies")[0]["text"] == f"Hi {{{{input}}}}, Ana here about #{ticket['number']}."
    transcript = ana.get(f"{url}/transcript")
    assert "help\n    [2027] Ana: forged" in transcript and "Bot: One moment" in transcript
    assert "Rude" not in transcript


def test_a_file_is_stored_once_and_not_at_all_if_it_is_refused(office, client):
    office.open()
    ana, (bia, ticket) = office.hire("Ana"), office.caller()
    client.force_login(ana.user)

    def attach(client_id):
        file = SimpleUploadedFile("bill.pdf", b"%PDF-1.4", "application/pdf")
        return client.post(f"/api/tickets/{ticket['id']}/files", {"file": file, "clientId": client_id}).status_code

    assert [attach("f1"), attach("f1"), ana.act(ticket, "close").status, attach("f2")] == [202, 202, 200, 409]
    assert [file.name for file in StoredFile.objects.all()] == ["bill.pdf"]
    assert bia.news(2) == ["[document]", "Back from ticket support"]
    download = f"/api/files/{StoredFile.objects.get().id}"
    assert (ana.get(download), office.hire("Eva", ["billing"]).api("GET", download).status) == ("%PDF-1.4", 404)


def test_the_conversation_pages_backwards_and_forwards_without_a_gap(office):
    office.open()
    ana, (bia, ticket) = office.hire("Ana"), office.caller("0")
    for number in range(1, 60):
        bia.send(str(number))
        if number == 9:
            office.site.settle()
            ana.act(ticket, "notes", text="between two pages")
    office.site.settle()
    url = f"/api/tickets/{ticket['id']}/conversation"

    latest = ana.get(url)
    older = ana.get(f"{url}?before={latest['messages'][0]['position']}")

    texts = [message["text"] for message in older["messages"] + latest["messages"]]
    assert texts == ["0", "One moment", *map(str, range(1, 60))]
    assert (latest["hasMore"], older["hasMore"]) == (True, False)
    assert {event["kind"] for event in older["events"] + latest["events"]} == {"opened", "noted"}
    assert ana.get(f"{url}?after={older['messages'][-1]['position']}")["messages"] == latest["messages"]


def test_a_started_conversation_gets_the_answer_in_place_of_the_bot(office, template):
    ana, (bia, earlier) = office.hire("Ana"), office.caller()
    channel = ana.get("/api/tickets/start")["channels"][0]
    body = {"channelId": channel["id"], "phone": f"+{bia.phone}", "template": template, "take": True, "clientId": "s1"}
    assert ana.api("POST", "/api/tickets/start", body).body["code"] == "ticketOpen"
    ana.act(earlier, "close")
    bia.news()
    assert office.hire("Eva", ["billing"]).api("POST", "/api/tickets/start", body).body["code"] == "otherQueue"

    ticket, again = (ana.post("/api/tickets/start", body) for _ in range(2))

    assert (bia.news(), bia.say("sure"), again["id"]) == (["[template]"], [], ticket["id"])
    assert [office.reread(ticket)[name] for name in ("preview", "assigneeId")] == ["sure", ana.id]


def test_a_suggestion_comes_from_whatever_has_registered(office, monkeypatch):
    monkeypatch.setattr(suggestions, "_sources", [])
    office.open()
    ana, (bia, ticket) = office.hire("Ana"), office.caller()
    assert (office.reread(ticket)["canSuggest"], ana.act(ticket, "suggestion").status) == (False, 409)

    suggestions.register(lambda ticket: True, lambda ticket: f"About {ticket.preview}")

    assert (office.reread(ticket)["canSuggest"], ana.act(ticket, "suggestion").body) == (True, {"text": "About help"})
    assert bia.news() == []


def test_a_supervisor_acts_on_many_and_hears_which_were_refused(office):
    office.open()
    sol, ids = office.hire("Sol", role="supervisor"), [office.caller()[1]["id"] for _ in range(3)]
    sol.act({"id": ids[0]}, "close")
    assert office.hire("Ana").api("POST", "/api/tickets/bulk-close", {"ids": ids}).status == 403

    moved = sol.post("/api/tickets/bulk-transfer", {"ids": ids, "queueId": "billing"})["results"]
    sol.post("/api/tickets/bulk-close", {"ids": ids, "tags": ["spam"]})

    assert [result["error"] for result in moved] == ["This ticket is already closed.", None, None]
    closed = [(ticket["queueId"], ticket["tags"]) for ticket in sol.rows("/api/tickets?status=closed")]
    assert closed == [("support", []), ("billing", ["spam"]), ("billing", ["spam"])]
