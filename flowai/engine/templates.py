"""`{{token}}` substitution. It happens once, so what a contact typed stays text."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any
from urllib.parse import quote

import msgspec

from flowai.engine.errors import FlowError
from flowai.engine.limits import MAX_TEXT_CHARS
from flowai.engine.session import Value
from flowai.engine.wording import Phrase

Lookup = Callable[[str], Any]

_TOKEN = re.compile(r"\{\{([^{}]*)\}\}")
_ESCAPE = re.compile(r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(?P<half_emoji>ud[89a-f]..))", re.IGNORECASE)
# A fraction stays as the API wrote it: 10.50 does not become 10.5.
_decoder = msgspec.json.Decoder(float_hook=msgspec.Raw)


@lru_cache(maxsize=8192)
def _split(template: str) -> list[str]:
    """Literal text at the even positions, token names at the odd ones."""
    parts = _TOKEN.split(template)
    parts[1::2] = [name.strip() for name in parts[1::2]]
    return parts


def as_json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def from_json(text: str) -> Any:
    """None for text that is not JSON."""
    # An API that cuts a text short can leave half an emoji, which must not make the rest unreadable.
    text = _ESCAPE.sub(lambda escape: "\ufffd" if escape["half_emoji"] else escape[0], text)
    try:
        return _decoder.decode(text)
    except (msgspec.DecodeError, RecursionError):
        return None


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else as_json(value)


def as_value(value: Any) -> Value:
    """What a variable holds when it is given `value`."""
    is_texts = isinstance(value, list) and all(isinstance(item, str) for item in value)
    return value if value is None or is_texts else as_text(value)


def check_text_size(size: int) -> None:
    if size > MAX_TEXT_CHARS:
        raise FlowError("tooLarge", Phrase("A text grew past %(limit)s characters.", limit=MAX_TEXT_CHARS))


def render(template: str, lookup: Lookup, escape: Callable[[str], str] = str) -> str:
    if "{{" not in template:
        return template
    parts, size = _split(template).copy(), 0
    for position in range(1, len(parts), 2):
        parts[position] = escape(as_text(lookup(parts[position])))
        size += len(parts[position])
        check_text_size(size)
    return "".join(parts)


def _escape_in_url(text: str) -> str:
    # A bare ".." would climb the path.
    return text.replace(".", "%2E") if text in (".", "..") else quote(text, safe="")


def render_url(template: str, lookup: Lookup) -> str:
    template = template.strip()
    opening = _TOKEN.match(template)
    end = opening.end() if opening else 0
    return render(template[:end], lookup).strip() + render(template[end:], lookup, _escape_in_url)


def render_json(value: Any, lookup: Lookup) -> Any:
    if isinstance(value, str):
        return render(value, lookup)
    if isinstance(value, list):
        return [render_json(item, lookup) for item in value]
    if isinstance(value, dict):
        return {key: render_json(item, lookup) for key, item in value.items()}
    return value
