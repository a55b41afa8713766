from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from flowai.engine.bot import RouterSpec
from flowai.engine.problems import Problem
from flowai.engine.wording import Phrase
from flowai.flows.botfile.errors import InvalidBotFile
from flowai.flows.botfile.section import SECTIONS, Load
from flowai.flows.botfile.validation import BotFile
from flowai.flows.checks.findings import file_warnings
from flowai.flows.mirror import changing
from flowai.flows.models import Router
from flowai.flows.rehearsal.cast import Cast, published_cast
from flowai.flows.rehearsal.testing import run_tests
from flowai.flows.workspace import stored_tests


@dataclass(frozen=True)
class Loaded:
    router: Router
    is_new: bool
    notes: list[Phrase]
    warnings: list[Problem]


def load(file: BotFile, user: Any = None, override_tests: bool = False) -> Loaded:
    """Stores the file and publishes its flows, all or nothing. Workers see it by the time this returns."""
    spec = file.router
    with changing(spec.id):
        # Not `update_or_create`, whose lock would hold up every new contact until the tests have run.
        router, is_new = Router.objects.get_or_create(id=spec.id, defaults=router_fields(spec))
        Router.objects.filter(id=spec.id).update(**router_fields(spec))
        router.refresh_from_db()
        load = Load(router, user)
        save_sections(load, file.sections)
        cast = published_cast(router)
        if not override_tests and (failures := list(_failing_tests(router, cast))):
            raise InvalidBotFile(*failures)
    return Loaded(router, is_new, load.notes, file_warnings(file, cast))


def router_fields(spec: RouterSpec) -> dict[str, Any]:
    return spec.model_dump(exclude={"id"}) | {"name": spec.name or spec.id}


def save_sections(load: Load, values: Mapping[str, Any]) -> None:
    problems = [
        problem.under(key) for key, section in SECTIONS.items() for problem in section.save(load, values.get(key))
    ]
    if problems:
        raise InvalidBotFile(*problems)


def _failing_tests(router: Router, cast: Cast) -> Iterator[Problem]:
    for index, verdict in enumerate(run_tests(cast, stored_tests(router))):
        if failure := verdict.failure:
            cause = Phrase('The test "%(name)s" fails. %(cause)s', name=verdict.name, cause=failure.message)
            yield Problem(("tests", index, "steps", failure.step), cause)
