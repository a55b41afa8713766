"""How a stay begins, and how each of its turns goes."""

from typing import Any

from flowai.engine import events, lifetime, stops
from flowai.engine.definition import AgentBlock
from flowai.engine.effects import CountAgentUsage, OpenTicket, PromptAgent
from flowai.engine.errors import FlowError, missing_agent
from flowai.engine.limits import (
    MAX_MODEL_CALLS_PER_TURN,
    MAX_SILENCE_ON_TIMERS_MS,
    MAX_STAYS_PER_MESSAGE,
    MAX_TRANSCRIPT_CHARS,
)
from flowai.engine.messages import Typing
from flowai.engine.place import Place
from flowai.engine.run import Run
from flowai.engine.session import AgentLink, AgentMessage, AgentState, Sentiment
from flowai.engine.stay import builtins, endings, transcript
from flowai.engine.templates import as_json
from flowai.engine.wording import Phrase

_MAX_SENTIMENTS = 100
# Past both, a contact who keeps writing no longer puts their own answer off.
OVERDUE_MS, OVERDUE_MESSAGES = 8_000, 5


def enter(run: Run, block: AgentBlock) -> None:
    run.phase, session = "agent", run.session
    if not any(agent["id"] == block.agent_id for agent in run.bot.sections.get("agents", ())):
        raise missing_agent(block.agent_id)
    if _has_talked_alone_for_too_long(run):
        run.has_ended = True
        return
    stops.note_stop(run)
    session.mode, session.expiry_timeout = "agent", block.input_timeout or lifetime.flow_timeout_ms(run)
    session.agent_state = state = AgentState(
        active_agent_id=block.agent_id,
        agent_chain=[AgentLink(agent_id=block.agent_id, return_to_parent=False)],
        messages=[],
        contact_context_snapshot=as_json(session.profile.context) if session.profile.context else "",
        config_snapshot=builtins.skeleton(block.agent_id, block.max_messages),
        turn_count=0,
        ticket_id=run.services.new_id(),
    )
    run.effects += [OpenTicket(ticket_id=state.ticket_id, kind="ai"), CountAgentUsage.of(state)]
    _hold_message(run, state)
    _ask_model(run, state)


def _has_talked_alone_for_too_long(run: Run) -> bool:
    """An agent answers on entry, so a flow that leads back to one would pay for a model for ever."""
    session = run.session
    session.stays_since_message += 1
    is_looping = session.stays_since_message > MAX_STAYS_PER_MESSAGE
    if run.is_timer:
        return is_looping or run.tokens.now - session.last_interaction_at > MAX_SILENCE_ON_TIMERS_MS
    if is_looping:
        cause = Phrase("A loop: more than %(limit)s agent blocks with no new message.", limit=MAX_STAYS_PER_MESSAGE)
        raise FlowError("loop", cause)
    return False


def hear(run: Run, state: AgentState) -> None:
    """The contact has written. That overtakes the model's answer, unless it is overdue. A tool is left to finish."""
    _hold_message(run, state)
    if transcript.waiting_calls(state):
        _take_held(run, state)
    elif not _is_overdue(run, state):
        _ask_model(run, state, after_pause=True)


def _is_overdue(run: Run, state: AgentState) -> bool:
    has_waited = state.waiting_since is not None and run.tokens.now - state.waiting_since >= OVERDUE_MS
    return has_waited and sum(message.is_unanswered for message in state.messages) >= OVERDUE_MESSAGES


def _hold_message(run: Run, state: AgentState) -> None:
    text = _words_of(run.tokens.of_event.get("message")) or run.session.last_input or "[no text]"
    heard = AgentMessage(role="user", content=transcript.clipped(text), is_unanswered=True)
    state.held = transcript.newest([*state.held, heard], MAX_TRANSCRIPT_CHARS)


def _take_held(run: Run, state: AgentState) -> None:
    if state.held:
        state.asked_at, state.is_screened, state.has_spoken = run.tokens.now, False, False
        state.waiting_since = state.waiting_since or run.tokens.now
        state.messages, state.held = state.messages + state.held, []


def _words_of(message: dict[str, Any] | None) -> str:
    if not message:
        return ""
    if message["type"] == "location":
        return f"[location {message.get('latitude')},{message.get('longitude')}] {message['text']}".strip()
    is_spelt_out = message["text"] and message["type"] not in ("image", "video", "document")
    return message["text"] if is_spelt_out else f"[{message['type']}] {message['text']}".strip()


