"""Queues, attendants, and where a ticket can be sent."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowai.base.api import CamelCaseModelSerializer, filtered, validated
from flowai.flows.models import Flow
from helpdesk import attendants
from helpdesk.access import ATTEND, VIEW
from helpdesk.api.serializers import AttendantSerializer, find_ticket
from helpdesk.assignment import open_count
from helpdesk.models import Attendant, Queue


class QueueSerializer(CamelCaseModelSerializer):
    id = serializers.CharField(source="key")

    class Meta:
        model = Queue
        fields = ["id", "router_id", "name", "is_default", "is_staffed", "pickup_only", "requires_tag", "tags"]


def _active_queues() -> QuerySet[Queue]:
    return Queue.objects.filter(is_active=True)


def _attendants() -> QuerySet[Attendant]:
    return Attendant.objects.filter(user__is_active=True).select_related("user").annotate(load=open_count("user_id"))


@extend_schema(parameters=[OpenApiParameter("routerId")])
class QueuesView(generics.ListAPIView[Queue]):
    """The queues that take tickets."""

    permission, serializer_class, ordering = VIEW, QueueSerializer, "id"

    def get_queryset(self) -> Any:
        return filtered(_active_queues(), self.request, routerId="router_id")


class AttendantsView(generics.ListAPIView[Attendant]):
    """Attendants, with their status and load. Each one's id is their user's."""

    permission, serializer_class, ordering = VIEW, AttendantSerializer, "user_id"

    def get_queryset(self) -> Any:
        return _attendants()


class AttendantStatusSerializer(serializers.Serializer[Any]):
    status = serializers.ChoiceField(Attendant.Status.choices)


class StatusView(APIView):
    permission = ATTEND

    @extend_schema(request=AttendantStatusSerializer, responses=AttendantSerializer)
    def put(self, request: Request) -> Response:
        """Sets the caller's status. With no desk open, it lapses to offline unless it is set again within 45 s."""
        attendant = attendants.set_status(request.user, **validated(AttendantStatusSerializer, request))
        return Response(AttendantSerializer(_attendants().get(pk=attendant.pk)).data)


class BlockTargetSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    title = serializers.CharField(default=None, allow_null=True)


class FlowTargetSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    name = serializers.CharField()
    blocks = BlockTargetSerializer(source="published.definition.blocks", many=True)


class DestinationsSerializer(serializers.Serializer[Any]):
    queues = QueueSerializer(many=True)
    attendants = AttendantSerializer(many=True)
    flows = FlowTargetSerializer(many=True)


class DestinationsView(APIView):
    permission = ATTEND

    @extend_schema(responses=DestinationsSerializer)
    def get(self, request: Request, ticket_id: UUID) -> Response:
        """The queues and people that the ticket can be transferred to, and the blocks that closing can send it to."""
        router_id = find_ticket(request, ticket_id).router_id
        destinations = {
            "queues": _active_queues().filter(router=router_id).order_by("name"),
            "attendants": _attendants().filter(queues__router=router_id).distinct(),
            "flows": Flow.objects.filter(router=router_id, published__isnull=False).select_related("published"),
        }
        return Response(DestinationsSerializer(destinations).data)
