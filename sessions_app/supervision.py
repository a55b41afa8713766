"""What a supervisor can do to a live session. Each command is checked and audited now, and runs behind its messages."""

from typing import Any

from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext as _

from flowai.base.errors import Refused
from flowai.base.language import localized
from flowai.engine import events
from flowai.engine.bot import Bot
from flowai.engine.errors import FlowError, missing_block, missing_flow
from flowai.engine.session import FrozenError, JumpTarget, Session, Value, check_size
from sessions_app import commands
from sessions_app.console import audit
from sessions_app.console.bots import current_bot, latest_flow
from sessions_app.console.models import Repair
from sessions_app.console.redaction import without_masked
from sessions_app.store.sessions import get_session


def find_session(session_id: str) -> Session:
    if session := get_session(session_id):
        return session
    raise Http404(_("There is no such session. It may have ended or expired."))


def check_target(router_id: str, flow_id: str, block_id: str | None) -> JumpTarget:
    return _target(current_bot(router_id), flow_id, block_id)


def edit_variables(session: Session, variables: dict[str, Value], user: Any) -> None:
    bot = current_bot(session.router_id)
    if edits := _checked_edits(bot, session, variables):
        _order(bot, session, events.EditVariables(variables=edits, **commands.stamp()), user)


def redirect(session: Session, flow_id: str | None, block_id: str | None, execute_on_entry: bool, user: Any) -> None:
    bot = current_bot(session.router_id)
    target = _target(bot, flow_id or session.flow_id, block_id)
    _order(bot, session, events.Redirect(target=target, execute_on_entry=execute_on_entry, **commands.stamp()), user)


def end(session: Session, user: Any) -> None:
    _order(current_bot(session.router_id), session, events.EndSession(**commands.stamp()), user)


def plan_resume(
    bot: Bot, session: Session, flow_id: str | None, block_id: str | None, variables: dict[str, Value]
) -> events.Unfreeze:
    """The event that enters the block that is named, or else retries the step that failed."""
    frozen, edits = _frozen_error(session), _checked_edits(bot, session, variables)
    is_retry = not block_id and (not flow_id or flow_id == session.flow_id)
    target = _target(bot, flow_id or session.flow_id, frozen.block_id if is_retry else block_id)
    return events.Unfreeze(error_id=frozen.id, target=None if is_retry else target, variables=edits, **commands.stamp())


def resume(
    session: Session,
    flow_id: str | None,
    block_id: str | None,
    variables: dict[str, Value],
    user: Any,
    repair: Repair | None = None,
) -> None:
    bot = current_bot(session.router_id)
    _order(bot, session, plan_resume(bot, session, flow_id, block_id, variables), user, repair)


def delete_frozen(session: Session, user: Any, repair: Repair | None = None) -> None:
    event = events.EndSession(error_id=_frozen_error(session).id, **commands.stamp())
    _order(current_bot(session.router_id), session, event, user, repair)


def _order(bot: Bot, session: Session, event: audit.Command, user: Any, repair: Repair | None = None) -> None:
    with transaction.atomic(savepoint=False):
        audit.record(bot, session, event, user, repair)
        commands.submit(session.chat_id, event)


def _target(bot: Bot, flow_id: str, block_id: str | None) -> JumpTarget:
    if not (flow := latest_flow(bot, flow_id)):
        raise _refusal(missing_flow(flow_id))
    if block_id and block_id not in flow.blocks:
        raise _refusal(missing_block(flow_id, block_id))
    return JumpTarget(flow_id=flow_id, block_id=block_id)


def _frozen_error(session: Session) -> FrozenError:
    if not session.frozen_by_error:
        raise Refused("notFrozen", _("This session is not frozen."))
    return session.frozen_by_error


def _checked_edits(bot: Bot, session: Session, variables: dict[str, Value]) -> dict[str, Value]:
    edits = without_masked(bot, session.variables, variables)
    try:
        check_size(session.variables | edits)
    except FlowError as error:
        raise _refusal(error) from None
    return edits


def _refusal(error: FlowError) -> Refused:
    return Refused(error.kind, localized(error.cause))
