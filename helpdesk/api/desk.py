"""What one person's desk lists."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowai.base.api import validated_query
from helpdesk import late
from helpdesk.access import VIEW, visible_tickets
from helpdesk.api.serializers import AttendantSerializer, TicketSerializer, readable
from helpdesk.assignment import LINE_ORDER
from helpdesk.models import OPEN, Attendant, Ticket

_LATE_LISTED = 50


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
        """The caller's own tickets, and the head of the line in their queues.

        Both lists also have the closed tickets whose contact wrote during the close, until they are read.
        """
        user: Any = request.user
        visible, size = visible_tickets(user), validated_query(DeskQuerySerializer, request)["waiting"]
        held = list(readable(visible).filter(OPEN, assignee=user).order_by("number"))
        attendant: Any = Attendant.objects.filter(user=user).select_related("user").first() or Attendant(user=user)
        attendant.load = len(held)
        unclaimed = list(readable(late.unclaimed(user))[:_LATE_LISTED])
        line = visible.filter(status=Ticket.Status.WAITING)
        desk = {
            "attendant": attendant,
            "mine": [*held, *readable(late.own(user))[:_LATE_LISTED]],
            "waiting": [*unclaimed, *readable(line).order_by(*LINE_ORDER)[:size]],
            "waitingCount": len(unclaimed) + line.count(),
        }
        return Response(DeskSerializer(desk).data)
