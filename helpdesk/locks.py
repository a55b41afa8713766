"""Everything locks in one order: chats, then their tickets, then the seats.

The journal's writer has locked its chats before the helpdesk hears of a batch, which is why chats come first. It alone
waits for more than one chat in a transaction.
"""

from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from helpdesk.models import Ticket
from sessions_app.models import Chat

_SEATS = int.from_bytes(b"seats")


def lock_chats(chat_ids: Iterable[Any]) -> QuerySet[Chat]:
    # Not a key lock, so that rows that refer to the chat can still be added meanwhile.
    return Chat.objects.select_for_update(no_key=True, of=["self"]).filter(id__in=chat_ids)


def locked_tickets(skip_locked: bool = False) -> QuerySet[Ticket]:
    """Whoever has not locked the tickets' chats must not wait for them, and passes `skip_locked`."""
    return Ticket.objects.select_for_update(no_key=True, of=["self"], skip_locked=skip_locked)


def lock_ticket(ticket_id: Any) -> Ticket | None:
    list(lock_chats(Ticket.objects.filter(id=ticket_id).values("chat_id")).values_list("id"))
    return locked_tickets().select_related("chat__channel", "chat__contact").filter(id=ticket_id).first()


def lock_seats() -> None:
    """Held by whoever gives an attendant a ticket or changes who may get one, so that counts stay true."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_SEATS])
