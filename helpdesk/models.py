from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from flowai.flows.models import RouterPart
from sessions_app.models import Chat, SessionRuntimeError


class Queue(RouterPart):
    name = models.CharField(_("name"), max_length=200)
    is_default = models.BooleanField(_("default"), default=False)
    is_active = models.BooleanField(_("active"), default=True)
    """An inactive queue gets no new ticket, and keeps those that it has."""

    class Meta(RouterPart.Meta):
        verbose_name, verbose_name_plural = _("queue"), _("queues")

    def __str__(self) -> str:
        return self.name


class Ticket(models.Model):
    class Kind(models.TextChoices):
        HUMAN = "human", _("Person")
        AI = "ai", _("AI agent")

    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        ASSIGNED = "assigned", _("Assigned")
        CLOSED = "closed", _("Closed")

    id = models.UUIDField(primary_key=True)
    number = models.BigIntegerField(
        _("number"), unique=True, editable=False, db_default=models.Func(template="nextval('helpdesk_ticket_number')")
    )
    kind = models.CharField(_("kind"), max_length=10, choices=Kind)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.WAITING)
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="tickets", verbose_name=_("chat"))
    session_id = models.TextField(_("session"))
    queue = models.ForeignKey(Queue, models.PROTECT, null=True, blank=True, verbose_name=_("queue"))
    assignee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, verbose_name=_("attendant")
    )
    priority = models.IntegerField(_("priority"), default=0)
    tags = models.JSONField(_("tags"), default=list, blank=True)
    error = models.ForeignKey(
        SessionRuntimeError, models.SET_NULL, null=True, blank=True, verbose_name=_("runtime error")
    )
    opened_at = models.DateTimeField(_("opened at"))
    closed_at = models.DateTimeField(_("closed at"), null=True, blank=True)
    close_reason = models.CharField(_("close reason"), max_length=40, blank=True)

    class Meta:
        verbose_name, verbose_name_plural = _("ticket"), _("tickets")
        indexes = [models.Index(fields=["session_id"], name="ticket_by_session")]
        constraints = [
            models.UniqueConstraint(
                fields=["chat"],
                condition=models.Q(kind="human") & ~models.Q(status="closed"),
                name="one_open_human_ticket_per_chat",
            )
        ]

    def __str__(self) -> str:
        return f"#{self.number}"
