"""How any message is shown to a person, beside its text."""

from typing import Any
from urllib.parse import urlencode

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from flowai.base.language import localized
from flowai.gateways.failures import explain
from flowai.gateways.whatsapp.errors import PLACEHOLDER
from sessions_app.models import Message

NOTICES = frozenset({"reaction", "edit", "revoke", "system", "preference", "referral", "welcome"})
"""The types that tell of something, and are not themselves something said."""

_LABELS = {
    "image": gettext_lazy("Image"),
    "audio": gettext_lazy("Audio"),
    "video": gettext_lazy("Video"),
    "document": gettext_lazy("Document"),
    "sticker": gettext_lazy("Sticker"),
    "location": gettext_lazy("Location"),
    "contacts": gettext_lazy("Contact card"),
    "order": gettext_lazy("Catalogue order"),
    "form": gettext_lazy("Form reply"),
    "template": gettext_lazy("Template"),
    "share": gettext_lazy("Shared a post"),
    "mention": gettext_lazy("Mentioned you in a story"),
    "reaction": gettext_lazy("Reacted"),
    "edit": gettext_lazy("Edited a message"),
    "revoke": gettext_lazy("Deleted a message"),
    "system": gettext_lazy("Notice from WhatsApp"),
    "welcome": gettext_lazy("Opened the chat"),
    "unsupported": gettext_lazy("A kind of message that cannot be shown here"),
}


def details_of(message: Message) -> dict[str, Any]:
    """Of what the contact sent, or of what FlowAI did."""
    content = message.content or {}
    return content.get("details", content)


def label_of(message: Message) -> str:
    """Empty for a plain text."""
    details = details_of(message)
    remarks = [
        _kind_of(message, details),
        details.get("isForwarded") and _("Forwarded"),
        details.get("story") and _("Replied to your story"),
        details.get("referral") and _("Came from an ad or a link"),
        details.get("groupId") and _("Said in a group"),
        details.get("isEcho") and _("Sent from another app"),
    ]
    return " · ".join(str(remark) for remark in remarks if remark)


def _kind_of(message: Message, details: dict[str, Any]) -> Any:
    if message.is_deleted:
        return _("This message was deleted")
    if details.get("errorCode") == PLACEHOLDER:
        return _("WhatsApp has not delivered this message's content yet")
    if details.get("isVoice"):
        return _("Voice note")
    if details.get("previous"):
        return _("Changed their number")
    if message.type == "reaction" and not message.text:
        return _("Removed a reaction")
    if message.type == "preference":
        is_out = details.get("marketing") == "stop"
        return _("Opted out of marketing messages") if is_out else _("Accepts marketing messages")
    return _LABELS.get(message.type)


def lines_of(message: Message) -> list[str]:
    """What the message holds that its text does not say."""
    details = details_of(message)
    lines = [details.get("title"), *map(details.get("referral", {}).get, ("headline", "body", "ref"))]
    if message.type == "location":
        lines += [details.get("name") != message.text and details.get("name"), details.get("address")]
    if message.type == "unsupported":
        lines.append(details.get("subtype"))
    lines.append(details.get("product", {}).get("id"))
    for item in details.get("items", ()):
        price = f"{item.get('currency', '')} {item.get('price', '')}".strip()
        lines.append(f"{item.get('quantity', 1)} \u00d7 {item.get('id', '')}" + (f" ({price})" if price else ""))
    return [line for line in lines if line]


def link_of(message: Message) -> dict[str, str] | None:
    details = details_of(message)
    if message.type == "location" and "latitude" in details:
        point = urlencode({"mlat": details["latitude"], "mlon": details.get("longitude", "")})
        url, label = f"https://www.openstreetmap.org/?{point}", _("Open the map")
    elif message.type in ("link", "share", "mention"):
        url, label = details.get("url", ""), details.get("label") or _("Open the link")
    else:
        url = details.get("story", {}).get("url") or details.get("referral", {}).get("sourceUrl", "")
        label = _("Open the link")
    return {"url": url, "label": label} if is_web_url(url) else None


def is_web_url(url: str) -> bool:
    return url.lower().startswith(("https://", "http://"))


def failure_of(message: Message) -> str:
    if message.status not in (Message.Status.FAILED, Message.Status.UNKNOWN):
        return ""
    return localized(explain(message.error_code or "1", message.error))
