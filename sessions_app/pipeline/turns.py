"""The flow worker: one event of one session, from its inbox to its commit."""

import logging
from typing import Any

import msgspec

from flowai.base.clock import now_ms
from flowai.base.ids import new_id
from flowai.base.outages import OUTAGES
from flowai.base.text import storable
from flowai.engine.bot import Bot
from flowai.engine.effects import CloseTicket
from flowai.engine.events import ContactUnreachable, Event, MessageReceived, RunCrashed
from flowai.engine.messages import Sender
from flowai.engine.session import Session
from flowai.engine.starting import new_session
from flowai.engine.turn import run_turn
from flowai.flows.catalog import Catalog
from flowai.flows.services import RealServices
from flowai.gateways.gateway import Line
from flowai.gateways.registry import Lines
from sessions_app.commands import Say
from sessions_app.history.contacts import Reception
from sessions_app.history.entries import Entry, Introduction
from sessions_app.pipeline.commits import Commit, CommitBuilder
from sessions_app.pipeline.intake import session_ids
from sessions_app.store.lanes import Claim, Exchanged, LaneWorker, Outcome
from sessions_app.store.scripts import script
from sessions_app.store.sessions import decode_session

_JOURNAL_WAIT_MS = 50

_decode_event = msgspec.json.Decoder(Event | Say).decode
logger = logging.getLogger(__name__)


class InboxClaim(Claim, kw_only=True):
    session: str | None = None
    is_unwritten: bool = False
    """Whether the journal still holds something that a new session would read from PostgreSQL."""


class FlowWorker(LaneWorker[InboxClaim]):
    lane, exchange = "inbox", script("inbox", returns=Exchanged[InboxClaim])

    def __init__(self, catalog: Catalog) -> None:
        super().__init__(catalog)
        self._services, self._reception = RealServices(catalog.flow), Reception()

    async def aclose(self) -> None:
        await self._services.aclose()
        await self._reception.aclose()

    async def handle(self, claim: InboxClaim) -> Outcome:
        event = _decode_event(claim.item)
        session = decode_session(claim.session) if claim.session else None
        # A waiting event keeps the key from expiring, but only a timely one may use it.
        if session and event.at > session.expires_at:
            session = None
        match event:
            case MessageReceived():
                return await self._receive(claim, event, session)
            case Say():
                builder = self._outside_a_run(claim, event)
                builder.send(event.content, session, event.id, event.ticket_id, event.author_id)
                return builder.build(session)
            case _ if session:
                bot = self.catalog.bot(session.router_id)
                return await self._run(bot, session, event, CommitBuilder.for_session(session, bot.router.locale))
            case ContactUnreachable(ticket_id=str(ticket_id)):
                # The ticket has outlived its session.
                closing = CloseTicket(ticket_id=ticket_id, reason=event.reason)
                entry = Entry(at=now_ms(), channel_id=0, session_id=claim.id, effects=[closing])
                return Commit(entry=entry.encode(), must_be_written=True)
        return Commit()

    def _outside_a_run(self, claim: InboxClaim, event: Say) -> CommitBuilder:
        line = self.catalog.view(Lines).by_id[event.channel_id]
        entry = Entry(
            at=now_ms(),
            channel_id=line.id,
            router_id=line.router_id,
            session_id=claim.id,
            chat_id=event.chat_id,
            contact_id=event.contact_id,
        )
        return CommitBuilder(entry, event.to, self.catalog.bot(line.router_id).router.locale)

    async def _receive(self, claim: InboxClaim, event: MessageReceived, session: Session | None) -> Outcome:
        line = self.catalog.view(Lines).by_id[event.channel_id]
        bot = self.catalog.bot(line.router_id)
        # Another channel means that the number has moved to another router.
        is_new = session is None or session.channel_id != line.id
        if session is None or is_new:
            if claim.is_unwritten:
                return Outcome(retry_ms=_JOURNAL_WAIT_MS)
            who = await self._reception.meet(_introduce(line, claim.id, event.sender))
            session = new_session(bot, claim.id, line.gateway.type, line.id, who, now_ms())
        has_changed = not is_new and _learn(session, event.sender)

        builder = CommitBuilder.for_session(session, bot.router.locale)
        known = Sender(name=event.sender.name, phone=builder.to.phone, user_id=builder.to.user_id)
        if is_new:
            builder.opening = msgspec.json.encode(who).decode()
        if has_changed:
            builder.entry.introduction = _introduce(line, claim.id, known)
        if is_new and len(aliases := session_ids(line, known)) > 1:
            builder.commit.aliases = aliases
        builder.received(event, session.ticket_id)
        if event.message.is_passive:
            return builder.build(None if is_new else session)
        return await self._run(bot, session, event, builder)

    async def _run(self, bot: Bot, session: Session, event: Any, builder: CommitBuilder) -> Commit:
        before = msgspec.json.encode(session)
        try:
            turn = await run_turn(bot, session, event, self._services)
        except OUTAGES:
            raise
        except Exception:
            logger.exception("A run of %s crashed", session.contact_identity)
            session = decode_session(before)
            turn = await run_turn(bot, session, RunCrashed(id=event.id, at=event.at), self._services)
        builder.ran(event, session, turn)
        return builder.build(turn.session)


def _introduce(line: Line, session_id: str, sender: Sender) -> Introduction:
    return Introduction(
        router_id=line.router_id,
        channel_id=line.id,
        session_id=session_id,
        aliases=line.gateway.aliases(line, sender),
        sender=msgspec.structs.replace(sender, name=storable(sender.name)),
        contact_id=new_id(),
        chat_id=new_id(),
    )


def _learn(session: Session, sender: Sender) -> bool:
    """Takes in a phone, a user id or a name that the session has not seen. Returns whether there was one."""
    card, profile = session.whats_app.contact, session.profile
    before = card.phone_number, profile.user_id, card.name
    card.phone_number, profile.user_id = sender.phone or card.phone_number, sender.user_id or profile.user_id
    if sender.name and not profile.name_is_set:
        card.name = sender.name
    return before != (card.phone_number, profile.user_id, card.name)
