"""Turns a message into Instagram's bodies: text, text with quick replies, or one attachment."""

from collections.abc import Iterator
from typing import Any

from flowai.engine.messages import Choice, Location, Media, Outbound, Template, as_plain_text
from flowai.engine.wording import Phrase
from flowai.gateways.fitting import UTF8, fits, shorten, split

Body = dict[str, Any]

MAX_TEXT_BYTES = 1000
_MAX_QUICK_REPLIES = 13


def render(content: Outbound, file_url: str = "") -> list[Body]:
    if isinstance(content, Media):
        kind = "file" if content.kind == "document" else content.kind
        return [{"attachment": {"type": kind, "payload": {"url": content.url or file_url}}}, *_texts(content.caption)]
    text = as_plain_text(content)
    if isinstance(content, Location):
        text += f"\nhttps://www.google.com/maps?q={content.latitude},{content.longitude}"
    bodies = _texts(text)
    # The options are in the text too, since Instagram on a desktop shows no quick replies.
    if isinstance(content, Choice) and _fits_quick_replies(content):
        bodies[-1]["quick_replies"] = [
            {"content_type": "text", "title": shorten(option.title, 20), "payload": option.id}
            for option in content.options
        ]
    return bodies


def degradations(content: Outbound) -> Iterator[Phrase]:
    if isinstance(content, Template):
        yield Phrase("Instagram has no templates, and will show this one's name and parameters as text.")
    if isinstance(content, Choice) and not _fits_quick_replies(content):
        yield Phrase("Instagram will show this as numbered text alone: it takes 13 quick replies.")
    if (count := len(render(content))) > 1:
        yield Phrase("Instagram will split this into %(count)s messages.", count=count)


def _texts(text: str) -> list[Body]:
    return [{"text": part} for part in split(text, MAX_TEXT_BYTES, UTF8)]


def _fits_quick_replies(choice: Choice) -> bool:
    options = choice.options
    return 0 < len(options) <= _MAX_QUICK_REPLIES and all(fits(option.id, MAX_TEXT_BYTES, UTF8) for option in options)
