from django.db import models
from django.utils.translation import gettext_lazy as _

from flowai.flows.models import Router
from sessions_app.models import Chat


class Conversation(models.Model):
    """A session that began in a flow. Redis forgets sessions, so this is what is left to count."""

    router = models.ForeignKey(Router, models.CASCADE, related_name="+", db_index=False)
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="+", db_index=False)
    channel_id = models.BigIntegerField()
    """Its chat's, so that a report need not read the chats."""
    started_at = models.DateTimeField()
    had_agent = models.BooleanField(default=False)
    had_person = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()
        permissions = [("view_reports", _("Can view the reports"))]
        indexes = [
            models.Index(fields=["router", "started_at"], name="conversation_by_time"),
            models.Index(fields=["chat", "id"], name="conversation_in_chat"),
        ]

    def __str__(self) -> str:
        return str(self.started_at)
