"""Gathers all that one event causes into the one commit that makes it real."""

from typing import Any

import msgspec

from flowai.base.clock import now_ms
from flowai.base.ids import new_id
from flowai.engine import effects
from flowai.engine.events import BaseEvent, ContactEdited, EditVariables, HumanSessionEnded, MessageReceived
from flowai.engine.limits import META_WINDOW_MS
from flowai.engine.messages import Outbound, Sender, Text, Typing, text_of, type_of
from flowai.engine.session import Session
from flowai.engine.turn import Turn
from flowai.gateways.fitting import merged
from flowai.gateways.gateway import Line, Outgoing
from sessions_app.history.entries import Entry, MessageRow, Trace
from sessions_app.pipeline.parcels import Parcel
from sessions_app.store.lanes import Outcome

# What the chat's next session reads from PostgreSQL, and so must wait for.
_READ_BY_NEXT_SESSION = (effects.UpdateContact, effects.OpenTicket, effects.CloseTicket)


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


class Commit(Outcome, kw_only=True):
    session: str | None = None
    """None deletes it."""
    expires_at: int | None = None
    timer_at: int | None = None
    frozen_at: int | None = None
    router_id: str | None = None
    active_at: int | None = None
    aliases: list[str] = []
    parcels: list[str] = []
    prompts: list[str] = []
    downloads: dict[str, str] = {}
    pace: str | None = None
    entry: str | None = None
    must_be_written: bool = False

    def keep(self, session: Session | None) -> "Commit":
        if session:
            self.session, self.expires_at, self.timer_at = _json(session), session.expires_at, session.timer_at
            self.router_id = session.router_id
            self.frozen_at = session.frozen_by_error.occurred_at if session.frozen_by_error else None
            self.active_at = session.last_interaction_at if session.mode == "flow" else None
        return self


class CommitBuilder:
    def __init__(self, entry: Entry, to: Sender, line: Line, locale: str) -> None:
        self.entry, self.to, self._line, self._locale = entry, to, line, locale
        self.commit = Commit(router_id=entry.router_id)
        self.opening = ""

    @classmethod
    def for_session(cls, session: Session, line: Line, locale: str) -> "CommitBuilder":
        entry = Entry(
            at=now_ms(),
            channel_id=session.channel_id,
            router_id=session.router_id,
            session_id=session.contact_identity,
            chat_id=session.chat_id,
            contact_id=session.contact_id,
        )
        return cls(
            entry, Sender(phone=session.whats_app.contact.phone_number, user_id=session.profile.user_id), line, locale
        )

    def received(self, event: MessageReceived, ticket_id: str | None) -> None:
        message = event.message
        row = MessageRow(
            id=event.id,
            direction="in",
            type=message.type,
            text=message.text,
            content=message if message.type != "text" or message.details or message.choice_id else None,
            external_id=message.external_id,
            ticket_id=ticket_id,
            created_at=event.at,
            window_expires_at=None if message.is_passive else message.sent_at + META_WINDOW_MS,
        )
        if message.details.get("isEcho"):
            row.direction, row.status = "out", "sent"
        self.entry.messages.append(row)

    def post(self, content: Outbound, session: Session | None, id: str, is_from_person: bool = False) -> Outgoing:
        """Into the outbox alone."""
        outgoing = Outgoing(
            id=id,
            channel_id=self.entry.channel_id,
            to=self.to,
            content=content,
            created_at=now_ms(),
            locale=self._locale,
            last_incoming_id=session.last_incoming_message_id if session else None,
            is_from_person=is_from_person,
        )
        per_second = self._line.gateway.per_second(self._line, content)
        self.commit.parcels.append(_json(Parcel(per_second=per_second, outgoing=outgoing)))
        return outgoing

    def send(
        self,
        content: Outbound,
        session: Session | None,
        id: str | None = None,
        ticket_id: str | None = None,
        author_id: int | None = None,
    ) -> None:
        outgoing = self.post(content, session, id or new_id(), is_from_person=author_id is not None)
        if not isinstance(content, Typing):
            row = MessageRow(
                id=outgoing.id,
                direction="out",
                type=type_of(content),
                text=text_of(content),
                content=None if isinstance(content, Text) else content,
                status="pending",
                ticket_id=ticket_id,
                author_id=author_id,
                created_at=outgoing.created_at,
            )
            self.entry.messages.append(row)

    def ran(self, event: BaseEvent, session: Session, turn: Turn) -> None:
        for content in merged(turn.said) if self._line.spec.merge_texts else turn.said:
            self.send(content, session)
        for effect in turn.effects:
            if isinstance(effect, effects.PromptAgent):
                self.commit.prompts.append(_json(effect))
            else:
                self.entry.effects.append(effect)
        if any(isinstance(effect, effects.OpenTicket) for effect in turn.effects):
            self.entry.variables = session.variables
        # Replay needs these events even when they move no flow.
        if turn.steps or self.opening or isinstance(event, HumanSessionEnded | EditVariables | ContactEdited):
            cause = "" if isinstance(event, MessageReceived) else _json(event)
            self.entry.trace = Trace(event_id=event.id, event=cause, steps=_json(turn.steps), opening=self.opening)

    def build(self, session: Session | None) -> Commit:
        entry = self.entry
        if entry.messages or entry.effects or entry.trace:
            self.commit.entry = entry.encode()
            is_read_later = any(isinstance(effect, _READ_BY_NEXT_SESSION) for effect in entry.effects)
            self.commit.must_be_written = is_read_later or entry.introduction is not None
        return self.commit.keep(session)
