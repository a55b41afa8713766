import json
from datetime import timedelta
from io import BytesIO
from urllib.request import Request, urlopen
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.db import IntegrityError
from django.db.models import F

from flowai.base import redis
from flowai.engine.messages import Text
from flowai.flows import mirror
from flowai.operations.models import PrivacyRequest
from flowai.operations.privacy.erasing import resume_overdue
from flowai.operations.privacy.holdings import rows_of
from sessions_app import commands
from sessions_app.channels.alerts import alert
from sessions_app.console import repairs
from sessions_app.console.models import Alert, Event, Incident
from sessions_app.history.entries import ChannelAlert, Entry, MessageRow
from sessions_app.history.writer import JOURNAL
from sessions_app.media import files
from sessions_app.models import Chat, Contact, Message, PendingCommand, RunTrace, UnwrittenEntry
from tests.agents.provider import calls, says, with_agents
from tests.console.support import member
from tests.operations.support import contact_id, erase, places_holding
from tests.support import inprocess
from tests.support.bots import DESK, PARROT, definition, question, step, whatsapp
from tests.support.meta import refusal
from tests.support.waiting import eventually

SECOND_NUMBER = "700200"
FRAGILE = {"type": "executeScript", "source": "throw new Error('bad ' + ctx.variables.said)"}
TRACK = {"type": "trackEvent", "category": "talk", "action": "{{said}}"}
EVERYTHING = definition(
    question("ask", "Hello {{contact.name}}", "ai", {"saveInputAs": "said"}),
    step("ai", then="break", type="agent", agentId="helper", inputActions=[TRACK]),
    step("break", "Never said", inputActions=[FRAGILE]),
)


@pytest.fixture
def shop(site, provider, hook, storage):
    def answer(body):
        said = json.dumps(body["input"][-1])
        return calls("endAgentSession", summary=said) if "bye" in said else says(said)

    site.load(
        EVERYTHING,
        agents=[provider.agent("helper", answer)],
        channels=[whatsapp(), whatsapp(SECOND_NUMBER)],
        alerts={"webhookUrl": hook.url, "emails": ["ops@shop.example"], "events": Event.values},
        secrets={"key": "the-routers-secret"},
    )
    return site


def use_everything(site, mark):
    """Leaves `mark` wherever a contact can leave something. Returns them, and all that names them."""
    person = site.person(f"Name {mark}", user_id=f"BR.{mark}")
    person.say("hi")
    person.say(f"my secret is {mark}")
    person.say(f"bye {mark}")
    session = person.session()
    repair = {"action": "resume", "sessionIds": [person.session_id], "variables": {"note": mark}}
    repair_id = site.post("/api/repairs", repair)["id"]
    repairs.step(repair_id, 1)

    ticket = f"/api/tickets/{person.tickets()[-1]['id']}"
    site.meta.keep_file(mark, f"bytes of {mark}".encode(), "application/pdf")
    for media_id in (mark, "neverThere"):
        person.say(type="document", document={"id": media_id, "filename": f"../{mark}.pdf"})
    site.post(f"{ticket}/notes", {"text": f"note on {mark}"})
    edit = {"email": f"{mark}@example.com", "context": {"cpf": mark}}
    assert site.api("PATCH", f"/api/contacts/{session['contactId']}", edit).status == 200
    site.meta.scripted[person.phone] += [refusal(131056, message=f"Too much to {person.phone}")] * 20
    site.post(f"{ticket}/messages", {"text": f"stuck reply to {mark}"})

    elsewhere = site.person(person.name, phone=person.phone, user_id=person.user_id, number=SECOND_NUMBER)
    elsewhere.say(f"hi {mark}")
    alert(session["channelId"], ChannelAlert(kind="loopStopped", detail=person.session_id))
    broken = MessageRow(id="no uuid", direction="in", type="text", text=mark, created_at=1)
    entry = Entry(at=1, channel_id=1, chat_id=session["chatId"], contact_id=session["contactId"], messages=[broken])
    redis.client().xadd(JOURNAL, {"entry": entry.encode()})
    site.settle()
    opening = RunTrace.objects.filter(chat=session["chatId"]).earliest("position")
    site.post(f"/api/routers/shop/conversations/{opening.pk}/test")
    return person, [mark, person.phone]


