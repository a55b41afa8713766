"""What an entry changes in messages and contacts that are already written. Most batches have none of it."""

from collections.abc import Iterable

from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.functions import Coalesce

from flowai.gateways.models import MessageTemplate
from flowai.gateways.whatsapp import templates
from flowai.gateways.whatsapp.errors import OPTED_OUT, PLACEHOLDER
from sessions_app.contacts import edit_contact
from sessions_app.history.entries import Entry, MessageRow
from sessions_app.history.hooks import StatusChange
from sessions_app.history.messages import changes_to
from sessions_app.media import files
from sessions_app.models import Chat, Message
from sessions_app.outreach import OPT_OUT_KEY


def spell_out_templates(entries: list[Entry]) -> None:
    """The history keeps what the contact read, whatever becomes of the template."""
    for entry, row in _rows(entries, "template"):
        known = MessageTemplate.objects.filter(channel_id=entry.channel_id, name=row.content["name"])
        if template := known.filter(language=row.content["language"]).first():
            row.text = templates.filled(template.outline, row.content.get("parameters", []))


def amend(entries: list[Entry], advanced: list[StatusChange]) -> list[StatusChange]:
    """Returns the messages that have changed."""
    changed = []
    for entry, row in _rows(entries, "edit", "revoke", "preference", "unsupported"):
        details = row.content.get("details", {})
        messages = Message.objects.filter(chat_id=entry.chat_id, direction=row.direction).exclude(external_id="")
        targets = messages.filter(external_id=details.get("targetId", ""), is_deleted=False)
        if row.type == "edit":
            changed += changes_to(targets)
            targets.update(original_text=Coalesce("original_text", F("text")), text=row.text)
        elif row.type == "revoke":
            changed += changes_to(targets)
            _erase(targets, messages.filter(type="edit", content__details__targetId=details.get("targetId", "")))
        elif row.type == "preference":
            edit_contact(
                entry.contact_id, context={OPT_OUT_KEY: "true" if details.get("marketing") == "stop" else None}
            )
        elif details.get("errorCode") == PLACEHOLDER:
            # The content came with its placeholder, or before it. When it comes later, its own insert sees to this.
            real = messages.filter(external_id=OuterRef("external_id")).exclude(id=row.id)
            Message.objects.filter(Exists(real), id=row.id).delete()
    for entry in entries:
        for news in entry.files:
            message = Message.objects.filter(id=news.message_id, is_deleted=False)
            if news.transcript:
                message.update(text=news.transcript)
            changed += changes_to(message)
    _note_opt_outs(entries, advanced)
    return changed


def _rows(entries: list[Entry], *types: str) -> Iterable[tuple[Entry, MessageRow]]:
    return ((entry, row) for entry in entries for row in entry.messages if row.type in types)


def _erase(targets: QuerySet[Message], edits: QuerySet[Message]) -> None:
    """Meta's terms ask that what its sender takes back is not kept."""
    for message in targets.exclude(content=None):
        files.withdraw(message.id, message.chat_id)
    edits.update(text="", content=None)
    targets.update(is_deleted=True, text="", original_text=None, content=None)


def _note_opt_outs(entries: list[Entry], advanced: list[StatusChange]) -> None:
    refused = {receipt.message_id for entry in entries for receipt in entry.receipts if receipt.error_code == OPTED_OUT}
    chat_ids = [change.chat_id for change in advanced if change.message_id in refused]
    for contact_id in Chat.objects.filter(id__in=chat_ids).values_list("contact_id", flat=True) if chat_ids else ():
        edit_contact(contact_id, context={OPT_OUT_KEY: "true"})
