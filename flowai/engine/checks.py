"""What is checked when a flow is published, beyond the shape of each part."""

from collections.abc import Callable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any

from flowai.engine.actions.http import CallEndpoint
from flowai.engine.actions.redirects import RedirectToBot, ReturnToFlow
from flowai.engine.actions.tool import ExecuteTool
from flowai.engine.definition import AgentBlock, Block, FlowDefinition, HumanAttendanceBlock, StandardBlock
from flowai.engine.errors import missing_agent, missing_block, missing_endpoint, missing_flow, missing_tool
from flowai.engine.problems import Path, Problem, duplicates, objects_in, unknown
from flowai.engine.wording import Phrase

# Guessing what was meant compares the name with every block's, so it is done for the first few mistakes only.
_MAX_GUESSES = 20


def broken_ids(definition: Any) -> Iterator[Problem]:
    """Duplicate and dangling ids. It reads the flow as written, so that other mistakes do not hide these."""
    if not isinstance(definition, dict) or not isinstance(blocks := definition.get("blocks"), list):
        return
    yield from (problem.under("blocks") for problem in duplicates(blocks))
    for index, block in objects_in(blocks):
        for position, item in objects_in(block.get("content")):
            path: Path = ("blocks", index, "content", position, "options")
            yield from (problem.under(*path) for problem in duplicates(item.get("options")))
        for phase in ("inputActions", "outputActions"):
            yield from (problem.under("blocks", index, phase) for problem in duplicates(block.get(phase)))

    known = {str(block.get("id")) for _, block in objects_in(blocks)}
    references = _block_references(definition)
    named = ((path, str(name)) for path, name in references if type(name) in (str, int, float) and name != "")
    for count, (path, name) in enumerate(reference for reference in named if reference[1] not in known):
        cause = Phrase('There is no block "%(id)s".', id=name)
        yield Problem(path, unknown(name, known if count < _MAX_GUESSES else (), cause))


def _block_references(definition: dict[str, Any]) -> Iterator[tuple[Path, Any]]:
    for field in ("onboardingBlockId", "defaultExceptionBlockId"):
        yield (field,), definition.get(field)
    for index, branch in objects_in(definition.get("globalConditions")):
        yield ("globalConditions", index, "blockId"), branch.get("blockId")
    for index, block in objects_in(definition["blocks"]):
        yield ("blocks", index, "defaultOutput"), block.get("defaultOutput")
        for position, branch in objects_in(block.get("outputConditions")):
            yield ("blocks", index, "outputConditions", position, "blockId"), branch.get("blockId")


def warnings(
    definition: FlowDefinition, blocks_by_flow: Mapping[str, set[str]], exists: Callable[[str, str], bool]
) -> Iterator[Problem]:
    """What freezes at run time if it is reached. `exists` tells whether a section of the bot has an id."""
    for index, block in enumerate(definition.blocks):
        for path, cause in _outside_references(block, blocks_by_flow, exists):
            yield Problem(("blocks", index, *path), cause, is_warning=True)
    if cycle := _cycle_with_no_stop(definition):
        index = next(index for index, block in enumerate(definition.blocks) if block.id == cycle[0])
        cause = Phrase("These blocks can loop with no stop: %(blocks)s.", blocks=" → ".join(cycle[:20]))
        yield Problem(("blocks", index), cause, is_warning=True)


def _outside_references(
    block: Block, blocks_by_flow: Mapping[str, set[str]], exists: Callable[[str, str], bool]
) -> Iterator[tuple[Path, Phrase]]:
    if isinstance(block, AgentBlock) and not exists("agents", block.agent_id):
        yield ("agentId",), missing_agent(block.agent_id).cause
    if isinstance(block, HumanAttendanceBlock) and block.queue_id and not exists("queues", block.queue_id):
        yield ("queueId",), Phrase('This router has no queue "%(id)s".', id=block.queue_id)
    for phase, actions in (("inputActions", block.input_actions), ("outputActions", block.output_actions)):
        for index, action in enumerate(actions):
            match action:
                case RedirectToBot() if action.flow_id not in blocks_by_flow:
                    yield (phase, index, "flowId"), missing_flow(action.flow_id).cause
                case RedirectToBot() if action.block_id and action.block_id not in blocks_by_flow[action.flow_id]:
                    yield (phase, index, "blockId"), missing_block(action.flow_id, action.block_id).cause
                case CallEndpoint() if not exists("endpoints", action.endpoint_id):
                    yield (phase, index, "endpointId"), missing_endpoint(action.endpoint_id).cause
                case ExecuteTool() if not exists("tools", action.tool_id):
                    yield (phase, index, "toolId"), missing_tool(action.tool_id).cause


def _cycle_with_no_stop(definition: FlowDefinition) -> list[str]:
    fallback = definition.default_exception_block_id or definition.onboarding_block_id
    exits = {
        block.id: list(exits_of(block, fallback))
        for block in definition.blocks
        if isinstance(block, StandardBlock) and block.input is None and not _always_leaves_the_flow(block)
    }
    try:
        TopologicalSorter(exits).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def exits_of(block: Block, fallback: str) -> Iterator[str]:
    for branch in block.output_conditions:
        yield branch.block_id
        if not branch.conditions:
            return
    yield block.default_output or fallback


def _always_leaves_the_flow(block: Block) -> bool:
    actions = (*block.input_actions, *block.output_actions)
    return any(isinstance(action, RedirectToBot | ReturnToFlow) and not action.conditions for action in actions)
