"""How a stay ends: back to the flow, or on to a person."""

from flowai.engine import stops
from flowai.engine.effects import CountAgentUsage, OpenTicket
from flowai.engine.place import Place
from flowai.engine.run import Run
from flowai.engine.session import AgentState, JumpTarget
from flowai.engine.stay import transcript
from flowai.engine.trace import Dismissed

_MAX_TRACED_SUMMARY_CHARS = 2_000


async def leave(run: Run, reason: str, summary: str = "", target: JumpTarget | None = None) -> Place:
    stops.release(run, reason)
    run.phase, run.tokens.of_event["agent"] = "navigation", {"endReason": reason, "summary": summary}
    place = await (run.jump(target) if target else run.leave_current_block())
    variables = run.session.variables.items()
    shown = {name: run.bot.redact(value) if isinstance(value, str) else value for name, value in variables}
    run.steps.append(Dismissed(reason, run.shown(summary, _MAX_TRACED_SUMMARY_CHARS), shown))
    return place


def hand_over(
    run: Run, state: AgentState, *notes: str, queue_id: str | None = None, assignee_id: int | None = None
) -> None:
    summary = transcript.digest(state, run.locale, *notes)
    stops.release(run, "handoff")
    ticket = OpenTicket(
        ticket_id=run.services.new_id(), kind="human", queue_id=queue_id, assignee_id=assignee_id, summary=summary
    )
    stops.hand_to_person(run, ticket)


def count_turn(run: Run, state: AgentState) -> None:
    state.turn_count += 1
    state.latency_ms = run.tokens.now - state.asked_at
    run.effects.append(CountAgentUsage.of(state, turns=1, latency_ms=state.latency_ms))
