"""Downloads. A file is whatever a stranger made it, so a browser may show or play it but never run it."""

import asyncio
import re
from collections.abc import AsyncIterator
from typing import Any
from uuid import UUID

from django.core.files.storage import default_storage
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.views import APIView

from flowai.gateways.webchat.gateway import IMAGES, SOUNDS, VIDEOS
from sessions_app.access import of_visible_chats
from sessions_app.media import files
from sessions_app.models import StoredFile

_SHOWN = {*IMAGES, *SOUNDS, *VIDEOS}
_RANGE = re.compile(r"bytes=([0-9]{1,12})-([0-9]{0,12})")
_CHUNK_BYTES = 2**18


class FileView(APIView):
    permission = "sessions_app.view_message"

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, file_id: UUID) -> HttpResponseBase:
        """The file of the message with this id, for those who may see its chat."""
        return _serve(request, get_object_or_404(of_visible_chats(StoredFile.objects.all(), request.user), id=file_id))


@require_safe
def signed_file(request: HttpRequest, token: str) -> HttpResponseBase:
    return _serve(request, get_object_or_404(StoredFile, id=files.id_in(token)))


def _serve(request: HttpRequest | Request, file: StoredFile) -> HttpResponseBase:
    if not (file.path and default_storage.exists(file.path)):
        raise Http404
    is_shown, start, end = file.mime_type in _SHOWN, 0, file.size
    headers = {
        # Meta and phones go by the type. A PDF is safe to name, since it is only ever saved.
        "Content-Type": file.mime_type
        if is_shown or file.mime_type == "application/pdf"
        else "application/octet-stream",
        "Content-Disposition": content_disposition_header(not is_shown, file.name),
        "Content-Security-Policy": "sandbox; default-src 'none'; img-src 'self'; media-src 'self'",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "private, no-cache",
        "Accept-Ranges": "bytes",
    }
    # Safari plays nothing that cannot be asked for in ranges.
    if asked := _RANGE.fullmatch(request.headers.get("Range", "")):
        start, end = int(asked[1]), min(int(asked[2] or end) + 1, end)
        if start >= end:
            return HttpResponse(status=416, headers={"Content-Range": f"bytes */{file.size}"})
        headers["Content-Range"] = f"bytes {start}-{end - 1}/{file.size}"
    headers["Content-Length"] = str(end - start)
    return StreamingHttpResponse(_chunks(file.path, start, end), status=206 if asked else 200, headers=headers)


async def _chunks(path: str, start: int, end: int) -> AsyncIterator[bytes]:
    with await asyncio.to_thread(default_storage.open, path) as content:
        await asyncio.to_thread(content.seek, start)
        while chunk := await asyncio.to_thread(content.read, min(_CHUNK_BYTES, end - content.tell())):
            yield chunk
