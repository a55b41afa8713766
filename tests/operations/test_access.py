import io
import os
import subprocess

import pytest
from django.contrib.auth.models import Group, User
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.db import connection
from knox.models import AuthToken

from tests.launch.support import FLOWAI
from tests.support.bots import PARROT, bot_file
from tests.support.inprocess import history_writer, lane_workers


def token_for(*arguments):
    printed = io.StringIO()
    call_command("token", *arguments, stdout=printed)
    return printed.getvalue().split()[-1]


def test_a_token_is_stored_hashed_and_dies_when_revoked(idle_site):
    token = token_for("boss")
    assert idle_site.api("GET", "/api/sessions/frozen", token=token).status == 200
    with connection.cursor() as cursor:
        cursor.execute("SELECT knox_authtoken::text FROM knox_authtoken")
        assert token not in str(cursor.fetchall())
    AuthToken.objects.all().delete()
    assert idle_site.api("GET", "/api/sessions/frozen", token=token).status == 401


def test_a_token_bound_to_a_role_has_what_both_its_user_and_the_role_have(idle_site):
    User.objects.create_user("plain").groups.add(Group.objects.get(name="attendant"))
    limited, inflated = token_for("boss", "--role", "supervisor"), token_for("plain", "--role", "administrator")
    assert idle_site.api("GET", "/api/sessions/frozen", token=limited).status == 200
    assert idle_site.api("POST", "/api/bots", bot_file(PARROT), token=limited).status == 403
    assert idle_site.api("GET", "/api/sessions/frozen", token=inflated).status == 403


def test_an_unknown_role_is_refused_and_the_known_ones_named(boss):
    with pytest.raises(CommandError, match="administrator, attendant, builder, supervisor"):
        token_for("boss", "--role", "owner")


def test_a_token_that_is_not_text_is_just_invalid(idle_site):
    assert idle_site.api("GET", "/api/sessions/frozen", token="\xff\xfe").status == 401


def test_wrong_passwords_lock_out_their_address_and_no_other(boss, client):
    def sign_in(password, address):
        form = {"username": "boss", "password": password}
        return client.post("/admin/login/", form, REMOTE_ADDR=address)

    assert [sign_in("guess", "127.0.0.2").status_code for _ in range(5)] == [200, 200, 200, 200, 429]
    locked = sign_in("secret", "127.0.0.2")
    assert locked.status_code == 429 and "Too many wrong passwords" in locked.text
    assert sign_in("secret", "127.0.0.3").status_code == 302


def test_the_deployment_checks_are_clean_behind_https():
    environment = os.environ | {"FLOWAI_PUBLIC_URL": "https://chat.example"}
    command = [*FLOWAI, "check", "--deploy", "--fail-level", "WARNING"]
    checked = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr


def test_secrets_survive_a_change_of_key(idle_site, settings):
    idle_site.load(PARROT, secrets={"erp": "a-stored-secret"})
    old_key, settings.SECRET_KEY = settings.SECRET_KEY, "a new key"
    with pytest.raises(ImproperlyConfigured, match="another key"):
        call_command("reencrypt")

    settings.SECRET_KEY_FALLBACKS = [old_key]
    call_command("reencrypt")
    settings.SECRET_KEY_FALLBACKS = []
    call_command("reencrypt")
    with lane_workers(), history_writer():
        assert idle_site.person().say("hi") == ["ready"]
