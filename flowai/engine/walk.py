"""Walks from block to block until the run stops."""

from collections.abc import Sequence

from flowai.engine import stops
from flowai.engine.actions import Action
from flowai.engine.definition import AgentBlock, EndAttendanceBlock, HumanAttendanceBlock, StandardBlock
from flowai.engine.effects import OpenTicket
from flowai.engine.errors import FlowError
from flowai.engine.limits import MAX_BLOCKS_PER_RUN
from flowai.engine.messages import Choice
from flowai.engine.place import Place
from flowai.engine.run import Run
from flowai.engine.stay import turns
from flowai.engine.trace import Left
from flowai.engine.wording import Phrase


async def walk(run: Run, start: Place) -> None:
    run.session.question = None
    place: Place | None = start
    while place:
        if place.stage == "entry":
            _enter(run, place)
        elif not run.stands_at(place):
            run.move_to(place.flow, place.block_id)
        place = await _advance(run, place)


def say_content(run: Run, start: int = 0) -> None:
    run.phase = "content"
    for index, item in enumerate(run.block.content[start:], start):
        run.index = index
        if message := item.render(run.tokens):
            run.said.append(message)
            if isinstance(message, Choice):
                # A typed position means the list that was shown last.
                run.options = message.options + run.options
    run.index = len(run.block.content)


def _enter(run: Run, place: Place) -> None:
    run.phase = "navigation"
    if run.blocks_entered == MAX_BLOCKS_PER_RUN:
        run.said.clear()
        raise FlowError("loop", Phrase("A loop: more than %(limit)s blocks with no stop.", limit=MAX_BLOCKS_PER_RUN))
    run.blocks_entered += 1
    run.move_to(place.flow, place.block_id)
    run.options = []
    stop = run.session.last_stop
    if stop and (stop.flow.id, stop.block.id) != (place.flow.id, place.block_id):
        run.session.previous_block = stop.block


async def _advance(run: Run, place: Place) -> Place | None:
    flow, block = run.flow, run.block
    match place.stage:
        case "parked":
            stops.park(run)
            return None
        case "entry" | "inputActions":
            run.phase = "inputActions"
            return await _act(run, block.input_actions, place.index) or Place(flow, block.id, "content")
        case "content":
            say_content(run, place.index)
            return None if _stops(run) else Place(flow, block.id, "outputActions")
        case "outputActions":
            run.phase = "outputActions"
            return await _act(run, block.output_actions, place.index) or Place(flow, block.id, "outputConditions")
        case "outputConditions":
            run.phase, run.index = "outputConditions", 0
            return _choose_exit(run)


async def _act(run: Run, actions: Sequence[Action], start: int) -> Place | None:
    for index, action in enumerate(actions[start:], start):
        run.index = index
        if place := await action.attempt(run):
            return place
    return None


def _stops(run: Run) -> bool:
    match block := run.block:
        case StandardBlock():
            if block.input is None:
                return False
            stops.wait_for_input(run, block.input)
        case HumanAttendanceBlock():
            stops.note_stop(run)
            ticket = OpenTicket(
                ticket_id=run.services.new_id(),
                kind="human",
                queue_id=block.queue_id,
                priority=block.priority,
                tags=[tag for tag in map(run.render, block.tags) if tag.strip()],
            )
            stops.hand_to_person(run, ticket)
        case AgentBlock():
            turns.enter(run, block)
        case EndAttendanceBlock():
            run.has_ended = True
    return True


def _choose_exit(run: Run) -> Place | None:
    block = run.block
    if (index := run.first_branch(block.output_conditions)) is not None:
        exit = Left("condition", block.output_conditions[index].block_id, index)
    elif block.default_output:
        exit = Left("default", block.default_output)
    elif isinstance(block, EndAttendanceBlock):
        # Reached by returning to an end block that lent the session on its way out.
        run.has_ended = True
        return None
    else:
        return run.to_exception_block()
    run.steps.append(exit)
    return Place(run.flow, exit.block_id)
