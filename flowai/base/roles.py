"""The ready-made roles. Each is a Django group, to which every app grants its own permissions."""

from collections import defaultdict
from typing import Any

from django.apps import AppConfig
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission

ATTENDANT, SUPERVISOR, BUILDER, ADMINISTRATOR = "attendant", "supervisor", "builder", "administrator"

_grants: dict[str, set[str]] = defaultdict(set)


def grant(role: str, *permissions: str) -> None:
    """A supervisor may do all that an attendant may, and an administrator may do everything."""
    _grants[role].update(permissions)
    if role == ATTENDANT:
        grant(SUPERVISOR, *permissions)


def create_roles(app_config: AppConfig, **signal: Any) -> None:
    """Runs after migrations. It only adds, so what an administrator has given a role stays."""
    # The signal can reach this before it reaches Django's own receiver.
    create_permissions(app_config, verbosity=0)
    known = {
        f"{app}.{name}": id
        for id, app, name in Permission.objects.values_list("id", "content_type__app_label", "codename")
    }
    for role in (ATTENDANT, SUPERVISOR, BUILDER, ADMINISTRATOR):
        names = known.keys() if role == ADMINISTRATOR else _grants[role] & known.keys()
        Group.objects.get_or_create(name=role)[0].permissions.add(*(known[name] for name in names))
