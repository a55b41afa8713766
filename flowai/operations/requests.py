"""Bounds on a request. Django reads a whole body before any view sees it, and uvicorn any amount of headers."""

import re
from collections.abc import Awaitable, Callable
from io import BytesIO
from typing import Any

import msgspec
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.core.handlers.asgi import ASGIRequest
from django.utils import translation
from django.utils.translation import gettext as _
from rest_framework.exceptions import AuthenticationFailed
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from flowai.base.database import in_thread
from flowai.base.outages import OUTAGES
from flowai.gateways.downloads import MAX_FILE_BYTES
from flowai.gateways.webchat.gateway import MAX_UPLOAD_BYTES
from flowai.operations.tokens import RoleTokenAuthentication

MIB = 2**20
MAX_HEAD_BYTES = 64 * 2**10
MAX_ANONYMOUS_BYTES = MIB
# Leaves room for the form around a file, and for the view's own refusal, which says more.
_MARGIN = MIB
_VISITORS_FILE = re.compile(r"/chat/[^/]+/files")
_ATTENDANTS_FILE = re.compile(r"/api/tickets/[^/]+/files")

Application = Callable[[Any, Any, Any], Awaitable[None]]


def with_bounded_bodies(application: Application) -> Application:
    async def bounded(scope: Any, receive: Any, send: Any) -> None:
        gate, size = _Gate(scope, send), 0

        async def receive_within_bounds() -> Any:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            return message if await gate.admits(size) else {"type": "http.disconnect"}

        if await gate.admits(int(dict(scope["headers"]).get(b"content-length", 0))):
            await application(scope, receive_within_bounds, send)

    return bounded


class _Gate:
    def __init__(self, scope: Any, send: Any) -> None:
        self._scope, self._send = scope, send
        self._is_entitled, self._limit = False, settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if _VISITORS_FILE.fullmatch(scope["path"]):
            self._is_entitled, self._limit = True, MAX_UPLOAD_BYTES
        elif _ATTENDANTS_FILE.fullmatch(scope["path"]):
            self._limit = MAX_FILE_BYTES

    async def admits(self, size: int) -> bool:
        """If it does not, it has answered."""
        if size <= MAX_ANONYMOUS_BYTES or (self._is_entitled and size <= self._limit + _MARGIN):
            return True
        request = ASGIRequest(self._scope, BytesIO())
        if size > self._limit + _MARGIN:
            return await self._refuse(request, 413, "tooLarge")
        try:
            self._is_entitled = await in_thread(_is_signed_in, request)
        except OUTAGES:
            return await self._refuse(request, 503, "unavailable")
        return self._is_entitled or await self._refuse(request, 401, "notSignedIn")

    async def _refuse(self, request: ASGIRequest, status: int, code: str) -> bool:
        with translation.override(translation.get_language_from_request(request)):
            detail = {
                401: _("Sign in, or give a valid token, to send this much."),
                413: _("This is larger than the limit of %(size)s MB.") % {"size": round(self._limit / MIB)},
                503: _("The database or Redis is not answering. Try again in a moment."),
            }[status]
        headers = [(b"content-type", b"application/json")]
        await self._send({"type": "http.response.start", "status": status, "headers": headers})
        await self._send({"type": "http.response.body", "body": msgspec.json.encode({"code": code, "detail": detail})})
        return False


def _is_signed_in(request: ASGIRequest) -> bool:
    request.session = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    try:
        return bool(RoleTokenAuthentication().authenticate(request) or get_user(request).is_authenticated)
    except AuthenticationFailed:
        return False


class BoundedHeads(HttpToolsProtocol):
    _head_bytes: int | None = 0
    """None while a body is being read."""

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        super().data_received(data)
        if (self._head_bytes or 0) > MAX_HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response("The request's headers are too large.")

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        super().on_message_complete()
