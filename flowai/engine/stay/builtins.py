"""The built-in tools that act on the session itself. The agent worker has already checked their arguments."""

from typing import Any

from flowai.engine.effects import CountAgentUsage
from flowai.engine.place import Place
from flowai.engine.run import Run
from flowai.engine.session import AgentLink, AgentMessage, AgentState
from flowai.engine.stay import endings, transcript
from flowai.engine.templates import as_json, from_json

END, TO_HUMAN, TO_AGENT, RETURN = "endAgentSession", "transferToHuman", "transferToAgent", "returnToOrchestrator"
SAVE = "saveVariable"
MOVES = frozenset({END, TO_HUMAN, TO_AGENT, RETURN})
NAMES = MOVES | {SAVE}

_MAX_CHAIN = 50


def skeleton(agent_id: str, max_messages: int | None) -> dict[str, Any]:
    """A `configSnapshot` that the agent worker has yet to fill."""
    blank = {"systemPrompt": "", "model": "", "provider": "", "guardrails": []}
    return {"agentId": agent_id, **blank, "maxMessages": max_messages}


def error_output(problem: str) -> str:
    return as_json({"error": problem})


async def call(run: Run, state: AgentState, message: AgentMessage) -> Place | None:
    given = from_json(message.arguments)
    if message.name == END and (state.held or state.messages[-1].role == "user"):
        message.output = error_output("Not ended: the contact has written again.")
        return None
    if message.name in (END, TO_HUMAN):
        run.say(message.content)
        endings.count_turn(run, state)
        if message.name == END:
            return await endings.leave(run, "completed", given.get("summary", ""))
        endings.hand_over(run, state, given.get("reason", ""), given.get("summary", ""), queue_id=given.get("queueId"))
    elif message.name == SAVE:
        run.set_variable(given["name"], given["value"])
        message.output = as_json({"saved": given["name"]})
    else:
        _transfer(run, state, message, given)
    return None


def _transfer(run: Run, state: AgentState, message: AgentMessage, given: dict[str, Any]) -> None:
    if message.name == TO_AGENT:
        link = AgentLink(agent_id=given["agentId"], return_to_parent=given.get("returnToOrchestrator", False))
        state.agent_chain = [*state.agent_chain, link][-_MAX_CHAIN:]
        state.agent_chain[0].return_to_parent = False
    else:
        state.agent_chain.pop()
    agent_id, leaving = state.agent_chain[-1].agent_id, state.config_snapshot
    snapshots = state.earlier_snapshots | {state.active_agent_id: leaving}
    state.active_agent_id = agent_id
    state.config_snapshot = snapshots.pop(agent_id, skeleton(agent_id, leaving["maxMessages"]))
    state.earlier_snapshots = snapshots
    # The next agent has guardrails of its own, and may be on a provider that cannot read this one's state.
    state.previous_response_id, state.is_screened, state.has_spoken = None, False, False
    for earlier in state.messages:
        earlier.reasoning = []
    message.output = as_json({"nowInCharge": agent_id})
    for overtaken in transcript.waiting_calls(state):
        overtaken.output = error_output("Not run: the conversation had already been passed on.")
    run.effects.append(CountAgentUsage.of(state))
