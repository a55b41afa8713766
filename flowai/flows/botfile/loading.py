from dataclasses import dataclass
from typing import Any

from flowai.engine.problems import Problem
from flowai.engine.wording import Phrase
from flowai.flows.botfile.errors import InvalidBotFile
from flowai.flows.botfile.section import SECTIONS, Load
from flowai.flows.botfile.validation import BotFile
from flowai.flows.mirror import changing
from flowai.flows.models import Router


@dataclass(frozen=True)
class Loaded:
    router: Router
    is_new: bool
    notes: list[Phrase]
    warnings: list[Problem]


def load(file: BotFile, user: Any = None) -> Loaded:
    """Stores the file and publishes its flows, all or nothing. Workers see it by the time this returns."""
    spec = file.router
    with changing(spec.id):
        fields = spec.model_dump(exclude={"id"}) | {"name": spec.name or spec.id}
        router, is_new = Router.objects.update_or_create(id=spec.id, defaults=fields)
        load = Load(router, user)
        problems = [
            problem.under(key)
            for key, section in SECTIONS.items()
            for problem in section.save(load, file.sections.get(key))
        ]
        if problems:
            raise InvalidBotFile(*problems)
        stored = {key: section.export(router) for key, section in SECTIONS.items() if key != "flows"}
    return Loaded(router, is_new, load.notes, file.warnings(stored))
