"""Reads Instagram's webhooks. An event has no type: the fields that it has tell what it is."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from flowai.engine.messages import Inbound, Sender
from flowai.gateways.gateway import Incoming, Receipt, Report
from flowai.gateways.payloads import id_at, object_at, objects_at, picked, present, text_at, time_of

Item = dict[str, Any]

_USER_ID = re.compile(r"\w{1,64}", re.ASCII)
_FILES = {"image": "image", "video": "video", "audio": "audio", "file": "document"}
# Only their links are kept. Meta forbids storing a story's media.
_LINKS = {"story_mention": "mention"} | dict.fromkeys(
    ["ig_post", "share", "ig_reel", "reel", "story", "ig_story"], "share"
)


def read(payload: Any) -> Iterator[Incoming | Report]:
    for envelope in payload if isinstance(payload, list) else [payload]:
        for entry in objects_at(envelope, "entry"):
            for event in objects_at(entry, "messaging"):
                yield from _read_event(text_at(entry, "id"), event)


def _read_event(account: str, event: Item) -> Iterator[Incoming | Report]:
    if seen := id_at(object_at(event, "read"), "mid"):
        yield Report(account, Receipt(external_id=seen, status="read", at=time_of(event), covers_earlier=True))
        return
    sender, recipient = (text_at(object_at(event, end), "id") for end in ("sender", "recipient"))
    is_echo = sender == account or bool(object_at(event, "message").get("is_echo"))
    contact = recipient if sender == account or (is_echo and recipient != account) else sender
    if contact == account or not _USER_ID.fullmatch(contact):
        return
    for index, message in enumerate(_messages(event)):
        if is_echo:
            message.is_passive = message.details["isEcho"] = True
        # An unsend, an edit and a reaction all bear the id of the message that they are about.
        yield Incoming(account, Sender(user_id=contact), message, f"{contact} {message.external_id} {index}")


def _messages(event: Item) -> list[Inbound]:
    at, stamp = time_of(event), text_at(event, "timestamp")[:20]

    def about(body: Item, type: str, text: str, occasion: str) -> list[Inbound]:
        target = id_at(body, "mid")
        id, details = f"{type} {target} {occasion[:40]}", {"targetId": target}
        return [Inbound(external_id=id, type=type, sent_at=at, text=text, is_passive=True, details=details)]

    if body := object_at(event, "message"):
        return about(body, "revoke", "", "") if body.get("is_deleted") else _contents(body, at)
    if body := object_at(event, "message_edit"):
        return about(body, "edit", text_at(body, "text"), text_at(body, "num_edit") or stamp)
    if body := object_at(event, "reaction"):
        emoji = "" if body.get("action") == "unreact" else text_at(body, "emoji") or "❤️"
        return about(body, "reaction", emoji, f"{stamp} {emoji}")
    if body := object_at(event, "postback"):
        id, payload = id_at(body, "mid") or f"postback {stamp}", text_at(body, "payload") or None
        tap = Inbound(external_id=id, type="button", sent_at=at, text=text_at(body, "title"), choice_id=payload)
        return [replace(tap, details=_referral(body))]
    if details := _referral(event):
        return [Inbound(external_id=f"referral {stamp}", type="referral", sent_at=at, is_passive=True, details=details)]
    return []


def _contents(body: Item, at: int) -> list[Inbound]:
    """One message for each attachment. The first has the text."""
    if not (id := id_at(body, "mid")):
        return []
    first = Inbound(external_id=id, type="text", sent_at=at)
    messages = [_attachment(first, attachment) for attachment in objects_at(body, "attachments")] or [first]
    first = messages[0]
    first.text = text_at(body, "text") or first.text
    if payload := text_at(object_at(body, "quick_reply"), "payload"):
        first.type, first.choice_id, first.is_tap = "interactive", payload, True
    elif first.type == "text" and not first.text:
        first.type = "unsupported"
    reply_to = object_at(body, "reply_to")
    story = picked(object_at(reply_to, "story"), id="id", url="url")
    first.details |= present(quotedId=id_at(reply_to, "mid"), story=story) | _referral(body)
    return messages


def _attachment(blank: Inbound, attachment: Item) -> Inbound:
    kind, details = text_at(attachment, "type"), picked(object_at(attachment, "payload"), url="url", title="title")
    if kind == "like_heart":
        return replace(blank, text="❤️", details={})
    if type := "url" in details and (_FILES.get(kind) or _LINKS.get(kind)):
        return replace(blank, type=type, details=details)
    return replace(blank, type="unsupported", details=present(subtype=kind[:40]))


def _referral(holder: Item) -> Item:
    referral = object_at(holder, "referral")
    fields = picked(referral, ref="ref", sourceId="ad_id", sourceType="source")
    return present(referral=fields | picked(object_at(referral, "ads_context_data"), headline="ad_title"))
