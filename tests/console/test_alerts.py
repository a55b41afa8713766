import pytest
from django.core import mail
from django.db import transaction
from django.utils import timezone

from flowai.flows.botfile.exporting import export
from flowai.flows.models import Router
from sessions_app.alerts import send_alert
from sessions_app.console.alerting import MAX_ATTEMPTS, send_due_alerts
from sessions_app.console.models import Alert
from tests.console.support import shop
from tests.support.bots import PARROT, THROW, bot_file
from tests.support.servers import FakeServer


@pytest.fixture
def hook(settings):
    settings.FLOWAI_EMAIL_URL = "memorymail://"
    with FakeServer() as server:
        yield server


def send_again():
    Alert.objects.filter(due_at__isnull=False).update(due_at=timezone.now())
    send_due_alerts()


def test_an_incident_is_announced_once_however_its_repairs_go(outage, hook):
    outage.publish(shop(outage.api.url, THROW), alerts={"emails": ["ops@shop.example"], "webhookUrl": hook.url})
    outage.freeze(3)
    assert outage.repair() == {"refroze": 3}
    outage.end()
    assert outage.repair() == {"refroze": 3}
    send_due_alerts()
    send_again()

    [email], [post] = mail.outbox, hook.requests
    assert (email.to, email.subject) == (["ops@shop.example"], 'shop: conversations are freezing at "Order status"')
    assert "HTTP 503" in email.body and f"/admin/incidents/{post.json['data']['incidentId']}" in email.body

    assert [(incident["kind"], incident["affected"]) for incident in outage.incidents()] == [("scriptError", 3)]
    outage.freeze()
    send_due_alerts()
    assert [post.json["data"]["errorKind"] for post in hook.requests] == ["httpStatus", "scriptError"]


def test_a_failing_webhook_is_retried_without_repeating_the_email(idle_site, hook):
    alerts = {"emails": ["ops@shop.example"], "webhookUrl": "{{secret.hook}}"}
    idle_site.load(PARROT, alerts=alerts, secrets={"hook": f"{hook.url}/t/1"})
    hook.answer = lambda request: (500 if len(hook.requests) < 3 else 200, {})
    send_alert("shop", "test", "Two\nlines", "Text", {})

    send_due_alerts()
    send_due_alerts()
    assert len(hook.requests) == 1 and Alert.objects.get(email="").error == "The server answered HTTP 500."
    for _ in range(3):
        send_again()

    assert [request.path for request in hook.requests] == ["/t/1"] * 3 and len(mail.outbox) == 1
    assert len({request.headers["Idempotency-Key"] for request in hook.requests}) == 1
    assert export(Router.objects.get())["alerts"] == alerts


def test_a_private_address_is_refused_and_in_the_end_given_up(idle_site, hook, settings):
    idle_site.load(PARROT, alerts={"webhookUrl": hook.url})
    settings.FLOWAI_HTTP_ALLOW = []
    send_alert("shop", "test", "Subject", "Text", {})

    for _ in range(MAX_ATTEMPTS + 1):
        send_again()

    alert = Alert.objects.get()
    assert hook.requests == [] and "FLOWAI_HTTP_ALLOW" in alert.error
    assert (alert.attempts, alert.due_at, alert.sent_at) == (MAX_ATTEMPTS, None, None)


def test_an_alert_is_dropped_with_its_transaction(idle_site, hook):
    idle_site.load(PARROT, alerts={"webhookUrl": hook.url})
    with transaction.atomic():
        send_alert("shop", "test", "Subject", "Text", {})
        transaction.set_rollback(True)
    send_due_alerts()
    assert hook.requests == []


def test_bad_recipients_are_named(idle_site):
    answer = idle_site.api("POST", "/api/bots", bot_file(PARROT, alerts={"emails": ["ops"], "webhookUrl": "ftp://x"}))
    assert answer.status == 400 and "alerts.emails[0]" in str(answer.body) and "alerts.webhookUrl" in str(answer.body)


def test_recipients_set_in_the_admin_get_alerts(idle_site, hook, client, boss):
    idle_site.load(PARROT)
    client.force_login(boss)
    form = {"router": "shop", "emails": "a@shop.example, b@shop.example", "webhook_url": hook.url}

    assert client.post("/admin/console/alertrecipients/add/", form | {"webhook_url": "x"}).status_code == 200
    assert client.post("/admin/console/alertrecipients/add/", form).status_code == 302
    send_alert("shop", "test", "Subject", "Text", {})
    send_due_alerts()

    assert (len(mail.outbox), len(hook.requests)) == (2, 1)
