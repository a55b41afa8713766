"""What the Responses API answers. Only the fields that we read, since compatible servers leave others out."""

from typing import Any

from msgspec import Struct


class Part(Struct):
    text: str | None = None
    refusal: str | None = None


class Item(Struct):
    type: str
    id: str | None = None
    phase: str | None = None
    content: list[Part] | None = None
    call_id: str | None = None
    name: str | None = None
    arguments: Any = None
    summary: Any = None
    encrypted_content: str | None = None

    @property
    def text(self) -> str:
        """A refusal is worded for the person who asked, so it counts."""
        return "".join(part.text or part.refusal or "" for part in self.content or ()).strip()

    @property
    def is_answer(self) -> bool:
        return self.type == "message" and self.phase in (None, "final_answer") and bool(self.text)


class Detail(Struct):
    code: str | int | None = None
    message: str | None = None
    reason: str | None = None


class TokenCount(Struct):
    input_tokens: int | None = None
    output_tokens: int | None = None


class Reply(Struct):
    id: str | None = None
    status: str | None = None
    output: list[Item] | None = None
    error: Detail | None = None
    incomplete_details: Detail | None = None
    usage: TokenCount | None = None

    @property
    def answer(self) -> str:
        return "\n\n".join(item.text for item in self.output or () if item.is_answer)


class Verdict(Struct):
    flagged: bool


class Moderated(Struct):
    results: list[Verdict]


class Transcribed(Struct):
    text: str
