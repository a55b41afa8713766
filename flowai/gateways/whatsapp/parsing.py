"""Reads the Cloud API's webhooks."""

import re
from collections.abc import Iterator
from typing import Any

from flowai.base.clock import now_ms
from flowai.engine.messages import MEDIA_TYPES, Inbound, Sender
from flowai.gateways.gateway import Incoming, IncomingReceipt, Receipt
from flowai.gateways.graph import object_at, objects_at, text_at
from flowai.gateways.whatsapp.errors import classify

_PHONE = re.compile(r"\+?([0-9]{1,20})")
_USER_ID = re.compile(r"[\w.-]{1,200}", re.ASCII)
_OUR_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_STATUSES = {"sent": "sent", "delivered": "delivered", "read": "read", "played": "read", "failed": "failed"}
_PASSIVE_TYPES = {"reaction", "edit", "revoke", "system"}
_PLACEHOLDER = "131060"


def read(payload: Any) -> Iterator[Incoming | IncomingReceipt]:
    for entry in objects_at(payload, "entry"):
        for change in objects_at(entry, "changes"):
            if change.get("field") == "messages":
                yield from _read_change(object_at(change, "value"))


def _read_change(value: dict[str, Any]) -> Iterator[Incoming | IncomingReceipt]:
    account, cards = text_at(object_at(value, "metadata"), "phone_number_id"), objects_at(value, "contacts")
    by_id = {text_at(card, key): card for card in cards for key in ("wa_id", "user_id") if card.get(key)}
    for item in objects_at(value, "messages"):
        sender = _sender(item, by_id, cards)
        if (sender.phone or sender.user_id) and text_at(item, "id"):
            message = _message(item)
            # The content that a placeholder stands for comes later, under the same id.
            is_placeholder = message.details.get("errorCode") == _PLACEHOLDER
            yield Incoming(account, sender, message, message.external_id + " placeholder" * is_placeholder)
    for item in objects_at(value, "statuses"):
        if receipt := _receipt(item):
            yield IncomingReceipt(account, receipt)


def _sender(item: dict[str, Any], by_id: dict[str, dict[str, Any]], cards: list[dict[str, Any]]) -> Sender:
    names = [text_at(item, "from_user_id"), text_at(item, "from")]
    card = by_id.get(names[0]) or by_id.get(names[1]) or (cards[0] if len(cards) == 1 and not any(names) else {})
    names += [text_at(card, "user_id"), text_at(card, "wa_id")]
    # A user id has been seen where the phone belongs, so each is known by its shape.
    phone = next((match[1] for name in names[1::2] if (match := _PHONE.fullmatch(name))), "")
    user_id = next((name for name in names if _USER_ID.fullmatch(name) and not name.isdigit()), "")
    profile = object_at(card, "profile")
    return Sender(name=(text_at(profile, "name") or text_at(profile, "username"))[:200], phone=phone, user_id=user_id)


def _message(item: dict[str, Any]) -> Inbound:
    kind = text_at(item, "type")[:40] or "unsupported"
    message = Inbound(external_id=text_at(item, "id")[:500], type=kind, sent_at=_time(item))
    body = object_at(item, kind)
    if kind == "text":
        message.text = text_at(body, "body")
    elif kind == "interactive":
        reply = object_at(body, "button_reply") or object_at(body, "list_reply")
        message.text, message.choice_id, message.is_tap = text_at(reply, "title"), text_at(reply, "id"), bool(reply)
    elif kind == "button":
        message.text, message.choice_id = text_at(body, "text"), text_at(body, "payload")
    elif kind in MEDIA_TYPES:
        message.text = text_at(body, "caption")
        message.details = _picked(body, mediaId="id", mimeType="mime_type", filename="filename", caption="caption")
    elif kind == "location":
        message.details = _picked(body, latitude="latitude", longitude="longitude", name="name", address="address")
    elif kind == "reaction":
        message.text = text_at(body, "emoji")
    elif errors := objects_at(item, "errors"):
        message.details = _picked(errors[0], errorCode="code")
    message.is_passive = kind in _PASSIVE_TYPES or message.details.get("errorCode") == _PLACEHOLDER
    return message


def _picked(body: dict[str, Any], **fields: str) -> dict[str, Any]:
    return {name: text for name, key in fields.items() if (text := text_at(body, key))}


def _time(item: dict[str, Any]) -> int:
    text, now = text_at(item, "timestamp"), now_ms()
    if not (text.isdecimal() and len(text) <= 13):
        return now
    # Documented as seconds; milliseconds have been seen.
    return min(int(text) * (1 if len(text) > 11 else 1000), now)


def _receipt(item: dict[str, Any]) -> Receipt | None:
    if not (status := _STATUSES.get(text_at(item, "status"))):
        return None
    ours = text_at(item, "biz_opaque_callback_data")
    receipt = Receipt(
        message_id=ours if _OUR_ID.fullmatch(ours) else None,
        external_id=text_at(item, "id")[:500],
        status=status,
        at=_time(item),
    )
    if status == "failed" and (errors := objects_at(item, "errors")):
        failure = classify(200, errors[0])
        receipt.error_code, receipt.error, receipt.unreachable = failure.code, failure.detail, failure.unreachable
    return receipt
