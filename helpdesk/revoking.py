"""Takes a user's tickets and sockets away as soon as they lose a right or a queue.

These are signals because Django's own pages for users and groups make such changes too.
"""

from collections.abc import Iterable
from functools import partial
from typing import Any

from django.contrib.auth.models import Group, User
from django.db import transaction
from django.db.models.signals import m2m_changed, post_delete, post_save, pre_delete
from django.dispatch import receiver

from helpdesk.access import queue_ids_of
from helpdesk.attendants import review
from helpdesk.models import Attendant


def _review_on_commit(user_ids: Iterable[int]) -> None:
    for user_id in user_ids:
        transaction.on_commit(partial(review, user_id, queue_ids_of(user_id)))


@receiver([post_save, post_delete], sender=User)
def user_changed(instance: User, created: bool = False, update_fields: Any = None, **signal: Any) -> None:
    if not created and update_fields != {"last_login"}:
        _review_on_commit([instance.pk])


@receiver(pre_delete, sender=Attendant)
def attendant_removed(instance: Attendant, **signal: Any) -> None:
    _review_on_commit([instance.pk])


@receiver(pre_delete, sender=Group)
def role_removed(instance: Group, **signal: Any) -> None:
    _review_on_commit(instance.user_set.values_list("pk", flat=True))


@receiver(m2m_changed, sender=Group.permissions.through)
def role_changed(instance: Any, action: str, reverse: bool, **signal: Any) -> None:
    if action in ("pre_remove", "pre_clear") and not reverse:
        role_removed(instance)


@receiver(m2m_changed, sender=User.groups.through)
@receiver(m2m_changed, sender=User.user_permissions.through)
@receiver(m2m_changed, sender=Attendant.queues.through)
def membership_changed(instance: Any, action: str, reverse: bool, pk_set: set[int] | None, **signal: Any) -> None:
    # Before the change, while it can still be seen which queues are being left.
    if action.startswith("pre_"):
        if not reverse:
            _review_on_commit([instance.pk])
        elif pk_set is not None:
            _review_on_commit(pk_set)
        else:
            members = instance.attendants if hasattr(instance, "attendants") else instance.user_set
            _review_on_commit(members.values_list("pk", flat=True))
