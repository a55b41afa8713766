import re
import threading
import time
from datetime import timedelta
from pathlib import Path

from django.db.models import F

from flowai.flows.botfile.exporting import export
from flowai.flows.models import Router
from sessions_app.alerts import send_alert
from sessions_app.console.alert_upkeep import announce_resolved, drop_old_events
from sessions_app.console.alerting import send_due_alerts
from sessions_app.console.models import Alert, AlertRecipients, Event, Freeze
from tests.support.bots import DESK, PARROT, THROW, bot_file, definition, step
from tests.support.waiting import eventually

PAGE = (Path(__file__).parents[2] / "docs" / "webhooks.md").read_text()
SECRET = "c2l4dGVlbiBieXRlcyBhbmQgc2l4dGVlbiBtb3JlISE="


def is_genuine(*arguments):
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], example := {})
    return example["is_genuine"](*arguments)


def posted(hook):
    send_due_alerts()
    return sorted((request.json for request in hook.requests), key=lambda body: body["createdAt"])


def open_and_close(site):
    (ana := site.person()).say("hi")
    [ticket] = ana.tickets()
    site.post(f"/api/tickets/{ticket['id']}/notes", {"text": "private"})
    site.post(f"/api/tickets/{ticket['id']}/close", {"tags": ["paid"]})
    return ana.tickets()[0]


def test_a_tickets_events_are_signed_as_the_manual_says(site, hook, monkeypatch):
    alerts = {"webhookUrl": hook.url, "events": ["ticket.opened", "ticket.closed"]}
    site.load(DESK, alerts=alerts | {"webhookSecret": SECRET, "emails": ["ops@shop.example"]})
    site.load(DESK, alerts=alerts)
    ticket = open_and_close(site)

    opened, closed = posted(hook)
    assert (opened["kind"], closed["kind"]) == ("ticket.opened", "ticket.closed")
    assert opened["data"]["ticket"]["number"] == ticket["number"] and opened["data"]["ticket"]["status"] == "waiting"
    assert closed["data"]["ticket"].items() >= {"id": ticket["id"], "tags": ["paid"], "queueId": "default"}.items()
    assert all(f"`{name}`" in PAGE for name in [*closed["data"]["ticket"], *Event.values])
    assert export(Router.objects.get())["alerts"] == alerts

    request = hook.requests[0]
    assert is_genuine(SECRET, request.headers, request.body)
    assert not is_genuine(SECRET, request.headers, request.body + b" ") and not is_genuine(SECRET, {}, request.body)
    assert not is_genuine(SECRET.replace("c2", "d2"), request.headers, request.body)
    later = time.time() + 400
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: later)
        assert not is_genuine(SECRET, request.headers, request.body)

    Alert.objects.update(created_at=F("created_at") - timedelta(days=8))
    drop_old_events()
    assert not Alert.objects.exists()


def test_nothing_is_stored_for_a_webhook_that_asks_for_no_event(site, hook):
    site.load(DESK, alerts={"webhookUrl": hook.url})
    open_and_close(site)
    assert not Alert.objects.exists()


def test_an_incidents_end_is_announced_once_it_cannot_open_again(site, hook):
    broken = definition(step("only", "never", inputActions=[THROW]))
    site.load(broken, alerts={"webhookUrl": hook.url, "events": ["incident.resolved"]})
    (ana := site.person()).say("hi")
    announce_resolved()
    site.post(f"/api/sessions/{ana.session_id}/unfreeze", {"action": "delete"})
    site.settle()
    announce_resolved()
    assert [body["kind"] for body in posted(hook)] == ["incident"]

    Freeze.objects.update(ended_at=F("ended_at") - timedelta(minutes=11))
    announce_resolved()
    announce_resolved()
    begun, ended = posted(hook)
    assert (ended["kind"], ended["data"]["incidentId"]) == ("incident.resolved", begun["data"]["incidentId"])


def test_a_slow_receiver_holds_up_no_other_router(idle_site, hook, gate):
    for name in ("slow", "quick"):
        flows, alerts = [{"id": name, "definition": PARROT}], {"webhookUrl": f"{hook.url}/{name}"}
        idle_site.post("/api/bots", {"router": {"id": name, "initialFlowId": name}, "flows": flows, "alerts": alerts})
    hook.answer = lambda request: gate.before((200, {}))(request) if request.path == "/slow" else (200, {})
    send_alert("slow", "test", "Subject", "Text", {})
    (sender := threading.Thread(target=send_due_alerts)).start()
    gate.wait()

    send_alert("quick", "test", "Subject", "Text", {})
    eventually(lambda: Alert.objects.get(router="quick").sent_at)
    slow = Alert.objects.get(router="slow")
    assert (slow.sent_at, slow.error) == (None, "")

    slow.delete()  # as an erasure would
    gate.opened.set()
    sender.join()
    assert Alert.objects.count() == 1


def test_a_secret_is_made_shown_and_replaced_in_the_admin(idle_site, hook, client, boss):
    idle_site.load(PARROT, alerts={"webhookUrl": hook.url})
    client.force_login(boss)
    page = f"/admin/console/alertrecipients/{AlertRecipients.objects.get().pk}/change/"
    first = re.search(r"whsec_[^<]+", client.get(page).text)[0]
    form = {"webhook_url": hook.url, "events": ["ticket.rated"], "renew_secret": "on"}
    assert client.post(page, form).status_code == 302
    second = re.search(r"whsec_[^<]+", client.get(page).text)[0]

    send_alert("shop", "test", "Subject", "Text", {})
    send_due_alerts()
    [request] = hook.requests
    assert is_genuine(second, request.headers, request.body) and not is_genuine(first, request.headers, request.body)
    assert AlertRecipients.objects.get().events == ["ticket.rated"]


def test_an_unknown_event_and_a_weak_secret_are_named(idle_site):
    answer = idle_site.api("POST", "/api/bots", bot_file(PARROT, alerts={"events": ["x"], "webhookSecret": "abcd"}))
    assert (
        answer.status == 400 and "alerts.events[0]" in str(answer.body) and "alerts.webhookSecret" in str(answer.body)
    )
