from unittest.mock import patch

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import TransactionTestCase
from hypothesis import settings as hypothesis_settings
from knox.models import AuthToken

from flowai.base import redis
from flowai.base.roles import create_roles
from tests.support import inprocess
from tests.support.browser import Pages, chromium
from tests.support.meta import FakeMeta

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def empty_tables(test_case):
    """Django's own way, TRUNCATE and then making every permission again, costs more than most tests do."""
    tables = set(connection.introspection.django_table_names()) - {"django_content_type", "auth_permission"}
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(";".join(f'DELETE FROM "{table}"' for table in tables))
        create_roles(apps.get_app_config("auth"))


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), connection.cursor() as cursor:
        cursor.execute("ALTER SYSTEM SET fsync = off")
        cursor.execute("SELECT pg_reload_conf()")
    with patch.object(TransactionTestCase, "_fixture_teardown", empty_tables):
        yield


@pytest.fixture
def stores(transactional_db, settings):
    """An empty PostgreSQL and an empty Redis."""
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    settings.OPENAI_API_KEY = settings.OPENAI_BASE_URL = settings.FLOWAI_AGENT_MODEL = ""
    redis.client().flushall()


@pytest.fixture
def meta(settings):
    with FakeMeta() as server:
        settings.FLOWAI_META_GRAPH_URL = server.url
        yield server
    assert server.violations == []


@pytest.fixture(scope="session")
def web_port():
    with inprocess.web_server() as port:
        yield port


@pytest.fixture
def boss(stores):
    return User.objects.create_superuser("boss", password="secret")


@pytest.fixture
def idle_site(boss, meta, web_port, settings):
    """The web server alone: nothing takes what it stores until the test starts a worker."""
    settings.FLOWAI_HTTP_ALLOW = ["127.0.0.1"]
    return inprocess.InProcessSite(web_port, meta, AuthToken.objects.create(boss)[1])


@pytest.fixture
def site(idle_site):
    with inprocess.lane_workers(), inprocess.history_writer():
        yield idle_site


@pytest.fixture
def pages(site, monkeypatch):
    """Chromium. A console error, or a fetch from another host, fails the test."""
    # Playwright runs an event loop in the test's thread, which Django takes for async code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    with chromium() as browser:
        opened = Pages(browser, site)
        yield opened
        faults = list(opened.faults)
        connection.close()
    assert faults == []
