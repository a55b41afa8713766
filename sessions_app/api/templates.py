from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field, inline_serializer
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowai.base.api import validated
from flowai.engine.limits import DAY_MS, MAX_DURATION_MS, MINUTE_MS
from flowai.gateways.models import Channel, MessageTemplate
from flowai.gateways.whatsapp.templates import by_name
from sessions_app import outreach
from sessions_app.api.sessions import VariablesField
from sessions_app.channels.upkeep import sync_templates
from sessions_app.supervision import check_target


class TemplateSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    language = serializers.CharField()
    category = serializers.CharField()
    header = serializers.CharField(source="outline.header")
    body = serializers.CharField(source="outline.body")
    footer = serializers.CharField(source="outline.footer")
    buttons = serializers.ListField(source="outline.buttons", child=serializers.CharField())
    parameters = serializers.ListField(
        source="outline.parameters",
        child=serializers.CharField(),
        help_text="The names that need a value. In `header` and `body` each stands as `{{name}}`.",
    )


class TemplatesView(generics.ListAPIView[MessageTemplate]):
    """The channel's approved WhatsApp templates, by name."""

    permission, serializer_class, ordering = "gateways.view_messagetemplate", TemplateSerializer, "name"
    queryset = MessageTemplate.objects.none()

    def get_queryset(self) -> Any:
        return get_object_or_404(Channel, id=self.kwargs["channel_id"]).templates.all()


class TemplateSyncView(APIView):
    permission = "gateways.change_channel"

    @extend_schema(request=None, responses=inline_serializer("TemplateSync", {"count": serializers.IntegerField()}))
    def post(self, request: Request, channel_id: int) -> Response:
        """Fetches the approved templates from Meta now."""
        return Response({"count": sync_templates(get_object_or_404(Channel, id=channel_id))})


@extend_schema_field(OpenApiTypes.ANY)
class ParametersField(serializers.DictField):
    """Values by name, or a list for a template whose parameters are numbered."""

    child = serializers.CharField(allow_blank=True)

    def to_internal_value(self, data: Any) -> dict[str, str]:
        return super().to_internal_value(by_name(data) if isinstance(data, list) else data)


class OpeningTemplateSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    language = serializers.CharField(default=None, allow_null=True)
    parameters = ParametersField(default=dict)


class NewConversationSerializer(serializers.Serializer[Any]):
    phone = serializers.CharField(max_length=50)
    name = serializers.CharField(default="", allow_blank=True, max_length=200, help_text="For a new contact.")
    template = OpeningTemplateSerializer()
    flowId = serializers.CharField(default=None, allow_null=True, help_text="By default, the router's initial flow.")
    blockId = serializers.CharField(default=None, allow_null=True, trim_whitespace=False)
    variables = VariablesField(default=dict)
    waitMs = serializers.IntegerField(default=7 * DAY_MS, min_value=MINUTE_MS, max_value=MAX_DURATION_MS)
    clientId = serializers.CharField(default=None, allow_null=True, help_text="The same one twice sends once.")


class StartedConversationSerializer(serializers.Serializer[Any]):
    chatId = serializers.UUIDField()
    contactId = serializers.UUIDField()
    sessionId = serializers.CharField()
    messageId = serializers.UUIDField()


class ConversationsView(APIView):
    permission = "sessions_app.change_session"

    @extend_schema(request=NewConversationSerializer, responses={202: StartedConversationSerializer})
    @transaction.atomic
    def post(self, request: Request, channel_id: int) -> Response:
        """Sends a template to a phone number. An answer within `waitMs` enters the block."""
        channel, body = get_object_or_404(Channel, id=channel_id), validated(NewConversationSerializer, request)
        target = check_target(channel.router_id, body["flowId"] or channel.router.initial_flow_id, body["blockId"])
        chat = outreach.chat_for_phone(channel, body["phone"], body["name"])
        template = outreach.template_for(chat, **body["template"])
        message_id = outreach.start_in_flow(chat, template, target, body["variables"], body["waitMs"], body["clientId"])
        ids = {"chatId": chat.id, "contactId": chat.contact_id, "sessionId": chat.session_id, "messageId": message_id}
        return Response(ids, status.HTTP_202_ACCEPTED)
