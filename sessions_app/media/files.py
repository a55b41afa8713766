"""Storing files, and the links that open them."""

import mimetypes
import re
from collections.abc import Iterable
from typing import IO, Any
from uuid import UUID

from django.conf import settings
from django.core import signing
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from flowai.base.errors import Refused
from flowai.base.text import storable
from flowai.engine.messages import Media
from flowai.gateways.gateway import MB
from flowai.gateways.models import Channel
from flowai.gateways.registry import GATEWAYS
from sessions_app.models import Chat, StoredFile

LINK_SECONDS = 24 * 3600

_SALT = "stored file"
_MIME_TYPE = re.compile(r"[a-z0-9.+-]{1,30}/[a-z0-9.+-]{1,96}")
_UNKNOWN = "application/octet-stream"
_SYNONYMS = {
    "image/jpg": "image/jpeg",
    "audio/mp3": "audio/mpeg",
    "audio/x-m4a": "audio/mp4",
    "audio/x-wav": "audio/wav",
}


def plain_mime_type(declared: str | None, name: str = "") -> str:
    mime_type = (declared or "").partition(";")[0].strip().lower()
    if mime_type == _UNKNOWN or not _MIME_TYPE.fullmatch(mime_type):
        mime_type = mimetypes.guess_type(f"file{name[-20:]}")[0] or _UNKNOWN
    return _SYNONYMS.get(mime_type, mime_type)


def folder_of(chat_id: str | UUID) -> str:
    """A path holds nothing that a sender chose."""
    return f"{str(chat_id)[-2:]}/{chat_id}"


def store(id: str | UUID, chat_id: str | UUID, content: IO[bytes] | File[Any], mime_type: str, name: str) -> StoredFile:
    """The first file that is stored under an id stays."""
    if stored := StoredFile.objects.filter(id=id).first():
        return stored
    file, mime_type = File(content), plain_mime_type(mime_type, name)
    name = (
        "".join(filter(str.isprintable, storable(name)))[-200:] or f"file{mimetypes.guess_extension(mime_type) or ''}"
    )
    fields = {"chat_id": chat_id, "name": name, "mime_type": mime_type, "size": file.size}
    file.seek(0)
    path = default_storage.save(f"{folder_of(chat_id)}/{id}", file)
    try:
        stored, is_first = StoredFile.objects.get_or_create(id=id, defaults=fields | {"path": path})
    except IntegrityError:  # the chat has just been erased
        default_storage.delete(path)
        raise
    if not is_first:
        default_storage.delete(path)
    return stored


def read(file: StoredFile) -> bytes:
    with default_storage.open(file.path) as content:
        return content.read()


def give_up(id: str | UUID, chat_id: str | UUID, error_code: str) -> None:
    """Leaves a row with no file, which also stops any fetch that is still under way."""
    if Chat.objects.filter(id=chat_id).exists():
        StoredFile.objects.get_or_create(id=id, defaults={"chat_id": chat_id, "error_code": error_code})


def withdraw(id: UUID, chat_id: UUID) -> None:
    delete(StoredFile.objects.filter(id=id))
    give_up(id, chat_id, "noFile")


def store_upload(chat: Chat, message_id: str | UUID, upload: UploadedFile, caption: str = "") -> Media:
    """The content to send as the message `message_id`. Raises `Refused` for a file that the channel would not take."""
    if chat.channel.type == Channel.Type.INSTAGRAM and not settings.FLOWAI_PUBLIC_URL:
        raise Refused("noPublicUrl", _("Instagram fetches files from this server, so FLOWAI_PUBLIC_URL must be set."))
    mime_type = plain_mime_type(upload.content_type, upload.name or "")
    kind = _kind_of(chat.channel, mime_type, upload.size or 0)
    stored = store(message_id, chat.id, upload, mime_type, upload.name or "")
    return Media(kind=kind, url="", caption=caption, filename=stored.name)


def _kind_of(channel: Channel, mime_type: str, size: int) -> Any:
    formats, slots = GATEWAYS[channel.type].formats, {"channel": channel.get_type_display()}
    format = next((format for format in formats if mime_type in (format.mime_types or [mime_type])), None)
    if not size:
        raise Refused("emptyFile", _("This file is empty."))
    if not format:
        endings = (mimetypes.guess_extension(type) for format in formats for type in format.mime_types)
        slots["endings"] = ", ".join(dict.fromkeys(filter(None, endings)))
        raise Refused("fileType", _("%(channel)s does not take this kind of file. It takes %(endings)s.") % slots)
    if size > format.max_bytes:
        slots["size"] = str(format.max_bytes // MB)
        raise Refused("fileSize", _("%(channel)s takes files of this kind up to %(size)s MB.") % slots)
    return format.kind


def delete(files: Iterable[StoredFile]) -> None:
    """Deleting a chat leaves its files' bytes behind, so call this first."""
    for file in files:
        if path := file.path:
            transaction.on_commit(lambda path=path: default_storage.delete(path), robust=True)  # type: ignore[misc]
        file.delete()


def signed_path(id: str | UUID) -> str:
    """Opens the file for a day to whoever has it: a web chat's visitor, or Meta."""
    return f"/files/{signing.TimestampSigner(salt=_SALT).sign(str(id))}"


def id_in(token: str) -> str | None:
    try:
        return signing.TimestampSigner(salt=_SALT).unsign(token, LINK_SECONDS)
    except signing.BadSignature:
        return None
