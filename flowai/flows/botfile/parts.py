"""The sections that belong to this app: flows, endpoints, tools and secrets."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import Field

from flowai.engine import bot
from flowai.engine.checks import broken_ids
from flowai.engine.definition import FlowDefinition
from flowai.engine.errors import missing_endpoint
from flowai.engine.problems import Problem, duplicates, objects_in
from flowai.engine.spec import Id, Name, Spec
from flowai.engine.wording import Phrase
from flowai.flows.botfile.section import Load, Section, fill_field, no_stored_value
from flowai.flows.models import Endpoint, Flow, Router, Secret, Tool
from flowai.flows.publishing import publish


class FlowSpec(Spec):
    id: Id
    name: Name | None = None
    definition: FlowDefinition


class Flows(Section):
    key, shape = "flows", Annotated[list[FlowSpec], Field(min_length=1)]

    def check(self, written: Any, document: dict[str, Any]) -> Iterator[Problem]:
        yield from duplicates(written)
        for index, flow in objects_in(written):
            yield from (problem.under(index, "definition") for problem in broken_ids(flow.get("definition")))

    def save(self, load: Load, value: Any) -> Iterator[Problem]:
        for index, spec in enumerate(value):
            flow, _ = Flow.objects.get_or_create(id=spec.id, defaults={"router": load.router})
            if flow.router_id != load.router.id:
                cause = Phrase('The router "%(router)s" already has a flow with this id.', router=flow.router_id)
                yield Problem((index, "id"), cause)
            elif version := publish(flow, spec.name or spec.id, spec.definition, load.user):
                load.notes.append(
                    Phrase('Published "%(id)s" as version %(number)s.', id=flow.id, number=version.number)
                )
        left_out = load.router.flows.filter(published__isnull=False).exclude(id__in=[spec.id for spec in value])
        load.notes += (Phrase('Withdrew the flow "%(id)s", which the file no longer has.', id=f.id) for f in left_out)
        left_out.update(published=None)

    def export(self, router: Router) -> Any:
        flows = router.flows.filter(published__isnull=False).values("id", "name", "published__definition")
        return [
            # Through the schema, because PostgreSQL does not keep the order of an object's fields.
            FlowSpec(id=flow["id"], name=flow["name"], definition=flow["published__definition"]).as_written()
            for flow in flows
        ]

    def snapshot(self, router: Router) -> Any:
        return dict(router.flows.filter(published__isnull=False).values_list("id", "published_id"))


class StoredSpecs(Section):
    """A list whose items are stored as they are written, one row each."""

    model: Any
    spec: type[Spec]

    def save(self, load: Load, value: Any) -> Iterator[Problem]:
        if value is not None:
            left_out = self.model.objects.filter(router=load.router).exclude(key__in=[spec.id for spec in value])
            load.notes += (removed(self.key, row.key) for row in left_out)
            left_out.delete()
            rows = [self.model(router=load.router, key=spec.id, spec=spec.as_written()) for spec in value]
            self.model.objects.bulk_create(
                rows, update_conflicts=True, unique_fields=["router", "key"], update_fields=["spec"]
            )
        yield from ()

    def export(self, router: Router) -> Any:
        specs = self.model.objects.filter(router=router).order_by("id").values_list("spec", flat=True)
        return [self.spec.model_validate(spec).as_written() for spec in specs]


def removed(section: str, key: str) -> Phrase:
    return Phrase('Removed "%(id)s" from %(section)s, since the file no longer has it.', id=key, section=section)


class Endpoints(StoredSpecs):
    key, shape, model, spec = "endpoints", list[bot.Endpoint], Endpoint, bot.Endpoint


class Tools(StoredSpecs):
    key, shape, model, spec = "tools", list[bot.Tool], Tool, bot.Tool

    def save(self, load: Load, value: Any) -> Iterator[Problem]:
        yield from super().save(load, value)
        endpoints = set(Endpoint.objects.filter(router=load.router).values_list("key", flat=True))
        # A file that leaves the tools out can still remove an endpoint from under one.
        for index, tool in enumerate(value or self.adapter.validate_python(self.export(load.router))):
            if tool.endpoint_id and tool.endpoint_id not in endpoints:
                yield Problem((index, "endpointId"), missing_endpoint(tool.endpoint_id).cause)


class Secrets(Section):
    """Null keeps the stored value, so an exported file loads back whole."""

    key = "secrets"
    shape = dict[
        Annotated[str, Field(pattern=r"^[\w-]{1,200}$")], Annotated[str, Field(coerce_numbers_to_str=True)] | None
    ]

    def fill(self, written: Any, environment: Mapping[str, str]) -> Iterator[Problem]:
        for name in written if isinstance(written, dict) else ():
            yield from fill_field(written, name, environment)

    def save(self, load: Load, value: Any) -> Iterator[Problem]:
        if value is None:
            return
        stored = set(Secret.objects.filter(router=load.router).values_list("key", flat=True))
        load.notes += (removed(self.key, name) for name in sorted(stored - value.keys()))
        Secret.objects.filter(router=load.router).exclude(key__in=value).delete()
        for name, secret in value.items():
            if secret is not None:
                Secret.objects.update_or_create(router=load.router, key=name, defaults={"value": secret})
            elif name not in stored:
                yield Problem((name,), no_stored_value())

    def export(self, router: Router) -> Any:
        return dict.fromkeys(Secret.objects.filter(router=router).order_by("key").values_list("key", flat=True))

    def snapshot(self, router: Router) -> Any:
        return dict(Secret.objects.filter(router=router).values_list("key", "value"))
