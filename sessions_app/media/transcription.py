"""Turns voice notes into text. The app that knows the AI providers registers a transcriber here."""

from typing import Protocol

from flowai.engine.bot import Bot


class Transcriber(Protocol):
    def can_transcribe(self, bot: Bot) -> bool:
        """Asked on the flow worker's loop, so it reads `bot` and no database."""

    async def transcribe(self, bot: Bot, audio: bytes, mime_type: str) -> str:
        """Whatever it raises, the voice note goes on without a text."""


_transcribers: list[Transcriber] = []


def register(transcriber: Transcriber) -> None:
    _transcribers.append(transcriber)


def transcriber_for(bot: Bot) -> Transcriber | None:
    return next((transcriber for transcriber in _transcribers if transcriber.can_transcribe(bot)), None)
