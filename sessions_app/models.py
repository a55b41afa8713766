"""The busiest tables declare their indexes by hand, so that a turn pays for none that no query uses."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from flowai.flows.models import Router
from flowai.gateways.models import Channel


class Contact(models.Model):
    id = models.UUIDField(primary_key=True)
    router = models.ForeignKey(Router, models.PROTECT, related_name="contacts", verbose_name=_("router"))
    name = models.TextField(_("name"), blank=True)
    name_is_set = models.BooleanField(default=False, editable=False)
    """Set by a flow or a person, so the channel's profile no longer overwrites it."""
    phone = models.CharField(_("phone"), max_length=20, blank=True)
    email = models.TextField(_("e-mail"), blank=True)
    context = models.JSONField(_("context"), default=dict, blank=True)
    created_at = models.DateTimeField(_("first seen"))

    class Meta:
        verbose_name, verbose_name_plural = _("contact"), _("contacts")

    def __str__(self) -> str:
        return self.name or (f"+{self.phone}" if self.phone else f"{_('Visitor')} {str(self.id)[-6:]}")


class ContactAlias(models.Model):
    """One name that a channel has for a contact, such as `phone:5511900000001`."""

    router = models.ForeignKey(Router, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    contact = models.ForeignKey(Contact, models.CASCADE, related_name="aliases")
    value = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["value", "router"], name="one_contact_per_alias")]

    def __str__(self) -> str:
        return self.value


class Chat(models.Model):
    """All that one contact and one channel have said to each other, over any number of sessions."""

    id = models.UUIDField(primary_key=True)
    contact = models.ForeignKey(
        Contact, models.CASCADE, related_name="chats", db_index=False, verbose_name=_("contact")
    )
    channel = models.ForeignKey(
        Channel, models.PROTECT, related_name="chats", db_index=False, verbose_name=_("channel")
    )
    session_id = models.TextField(_("session"))
    """The id of its latest session."""
    user_id = models.TextField(blank=True, editable=False)
    open_ticket = models.JSONField(null=True, blank=True, editable=False)
    """`ticketId` and `queueId` of its open human ticket. The helpdesk keeps it, and a new session starts on it."""
    window_expires_at = models.DateTimeField(_("24 h window ends"), null=True, blank=True)
    last_message_at = models.DateTimeField(_("last message"), null=True, blank=True)

    class Meta:
        verbose_name, verbose_name_plural = _("chat"), _("chats")
        constraints = [models.UniqueConstraint(fields=["contact", "channel"], name="one_chat_per_contact_channel")]
        indexes = [models.Index(fields=["session_id"], name="chat_by_session")]
        permissions = [("view_all_chats", _("Can view the chats of every queue"))]

    def __str__(self) -> str:
        return f"{self.contact} · {self.channel}"


class Message(models.Model):
    class Direction(models.TextChoices):
        IN = "in", _("Received")
        OUT = "out", _("Sent")

    class Status(models.TextChoices):
        """In the order that a status may move: what reached one device and failed on another was delivered."""

        PENDING = "pending", _("Waiting to be sent")
        UNKNOWN = "unknown", _("Not confirmed")
        SENT = "sent", _("Sent")
        FAILED = "failed", _("Failed")
        DELIVERED = "delivered", _("Delivered")
        READ = "read", _("Read")

    id = models.UUIDField(primary_key=True)
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="messages", db_index=False, verbose_name=_("chat"))
    position = models.BigIntegerField()
    """Grows in the order of writing, across all chats: whoever has read up to a position has missed nothing."""
    direction = models.CharField(_("direction"), max_length=3, choices=Direction)
    type = models.TextField(_("type"))
    text = models.TextField(_("text"), blank=True)
    content = models.JSONField(_("content"), null=True, blank=True)
    """The whole message, unless `type` and `text` say it all."""
    external_id = models.TextField(_("id on the channel"), blank=True)
    status = models.CharField(_("status"), max_length=10, choices=Status, blank=True)
    error_code = models.TextField(_("error code"), blank=True)
    error = models.TextField(_("error"), blank=True)
    ticket_id = models.UUIDField(_("ticket"), null=True, blank=True)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.DO_NOTHING,
        null=True,
        blank=True,
        db_index=False,
        db_constraint=False,
        verbose_name=_("attendant"),
    )
    created_at = models.DateTimeField(_("time"))
    original_text = models.TextField(_("text before editing"), null=True, blank=True)  # noqa: DJ001  (it may have been empty)
    is_deleted = models.BooleanField(_("deleted by its sender"), db_default=False, default=False)
    resend_at = models.DateTimeField(null=True, editable=False)
    """When to try again, after the channel took it and then reported a passing fault."""
    failed_ids = models.JSONField(null=True, editable=False)
    """The channel's ids for its earlier tries."""

    class Meta:
        verbose_name, verbose_name_plural = _("message"), _("messages")
        indexes = [
            models.Index(fields=["chat", "position"], name="message_in_chat"),
            models.Index(fields=["external_id"], name="message_by_external_id", condition=~models.Q(external_id="")),
            models.Index(fields=["resend_at"], name="message_to_resend", condition=models.Q(resend_at__isnull=False)),
        ]

    def __str__(self) -> str:
        return f"{self.get_direction_display()} {self.created_at:%Y-%m-%d %H:%M}"


