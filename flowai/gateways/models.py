from django.db import models
from django.utils.translation import gettext_lazy as _

from flowai.base.encryption import EncryptedField
from flowai.flows.models import Router


class Channel(models.Model):
    """One WhatsApp number, Instagram account or web chat."""

    class Type(models.TextChoices):
        WHATSAPP = "whatsapp", "WhatsApp"
        INSTAGRAM = "instagram", "Instagram"
        WEBCHAT = "webchat", _("Web chat")

    router = models.ForeignKey(Router, models.CASCADE, related_name="channels", verbose_name=_("router"))
    type = models.CharField(_("type"), max_length=20, choices=Type)
    account = models.CharField(_("account id"), max_length=128)
    options = models.JSONField(_("options"), default=dict)
    credentials = EncryptedField(_("credentials"), default=dict)
    is_active = models.BooleanField(_("active"), default=True)
    """An inactive channel takes no new message. It keeps its history, and still sends what was waiting."""
    token_renewed_at = models.DateTimeField(null=True, editable=False)
    """When the access token was given, or last exchanged for a newer one."""
    given_token_digest = models.TextField(default="", editable=False)
    """Of the token that the operator gave. Loading it again must not undo its renewals."""

    class Meta:
        verbose_name, verbose_name_plural = _("channel"), _("channels")
        constraints = [
            models.UniqueConstraint(fields=["router", "type", "account"], name="one_channel_per_router_account"),
            models.UniqueConstraint(
                fields=["type", "account"], condition=models.Q(is_active=True), name="one_active_channel_per_account"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_type_display()} {self.account}"


class MessageTemplate(models.Model):
    """A copy of a WhatsApp template that Meta has approved."""

    channel = models.ForeignKey(Channel, models.CASCADE, related_name="templates", db_index=False)
    name = models.TextField(_("name"))
    language = models.TextField(_("language"))
    category = models.TextField(_("category"))
    outline = models.JSONField()
    """As `whatsapp.templates.outline` gives it."""

    class Meta:
        verbose_name, verbose_name_plural = _("message template"), _("message templates")
        constraints = [
            models.UniqueConstraint(fields=["channel", "name", "language"], name="one_template_per_language")
        ]

    def __str__(self) -> str:
        return f"{self.name} ({self.language})"

    @property
    def is_marketing(self) -> bool:
        return self.category == "MARKETING"
