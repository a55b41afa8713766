import os
from typing import Any

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "flowai.settings")
_django = get_asgi_application()

# These import models, so Django must be set up first.
from flowai.operations.requests import with_bounded_bodies  # noqa: E402
from flowai.sockets import sockets  # noqa: E402
from sessions_app.views import webhooks  # noqa: E402

_pages = with_bounded_bodies(_django)


async def application(scope: Any, receive: Any, send: Any) -> None:
    if scope["type"] == "websocket":
        await sockets(scope, receive, send)
    elif scope["path"] in webhooks.PATHS:
        await webhooks.webhook(scope, receive, send)
    else:
        await _pages(scope, receive, send)
