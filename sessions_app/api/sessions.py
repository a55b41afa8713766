from collections.abc import Callable
from typing import Any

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
from flowai.base.text import storable
from flowai.engine.bot import Bot
from flowai.engine.session import Session, Value
from flowai.engine.templates import as_value
from flowai.engine.values.text import fold
from flowai.flows.models import Router
from sessions_app import supervision
from sessions_app.console.bots import current_bot, place_names
from sessions_app.console.redaction import shown_session
from sessions_app.console.search import phone_digits
from sessions_app.store import sessions

_LISTED_FIELDS = {
    *("mode", "routerId", "flowId", "contactId", "chatId", "channelId", "source", "startedAt", "lastInteractionAt"),
    *("currentBlockId", "currentBlockEnteredAt", "whatsApp", "helpdesk", "frozenByError"),
}
_LIST_PARAMETERS = [OpenApiParameter(name) for name in ("cursor", "search", "flowId", "channelId")]


def _identified(state: dict[str, Any], session: Session) -> dict[str, Any]:
    return state | {"sessionId": session.contact_identity, "ttlMs": sessions.ttl_ms(session)}


class SessionView(APIView):
    permission = {"GET": "sessions_app.view_session", "DELETE": "sessions_app.change_session"}

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, session_id: str) -> Response:
        """The SessionState, with `sessionId` and `ttlMs`. Secrets in it are masked."""
        session = supervision.find_session(session_id)
        return Response(_identified(shown_session(session), session))

    @extend_schema(responses={202: None})
    def delete(self, request: Request, session_id: str) -> Response:
        """Ends the session, closing its ticket if it has one. The contact's next message starts afresh."""
        supervision.end(supervision.find_session(session_id), request.user)
        return Response(status=status.HTTP_202_ACCEPTED)


class SessionPageSerializer(serializers.Serializer[Any]):
    results = serializers.ListField(child=serializers.DictField())
    next = serializers.URLField(allow_null=True)


def _filter(request: Request) -> Callable[[Session], bool]:
    search, flow_id, channel_id = (request.query_params.get(name, "") for name in ("search", "flowId", "channelId"))
    words, digits = fold(search), phone_digits(search)

    def keep(session: Session) -> bool:
        card = session.whats_app.contact
        if flow_id not in ("", session.flow_id) or channel_id not in ("", str(session.channel_id)):
            return False
        if not words or words in fold(card.name) or search.strip() == session.contact_identity:
            return True
        return bool(digits) and digits in card.phone_number

    return keep


def _page(request: Request, index: str) -> Response:
    cursor = request.query_params.get("cursor", "")
    score, separator, session_id = cursor.partition(":")
    if cursor and not (separator and score.isdecimal() and len(score) < 20):
        raise exceptions.NotFound(_("This cursor is not valid."))
    after = sessions.Bookmark(int(score), session_id) if cursor else None
    page, mark = sessions.newest_first(index, PAGE_SIZE, after, _filter(request))
    bots = {router_id: current_bot(router_id) for router_id in {session.router_id for session in page}}
    results = [_listed(session, bots[session.router_id]) for session in page]
    next_url = mark and replace_query_param(request.build_absolute_uri(), "cursor", f"{mark.score}:{mark.session_id}")
    return Response({"results": results, "next": next_url})


def _listed(session: Session, bot: Bot) -> dict[str, Any]:
    state = {name: value for name, value in shown_session(session, bot).items() if name in _LISTED_FIELDS}
    names = place_names(session.flow_version_id, session.flow_id, session.current_block_id or "")
    return _identified(state | names, session)


@extend_schema(parameters=_LIST_PARAMETERS, responses=SessionPageSerializer)
class FrozenSessionsView(APIView):
    permission = "sessions_app.view_session"

    def get(self, request: Request) -> Response:
        """The frozen sessions, newest first."""
        return _page(request, sessions.FROZEN)


@extend_schema(parameters=_LIST_PARAMETERS, responses=SessionPageSerializer)
class ActiveSessionsView(APIView):
    permission = "sessions_app.view_session"

    def get(self, request: Request, router_id: str) -> Response:
        """A router's sessions in mode `flow`, the most recently active first."""
        return _page(request, sessions.active_index(get_object_or_404(Router, id=storable(router_id)).id))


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


class ResumeSerializer(serializers.Serializer[Any]):
    flowId = serializers.CharField(default=None, allow_null=True)
    currentBlockId = serializers.CharField(default=None, allow_null=True, trim_whitespace=False)
    variables = VariablesField(default=dict)


class UnfreezeSerializer(ResumeSerializer):
    action = serializers.ChoiceField(["resume", "delete"])


class VariablesView(APIView):
    permission = "sessions_app.change_session"

    @extend_schema(request=VariablesSerializer, responses={202: None})
    def patch(self, request: Request, session_id: str) -> Response:
        """Merges `variables` into the session's."""
        body = validated(VariablesSerializer, request)
        supervision.edit_variables(supervision.find_session(session_id), body["variables"], request.user)
        return Response(status=status.HTTP_202_ACCEPTED)


class RedirectView(APIView):
    permission = "sessions_app.change_session"

    @extend_schema(request=RedirectSerializer, responses={202: None})
    def post(self, request: Request, session_id: str) -> Response:
        """Moves the session to a flow and block, closing its ticket if it has one."""
        body = validated(RedirectSerializer, request)
        session = supervision.find_session(session_id)
        supervision.redirect(session, body["flowId"], body["blockId"], body["executeOnEntry"], request.user)
        return Response(status=status.HTTP_202_ACCEPTED)


class UnfreezeView(APIView):
    permission = "sessions_app.change_session"

    @extend_schema(request=UnfreezeSerializer, responses={202: None})
    def post(self, request: Request, session_id: str) -> Response:
        """Resumes a frozen session, at a block or from the step that failed, or deletes it."""
        body, session = validated(UnfreezeSerializer, request), supervision.find_session(session_id)
        if body["action"] == "delete":
            supervision.delete_frozen(session, request.user)
        else:
            supervision.resume(session, body["flowId"], body["currentBlockId"], body["variables"], request.user)
        return Response(status=status.HTTP_202_ACCEPTED)
