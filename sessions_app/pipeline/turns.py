"""The flow worker: one event of one session, from its inbox to its commit."""

import logging
from typing import Any

import msgspec

from flowai.base.clock import now_ms
from flowai.base.database import in_thread
from flowai.base.outages import OUTAGES
from flowai.engine.effects import CloseTicket
from flowai.engine.events import ContactUnreachable, Event, MessageReceived, Redirect, RunCrashed
from flowai.engine.messages import MEDIA_TYPES, Sender
from flowai.engine.session import Session
from flowai.engine.starting import new_session
from flowai.engine.turn import run_turn
from flowai.flows.catalog import Catalog
from flowai.flows.services import RealServices
from flowai.gateways.gateway import Line, former_identity
from flowai.gateways.graph import GraphClient
from flowai.gateways.registry import Lines
from sessions_app.commands import Say, SayAgain, Start
from sessions_app.erasure import ERASERS, Erase
from sessions_app.history.contacts import Reception, introduce, renumber
from sessions_app.history.entries import ChannelAlert, Entry
from sessions_app.media.fetching import bring_in
from sessions_app.pipeline import senders
from sessions_app.pipeline.commits import Commit, CommitBuilder
from sessions_app.pipeline.intake import session_ids
from sessions_app.pipeline.pace import Pace, decode_pace
from sessions_app.store.lanes import Claim, Exchanged, LaneWorker, Outcome
from sessions_app.store.scripts import script
from sessions_app.store.sessions import decode_session

_JOURNAL_WAIT_MS = _ECHO_WAIT_MS = 50
_LONGEST_ECHO_WAIT_MS = 30_000
# Fewer than it takes for the lane to park an item, so that the message still reaches the history and a ticket.
_DEATHS_BEFORE_FREEZING = 4

_decode_event = msgspec.json.Decoder(Event | Say | SayAgain | Start | Erase | senders.PhoneLost).decode
logger = logging.getLogger(__name__)


class InboxClaim(Claim, kw_only=True):
    session: str | None = None
    pace: str | None = None
    is_unwritten: bool = False
    """Whether the journal still holds something that a new session would read from PostgreSQL."""


