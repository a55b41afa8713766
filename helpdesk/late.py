"""A contact's message can race a close. The closed ticket then stays on a list until someone has read it."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from helpdesk.access import visible_tickets
from helpdesk.models import Attendant, Ticket


def _unread(user: Any) -> QuerySet[Ticket]:
    return visible_tickets(user).filter(status=Ticket.Status.CLOSED, unread__gt=0).order_by("number")


def own(user: Any) -> QuerySet[Ticket]:
    return _unread(user).filter(assignee=user)


def unclaimed(user: Any) -> QuerySet[Ticket]:
    """For their whole queue to see: nobody had them, or whoever did is offline or not in that queue."""
    holder = Attendant.objects.filter(user=OuterRef("assignee"), queues=OuterRef("queue"))
    return _unread(user).exclude(assignee=user).exclude(Exists(holder.exclude(status=Attendant.Status.OFFLINE)))