class StoredFile(models.Model):
    """What a message carries, under that message's id. A file that is still being fetched has no row yet."""

    id = models.UUIDField(primary_key=True)
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="files")
    path = models.TextField(blank=True)
    """In Django's default storage. Blank if the file could not be fetched, and then `error_code` says why."""
    name = models.TextField(blank=True)
    mime_type = models.TextField(blank=True)
    size = models.BigIntegerField(default=0)
    error_code = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class RunTrace(models.Model):
    """The event and the path of one run, as JSON text."""

    position = models.BigIntegerField(primary_key=True)
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="traces", db_index=False)
    event_id = models.TextField()
    event = models.TextField(blank=True)
    """Blank for a contact's message, which is the Message whose id is `event_id`."""
    steps = models.TextField()
    opening = models.TextField(blank=True)
    """For the first run of a session: the Acquaintance that it began with."""
    created_at = models.DateTimeField()

    class Meta:
        indexes = [
            models.Index(fields=["chat", "position"], name="trace_in_chat"),
            models.Index(fields=["position"], name="trace_opening", condition=~models.Q(opening="")),
        ]

    def __str__(self) -> str:
        return self.event_id


class TrackedEvent(models.Model):
    router = models.ForeignKey(Router, models.CASCADE, related_name="+", db_index=False, verbose_name=_("router"))
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="tracked_events", verbose_name=_("chat"))
    flow_id = models.TextField(_("flow"))
    block_id = models.TextField(_("block"))
    category = models.TextField(_("category"))
    action = models.TextField(_("action"), blank=True)
    extras = models.JSONField(_("extras"), default=dict, blank=True)
    created_at = models.DateTimeField(_("time"))

    class Meta:
        verbose_name, verbose_name_plural = _("tracked event"), _("tracked events")
        indexes = [models.Index(fields=["router", "created_at"], name="tracked_event_by_time")]

    def __str__(self) -> str:
        return f"{self.category}: {self.action}"


class SessionRuntimeError(models.Model):
    """Why a session froze."""

    id = models.UUIDField(primary_key=True)
    session_id = models.TextField(_("session"))
    router = models.ForeignKey(Router, models.CASCADE, related_name="+", verbose_name=_("router"))
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="runtime_errors", verbose_name=_("chat"))
    flow_id = models.TextField(_("flow"))
    flow_version_id = models.UUIDField(_("flow version"), null=True, blank=True)
    block_id = models.TextField(_("block"))
    phase = models.TextField(_("phase"))
    action_index = models.PositiveIntegerField(_("action's position"), null=True, blank=True)
    action_type = models.TextField(_("action"), blank=True)
    action_id = models.TextField(_("action's id"), blank=True)
    kind = models.TextField(_("kind"))
    message = models.TextField(_("cause"))
    line = models.PositiveIntegerField(_("script's line"), null=True, blank=True)
    http_status = models.PositiveSmallIntegerField(_("HTTP status"), null=True, blank=True)
    http_response = models.TextField(_("HTTP response"), blank=True)
    steps = models.JSONField(_("trace"), default=list)
    occurred_at = models.DateTimeField(_("occurred at"))
    resolved_at = models.DateTimeField(_("resolved at"), null=True, blank=True)
    resolution = models.TextField(_("resolution"), blank=True)

    class Meta:
        verbose_name, verbose_name_plural = _("runtime error"), _("runtime errors")
        indexes = [models.Index(fields=["session_id"], name="error_by_session")]
        permissions = [("view_session", _("Can view live sessions")), ("change_session", _("Can change live sessions"))]

    def __str__(self) -> str:
        return self.message[:80]


class PendingCommand(models.Model):
    """An event on its way to a session's inbox, written in the same transaction as its cause."""

    chat = models.ForeignKey(Chat, models.CASCADE, related_name="+")
    event_id = models.TextField()
    event = models.TextField()

    def __str__(self) -> str:
        return self.event_id


class JournalCursor(models.Model):
    """One row: how far the journal has been written. It moves in the transaction that writes, hence exactly once."""

    epoch = models.TextField(default="")
    """Names one life of the stream. Entry ids mean nothing after Redis is wiped."""
    entry_id = models.TextField(default="0")
    position = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return self.entry_id


class UnwrittenEntry(models.Model):
    """Part of the journal that PostgreSQL refused. It is kept here so that it holds up nothing else."""

    entry = models.TextField(_("entry"))
    error = models.TextField(_("error"))
    created_at = models.DateTimeField(_("time"), auto_now_add=True)

    class Meta:
        verbose_name, verbose_name_plural = _("unwritten history entry"), _("unwritten history entries")

    def __str__(self) -> str:
        return self.error[:80]
