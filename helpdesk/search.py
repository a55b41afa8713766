"""Finds messages and contacts by the beginnings of their words, whatever their case and accents."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.contrib.postgres.search import SearchQuery, SearchVectorField
from django.db import connection, transaction
from django.db.models import Func, Q, QuerySet

from flowai.base.text import storable
from flowai.engine.values.text import fold
from helpdesk.access import visible_tickets
from sessions_app import access
from sessions_app.console.bots import current_bot
from sessions_app.models import Chat, Contact, Message

MAX_QUERY_CHARS = 200

_CONTACTS_FOUND = 10
_MESSAGES_FOUND = 30
_EXCERPT_CHARS = 150
_RECENT_MESSAGES = 3_000
_MIN_PHONE_DIGITS = 4


@dataclass(frozen=True)
class Hit:
    chat: Chat
    ticket_id: UUID | None
    """The ticket on which the desk opens it."""
    text: str
    at: datetime | None
    position: int | None = None


class _Words(Func):
    """The first migration defines the function, and indexes each expression that is used here."""

    function, arg_joiner, output_field = "helpdesk_words", " || ' ' || ", SearchVectorField()


def _query(text: str) -> SearchQuery | None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT tsvector_to_array(helpdesk_words(%s))", [storable(text[:MAX_QUERY_CHARS])])
        words = [word for word in cursor.fetchone()[0] if not re.search(r"['\\]", word)]
    # A letter or two begin too many words to be worth looking through.
    terms = [f"'{word}':*" if len(word) > 2 else f"'{word}'" for word in words]
    return SearchQuery(" & ".join(terms), search_type="raw", config="simple") if terms else None


def ticket_number(text: str) -> int:
    """Zero, which no ticket has, for a text that is not a number."""
    match = re.fullmatch(r"#?(\d{1,18})", text)
    return int(match[1]) if match else 0


def find_everything(user: Any, text: str) -> dict[str, list[Hit]]:
    visible = visible_tickets(user)
    numbered = visible.filter(number=ticket_number(text)).select_related("chat__contact")
    contacts = list(find_contacts(user, text).order_by("-id").values_list("id", flat=True)[:_CONTACTS_FOUND])
    chats = access.visible_chats(user).filter(contact__in=contacts).select_related("contact").order_by("-contact_id")
    messages = find_messages(user, text, _MESSAGES_FOUND)
    of_chats = visible.filter(chat__in=[*(chat.id for chat in chats), *(message.chat_id for message in messages)])
    latest = dict(of_chats.order_by("chat_id", "-number").distinct("chat_id").values_list("chat_id", "id"))
    return {
        "tickets": [Hit(ticket.chat, ticket.id, str(ticket), ticket.opened_at) for ticket in numbered],
        "contacts": [Hit(chat, latest.get(chat.id), _address(chat.contact), chat.last_message_at) for chat in chats],
        "messages": [
            Hit(each.chat, latest.get(each.chat_id), _excerpt(each, text), each.created_at, each.position)
            for each in messages
        ],
    }


def _address(contact: Contact) -> str:
    return f"+{contact.phone}" if contact.phone else contact.email


def _excerpt(message: Message, sought: str) -> str:
    text = current_bot(message.chat.contact.router_id).redact(message.text)
    start = max(fold(text).find(fold(sought.split()[0])) - _EXCERPT_CHARS // 6, 0)
    return ("…" if start else "") + text[start : start + _EXCERPT_CHARS]


def find_contacts(user: Any, text: str) -> QuerySet[Contact]:
    query, digits = _query(text), re.sub(r"[\s()+.-]", "", text)
    found = Q(words=query) if query else Q(pk__in=[])
    if digits.isdecimal() and len(digits) >= _MIN_PHONE_DIGITS:
        found = Q(phone__contains=digits)
    return access.visible_contacts(user).alias(words=_Words("name", "email")).filter(found)


def find_messages(user: Any, text: str, limit: int) -> list[Message]:
    """The newest ones."""
    if not (query := _query(text)):
        return []
    found = access.of_visible_chats(Message.objects.alias(words=_Words("text")).filter(words=query), user)
    # The index has no order, so a common word is quicker to find by reading the latest messages.
    latest = Message.objects.order_by("-id").values("id")[:_RECENT_MESSAGES]
    ids = _newest(found.filter(id__in=latest), limit, "enable_bitmapscan")
    if len(ids) < limit:
        ids = _newest(found, limit, "enable_indexscan")
    return list(Message.objects.filter(id__in=ids).select_related("chat__contact").order_by("-id"))


def _newest(messages: QuerySet[Message], limit: int, without: str) -> list[Any]:
    """The planner cannot tell how common a prefix is, and its wrong guess would read every message."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"SET LOCAL {without} = off; SET LOCAL enable_seqscan = off; SET LOCAL jit = off")
        return list(messages.order_by("-id").values_list("id", flat=True)[:limit])
