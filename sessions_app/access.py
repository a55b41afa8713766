"""Whose conversations a user may see. The admin, the API, sockets and downloads all ask here."""

from collections.abc import Callable
from typing import Any

from django.db.models import Q, QuerySet

from sessions_app.models import Chat, Contact

SEE_ALL = "sessions_app.view_all_chats"

CHAT_GRANTS: list[Callable[[Any], Q]] = []
"""Each gives a condition on Chat for those that a user without `SEE_ALL` may see. The helpdesk adds its own."""


def visible_chats(user: Any) -> QuerySet[Chat]:
    if user.has_perm(SEE_ALL):
        return Chat.objects.all()
    granted = Q(pk__in=[])
    for grant in CHAT_GRANTS:
        granted |= grant(user)
    return Chat.objects.filter(granted)


def visible_contacts(user: Any) -> QuerySet[Contact]:
    if user.has_perm(SEE_ALL):
        return Contact.objects.all()
    return Contact.objects.filter(id__in=visible_chats(user).values("contact_id"))


def of_visible_chats(rows: QuerySet[Any], user: Any) -> QuerySet[Any]:
    """For any model that has a `chat`."""
    return rows if user.has_perm(SEE_ALL) else rows.filter(chat__in=visible_chats(user))
