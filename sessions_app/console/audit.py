"""Who changed a session, how it stood before, and how after."""

from typing import Any

import msgspec

from flowai.base.text import without_nul
from flowai.engine import events
from flowai.engine.bot import Bot
from flowai.engine.effects import RecordError
from flowai.engine.session import Session
from flowai.engine.trace import Visited
from sessions_app.console.models import Repair, SessionChange
from sessions_app.console.redaction import redacted
from sessions_app.console.traces import decode_steps
from sessions_app.history.entries import Entry
from sessions_app.history.hooks import after_writing

Command = events.EditVariables | events.Redirect | events.Unfreeze | events.EndSession
Action = SessionChange.Action

_MOVES = ('{"kind":"unfreeze"', '{"kind":"redirect"')


def record(bot: Bot, session: Session, event: Command, user: Any, repair: Repair | None) -> None:
    """Of the variables it keeps those that change, or all those of a session that is ended."""
    edits = getattr(event, "variables", {})
    frozen = session.frozen_by_error
    place = {"flowId": session.flow_id, "blockId": session.current_block_id, "error": frozen and frozen.message}
    before = {name: session.variables.get(name) for name in edits}
    after: dict[str, Any] | None = place | {"variables": redacted(bot, edits)}
    match event:
        case events.EndSession():
            action, before, after = Action.DELETE, session.variables, None
        case events.EditVariables():
            action = Action.EDIT
        case _:
            is_redirect = isinstance(event, events.Redirect)
            action = Action.REDIRECT if is_redirect else Action.RESUME if event.target else Action.RETRY
            target = {"flowId": event.target.flow_id, "blockId": event.target.block_id} if event.target else {}
            after = place | target | {"error": None, "variables": redacted(bot, edits)}
    SessionChange.objects.create(
        id=event.id,
        chat_id=session.chat_id,
        session_id=session.contact_identity,
        username=user.get_username() if user else "",
        action=action,
        repair=repair,
        before=storable_json(place | {"variables": redacted(bot, before)}),
        after=storable_json(after),
    )


@after_writing
def note_arrivals(entries: list[Entry], statuses: object) -> None:
    """Adds where the run that a change started came to rest, and its error if it froze."""
    runs = {e.trace.event_id: (e.trace, e.effects) for e in entries if e.trace and e.trace.event.startswith(_MOVES)}
    if not runs:
        return
    changes = list(SessionChange.objects.filter(id__in=runs))
    for change in changes:
        trace, effects = runs[str(change.id)]
        last = next(step for step in reversed(decode_steps(trace.steps)) if isinstance(step, Visited))
        error = next((effect.message for effect in effects if isinstance(effect, RecordError)), None)
        reached = {"reachedFlowId": last.flow_id, "reachedBlockId": last.block_id, "error": error}
        change.after = (change.after or {}) | reached
    SessionChange.objects.bulk_create(changes, update_conflicts=True, unique_fields=["id"], update_fields=["after"])


def storable_json(data: Any) -> Any:
    return msgspec.json.decode(without_nul(msgspec.json.encode(data).decode()))
