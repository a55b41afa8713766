"""The sections that belong to this app: flows, endpoints, tools and secrets."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Self

from django.db.models import F
from django.utils.translation import gettext
from pydantic import Field, model_validator

from flowai.engine import bot
from flowai.engine.checks import broken_ids
from flowai.engine.definition import FlowDefinition
from flowai.engine.errors import missing_endpoint
from flowai.engine.problems import Problem, duplicates, objects_in
from flowai.engine.spec import Id, Invalid, Name, Spec
from flowai.engine.wording import Phrase
from flowai.flows.botfile.section import Load, Section, fill_field, no_stored_value
from flowai.flows.drafts import Draft, set_draft
from flowai.flows.models import Endpoint, Flow, FlowTest, Router, Secret, Tool
from flowai.flows.publishing import publish
from flowai.flows.rehearsal import script

SecretName = Annotated[str, Field(pattern=r"^[\w-]{1,200}$")]


class FlowSpec(Spec):
    id: Id
    name: Name | None = None
    definition: FlowDefinition | None = None
    draft: Draft | None = None

    @model_validator(mode="after")
    def _has_a_definition(self) -> Self:
        if not (self.definition or self.draft):
            raise Invalid(Phrase("This field is required."), "definition")
        return self


class Flows(Section):
    key, shape = "flows", Annotated[list[FlowSpec], Field(min_length=1)]

    def check(self, written: Any, document: dict[str, Any]) -> Iterator[Problem]:
        yield from duplicates(written)
        for index, flow in objects_in(written):
            yield from (problem.under(index, "definition") for problem in broken_ids(flow.get("definition")))

    def save(self, load: Load, value: Any) -> Iterator[Problem]:
        if value is None:
            return
        for index, spec in enumerate(value):
            defaults = {"router": load.router, "name": spec.name or spec.id}
            flow, _ = Flow.objects.select_for_update(no_key=True).get_or_create(id=spec.id, defaults=defaults)
            if flow.router_id == load.router.id:
                load.notes += _save_flow(flow, spec, load.user)
            else:
                cause = Phrase('The router "%(router)s" already has a flow with this id.', router=flow.router_id)
                yield Problem((index, "id"), cause)
        left_out = load.router.flows.filter(published__isnull=False).exclude(id__in=[spec.id for spec in value])
        load.notes += (Phrase('Withdrew the flow "%(id)s", which the file no longer has.', id=f.id) for f in left_out)
        left_out.update(published=None)

    def export(self, router: Router) -> Any:
        rows = router.flows.in_use().values("id", "name", "draft", definition=F("published__definition"))
        # Through the schema, because PostgreSQL does not keep the order of an object's fields.
        return [FlowSpec.model_validate({key: v for key, v in row.items() if v}).as_written() for row in rows]

    def snapshot(self, router: Router) -> Any:
        return dict(router.flows.filter(published__isnull=False).values_list("id", "published_id"))


def _save_flow(flow: Flow, spec: FlowSpec, user: Any) -> Iterator[Phrase]:
    version = spec.definition and publish(flow, spec.name or spec.id, spec.definition, user)
    draft = spec.draft and spec.draft.model_dump()
    if version:
        yield Phrase('Published "%(id)s" as version %(number)s.', id=flow.id, number=version.number)
    if draft and flow.draft is None:
        set_draft(flow, draft)
    elif flow.draft not in (None, draft) and (version or draft):
        yield Phrase('Kept the draft that "%(id)s" has in the builder.', id=flow.id)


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

    def reason_to_keep(self, part: Any) -> str | None:
        callers = Tool.objects.filter(router=part.router_id, spec__endpointId=part.key)
        if isinstance(part, Endpoint) and (tool := callers.first()):
            return gettext('The tool "%(id)s" calls this endpoint.') % {"id": tool.key}
        return None


class Tests(StoredSpecs):
    key, shape, model, spec = "tests", list[script.FlowTest], FlowTest, script.FlowTest

    def snapshot(self, router: Router) -> Any:
        return None


class Secrets(Section):
    """Null keeps the stored value, so an exported file loads back whole."""

    key = "secrets"
    shape = dict[SecretName, Annotated[str, Field(coerce_numbers_to_str=True)] | None]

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
