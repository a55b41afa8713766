"""What every API view shares."""

import codecs
from typing import Any

import msgspec
from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from pydantic.alias_generators import to_camel
from rest_framework import exceptions, pagination, parsers, permissions, serializers, status
from rest_framework.request import Request

from flowai.base.text import storable

PAGE_SIZE = 100


class HasDeclaredPermission(permissions.BasePermission):
    """A view names the Django permission it needs in `permission`, or one for each method in a dict."""

    def has_permission(self, request: Request, view: Any) -> bool:
        needed = view.permission
        if isinstance(needed, dict):
            needed = needed.get(request.method or "") or next(iter(needed.values()))
        return request.user.has_perm(needed)


class Pages(pagination.CursorPagination):
    """A view names its order in `ordering`. Cursors keep the last page of a long list as quick as the first."""

    page_size = PAGE_SIZE

    def get_ordering(self, request: Request, queryset: Any, view: Any) -> tuple[str, ...]:
        return (view.ordering,)


class CamelCaseModelSerializer(serializers.ModelSerializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for name, field in fields.items():
            if to_camel(name) != name:
                field.source = field.source or name
        return {to_camel(name): field for name, field in fields.items()}


class WellFormedJSONParser(parsers.JSONParser):
    """DRF's own parser has no size limit, and lets through half characters that neither store can hold."""

    def parse(self, stream: Any, media_type: str | None = None, parser_context: Any = None) -> Any:
        data = stream.read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
        if len(data) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise TooLarge
        try:
            return msgspec.json.decode(data.removeprefix(codecs.BOM_UTF8))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise exceptions.ParseError(_("This is not valid JSON: %(problem)s") % {"problem": error}) from None


def validated(serializer: type[serializers.Serializer[Any]], request: Request) -> dict[str, Any]:
    body = serializer(data=request.data)
    body.is_valid(raise_exception=True)
    return body.validated_data


def validated_query(serializer: type[serializers.Serializer[Any]], request: Request) -> dict[str, Any]:
    query = serializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    return query.validated_data


def filtered(rows: QuerySet[Any], request: Request, **fields: str) -> QuerySet[Any]:
    """`fields` names the model's field behind each query parameter."""
    given = request.query_params
    return rows.filter(**{field: storable(given[name]) for name, field in fields.items() if name in given})


class TooLarge(exceptions.APIException):
    status_code = status.HTTP_413_REQUEST_ENTITY_TOO_LARGE
    default_detail = _("The body is too large.")


class BearerTokenScheme(OpenApiAuthenticationExtension):
    target_class = "knox.auth.TokenAuthentication"
    match_subclasses = True
    name = "token"
    priority = 1

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
