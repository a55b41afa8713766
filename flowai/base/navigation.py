"""The admin's sidebar and home page. Each app adds its own entries from its admin module."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

GROUPS = {
    "work": _("Work"),
    "bots": _("Bots"),
    "conversations": _("Conversations"),
    "team": _("Team"),
    "system": _("System"),
}

_ALWAYS_OPEN = ("work", "bots")


@dataclass(frozen=True)
class _Link:
    group: str
    order: int
    title: Any
    icon: str
    url_name: str
    permission: str


Panel = Callable[[HttpRequest], str]

_links: list[_Link] = []
_panels: list[tuple[int, str, Panel]] = []


def add_link(group: str, order: int, title: Any, icon: str, url_name: str, permission: str) -> None:
    """`icon` is a Material Symbols name."""
    _links.append(_Link(group, order, title, icon, url_name, permission))


def add_list(group: str, order: int, model: Any, icon: str) -> None:
    app, name = model._meta.app_label, model._meta.model_name
    title = capfirst(model._meta.verbose_name_plural)
    add_link(group, order, title, icon, f"admin:{app}_{name}_changelist", f"{app}.view_{name}")


def add_panel(order: int, permission: str, render: Panel) -> None:
    """`render` returns a piece of the home page."""
    _panels.append((order, permission, render))


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    links = [link for link in sorted(_links, key=lambda link: link.order) if request.user.has_perm(link.permission)]
    urls = {link.url_name: reverse(link.url_name) for link in links}
    here = max((url for url in urls.values() if request.path.startswith(url)), key=len, default="")
    home_url = reverse("admin:index")
    start = {"title": str(_("Home")), "icon": "home", "link": home_url, "active": request.path == home_url}
    return [{"items": [start]}] + [
        {
            "title": str(title),
            "collapsible": group not in _ALWAYS_OPEN,
            "items": [
                {"title": str(link.title), "icon": link.icon, "link": url, "active": url == here}
                for link in links
                if link.group == group and (url := urls[link.url_name])
            ],
        }
        for group, title in GROUPS.items()
    ]


def home(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    panels = sorted(_panels, key=lambda panel: panel[0])
    shown = [render(request) for _order, permission, render in panels if request.user.has_perm(permission)]
    return context | {"title": _("Home"), "panels": shown}
