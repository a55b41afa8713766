from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowai.base.api import CamelCaseModelSerializer, validated_query
from sessions_app.api.sessions import SessionPageSerializer
from sessions_app.console import freezes
from sessions_app.console.bots import current_bot, place_names
from sessions_app.console.diagnosis import describe_error
from sessions_app.console.models import Freeze, Incident
from sessions_app.console.search import of_contact

VIEW, CHANGE = "sessions_app.view_session", "sessions_app.change_session"


class NarrowingSerializer(serializers.Serializer[Any]):
    channelId = serializers.IntegerField(required=False)
    search = serializers.CharField(required=False, allow_blank=True, help_text="A name, a phone or a session's id.")


class FilterSerializer(NarrowingSerializer):
    routerId = serializers.CharField(required=False)
    flowId = serializers.CharField(required=False)


class IncidentFilterSerializer(FilterSerializer):
    status = serializers.ChoiceField(["open", "resolved"], default="open")


class FreezeFilterSerializer(FilterSerializer):
    incidentId = serializers.IntegerField(required=False)
    status = serializers.ChoiceField(["frozen", "all"], default="frozen")


def narrowed(rows: QuerySet[Freeze], given: dict[str, Any]) -> QuerySet[Freeze]:
    fields = {"routerId": "incident__router", "flowId": "incident__flow_id", "incidentId": "incident"}
    fields |= {"channelId": "chat__channel"}
    rows = rows.filter(**{field: given[name] for name, field in fields.items() if given.get(name) is not None})
    return of_contact(rows, given["search"]) if given.get("search") else rows


class IncidentSerializer(CamelCaseModelSerializer):
    router_name = serializers.CharField(source="router.name")

    class Meta:
        model = Incident
        fields = [
            *("id", "router_id", "router_name", "flow_id", "block_id", "phase", "action_type", "action_id", "kind"),
            *("message", "first_seen_at", "last_seen_at"),
        ]


def _described(incidents: list[Incident], rows: QuerySet[Freeze]) -> list[dict[str, Any]]:
    figures = freezes.figures(incidents, rows)
    return [
        fields | place_names(incident.flow_version_id, incident.flow_id, incident.block_id) | figures[incident.pk]
        for incident, fields in zip(incidents, IncidentSerializer(incidents, many=True).data, strict=True)
    ]


class IncidentsView(generics.GenericAPIView[Incident]):
    permission, ordering = VIEW, "-id"

    @extend_schema(
        operation_id="incidents_list", parameters=[IncidentFilterSerializer], responses=SessionPageSerializer
    )
    def get(self, request: Request) -> Response:
        """Incidents, newest first, with the counts and the trend of the sessions that the filters leave."""
        given = validated_query(IncidentFilterSerializer, request)
        rows = narrowed(Freeze.objects.all(), given)
        if given["status"] == "open":
            incidents = Incident.objects.filter(id__in=rows.filter(ended_at=None).values("incident"))
        else:
            incidents = Incident.objects.filter(Exists(rows.filter(incident=OuterRef("pk"))))
            incidents = incidents.exclude(id__in=freezes.ongoing().values("incident"))
        page = self.paginate_queryset(incidents.select_related("router"))
        return self.get_paginated_response(_described(list(page or ()), rows))


class IncidentView(APIView):
    permission = VIEW

    @extend_schema(parameters=[NarrowingSerializer], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, incident_id: int) -> Response:
        """An incident, with its latest `error` in full and how many sessions a bulk repair would leave out."""
        incident = get_object_or_404(Incident.objects.select_related("router"), id=incident_id)
        rows = narrowed(Freeze.objects.filter(incident=incident), validated_query(NarrowingSerializer, request))
        frozen, newest = rows.filter(ended_at=None), incident.freezes.select_related("error").order_by("-error_id")
        sample = newest.filter(ended_at=None).first() or newest.first()
        error = sample and describe_error(current_bot(incident.router_id), sample.error)
        return Response(_described([incident], rows)[0] | {"error": error, "leftOut": freezes.count_obstacles(frozen)})


class FreezeSerializer(CamelCaseModelSerializer):
    contact = serializers.CharField(source="chat.contact")
    phone = serializers.CharField(source="chat.contact.phone")
    channel = serializers.CharField(source="chat.channel")
    message = serializers.CharField()
    obstacle = serializers.CharField(help_text="Why a bulk repair would leave it out: attended or windowClosed.")

    class Meta:
        model = Freeze
        fields = [
            *("session_id", "incident_id", "contact", "phone", "channel", "message", "is_relapse", "obstacle"),
            *("started_at", "ended_at", "outcome"),
        ]


@extend_schema(parameters=[FreezeFilterSerializer])
class FreezesView(generics.ListAPIView[Freeze]):
    """The sessions of incidents, newest first."""

    permission, serializer_class, ordering = VIEW, FreezeSerializer, "-error_id"
    queryset = Freeze.objects.none()

    def get_queryset(self) -> QuerySet[Freeze]:
        given = validated_query(FreezeFilterSerializer, self.request)
        rows = narrowed(freezes.ongoing() if given["status"] == "frozen" else Freeze.objects.all(), given)
        rows = rows.select_related("chat__contact", "chat__channel").defer("chat__channel__credentials")
        return freezes.with_obstacle(rows).annotate(message=F("error__message"))
