"""Makes text fit a channel's limits."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from flowai.engine.messages import Choice, Link, Outbound, Text, text_of

UTF16, UTF8 = "utf-16-le", "utf-8"
"""WhatsApp's limits are taken in UTF-16 units, the cautious reading of "characters"; Instagram's are in bytes."""

_BREAKS = [re.compile(pattern, re.DOTALL) for pattern in (r".*\n\n", r".*\n", r".*\s")]


def cut(text: str, limit: int, encoding: str = UTF16) -> str:
    """The longest beginning of `text` that fits."""
    unit = 2 if encoding == UTF16 else 1
    return text[:limit].encode(encoding)[: limit * unit].decode(encoding, "ignore")


def fits(text: str, limit: int, encoding: str = UTF16) -> bool:
    return len(cut(text, limit, encoding)) == len(text)


def shorten(text: str, limit: int) -> str:
    return text if fits(text, limit) else cut(text, limit - 1).rstrip() + "…"


def split(text: str, limit: int, encoding: str = UTF16) -> list[str]:
    """Parts that each fit, broken between paragraphs, lines or words where there are any."""
    return [part for part in _parts(text, limit, encoding) if part.strip()]


def _parts(text: str, limit: int, encoding: str) -> Iterator[str]:
    start = 0
    while start + len(window := cut(text[start : start + limit], limit, encoding)) < len(text):
        # With the character after the window, so that a word which ends exactly at the limit stays whole.
        seen = text[start : start + len(window) + 1]
        ends = [match.end() if (match := pattern.match(seen)) else 0 for pattern in _BREAKS]
        end = next((end for end in ends if end > len(window) * 3 // 4), ends[-1] or len(window))
        yield text[start : start + end].rstrip()
        start += end
    yield text[start:]


def merged(said: list[Outbound]) -> list[Outbound]:
    """Each text joined to the text, choice or link that follows it. WhatsApp charges by the message."""
    runs: list[tuple[list[str], Outbound]] = []
    for content in said:
        texts: list[str] = []
        if runs and isinstance(last := runs[-1][1], Text) and isinstance(content, Text | Choice | Link):
            texts = runs.pop()[0]
            texts.append(last.text)
        runs.append((texts, content))
    return [
        replace(content, text="\n\n".join([*texts, text_of(content)]).strip()) if texts else content
        for texts, content in runs
    ]
