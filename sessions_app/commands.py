"""How a change made in PostgreSQL reaches a session: both happen, or neither does."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db import transaction

from flowai.base.clock import now_ms
from flowai.base.ids import new_id
from flowai.base.outages import OUTAGES, report_outage
from flowai.engine.events import BaseEvent
from flowai.engine.messages import Outbound, Sender
from flowai.engine.session import JumpTarget, Value
from sessions_app.models import Chat, PendingCommand
from sessions_app.store import inbox

_RELAYED_AT_ONCE = 500


class Say(BaseEvent, kw_only=True):
    """A message from outside the flow. It needs no session, and its id becomes the Message's."""

    channel_id: int
    chat_id: str
    contact_id: str
    to: Sender
    content: Outbound
    ticket_id: str | None = None
    author_id: int | None = None


class SayAgain(Say, kw_only=True):
    """Another try at a message that the history already has."""

    message_id: str


class Start(Say, kw_only=True):
    """Also places the contact at a block, which their answer enters."""

    target: JumpTarget
    variables: dict[str, Value] = {}
    wait_ms: int


def stamp() -> dict[str, Any]:
    """The `id` and `at` of an event that happens now."""
    return {"id": new_id(), "at": now_ms()}


def submit(chat_id: str | UUID, event: BaseEvent) -> None:
    """Queues `event` behind the chat's messages once the current transaction commits. An id counts only once."""
    submit_all([(chat_id, event)])


def submit_all(events: Sequence[tuple[str | UUID, BaseEvent]]) -> None:
    if events:
        PendingCommand.objects.bulk_create(
            PendingCommand(chat_id=chat_id, event_id=event.id, event=inbox.encode_event(event))
            for chat_id, event in events
        )
        transaction.on_commit(_relay_if_possible)


def say(chat: Chat, content: Outbound, kind: type[Say] = Say, **fields: Any) -> None:
    to = Sender(phone=chat.contact.phone, user_id=chat.user_id)
    place: dict[str, Any] = {"channel_id": chat.channel_id, "chat_id": str(chat.id), "contact_id": str(chat.contact_id)}
    submit(chat.id, kind(to=to, content=content, **stamp() | place | fields))


def relay() -> None:
    while PendingCommand.objects.exists():
        with transaction.atomic():
            oldest = PendingCommand.objects.select_for_update(of=["self"]).order_by("id")[:_RELAYED_AT_ONCE]
            pending = list(oldest.values_list("id", "chat__session_id", "event", "event_id", "chat__user_id"))
            inbox.append([inbox.Arrival.of([session_id], *rest) for _, session_id, *rest in pending])
            PendingCommand.objects.filter(id__in=[row[0] for row in pending]).delete()


def _relay_if_possible() -> None:
    try:
        relay()
    except OUTAGES as error:
        # The command is safe in PostgreSQL, and the scheduler relays it.
        report_outage("Relaying commands", error)
