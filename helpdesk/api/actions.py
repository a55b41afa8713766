"""Acting on tickets."""

from typing import Any
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowai.base.api import validated
from helpdesk import tickets
from helpdesk.access import ATTEND, SUPERVISE
from helpdesk.api.serializers import TagsField, TicketSerializer

MAX_BULK_TICKETS = 500


class TakeView(APIView):
    permission = ATTEND

    @extend_schema(request=None, responses=TicketSerializer)
    def post(self, request: Request, ticket_id: UUID) -> Response:
        """Picks a waiting ticket up. A supervisor can also take one over."""
        return Response(TicketSerializer(tickets.take(ticket_id, request.user)).data)


class ReadView(APIView):
    permission = ATTEND

    @extend_schema(request=None, responses=TicketSerializer)
    def post(self, request: Request, ticket_id: UUID) -> Response:
        """Sets the unread count to zero, if the ticket is the caller's."""
        return Response(TicketSerializer(tickets.mark_read(ticket_id, request.user)).data)


class TransferSerializer(serializers.Serializer[Any]):
    queueId = serializers.CharField(source="queue_id", default=None, allow_null=True)
    assigneeId = serializers.IntegerField(source="assignee_id", default=None, allow_null=True)
    note = serializers.CharField(default="", allow_blank=True, max_length=10_000)

    def validate(self, body: dict[str, Any]) -> dict[str, Any]:
        if body["queue_id"] is None and body["assignee_id"] is None:
            raise serializers.ValidationError(_("Choose a queue, a person or both."))
        return body


class TransferView(APIView):
    permission = ATTEND

    @extend_schema(request=TransferSerializer, responses=TicketSerializer)
    def post(self, request: Request, ticket_id: UUID) -> Response:
        """Moves the ticket to a queue, a person or both. It keeps its age."""
        ticket = tickets.transfer(ticket_id, request.user, **validated(TransferSerializer, request))
        return Response(TicketSerializer(ticket).data)


class JumpTargetSerializer(serializers.Serializer[Any]):
    flowId = serializers.CharField(source="flow_id")
    blockId = serializers.CharField(source="block_id", default=None, allow_null=True, trim_whitespace=False)


class CloseSerializer(serializers.Serializer[Any]):
    tags = TagsField(default=list)
    jumpTarget = JumpTargetSerializer(default=None, allow_null=True)


def _close(ticket_id: tickets.TicketId, request: Request, body: dict[str, Any]) -> Any:
    return tickets.close(ticket_id, request.user, body["tags"], **body["jumpTarget"] or {})


class CloseView(APIView):
    permission = ATTEND

    @extend_schema(request=CloseSerializer, responses=TicketSerializer)
    def post(self, request: Request, ticket_id: UUID) -> Response:
        """Closes a ticket of either kind, adding `tags`. The flow goes on, from `jumpTarget` if there is one."""
        return Response(TicketSerializer(_close(ticket_id, request, validated(CloseSerializer, request))).data)


class SnoozeSerializer(serializers.Serializer[Any]):
    until = serializers.DateTimeField(allow_null=True)

    def validate_until(self, until: Any) -> Any:
        if until and until <= timezone.now():
            raise serializers.ValidationError(_("Choose a time in the future."))
        return until


class SnoozeView(APIView):
    permission = ATTEND

    @extend_schema(request=SnoozeSerializer, responses=TicketSerializer)
    def post(self, request: Request, ticket_id: UUID) -> Response:
        """Sets the ticket aside until that time, or until the contact writes. Null wakes it."""
        ticket = tickets.snooze(ticket_id, request.user, **validated(SnoozeSerializer, request))
        return Response(TicketSerializer(ticket).data)


class ManySerializer(serializers.Serializer[Any]):
    ids = serializers.ListField(child=serializers.UUIDField(), max_length=MAX_BULK_TICKETS)


class BulkCloseSerializer(ManySerializer, CloseSerializer):
    pass


class BulkTransferSerializer(ManySerializer, TransferSerializer):
    pass


class BulkResultSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    error = serializers.CharField(allow_null=True)


class BulkResultsSerializer(serializers.Serializer[Any]):
    results = BulkResultSerializer(many=True)


class BulkCloseView(APIView):
    permission = SUPERVISE

    @extend_schema(request=BulkCloseSerializer, responses=BulkResultsSerializer)
    def post(self, request: Request) -> Response:
        """Closes each ticket that can be closed, and says why not for the others."""
        body = validated(BulkCloseSerializer, request)
        return Response({"results": tickets.for_each(body["ids"], lambda id: _close(id, request, body))})


class BulkTransferView(APIView):
    permission = SUPERVISE

    @extend_schema(request=BulkTransferSerializer, responses=BulkResultsSerializer)
    def post(self, request: Request) -> Response:
        """Transfers each ticket that can be transferred, and says why not for the others."""
        body = validated(BulkTransferSerializer, request)
        results = tickets.for_each(body.pop("ids"), lambda id: tickets.transfer(id, request.user, **body))
        return Response({"results": results})
