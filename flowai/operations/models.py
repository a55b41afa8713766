from typing import Any

from django.contrib.auth.models import Group
from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _
from knox.models import AuthToken

from flowai.flows.models import Router

MAX_RETENTION_DAYS = 36_500


class TokenRole(models.Model):
    """Limits a token to what both its user and this role may do."""

    token = models.OneToOneField(AuthToken, models.CASCADE, primary_key=True, related_name="bound")
    # Deleting the role must not set the token free.
    role = models.ForeignKey(Group, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return self.role.name


class PrivacyRequest(models.Model):
    """The audit of exports and erasures. Its ids are random, and lead to nobody once the contact is gone."""

    class Kind(models.TextChoices):
        EXPORT = "export", _("Export")
        ERASURE = "erasure", _("Erasure")
        RETENTION = "retention", _("Erasure of an idle contact")

    id = models.UUIDField(primary_key=True)
    kind = models.CharField(_("kind"), max_length=10, choices=Kind)
    router_id = models.TextField(_("router"))
    contact_id = models.UUIDField(_("contact"), db_index=True)
    chat_ids = ArrayField(models.UUIDField(), default=list)
    username = models.TextField(_("user"), blank=True)
    created_at = models.DateTimeField(_("time"), auto_now_add=True)
    finished_at = models.DateTimeField(_("finished at"), null=True, db_index=True)

    class Meta:
        verbose_name, verbose_name_plural = _("privacy request"), _("privacy requests")
        default_permissions = ("view",)
        permissions = [("export_contact", _("Can export a contact")), ("erase_contact", _("Can erase a contact"))]

    def __str__(self) -> str:
        return self.get_kind_display()


def _days(name: Any, help_text: Any = "") -> Any:
    limits = [MinValueValidator(1), MaxValueValidator(MAX_RETENTION_DAYS)]
    return models.PositiveIntegerField(name, null=True, blank=True, validators=limits, help_text=help_text)


class Retention(models.Model):
    """For how many days a router keeps each thing. Null is for ever."""

    router = models.OneToOneField(Router, models.CASCADE, related_name="+", verbose_name=_("router"))
    messages_days = _days(_("messages"), _("Their files and traces go with them."))
    files_days = _days(_("files"))
    traces_days = _days(_("traces and tracked events"))
    tickets_days = _days(_("closed tickets"), _("They also leave the reports."))
    errors_days = _days(_("resolved errors"))
    contacts_days = _days(_("idle contacts"), _("A contact with no message for this long is erased entirely."))

    class Meta:
        verbose_name, verbose_name_plural = _("retention rule"), _("retention rules")

    def __str__(self) -> str:
        return str(self.router)
