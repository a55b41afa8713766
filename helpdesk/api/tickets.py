"""Reading tickets."""

from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowai.base.api import validated, validated_query
from flowai.engine.session import Session
from helpdesk import replies, suggestions, tickets
from helpdesk.access import ATTEND, VIEW, visible_tickets
from helpdesk.api.contacts import ContactSerializer
from helpdesk.api.serializers import (
    EventSerializer,
    TagsField,
    TicketSerializer,
    find_ticket,
    readable,
)
from helpdesk.models import Ticket, TicketEvent
from helpdesk.specs import MAX_PRIORITY
from sessions_app.console.bots import place_names
from sessions_app.console.redaction import shown_session
from sessions_app.store.sessions import get_session

_OTHER_TICKETS = 10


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
        filters = validated_query(TicketFilterSerializer, self.request)
        return readable(visible_tickets(self.request.user)).filter(**filters)


def _path(session: Session) -> list[dict[str, str]]:
    """The questions that it stopped at, and then the block that handed it over or broke."""
    stops = session.session_history[::-1]
    path = [{"flowName": stop.flow.name, "blockName": stop.block.name} for stop in stops]
    if session.current_block_id:
        here = place_names(session.flow_version_id, session.flow_id, session.current_block_id)
        path += [here] if path[-1:] != [here] else []
    return path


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
        return {"variables": shown_session(session)["variables"], "path": _path(session)}

    @extend_schema_field(CauseSerializer(allow_null=True))
    def get_cause(self, ticket: Ticket) -> dict[str, Any] | None:
        if error := ticket.error:
            return {"message": error.message} | place_names(error.flow_version_id, error.flow_id, error.block_id)
        return None

    @extend_schema_field(TicketSerializer(many=True))
    def get_otherTickets(self, ticket: Ticket) -> Any:
        others = visible_tickets(self.context["request"].user).filter(chat__contact=ticket.chat.contact_id)
        latest = readable(others).exclude(id=ticket.id).order_by("-number")[:_OTHER_TICKETS]
        return TicketSerializer(latest, many=True).data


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
