"""Starting a conversation."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowai.base.api import validated
from flowai.base.ids import new_id
from helpdesk import starting
from helpdesk.access import ATTEND
from helpdesk.api.conversation import ChosenTemplateSerializer
from helpdesk.api.serializers import TicketSerializer
from helpdesk.api.team import QueueSerializer


class StartSerializer(serializers.Serializer[Any]):
    channelId = serializers.IntegerField()
    phone = serializers.CharField(max_length=50)
    name = serializers.CharField(max_length=200, default="", allow_blank=True, help_text="For a new contact.")
    template = ChosenTemplateSerializer()
    queueId = serializers.CharField(source="queue_id", default=None, allow_null=True)
    take = serializers.BooleanField(default=False, help_text="Assigns the ticket to the caller.")
    clientId = serializers.CharField(source="client_id", max_length=200, default=new_id)


class StartingChannelSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField(source="*")
    routerId = serializers.CharField(source="router_id")


class StartingPointsSerializer(serializers.Serializer[Any]):
    channels = StartingChannelSerializer(many=True)
    queues = QueueSerializer(many=True)


class StartView(APIView):
    permission = ATTEND

    @extend_schema(responses=StartingPointsSerializer)
    def get(self, request: Request) -> Response:
        """The channels and queues in which the caller may start a conversation."""
        user = request.user
        points = {"channels": starting.channels_to_start_on(user), "queues": starting.queues_to_start_in(user)}
        return Response(StartingPointsSerializer(points).data)

    @extend_schema(request=StartSerializer, responses={201: TicketSerializer})
    def post(self, request: Request) -> Response:
        """Sends a WhatsApp template to a phone number, on a new ticket that gets the answer."""
        body = validated(StartSerializer, request)
        channel = get_object_or_404(starting.channels_to_start_on(request.user), id=body.pop("channelId"))
        return Response(TicketSerializer(starting.start(request.user, channel, **body)).data, status.HTTP_201_CREATED)
