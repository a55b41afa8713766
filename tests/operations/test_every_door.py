"""Walks every URL and socket as nobody and as each role. One with no declared rule fails."""

import re
from contextlib import suppress
from uuid import uuid4

import pytest
from django.contrib import admin
from django.contrib.auth.models import Group, Permission, User
from django.test import Client
from django.urls import URLResolver, get_resolver
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from flowai.base import roles
from flowai.base.api import HasDeclaredPermission
from flowai.base.apps import modules_named
from flowai.base.sockets import REFUSED

ROLES = [roles.ATTENDANT, roles.SUPERVISOR, roles.BUILDER, roles.ADMINISTRATOR]
METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]

OPEN = {
    "": "redirects to the admin",
    "healthz": "names what is down, and nothing else",
    "metrics": "has a token of its own",
    "i18n/setlang/": "sets a cookie",
    "i18n/catalog.js": "translations",
    "api/schema": "documentation",
    "api/docs": "documentation",
    "admin/login/": "the way in",
    "chat/<str:channel_id>": "for visitors",
    "chat/<str:channel_id>/widget.js": "for visitors",
    "chat/<str:channel_id>/files": "checks the visitor's signed id",
    "files/<str:token>": "the link is signed",
    "admin/reports/": "redirects to the first report",
    "ws/chat/<str:channel_id>": "for visitors, who each get a signed id",
}
FOR_ANY_STAFF = re.compile(r"admin/(|logout/|password_change/(done/)?|search/|jsi18n/|autocomplete/|r/.*|\^?\(\?P<.*)")


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, route)
        elif route not in OPEN:
            yield route, pattern.callback


def example(route):
    route = re.sub(r"\(\?P<\w+>([^|)]*)[^)]*\)", lambda group: group[1].replace(".*", "x"), route)
    return "/" + re.sub(r"<(uuid:)?[^>]+>", lambda part: str(uuid4()) if part[1] else "1", route).replace(
        "^", ""
    ).rstrip("$")


def declared(view, method):
    """The permission that the view says it needs."""
    needed = getattr(view, "view_initkwargs", {}).get("permission") or view.view_class.permission
    return needed.get(method) if isinstance(needed, dict) else needed


def staff(role):
    user = User.objects.create_user(role or "roleless", is_staff=True)
    user.groups.set(Group.objects.filter(name=role))
    client = Client()
    client.force_login(user)
    return user, client


def test_every_url_declares_a_permission_that_exists(stores):
    known = {f"{app}.{name}" for app, name in Permission.objects.values_list("content_type__app_label", "codename")}
    undeclared = []
    for route, view in routes():
        if view_class := getattr(view, "view_class", None):
            checks = getattr(view_class, "permission_classes", [HasDeclaredPermission])
            with suppress(AttributeError):
                needed = {declared(view, method) for method in METHODS if hasattr(view_class, method.lower())}
                if needed <= known and HasDeclaredPermission in checks:
                    continue
        if not (route.startswith("admin/") and (FOR_ANY_STAFF.fullmatch(route) or is_of_a_model(route))):
            undeclared.append(route)
    assert undeclared == []


def is_of_a_model(route):
    """Django's admin checks the model's own permissions on these."""
    return any(route.startswith(f"admin/{m._meta.app_label}/{m._meta.model_name}/") for m in admin.site._registry)


def test_nobody_gets_in_without_signing_in(stores, client):
    let_in = []
    for route, _ in routes():
        for method in METHODS:
            response = client.generic(method, example(route))
            is_sent_to_sign_in = response.status_code == 302 and response.url.startswith("/admin/")
            if not (response.status_code in (401, 403) or is_sent_to_sign_in):
                let_in.append((method, route, response.status_code))
    assert let_in == []


@pytest.mark.parametrize("role", ["", *ROLES])
def test_a_role_gets_in_where_it_has_the_permission_and_nowhere_else(stores, role):
    user, client = staff(role)
    wrong = []
    for route, view in routes():
        if hasattr(getattr(view, "view_class", None), "permission"):
            asked = {method: declared(view, method) for method in METHODS if hasattr(view.view_class, method.lower())}
        elif is_of_a_model(route) and route.count("/") == 3 and route.endswith("/"):
            asked = {"GET": "{1}.view_{2}".format(*route.split("/"))}
        else:
            continue
        for method, permission in asked.items():
            status = client.generic(method, example(route), "{}", "application/json").status_code
            if (status == 403) == user.has_perm(permission):
                wrong.append((method, route, status))
    assert wrong == []


def opens(site, route, client=None, origin=None):
    cookies = {"Cookie": f"sessionid={client.cookies['sessionid'].value}"} if client else {}
    try:
        with connect(
            f"ws://127.0.0.1:{site.port}{example(route)}", origin=origin or site.url, additional_headers=cookies
        ) as socket:
            return "subscribed" in socket.recv(10)
    except InvalidStatus:
        return False
    except ConnectionClosed as closed:
        assert closed.rcvd.code == REFUSED
        return False


def test_a_socket_opens_for_the_roles_that_have_its_permission_and_from_our_own_pages_only(idle_site):
    people = [staff(role) for role in ["", *ROLES]]
    guarded = [
        (str(r.pattern), r.callback) for m in modules_named("sockets") for r in m.routes if str(r.pattern) not in OPEN
    ]
    assert guarded
    for route, application in guarded:
        assert not opens(idle_site, route), route
        assert not opens(idle_site, route, people[-1][1], origin="https://elsewhere.example"), route
        for user, client in people:
            assert opens(idle_site, route, client) == user.has_perm(application.permission), (route, user)
