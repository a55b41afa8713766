from uuid import UUID

from flowai.base import redis
from helpdesk.models import OPEN, Ticket
from sessions_app.models import Chat


def busy_among(chats: list[Chat], lanes: tuple[str, ...] = ("inbox", "outbox")) -> set[UUID]:
    """The chats that have an open ticket, a live session, a message of the last minutes, or work in these lanes."""
    checks = redis.client().pipeline(transaction=False)
    for chat in chats:
        checks.exists(*(f"{kind}:{chat.session_id}" for kind in ("session", "pace", *lanes)))
    live = {chat.id for chat, keys in zip(chats, checks.execute(), strict=True) if keys}
    return live | set(Ticket.objects.filter(OPEN, chat__in=chats).values_list("chat_id", flat=True))
