"""What a supervisor can do to a live session. Each command is checked now, and runs behind the session's messages."""

from django.http import Http404
from django.utils.translation import gettext as _

from flowai.base.errors import Refused
from flowai.base.language import localized
from flowai.engine import events
from flowai.engine.errors import FlowError, missing_block, missing_flow
from flowai.engine.session import FrozenError, JumpTarget, Session, Value, check_size
from flowai.flows.models import Flow
from sessions_app import commands
from sessions_app.store.sessions import get_session


def find_session(session_id: str) -> Session:
    if session := get_session(session_id):
        return session
    raise Http404(_("There is no such session. It may have ended or expired."))


def check_target(router_id: str, flow_id: str, block_id: str | None) -> JumpTarget:
    flow = Flow.objects.filter(router_id=router_id, id=flow_id).select_related("published").first()
    if not (flow and flow.published):
        raise _refusal(missing_flow(flow_id))
    if block_id and not any(str(block["id"]) == block_id for block in flow.published.definition["blocks"]):
        raise _refusal(missing_block(flow_id, block_id))
    return JumpTarget(flow_id=flow_id, block_id=block_id)


def edit_variables(session: Session, variables: dict[str, Value]) -> None:
    _check_variables(session, variables)
    commands.submit(session.chat_id, events.EditVariables(variables=variables, **commands.stamp()))


def redirect(session: Session, flow_id: str | None, block_id: str | None, execute_on_entry: bool = True) -> None:
    target = check_target(session.router_id, flow_id or session.flow_id, block_id)
    commands.submit(
        session.chat_id, events.Redirect(target=target, execute_on_entry=execute_on_entry, **commands.stamp())
    )


def resume(session: Session, flow_id: str | None, block_id: str | None, variables: dict[str, Value]) -> None:
    """Enters the block that is named, or else retries the step that failed."""
    frozen = _frozen_error(session)
    _check_variables(session, variables)
    is_retry = not block_id and flow_id in (None, session.flow_id)
    target = check_target(session.router_id, flow_id or session.flow_id, frozen.block_id if is_retry else block_id)
    event = events.Unfreeze(
        error_id=frozen.id, target=None if is_retry else target, variables=variables, **commands.stamp()
    )
    commands.submit(session.chat_id, event)


def delete_frozen(session: Session) -> None:
    commands.submit(session.chat_id, events.EndSession(error_id=_frozen_error(session).id, **commands.stamp()))


def _frozen_error(session: Session) -> FrozenError:
    if not session.frozen_by_error:
        raise Refused("notFrozen", _("This session is not frozen."))
    return session.frozen_by_error


def _check_variables(session: Session, variables: dict[str, Value]) -> None:
    try:
        check_size(session.variables | variables)
    except FlowError as error:
        raise _refusal(error) from None


def _refusal(error: FlowError) -> Refused:
    return Refused(error.kind, localized(error.cause))
