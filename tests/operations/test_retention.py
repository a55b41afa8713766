from datetime import timedelta
from uuid import uuid4

import pytest
from django.apps import apps
from django.db.models import DateTimeField, F
from django.utils import timezone

from flowai.base import redis
from flowai.flows.botfile.exporting import export
from flowai.flows.models import Router
from flowai.operations.models import PrivacyRequest
from flowai.operations.privacy import retention
from flowai.operations.privacy.erasing import request_erasure
from helpdesk.models import Ticket
from sessions_app.models import Contact, Message, RunTrace, SessionRuntimeError
from sessions_app.replay.models import Tally
from tests.console.support import member
from tests.operations.support import contact_id, places_holding
from tests.support.bots import PARROT, THROW, bot_file, definition, question, step

FRAGILE = definition(question("ask", "ready", "break"), step("break", "never", inputActions=[THROW]))
EVERYTHING = dict.fromkeys(["messagesDays", "filesDays", "tracesDays", "ticketsDays", "errorsDays", "contactsDays"], 30)


@pytest.fixture(autouse=True)
def tiny_batches(monkeypatch):
    for name in ("CHATS_AT_ONCE", "ROWS_AT_ONCE", "ERASURES_AT_ONCE"):
        monkeypatch.setattr(retention, name, 1)
    monkeypatch.setattr(retention, "_PAUSE_SECONDS", 0.001)


def frozen(site, mark):
    """Someone with messages, a file, traces, an error and an open ticket."""
    person = site.person()
    site.meta.keep_file(mark, mark.encode(), "application/pdf")
    person.say(type="document", document={"id": mark})
    person.say(mark)
    return person


def close(site, person):
    site.post(f"/api/tickets/{person.tickets()[-1]['id']}/close")
    site.settle()


def expire(person):
    redis.client().delete(f"session:{person.session_id}", f"pace:{person.session_id}")


def let_pass(days):
    for model in (
        model for app in ("sessions_app", "helpdesk", "replay") for model in apps.get_app_config(app).get_models()
    ):
        if names := [field.name for field in model._meta.fields if isinstance(field, DateTimeField)]:
            model.objects.update(**{name: F(name) - timedelta(days=days) for name in names})


def kept(site, storage):
    retention.apply_retention()
    site.settle()
    models = {"messages": Message, "traces": RunTrace, "tickets": Ticket, "errors": SessionRuntimeError}
    has = {name: model.objects.exists() for name, model in (models | {"contacts": Contact}).items()}
    return {name for name, is_there in (has | {"files": any(storage.glob("*/*/*"))}).items() if is_there}


@pytest.mark.parametrize(
    ("rule", "gone"),
    [
        ("", ""),
        ("files", "files"),
        ("traces", "traces"),
        ("messages", "messages files traces"),
        ("tickets", "tickets"),
        ("errors", "errors"),
        ("contacts", "messages files traces tickets errors contacts"),
    ],
)
def test_each_period_removes_its_own_and_not_before_time(site, storage, rule, gone):
    site.load(FRAGILE, retention={f"{rule}Days": 30} if rule else {})
    close(site, ana := frozen(site, "Zanzibar"))
    expire(ana)
    Tally.objects.create(flow_id="main", version_id=uuid4(), hour=timezone.now(), count=1)
    let_pass(29)
    everything = kept(site, storage)
    assert len(everything) == 6

    let_pass(2)
    assert everything - kept(site, storage) == set(gone.split())
    assert bool(places_holding(["Zanzibar"], storage)) == ("messages" not in gone)
    assert Tally.objects.exists() == (rule != "traces")


def test_an_open_ticket_a_live_session_and_another_router_are_left_alone(site, storage):
    site.load(FRAGILE, retention=EVERYTHING)
    other = {"id": "other", "initialFlowId": "echo"}
    channel = bot_file(PARROT)["channels"][0] | {"phoneNumberId": "700200"}
    site.post("/api/bots", {"router": other, "flows": [{"id": "echo", "definition": PARROT}], "channels": [channel]})
    waiting, talking, gone = (frozen(site, mark) for mark in ("Waiting", "Talking", "Zanzibar"))
    (stranger := site.person(number="700200")).say("Stranger")
    close(site, gone)
    close(site, talking)
    talking.say("back")
    for person in (waiting, gone, stranger):
        expire(person)
    let_pass(31)
    spared = [model.objects.exclude(chat__session_id=gone.session_id).count() for model in (Message, Ticket)]

    assert len(kept(site, storage)) == 6
    assert [Message.objects.count(), Ticket.objects.count()] == spared and Contact.objects.count() == 3
    assert list(PrivacyRequest.objects.values_list("kind", flat=True)) == ["retention"]


def test_an_idle_contact_who_comes_back_just_in_time_stays(site):
    site.load(PARROT)
    (ana := site.person()).say("hi")
    request_erasure(Contact.objects.get(id=contact_id(ana)), kind="retention")
    assert ana.say("still here") == ["heard still here"] and not PrivacyRequest.objects.exists()


def test_the_rule_is_in_the_bot_file_and_in_the_admin(idle_site, client, boss):
    for bad in (0, True, "soon"):
        answer = idle_site.api("POST", "/api/bots", bot_file(PARROT, retention={"filesDays": bad}))
        assert answer.status == 400 and "retention.filesDays" in str(answer.body)
    idle_site.load(PARROT)
    assert "retention" not in export(Router.objects.get())

    client.force_login(boss)
    assert client.post("/admin/operations/retention/add/", {"router": "shop", "files_days": 0}).status_code == 200
    assert client.post("/admin/operations/retention/add/", {"router": "shop", "files_days": 9}).status_code == 302
    idle_site.load(PARROT)
    assert export(Router.objects.get())["retention"] == {"filesDays": 9}

    token = member("builder")[1]
    for days, status in ((9, 200), (1, 400)):
        assert (
            idle_site.api("POST", "/api/bots", bot_file(PARROT, retention={"filesDays": days}), token).status == status
        )
