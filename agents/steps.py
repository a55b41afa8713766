"""Takes one step of a turn: a call to the model, or to a tool. Its result is an event for the engine."""

from collections.abc import Iterator
from hashlib import sha256
from typing import Any

import msgspec

from agents import configs, guardrails, knowledge, prompting, providers, toolbox
from agents.budgets import Account
from agents.formatting import for_channel
from agents.masking import Masker
from agents.model import FILTERED, Clients, Model, Spent
from agents.providers import ModelFault
from agents.replies import Item, Reply
from agents.specs import Check
from flowai.base.database import in_thread
from flowai.base.ids import new_id
from flowai.base.outages import OUTAGES, report_outage
from flowai.engine import events
from flowai.engine.actions.tool import run_tool
from flowai.engine.bot import Bot
from flowai.engine.calls import CallFailed
from flowai.engine.errors import FlowError, missing_tool
from flowai.engine.run import Run
from flowai.engine.services import Services
from flowai.engine.session import AgentMessage, AgentState, Session
from flowai.engine.stay import builtins, transcript
from flowai.engine.templates import as_json, as_text, from_json
from sessions_app.commands import stamp

MAX_CALLS_PER_REPLY = 20


class Step:
    def __init__(self, bot: Bot, session: Session, state: AgentState, services: Services, clients: Clients) -> None:
        self.bot, self.session, self.state, self._clients = bot, session, state, clients
        # Named after the step, so that a tool call that is redone has the same Idempotency-Key.
        self.run = Run(bot, session, f"{state.ticket_id} {state.step}", services)
        self.spent = Spent()
        self._new_config: configs.Snapshot | None = None

    async def fill_config(self, generation: str) -> None:
        if not configs.is_filled(self.state.config_snapshot):
            self._new_config = await configs.cached_snapshot(self.bot, self.state.active_agent_id, generation)

    def model(self) -> Model:
        agent = configs.agent_in(self._new_config or self.state.config_snapshot)
        # What one agent of the stay hides, a transfer must not give away.
        kinds = guardrails.masked_kinds([agent, *map(configs.agent_in, self.state.earlier_snapshots.values())])
        connection = providers.connection_to(agent.provider, self.bot.sections.get("providers", []))
        account = Account.of(self.bot.router, agent.id, self.session)
        return Model(agent, self._clients, connection, Masker(kinds, self.state.ticket_id), account, self.spent)

    async def take(self) -> events.AgentStep:
        if calls := transcript.waiting_calls(self.state):
            return await self._call_tool(calls[0])
        try:
            return await self._ask(self.model())
        except ModelFault as fault:
            if fault.code == FILTERED:
                return self._guarded(Check(type="contentFilter"), blocks_input=True)
            raise

    def failure(self, fault: ModelFault) -> events.AgentFailed:
        cause = fault.cause.render(self.run.locale)
        return events.AgentFailed(error_kind=fault.kind, cause=cause, http_status=fault.http_status, **self._names())

    def _names(self) -> dict[str, Any]:
        return stamp() | {"ticket_id": self.state.ticket_id, "step": self.state.step, "config": self._new_config}

    async def _ask(self, model: Model) -> events.AgentStep:
        if budget := await guardrails.spent_budget(model):
            return self._guarded(budget, blocks_input=not self.state.is_screened)
        if not self.state.is_screened:
            heard = "\n".join(message.content for message in self.state.messages if message.is_unanswered)
            if rule := await guardrails.broken_by(model, "input", heard):
                return self._guarded(rule, blocks_input=True)

        tools = toolbox.offered(self.bot, model.agent, self.state)
        messages = list(self._messages_in(await self._request(model, tools), model.masker, tools))
        to_be_said = "\n\n".join(m.content for m in messages if m.content and (m.is_answer or m.role == "tool"))
        if rule := await guardrails.broken_by(model, "output", to_be_said):
            return self._guarded(rule, blocks_input=False)
        answer = "\n\n".join(message.content for message in messages if message.is_answer)
        return events.AgentReplied(messages=messages, answer=for_channel(answer, self.session.source), **self._names())

    async def _request(self, model: Model, tools: dict[str, toolbox.Definition]) -> Reply:
        agent, state = model.agent, self.state
        try:
            instructions = prompting.instructions(agent, self.run.tokens, state.contact_context_snapshot, model.masker)
        except FlowError as error:
            raise ModelFault(error.kind, error.cause) from None
        whole = prompting.whole_input(agent, state)
        fields = {
            "tools": list(tools.values()),
            "store": agent.chain_responses,
            "temperature": agent.temperature,
            "reasoning": agent.reasoning_effort and {"effort": agent.reasoning_effort},
            "safety_identifier": sha256(self.session.contact_id.encode()).hexdigest(),
        }
        if agent.chain_responses and (news := prompting.input_since_last_response(state)):
            # The reply may use a placeholder from the part that is not sent again.
            for item in whole:
                model.hidden(item)
            try:
                return await model.respond(
                    instructions, news, previous_response_id=state.previous_response_id, **fields
                )
            except ModelFault as fault:
                # The provider has forgotten the chain, or never kept it. Ours is the transcript that counts.
                if fault.http_status not in (400, 404):
                    raise
        return await model.respond(instructions, whole, **fields)

    def _messages_in(self, reply: Reply, masker: Masker, tools: dict[str, Any]) -> Iterator[AgentMessage]:
        reasoning: list[dict[str, Any]] = []
        response_id, calls = reply.id or new_id(), 0
        for item in reply.output or ():
            if item.type == "reasoning" and item.encrypted_content:
                # Without its summary, which is prose that no mask has been over.
                kept: dict[str, Any] = {"id": item.id, "summary": [], "encrypted_content": item.encrypted_content}
                reasoning.append({"type": "reasoning", **kept})
                continue
            if item.type == "message" and item.text:
                text = transcript.clipped(masker.restore_for_reading(item.text))
                message = AgentMessage(role="assistant", content=text, phase=item.phase)
            elif item.type == "function_call" and (calls := calls + 1) <= MAX_CALLS_PER_REPLY:
                message = self._checked_call(item, masker, tools)
            else:
                continue
            message.agent_id, message.response_id = self.state.active_agent_id, response_id
            message.reasoning, reasoning = reasoning, []
            yield message

    def _checked_call(self, item: Item, masker: Masker, tools: dict[str, Any]) -> AgentMessage:
        call = AgentMessage(role="tool", call_id=item.call_id or item.id or new_id(), name=item.name or "unnamed")
        try:
            given = msgspec.json.decode(as_text(item.arguments).strip() or "{}")
            arguments = masker.restore(given)
        except (msgspec.DecodeError, RecursionError):
            arguments = None
        if call.name in toolbox.BUILT_IN and isinstance(arguments, dict):
            # Models write null for an argument that they mean to leave out.
            arguments = {name: value for name, value in arguments.items() if value is not None}
        # Some servers parse the history, and would refuse it for ever over one call that is not JSON.
        call.arguments = as_json(arguments if isinstance(arguments, dict) else {})
        if problem := toolbox.problem_with(tools, call.name, arguments):
            call.output = builtins.error_output(transcript.clipped(problem))
        elif call.name in (builtins.END, builtins.TO_HUMAN):
            call.content = for_channel(masker.restore_for_reading(given.get("message") or ""), self.session.source)
        return call

    def _guarded(self, rule: Check, *, blocks_input: bool) -> events.AgentGuarded:
        message = self.worded(rule.message, rule.action)
        fields: dict[str, Any] = {"guardrail": rule.name or rule.type, "action": rule.action, "queue_id": rule.queue_id}
        return events.AgentGuarded(message=message, blocks_input=blocks_input, **fields, **self._names())

    def worded(self, template: str | None, action: str) -> str:
        return self.run.render(template or "").strip() or guardrails.DEFAULT_MESSAGES[action].render(self.run.locale)

    async def _call_tool(self, call: AgentMessage) -> events.AgentToolRan:
        before = self.session.variables
        try:
            output = await self._output_of(call.name, msgspec.json.decode(call.arguments))
        except (FlowError, CallFailed) as error:
            output = builtins.error_output(f"{error.cause} {getattr(error, 'http_response', None) or ''}".strip())
        # Rewritten without escapes, which cost tokens and, once the JSON is clipped, would slip past the mask.
        if (parsed := from_json(output := self.bot.redact(output))) is not None:
            output = as_json(parsed)
        after = self.session.variables
        return events.AgentToolRan(
            output=transcript.clipped(output),
            variables={name: value for name, value in after.items() if name not in before or before[name] != value},
            removed=[name for name in before if name not in after],
            **self._names(),
        )

    async def _output_of(self, name: str, arguments: dict[str, Any]) -> str:
        if name == toolbox.SEARCH:
            try:
                return as_json(await in_thread(knowledge.search, self.bot.router, arguments["query"]))
            except OUTAGES as error:
                report_outage("Searching articles", error)
                return builtins.error_output("The articles cannot be searched right now.")
        if not (tool := self.bot.tools.get(name)):
            raise missing_tool(name)
        return as_text(await run_tool(self.run, tool, arguments)) or "null"
