"""Where a session can and cannot go."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from flowai.engine.actions.redirects import RedirectToBot, ReturnToFlow
from flowai.engine.checks import exits_of
from flowai.engine.conditions import Branch, Condition
from flowai.engine.content import ChoiceContent
from flowai.engine.definition import Flow, FlowDefinition, StandardBlock
from flowai.engine.limits import MAX_REDIRECT_HOPS
from flowai.engine.problems import Problem, objects_in
from flowai.engine.wording import Phrase
from flowai.flows.checks.written import Written, actions_in

# Each redirect is followed by itself, so this is what keeps the whole check linear.
_MAX_POINTS_FOLLOWED = 300


def redirect_targets(flows: Iterable[Written]) -> dict[str, set[str]]:
    """For each flow that some redirect names, the blocks that it names."""
    targets = defaultdict(set)
    for flow in flows:
        for _, action in actions_in(flow, "redirectToBot"):
            targets[str(action.get("flowId"))].add(str(action.get("blockId")))
    return dict(targets)


def unreachable_blocks(flow: Written, redirected_to: set[str]) -> Iterator[Problem]:
    blocks = list(objects_in(flow.get("blocks")))
    exits = {
        str(block.get("id")): [block.get("defaultOutput"), *_targets(block.get("outputConditions"))]
        for _, block in blocks
    }
    pending = [flow.get("onboardingBlockId"), flow.get("defaultExceptionBlockId"), *redirected_to]
    pending += _targets(flow.get("globalConditions"))
    while pending:
        pending += exits.pop(str(pending.pop()), ())
    for index, block in blocks:
        if str(block.get("id")) in exits:
            yield Problem(("blocks", index), Phrase("No path leads to this block."))


def _targets(branches: object) -> list[object]:
    return [branch.get("blockId") for _, branch in objects_in(branches)]


def returns_to_nowhere(flow: Written) -> Iterator[Problem]:
    """For a flow that no redirect names."""
    for path, _ in actions_in(flow, "returnToFlow"):
        yield Problem(path, Phrase("Nothing redirects to this flow, so there is nowhere to return to."))


def options_to_nowhere(definition: FlowDefinition) -> Iterator[Problem]:
    """In a menu whose other options are connected, and which has no other way on."""
    conditions = (condition for branch in definition.global_conditions for condition in branch.conditions)
    global_words = {value for condition in conditions for value in condition.values}
    for index, block in enumerate(definition.blocks):
        if not (isinstance(block, StandardBlock) and block.input) or block.default_output or block.output_actions:
            continue
        options = {o.id: o for item in block.content if isinstance(item, ChoiceContent) for o in item.options}
        tested = [_picks_tested(branch) for branch in block.output_conditions]
        if tested and all(ids and ids <= options.keys() for ids in tested):
            connected = set[str]().union(*tested)
            for id, option in options.items():
                if id not in connected and id not in global_words:
                    cause = Phrase('The option "%(title)s" leads to no block.', title=option.title or id)
                    yield Problem(("blocks", index), cause)


def _picks_tested(branch: Branch) -> set[str]:
    match branch.conditions:
        case [Condition(source="{{input}}", comparison="equals", values=values)]:
            return set(values)
    return set()


class _Point(NamedTuple):
    flow_id: str
    block_id: str
    stage: str = "inputActions"
    hops: int = 0
    origins: tuple[tuple[str, str], ...] = ()


_STOP = _Point("", "")


def doomed_redirects(flow: Flow, flows: Mapping[str, Flow]) -> Iterator[Problem]:
    for index, block in enumerate(flow.definition.blocks):
        for stage, actions in (("inputActions", block.input_actions), ("outputActions", block.output_actions)):
            position = next((at for at, action in enumerate(actions) if isinstance(action, RedirectToBot)), None)
            if position is not None and _must_overflow(_Point(flow.id, block.id, stage), flows):
                cause = Phrase(
                    "Every path from here makes more than %(limit)s redirects with no stop, and freezes.",
                    limit=MAX_REDIRECT_HOPS,
                )
                yield Problem(("blocks", index, stage, position), cause)


def _must_overflow(start: _Point, flows: Mapping[str, Flow]) -> bool:
    pending, seen = [start], {start}
    while pending:
        if (point := pending.pop()).hops > MAX_REDIRECT_HOPS:
            continue
        following = set(_next_points(point, flows))
        if _STOP in following or len(seen) > _MAX_POINTS_FOLLOWED:
            return False
        pending += following - seen
        seen |= following
    return any(point.hops > MAX_REDIRECT_HOPS for point in seen)


def _next_points(point: _Point, flows: Mapping[str, Flow]) -> Iterator[_Point]:
    flow = flows[point.flow_id]
    if not (block := flow.blocks.get(point.block_id)):
        yield _STOP
        return
    if point.stage == "exits":
        for block_id in exits_of(block, flow.exception_block_id):
            yield point._replace(block_id=block_id, stage="inputActions")
        return
    for action in block.input_actions if point.stage == "inputActions" else block.output_actions:
        if isinstance(action, RedirectToBot):
            if not (target := flows.get(action.flow_id)) or not action.execute_on_entry:
                yield _STOP
                return
            block_id = action.block_id or target.definition.onboarding_block_id
            yield _Point(target.id, block_id, hops=point.hops + 1, origins=(*point.origins, (flow.id, block.id)))
        elif isinstance(action, ReturnToFlow):
            if not point.origins:
                yield _STOP
                return
            yield _Point(*point.origins[-1], "exits", point.hops, point.origins[:-1])
        else:
            continue
        if not action.conditions:
            return
    if point.stage == "outputActions":
        yield point._replace(stage="exits")
    else:
        goes_on = isinstance(block, StandardBlock) and block.input is None
        yield point._replace(stage="outputActions") if goes_on else _STOP
