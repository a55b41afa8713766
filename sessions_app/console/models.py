from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils.translation import gettext_lazy as _

from flowai.base.encryption import EncryptedField
from flowai.flows.models import Router
from sessions_app.console.alert_signing import new_secret
from sessions_app.models import Chat, SessionRuntimeError


class Incident(models.Model):
    """The freezes that share one cause. It is open for as long as any of their sessions is frozen."""

    router = models.ForeignKey(Router, models.CASCADE, related_name="+")
    cause_key = models.CharField(max_length=64, db_index=True)
    flow_id = models.TextField()
    block_id = models.TextField()
    phase = models.TextField()
    action_type = models.TextField(blank=True)
    action_id = models.TextField(blank=True)
    kind = models.TextField()
    flow_version_id = models.UUIDField(null=True)
    """This and `message` are those of the latest freeze."""
    message = models.TextField()
    first_seen_at = models.DateTimeField()
    last_seen_at = models.DateTimeField()
    is_announced = models.BooleanField(default=False)
    is_over = models.BooleanField(default=False)
    """Its end has been announced too."""

    class Meta:
        verbose_name, verbose_name_plural = _("incident"), _("incidents")
        default_permissions = ()

    def __str__(self) -> str:
        return self.message[:80]


class Outcome(models.TextChoices):
    """What became of a frozen session, or of an attempt to repair it."""

    QUEUED = "queued"
    RUNNING = "running"
    RESUMED = "resumed"
    DELETED = "deleted"
    REFROZE = "refroze"
    REFUSED = "refused"
    ATTENDED = "attended"
    WINDOW_CLOSED = "windowClosed"
    RELEASED = "released"
    """In some other way than by a repair, as when its ticket is closed."""
    EXPIRED = "expired"
    STOPPED = "stopped"


UNFINISHED = [Outcome.QUEUED, Outcome.RUNNING]


class Freeze(models.Model):
    """One stay of one session in an incident."""

    error = models.OneToOneField(SessionRuntimeError, models.CASCADE, primary_key=True, related_name="+")
    incident = models.ForeignKey(Incident, models.CASCADE, related_name="freezes", db_index=False)
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="+")
    session_id = models.TextField()
    is_relapse = models.BooleanField()
    """The session was in this incident already, and its repair failed in the same way."""
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    outcome = models.CharField(max_length=20, choices=Outcome, blank=True)

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["incident", "error"], name="freeze_in_incident"),
            models.Index(fields=["incident", "error"], name="freeze_ongoing", condition=models.Q(ended_at=None)),
        ]

    def __str__(self) -> str:
        return self.session_id


class Repair(models.Model):
    """One action on many frozen sessions."""

    class Action(models.TextChoices):
        RESUME = "resume"
        DELETE = "delete"

    incident = models.ForeignKey(Incident, models.CASCADE, null=True, related_name="repairs")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    language = models.CharField(max_length=35)
    """The user's, in which refusals are worded."""
    action = models.CharField(max_length=10, choices=Action)
    flow_id = models.TextField(blank=True)
    block_id = models.TextField(blank=True)
    variables = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.action} {self.pk}"


