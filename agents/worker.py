"""The agent worker: takes the step that a session is waiting for, and decides what a fault means for it."""

import logging
import random
from dataclasses import asdict
from pathlib import Path

import msgspec
from django.conf import settings

from agents import sentiment
from agents.model import Clients
from agents.providers import ModelFault
from agents.steps import Step
from flowai.base.clock import now_ms
from flowai.base.outages import OUTAGES
from flowai.engine.effects import CountAgentUsage, PromptAgent
from flowai.engine.events import BaseEvent
from flowai.engine.wording import Phrase
from flowai.flows.catalog import Catalog
from flowai.flows.services import RealServices
from sessions_app.history.entries import Entry
from sessions_app.store.inbox import encode_event
from sessions_app.store.lanes import Claim, Exchanged, LaneWorker, Outcome
from sessions_app.store.scripts import script
from sessions_app.store.sessions import decode_session

TRIES = 4
FIRST_BACKOFF_MS = 500
_LONGEST_BACKOFF_MS = 20_000
_NEWS_WAIT_MS = 20

_decode = msgspec.json.Decoder(PromptAgent).decode
logger = logging.getLogger(__name__)


class PromptClaim(Claim, kw_only=True):
    session: str | None = None
    is_aside: bool
    has_news: bool
    """The session's inbox holds something, which may overtake this step."""


class Progress(Outcome, kw_only=True):
    """Without `retry_ms`, the prompt is over."""

    prompt: str | None = None
    """Replaces the prompt."""
    goes_aside: bool = False
    event: str | None = None
    entry: str | None = None


class AgentWorker(LaneWorker[PromptClaim]):
    lane, exchange = "prompts", script("prompts", Exchanged[PromptClaim], Path(__file__).parent / "lua")

    def __init__(self, catalog: Catalog) -> None:
        super().__init__(catalog)
        self._services, self._clients = RealServices(catalog.flow), Clients()

    async def aclose(self) -> None:
        await self._services.aclose()
        await self._clients.aclose()

    async def handle(self, claim: PromptClaim) -> Progress:
        prompt = _decode(claim.item)
        session = decode_session(claim.session) if claim.session else None
        if not (session and (state := session.agent_state) and state.ticket_id == prompt.ticket_id):
            return Progress()
        if prompt.rated_turn and not claim.is_aside:
            return Progress(goes_aside=True)
        if not prompt.rated_turn and prompt.step != state.step:
            return Progress()
        if prompt.written_at and (pause_ms := prompt.written_at + settings.FLOWAI_AGENT_PAUSE_MS - now_ms()) > 0:
            return Progress(retry_ms=pause_ms)
        if claim.has_news:
            return Progress(retry_ms=_NEWS_WAIT_MS)

        step = Step(self.catalog.bot(session.router_id), session, state, self._services, self._clients)
        try:
            event = await _take(step, prompt, self.catalog.generation)
            progress = Progress(event=encode_event(event) if event else None)
        except OUTAGES:
            raise
        except ModelFault as fault:
            progress = _after_fault(step, prompt, fault)
        except Exception:
            logger.exception("An agent's step for %s crashed", claim.id)
            cause = Phrase("FlowAI failed while running this step. The server's log has the cause.")
            progress = _after_fault(step, prompt, ModelFault("internal", cause))
        progress.entry = _usage_entry(step)
        return progress


async def _take(step: Step, prompt: PromptAgent, generation: str) -> BaseEvent | None:
    await step.fill_config(generation)
    return await (sentiment.rate(step, prompt.rated_turn) if prompt.rated_turn else step.take())


def _after_fault(step: Step, prompt: PromptAgent, fault: ModelFault) -> Progress:
    prompt.failures += 1
    if fault.is_passing and prompt.failures < TRIES:
        # Spread out, or all the turns that met one rate limit would come back together.
        backoff_ms = round(FIRST_BACKOFF_MS * 2 ** (prompt.failures - 1) * random.uniform(1, 1.25))
        wait_ms = min(max(backoff_ms, fault.retry_after_ms), _LONGEST_BACKOFF_MS)
        return Progress(prompt=msgspec.json.encode(prompt).decode(), retry_ms=wait_ms)
    if prompt.rated_turn:
        logger.warning("The sentiment of %s was not rated: %s", step.session.contact_identity, fault.cause)
        return Progress()
    return Progress(event=encode_event(step.failure(fault)))


def _usage_entry(step: Step) -> str | None:
    """Straight to the journal, since an answer that is dropped has been paid for too."""
    if not step.spent.model_calls:
        return None
    usage = CountAgentUsage.of(step.state, **asdict(step.spent))
    session = step.session
    return Entry(at=now_ms(), channel_id=session.channel_id, router_id=session.router_id, effects=[usage]).encode()
