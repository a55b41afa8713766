from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from flowai.engine.bot import Bot
from flowai.engine.definition import Flow, FlowDefinition
from flowai.flows.botfile.exporting import export_router
from flowai.flows.botfile.section import SECTIONS
from flowai.flows.botfile.validation import BotFile
from flowai.flows.catalog import bot_from
from flowai.flows.models import Router

# What the engine and the checks read. Others, such as a knowledge base, are too large to fetch at every edit.
_NEEDED = ("secrets", "endpoints", "tools", "queues", "agents", "channels")


@dataclass(frozen=True)
class Cast:
    """A router with one definition of each flow, published or not. A flow's id stands for its version's."""

    base: Bot
    flows: Mapping[str, Flow]

    @cached_property
    def bot(self) -> Bot:
        return replace(self.base, flow_versions={id: id for id in self.flows})

    def playing(self, flows: Mapping[str, Flow]) -> "Cast":
        return Cast(self.base, {**self.flows, **flows})

    def with_secrets(self, secrets: Mapping[str, str | None]) -> "Cast":
        """Only a rehearsal that makes real requests needs the real values."""
        known = {name: value for name, value in secrets.items() if value is not None}
        return Cast(replace(self.base, secrets=self.base.secrets | known), self.flows)


def role(id: str, name: str | None, definition: FlowDefinition) -> Flow:
    return Flow(id, name or id, id, definition)


def cast_of_file(file: BotFile) -> Cast:
    sections = {
        key: SECTIONS[key].adapter.dump_python(value, mode="json", by_alias=True, exclude_unset=True)
        for key, value in file.sections.items()
        if key in _NEEDED
    }
    sections["queues"] = sections.get("queues") or [{"id": "default"}]
    flows = {spec.id: role(spec.id, spec.name, spec.definition) for spec in file.sections["flows"] if spec.definition}
    return Cast(_bot(file.router.as_written(), sections), flows)


def published_cast(router: Router) -> Cast:
    published = router.flows.filter(published__isnull=False).values_list("id", "name", "published__definition")
    flows = {id: role(id, name, FlowDefinition.model_validate(written)) for id, name, written in published}
    return Cast(stored_bot(router), flows)


def stored_bot(router: Router) -> Bot:
    sections = {key: section.export(router) for key, section in SECTIONS.items() if key in _NEEDED}
    return _bot(export_router(router), sections)


def _bot(router: dict[str, Any], sections: dict[str, Any]) -> Bot:
    stand_ins = {name: f"stand-in-for-{name}" for name in sections.get("secrets", ())}
    return bot_from(sections | {"router": router, "flows": {}, "secrets": stand_ins})
