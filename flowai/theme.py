"""The admin's look, as django-unfold's settings."""

from functools import partial
from typing import Any

from django.templatetags.static import static

_TEAL = {
    "50": "#f0fdfa",
    "100": "#ccfbf1",
    "200": "#99f6e4",
    "300": "#5eead4",
    "400": "#2dd4bf",
    "500": "#14b8a6",
    "600": "#0f766e",
    "700": "#115e59",
    "800": "#134e4a",
    "900": "#0f3f3c",
    "950": "#042f2e",
}


def _static(path: str, request: Any) -> str:
    return static(path)


_ICON = partial(_static, "flowai/icon.svg")

UNFOLD = {
    "SITE_TITLE": "FlowAI",
    "SITE_HEADER": "FlowAI",
    "SITE_URL": None,
    "SITE_ICON": _ICON,
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": _ICON}],
    "SHOW_HISTORY": False,
    "SHOW_LANGUAGES": True,
    "COLORS": {"primary": _TEAL},
    "STYLES": [partial(_static, "flowai/admin.css")],
    "SIDEBAR": {"navigation": "flowai.base.navigation.sidebar"},
    "DASHBOARD_CALLBACK": "flowai.base.navigation.home",
}