class FlowWorker(LaneWorker[InboxClaim]):
    lane, exchange = "inbox", script("inbox", returns=Exchanged[InboxClaim])

    def __init__(self, catalog: Catalog) -> None:
        super().__init__(catalog)
        self._services, self._reception, self._graph = RealServices(catalog.flow), Reception(), GraphClient()

    async def aclose(self) -> None:
        await self._services.aclose()
        await self._reception.aclose()
        await self._graph.aclose()

    async def handle(self, claim: InboxClaim) -> Outcome:
        event = _decode_event(claim.item)
        session = decode_session(claim.session) if claim.session else None
        # A waiting event keeps the key from expiring, but only a timely one may use it.
        if session and event.at > session.expires_at:
            session = None
        match event:
            case MessageReceived():
                return await self._receive(claim, event, session)
            case Start():
                return await self._start(claim, event, session)
            case SayAgain():
                builder = self._outside_a_run(claim, event)
                builder.post(event.content, session, event.message_id)
                return builder.build(session)
            case Say():
                builder = self._outside_a_run(claim, event)
                builder.send(event.content, session, event.id, event.ticket_id, event.author_id)
                return builder.build(session)
            case Erase():
                for erase in ERASERS:
                    session = await in_thread(erase, claim, event, session)
                return Commit().keep(session)
            case senders.PhoneLost() if session:
                session.whats_app.contact.phone_number = ""
                return Commit().keep(session)
            case _ if session:
                builder = self._builder(session)
                return builder.build(await self._run(session, event, builder))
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
        return CommitBuilder(entry, event.to, line, self.catalog.bot(line.router_id).router.locale)

    def _builder(self, session: Session) -> CommitBuilder:
        line = self.catalog.view(Lines).by_id[session.channel_id]
        return CommitBuilder.for_session(session, line, self.catalog.bot(session.router_id).router.locale)

    async def _begin(self, line: Line, session_id: str, sender: Sender) -> tuple[Session, CommitBuilder]:
        who = await self._reception.meet(introduce(line, session_id, sender))
        if not who.name and (name := await senders.look_up_name(self._graph, line, sender)):
            who = await self._reception.meet(introduce(line, session_id, msgspec.structs.replace(sender, name=name)))
        session = new_session(self.catalog.bot(line.router_id), session_id, line.gateway.type, line.id, who, now_ms())
        builder = self._builder(session)
        builder.opening = msgspec.json.encode(who).decode()
        if len(aliases := session_ids(line, builder.to)) > 1:
            builder.commit.aliases = aliases
        return session, builder

    async def _start(self, claim: InboxClaim, event: Start, session: Session | None) -> Outcome:
        line = self.catalog.view(Lines).by_id[event.channel_id]
        if session and session.channel_id == line.id:
            builder = self._builder(session)
        elif claim.is_unwritten:
            return Outcome(retry_ms=_JOURNAL_WAIT_MS)
        else:
            session, builder = await self._begin(line, claim.id, event.to)
            builder.entry.starts_conversation = session.mode == "flow"
        builder.send(event.content, session, event.id, session.ticket_id, event.author_id)
        # A ticket that was opened a moment ago keeps its contact.
        if session.mode != "human":
            session.variables |= event.variables
            parking = Redirect(id=event.id, at=event.at, target=event.target, execute_on_entry=False)
            session = await self._run(session, parking, builder)
            if session and session.mode == "flow":
                session.expiry_timeout, session.expires_at = event.wait_ms, now_ms() + event.wait_ms
        return builder.build(session)

    async def _receive(self, claim: InboxClaim, event: MessageReceived, session: Session | None) -> Outcome:
        line, message, sender = self.catalog.view(Lines).by_id[event.channel_id], event.message, event.sender
        if line.gateway.echoes_sends and message.details.get("isEcho"):
            is_ours = await senders.is_our_own(line, claim.id, message)
            if is_ours:
                return Commit().keep(session)
            if is_ours is None and now_ms() < event.at + _LONGEST_ECHO_WAIT_MS:
                return Outcome(retry_ms=_ECHO_WAIT_MS)
        if former := former_identity(message):
            await in_thread(renumber, line, former, sender)
            if session:
                session.whats_app.contact.phone_number = session.profile.user_id = ""

        # Another channel means that the number has moved to another router.
        if session and session.channel_id == line.id and senders.is_its_contact(session, sender):
            is_new, has_changed, builder = False, senders.learn(session, sender), self._builder(session)
            if has_changed:
                builder.entry.introduction = introduce(
                    line, claim.id, msgspec.structs.replace(builder.to, name=sender.name)
                )
        elif claim.is_unwritten:
            return Outcome(retry_ms=_JOURNAL_WAIT_MS)
        else:
            is_new, (session, builder) = True, await self._begin(line, claim.id, sender)

        is_deadly = claim.deaths >= _DEATHS_BEFORE_FREEZING
        if message.type in MEDIA_TYPES and not is_deadly:
            bot = self.catalog.bot(line.router_id)
            if download := await bring_in(self._graph, line, bot, event, session.chat_id):
                builder.commit.downloads[event.id] = msgspec.json.encode(download).decode()
        # Opening the chat starts a conversation, but answers no question.
        message.is_passive |= message.type == "welcome" and not is_new
        builder.received(event, session.ticket_id)
        if message.is_passive or (session.mode != "human" and _is_a_loop(claim, event, is_new, builder)):
            return builder.build(None if is_new else session)
        builder.entry.starts_conversation = is_new and session.mode == "flow"
        return builder.build(await self._run(session, _crashed(event) if is_deadly else event, builder))

    async def _run(self, session: Session, event: Any, builder: CommitBuilder) -> Session | None:
        bot = self.catalog.bot(session.router_id)
        before = msgspec.json.encode(session)
        try:
            turn = await run_turn(bot, session, event, self._services)
        except OUTAGES:
            raise
        except Exception:
            logger.exception("A run crashed")
            session = decode_session(before)
            turn = await run_turn(bot, session, _crashed(event), self._services)
        builder.ran(event, session, turn)
        return turn.session


def _crashed(event: Event) -> RunCrashed:
    return RunCrashed(id=event.id, at=event.at)


def _is_a_loop(claim: InboxClaim, event: MessageReceived, is_new_session: bool, builder: CommitBuilder) -> bool:
    pace = decode_pace(claim.pace) if claim.pace else Pace()
    if pace.is_a_loop:
        # It is not saved again, so it runs out and the bot then answers as before.
        return True
    pace.count(event.at, is_new_session)
    builder.commit.pace = msgspec.json.encode(pace).decode()
    if pace.is_a_loop:
        builder.entry.alerts.append(ChannelAlert(kind="loopStopped", detail=claim.id))
    return pace.is_a_loop
