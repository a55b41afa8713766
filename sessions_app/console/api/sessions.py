from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowai.base.api import CamelCaseModelSerializer, filtered, validated
from flowai.base.text import storable
from flowai.flows.models import Router
from sessions_app import supervision
from sessions_app.api.sessions import ResumeSerializer
from sessions_app.console.api.incidents import CHANGE, VIEW
from sessions_app.console.bots import current_bot, latest_flow
from sessions_app.console.diagnosis import diagnose
from sessions_app.console.dry_run import dry_run
from sessions_app.console.models import SessionChange


class DiagnosisView(APIView):
    permission = VIEW

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, session_id: str) -> Response:
        """The session, its error, the trace of its last run, its conversation and who has changed it."""
        return Response(diagnose(session_id))


class DryRunSerializer(ResumeSerializer):
    callApis = serializers.BooleanField(default=False, help_text="Really make the run's HTTP requests.")


class DryRunView(APIView):
    permission = CHANGE

    @extend_schema(request=DryRunSerializer, responses=OpenApiTypes.OBJECT)
    def post(self, request: Request, session_id: str) -> Response:
        """What resuming this frozen session would do, on the latest version. It sends nothing and changes nothing."""
        body, session = validated(DryRunSerializer, request), supervision.find_session(session_id)
        return Response(dry_run(session, body["flowId"], body["currentBlockId"], body["variables"], body["callApis"]))


class PlacesView(APIView):
    permission = VIEW

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, router_id: str) -> Response:
        """The published flows, and their blocks, that a session of this router can be sent to."""
        bot = current_bot(get_object_or_404(Router, id=storable(router_id)).id)
        flows = filter(None, (latest_flow(bot, flow_id) for flow_id in bot.flow_versions))
        results = [
            {"id": flow.id, "name": flow.name, "blocks": [{"id": b.id, "name": b.name} for b in flow.blocks.values()]}
            for flow in flows
        ]
        return Response({"results": results, "next": None})


class SessionChangeSerializer(CamelCaseModelSerializer):
    action = serializers.CharField(help_text=", ".join(SessionChange.Action.values))

    class Meta:
        model = SessionChange
        fields = ["id", "session_id", "username", "action", "repair_id", "before", "after", "created_at"]


@extend_schema(parameters=[OpenApiParameter("sessionId")])
class SessionChangesView(generics.ListAPIView[SessionChange]):
    """Who changed which session, oldest first."""

    permission, serializer_class, ordering = "console.view_sessionchange", SessionChangeSerializer, "id"

    def get_queryset(self) -> Any:
        return filtered(SessionChange.objects.all(), self.request, sessionId="session_id")
