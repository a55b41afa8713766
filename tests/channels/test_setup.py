import json

from flowai.gateways.models import Channel
from tests.channels.support import channel_path, token_of
from tests.support.bots import APP_SECRET, NUMBER, PARROT, VERIFY_TOKEN, whatsapp
from tests.support.meta import TOKEN


def add(site, **settings):
    return site.api("POST", "/api/channels", {"routerId": "shop", "type": "whatsapp", "settings": settings})


def test_a_channel_is_added_tested_and_switched_off_and_its_credentials_are_never_read(site):
    site.load(PARROT, channels=[])
    added = add(site, **whatsapp())
    assert added.status == 201 and added.body["credentials"] == ["accessToken", "appSecret", "verifyToken"]
    assert site.person().say("hi") == ["ready"]
    site.meta.objects[NUMBER] = {"verified_name": "Shop", "display_phone_number": "+55 11 3000-0000"}
    assert site.post(channel_path() + "/test") == {"name": "Shop +55 11 3000-0000"}

    changed = site.api("PATCH", channel_path(), {"settings": {"accessToken": "stale", "messagesPerSecond": None}})
    assert changed.body["settings"] == {"phoneNumberId": NUMBER}
    assert "expired" in site.api("POST", channel_path() + "/test").body["detail"]
    shown = json.dumps([added.body, changed.body, site.get("/api/channels"), site.get(channel_path() + "/health")])
    assert not any(secret in shown for secret in (TOKEN, APP_SECRET, VERIFY_TOKEN, "stale"))

    site.api("PATCH", channel_path(), {"isActive": False})
    assert site.request("GET", f"/webhooks/whatsapp?hub.mode=subscribe&hub.verify_token={VERIFY_TOKEN}").status == 403


def test_each_mistake_is_named_and_nothing_is_saved(site):
    site.load(PARROT)

    def paths(answer):
        assert answer.status == 400
        return [error["path"].removeprefix("settings.") for error in answer.body["errors"]]

    assert paths(add(site, phoneNumberId="+55", colour="red")) == ["phoneNumberId", "colour"]
    assert paths(add(site, phoneNumberId="1", accessToken="t")) == ["appSecret", "verifyToken"]
    assert paths(add(site, **whatsapp())) == ["phoneNumberId"]
    assert paths(site.api("PATCH", channel_path(), {"settings": {"phoneNumberId": "2"}})) == ["phoneNumberId"]
    assert Channel.objects.count() == 2


def test_who_may_only_look_changes_nothing_and_sees_no_token(site, client, django_user_model):
    site.load(PARROT)
    assert site.api("GET", "/api/channels", token=token_of("attendant")).status == 403
    assert site.api("PATCH", channel_path(), {"isActive": False}, token=token_of("supervisor")).status == 403
    client.force_login(django_user_model.objects.get(username="supervisor"))
    page = f"/admin/gateways/channel/{Channel.objects.get(type='whatsapp').pk}/change/"
    shown = client.get(page).text
    assert "/webhooks/whatsapp" in shown and VERIFY_TOKEN not in shown
    assert client.post(page, {"action": "test"}).status_code == 403


def test_the_admins_form_keeps_credentials_that_are_left_blank(site, client, boss):
    site.load(PARROT, channels=[])
    client.force_login(boss)
    path, fields = "/admin/gateways/channel/add/?type=whatsapp", whatsapp(router="shop")
    assert "This must match" in client.post(path, fields | {"phoneNumberId": "+55"}).text
    page = client.post(path, fields).url
    shown = client.get(page).text
    assert VERIFY_TOKEN in shown and TOKEN not in shown and APP_SECRET not in shown
    assert client.post(page, {"verifyToken": "new", "messagesPerSecond": 20, "isActive": "on"}).status_code == 302
    assert Channel.objects.get().options == {"messagesPerSecond": 20} and site.person().say("hi") == ["ready"]
