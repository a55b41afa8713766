from collections.abc import Callable, Iterable
from functools import cache, wraps
from typing import Any, TypeVar

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, ValidationError, create_model
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowai.base.api import Pages
from flowai.base.text import storable
from flowai.engine.problems import problems_in
from flowai.flows.botfile.errors import InvalidBotFile, describe
from flowai.flows.botfile.reading import check_plain
from flowai.flows.models import Flow, Router
from flowai.flows.shapes import Shape

Model = TypeVar("Model", bound=BaseModel)

VIEW, CHANGE = "flows.view_flow", "flows.change_flow"


class Mistake(Shape):
    path: str
    message: str


class Mistakes(Shape):
    errors: list[Mistake]


class Conflict(Shape):
    code: str
    detail: str


class BuilderView(APIView):
    ordering = "id"

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if storable(request.path) != request.path:
            raise Http404

    def handle_exception(self, error: Exception) -> Response:
        if isinstance(error, InvalidBotFile):
            return Response({"errors": describe(error.problems)}, status.HTTP_400_BAD_REQUEST)
        # The row was deleted between finding it and locking it.
        return super().handle_exception(Http404() if isinstance(error, Flow.DoesNotExist) else error)

    def page(self, rows: QuerySet[Any], show: Callable[[Any], Any]) -> dict[str, Any]:
        pages = Pages()
        results = [as_data(show(row)) for row in pages.paginate_queryset(rows, self.request, self) or ()]
        return {"results": results, "next": pages.get_next_link()}


def whole(items: Iterable[Any]) -> dict[str, Any]:
    return {"results": [as_data(item) for item in items], "next": None}


@cache
def list_of(item: Any) -> type[Shape]:
    return create_model(f"{item.__name__}List", __base__=Shape, results=(list[item], ...), next=(str | None, ...))


def as_data(value: Any) -> Any:
    return value.model_dump(mode="json", by_alias=True) if isinstance(value, Shape) else value


def parsed(model: type[Model], data: Any) -> Model:
    check_plain(data)
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise InvalidBotFile(*problems_in(error)) from None


def operation(
    name: str,
    gives: Any = None,
    takes: type[BaseModel] | None = None,
    query: type[BaseModel] | None = None,
    code: int = status.HTTP_200_OK,
) -> Callable[[Callable[..., Any]], Any]:
    """Validates `body` and `query` for a view's method, renders what it returns, and describes all three in OpenAPI."""
    code = code if gives else status.HTTP_204_NO_CONTENT
    fields = query.model_json_schema()["properties"] if query else {}

    def decorate(method: Callable[..., Any]) -> Any:
        @wraps(method)
        def handle(view: BuilderView, request: Request, **arguments: Any) -> Response:
            if takes:
                arguments["body"] = parsed(takes, request.data or {})
            if query:
                given = request.query_params
                arguments["query"] = parsed(query, {name: given[name] for name in fields if name in given})
            return Response(as_data(method(view, **arguments)), code)

        return extend_schema(
            operation_id=name,
            tags=["builder"],
            request=takes,
            parameters=[OpenApiParameter(name, schema) for name, schema in fields.items()],
            responses={code: gives, 400: Mistakes} | ({} if method.__name__ == "get" else {409: Conflict}),
        )(handle)

    return decorate


def find_router(router_id: str) -> Router:
    return get_object_or_404(Router, id=router_id)


def find_flow(flow_id: str) -> Flow:
    return get_object_or_404(Flow.objects.in_use().select_related("router", "published"), id=flow_id)
