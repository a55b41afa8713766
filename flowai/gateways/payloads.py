"""Reading what Meta sends, any part of which can be missing or be of another type than its documentation says."""

from typing import Any

from flowai.base.clock import now_ms
from flowai.base.text import well_formed


def object_at(value: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def objects_at(value: Any, key: str) -> list[dict[str, Any]]:
    items = value.get(key) if isinstance(value, dict) else None
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def text_at(value: dict[str, Any], key: str) -> str:
    found = value.get(key)
    return well_formed(str(found)) if isinstance(found, str | int | float) else ""


def id_at(value: dict[str, Any], key: str) -> str:
    """Short enough for an index."""
    return text_at(value, key)[:500]


def picked(value: dict[str, Any], /, **fields: str) -> dict[str, Any]:
    """The texts that are there, each under our name for it."""
    return {name: text for name, key in fields.items() if (text := text_at(value, key))}


def present(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}


def time_of(item: dict[str, Any]) -> int:
    text, now = text_at(item, "timestamp"), now_ms()
    if not (text.isdecimal() and len(text) <= 13):
        return now
    # WhatsApp documents seconds and has been seen to send milliseconds, as Instagram does.
    return min(int(text) * (1 if len(text) > 11 else 1000), now)