def _ask_model(run: Run, state: AgentState, *, after_pause: bool = False) -> None:
    if state.model_calls >= MAX_MODEL_CALLS_PER_TURN:
        cause = Phrase("The model was called %(limit)s times and gave no answer.", limit=MAX_MODEL_CALLS_PER_TURN)
        raise FlowError("agentLoop", cause)
    _take_held(run, state)
    state.messages = transcript.newest(state.messages, MAX_TRANSCRIPT_CHARS)
    run.said.append(Typing(duration_ms=0))
    _ask_for_step(run, state, after_pause=after_pause)


def _ask_for_step(run: Run, state: AgentState, *, after_pause: bool = False) -> None:
    state.step += 1
    written_at = run.tokens.now if after_pause else None
    run.effects.append(PromptAgent(ticket_id=state.ticket_id, step=state.step, written_at=written_at))
    lifetime.hold_while_thinking(run)


async def take_step(run: Run, state: AgentState, event: events.AgentStep) -> Place | None:
    run.phase = "agent"
    if event.config:
        state.config_snapshot = event.config | {"maxMessages": state.config_snapshot["maxMessages"]}
    match event:
        case events.AgentReplied():
            _take_reply(run, state, event)
            if state.has_spoken and not any(message.role == "tool" for message in event.messages):
                return await _finish_turn(run, state)
        case events.AgentToolRan():
            transcript.waiting_calls(state)[0].output = event.output
            kept = {name: value for name, value in run.session.variables.items() if name not in event.removed}
            run.replace_variables(kept | event.variables)
        case events.AgentGuarded():
            return await _obey_guardrail(run, state, event)
        case events.AgentFailed():
            await run.return_to_current_block()
            raise FlowError(event.error_kind, Phrase("%(text)s", text=event.cause), http_status=event.http_status)
    return await _go_on(run, state)


def _take_reply(run: Run, state: AgentState, reply: events.AgentReplied) -> None:
    state.model_calls, state.is_screened = state.model_calls + 1, True
    if reply.messages:
        # A model may ask for several things at once, and leaving must not cut the others short.
        state.messages += sorted(reply.messages, key=lambda message: message.name in builtins.MOVES)
        state.previous_response_id = reply.messages[0].response_id
    state.has_spoken = state.has_spoken or bool(reply.answer)
    run.say(reply.answer)
    if calls := sum(message.role == "tool" for message in reply.messages):
        run.effects.append(CountAgentUsage.of(state, tool_calls=calls))


async def _go_on(run: Run, state: AgentState) -> Place | None:
    while calls := transcript.waiting_calls(state):
        if calls[0].name not in builtins.NAMES:
            _ask_for_step(run, state)
            return None
        place = await builtins.call(run, state, calls[0])
        if run.session.agent_state is None:
            return place
    _ask_model(run, state)
    return None


async def _obey_guardrail(run: Run, state: AgentState, event: events.AgentGuarded) -> Place | None:
    run.effects.append(CountAgentUsage.of(state, guardrail_hits=1))
    run.say(event.message)
    if event.blocks_input:
        for message in state.messages:
            if message.is_unanswered:
                message.guardrail = event.guardrail
    state.messages.append(AgentMessage(role="assistant", content=event.message, guardrail=event.guardrail))
    note = Phrase('Stopped by the guardrail "%(name)s".', name=event.guardrail).render(run.locale)
    match event.action:
        case "end":
            return await endings.leave(run, "guardrail", note)
        case "handoff":
            endings.hand_over(run, state, note, queue_id=event.queue_id)
            return None
    return await _finish_turn(run, state)


async def _finish_turn(run: Run, state: AgentState) -> Place | None:
    endings.count_turn(run, state)
    for message in state.messages:
        message.is_unanswered = False
    # A result that is offered again must not pass for the next step's.
    state.step += 1
    state.model_calls, state.has_spoken, state.waiting_since = 0, False, None
    if (limit := state.config_snapshot["maxMessages"]) and state.turn_count >= limit:
        return await endings.leave(run, "maxMessages")
    if state.config_snapshot.get("sentiment", {}).get("mode") == "perRound":
        run.effects.append(PromptAgent(ticket_id=state.ticket_id, step=state.step, rated_turn=state.turn_count))
    if state.held:
        _ask_model(run, state, after_pause=True)
    else:
        lifetime.renew(run, run.session.expiry_timeout, run.session.expiry_timeout)
    return None


def take_sentiment(run: Run, state: AgentState, event: events.AgentFelt) -> None:
    state.sentiment = Sentiment(label=event.label, score=event.score, turn=event.turn)
    state.sentiment_history = [*state.sentiment_history, state.sentiment][-_MAX_SENTIMENTS:]
    if event.handoff_message is not None:
        run.say(event.handoff_message)
        endings.hand_over(run, state, Phrase("The contact seems upset.").render(run.locale), queue_id=event.queue_id)
