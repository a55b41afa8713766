from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from flowai.engine.problems import Problem
from flowai.engine.spec import Spec
from flowai.engine.wording import Phrase
from flowai.flows.botfile.section import Load, Section
from flowai.flows.models import Router
from flowai.operations.models import MAX_RETENTION_DAYS, Retention

# Strict, or YAML's `true` would mean one day.
Days = Annotated[int, Field(ge=1, le=MAX_RETENTION_DAYS, strict=True)]


class RetentionSpec(Spec):
    messages_days: Days | None = None
    files_days: Days | None = None
    traces_days: Days | None = None
    tickets_days: Days | None = None
    errors_days: Days | None = None
    contacts_days: Days | None = None


class RetentionSection(Section):
    key, shape = "retention", RetentionSpec

    def save(self, load: Load, value: Any) -> Iterator[Problem]:
        if value is None or value.model_dump(by_alias=True, exclude_none=True) == self.export(load.router):
            return
        # Whoever may load a bot file must not thereby be able to delete its history.
        if load.user and not load.user.has_perm("operations.change_retention"):
            yield Problem((), Phrase("Only an administrator can change how long things are kept."))
        else:
            Retention.objects.update_or_create(router=load.router, defaults=value.model_dump())

    def export(self, router: Router) -> Any:
        stored = Retention.objects.filter(router=router).first() or Retention()
        days = {field.alias: getattr(stored, name) for name, field in RetentionSpec.model_fields.items()}
        return {name: value for name, value in days.items() if value}
