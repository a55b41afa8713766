"""Freezing a session whose flow cannot go on, and finding where to retry."""

from collections.abc import Sequence

from flowai.engine import stops
from flowai.engine.actions import Action
from flowai.engine.actions.base import DEFAULT_RUNTIME_ERROR_MESSAGE, MAX_CAUSE_CHARS
from flowai.engine.definition import Block
from flowai.engine.effects import OpenTicket, RecordError
from flowai.engine.errors import FlowError
from flowai.engine.place import Place
from flowai.engine.run import Run
from flowai.engine.session import FrozenError, Phase, Retry
from flowai.engine.stay import transcript


def _actions_of(block: Block, phase: Phase) -> Sequence[Action]:
    return {"inputActions": block.input_actions, "outputActions": block.output_actions}.get(phase, ())


def freeze(run: Run, error: FlowError) -> None:
    session, index = run.session, run.index
    actions = _actions_of(run.block, run.phase) if run.phase.endswith("Actions") else ()
    action = actions[index] if actions else None
    summary = transcript.digest(session.agent_state, run.locale) if session.agent_state else ""
    stops.release(run, "frozen")
    session.stays_since_message = 0
    session.current_block_id, session.current_block_entered_at = run.tokens.block_id, run.tokens.now
    session.frozen_by_error = frozen = FrozenError(
        id=run.services.new_id(),
        message=run.shown(error.cause.render(run.locale), MAX_CAUSE_CHARS),
        block_id=run.tokens.block_id or "",
        phase=run.phase,
        occurred_at=run.services.now(),
        retry=Retry(
            index=index,
            action_key=action.fingerprint() if action else None,
            previous_action_key=actions[index - 1].fingerprint() if action and index else None,
            input=run.tokens.input,
            tokens=run.tokens.of_event,
            options=run.options,
        ),
    )
    run.say(DEFAULT_RUNTIME_ERROR_MESSAGE.render(run.locale) if error.apology is None else error.apology)
    run.effects.append(
        RecordError(
            error_id=frozen.id,
            flow_id=session.flow_id,
            flow_version_id=session.flow_version_id,
            block_id=frozen.block_id,
            phase=frozen.phase,
            kind=error.kind,
            message=frozen.message,
            action_index=index if action else None,
            action_type=action.type if action else "",
            action_id=(action.id or "") if action else "",
            line=error.line,
            http_status=error.http_status,
            http_response=error.http_response or "",
        )
    )
    ticket = OpenTicket(ticket_id=run.services.new_id(), kind="human", summary=summary, error_id=frozen.id)
    stops.hand_to_person(run, ticket)


async def place_to_retry(run: Run, frozen: FrozenError) -> Place:
    """The step that failed, in the flow's latest version, with the input that the contact had given."""
    retry = frozen.retry
    run.tokens.input, run.tokens.of_event, run.options = retry.input, retry.tokens, retry.options
    place = await run.place_of(run.session.flow_id, frozen.block_id)
    if frozen.phase != "navigation" and frozen.phase != "agent":
        place.stage = frozen.phase
        place.index = _index_after_edits(retry, _actions_of(place.flow.blocks[place.block_id], frozen.phase))
    return place


def _index_after_edits(retry: Retry, actions: Sequence[Action]) -> int:
    """The fix may have moved, changed or removed the failed action, and those before it must not run twice."""
    keys = [action.fingerprint() for action in actions]
    for key, offset in ((retry.action_key, 0), (retry.previous_action_key, 1)):
        if matches := [index + offset for index, candidate in enumerate(keys) if candidate == key]:
            return min(matches, key=lambda index: abs(index - retry.index))
    return retry.index
