from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowai.base.admin import AdminPage
from flowai.base.api import validated_query
from helpdesk.access import SUPERVISE, visible_tickets
from helpdesk.api.actions import MAX_BULK_TICKETS
from helpdesk.api.serializers import AttendantSerializer, TicketSerializer, readable
from helpdesk.reports import board
from helpdesk.reports.choices import filter_choices


class BoardQuerySerializer(serializers.Serializer[Any]):
    routerId = serializers.CharField(source="router_id", default="", allow_blank=True)
    queueId = serializers.CharField(source="queue_key", default="", allow_blank=True)
    assigneeId = serializers.IntegerField(source="assignee_id", required=False)
    show = serializers.ChoiceField(list(board.SHOWN), default="people")
    q = serializers.CharField(
        source="text", default="", allow_blank=True, help_text="A number, a tag, or a contact's name, e-mail or phone."
    )
    limit = serializers.IntegerField(default=100, min_value=0, max_value=MAX_BULK_TICKETS, help_text="Of tickets.")


class LoadSerializer(serializers.Serializer[Any]):
    waiting = serializers.IntegerField()
    waitingSince = serializers.DateTimeField(
        source="waiting_since", allow_null=True, help_text="When the oldest waiting ticket was opened."
    )
    assigned = serializers.IntegerField()
    breached = serializers.IntegerField(help_text="Open tickets that have missed an SLA target.")
    online = serializers.IntegerField(help_text="Attendants who are online.")


class BoardTotalSerializer(LoadSerializer):
    withAgent = serializers.IntegerField(source="with_agent")


class BoardQueueSerializer(LoadSerializer):
    id = serializers.CharField(source="queue.key")
    name = serializers.CharField(source="queue.name")
    routerId = serializers.CharField(source="queue.router_id")
    isActive = serializers.BooleanField(source="queue.is_active")
    isOpen = serializers.BooleanField(source="is_open", help_text="False out of hours.")


class BoardTicketSerializer(TicketSerializer):
    class Meta(TicketSerializer.Meta):
        fields = [*TicketSerializer.Meta.fields, "unanswered_since"]


class BoardSerializer(serializers.Serializer[Any]):
    now = serializers.DateTimeField()
    total = BoardTotalSerializer()
    queues = BoardQueueSerializer(many=True)
    attendants = AttendantSerializer(many=True)
    tickets = BoardTicketSerializer(many=True)
    ticketCount = serializers.IntegerField(source="ticket_count", help_text="How many pass the filters.")


class BoardApi(APIView):
    permission = SUPERVISE

    @extend_schema(parameters=[BoardQuerySerializer], responses=BoardSerializer)
    def get(self, request: Request) -> Response:
        """Queues, attendants and open tickets, now. Waiting tickets come first, in the order of the line."""
        filters = board.Filters(**validated_query(BoardQuerySerializer, request))
        tickets = readable(visible_tickets(request.user))
        return Response(BoardSerializer(board.snapshot(request.user, tickets, filters)).data)


class BoardPage(AdminPage):
    permission, title, template_name = SUPERVISE, _("Live board"), "reports/board.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        layout = filter_choices() | {"userId": self.request.user.pk, "mostTickets": MAX_BULK_TICKETS}
        return super().get_context_data(layout=layout)


def home_panel(request: HttpRequest) -> str:
    return render_to_string("reports/panel.html", request=request)
