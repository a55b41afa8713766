"""Reading a ticket's conversation, and adding to it."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowai.base.api import validated, validated_query
from flowai.base.ids import new_id
from helpdesk import conversation, replies, suggestions, tickets
from helpdesk.access import ATTEND, VIEW
from helpdesk.api.serializers import EventSerializer, UserNameField, find_ticket
from sessions_app.api.messages import MessageSerializer
from sessions_app.console.bots import current_bot
from sessions_app.console.redaction import redacted
from sessions_app.models import Message

MAX_TEXT_CHARS = 65_536
_WORDS_OF_A_MESSAGE = ("text", "content", "lines", "options", "link", "quoted")


class SignedMessageSerializer(MessageSerializer):
    author_name = UserNameField(source="author")

    class Meta(MessageSerializer.Meta):
        fields = [*MessageSerializer.Meta.fields, "author_name"]

    def to_representation(self, message: Message) -> dict[str, Any]:
        shown = super().to_representation(message)
        return shown | {name: redacted(self.context["bot"], shown[name]) for name in _WORDS_OF_A_MESSAGE}


class ConversationQuerySerializer(serializers.Serializer[Any]):
    before = serializers.IntegerField(required=False, help_text="A message's position: gives older ones.")
    after = serializers.IntegerField(required=False, help_text="A message's position: gives newer ones.")


class ConversationSerializer(serializers.Serializer[Any]):
    messages = SignedMessageSerializer(many=True)
    events = EventSerializer(many=True)
    hasMore = serializers.BooleanField(source="has_more")


class ConversationView(APIView):
    permission = VIEW

    @extend_schema(parameters=[ConversationQuerySerializer], responses=ConversationSerializer)
    def get(self, request: Request, ticket_id: UUID) -> Response:
        """A page of the whole chat, by default the latest, with the notes and actions of that time."""
        ticket = find_ticket(request, ticket_id)
        page = conversation.read(ticket, request.user, **validated_query(ConversationQuerySerializer, request))
        context = {"request": request, "bot": current_bot(ticket.router_id)}
        return Response(ConversationSerializer(page, context=context).data)


class TranscriptView(APIView):
    permission = VIEW

    @extend_schema(responses={(200, "text/plain"): OpenApiTypes.STR})
    def get(self, request: Request, ticket_id: UUID) -> HttpResponse:
        """The whole chat as a text file, without private notes."""
        ticket, text = conversation.transcript(ticket_id, request.user)
        headers = {"Content-Disposition": content_disposition_header(True, f"ticket-{ticket.number}.txt")}
        return HttpResponse(text, content_type="text/plain; charset=utf-8", headers=headers)


class OnceSerializer(serializers.Serializer[Any]):
    clientId = serializers.CharField(
        source="client_id", max_length=200, default=new_id, help_text="The same one twice counts once."
    )


class TemplateParametersField(serializers.DictField):
    child = serializers.CharField(allow_blank=True, max_length=2000)

    def to_internal_value(self, data: Any) -> dict[str, str]:
        by_name = {str(place): value for place, value in enumerate(data, 1)} if isinstance(data, list) else data
        return super().to_internal_value(by_name)


class ChosenTemplateSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    language = serializers.CharField(default=None, allow_null=True)
    parameters = TemplateParametersField(default=dict)


class ReplySerializer(OnceSerializer):
    text = serializers.CharField(max_length=MAX_TEXT_CHARS, required=False)
    template = ChosenTemplateSerializer(required=False)

    def validate(self, body: dict[str, Any]) -> dict[str, Any]:
        if ("text" in body) == ("template" in body):
            raise serializers.ValidationError(_("Give either text or template."))
        return body


class SentSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()


class ReplyView(APIView):
    permission = ATTEND

    @extend_schema(request=ReplySerializer, responses={202: SentSerializer})
    def post(self, request: Request, ticket_id: UUID) -> Response:
        """Says something to the contact. Once their window has closed, only a template is taken."""
        body = validated(ReplySerializer, request)
        say: Any = replies.say if "text" in body else replies.say_template
        return Response({"id": say(ticket_id, request.user, **body)}, status.HTTP_202_ACCEPTED)


class AttachmentSerializer(OnceSerializer):
    file = serializers.FileField(source="upload")
    caption = serializers.CharField(max_length=MAX_TEXT_CHARS, default="", allow_blank=True)


class FilesView(APIView):
    permission, parser_classes = ATTEND, [parsers.MultiPartParser]

    @extend_schema(request=AttachmentSerializer, responses={202: SentSerializer})
    def post(self, request: Request, ticket_id: UUID) -> Response:
        """Sends a file to the contact."""
        ticket = find_ticket(request, ticket_id)
        message_id = replies.attach(ticket, request.user, **validated(AttachmentSerializer, request))
        return Response({"id": message_id}, status.HTTP_202_ACCEPTED)


class NoteSerializer(OnceSerializer):
    text = serializers.CharField(max_length=MAX_TEXT_CHARS)


class NotesView(APIView):
    permission = ATTEND

    @extend_schema(request=NoteSerializer, responses={201: EventSerializer})
    def post(self, request: Request, ticket_id: UUID) -> Response:
        """Leaves a note that the contact never sees."""
        note = tickets.add_note(ticket_id, request.user, **validated(NoteSerializer, request))
        return Response(EventSerializer(note).data, status.HTTP_201_CREATED)


class CannedReplySerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    text = serializers.CharField()


class CannedRepliesSerializer(serializers.Serializer[Any]):
    results = CannedReplySerializer(many=True)


class CannedRepliesView(APIView):
    permission = ATTEND

    @extend_schema(responses=CannedRepliesSerializer)
    def get(self, request: Request, ticket_id: UUID) -> Response:
        """The router's canned replies, filled in for this ticket."""
        texts = replies.canned(find_ticket(request, ticket_id), request.user)
        return Response({"results": [{"id": key, "text": text} for key, text in texts.items()], "next": None})


class SuggestionSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()


class SuggestionView(APIView):
    permission = ATTEND

    @extend_schema(request=None, responses=SuggestionSerializer)
    def post(self, request: Request, ticket_id: UUID) -> Response:
        """Asks an AI agent what to answer. Nothing is sent."""
        return Response({"text": suggestions.suggest(find_ticket(request, ticket_id))})
