"""Endpoints, tools, tests and secrets. They have no drafts: a change applies at once."""

from typing import Annotated, Any

from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from pydantic import Field

from flowai.engine.spec import Spec
from flowai.flows import editing
from flowai.flows.api.base import BuilderView, find_router, list_of, operation, parsed, whole
from flowai.flows.api.routers import require_same_id
from flowai.flows.botfile.parts import SecretName, StoredSpecs
from flowai.flows.botfile.section import SECTIONS
from flowai.flows.models import Secret


def urls_of(key: str) -> list[URLPattern]:
    section = SECTIONS[key]
    assert isinstance(section, StoredSpecs)
    model, spec, name = section.model, section.spec, section.model._meta.model_name

    class PartsView(BuilderView):
        permission = f"flows.view_{name}"

        @operation(f"{key}_list", list_of(spec))
        def get(self, router_id: str) -> Any:
            return whole(section.export(find_router(router_id)))

    class PartView(BuilderView):
        permission = {"GET": f"flows.view_{name}", "PUT": f"flows.change_{name}", "DELETE": f"flows.delete_{name}"}

        @operation(f"{key}_read", spec)
        def get(self, router_id: str, id: str) -> Any:
            return get_object_or_404(model, router=router_id, key=id).spec

        @operation(f"{key}_save", spec, takes=spec)
        def put(self, router_id: str, id: str, body: Spec) -> Any:
            """Makes it or replaces it. The change applies at once."""
            require_same_id(body, id)
            editing.save_part(find_router(router_id), model, body)
            return body.as_written()

        @operation(f"{key}_delete")
        def delete(self, router_id: str, id: str) -> None:
            editing.delete_part(get_object_or_404(model, router=router_id, key=id))

    prefix = f"routers/<str:router_id>/{key}"
    return [path(prefix, PartsView.as_view()), path(f"{prefix}/<str:id>", PartView.as_view())]


class NamedSecret(Spec):
    id: SecretName


class SecretValue(Spec):
    value: Annotated[str, Field(min_length=1, max_length=100_000, json_schema_extra={"writeOnly": True})]


class SecretsView(BuilderView):
    permission = "flows.view_secret"

    @operation("secrets_list", list_of(NamedSecret))
    def get(self, router_id: str) -> Any:
        """Names only. Nothing reads a value back."""
        return whole({"id": name} for name in SECTIONS["secrets"].export(find_router(router_id)))


class SecretView(BuilderView):
    permission = {"PUT": "flows.change_secret", "DELETE": "flows.delete_secret"}

    @operation("secrets_save", takes=SecretValue)
    def put(self, router_id: str, id: str, body: SecretValue) -> None:
        editing.save_secret(find_router(router_id), parsed(NamedSecret, {"id": id}).id, body.value)

    @operation("secrets_delete")
    def delete(self, router_id: str, id: str) -> None:
        editing.delete_part(get_object_or_404(Secret.objects.defer("value"), router=router_id, key=id))
