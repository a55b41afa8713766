from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

from django.apps import apps
from django.utils.module_loading import module_has_submodule

_OUR_PACKAGES = ("flowai.", "sessions_app", "helpdesk", "agents")


def modules_named(name: str) -> Iterator[ModuleType]:
    """That module of each of FlowAI's apps that has one."""
    for app in apps.get_app_configs():
        if app.name.startswith(_OUR_PACKAGES) and module_has_submodule(app.module, name):
            yield import_module(f"{app.name}.{name}")
