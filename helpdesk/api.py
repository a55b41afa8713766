from typing import Any
from uuid import UUID

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowai.base.api import CamelCaseModelSerializer, filtered, validated
from flowai.base.ids import new_id
from flowai.engine.messages import Text
from helpdesk import replies, tickets
from helpdesk.models import Ticket


class TicketSerializer(CamelCaseModelSerializer):
    queue_id = serializers.CharField(source="queue.key", allow_null=True)

    class Meta:
        model = Ticket
        fields = [
            *("id", "number", "kind", "status", "session_id", "chat_id", "queue_id", "assignee_id", "priority"),
            *("tags", "opened_at", "closed_at", "close_reason"),
        ]


@extend_schema(parameters=[OpenApiParameter("sessionId"), OpenApiParameter("status")])
class TicketsView(generics.ListAPIView[Ticket]):
    """Tickets, oldest first."""

    permission, serializer_class, ordering = "helpdesk.view_ticket", TicketSerializer, "number"

    def get_queryset(self) -> Any:
        return filtered(Ticket.objects.select_related("queue"), self.request, sessionId="session_id", status="status")


class JumpTargetSerializer(serializers.Serializer[Any]):
    flowId = serializers.CharField()
    blockId = serializers.CharField(default=None, allow_null=True, trim_whitespace=False)


class CloseSerializer(serializers.Serializer[Any]):
    tags = serializers.ListField(child=serializers.CharField(max_length=200), default=list, max_length=50)
    jumpTarget = JumpTargetSerializer(default=None, allow_null=True)


class CloseView(APIView):
    permission = "helpdesk.change_ticket"

    @extend_schema(request=CloseSerializer, responses=TicketSerializer)
    def post(self, request: Request, ticket_id: UUID) -> Response:
        """Closes the ticket, and the flow goes on."""
        body = validated(CloseSerializer, request)
        target = body["jumpTarget"] or {}
        ticket = tickets.close(ticket_id, request.user, body["tags"], target.get("flowId"), target.get("blockId"))
        return Response(TicketSerializer(ticket).data)


class ReplySerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(read_only=True)
    text = serializers.CharField(max_length=65_536, write_only=True)
    clientId = serializers.CharField(max_length=200, default=new_id, write_only=True)


class ReplyView(APIView):
    permission = "helpdesk.change_ticket"

    @extend_schema(request=ReplySerializer, responses={202: ReplySerializer})
    def post(self, request: Request, ticket_id: UUID) -> Response:
        """Says something to the contact."""
        body = validated(ReplySerializer, request)
        message_id = replies.reply(ticket_id, request.user, Text(text=body["text"]), body["clientId"])
        return Response({"id": message_id}, status.HTTP_202_ACCEPTED)


urlpatterns = [
    path("tickets", TicketsView.as_view()),
    path("tickets/<uuid:ticket_id>/close", CloseView.as_view()),
    path("tickets/<uuid:ticket_id>/messages", ReplyView.as_view()),
]
