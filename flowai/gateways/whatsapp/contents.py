"""Reads what one WhatsApp message says. Its `details` are what flows see as `{{message.*}}`."""

import re
from collections.abc import Callable
from typing import Any

import msgspec

from flowai.engine.messages import MEDIA_TYPES, Inbound
from flowai.engine.templates import as_text
from flowai.gateways.payloads import id_at, object_at, objects_at, picked, present, text_at, time_of
from flowai.gateways.whatsapp.errors import PLACEHOLDER

Item = dict[str, Any]

_TYPE = re.compile(r"[a-z_]{1,40}")
_RENAMED = {"voice": "audio", "unknown": "unsupported", "request_welcome": "welcome"}
_PASSIVE_TYPES = {"reaction", "edit", "revoke", "system"}
_MAX_FORM_DEPTH = 20


def is_placeholder(message: Inbound) -> bool:
    return message.details.get("errorCode") == PLACEHOLDER


def read_message(item: Item) -> Inbound:
    kind = text_at(item, "type")
    message = Inbound(external_id=id_at(item, "id"), type=_RENAMED.get(kind, kind), sent_at=time_of(item))
    _READERS.get(message.type, _unsupported)(message, object_at(item, kind), item)
    if "context" in item or "referral" in item or "group_id" in item:
        message.details |= _surroundings(item)
    # An answer to what was said in a group would go to its sender alone.
    if message.type in _PASSIVE_TYPES or is_placeholder(message) or "groupId" in message.details:
        message.is_passive = True
    return message


def _surroundings(item: Item) -> Item:
    context = object_at(item, "context")
    referral = picked(
        object_at(item, "referral"),
        sourceUrl="source_url",
        sourceId="source_id",
        sourceType="source_type",
        headline="headline",
        body="body",
        clickId="ctwa_clid",
    )
    return present(
        quotedId=id_at(context, "id"),
        isForwarded=bool(context.get("forwarded") or context.get("frequently_forwarded")),
        product=picked(object_at(context, "referred_product"), catalogId="catalog_id", id="product_retailer_id"),
        referral=referral,
        groupId=id_at(item, "group_id"),
    )


def _text(message: Inbound, body: Item, item: Item) -> None:
    message.text = text_at(body, "body")


def _media(message: Inbound, body: Item, item: Item) -> None:
    message.text = text_at(body, "caption")
    message.details = picked(body, mediaId="id", mimeType="mime_type", filename="filename", caption="caption")
    message.details |= present(isVoice=bool(body.get("voice")) or item["type"] == "voice")


def _location(message: Inbound, body: Item, item: Item) -> None:
    message.details = picked(body, latitude="latitude", longitude="longitude", name="name", address="address")


def _button(message: Inbound, body: Item, item: Item) -> None:
    message.text, message.choice_id = text_at(body, "text"), text_at(body, "payload") or None


def _interactive(message: Inbound, body: Item, item: Item) -> None:
    if reply := object_at(body, "button_reply") or object_at(body, "list_reply"):
        message.text, message.choice_id, message.is_tap = text_at(reply, "title"), text_at(reply, "id"), True
        message.details = picked(body, subtype="type")
    elif reply := object_at(body, "nfm_reply"):
        form = _form(text_at(reply, "response_json"))
        message.type, message.details = "form", {"subtype": "nfm_reply", "form": form}
        message.text = "\n".join(f"{name}: {as_text(value)}" for name, value in form.items() if name != "flow_token")
    else:
        _unsupported(message, body, item)
        # Such as a permission to call: it is no answer to a flow's question.
        message.is_passive = bool(body)


def _form(response: str) -> Item:
    try:
        form = object_at(msgspec.json.decode(response))
    except (msgspec.DecodeError, RecursionError):
        return {"response": response}
    return {name: _shallow(value, _MAX_FORM_DEPTH) for name, value in form.items()}


def _shallow(value: Any, depth: int) -> Any:
    """What is nested too deep to be stored would cost the whole webhook."""
    if isinstance(value, dict):
        return {name: _shallow(inner, depth - 1) for name, inner in value.items()} if depth else None
    if isinstance(value, list):
        return [_shallow(inner, depth - 1) for inner in value] if depth else None
    return value


def _contacts(message: Inbound, body: Item, item: Item) -> None:
    cards: list[Item] = [
        {
            "name": text_at(object_at(card, "name"), "formatted_name"),
            "phones": [text_at(phone, "phone") or text_at(phone, "wa_id") for phone in objects_at(card, "phones")],
            "emails": [text_at(email, "email") for email in objects_at(card, "emails")],
        }
        for card in objects_at(item, "contacts")
    ]
    message.details = {"contacts": cards}
    message.text = "\n".join(", ".join(filter(None, [c["name"], *c["phones"], *c["emails"]])) for c in cards)


def _order(message: Inbound, body: Item, item: Item) -> None:
    items = [
        picked(product, id="product_retailer_id", quantity="quantity", price="item_price", currency="currency")
        for product in objects_at(body, "product_items")
    ]
    message.text, message.details = text_at(body, "text"), {"items": items} | picked(body, catalogId="catalog_id")


def _reaction(message: Inbound, body: Item, item: Item) -> None:
    message.text, message.details = text_at(body, "emoji"), present(targetId=id_at(body, "message_id"))


def _amendment(message: Inbound, body: Item, item: Item) -> None:
    edited = object_at(body, "message", text_at(object_at(body, "message"), "type"))
    message.text = text_at(edited, "body") or text_at(edited, "caption")
    message.details = present(targetId=id_at(body, "original_message_id"))


def _system(message: Inbound, body: Item, item: Item) -> None:
    message.text, message.details = text_at(body, "body"), picked(body, subtype="type")


def _unsupported(message: Inbound, body: Item, item: Item) -> None:
    subtype = text_at(body, "type") if message.type in ("unsupported", "interactive") else message.type
    message.type, message.details = "unsupported", present(subtype=subtype if _TYPE.fullmatch(subtype) else "")
    if errors := objects_at(item, "errors"):
        message.details |= picked(errors[0], errorCode="code")
    message.is_passive = subtype in _PASSIVE_TYPES


_READERS: dict[str, Callable[[Inbound, Item, Item], None]] = {
    **dict.fromkeys(MEDIA_TYPES, _media),
    "text": _text,
    "welcome": _text,
    "location": _location,
    "button": _button,
    "interactive": _interactive,
    "contacts": _contacts,
    "order": _order,
    "reaction": _reaction,
    "edit": _amendment,
    "revoke": _amendment,
    "system": _system,
}
