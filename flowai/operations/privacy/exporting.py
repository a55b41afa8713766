"""All that is kept about a contact, as a zip file."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.utils import timezone

from flowai.base.ids import new_id
from flowai.engine.bot import Bot
from flowai.operations.models import PrivacyRequest
from flowai.operations.privacy.holdings import rows_of
from sessions_app.console.bots import current_bot
from sessions_app.console.incidents import history_catches_up
from sessions_app.console.redaction import redacted, shown_session
from sessions_app.models import Contact, StoredFile
from sessions_app.store.sessions import get_session


def export_contact(contact: Contact, username: str) -> IO[bytes]:
    """A temporary file, which goes when it is closed."""
    history_catches_up()
    bot, file = current_bot(contact.router_id), TemporaryFile()  # noqa: SIM115
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for model, ways in rows_of(contact).items():
            if any(rows.exists() for rows in ways):
                with archive.open(f"rows/{model._meta.label}.json", "w", force_zip64=True) as member:
                    member.writelines(_as_json(ways, bot))
        for chat in contact.chats.all():
            if (session := get_session(chat.session_id)) and session.contact_id == str(contact.id):
                archive.writestr(f"sessions/{chat.id}.json", _readable(shown_session(session, bot)))
        for stored in StoredFile.objects.filter(chat__contact=contact).exclude(path=""):
            _add_file(archive, stored)
    PrivacyRequest.objects.create(
        id=new_id(),
        kind=PrivacyRequest.Kind.EXPORT,
        router_id=contact.router_id,
        contact_id=contact.id,
        username=username,
        finished_at=timezone.now(),
    )
    file.seek(0)
    return file


def _as_json(ways: list[QuerySet[Any]], bot: Bot) -> Iterator[bytes]:
    keys = ways[0].values("pk").union(*(rows.values("pk") for rows in ways[1:]))
    yield b"["
    for index, row in enumerate(ways[0].model._base_manager.filter(pk__in=keys).order_by("pk").values().iterator(200)):
        yield (b",\n" if index else b"\n") + _readable(redacted(bot, row))
    yield b"\n]\n"


def _readable(data: Any) -> bytes:
    return msgspec.json.format(msgspec.json.encode(data))


def _add_file(archive: ZipFile, stored: StoredFile) -> None:
    # Its sender chose the name, and must not choose where it is unpacked.
    name = re.sub(r"[^\w.-]", "_", stored.name)[-50:]
    with (
        suppress(FileNotFoundError),
        default_storage.open(stored.path) as content,
        archive.open(f"files/{stored.id}-{name}", "w") as member,
    ):
        shutil.copyfileobj(content, member)
