"""Reading a ticket's conversation, and adding to it."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowai.base.api import validated
from flowai.base.ids import new_id
from flowai.engine.messages import Text
from helpdesk import conversation, replies, suggestions, tickets
from helpdesk.access import ATTEND, VIEW
from helpdesk.api.serializers import EventSerializer, UserNameField, find_ticket, validated_query
from sessions_app.api.history import MessageSerializer

MAX_TEXT_CHARS = 65_536


class SignedMessageSerializer(MessageSerializer):
    author_name = UserNameField(source="author")

    class Meta(MessageSerializer.Meta):
        fields = [*MessageSerializer.Meta.fields, "author_name"]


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
        place = validated_query(ConversationQuerySerializer, request)
        page = conversation.read(find_ticket(request, ticket_id), request.user, **place)
        return Response(ConversationSerializer(page, context={"request": request}).data)


class TranscriptView(APIView):
    permission = VIEW

    @extend_schema(responses={(200, "text/plain"): OpenApiTypes.STR})
    def get(self, request: Request, ticket_id: UUID) -> HttpResponse:
        """The whole chat as a text file, without private notes."""
        ticket, text = conversation.transcript(ticket_id, request.user)
        headers = {"Content-Disposition": content_disposition_header(True, f"ticket-{ticket.number}.txt")}
        return HttpResponse(text, content_type="text/plain; charset=utf-8", headers=headers)


class NoteSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(max_length=MAX_TEXT_CHARS)
    clientId = serializers.CharField(max_length=200, default=new_id)


class SentSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()


class ReplyView(APIView):
    permission = ATTEND

    @extend_schema(request=NoteSerializer, responses={202: SentSerializer})
    def post(self, request: Request, ticket_id: UUID) -> Response:
        """Says something to the contact. The same `clientId` twice sends once."""
        body = validated(NoteSerializer, request)
        message_id = replies.reply(ticket_id, request.user, Text(text=body["text"]), body["clientId"])
        return Response({"id": message_id}, status.HTTP_202_ACCEPTED)


class NotesView(APIView):
    permission = ATTEND

    @extend_schema(request=NoteSerializer, responses={201: EventSerializer})
    def post(self, request: Request, ticket_id: UUID) -> Response:
        """Leaves a note that the contact never sees."""
        body = validated(NoteSerializer, request)
        note = tickets.add_note(ticket_id, request.user, body["text"], body["clientId"])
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