def test_erasure_leaves_nothing_anywhere_and_touches_nobody_else(shop, storage):
    ana, marks = use_everything(shop, "Zanzibar")
    _, other_marks = use_everything(shop, "Quixote")
    bia, more_marks = use_everything(shop, "Xylophone")
    before, others = places_holding(marks, storage), places_holding(other_marks, storage)
    contact = Contact.objects.get(id=contact_id(ana))
    unused = [model for model, ways in rows_of(contact).items() if not any(rows.exists() for rows in ways)]
    assert unused == [PendingCommand], "use_everything must use every model"
    assert {"console_alert", "sessions_app_unwrittenentry", "redis:ready:outbox", "redis:sessions:frozen"} <= before
    assert all(any(place.startswith(kind) for place in before) for kind in ("file:", "redis:downloads", "redis:alias"))
    assert "console_incident" in places_holding(more_marks, storage)
    ids = [str(contact.id), *map(str, contact.chats.values_list("id", flat=True))]

    erase(shop, contact.id)
    erase(shop, contact_id(bia))

    assert places_holding(marks + more_marks, storage) == set()
    assert places_holding(ids, storage) == {"operations_privacyrequest", *(f"redis:erased:{id}" for id in ids)}
    assert places_holding(other_marks, storage) >= others and "Quixote" in Incident.objects.get().message
    assert UnwrittenEntry.objects.count() == 1


def test_an_export_has_every_row_file_and_session_of_one_contact(shop):
    ana, _ = use_everything(shop, "Zanzibar")
    ana.say("the-routers-secret")
    use_everything(shop, "Quixote")
    contact = Contact.objects.get(id=contact_id(ana))

    asked = Request(f"{shop.url}/api/contacts/{contact.id}/export", headers={"Authorization": f"Bearer {shop.token}"})
    with urlopen(asked) as response:
        archive = ZipFile(BytesIO(response.read()))

    content = {name: archive.read(name).decode() for name in archive.namelist()}
    labels = {model._meta.label for model in rows_of(contact)} - {PendingCommand._meta.label}
    assert {"helpdesk.TicketEvent", "agents.Usage", "console.RepairItem"} < labels
    assert all(json.loads(content[f"rows/{label}.json"]) for label in labels)
    assert (
        len(json.loads(content["rows/sessions_app.Message.json"]))
        == Message.objects.filter(chat__contact=contact).count()
    )
    assert len([name for name in content if name.startswith("sessions/")]) == 2
    [file] = [name for name in content if name.startswith("files/")]
    assert content[file] == "bytes of Zanzibar" and file.count("/") == 1
    assert "Quixote" not in str(content) and "the-routers-secret" not in str(content)
    assert list(PrivacyRequest.objects.values_list("kind", "username")) == [("export", "boss")]


def test_what_came_before_goes_and_what_comes_after_starts_afresh(idle_site, storage):
    site, ana = idle_site, idle_site.person()
    site.load(PARROT)
    with inprocess.lane_workers(), inprocess.history_writer():
        ana.say("hi")
        old_id, chat = contact_id(ana), Chat.objects.get()

    ana.send("Zanzibar")
    site.post(f"/api/contacts/{old_id}/erase")
    commands.say(chat, Text(text="too late, Zanzibar"))
    ana.send("hello again")
    site.api("PATCH", f"/api/contacts/{old_id}", {"name": "Zanzibar"})
    # With no writer, the first message's entry reaches PostgreSQL only after the erasure.
    with inprocess.lane_workers():
        eventually(lambda: not redis.client().exists(f"inbox:{ana.session_id}"))
        with inprocess.history_writer():
            assert ana.news()[-1] == "ready" and "too late, Zanzibar" not in [sent.text for sent in ana.received]
            assert [row["text"] for row in ana.history()] == ["hello again", "ready"] and contact_id(ana) != old_id

    assert places_holding(["Zanzibar"], storage) == set() and not UnwrittenEntry.objects.exists()


