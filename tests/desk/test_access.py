import json

import pytest
from django.contrib.auth.models import Group
from django.test import Client
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from flowai.base.sockets import REFUSED

READS = ["", "/conversation", "/events", "/transcript", "/canned-replies", "/destinations"]
ACTIONS = ["take", "read", "transfer", "snooze", "close", "messages", "notes", "suggestion"]


def desk_socket(member, origin=None):
    client = Client()
    client.force_login(member.user)
    cookie = {"Cookie": f"sessionid={client.cookies['sessionid'].value}"}
    return connect(f"ws://127.0.0.1:{member.port}/ws/desk", origin=origin or member.url, additional_headers=cookie)


def next_frame(socket, type):
    while (frame := json.loads(socket.recv(15)))["type"] != type:
        pass
    return frame


def test_another_queues_ticket_and_contact_do_not_exist_for_an_attendant(office, client):
    office.open()
    ana, eva, (_, ticket) = office.hire("Ana"), office.hire("Eva", ["billing"]), office.caller("segredo", "Zuleica")
    reads = [f"/api/tickets/{ticket['id']}{path}" for path in READS]
    reads += [f"/api/contacts/{ticket['contactId']}", f"/api/chats/{ticket['chatId']}/messages"]
    lists = ["/api/tickets", "/api/contacts", "/api/desk", "/api/search?q=segredo", "/api/search?q=zuleica"]
    lists += [f"/api/search?q={ticket['number']}"]
    pages = ["/admin/helpdesk/ticket/", "/admin/sessions_app/contact/", "/admin/sessions_app/message/"]

    for member, status in [(ana, 200), (eva, 404)]:
        client.force_login(member.user)
        assert {member.api("GET", path).status for path in reads} == {status}
        assert {"Zuleica" in json.dumps(member.get(path)) for path in lists} == {status == 200}
        assert {"Zuleica" in client.get(path).text for path in pages} == {status == 200}
    assert {eva.act(ticket, each, text="x", queueId="billing", until=None).status for each in ACTIONS} == {404}
    assert eva.api("PATCH", f"/api/contacts/{ticket['contactId']}", {"name": "x"}).status == 404


def test_a_colleagues_ticket_can_be_read_and_noted_but_not_answered(office):
    office.open()
    office.hire("Ana").go("online")
    leo, (_, ticket) = office.hire("Leo"), office.caller()
    statuses = [leo.act(ticket, action, text="x", queueId="billing").status for action in ACTIONS[:3] + ACTIONS[4:7]]
    assert (statuses, office.reread(ticket)["unread"]) == ([409, 200, 409, 409, 409, 201], 1)


def test_leaving_a_queue_takes_its_tickets_and_its_pushes_away_at_once(office):
    office.open()
    ana = office.hire("Ana", ["support", "billing"]).go("online")
    with desk_socket(ana) as socket:
        next_frame(socket, "subscribed")
        _, ticket = office.caller()
        assert next_frame(socket, "tickets")["ids"] == [ticket["id"]]

        ana.attendant.queues.remove(ana.attendant.queues.get(key="support"))
        next_frame(socket, "subscribed")
        _, moved = office.caller()
        office.caller()
        office.site.post(f"/api/tickets/{moved['id']}/transfer", {"queueId": "billing"})

        assert next_frame(socket, "tickets")["ids"] == [moved["id"]]
    assert (ana.api("GET", f"/api/tickets/{ticket['id']}").status, office.reread(ticket)["status"]) == (404, "waiting")


def deactivate(user):
    user.is_active = False
    user.save()


@pytest.mark.parametrize(
    "remove", [deactivate, lambda user: user.groups.clear(), lambda user: Group.objects.get(name="attendant").delete()]
)
def test_someone_who_is_no_longer_an_attendant_loses_their_socket_and_tickets(office, remove):
    office.open()
    ana = office.hire("Ana").go("online")
    _, ticket = office.caller()
    with desk_socket(ana) as socket, pytest.raises(ConnectionClosed) as closed:
        next_frame(socket, "subscribed")
        remove(ana.user)
        next_frame(socket, "never")
    assert (closed.value.rcvd.code, office.reread(ticket)["status"]) == (REFUSED, "waiting")


def test_another_site_cannot_open_the_socket(office):
    with pytest.raises(InvalidStatus):
        desk_socket(office.hire("Ana"), origin="https://shop.example")


def test_an_edited_contact_reaches_the_session_and_the_trail(office):
    office.open()
    ana, (bia, ticket) = office.hire("Ana"), office.caller()

    edit = {"name": "Beatriz", "context": {"plan": "gold\0"}}
    assert ana.api("PATCH", f"/api/contacts/{ticket['contactId']}", edit).body["context"] == {"plan": "gold\ufffd"}

    assert (bia.session()["whatsApp"]["contact"]["name"], office.trail(ticket)[-1]) == ("Beatriz", "contactEdited")


@pytest.mark.parametrize(
    "sought, kind",
    [
        ("JOAO conceiçao", "contacts"),
        ("nao chegou", "messages"),
        ("devolu", "messages"),
        ("joao@example.com", "messages"),
        ("123.456.789-09", "messages"),
        ("urgente", "messages"),
        ("chegou ontem", None),
        ("' & !(\\ :*", None),
    ],
)
def test_search_ignores_case_accents_and_punctuation(office, client, sought, kind):
    office.open()
    _, ticket = office.caller("<urgente> Não CHEGOU, devolução: joao@example.com 123.456.789-09", "João Conceição")
    client.force_login(office.hire("Ana").user)

    found = client.get("/api/search", {"q": sought}).json()

    assert {key: [hit["ticketId"] for hit in hits] for key, hits in found.items() if hits} == (
        {kind: [ticket["id"]]} if kind else {}
    )


def test_a_contact_is_found_by_part_of_their_phone(office):
    office.open()
    (bia, ticket), _ = office.caller(), office.caller()
    found = office.site.rows(f"/api/contacts?q={bia.phone[-8:-4]}-{bia.phone[-4:]}")
    assert [contact["id"] for contact in found] == [ticket["contactId"]]
