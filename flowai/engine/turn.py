"""The engine's one entry: (session, event) → (session, messages, effects)."""

from dataclasses import dataclass

from flowai.engine import events, lifetime, stops, survey
from flowai.engine.answers import answer, input_of
from flowai.engine.bot import Bot
from flowai.engine.effects import Effect
from flowai.engine.errors import FlowError
from flowai.engine.freezing import freeze, place_to_retry
from flowai.engine.limits import META_WINDOW_MS
from flowai.engine.messages import Outbound
from flowai.engine.place import Place
from flowai.engine.run import Run
from flowai.engine.services import Services
from flowai.engine.session import Closing, Session
from flowai.engine.stay import endings, turns
from flowai.engine.trace import Step
from flowai.engine.walk import walk
from flowai.engine.wording import Phrase


@dataclass(frozen=True, slots=True)
class Turn:
    session: Session | None
    """None once the session has ended."""
    said: list[Outbound]
    effects: list[Effect]
    steps: list[Step]


async def run_turn(bot: Bot, session: Session, event: events.Event, services: Services) -> Turn:
    """Changes `session` in place: pass a copy, and keep it only by committing the turn."""
    run = Run(bot, session, event.id, services)
    await play(run, event)
    return Turn(None if run.has_ended else session, run.said, run.effects, run.steps)


async def play(run: Run, event: events.Event) -> None:
    try:
        if place := await _handle(run, event):
            await walk(run, place)
    except FlowError as error:
        freeze(run, error)


async def _handle(run: Run, event: events.Event) -> Place | None:
    """Applies the event, and returns where the flow goes on from, if it does."""
    session, frozen, stay = run.session, run.session.frozen_by_error, run.session.agent_state
    match event:
        case events.MessageReceived() if not event.message.is_passive:
            return await _receive(run, event)
        case events.TimerDue() if event.at == session.timer_at:
            run.is_timer = True
            if session.closing:
                return await _go_on_after(run, session.closing)
            return await (endings.leave(run, "inactivity") if stay else run.leave_current_block())
        case events.TicketQueued() if session.helpdesk and event.ticket_id == session.ticket_id:
            session.helpdesk.queue_id = event.queue_id
        case events.HumanSessionEnded() if session.helpdesk and event.ticket_id == session.ticket_id:
            return await _leave_person(run, event)
        case events.AgentSessionEnded() if stay and event.ticket_id == stay.ticket_id:
            return await endings.leave(run, event.end_reason, event.summary, event.jump_target)
        case events.ManualHandoff() if stay and event.ticket_id == stay.ticket_id:
            endings.hand_over(run, stay, queue_id=event.preset_queue_id, assignee_id=event.preset_user_id)
        case events.AgentStep() if stay and (event.ticket_id, event.step) == (stay.ticket_id, stay.step):
            return await turns.take_step(run, stay, event)
        case events.AgentFelt() if stay and event.ticket_id == stay.ticket_id:
            turns.take_sentiment(run, stay, event)
        case events.Unfreeze() if frozen and event.error_id == frozen.id:
            stops.release(run, "resumed")
            run.replace_variables(session.variables | event.variables)
            return await (run.jump(event.target) if event.target else place_to_retry(run, frozen))
        case events.EditVariables():
            run.replace_variables(session.variables | event.variables)
        case events.ContactEdited():
            session.update_contact(event.change.name, event.change.email, event.change.context)
        case events.Redirect():
            stops.release(run, "redirected")
            place = await run.jump(event.target)
            place.stage = "entry" if event.execute_on_entry else "parked"
            return place
        case events.EndSession() if event.error_id is None or (frozen and event.error_id == frozen.id):
            _end(run, "deleted")
        case events.RunCrashed() if session.mode != "human":
            raise FlowError(
                "internal", Phrase("FlowAI failed while running this step. The server's log has the cause.")
            )
        case events.ContactUnreachable() if _is_still_unreachable(session, event):
            _end(run, event.reason)
    return None


async def _receive(run: Run, event: events.MessageReceived) -> Place | None:
    session, message, now = run.session, event.message, run.tokens.now
    session.last_interaction_at, session.last_incoming_message_id = now, message.external_id
    session.meta_window_expires_at = max(session.meta_window_expires_at, min(message.sent_at, now) + META_WINDOW_MS)
    session.last_input, session.stays_since_message = message.text or session.last_input, 0
    run.tokens.input = input_of(message)
    run.tokens.of_event["message"] = message.details | {
        "id": message.external_id,
        "type": message.type,
        "text": message.text,
    }

    if session.closing:
        survey.take_answer(run, session.closing, message)
        return await _go_on_after(run, session.closing)
    if session.mode == "human":
        lifetime.renew_for_person(run)
        return None
    if session.agent_state:
        turns.hear(run, session.agent_state)
        return None
    if session.current_block_id is None:
        return await run.place_of(session.flow_id, None)
    await run.return_to_current_block()
    return answer(run, session.question, message) if session.question else Place(run.flow, run.block.id)


async def _leave_person(run: Run, event: events.HumanSessionEnded) -> Place | None:
    closing = Closing(
        ticket_id=event.ticket_id,
        ticket=event.ticket,
        jump_target=event.jump_target,
        was_frozen=run.session.frozen_by_error is not None,
        survey=event.survey,
    )
    stops.release(run, "ticketClosed")
    if not event.survey:
        return await _go_on_after(run, closing)
    run.tokens.of_event["ticket"] = event.ticket
    survey.ask(run, closing, event.survey)
    return None


async def _go_on_after(run: Run, closing: Closing) -> Place | None:
    session = run.session
    session.closing, run.tokens.input, run.tokens.of_event = None, None, {"ticket": closing.ticket}
    if closing.jump_target:
        return await run.jump(closing.jump_target)
    if closing.was_frozen:
        if session.flow_id not in run.bot.flow_versions:
            # The flow has been withdrawn. Freezing again would reopen the ticket for ever.
            return await run.place_of(run.bot.router.initial_flow_id, None)
        flow = await run.latest_flow(session.flow_id)
        return Place(flow, flow.exception_block_id)
    if session.current_block_id is None:
        # The session began on a ticket that had outlived an earlier one, so it has no flow to go back to.
        run.has_ended = True
        return None
    return await run.leave_current_block()


def _end(run: Run, reason: str) -> None:
    stops.release(run, reason)
    run.has_ended = True


def _is_still_unreachable(session: Session, event: events.ContactUnreachable) -> bool:
    """A refusal can be reported days late, after the contact has written again."""
    last_written_at = session.meta_window_expires_at - META_WINDOW_MS
    return event.message_created_at >= session.started_at and event.at >= last_written_at
