from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from flowai.base.language import localized
from flowai.engine.definition import FlowDefinition
from flowai.flows.api.base import VIEW, BuilderView, Mistake, Mistakes, as_data, find_router, operation
from flowai.flows.botfile import reading
from flowai.flows.botfile.errors import describe
from flowai.flows.botfile.exporting import export
from flowai.flows.botfile.loading import load
from flowai.flows.botfile.validation import file_schema, validate
from flowai.flows.shapes import Shape


class LoadedBot(Shape):
    router_id: str
    notes: list[str]
    warnings: list[Mistake]


class BotsView(BuilderView):
    permission = "flows.change_router"

    @extend_schema(
        operation_id="bots_load",
        tags=["builder"],
        parameters=[OpenApiParameter("overrideTests", bool)],
        request={"application/json": OpenApiTypes.OBJECT, "application/yaml": OpenApiTypes.OBJECT},
        responses={200: LoadedBot, 201: LoadedBot, 400: Mistakes},
    )
    def post(self, request: Request) -> Response:
        """Loads a bot file and publishes its flows, all or nothing."""
        data = request.stream.read(reading.MAX_BYTES + 1) if request.stream else b""
        file = validate(reading.read(data, is_json="yaml" not in request.content_type))
        loaded = load(file, request.user, request.query_params.get("overrideTests") == "true")
        body = LoadedBot(
            router_id=loaded.router.id,
            notes=[localized(note) for note in loaded.notes],
            warnings=[Mistake(**warning) for warning in describe(loaded.warnings)],
        )
        return Response(as_data(body), status.HTTP_201_CREATED if loaded.is_new else status.HTTP_200_OK)


class ExportView(BuilderView):
    permission = "flows.view_router"

    @operation("bots_export", OpenApiTypes.OBJECT)
    def get(self, router_id: str) -> Any:
        """The router's bot file, without secret values."""
        return export(find_router(router_id))


class FlowSchemaView(BuilderView):
    permission = VIEW

    @operation("schemas_flow", OpenApiTypes.OBJECT)
    def get(self) -> Any:
        """The JSON Schema of a flow's definition."""
        return FlowDefinition.model_json_schema()


class FileSchemaView(BuilderView):
    permission = VIEW

    @operation("schemas_bot", OpenApiTypes.OBJECT)
    def get(self) -> Any:
        """The JSON Schema of a bot file."""
        return file_schema()
