"""The ways a run comes to rest: at an input, parked or with a person."""

from flowai.engine import lifetime
from flowai.engine.definition import Input
from flowai.engine.effects import CloseTicket, CountAgentUsage, OpenTicket, ResolveError
from flowai.engine.run import Run
from flowai.engine.session import Helpdesk, Named, Question, Stop


def _rest_here(run: Run) -> None:
    run.session.current_block_id, run.session.current_block_entered_at = run.block.id, run.tokens.now


def note_stop(run: Run) -> Stop:
    _rest_here(run)
    stop = Stop(flow=Named(id=run.flow.id, name=run.flow.name), block=Named(id=run.block.id, name=run.block.name))
    run.session.last_stop = stop
    return stop


def park(run: Run) -> None:
    _rest_here(run)
    lifetime.renew(run, lifetime.flow_timeout_ms(run))


def wait_for_input(run: Run, input: Input) -> None:
    session, stop = run.session, note_stop(run)
    session.current_flow, session.current_block = stop.flow, stop.block
    if not stop.block.name.startswith("#"):
        session.session_history = [stop, *session.session_history][: run.flow.definition.settings.session_history_limit]
    session.question = Question(options=run.options, input=run.tokens.input)
    keep_waiting(run, input)


def keep_waiting(run: Run, input: Input) -> None:
    lifetime.renew(run, lifetime.flow_timeout_ms(run), input.timeout_ms)


def hand_to_person(run: Run, ticket: OpenTicket) -> None:
    run.session.mode, run.session.helpdesk = "human", Helpdesk(ticket_id=ticket.ticket_id, queue_id=ticket.queue_id)
    run.effects.append(ticket)
    lifetime.renew_for_person(run)


def release(run: Run, reason: str) -> None:
    """Takes the session back to mode `flow` from whatever held it, closing its ticket and resolving its error."""
    session = run.session
    if session.frozen_by_error:
        run.effects.append(ResolveError(error_id=session.frozen_by_error.id, resolution=reason))
    if session.agent_state:
        run.effects.append(CountAgentUsage.of(session.agent_state, end_reason=reason))
    if ticket_id := session.ticket_id:
        run.effects.append(CloseTicket(ticket_id=ticket_id, reason=reason))
    session.mode, session.closing = "flow", None
    session.helpdesk = session.agent_state = session.frozen_by_error = session.question = session.timer_at = None
