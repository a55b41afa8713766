"""Brings in the file of a contact's message, and the words of a voice note."""

import asyncio
import logging
from tempfile import SpooledTemporaryFile
from typing import Any

from flowai.base.database import in_thread
from flowai.base.outages import OUTAGES
from flowai.base.text import storable
from flowai.engine.bot import Bot
from flowai.engine.events import MessageReceived
from flowai.engine.messages import Record
from flowai.gateways.gateway import MB, Line, SendFailed
from flowai.gateways.graph import GraphClient
from sessions_app.media import files
from sessions_app.media.transcription import transcriber_for
from sessions_app.models import Chat, StoredFile

# How long a contact waits for their file before the flow runs without it. A voice note is no answer without its words.
FETCH_SECONDS, SPEECH_FETCH_SECONDS, TRANSCRIPTION_SECONDS = 2.0, 8.0, 30
_MAX_SPEECH_BYTES = 25 * MB

logger = logging.getLogger(__name__)


class Download(Record, kw_only=True):
    id: str
    channel_id: int
    chat_id: str
    details: dict[str, Any]
    is_speech: bool = False
    failures: int = 0


async def bring_in(graph: GraphClient, line: Line, bot: Bot, event: MessageReceived, chat_id: str) -> Download | None:
    """One quick try, which gives a voice note its text. Returns what is left for the download worker, if anything."""
    message = event.message
    is_speech = message.type == "audio" and not message.is_passive and transcriber_for(bot) is not None
    download = Download(id=event.id, channel_id=line.id, chat_id=chat_id, details=message.details, is_speech=is_speech)
    try:
        file = await fetch(graph, line, download, SPEECH_FETCH_SECONDS if is_speech else FETCH_SECONDS)
    except (SendFailed, *OUTAGES):
        return download
    except Exception:
        logger.exception("Could not store the file %s", event.id)
        return download
    if file and is_speech:
        message.text = await transcript_of(bot, file) or message.text
    return None


async def fetch(graph: GraphClient, line: Line, download: Download, seconds: float | None = None) -> StoredFile | None:
    """None if the file is no longer wanted. Raises `SendFailed`, or `TimeoutError` after `seconds`."""
    with SpooledTemporaryFile(MB) as content:
        async with asyncio.timeout(seconds):
            if stored := await in_thread(StoredFile.objects.filter(id=download.id).first):
                return stored if stored.path else None
            mime_type = await line.gateway.download(graph, line, download.details, content)
        if not await in_thread(Chat.objects.filter(id=download.chat_id).exists):
            return None
        name = download.details.get("filename", "")
        return await in_thread(files.store, download.id, download.chat_id, content, mime_type, name)


async def transcript_of(bot: Bot, file: StoredFile) -> str:
    if not (transcriber := transcriber_for(bot)) or not 0 < file.size <= _MAX_SPEECH_BYTES:
        return ""
    try:
        async with asyncio.timeout(TRANSCRIPTION_SECONDS):
            audio = await asyncio.to_thread(files.read, file)
            return storable(await transcriber.transcribe(bot, audio, file.mime_type)).strip()
    except Exception as error:
        logger.warning("The voice note %s was not transcribed: %s", file.id, type(error).__name__)
        return ""
