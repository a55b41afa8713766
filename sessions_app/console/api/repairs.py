from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowai.base.api import CamelCaseModelSerializer, filtered, validated, validated_query
from sessions_app.api.sessions import UnfreezeSerializer
from sessions_app.console import freezes, repairs
from sessions_app.console.api.incidents import CHANGE, VIEW, NarrowingSerializer, narrowed
from sessions_app.console.audit import storable_json
from sessions_app.console.models import Incident, Repair, RepairItem

MAX_SELECTED = 10_000


class NewRepairSerializer(UnfreezeSerializer, NarrowingSerializer):
    incidentId = serializers.IntegerField(default=None, allow_null=True)
    sessionIds = serializers.ListField(
        child=serializers.CharField(), required=False, allow_empty=False, max_length=MAX_SELECTED
    )

    def validate(self, body: dict[str, Any]) -> dict[str, Any]:
        if body["incidentId"] is None and "sessionIds" not in body:
            raise serializers.ValidationError(_("Give incidentId, sessionIds or both."))
        return body | {"variables": storable_json(body["variables"])}


class RepairFilterSerializer(serializers.Serializer[Any]):
    incidentId = serializers.IntegerField(required=False)


class RepairSerializer(CamelCaseModelSerializer):
    username = serializers.CharField(source="user.username", default=None)
    outcomes = serializers.SerializerMethodField("count_outcomes")
    haltReason = serializers.SerializerMethodField(help_text="Why it stopped by itself, if it did.")

    class Meta:
        model = Repair
        fields = [
            *("id", "incident_id", "username", "action", "flow_id", "block_id", "outcomes", "created_at"),
            *("finished_at", "haltReason"),
        ]

    def count_outcomes(self, repair: Repair) -> dict[str, int]:
        return self.context["outcomes"][repair.pk]

    def get_haltReason(self, repair: Repair) -> str | None:
        return self.context["halts"].get(repair.pk)


def _described(rows: list[Repair]) -> Any:
    context = {"outcomes": repairs.outcomes(rows), "halts": repairs.halts(rows)}
    return RepairSerializer(rows, many=True, context=context).data


class RepairsView(generics.GenericAPIView[Repair]):
    permission, ordering = {"GET": VIEW, "POST": CHANGE}, "-id"

    @extend_schema(parameters=[RepairFilterSerializer], responses=RepairSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Bulk repairs, newest first."""
        given, rows = validated_query(RepairFilterSerializer, request), Repair.objects.select_related("user")
        page = self.paginate_queryset(rows.filter(incident=given["incidentId"]) if given else rows)
        return self.get_paginated_response(_described(list(page or ())))

    @extend_schema(request=NewRepairSerializer, responses={202: RepairSerializer})
    def post(self, request: Request) -> Response:
        """Starts to resume or delete an incident's frozen sessions, or those that are named, in the background.

        `ignored` lists the named ones that are not frozen, or that another repair already has.
        """
        body = validated(NewRepairSerializer, request)
        incident = None if body["incidentId"] is None else get_object_or_404(Incident, id=body["incidentId"])
        # Here `flowId` is where to resume, not a filter.
        rows = narrowed(freezes.ongoing(), body | {"flowId": None})
        if "sessionIds" in body:
            rows = rows.filter(session_id__in=body["sessionIds"])
        how = body["action"], body["flowId"], body["currentBlockId"], body["variables"]
        repair = repairs.start(rows, incident, request.user, *how)
        named = set(body.get("sessionIds", ()))
        ignored = named and named - set(repair.items.values_list("freeze__session_id", flat=True))
        return Response(_described([repair])[0] | {"ignored": sorted(ignored)}, status.HTTP_202_ACCEPTED)


class RepairView(APIView):
    permission = VIEW

    @extend_schema(responses=RepairSerializer)
    def get(self, request: Request, repair_id: int) -> Response:
        """A bulk repair's progress: how many of its sessions have each outcome."""
        return Response(_described([get_object_or_404(Repair, id=repair_id)])[0])


class StopRepairView(APIView):
    permission = CHANGE

    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request, repair_id: int) -> Response:
        """Leaves frozen the sessions whose turn has not come."""
        repairs.stop(get_object_or_404(Repair, id=repair_id))
        return Response(status=status.HTTP_202_ACCEPTED)


class RepairItemSerializer(CamelCaseModelSerializer):
    session_id = serializers.CharField(source="freeze.session_id")
    contact = serializers.CharField(source="freeze.chat.contact")

    class Meta:
        model = RepairItem
        fields = ["session_id", "contact", "outcome", "detail"]


@extend_schema(parameters=[OpenApiParameter("outcome")])
class RepairResultsView(generics.ListAPIView[RepairItem]):
    """What a bulk repair did to each session."""

    permission, serializer_class, ordering = VIEW, RepairItemSerializer, "id"
    queryset = RepairItem.objects.none()

    def get_queryset(self) -> QuerySet[RepairItem]:
        items = get_object_or_404(Repair, id=self.kwargs["repair_id"]).items.select_related("freeze__chat__contact")
        return filtered(items, self.request, outcome="outcome")
