from typing import Any

from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowai.base.language import localized
from flowai.flows.botfile import reading
from flowai.flows.botfile.errors import InvalidBotFile, describe
from flowai.flows.botfile.loading import load
from flowai.flows.botfile.validation import validate


class ProblemSerializer(serializers.Serializer[Any]):
    path = serializers.CharField()
    message = serializers.CharField()


class InvalidSerializer(serializers.Serializer[Any]):
    errors = ProblemSerializer(many=True)  # type: ignore[assignment]


class LoadedSerializer(serializers.Serializer[Any]):
    routerId = serializers.CharField()
    notes = serializers.ListField(child=serializers.CharField())
    warnings = ProblemSerializer(many=True)


class BotsView(APIView):
    permission = "flows.change_router"

    @extend_schema(
        request={"application/json": OpenApiTypes.OBJECT, "application/yaml": OpenApiTypes.OBJECT},
        responses={200: LoadedSerializer, 201: LoadedSerializer, 400: InvalidSerializer},
    )
    def post(self, request: Request) -> Response:
        """Loads a bot file and publishes its flows, all or nothing."""
        data = request.stream.read(reading.MAX_BYTES + 1) if request.stream else b""
        try:
            loaded = load(validate(reading.read(data, is_json="yaml" not in request.content_type)), request.user)
        except InvalidBotFile as invalid:
            return Response({"errors": describe(invalid.problems)}, status.HTTP_400_BAD_REQUEST)
        notes = [localized(note) for note in loaded.notes]
        body = {"routerId": loaded.router.id, "notes": notes, "warnings": describe(loaded.warnings)}
        return Response(body, status.HTTP_201_CREATED if loaded.is_new else status.HTTP_200_OK)


urlpatterns = [path("bots", BotsView.as_view())]
