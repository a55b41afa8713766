from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from flowai.base.encryption import EncryptedField


class Router(models.Model):
    """One bot: its flows, its channels and everything that they share."""

    id = models.CharField(_("id"), primary_key=True, max_length=128)
    name = models.CharField(_("name"), max_length=200)
    initial_flow_id = models.CharField(_("initial flow"), max_length=128)
    session_expiry_ms = models.PositiveBigIntegerField(_("session expiry (ms)"), null=True, blank=True)
    locale = models.CharField(_("locale"), max_length=35, default="en")
    timezone = models.CharField(_("time zone"), max_length=64, default="UTC")
    config = models.JSONField(_("constants"), default=dict, blank=True)
    revision = models.UUIDField(default=uuid4, editable=False)
    """Changes with anything that belongs to the router, so that a stale copy in Redis can be noticed."""

    class Meta:
        verbose_name, verbose_name_plural = _("router"), _("routers")
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class FlowQuerySet(models.QuerySet["Flow"]):
    def in_use(self) -> "FlowQuerySet":
        return self.exclude(published__isnull=True, draft__isnull=True)


class Flow(models.Model):
    id = models.CharField(_("id"), primary_key=True, max_length=128)
    router = models.ForeignKey(Router, models.CASCADE, related_name="flows", verbose_name=_("router"))
    name = models.CharField(_("name"), max_length=200)
    published = models.ForeignKey(
        "FlowVersion", models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("published version")
    )
    """Null until it is published, and once it is withdrawn: sessions that are in it go on; nothing new enters it."""
    draft = models.JSONField(null=True, blank=True, editable=False)
    """Null while there is no unpublished work."""
    draft_base = models.ForeignKey("FlowVersion", models.SET_NULL, null=True, related_name="+", editable=False)
    """The version that was the published one when the draft began."""
    revision = models.PositiveIntegerField(default=0, editable=False)
    """Changes with `working_definition`, so that a save made from an older one can be refused."""

    objects = FlowQuerySet.as_manager()

    class Meta:
        verbose_name, verbose_name_plural = _("flow"), _("flows")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def working_definition(self) -> dict[str, Any]:
        return self.draft or (self.published.definition if self.published else {})

    @property
    def is_outdated(self) -> bool:
        """Whether publishing the draft would undo a version that its author has not seen."""
        return self.draft is not None and self.published_id not in (None, self.draft_base_id)


class FlowVersion(models.Model):
    """Never changes once it is written."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    flow = models.ForeignKey(Flow, models.CASCADE, related_name="versions", verbose_name=_("flow"))
    number = models.PositiveIntegerField(_("number"))
    name = models.CharField(_("name"), max_length=200)
    definition = models.JSONField(_("definition"))
    published_at = models.DateTimeField(_("published at"), auto_now_add=True)
    published_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, verbose_name=_("published by")
    )

    class Meta:
        verbose_name, verbose_name_plural = _("flow version"), _("flow versions")
        constraints = [models.UniqueConstraint(fields=["flow", "number"], name="one_version_per_number")]

    def __str__(self) -> str:
        return f"{self.name} v{self.number}"


class RouterPart(models.Model):
    """Something whose id, `key`, is the author's own and unique in its router."""

    router = models.ForeignKey(Router, models.CASCADE, related_name="+", verbose_name=_("router"))
    key = models.CharField(_("id"), max_length=200)

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["router", "key"], name="one_%(class)s_per_key")]

    def __str__(self) -> str:
        return self.key


class Endpoint(RouterPart):
    spec = models.JSONField(_("definition"))

    class Meta(RouterPart.Meta):
        verbose_name, verbose_name_plural = _("endpoint"), _("endpoints")


class Tool(RouterPart):
    spec = models.JSONField(_("definition"))

    class Meta(RouterPart.Meta):
        verbose_name, verbose_name_plural = _("tool"), _("tools")


class FlowTest(RouterPart):
    spec = models.JSONField(_("definition"))

    class Meta(RouterPart.Meta):
        verbose_name, verbose_name_plural = _("flow test"), _("flow tests")


class Secret(RouterPart):
    value = EncryptedField(_("value"))

    class Meta(RouterPart.Meta):
        verbose_name, verbose_name_plural = _("secret"), _("secrets")
