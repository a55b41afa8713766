from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics

from flowai.base.api import CamelCaseModelSerializer, filtered
from sessions_app.access import visible_chats
from sessions_app.api.messages import MessageSerializer
from sessions_app.models import Message, SessionRuntimeError


class MessagesView(generics.ListAPIView[Message]):
    """A chat's history, oldest first."""

    permission, serializer_class, ordering = "sessions_app.view_message", MessageSerializer, "position"
    queryset = Message.objects.none()

    def get_queryset(self) -> QuerySet[Message]:
        return Message.objects.filter(
            chat=get_object_or_404(visible_chats(self.request.user), id=self.kwargs["chat_id"])
        )


class RuntimeErrorSerializer(CamelCaseModelSerializer):
    class Meta:
        model = SessionRuntimeError
        fields = [
            *("id", "session_id", "router_id", "chat_id", "flow_id", "flow_version_id", "block_id", "phase"),
            *("action_index", "action_type", "action_id", "kind", "message", "line", "http_status", "http_response"),
            *("occurred_at", "resolved_at", "resolution"),
        ]


@extend_schema(parameters=[OpenApiParameter("sessionId"), OpenApiParameter("routerId")])
class RuntimeErrorsView(generics.ListAPIView[SessionRuntimeError]):
    """Why sessions froze, oldest first."""

    permission, serializer_class, ordering = "sessions_app.view_sessionruntimeerror", RuntimeErrorSerializer, "id"

    def get_queryset(self) -> Any:
        return filtered(SessionRuntimeError.objects.all(), self.request, sessionId="session_id", routerId="router_id")
