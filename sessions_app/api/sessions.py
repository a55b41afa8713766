from typing import Any

import msgspec
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import exceptions, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from flowai.base.api import PAGE_SIZE, validated
from flowai.engine.session import Session, Value
from flowai.engine.templates import as_value
from flowai.flows.models import Router
from sessions_app import supervision
from sessions_app.store import sessions

_LISTED_FIELDS = {
    *("mode", "routerId", "flowId", "contactId", "chatId", "source", "startedAt", "lastInteractionAt"),
    *("currentBlockId", "currentBlockEnteredAt", "whatsApp", "helpdesk", "frozenByError", "sessionId", "ttlMs"),
}


def _as_json(session: Session) -> dict[str, Any]:
    return msgspec.to_builtins(session) | {"sessionId": session.contact_identity, "ttlMs": sessions.ttl_ms(session)}


class SessionView(APIView):
    permission = "sessions_app.view_session"

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, session_id: str) -> Response:
        """The SessionState, with `sessionId` and `ttlMs`."""
        return Response(_as_json(supervision.find_session(session_id)))


class SessionPageSerializer(serializers.Serializer[Any]):
    results = serializers.ListField(child=serializers.DictField())
    next = serializers.URLField(allow_null=True)


def _page(request: Request, index: str) -> Response:
    score, separator, session_id = request.query_params.get("cursor", "").partition(":")
    if score and not (separator and score.isdecimal() and len(score) < 20):
        raise exceptions.NotFound(_("This cursor is not valid."))
    page, mark = sessions.newest_first(index, PAGE_SIZE, sessions.Bookmark(int(score), session_id) if score else None)
    results = [{name: value for name, value in _as_json(s).items() if name in _LISTED_FIELDS} for s in page]
    next_url = mark and replace_query_param(request.build_absolute_uri(), "cursor", f"{mark.score}:{mark.session_id}")
    return Response({"results": results, "next": next_url})


@extend_schema(parameters=[OpenApiParameter("cursor")], responses=SessionPageSerializer)
class FrozenSessionsView(APIView):
    permission = "sessions_app.view_session"

    def get(self, request: Request) -> Response:
        """The frozen sessions, newest first."""
        return _page(request, sessions.FROZEN)


@extend_schema(parameters=[OpenApiParameter("cursor")], responses=SessionPageSerializer)
class ActiveSessionsView(APIView):
    permission = "sessions_app.view_session"

    def get(self, request: Request, router_id: str) -> Response:
        """A router's sessions in mode `flow`, the most recently active first."""
        return _page(request, sessions.active_index(get_object_or_404(Router, id=router_id).id))


@extend_schema_field(OpenApiTypes.OBJECT)
class VariablesField(serializers.DictField):
    def to_internal_value(self, data: Any) -> dict[str, Value]:
        return {name: as_value(value) for name, value in super().to_internal_value(data).items()}


class VariablesSerializer(serializers.Serializer[Any]):
    variables = VariablesField()


class RedirectSerializer(serializers.Serializer[Any]):
    flowId = serializers.CharField(default=None, allow_null=True)
    blockId = serializers.CharField(default=None, allow_null=True, trim_whitespace=False)
    executeOnEntry = serializers.BooleanField(default=True)

    def validate(self, body: dict[str, Any]) -> dict[str, Any]:
        if not (body["flowId"] or body["blockId"]):
            raise serializers.ValidationError(_("Give flowId, blockId or both."))
        return body


class UnfreezeSerializer(serializers.Serializer[Any]):
    action = serializers.ChoiceField(["resume", "delete"])
    flowId = serializers.CharField(default=None, allow_null=True)
    currentBlockId = serializers.CharField(default=None, allow_null=True, trim_whitespace=False)
    variables = VariablesField(default=dict)


class VariablesView(APIView):
    permission = "sessions_app.change_session"

    @extend_schema(request=VariablesSerializer, responses={202: None})
    def patch(self, request: Request, session_id: str) -> Response:
        """Merges `variables` into the session's."""
        body = validated(VariablesSerializer, request)
        supervision.edit_variables(supervision.find_session(session_id), body["variables"])
        return Response(status=status.HTTP_202_ACCEPTED)


class RedirectView(APIView):
    permission = "sessions_app.change_session"

    @extend_schema(request=RedirectSerializer, responses={202: None})
    def post(self, request: Request, session_id: str) -> Response:
        """Moves the session to a flow and block, closing its ticket if it has one."""
        body = validated(RedirectSerializer, request)
        session = supervision.find_session(session_id)
        supervision.redirect(session, body["flowId"], body["blockId"], body["executeOnEntry"])
        return Response(status=status.HTTP_202_ACCEPTED)


class UnfreezeView(APIView):
    permission = "sessions_app.change_session"

    @extend_schema(request=UnfreezeSerializer, responses={202: None})
    def post(self, request: Request, session_id: str) -> Response:
        """Resumes a frozen session, at a block or from the step that failed, or deletes it."""
        body, session = validated(UnfreezeSerializer, request), supervision.find_session(session_id)
        if body["action"] == "delete":
            supervision.delete_frozen(session)
        else:
            supervision.resume(session, body["flowId"], body["currentBlockId"], body["variables"])
        return Response(status=status.HTTP_202_ACCEPTED)
