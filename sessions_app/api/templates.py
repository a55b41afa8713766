from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import generics, serializers

from flowai.gateways.models import Channel, MessageTemplate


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
