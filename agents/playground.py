"""A conversation with one agent, on the real engine, model and tools. It has no contact and opens no ticket."""

from contextlib import aclosing, suppress
from typing import Annotated, Any

import msgspec
from pydantic import Field

from agents import sentiment
from agents.consulting import consult
from agents.model import Clients
from agents.providers import ModelFault
from agents.steps import Step
from agents.supervision import shown_messages
from flowai.base import redis
from flowai.base.clock import now_ms
from flowai.base.ids import new_id
from flowai.engine.bot import Bot
from flowai.engine.definition import Flow, FlowDefinition
from flowai.engine.effects import CountAgentUsage, Effect, OpenTicket, PromptAgent, RecordError
from flowai.engine.events import MessageReceived
from flowai.engine.limits import HOUR_MS
from flowai.engine.messages import Inbound, Sender
from flowai.engine.session import Profile, Session, Value
from flowai.engine.spec import Id, Spec
from flowai.engine.starting import Acquaintance, new_session
from flowai.engine.turn import run_turn
from flowai.flows.catalog import Catalog
from flowai.flows.rehearsal.cast import Cast, role
from flowai.flows.services import RealServices
from flowai.flows.shapes import Shape
from sessions_app.commands import stamp
from sessions_app.store.sessions import decode_session

_NAME = "playground"


class PlaygroundMessage(Spec):
    text: Annotated[str, Field(min_length=1, max_length=4_096)]
    conversation_id: Id | None = None
    """Without one, or after an hour's silence, a new conversation starts."""
    contact_name: Annotated[str, Field(max_length=200)] = ""
    variables: dict[str, Value] = {}
    """What a flow would have set before the agent."""


class PlaygroundTurn(Shape):
    conversation_id: str
    messages: list[dict[str, Any]]
    """The whole transcript, as in `agentState.messages`."""
    variables: dict[str, Value]
    tokens: int
    latency_ms: int
    sentiment: dict[str, Any] | None
    end_reason: str | None
    detail: str
    """The error that froze the session, or the summary that an attendant would get."""


def talk(user_id: int, router_id: str, agent_id: str, message: PlaygroundMessage) -> PlaygroundTurn:
    conversation_id = message.conversation_id or new_id()
    key = f"playground:{user_id}/{router_id}/{agent_id}/{conversation_id}"
    stored = redis.client().get(key)

    async def play(clients: Clients) -> tuple[Session, PlaygroundTurn]:
        catalog = Catalog()
        await catalog.catch_up()
        flow = _flow_around(agent_id)
        bot = Cast(catalog.bot(router_id), {flow.id: flow}).bot
        session = decode_session(stored) if stored else _new_session(bot, conversation_id, message)

        async def find_flow(version_id: str) -> Flow:
            return flow

        async with aclosing(RealServices(find_flow)) as services:
            turn = _Turn(bot, session, services, clients, catalog.generation)
            return session, await turn.play(conversation_id, message.text)

    session, turn = consult(play)
    if session.agent_state:
        redis.client().set(key, msgspec.json.encode(session), px=HOUR_MS)
    else:
        redis.client().delete(key)
    return turn


def _flow_around(agent_id: str) -> Flow:
    blocks = [{"id": "agent", "type": "agent", "agentId": agent_id, "defaultOutput": "end"}, {"id": "end", "input": {}}]
    return role(_NAME, None, FlowDefinition.model_validate({"onboardingBlockId": "agent", "blocks": blocks}))


def _new_session(bot: Bot, conversation_id: str, message: PlaygroundMessage) -> Session:
    who = Acquaintance(
        contact_id=_NAME, chat_id=f"{_NAME}-{conversation_id}", name=message.contact_name, profile=Profile()
    )
    session = new_session(bot, _NAME, "webchat", 0, who, now_ms())
    session.flow_id, session.variables = _NAME, dict(message.variables)
    return session


class _Turn:
    """Stands in for the flow worker and the agent worker at once. A fault is shown, not retried."""

    def __init__(self, bot: Bot, session: Session, services: RealServices, clients: Clients, generation: str) -> None:
        self._bot, self._session, self._services, self._clients = bot, session, services, clients
        self._generation, self._tokens = generation, 0
        self._effects: list[Effect] = []

    async def play(self, conversation_id: str, text: str) -> PlaygroundTurn:
        started_at = now_ms()
        message = Inbound(external_id=new_id(), type="text", sent_at=started_at, text=text)
        await self._apply(MessageReceived(channel_id=0, sender=Sender(), message=message, **stamp()))
        state = self._session.agent_state
        # The list grows as the turn goes on.
        for effect in self._effects:
            if isinstance(effect, PromptAgent):
                await self._take_step(effect)
        endings = [effect.end_reason for effect in self._effects if isinstance(effect, CountAgentUsage)]
        errors = [effect.message for effect in self._effects if isinstance(effect, RecordError)]
        summaries = [effect.summary for effect in self._effects if isinstance(effect, OpenTicket) and effect.summary]
        return PlaygroundTurn(
            conversation_id=conversation_id,
            messages=shown_messages(state) if state else [],
            variables=self._session.variables,
            tokens=self._tokens,
            latency_ms=(state and state.latency_ms) or now_ms() - started_at,
            sentiment=msgspec.to_builtins(state and state.sentiment),
            end_reason=next(filter(None, endings), None),
            detail=next(iter(errors + summaries), ""),
        )

    async def _take_step(self, prompt: PromptAgent) -> None:
        assert self._session.agent_state, "only a stay prompts"
        step = Step(self._bot, self._session, self._session.agent_state, self._services, self._clients)
        if prompt.rated_turn:
            with suppress(ModelFault):
                await self._apply(await sentiment.rate(step, prompt.rated_turn))
        else:
            try:
                await step.fill_config(self._generation)
                await self._apply(await step.take())
            except ModelFault as fault:
                await self._apply(step.failure(fault))
        self._tokens += step.spent.input_tokens + step.spent.output_tokens

    async def _apply(self, event: Any) -> None:
        if event:
            self._effects += (await run_turn(self._bot, self._session, event, self._services)).effects
