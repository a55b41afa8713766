"""The shapes that several endpoints answer with."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from flowai.base.api import CamelCaseModelSerializer
from helpdesk import trail
from helpdesk.access import visible_tickets
from helpdesk.models import Attendant, Ticket, TicketEvent
from helpdesk.models.people import name_of


def readable(tickets: QuerySet[Ticket]) -> QuerySet[Ticket]:
    """With all that `TicketSerializer` reads."""
    return tickets.select_related("assignee", "chat__contact").prefetch_related("queue", "chat__channel")


def find_ticket(request: Request, ticket_id: Any) -> Ticket:
    return get_object_or_404(readable(visible_tickets(request.user)), id=ticket_id)


class UserNameField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(read_only=True, allow_null=True, **options)

    def to_representation(self, value: Any) -> str:
        return name_of(value)


class TicketSerializer(CamelCaseModelSerializer):
    queue_id = serializers.CharField(source="queue.key", allow_null=True)
    queue_name = serializers.CharField(source="queue.name", allow_null=True)
    assignee_name = UserNameField(source="assignee")
    contact_id = serializers.UUIDField(source="chat.contact_id")
    contact_name = serializers.CharField(source="chat.contact")
    channel_type = serializers.CharField(source="chat.channel.type")
    sla_due_at = serializers.DateTimeField(allow_null=True)
    tags = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Ticket
        fields = [
            *("id", "number", "kind", "status", "router_id", "session_id", "chat_id", "contact_id", "contact_name"),
            *("channel_type", "queue_id", "queue_name", "assignee_id", "assignee_name", "priority", "tags", "summary"),
            *("error_id", "preview", "last_message_at", "unread", "snoozed_until", "opened_at", "first_assigned_at"),
            *("first_response_at", "sla_due_at", "sla_breached_at", "closed_at", "close_reason", "rating"),
        ]


class EventSerializer(CamelCaseModelSerializer):
    actor_name = UserNameField(source="actor")
    text = serializers.SerializerMethodField()

    class Meta:
        model = TicketEvent
        fields = ["id", "ticket_id", "kind", "text", "data", "actor_id", "actor_name", "created_at"]

    def get_text(self, event: TicketEvent) -> str:
        return trail.describe(event)


class AttendantSerializer(CamelCaseModelSerializer):
    id = serializers.IntegerField(source="pk")
    name = UserNameField(source="user")
    open_tickets = serializers.IntegerField(source="load")

    class Meta:
        model = Attendant
        fields = ["id", "name", "status", "status_since", "capacity", "open_tickets"]


class TagsField(serializers.ListField):
    def __init__(self, **options: Any) -> None:
        super().__init__(child=serializers.CharField(max_length=200), max_length=50, **options)
