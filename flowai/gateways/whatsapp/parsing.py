"""Reads the Cloud API's webhooks: who each item is from, and what became of what was sent."""

import re
from collections.abc import Iterator
from typing import Any

from flowai.engine.messages import Inbound, Sender
from flowai.gateways.gateway import Incoming, Receipt, Remedy, Report
from flowai.gateways.payloads import id_at, object_at, objects_at, picked, text_at, time_of
from flowai.gateways.whatsapp.contents import is_placeholder, read_message
from flowai.gateways.whatsapp.errors import classify

_PHONE = re.compile(r"\+?([0-9]{1,20})")
_USER_ID = re.compile(r"[\w.-]{1,200}", re.ASCII)
_USER_ID_IN_A_SENTENCE = re.compile(r"\b[A-Z]{2}\.[A-Za-z0-9]{1,128}\b")
_OUR_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_STATUSES = {"sent": "sent", "delivered": "delivered", "read": "read", "played": "read", "failed": "failed"}

Item = dict[str, Any]


def read(payload: Any) -> Iterator[Incoming | Report]:
    for entry in objects_at(payload, "entry"):
        for change in objects_at(entry, "changes"):
            if reader := _READERS.get(text_at(change, "field")):
                value = object_at(change, "value")
                for item in reader(text_at(object_at(value, "metadata"), "phone_number_id"), value):
                    if isinstance(item, Report) or (item.message.external_id and _is_someone(item.sender)):
                        yield item


def _is_someone(sender: Sender) -> bool:
    return bool(sender.phone or sender.user_id)


def _messages(account: str, value: Item) -> Iterator[Incoming | Report]:
    cards = objects_at(value, "contacts")
    by_id = {text_at(card, key): card for card in cards for key in ("wa_id", "user_id") if card.get(key)}
    items = objects_at(value, "messages")
    # Meta sometimes names the sender only on the card. Beside items that name theirs, one that does not is damaged.
    is_card_alone = len(cards) == 1 and not any(item.get("from") or item.get("from_user_id") for item in items)
    for item in items:
        names = [text_at(item, "from_user_id"), text_at(item, "from")]
        card = by_id.get(names[0]) or by_id.get(names[1]) or (cards[0] if is_card_alone else {})
        sender, message = _identity(*names, text_at(card, "user_id"), text_at(card, "wa_id")), read_message(item)
        if message.type == "system":
            sender = _after_change(sender, object_at(item, "system"), message)
        profile = object_at(card, "profile")
        sender.name = (text_at(profile, "name") or text_at(profile, "username"))[:200]
        # The content that a placeholder stands for comes later, under the same id.
        yield Incoming(account, sender, message, message.external_id + " placeholder" * is_placeholder(message))
    for item in objects_at(value, "statuses"):
        if status := _STATUSES.get(text_at(item, "status")):
            yield _report(account, item, status)
    for error in objects_at(value, "errors"):
        yield Report(account, failure=classify(200, error))


def _identity(*names: str) -> Sender:
    """`names` alternate user id and phone. A user id has been seen where the phone belongs, so shapes decide."""
    phone = next((match[1] for name in names[1::2] if (match := _PHONE.fullmatch(name))), "")
    user_id = next((name for name in names if _USER_ID.fullmatch(name) and not name.isdigit()), "")
    return Sender(phone=phone, user_id=user_id)


def _after_change(sender: Sender, system: Item, message: Inbound) -> Sender:
    """The sender as they are from now on. Who they were goes into the message."""
    new = _identity(text_at(system, "user_id"), text_at(system, "wa_id") or text_at(system, "new_wa_id"))
    if not _is_someone(new) or text_at(system, "type") == "customer_identity_changed":
        return sender if _is_someone(sender) else new
    user_ids = [text_at(system, "previous_user_id"), sender.user_id, *_USER_ID_IN_A_SENTENCE.findall(message.text)]
    previous_id = next((id for id in user_ids if id and id != new.user_id), "")
    if sender.phone or previous_id:
        message.details["previous"] = {"phone": sender.phone, "userId": previous_id[:200]}
    return Sender(phone=new.phone or sender.phone, user_id=new.user_id)


def _report(account: str, item: Item, status: str) -> Report:
    ours = text_at(item, "biz_opaque_callback_data")
    receipt = Receipt(
        message_id=ours if _OUR_ID.fullmatch(ours) else None,
        external_id=id_at(item, "id"),
        status=status,
        at=time_of(item),
    )
    if status != "failed" or not (errors := objects_at(item, "errors")):
        return Report(account, receipt)
    failure = classify(200, errors[0])
    receipt.error_code, receipt.error, receipt.unreachable = failure.code, failure.detail, failure.unreachable
    receipt.is_passing = failure.remedy in (Remedy.RETRY, Remedy.RETRY_SLOWLY, Remedy.RETRY_A_FEW_TIMES)
    return Report(account, receipt, failure)


def _echoes(account: str, value: Item) -> Iterator[Incoming]:
    for item in objects_at(value, "message_echoes"):
        message = read_message(item)
        message.is_passive = message.details["isEcho"] = True
        yield Incoming(
            account, _identity(text_at(item, "to_user_id"), text_at(item, "to")), message, message.external_id
        )


def _notice(account: str, sender: Sender, item: Item, type: str, **details: Any) -> Incoming:
    """For news that has no id of its own."""
    id = f"{type} {sender.phone} {sender.user_id} {text_at(item, 'timestamp')[:20]} {text_at(item, 'value')[:20]}"
    message = Inbound(external_id=id, type=type, sent_at=time_of(item), is_passive=True, details=details)
    return Incoming(account, sender, message, id)


def _preferences(account: str, value: Item) -> Iterator[Incoming]:
    for item in objects_at(value, "user_preferences"):
        if text_at(item, "category") == "marketing_messages":
            sender = _identity(text_at(item, "user_id"), text_at(item, "wa_id"))
            yield _notice(account, sender, item, "preference", **picked(item, marketing="value"))


def _user_id_updates(account: str, value: Item) -> Iterator[Incoming]:
    for item in objects_at(value, "user_id_update"):
        ids = object_at(item, "user_id")
        sender = _identity(text_at(ids, "current"), text_at(item, "wa_id"))
        previous = {"phone": "", "userId": text_at(ids, "previous")[:200]}
        yield _notice(account, sender, item, "system", subtype="user_changed_user_id", previous=previous)


_READERS = {
    "messages": _messages,
    "smb_message_echoes": _echoes,
    "user_preferences": _preferences,
    "user_id_update": _user_id_updates,
}