def test_a_late_answer_of_the_model_is_dropped(site, provider, gate, storage):
    ana = with_agents(site, provider.agent("helper", gate.before(says("Zanzibar")), says("Hello")))
    ana.send("hi")
    gate.wait()
    request = site.post(f"/api/contacts/{Contact.objects.get().id}/erase")
    eventually(lambda: PrivacyRequest.objects.get(id=request["id"]).finished_at)
    ana.send("hi again")
    gate.opened.set()

    assert ana.news(1) == ["Hello"]
    assert places_holding(["Zanzibar"], storage) == set() and not UnwrittenEntry.objects.exists()


def test_a_late_download_leaves_no_bytes(site, storage):
    site.load(PARROT)
    (ana := site.person()).say("hi")
    session = ana.session()
    erase(site, session["contactId"])

    with pytest.raises(IntegrityError):
        files.store(session["contactId"], session["chatId"], ContentFile(b"Zanzibar"), "text/plain", "late.txt")
    assert places_holding(["Zanzibar"], storage) == set()


def test_a_second_erasure_spares_the_new_conversation(idle_site):
    site, ana = idle_site, idle_site.person()
    site.load(PARROT)
    with inprocess.lane_workers(), inprocess.history_writer():
        ana.say("hi")
        old_id = contact_id(ana)
    site.post(f"/api/contacts/{old_id}/erase")
    ana.send("hi")
    site.post(f"/api/contacts/{old_id}/erase")

    with inprocess.lane_workers(), inprocess.history_writer():
        assert ana.news() == ["ready"] and ana.say("more") == ["heard more"]
    assert not PrivacyRequest.objects.filter(finished_at=None).exists()


def test_an_erasure_outlives_a_wiped_redis(idle_site, storage):
    site, ana = idle_site, idle_site.person("Zanzibar")
    site.load(DESK)
    with inprocess.lane_workers(), inprocess.history_writer():
        ana.say("hi")
        old_id = contact_id(ana)
    site.post(f"/api/contacts/{old_id}/erase")
    redis.client().flushall()
    mirror.reconcile()
    PrivacyRequest.objects.update(created_at=F("created_at") - timedelta(minutes=6))

    resume_overdue()
    with inprocess.lane_workers(), inprocess.history_writer():
        site.settle()
    assert PrivacyRequest.objects.get().finished_at and places_holding(["Zanzibar", ana.phone], storage) == set()


def test_the_only_contact_of_an_incident_takes_it_along(shop):
    ana, _ = use_everything(shop, "Zanzibar")
    erase(shop, contact_id(ana))
    assert not Incident.objects.exists() and not Alert.objects.exists()


def test_only_an_administrator_exports_or_erases(site, client):
    site.load(PARROT)
    (ana := site.person()).say("hi")
    id = contact_id(ana)
    page = f"/admin/sessions_app/contact/{id}"
    supervisor, token = member("supervisor")
    client.force_login(supervisor)
    assert "/erase/" not in client.get(f"{page}/change/").text
    assert site.api("GET", f"/api/contacts/{id}/export", token=token).status == 403
    assert client.post(f"{page}/erase/").status_code == 403

    client.force_login(member("administrator")[0])
    assert f"{page}/erase/" in client.get(f"{page}/change/").text
    assert "cannot be undone" in client.get(f"{page}/erase/").text and ana.session()
    assert "the-administrator" in client.post(f"{page}/erase/", follow=True).text
    assert ana.session() is None and not Contact.objects.exists()
