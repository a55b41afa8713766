from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from helpdesk.models.queues import Queue

DEFAULT_CAPACITY = 5


def name_of(user: Any) -> str:
    return user.get_full_name() or user.get_username()


class Attendant(models.Model):
    """Its primary key is its user's."""

    class Status(models.TextChoices):
        ONLINE = "online", _("Online")
        PAUSED = "paused", _("Paused")
        OFFLINE = "offline", _("Offline")

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="attendant", verbose_name=_("user")
    )
    queues = models.ManyToManyField(Queue, related_name="attendants", blank=True, verbose_name=_("queues"))
    capacity = models.PositiveSmallIntegerField(
        _("capacity"), default=DEFAULT_CAPACITY, help_text=_("How many tickets they may have open at once.")
    )
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.OFFLINE)
    status_since = models.DateTimeField(_("since"), default=timezone.now)

    class Meta:
        verbose_name, verbose_name_plural = _("attendant"), _("attendants")

    def __str__(self) -> str:
        return name_of(self.user)


class StatusPeriod(models.Model):
    """A stretch of time that an attendant spent in one status. The current one has no end."""

    attendant = models.ForeignKey(Attendant, models.CASCADE, related_name="periods", verbose_name=_("attendant"))
    status = models.CharField(_("status"), max_length=10, choices=Attendant.Status)
    started_at = models.DateTimeField(_("from"))
    ended_at = models.DateTimeField(_("until"), null=True, blank=True, db_index=True)

    def __str__(self) -> str:
        return self.get_status_display()
