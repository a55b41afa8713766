"""Voice notes, through the router's first provider that has a transcription model."""

import asyncio
import mimetypes
from contextlib import aclosing
from typing import Any

from agents import model
from agents.providers import connection_to
from flowai.engine.bot import Bot

# Providers tell the format by the file's name, and know these by other extensions than Python does.
_EXTENSIONS = {"audio/ogg": ".ogg", "audio/mp4": ".m4a", "audio/webm": ".webm", "audio/wav": ".wav"}


def _provider_in(bot: Bot) -> dict[str, Any]:
    return next((provider for provider in bot.sections.get("providers", ()) if provider.get("transcriptionModel")), {})


class VoiceNotes:
    def can_transcribe(self, bot: Bot) -> bool:
        return bool(_provider_in(bot))

    async def transcribe(self, bot: Bot, audio: bytes, mime_type: str) -> str:
        provider, mime_type = _provider_in(bot), mime_type.partition(";")[0].strip().lower()
        connection = connection_to(provider["id"], bot.sections["providers"])
        name = "voice" + (_EXTENSIONS.get(mime_type) or mimetypes.guess_extension(mime_type) or "")
        await asyncio.to_thread(model.load_sdk)
        async with aclosing(model.Clients()) as clients:
            return await model.transcribe(clients, connection, provider["transcriptionModel"], (name, audio, mime_type))
