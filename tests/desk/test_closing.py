import pytest

from flowai.base import redis
from sessions_app import commands
from sessions_app.models import Message
from tests.support.waiting import eventually


def close_as_they_write(office, member, person, ticket, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(commands, "relay", lambda: None)
        assert member.act(ticket, "close").status == 200
        person.send("one more thing")
        eventually(lambda: Message.objects.filter(text="one more thing").exists())
    commands.relay()
    office.site.settle()


def waiting(member):
    return [(ticket["status"], ticket["preview"]) for ticket in member.get("/api/desk")["waiting"]]


@pytest.mark.parametrize("holder", ["nobody", "offline", "of another queue"])
def test_a_message_that_races_a_close_goes_to_the_queue_if_no_holder_can_see_it(office, monkeypatch, holder):
    office.open()
    leo, sol, eva = office.hire("Leo"), office.hire("Sol", role="supervisor"), office.hire("Eva", ["billing"])
    bia, ticket = office.caller()
    if holder != "nobody":
        sol.act(ticket, "transfer", assigneeId=(office.hire("Ana") if holder == "offline" else eva.go("online")).id)

    close_as_they_write(office, sol, bia, ticket, monkeypatch)

    assert (waiting(leo), waiting(eva)) == ([("closed", "one more thing")], [])
    leo.act(ticket, "read")
    assert waiting(leo) == []


def test_a_message_that_races_a_close_stays_with_its_attendant_until_they_read_it(office, monkeypatch):
    office.open()
    ana, leo, (bia, ticket) = office.hire("Ana").go("online"), office.hire("Leo"), office.caller()

    close_as_they_write(office, ana, bia, ticket, monkeypatch)
    leo.act(ticket, "read")

    assert (ana.mine(), waiting(ana), waiting(leo)) == ([ticket["number"]], [], [])
    ana.act(ticket, "read")
    assert ana.mine() == []


def test_a_ticket_that_has_outlived_its_session_cannot_send_it_anywhere(office):
    office.open()
    ana, (bia, ticket) = office.hire("Ana"), office.caller()
    redis.client().delete(f"session:{bia.session_id}")

    assert ana.act(ticket, "close", jumpTarget={"flowId": "main"}).body["code"] == "noSession"
    assert ana.act(ticket, "close").status == 200
