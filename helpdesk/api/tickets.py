"""Reading tickets."""

from typing import Any
from uuid import UUID

from django.db.models import Q
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowai.base.api import validated
from helpdesk import replies, suggestions, tickets
from helpdesk.access import ATTEND, VIEW, visible_tickets
from helpdesk.api.contacts import ContactSerializer
from helpdesk.api.serializers import (
    AttendantSerializer,
    EventSerializer,
    TagsField,
    TicketSerializer,
    find_ticket,
    readable_tickets,
    validated_query,
)
from helpdesk.assignment import LINE_ORDER
from helpdesk.models import OPEN, Attendant, Ticket, TicketEvent
from helpdesk.specs import MAX_PRIORITY
from sessions_app.console.bots import place_names
from sessions_app.console.redaction import shown_session
from sessions_app.store.sessions import get_session

_OTHER_TICKETS = 10
_CLOSED_UNREAD = 50


class TicketFilterSerializer(serializers.Serializer[Any]):
    sessionId = serializers.CharField(source="session_id", required=False)
    routerId = serializers.CharField(source="router_id", required=False)
    queueId = serializers.CharField(source="queue__key", required=False)
    chatId = serializers.UUIDField(source="chat_id", required=False)
    contactId = serializers.UUIDField(source="chat__contact_id", required=False)
    assigneeId = serializers.IntegerField(source="assignee", required=False)
    number = serializers.IntegerField(required=False)
    status = serializers.ChoiceField(Ticket.Status.choices, required=False)
    kind = serializers.ChoiceField(Ticket.Kind.choices, required=False)


@extend_schema(parameters=[TicketFilterSerializer])
class TicketsView(generics.ListAPIView[Ticket]):
    """Tickets, oldest first."""

    permission, serializer_class, ordering = VIEW, TicketSerializer, "number"
    queryset = Ticket.objects.none()

    def get_queryset(self) -> Any:
        return readable_tickets(self.request).filter(**validated_query(TicketFilterSerializer, self.request))


class CauseSerializer(serializers.Serializer[Any]):
    message = serializers.CharField()
    flowName = serializers.CharField()
    blockName = serializers.CharField()


class TicketDetailSerializer(TicketSerializer):
    contact = ContactSerializer(source="chat.contact")
    channel_id = serializers.IntegerField(source="chat.channel_id")
    cause = serializers.SerializerMethodField(help_text="Why its session froze, if it did.")
    suggested_tags = serializers.ListField(source="queue.tags", child=serializers.CharField(), default=list)
    requires_tag = serializers.BooleanField(source="queue.requires_tag", default=False)
    windowEndsAt = serializers.SerializerMethodField(help_text="Null on a channel that has no window.")
    canSuggest = serializers.SerializerMethodField()
    session = serializers.SerializerMethodField(help_text="`variables`, and `path`: its stops, oldest first.")
    otherTickets = serializers.SerializerMethodField()

    class Meta(TicketSerializer.Meta):
        fields = [
            *TicketSerializer.Meta.fields,
            *("contact", "channel_id", "cause", "suggested_tags", "requires_tag", "windowEndsAt", "canSuggest"),
            *("session", "otherTickets"),
        ]

    @extend_schema_field(serializers.DateTimeField(allow_null=True))
    def get_windowEndsAt(self, ticket: Ticket) -> Any:
        return replies.window_ends_at(ticket.chat)

    def get_canSuggest(self, ticket: Ticket) -> bool:
        return suggestions.is_available(ticket)

    def get_session(self, ticket: Ticket) -> dict[str, Any] | None:
        session = get_session(ticket.chat.session_id)
        if not session or session.ticket_id != str(ticket.id):
            return None
        shown = shown_session(session)
        path = shown.get("sessionHistory", [])[::-1]
        if (last := shown.get("lastStop")) and path[-1:] != [last]:
            path.append(last)
        return {"variables": shown["variables"], "path": path}

    @extend_schema_field(CauseSerializer(allow_null=True))
    def get_cause(self, ticket: Ticket) -> dict[str, Any] | None:
        if error := ticket.error:
            return {"message": error.message} | place_names(error.flow_version_id, error.flow_id, error.block_id)
        return None

    @extend_schema_field(TicketSerializer(many=True))
    def get_otherTickets(self, ticket: Ticket) -> Any:
        others = readable_tickets(self.context["request"]).filter(chat__contact=ticket.chat.contact_id)
        return TicketSerializer(others.exclude(id=ticket.id).order_by("-number")[:_OTHER_TICKETS], many=True).data


class TicketEditSerializer(serializers.Serializer[Any]):
    tags = TagsField(required=False)
    priority = serializers.IntegerField(required=False, min_value=-MAX_PRIORITY, max_value=MAX_PRIORITY)


class TicketView(APIView):
    permission = {"GET": VIEW, "PATCH": ATTEND}

    @extend_schema(responses=TicketDetailSerializer)
    def get(self, request: Request, ticket_id: UUID) -> Response:
        """A ticket, with all that its attendant needs beside the conversation."""
        return Response(TicketDetailSerializer(find_ticket(request, ticket_id), context={"request": request}).data)

    @extend_schema(request=TicketEditSerializer, responses=TicketSerializer)
    def patch(self, request: Request, ticket_id: UUID) -> Response:
        """Replaces the tags, the priority or both."""
        ticket = tickets.edit(ticket_id, request.user, **validated(TicketEditSerializer, request))
        return Response(TicketSerializer(ticket).data)


class EventsView(generics.ListAPIView[TicketEvent]):
    """A ticket's audit trail, oldest first."""

    permission, serializer_class, ordering = VIEW, EventSerializer, "id"
    queryset = TicketEvent.objects.none()

    def get_queryset(self) -> Any:
        return find_ticket(self.request, self.kwargs["ticket_id"]).events.select_related("actor")


class DeskQuerySerializer(serializers.Serializer[Any]):
    waiting = serializers.IntegerField(default=50, min_value=0, max_value=500, help_text="How many to list.")


class DeskSerializer(serializers.Serializer[Any]):
    attendant = AttendantSerializer()
    mine = TicketSerializer(many=True)
    waiting = TicketSerializer(many=True)
    waitingCount = serializers.IntegerField()


class DeskView(APIView):
    permission = VIEW

    @extend_schema(parameters=[DeskQuerySerializer], responses=DeskSerializer)
    def get(self, request: Request) -> Response:
        """The caller's own tickets, and the head of the line in their queues."""
        user: Any = request.user
        readable, is_waiting = readable_tickets(request), Q(status=Ticket.Status.WAITING)
        own = readable.filter(assignee=user)
        held = list(own.filter(OPEN).order_by("number"))
        written_late = own.filter(~OPEN, unread__gt=0).order_by("-number")[:_CLOSED_UNREAD]
        attendant: Any = Attendant.objects.filter(user=user).select_related("user").first() or Attendant(user=user)
        attendant.load = len(held)
        size = validated_query(DeskQuerySerializer, request)["waiting"]
        desk = {
            "attendant": attendant,
            "mine": [*held, *written_late],
            "waiting": readable.filter(is_waiting).order_by(*LINE_ORDER)[:size],
            "waitingCount": visible_tickets(user).filter(is_waiting).count(),
        }
        return Response(DeskSerializer(desk).data)
