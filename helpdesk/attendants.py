"""Who is there to answer."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from flowai.base import redis
from flowai.base.live import review_access
from flowai.flows import mirror
from helpdesk import pushes
from helpdesk.access import may_attend, queue_ids_of
from helpdesk.changes import Changes
from helpdesk.line import advance_on_commit, save_and_advance
from helpdesk.locks import lock_seats, lock_ticket
from helpdesk.models import OPEN, Attendant, Queue, StatusPeriod, Ticket

PRESENCE_SECONDS = 45
"""How long after the last sign of a desk its attendant goes offline."""


def presence_key(user_id: int) -> str:
    return f"helpdesk:present:{user_id}"


@transaction.atomic
def set_status(user: Any, status: str) -> Attendant:
    if status != Attendant.Status.OFFLINE:
        redis.client().set(presence_key(user.pk), 1, ex=PRESENCE_SECONDS)
    lock_seats()
    attendant, _ = Attendant.objects.get_or_create(user=user)
    if attendant.status != status:
        attendant.status, attendant.status_since = status, timezone.now()
        attendant.save(update_fields=["status", "status_since"])
        attendant.periods.filter(ended_at=None).update(ended_at=attendant.status_since)
        StatusPeriod.objects.create(attendant=attendant, status=status, started_at=attendant.status_since)
        spread_the_news(user.pk)
    return attendant


def sign_off_absent() -> None:
    present = list(Attendant.objects.exclude(status=Attendant.Status.OFFLINE).select_related("user"))
    signs = redis.client().mget([presence_key(attendant.pk) for attendant in present]) if present else []
    for attendant, sign in zip(present, signs, strict=True):
        if not sign:
            set_status(attendant.user, Attendant.Status.OFFLINE)


def refresh_staffing() -> None:
    """Tells the flows, which read `{{queue.ID.staffed}}` from the router's copy in Redis."""
    online = Exists(Attendant.objects.filter(queues=OuterRef("id"), status=Attendant.Status.ONLINE))
    outdated = Queue.objects.alias(online=online).exclude(is_staffed=F("online"))
    for router_id in set(outdated.values_list("router_id", flat=True)):
        with mirror.changing(router_id):
            Queue.objects.filter(router_id=router_id).update(is_staffed=online)


def review(user_id: int, earlier_queue_ids: list[int]) -> None:
    """After a change to someone's rights or queues has been committed: takes from them what they may no longer have."""
    user = User.objects.filter(pk=user_id).first()
    held = Ticket.objects.filter(OPEN, assignee=user_id)
    if user and may_attend(user):
        held = held.filter(queue__in=set(earlier_queue_ids) - set(queue_ids_of(user_id)))
    elif user and Attendant.objects.filter(user=user).exists():
        set_status(user, Attendant.Status.OFFLINE)
    for ticket_id in held.values_list("id", flat=True):
        with transaction.atomic():
            if (ticket := lock_ticket(ticket_id)) and ticket.assignee_id == user_id and not ticket.closed_at:
                changes = Changes()
                changes.give_back(ticket, "removed")
                save_and_advance(changes)
    review_access(user_id)
    spread_the_news(user_id)


def spread_the_news(user_id: int) -> None:
    pushes.attendant_changed(user_id)
    advance_on_commit()
    transaction.on_commit(refresh_staffing, robust=True)
