"""A conversation with a bot file on the real engine, held in memory. It touches no store and no contact."""

from typing import Any

from flowai.engine import events
from flowai.engine.definition import Flow
from flowai.engine.messages import Inbound, Sender
from flowai.engine.session import Profile, Session
from flowai.engine.starting import Acquaintance, new_session
from flowai.engine.turn import Turn, run_turn
from flowai.flows.botfile.section import SECTIONS
from flowai.flows.botfile.validation import BotFile
from flowai.flows.catalog import bot_from
from flowai.flows.services import RealServices

_NAME = "rehearsal"


class Rehearsal:
    def __init__(self, file: BotFile) -> None:
        self._flows = {
            spec.id: Flow(spec.id, spec.name or spec.id, spec.id, spec.definition) for spec in file.sections["flows"]
        }
        sections = {
            key: SECTIONS[key].adapter.dump_python(
                value, mode="json", by_alias=True, exclude_unset=True, exclude_none=True
            )
            for key, value in file.sections.items()
            if key != "flows"
        }
        self.bot = bot_from(sections | {"router": file.router.as_written(), "flows": {id: id for id in self._flows}})
        self.services = RealServices(self._find_flow)
        self.session: Session | None = None
        self._contact = Acquaintance(contact_id=_NAME, chat_id=_NAME, profile=Profile())

    async def write(self, text: str) -> Turn:
        now = self.services.now()
        session = self.session or new_session(self.bot, f"wc-{_NAME}-you", "webchat", 0, self._contact, now)
        message = Inbound(external_id=self.services.new_id(), type="text", sent_at=now, text=text)
        return await self._run(session, events.MessageReceived, channel_id=0, sender=Sender(), message=message)

    async def fire_timer(self) -> Turn | None:
        if not (self.session and self.session.timer_at):
            return None
        return await self._run(self.session, events.TimerDue, at=self.session.timer_at)

    async def close_ticket(self) -> Turn | None:
        """Ends the stay with a person or with an agent."""
        if not (self.session and (ticket_id := self.session.ticket_id)):
            return None
        if self.session.agent_state:
            return await self._run(self.session, events.AgentSessionEnded, ticket_id=ticket_id, end_reason="completed")
        return await self._run(self.session, events.HumanSessionEnded, ticket_id=ticket_id, ticket={"id": ticket_id})

    async def _run(self, session: Session, kind: Any, **fields: Any) -> Turn:
        event = kind(**{"id": self.services.new_id(), "at": self.services.now()} | fields)
        turn = await run_turn(self.bot, session, event, self.services)
        self.session = turn.session
        self._contact.name, self._contact.profile = session.whats_app.contact.name, session.profile
        return turn

    async def _find_flow(self, version_id: str) -> Flow | None:
        return self._flows.get(version_id)
