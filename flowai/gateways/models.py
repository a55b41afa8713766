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
