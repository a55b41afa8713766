from collections.abc import Collection
from functools import cached_property

from flowai.engine.problems import Problem
from flowai.flows.botfile.errors import InvalidBotFile
from flowai.flows.botfile.section import SECTIONS
from flowai.flows.checks.findings import Finding, Inspector, parse, pinned
from flowai.flows.checks.written import Written
from flowai.flows.models import Router
from flowai.flows.rehearsal.cast import Cast, role, stored_bot
from flowai.flows.rehearsal.script import FlowTest


class Workspace:
    """A router as it would be if its drafts were published: all of them, or those of `drafted`."""

    def __init__(self, router: Router, drafted: Collection[str] | None = None) -> None:
        self.router = router
        self.flows = {flow.id: flow for flow in router.flows.in_use().select_related("published")}
        self.drafted = [
            flow for flow in self.flows.values() if flow.draft is not None and (drafted is None or flow.id in drafted)
        ]
        self.written: dict[str, Written] = {
            id: flow.published.definition for id, flow in self.flows.items() if flow.published
        } | {flow.id: flow.working_definition for flow in self.drafted}

    @cached_property
    def _parsed(self) -> tuple[Cast, dict[str, list[Problem]]]:
        flows, errors = {}, {}
        for id, written in self.written.items():
            definition, errors[id] = parse(written)
            if definition:
                flows[id] = role(id, self.flows[id].name, definition)
        return Cast(stored_bot(self.router), flows), errors

    def cast(self) -> Cast:
        """Raises `InvalidBotFile` while a draft has errors."""
        cast, errors = self._parsed
        if problems := [problem.under("flows", id) for id, found in errors.items() for problem in found]:
            raise InvalidBotFile(*problems)
        return cast

    def findings(self, flow_ids: Collection[str]) -> list[Finding]:
        cast, errors = self._parsed
        inspector = Inspector(cast, self.written)
        found = [pinned(error, "error", id, self.written[id]) for id in flow_ids for error in errors[id]]
        return found + [
            pinned(warning, "warning", id, self.written[id]) for id in flow_ids for warning in inspector.warnings(id)
        ]


def stored_tests(router: Router) -> list[FlowTest]:
    return SECTIONS["tests"].adapter.validate_python(SECTIONS["tests"].export(router))
