"""The AI tickets that are open, with what their sessions know."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any
from uuid import UUID

import msgspec
from django.db.models import F, QuerySet, Sum
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from agents import supervision
from agents.models import Agent, Usage
from flowai.base.api import Pages, filtered, validated
from flowai.engine.session import AgentState
from flowai.flows.api.base import as_data, list_of
from flowai.flows.shapes import Shape
from helpdesk.access import SUPERVISE, visible_tickets
from helpdesk.api.serializers import TicketSerializer
from helpdesk.models import OPEN, Ticket
from sessions_app.store.sessions import get_sessions

_PREVIEW_CHARS = 120


class Stay(Shape):
    ticket_id: UUID
    number: int
    router_id: str
    session_id: str
    contact_name: str
    channel_type: str
    opened_at: datetime
    agent_id: str
    agent_name: str
    preview: str
    is_thinking: bool
    turn_count: int
    tool_calls: int
    tokens: int
    latency_ms: int | None
    sentiment_history: list[dict[str, Any]]


class WholeStay(Stay):
    messages: list[dict[str, Any]]
    """As in `agentState.messages`."""


def _open_tickets(request: Request) -> QuerySet[Ticket]:
    tickets = visible_tickets(request.user).filter(OPEN, kind=Ticket.Kind.AI)
    return tickets.select_related("chat__contact", "chat__channel")


def _stays(tickets: list[Ticket]) -> Iterator[tuple[Stay, AgentState]]:
    sums = Usage.objects.filter(ticket__in=tickets).values("ticket_id")
    totals = sums.annotate(tokens=Sum(F("input_tokens") + F("output_tokens")), tools=Sum("tool_calls"))
    used = {row["ticket_id"]: (row["tokens"], row["tools"]) for row in totals}
    agents = Agent.objects.filter(router__in={ticket.router_id for ticket in tickets})
    names = {(router_id, key): name for router_id, key, name in agents.values_list("router_id", "key", "spec__name")}
    for ticket, session in zip(tickets, get_sessions([ticket.session_id for ticket in tickets]), strict=True):
        if state := supervision.stay_of(ticket, session):
            tokens, tool_calls = used.get(ticket.id, (0, 0))
            last_words = next(message.content for message in reversed(state.messages) if message.role == "user")
            stay = Stay(
                ticket_id=ticket.id,
                number=ticket.number,
                router_id=ticket.router_id,
                session_id=ticket.session_id,
                contact_name=str(ticket.chat.contact),
                channel_type=ticket.chat.channel.type,
                opened_at=ticket.opened_at,
                agent_id=state.active_agent_id,
                agent_name=str(names.get((ticket.router_id, state.active_agent_id)) or state.active_agent_id),
                preview=last_words[:_PREVIEW_CHARS],
                is_thinking=any(message.is_unanswered for message in state.messages),
                turn_count=state.turn_count,
                tool_calls=tool_calls,
                tokens=tokens,
                latency_ms=state.latency_ms,
                sentiment_history=msgspec.to_builtins(state.sentiment_history),
            )
            yield stay, state


class StaysView(APIView):
    permission, ordering = SUPERVISE, "-number"

    @extend_schema(operation_id="stays_list", parameters=[OpenApiParameter("routerId")], responses=list_of(Stay))
    def get(self, request: Request) -> Response:
        """The conversations that AI agents have now, newest first."""
        pages = Pages()
        tickets = pages.paginate_queryset(filtered(_open_tickets(request), request, routerId="router"), request, self)
        return Response(
            {"results": [as_data(stay) for stay, _ in _stays(tickets or [])], "next": pages.get_next_link()}
        )


class StayView(APIView):
    permission = SUPERVISE

    @extend_schema(responses=WholeStay)
    def get(self, request: Request, ticket_id: UUID) -> Response:
        """With its transcript, tool calls included."""
        for stay, state in _stays([get_object_or_404(_open_tickets(request), id=ticket_id)]):
            return Response(as_data(WholeStay(messages=supervision.shown_messages(state), **dict(stay))))
        raise Http404(_("The AI agent no longer has this conversation."))


class HandoffSerializer(serializers.Serializer[Any]):
    presetQueueId = serializers.CharField(default=None, allow_null=True, allow_blank=True)
    presetUserId = serializers.IntegerField(default=None, allow_null=True)


class HandoffView(APIView):
    permission = SUPERVISE

    @extend_schema(request=HandoffSerializer, responses=TicketSerializer)
    def post(self, request: Request, ticket_id: UUID) -> Response:
        """Takes the conversation from its AI agent. This ticket closes, and one for a person opens."""
        body = validated(HandoffSerializer, request)
        ticket = supervision.hand_off(ticket_id, request.user, body["presetQueueId"], body["presetUserId"])
        return Response(TicketSerializer(ticket).data)
