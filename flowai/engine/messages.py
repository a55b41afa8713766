"""Messages as they pass between a contact and a session, in no channel's own format."""

from typing import Any, Literal

from msgspec import Struct


class Record(Struct, rename="camel", omit_defaults=True, kw_only=True):
    """Data that is stored or sent as JSON."""


class Sender(Record, kw_only=True):
    name: str = ""
    phone: str = ""
    user_id: str = ""


class Inbound(Record, kw_only=True):
    external_id: str
    type: str
    sent_at: int
    text: str = ""
    choice_id: str | None = None
    """The option behind a tap, or the payload of a template's button."""
    is_tap: bool = False
    is_passive: bool = False
    """Reactions, edits and the like belong in the history and run no flow."""
    details: dict[str, Any] = {}
    """Readable by flows as `{{message.*}}`."""


MEDIA_TYPES = frozenset({"image", "audio", "video", "document", "sticker"})


class Option(Record, kw_only=True):
    id: str
    title: str
    description: str = ""
    aliases: list[str] = []


class _Outbound(Record, tag_field="type", tag=str.lower):
    pass


class Text(_Outbound, kw_only=True):
    text: str


class Choice(_Outbound, kw_only=True):
    text: str
    options: list[Option]


class Media(_Outbound, kw_only=True):
    kind: Literal["image", "audio", "video", "document"]
    url: str
    caption: str = ""
    filename: str = ""


class Link(_Outbound, kw_only=True):
    text: str
    label: str
    url: str


class Location(_Outbound, kw_only=True):
    latitude: float
    longitude: float
    name: str = ""
    address: str = ""


class Template(_Outbound, kw_only=True):
    name: str
    language: str
    parameters: list[str] | dict[str, str] = []


class Typing(_Outbound, kw_only=True):
    duration_ms: int


Outbound = Text | Choice | Media | Link | Location | Template | Typing


def type_of(content: Outbound) -> str:
    return content.kind if isinstance(content, Media) else str(content.__struct_config__.tag)


def text_of(content: Outbound) -> str:
    """What stands for the message in a list or a search."""
    match content:
        case Text() | Choice() | Link():
            return content.text
        case Media():
            return content.caption
        case Location() | Template():
            return content.name
    return ""


def as_plain_text(content: Outbound) -> str:
    """The whole message for a channel, or a size, that allows nothing but text."""
    match content:
        case Choice():
            lines = [
                f"{position}. {option.title}" + (f" — {option.description}" if option.description else "")
                for position, option in enumerate(content.options, 1)
            ]
            return "\n".join([content.text, "", *lines]).strip()
        case Media():
            parts = [content.caption, content.url]
        case Link():
            parts = [content.text, f"{content.label}: {content.url}" if content.label else content.url]
        case Location():
            parts = [content.name, content.address, f"{content.latitude}, {content.longitude}"]
        case Template():
            parameters = content.parameters
            parts = [content.name, *(parameters.values() if isinstance(parameters, dict) else parameters)]
        case _:
            parts = [text_of(content)]
    return "\n".join(filter(None, parts))
