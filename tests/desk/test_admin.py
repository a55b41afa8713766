from django.contrib.auth.models import User

from flowai.flows.botfile.exporting import export
from flowai.flows.models import Router
from helpdesk.models import Attendant, DistributionRule, Queue

ADMIN = "/admin/helpdesk"
SALES = {"router": "shop", "key": "sales", "name": "Sales", "is_active": "on"}


def errors_of(response):
    return response.status_code == 200 and set(response.context["adminform"].form.errors)


def test_what_is_edited_in_the_admin_routes_and_round_trips_through_the_bot_file(office, client, boss):
    office.open()
    client.force_login(boss)
    settings = {"mon": "09:00-12:00; 13:00-18:00", "holidays": "12-25\r\n", "sla_first_response_ms": "1.5"}
    assert not errors_of(client.post(f"{ADMIN}/queue/add/", SALES | settings))
    rule = {"router": "shop", "key": "buy", "position": 1, "queue": Queue.objects.get(key="sales").pk}
    rows = {"conditions-source": ["", ""], "conditions-comparison": ["contains"] * 2, "conditions-values": ["a\nb", ""]}
    assert not errors_of(client.post(f"{ADMIN}/distributionrule/add/", rule | rows))
    assert not errors_of(client.post(f"{ADMIN}/cannedreply/add/", {"router": "shop", "key": "hi", "text": "Hi!"}))

    file = export(Router.objects.get())
    office.site.post("/api/bots", file)

    assert export(Router.objects.get()) == file
    hours = {"hours": {"mon": ["09:00-12:00", "13:00-18:00"]}, "holidays": ["12-25"]}
    assert file["queues"][-1] == {"id": "sales", "name": "Sales", "slaFirstResponseMs": 90_000} | hours
    assert (file["cannedReplies"], office.caller("buy")[1]["queueId"]) == ([{"id": "hi", "text": "Hi!"}], "sales")
    assert "a\nb</textarea>" in client.get(f"{ADMIN}/distributionrule/{DistributionRule.objects.get().pk}/change/").text


def test_a_queues_form_refuses_what_a_bot_file_would_and_keeps_one_default(office, client, boss):
    office.open()
    client.force_login(boss)
    support = f"{ADMIN}/queue/{Queue.objects.get(key='support').pk}/change/"

    bad = SALES | {"tue": "morning", "holidays": "someday", "key": "a/b"}
    assert errors_of(client.post(f"{ADMIN}/queue/add/", bad)) == {"tue", "holidays", "key"}
    assert errors_of(client.post(support, {"name": "Support", "is_active": "on"})) == {"is_default"}
    client.post(f"{ADMIN}/queue/add/", SALES | {"is_default": "on"})

    assert [queue.key for queue in Queue.objects.filter(is_default=True)] == ["sales"]


def test_one_form_makes_an_attendant_who_can_sign_in_and_work(office, client, boss):
    office.open()
    _, ticket = office.caller()
    client.force_login(boss)
    form = {"username": "ana", "name": "Ana Lima", "role": "attendant", "capacity": 3}
    form |= {"queues": [Queue.objects.get(key="support").pk]}
    assert errors_of(client.post(f"{ADMIN}/attendant/add/", form | {"password": "123"})) == {"password"}

    assert not errors_of(client.post(f"{ADMIN}/attendant/add/", form | {"password": "a long phrase"}))

    client.logout()
    client.post("/admin/login/", {"username": "ana", "password": "a long phrase"})
    assert client.get("/admin/desk/").status_code == 200
    desk = client.get("/api/desk").json()
    assert (desk["attendant"]["name"], desk["attendant"]["capacity"]) == ("Ana Lima", 3)
    assert desk["waiting"][0]["id"] == ticket["id"]


def test_only_someone_who_administers_users_gives_roles(office, client):
    office.open()
    ana, sol = office.hire("Ana"), office.hire("Sol", role="supervisor")
    page, form = f"{ADMIN}/attendant/{ana.id}/change/", {"role": "supervisor", "capacity": 9}

    client.force_login(ana.user)
    assert client.post(page, form).status_code == 403
    client.force_login(sol.user)
    assert (client.post(page, form).status_code, client.get(f"{ADMIN}/attendant/add/").status_code) == (302, 403)

    assert Attendant.objects.get(pk=ana.id).capacity == 9
    assert [group.name for group in User.objects.get(pk=ana.id).groups.all()] == ["attendant"]
