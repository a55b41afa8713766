"""The chat's own page, and the script that puts it in a corner of another site."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.clickjacking import xframe_options_exempt

from flowai.gateways.models import Channel
from flowai.gateways.registry import line_of
from flowai.gateways.webchat.gateway import MAX_UPLOAD_BYTES

# Above this, black on the colour has more contrast than white.
_LIGHT_LUMINANCE = 0.179


def _looks(channel_id: str) -> dict[str, Any]:
    channel = get_object_or_404(Channel, type=Channel.Type.WEBCHAT, account=channel_id, is_active=True)
    spec = line_of(channel).spec
    return {
        "channel": channel_id,
        "title": spec.title or channel.router.name,
        "color": spec.color,
        "isLight": _luminance(spec.color) > _LIGHT_LUMINANCE,
        "origins": spec.allowed_origins,
    }


def _luminance(color: str) -> float:
    red, green, blue = ((byte / 255) ** 2.2 for byte in bytes.fromhex(color[1:]))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@xframe_options_exempt
def chat_page(request: HttpRequest, channel_id: str) -> HttpResponse:
    looks = _looks(channel_id)
    context = looks | {"is_widget": "widget" in request.GET, "max_bytes": str(MAX_UPLOAD_BYTES)}
    response = render(request, "sessions_app/webchat.html", context)
    response["Content-Security-Policy"] = " ".join(["script-src 'self'; frame-ancestors 'self'", *looks["origins"]])
    return response


@cache_control(max_age=300, private=True)
def widget_script(request: HttpRequest, channel_id: str) -> HttpResponse:
    settings = _looks(channel_id) | {
        "page": reverse("webchat", args=[channel_id]) + "?widget",
        "stylesheet": static("webchat/widget.css"),
        "openLabel": _("Open the chat"),
        "closeLabel": _("Close the chat"),
        "unreadLabel": _("New messages"),
    }
    script = f"(() => {{\nconst settings = {json.dumps(settings)};\n{_widget_source()}}})();\n"
    return HttpResponse(
        script, "text/javascript; charset=utf-8", headers={"Cross-Origin-Resource-Policy": "cross-origin"}
    )


@cache
def _widget_source() -> str:
    return (Path(__file__).parent.parent / "static/webchat/widget.js").read_text("utf-8")
