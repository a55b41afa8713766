from datetime import datetime

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from flowai.flows.models import Router
from helpdesk.models.queues import Queue
from sessions_app.models import Chat, SessionRuntimeError

OPEN = Q(closed_at=None)
ABANDONED = Q(close_reason="left") | Q(close_reason__in=["windowClosed", "undeliverable"], first_response_at=None)
"""The contact left the line, or was lost before anyone had answered."""

CLOSE_REASONS = {
    "closed": _("Closed by a person"),
    "left": _("The contact left the line"),
    "silent": _("The contact went silent"),
    "windowClosed": _("The 24 h window had closed"),
    "undeliverable": _("The contact could not be reached"),
    "resumed": _("The flow was resumed"),
    "redirected": _("The session was redirected"),
    "deleted": _("The session was ended"),
    "frozen": _("The session froze"),
    "superseded": _("A newer ticket took its place"),
    "completed": _("The AI agent finished"),
    "inactivity": _("The contact went silent"),
    "maxMessages": _("The AI agent reached its limit"),
    "handoff": _("Handed to a person"),
    "guardrail": _("A guardrail ended it"),
}


class Ticket(models.Model):
    """The wait runs from `opened_at` to `first_assigned_at`, and the handling from there to `closed_at`."""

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
    """An open AI ticket is `assigned`, with no queue and no assignee."""
    router = models.ForeignKey(Router, models.PROTECT, related_name="+", db_index=False, verbose_name=_("router"))
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="tickets", verbose_name=_("chat"))
    session_id = models.TextField(_("session"))
    queue = models.ForeignKey(Queue, models.PROTECT, null=True, blank=True, verbose_name=_("queue"))
    assignee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, db_index=False, verbose_name=_("attendant")
    )
    passed_over_id = models.IntegerField(null=True, blank=True, editable=False)
    """The user who had it before it went back to a queue. It is not assigned to them again by itself."""
    priority = models.IntegerField(_("priority"), default=0)
    tags = models.JSONField(_("tags"), default=list, blank=True)
    summary = models.TextField(_("summary"), blank=True)
    error = models.ForeignKey(
        SessionRuntimeError, models.SET_NULL, null=True, blank=True, verbose_name=_("runtime error")
    )

    opened_at = models.DateTimeField(_("opened at"), db_index=True)
    first_assigned_at = models.DateTimeField(_("first assigned at"), null=True, blank=True)
    assigned_at = models.DateTimeField(_("assigned at"), null=True, blank=True)
    first_response_at = models.DateTimeField(_("first response at"), null=True, blank=True)
    closed_at = models.DateTimeField(_("closed at"), null=True, blank=True, db_index=True)
    close_reason = models.TextField(_("close reason"), blank=True)
    rating = models.PositiveSmallIntegerField(_("rating"), null=True, blank=True)

    first_response_due_at = models.DateTimeField(_("first response due at"), null=True, blank=True)
    resolution_due_at = models.DateTimeField(_("closing due at"), null=True, blank=True)
    sla_breached_at = models.DateTimeField(_("SLA breached at"), null=True, blank=True)

    preview = models.TextField(_("last message"), blank=True)
    last_message_at = models.DateTimeField(_("last message at"), null=True, blank=True)
    unread = models.PositiveIntegerField(_("unread"), default=0)
    unanswered_since = models.DateTimeField(null=True, blank=True, editable=False)
    """Set while the contact is waiting for a reply."""
    silent_since = models.DateTimeField(null=True, blank=True, editable=False)
    """Set while the attendant is waiting for the contact. A warning starts it again."""
    is_warned = models.BooleanField(default=False, editable=False)
    is_owed_greeting = models.BooleanField(default=False, editable=False)
    """Its queue's waiting or out-of-hours message is still to be sent."""
    snoozed_until = models.DateTimeField(_("snoozed until"), null=True, blank=True)

    class Meta:
        verbose_name, verbose_name_plural = _("ticket"), _("tickets")
        permissions = [("supervise_ticket", _("Can act on other people's tickets"))]
        indexes = [
            models.Index(fields=["session_id"], name="ticket_by_session"),
            models.Index(fields=["assignee", "closed_at"], name="ticket_by_assignee"),
            models.Index(fields=["assignee"], name="ticket_unread", condition=Q(unread__gt=0)),
            models.Index(
                fields=["queue", "-priority", "opened_at", "number"], name="ticket_line", condition=Q(status="waiting")
            ),
            models.Index(fields=["queue"], name="ticket_owed_greeting", condition=Q(is_owed_greeting=True)),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["chat"], condition=Q(kind="human") & OPEN, name="one_open_human_ticket_per_chat"
            )
        ]

    def __str__(self) -> str:
        return f"#{self.number}"

    def get_absolute_url(self) -> str:
        return f"{reverse('desk')}?ticket={self.id}"

    @property
    def sla_due_at(self) -> datetime | None:
        """The nearest target that is still to be met."""
        targets = [None if self.first_response_at else self.first_response_due_at, self.resolution_due_at]
        return None if self.closed_at else min(filter(None, targets), default=None)


class TicketEvent(models.Model):
    """The audit trail, private notes included. An event with no actor is FlowAI's own doing."""

    class Kind(models.TextChoices):
        OPENED = "opened", _("Opened")
        ASSIGNED = "assigned", _("Assigned")
        TRANSFERRED = "transferred", _("Transferred")
        RETURNED = "returned", _("Returned to the queue")
        REPLIED = "replied", _("Replied")
        NOTED = "noted", _("Private note")
        TAGGED = "tagged", _("Tags changed")
        PRIORITIZED = "prioritized", _("Priority changed")
        SNOOZED = "snoozed", _("Snoozed")
        WOKEN = "woken", _("Snooze ended")
        WARNED = "warned", _("Silent contact warned")
        BREACHED = "breached", _("SLA breached")
        CONTACT_EDITED = "contactEdited", _("Contact edited")
        DOWNLOADED = "downloaded", _("Transcript downloaded")
        CLOSED = "closed", _("Closed")
        WROTE_LATE = "wroteLate", _("The contact wrote as the ticket closed")
        RATED = "rated", _("Rated")

    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="events", verbose_name=_("ticket"))
    kind = models.CharField(_("action"), max_length=20, choices=Kind)
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("by")
    )
    data = models.JSONField(_("details"), default=dict, blank=True)
    created_at = models.DateTimeField(_("time"))

    class Meta:
        verbose_name, verbose_name_plural = _("audit entry"), _("audit trail")

    def __str__(self) -> str:
        return self.get_kind_display()
