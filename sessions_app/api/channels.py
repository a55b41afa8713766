from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowai.base.api import filtered, validated
from flowai.base.language import localized
from flowai.flows.api.base import Mistakes
from flowai.flows.botfile.errors import InvalidBotFile, describe
from flowai.flows.models import Router
from flowai.gateways.failures import explain
from flowai.gateways.models import Channel
from flowai.gateways.registry import as_written, line_of
from sessions_app.channels import setup
from sessions_app.store.channels import backlog_of, health_of

VIEW, ADD, CHANGE = (f"gateways.{verb}_channel" for verb in ("view", "add", "change"))
_SETTINGS = "As in the bot file, credentials included."


class ChannelSerializer(serializers.Serializer[Channel]):
    id = serializers.IntegerField()
    routerId = serializers.CharField(source="router_id")
    type = serializers.CharField()
    account = serializers.CharField()
    name = serializers.CharField(source="__str__")
    isActive = serializers.BooleanField(source="is_active")
    settings = serializers.SerializerMethodField()
    credentials = serializers.SerializerMethodField()
    url = serializers.SerializerMethodField()

    def get_settings(self, channel: Channel) -> dict[str, Any]:
        return {name: value for name, value in as_written(channel).items() if name != "type"}

    def get_credentials(self, channel: Channel) -> list[str]:
        """The names of those that are set. Their values can be written, and never read."""
        return sorted(channel.credentials)

    def get_url(self, channel: Channel) -> str:
        """The webhook's, or the web chat's page."""
        return setup.url_of(channel, self.context["request"])


class NewChannelSerializer(serializers.Serializer[Any]):
    routerId = serializers.CharField()
    type = serializers.ChoiceField(Channel.Type.values)
    settings = serializers.DictField(help_text=_SETTINGS)


class ChannelChangeSerializer(serializers.Serializer[Any]):
    settings = serializers.DictField(default=dict, help_text=f"{_SETTINGS} Merged; a null restores a default.")
    isActive = serializers.BooleanField(required=False)


class ChannelHealthSerializer(serializers.Serializer[Any]):
    lastWebhookAt = serializers.DateTimeField(allow_null=True)
    lastErrorAt = serializers.DateTimeField(allow_null=True)
    lastErrorCode = serializers.CharField()
    lastError = serializers.CharField()
    pausedAt = serializers.DateTimeField(allow_null=True)
    backlog = serializers.IntegerField(help_text="Messages that wait to be sent.")


def _save(request: Request, channel: Channel, body: dict[str, Any], success: int) -> Response:
    try:
        saved = setup.save(channel, body["settings"], body.get("isActive", channel.is_active))
    except InvalidBotFile as invalid:
        errors = describe(problem.under("settings") for problem in invalid.problems)
        return Response({"errors": errors}, status.HTTP_400_BAD_REQUEST)
    return Response(ChannelSerializer(saved, context={"request": request}).data, success)


class ChannelsView(generics.ListAPIView[Channel]):
    permission, serializer_class, ordering = {"GET": VIEW, "POST": ADD}, ChannelSerializer, "id"

    def get_queryset(self) -> QuerySet[Channel]:
        return filtered(Channel.objects.all(), self.request, routerId="router_id", type="type")

    @extend_schema(parameters=[OpenApiParameter("routerId"), OpenApiParameter("type")])
    def get(self, request: Request) -> Response:
        """Every channel, oldest first."""
        return self.list(request)

    @extend_schema(request=NewChannelSerializer, responses={201: ChannelSerializer, 400: Mistakes})
    def post(self, request: Request) -> Response:
        """Adds a channel to a router."""
        body = validated(NewChannelSerializer, request)
        channel = Channel(router=get_object_or_404(Router, id=body["routerId"]), type=body["type"])
        return _save(request, channel, body, status.HTTP_201_CREATED)


class ChannelView(generics.RetrieveAPIView[Channel]):
    permission, serializer_class = {"GET": VIEW, "PATCH": CHANGE}, ChannelSerializer
    queryset, lookup_url_kwarg = Channel.objects.all(), "channel_id"

    @extend_schema(request=ChannelChangeSerializer, responses={200: ChannelSerializer, 400: Mistakes})
    def patch(self, request: Request, channel_id: int) -> Response:
        """Changes a channel's settings, or switches it on or off."""
        return _save(request, self.get_object(), validated(ChannelChangeSerializer, request), status.HTTP_200_OK)


class ChannelTestView(APIView):
    permission = CHANGE

    @extend_schema(request=None, responses=inline_serializer("ChannelTest", {"name": serializers.CharField()}))
    def post(self, request: Request, channel_id: int) -> Response:
        """Asks Meta for the account's name with the stored token. A refusal is a 409 that says why."""
        return Response({"name": setup.check_credentials(get_object_or_404(Channel, id=channel_id))})


class ChannelHealthView(APIView):
    permission = VIEW

    @extend_schema(responses=ChannelHealthSerializer)
    def get(self, request: Request, channel_id: int) -> Response:
        """When the channel was last heard from, its last error, and what waits to be sent."""
        channel = get_object_or_404(Channel, id=channel_id)
        health = health_of(channel.pk)
        body = {
            "lastWebhookAt": health.webhook_at,
            "lastErrorAt": health.error_at,
            "lastErrorCode": health.error_code,
            "lastError": localized(explain(health.error_code, health.error)) if health.error_at else "",
            "pausedAt": health.paused_at,
            "backlog": backlog_of(line_of(channel)),
        }
        return Response(ChannelHealthSerializer(body).data)