class RepairItem(models.Model):
    repair = models.ForeignKey(Repair, models.CASCADE, related_name="items", db_index=False)
    freeze = models.ForeignKey(Freeze, models.CASCADE, related_name="+")
    outcome = models.CharField(max_length=20, choices=Outcome, default=Outcome.QUEUED)
    detail = models.TextField(blank=True)
    sent_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["repair", "outcome", "id"], name="repair_item_by_outcome"),
            models.Index(fields=["repair", "sent_at"], name="repair_item_by_time"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["freeze"], condition=models.Q(outcome__in=UNFINISHED), name="one_repair_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return self.outcome


class SessionChange(models.Model):
    """The audit of what people do to sessions. It holds no secret."""

    class Action(models.TextChoices):
        EDIT = "editVariables", _("Edited variables")
        REDIRECT = "redirect", _("Redirected")
        RETRY = "retry", _("Retried the failed step")
        RESUME = "resume", _("Resumed at a block")
        DELETE = "delete", _("Ended the session")

    id = models.UUIDField(primary_key=True)
    """That of the event which carries the change."""
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="+", verbose_name=_("chat"))
    session_id = models.TextField(_("session"), db_index=True)
    username = models.TextField(_("user"))
    """Not a reference, so that it outlives the account."""
    action = models.CharField(_("action"), max_length=20, choices=Action)
    repair = models.ForeignKey(Repair, models.SET_NULL, null=True, related_name="+", verbose_name=_("bulk repair"))
    before = models.JSONField(_("before"))
    after = models.JSONField(_("after"), null=True)
    """Null for a session that was ended."""
    created_at = models.DateTimeField(_("time"), auto_now_add=True)

    class Meta:
        verbose_name, verbose_name_plural = _("session change"), _("session changes")
        default_permissions = ("view",)

    def __str__(self) -> str:
        return f"{self.username}: {self.get_action_display()}"


class Event(models.TextChoices):
    """What a webhook may ask for, beside the alerts that it always gets."""

    OPENED = "ticket.opened", _("Ticket opened")
    ASSIGNED = "ticket.assigned", _("Ticket assigned")
    TRANSFERRED = "ticket.transferred", _("Ticket transferred")
    RETURNED = "ticket.returned", _("Ticket returned to its queue")
    TAGGED = "ticket.tagged", _("Ticket's tags changed")
    BREACHED = "ticket.breached", _("SLA breached")
    CLOSED = "ticket.closed", _("Ticket closed")
    RATED = "ticket.rated", _("Ticket rated")
    INCIDENT_RESOLVED = "incident.resolved", _("Incident resolved")


class AlertRecipients(models.Model):
    router = models.OneToOneField(Router, models.CASCADE, related_name="+", verbose_name=_("router"))
    emails = ArrayField(
        models.EmailField(),
        verbose_name=_("e-mail addresses"),
        default=list,
        blank=True,
        help_text=_("Separate them with commas."),
    )
    webhook_url = models.CharField(
        _("webhook URL"),
        max_length=2000,
        blank=True,
        help_text=_("Gets each alert as JSON. To keep the URL private, write {{secret.NAME}}."),
    )
    webhook_secret = EncryptedField(_("signing secret"), default=new_secret, editable=False)
    events = ArrayField(models.TextField(choices=Event), verbose_name=_("events"), default=list, blank=True)

    class Meta:
        verbose_name, verbose_name_plural = _("alert recipients"), _("alert recipients")

    def __str__(self) -> str:
        return str(self.router)


class Alert(models.Model):
    """One alert to one recipient, or one event to the webhook. An event has no subject and no text."""

    id = models.UUIDField(primary_key=True)
    router = models.ForeignKey(Router, models.CASCADE, related_name="+", verbose_name=_("router"))
    chat = models.ForeignKey(Chat, models.CASCADE, null=True, related_name="+")
    """Of a ticket's event."""
    email = models.EmailField(_("e-mail"), blank=True)
    """Blank for the webhook."""
    kind = models.TextField(_("kind"))
    subject = models.TextField(_("subject"))
    text = models.TextField(_("text"))
    data = models.JSONField(_("data"))
    created_at = models.DateTimeField(_("time"), auto_now_add=True)
    due_at = models.DateTimeField(_("next attempt"), null=True, db_index=True)
    attempts = models.PositiveSmallIntegerField(_("attempts"), default=0)
    sent_at = models.DateTimeField(_("sent at"), null=True)
    error = models.TextField(_("error"), blank=True)

    class Meta:
        verbose_name, verbose_name_plural = _("alert"), _("alerts")
        default_permissions = ("view",)

    def __str__(self) -> str:
        return self.subject or self.kind
