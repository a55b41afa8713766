"""Turns a message into the Cloud API's bodies. Whatever does not fit its own form goes as text."""

from collections.abc import Iterator
from typing import Any

from flowai.engine.messages import Choice, Link, Location, Media, Outbound, Template, as_plain_text
from flowai.engine.wording import Phrase
from flowai.gateways.fitting import fits, shorten, split
from flowai.gateways.whatsapp.templates import components_for

Body = dict[str, Any]

MAX_TEXT = 4096
MAX_CAPTION = 1024


def render(content: Outbound, locale: str, media_id: str = "") -> list[Body]:
    match content:
        case Choice() if action := _buttons(content) or _list(content, locale):
            return _interactive(content.text.strip() or Phrase("Choose an option:").render(locale), action)
        case Link() if content.text.strip() and content.label and fits(content.label, 20):
            parameters = {"display_text": content.label, "url": content.url}
            return _interactive(
                content.text, {"type": "cta_url", "action": {"name": "cta_url", "parameters": parameters}}
            )
        case Media():
            return _media(content, media_id)
        case Location():
            labels = {"name": shorten(content.name, 1000), "address": shorten(content.address, 1000)}
            point = {"latitude": content.latitude, "longitude": content.longitude}
            return [{"type": "location", "location": point | {key: text for key, text in labels.items() if text}}]
        case Template():
            return [_template(content)]
    return _texts(as_plain_text(content))


def degradations(content: Outbound) -> Iterator[Phrase]:
    kinds = [body["type"] for body in render(content, "en")]
    if isinstance(content, Choice) and "interactive" not in kinds:
        yield Phrase("WhatsApp will show this as numbered text: a list holds 10 options of up to 24 characters.")
    elif isinstance(content, Choice) and any(option.description.strip() for option in content.options):
        if _buttons(content):
            yield Phrase("WhatsApp will show these options as buttons, without their descriptions.")
        elif not all(fits(option.description, 72) for option in content.options):
            yield Phrase("WhatsApp will cut descriptions at 72 characters.")
    if isinstance(content, Link) and content.label and "interactive" not in kinds:
        yield Phrase("WhatsApp will show this link as text: a button needs a text, and a label of up to 20 characters.")
    if len(kinds) > 1:
        yield Phrase("WhatsApp will split this into %(count)s messages.", count=len(kinds))


def _texts(text: str) -> list[Body]:
    return [{"type": "text", "text": {"body": part}} for part in split(text, MAX_TEXT)]


def _interactive(text: str, action: Body) -> list[Body]:
    """A body that is too long is said first as text, and its end carries the buttons."""
    end = split(text, MAX_CAPTION)[-1]
    interactive = {"type": "interactive", "interactive": action | {"body": {"text": end}}}
    return [*_texts(text[: text.rindex(end)].rstrip()), interactive]


def _fits_form(choice: Choice, most: int, title_limit: int, id_limit: int) -> bool:
    options = choice.options
    return (
        len(options) <= most
        and len({option.id for option in options}) == len(options)
        and all(fits(option.title, title_limit) and fits(option.id, id_limit) for option in options)
    )


def _buttons(choice: Choice) -> Body | None:
    if not _fits_form(choice, 3, 20, 256) or len({option.title for option in choice.options}) < len(choice.options):
        return None
    buttons = [{"type": "reply", "reply": {"id": option.id, "title": option.title}} for option in choice.options]
    return {"type": "button", "action": {"buttons": buttons}}


def _list(choice: Choice, locale: str) -> Body | None:
    if not _fits_form(choice, 10, 24, 200):
        return None
    rows = [
        {"id": option.id, "title": option.title}
        | ({"description": shorten(option.description, 72)} if option.description.strip() else {})
        for option in choice.options
    ]
    return {"type": "list", "action": {"button": Phrase("See options").render(locale), "sections": [{"rows": rows}]}}


def _media(media: Media, media_id: str) -> list[Body]:
    file = {"link": media.url} if media.url else {"id": media_id}
    if media.kind == "document" and media.filename:
        file["filename"] = shorten(media.filename, 240)
    has_room = media.kind != "audio" and fits(media.caption, MAX_CAPTION)
    if has_room and media.caption.strip():
        file["caption"] = media.caption
    return [{"type": media.kind, media.kind: file}, *_texts("" if has_room else media.caption)]


def _template(template: Template) -> Body:
    body: Body = {"name": template.name, "language": {"code": template.language}}
    if components := components_for(template.parameters):
        body["components"] = components
    return {"type": "template", "template": body}
