"""A message with all that it takes to show it. A page of them costs at most two queries more than the page itself."""

from collections.abc import Sequence
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from flowai.base.api import CamelCaseModelSerializer
from flowai.base.language import localized
from flowai.engine.messages import MEDIA_TYPES
from flowai.engine.wording import Phrase
from flowai.gateways.failures import explain
from sessions_app import descriptions
from sessions_app.descriptions import details_of
from sessions_app.models import Message, StoredFile

_QUOTED_CHARS = 200


class MessageFileSerializer(serializers.Serializer[Any]):
    state = serializers.CharField(help_text="`pending`, `stored` or `failed`")
    url = serializers.CharField(allow_null=True)
    name = serializers.CharField()
    mimeType = serializers.CharField()
    size = serializers.IntegerField(allow_null=True)
    failure = serializers.CharField()


class QuotedMessageSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    direction = serializers.CharField()
    text = serializers.CharField()


class MessageLinkSerializer(serializers.Serializer[Any]):
    url = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]


def _quoted_id(message: Message) -> str | None:
    details = details_of(message)
    return details.get("targetId") or details.get("quotedId")


class _Related:
    def __init__(self, messages: Sequence[Message]) -> None:
        self.files = StoredFile.objects.in_bulk([message.id for message in messages if message.type in MEDIA_TYPES])
        quoting = [message for message in messages if _quoted_id(message)]
        quoted = Message.objects.filter(
            chat_id__in={message.chat_id for message in quoting}, external_id__in=set(map(_quoted_id, quoting))
        )
        self.quoted = {(message.chat_id, message.external_id): message for message in quoted.exclude(external_id="")}


class _MessagesSerializer(serializers.ListSerializer[Any]):
    def to_representation(self, data: Any) -> list[Any]:
        messages = list(data)
        self.related = _Related(messages)
        return super().to_representation(messages)


class MessageSerializer(CamelCaseModelSerializer):
    label = serializers.SerializerMethodField("get_label")  # type: ignore[assignment]
    lines = serializers.SerializerMethodField("get_lines")
    options = serializers.SerializerMethodField("get_options")
    link = serializers.SerializerMethodField("get_link")
    file = serializers.SerializerMethodField("get_file")
    quoted = serializers.SerializerMethodField("get_quoted")
    failure = serializers.SerializerMethodField("get_failure")
    isNotice = serializers.SerializerMethodField("get_is_notice")
    isEdited = serializers.SerializerMethodField("get_is_edited")

    class Meta:
        model, list_serializer_class = Message, _MessagesSerializer
        fields = [
            *("id", "position", "direction", "type", "text", "content", "external_id", "status", "error_code"),
            *("error", "ticket_id", "author_id", "created_at", "original_text", "is_deleted", "isEdited"),
            *("isNotice", "label", "lines", "options", "link", "file", "quoted", "failure"),
        ]

    def to_representation(self, message: Message) -> dict[str, Any]:
        self._related: _Related = getattr(self.parent, "related", None) or _Related([message])
        return super().to_representation(message)

    def get_label(self, message: Message) -> str:
        """What kind of message it is, in the reader's language. Empty for a plain text."""
        return descriptions.label_of(message)

    def get_lines(self, message: Message) -> list[str]:
        """What it holds besides its text: an order's items, an address, an ad's headline."""
        return descriptions.lines_of(message)

    def get_options(self, message: Message) -> list[str]:
        return [option["title"] for option in details_of(message).get("options", ())]

    def get_failure(self, message: Message) -> str:
        return descriptions.failure_of(message)

    def get_is_notice(self, message: Message) -> bool:
        """A reaction, an edit or the like, which is not itself something said."""
        return message.type in descriptions.NOTICES

    def get_is_edited(self, message: Message) -> bool:
        return message.original_text is not None

    @extend_schema_field(MessageLinkSerializer(allow_null=True))
    def get_link(self, message: Message) -> dict[str, str] | None:
        return descriptions.link_of(message)

    @extend_schema_field(QuotedMessageSerializer(allow_null=True))
    def get_quoted(self, message: Message) -> dict[str, str] | None:
        """The message that this one answers, reacts to, edits or deletes."""
        if not (quoted := self._related.quoted.get((message.chat_id, _quoted_id(message) or ""))):
            return None
        text = quoted.text[:_QUOTED_CHARS] or descriptions.label_of(quoted)
        return {"id": str(quoted.id), "direction": quoted.direction, "text": text}

    @extend_schema_field(MessageFileSerializer(allow_null=True))
    def get_file(self, message: Message) -> dict[str, Any] | None:
        if message.type not in MEDIA_TYPES or message.is_deleted:
            return None
        details, stored = details_of(message), self._related.files.get(message.id)
        file = {"state": "pending", "url": None, "size": None, "failure": ""}
        file |= {"name": details.get("filename", ""), "mimeType": details.get("mimeType", "")}
        if stored and stored.path:
            facts = {"name": stored.name, "mimeType": stored.mime_type, "size": stored.size}
            return file | facts | {"state": "stored", "url": f"/api/files/{stored.id}"}
        if stored:
            cause = Phrase("The file could not be fetched. %(cause)s", cause=explain(stored.error_code))
            return file | {"state": "failed", "failure": localized(cause)}
        if (message.content or {}).get("type") == "media":
            # A flow's file, which stays where its author keeps it.
            return file | {
                "state": "stored",
                "url": details["url"] if descriptions.is_web_url(details["url"]) else None,
            }
        return file
