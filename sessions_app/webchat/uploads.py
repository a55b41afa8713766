"""A visitor's file. It is too large for the socket, so it comes by HTTP with the credentials that `hello` has."""

from typing import Any
from uuid import uuid5

import msgspec
from django.http import HttpRequest, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from flowai.base.clock import now_ms
from flowai.base.database import in_thread
from flowai.base.errors import Refused
from flowai.base.outages import OUTAGES, report_outage
from flowai.engine.messages import Inbound
from flowai.gateways.webchat.gateway import frame_of
from sessions_app.history.contacts import chat_of
from sessions_app.media import files
from sessions_app.pipeline.intake import Intake
from sessions_app.store.inbox import OverQuota
from sessions_app.webchat.visitors import ChatClosed, ClientId, Credentials, Impostor, Visitor


class Fields(Credentials, kw_only=True):
    id: ClientId


def _error(status: int, code: str, detail: str) -> JsonResponse:
    return JsonResponse({"code": code, "detail": detail}, status=status)


@csrf_exempt  # no cookie counts here
@require_POST
async def upload(request: HttpRequest, channel_id: str) -> JsonResponse:
    try:
        return JsonResponse(await _take(request, channel_id), status=201)
    except msgspec.ValidationError:
        return _error(400, "badRequest", _("Send a form with a file, an id and the visitor's credentials."))
    except Impostor:
        return _error(403, "badIdentity", _("The chat does not know you. Reload the page."))
    except ChatClosed:
        return _error(404, "closed", _("This chat is closed."))
    except Refused as refusal:
        return _error(413 if refusal.code == "fileSize" else 400, refusal.code, str(refusal))
    except OverQuota:
        return _error(429, "tooFast", _("You have sent too many files. Try again later."))
    except OUTAGES as error:
        report_outage("The web chat", error)
        return _error(503, "unavailable", _("The file could not be stored. Try again in a moment."))


async def _take(request: HttpRequest, channel_id: str) -> dict[str, Any]:
    intake = Intake.current()
    await intake.catalog.catch_up()
    if not (line := intake.lines.find("webchat", channel_id)):
        raise ChatClosed
    given, file = await in_thread(lambda: (request.POST.dict(), request.FILES.get("file")))
    if file is None:
        raise msgspec.ValidationError
    fields = msgspec.convert(given, Fields)
    if (visitor := Visitor.of(line, fields, request.scope)).is_new:  # type: ignore[attr-defined]
        raise Impostor
    await visitor.spend("file")
    chat = await in_thread(chat_of, line, visitor.sender)
    # The same for a repeat of this upload.
    message_id = str(uuid5(chat.id, fields.id))
    media = await in_thread(files.store_upload, chat, message_id, file)
    details = {"filename": media.filename, "mimeType": files.plain_mime_type(file.content_type, file.name or "")}
    message = Inbound(external_id=fields.id, type=media.kind, sent_at=now_ms(), details=details)
    await visitor.spend("say", message, message_id)
    return frame_of(fields.id, "in", message.sent_at, msgspec.to_builtins(media), files.signed_path(message_id))
