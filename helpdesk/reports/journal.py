"""Counts conversations as the journal is written. A batch that starts none and opens no ticket costs no query."""

from uuid import UUID

from flowai.base.clock import as_datetime
from flowai.engine.effects import OpenTicket
from helpdesk.reports.models import Conversation
from sessions_app.history.entries import Entry
from sessions_app.history.hooks import StatusChange, after_writing

_MARKS = {"ai": "had_agent", "human": "had_person"}


@after_writing
def count_conversations(entries: list[Entry], statuses: list[StatusChange]) -> None:
    begun: list[Conversation] = []
    latest: dict[str, Conversation] = {}
    to_mark: dict[str, set[UUID]] = {mark: set() for mark in _MARKS.values()}
    for entry in entries:
        if entry.starts_conversation:
            begun.append(
                Conversation(
                    router_id=entry.router_id,
                    chat_id=entry.chat_id,
                    channel_id=entry.channel_id,
                    started_at=as_datetime(entry.at),
                )
            )
            latest[entry.chat_id] = begun[-1]
        for mark in (_MARKS[effect.kind] for effect in entry.effects if isinstance(effect, OpenTicket)):
            if conversation := latest.get(entry.chat_id):
                setattr(conversation, mark, True)
            else:
                to_mark[mark].add(UUID(entry.chat_id))
    # Before the new ones are written, or they would be taken for their chats' latest.
    for mark, chat_ids in to_mark.items():
        if chat_ids:
            earlier = Conversation.objects.filter(chat__in=chat_ids).order_by("chat_id", "-id").distinct("chat_id")
            Conversation.objects.filter(id__in=earlier.values("id")).update(**{mark: True})
    Conversation.objects.bulk_create(begun)
