from collections.abc import Iterator, Mapping
from typing import Literal

from pydantic import ValidationError

from flowai.base.language import localized
from flowai.engine import checks
from flowai.engine.definition import FlowDefinition
from flowai.engine.problems import Problem, objects_in, problems_in
from flowai.flows.botfile.validation import BotFile
from flowai.flows.checks import routes
from flowai.flows.checks.channels import degraded_content
from flowai.flows.checks.scripts import broken_scripts
from flowai.flows.checks.variables import Variables
from flowai.flows.checks.written import Written, block_ids
from flowai.flows.rehearsal.cast import Cast
from flowai.flows.shapes import Shape


class Finding(Shape):
    severity: Literal["error", "warning"]
    flow_id: str
    block_id: str | None
    path: str
    at: list[str | int]
    message: str


def pinned(problem: Problem, severity: Literal["error", "warning"], flow_id: str, written: Written) -> Finding:
    at = list(problem.path)
    block = written["blocks"][at[1]] if at[:1] == ["blocks"] and at[1:] else {}
    return Finding(
        severity=severity,
        flow_id=flow_id,
        block_id=block.get("id"),
        path=problem.json_path(),
        at=at,
        message=localized(problem.cause),
    )


def parse(written: Written) -> tuple[FlowDefinition | None, list[Problem]]:
    """The definition, if every part has the right shape, and all that stops it from being published."""
    errors = list(checks.broken_ids(written))
    try:
        return FlowDefinition.model_validate(written), errors
    except ValidationError as error:
        return None, problems_in(error) + errors


class Inspector:
    """`written` has every flow of the router. The cast has those among them that parse."""

    def __init__(self, cast: Cast, written: Mapping[str, Written]) -> None:
        self._cast, self._written, bot = cast, written, cast.bot
        self._blocks = {id: block_ids(flow) for id, flow in written.items()}
        self._targets = routes.redirect_targets(written.values())
        self._variables = Variables(bot, written.values())
        self._ids = {key: {item.get("id") for _, item in objects_in(items)} for key, items in bot.sections.items()}
        self._ids |= {"tools": set(bot.tools), "endpoints": set(bot.endpoints)}

    def warnings(self, flow_id: str) -> Iterator[Problem]:
        written = self._written[flow_id]
        if flow := self._cast.flows.get(flow_id):
            yield from checks.warnings(flow.definition, self._blocks, lambda key, id: id in self._ids.get(key, ()))
            yield from routes.doomed_redirects(flow, self._cast.flows)
            yield from routes.options_to_nowhere(flow.definition)
            yield from degraded_content(flow.definition, self._cast.bot)
        yield from broken_scripts(written, self._cast.bot)
        yield from self._variables.never_set(written)
        yield from routes.unreachable_blocks(written, self._targets.get(flow_id, set()))
        if flow_id not in self._targets:
            yield from routes.returns_to_nowhere(written)


def file_warnings(file: BotFile, cast: Cast) -> list[Problem]:
    inspector = Inspector(cast, {id: flow.definition.as_written() for id, flow in cast.flows.items()})
    return [
        problem.under("flows", index, "definition")
        for index, spec in enumerate(file.sections["flows"])
        if spec.definition
        for problem in inspector.warnings(spec.id)
    ]
