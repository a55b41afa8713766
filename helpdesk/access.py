"""Which tickets a user may see. The admin, the API, the socket and downloads all follow from here."""

from typing import Any

from django.db.models import Q, QuerySet

from helpdesk.models import OPEN, Attendant, Ticket
from sessions_app.access import SEE_ALL

VIEW = "helpdesk.view_ticket"
ATTEND = "helpdesk.change_ticket"
SUPERVISE = "helpdesk.supervise_ticket"


def queue_ids_of(user_id: int) -> list[int]:
    return list(Attendant.queues.through.objects.filter(attendant_id=user_id).values_list("queue_id", flat=True))


def visible_tickets(user: Any) -> QuerySet[Ticket]:
    """Those of the user's queues, and any other for as long as it is in their hands."""
    if user.has_perm(SEE_ALL):
        return Ticket.objects.all()
    return Ticket.objects.filter(Q(queue_id__in=queue_ids_of(user.pk)) | Q(OPEN, assignee=user.pk))


def chats_with_visible_tickets(user: Any) -> Q:
    return Q(id__in=visible_tickets(user).values("chat_id"))


def may_attend(user: Any) -> bool:
    return user.is_active and user.has_perm(ATTEND)
