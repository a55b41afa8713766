"""Contacts, and the search box."""

from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowai.base.api import CamelCaseModelSerializer, validated, validated_query
from helpdesk import search, tickets
from helpdesk.access import VIEW
from sessions_app.access import visible_contacts
from sessions_app.api.sessions import VariablesField
from sessions_app.console.audit import storable_json
from sessions_app.console.bots import current_bot
from sessions_app.console.redaction import redacted
from sessions_app.models import Contact


class ContactSerializer(CamelCaseModelSerializer):
    class Meta:
        model = Contact
        fields = ["id", "router_id", "name", "phone", "email", "context", "created_at"]

    def to_representation(self, contact: Contact) -> dict[str, Any]:
        shown = super().to_representation(contact)
        return shown | {"context": contact.context and redacted(current_bot(contact.router_id), contact.context)}


class ContactFilterSerializer(serializers.Serializer[Any]):
    q = serializers.CharField(
        default="", allow_blank=True, max_length=search.MAX_QUERY_CHARS, help_text="A name, an e-mail or a phone."
    )
    routerId = serializers.CharField(source="router_id", required=False)


@extend_schema(parameters=[ContactFilterSerializer])
class ContactsView(generics.ListAPIView[Contact]):
    """Contacts, newest first."""

    permission, serializer_class, ordering = "sessions_app.view_contact", ContactSerializer, "-id"
    queryset = Contact.objects.none()

    def get_queryset(self) -> Any:
        user, filters = self.request.user, validated_query(ContactFilterSerializer, self.request)
        text = filters.pop("q")
        return (search.find_contacts(user, text) if text else visible_contacts(user)).filter(**filters)


class ContactEditSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(required=False, allow_blank=True, max_length=200)
    email = serializers.EmailField(required=False, allow_blank=True, max_length=320)
    context = VariablesField(required=False)  # type: ignore[assignment]

    def validate_context(self, context: dict[str, Any]) -> dict[str, Any]:
        return storable_json(context)


class ContactView(APIView):
    permission = {"GET": "sessions_app.view_contact", "PATCH": "sessions_app.change_contact"}

    @extend_schema(responses=ContactSerializer)
    def get(self, request: Request, contact_id: UUID) -> Response:
        return Response(ContactSerializer(get_object_or_404(visible_contacts(request.user), id=contact_id)).data)

    @extend_schema(request=ContactEditSerializer, responses=ContactSerializer)
    def patch(self, request: Request, contact_id: UUID) -> Response:
        """`context` is merged. A live session sees the change too."""
        contact = tickets.edit_contact(contact_id, request.user, **validated(ContactEditSerializer, request))
        return Response(ContactSerializer(contact).data)


class SearchQuerySerializer(serializers.Serializer[Any]):
    q = serializers.CharField(max_length=search.MAX_QUERY_CHARS)


class HitSerializer(serializers.Serializer[Any]):
    contactId = serializers.UUIDField(source="chat.contact_id")
    contactName = serializers.CharField(source="chat.contact")
    chatId = serializers.UUIDField(source="chat.id")
    ticketId = serializers.UUIDField(source="ticket_id", allow_null=True, help_text="Null if the chat never had one.")
    text = serializers.CharField()
    position = serializers.IntegerField(allow_null=True, help_text="The message's.")
    at = serializers.DateTimeField(allow_null=True)


class FindingsSerializer(serializers.Serializer[Any]):
    tickets = HitSerializer(many=True)
    contacts = HitSerializer(many=True)
    messages = HitSerializer(many=True)


class SearchView(APIView):
    permission = VIEW

    @extend_schema(parameters=[SearchQuerySerializer], responses=FindingsSerializer)
    def get(self, request: Request) -> Response:
        """A ticket by its number, and the newest contacts and messages that match, ignoring accents."""
        text = validated_query(SearchQuerySerializer, request)["q"]
        return Response(FindingsSerializer(search.find_everything(request.user, text)).data)
