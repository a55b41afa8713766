from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.utils.translation import gettext_lazy as _

from flowai.base.encryption import EncryptedField
from flowai.flows.models import Router, RouterPart
from helpdesk.models import Ticket


class Provider(RouterPart):
    base_url = models.TextField(_("base URL"), blank=True)
    api_key = EncryptedField(_("API key"), default="")
    transcription_model = models.CharField(_("transcription model"), max_length=200, blank=True)

    class Meta(RouterPart.Meta):
        verbose_name, verbose_name_plural = _("AI provider"), _("AI providers")


class Agent(RouterPart):
    spec = models.JSONField(_("definition"))

    class Meta(RouterPart.Meta):
        verbose_name, verbose_name_plural = _("AI agent"), _("AI agents")

    def __str__(self) -> str:
        return self.spec.get("name") or self.key


class Article(models.Model):
    router = models.ForeignKey(Router, models.CASCADE, related_name="+", verbose_name=_("router"))
    title = models.CharField(_("title"), max_length=200)
    text = models.TextField(_("text"))
    language = models.CharField(max_length=40, editable=False)
    """The PostgreSQL search configuration that its passages were indexed with."""
    updated_at = models.DateTimeField(_("updated at"), auto_now=True)

    class Meta:
        verbose_name, verbose_name_plural = _("knowledge article"), _("knowledge articles")

    def __str__(self) -> str:
        return self.title


class Passage(models.Model):
    """A piece of an article, short enough to hand to a model."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="passages")
    text = models.TextField()
    words = SearchVectorField()

    class Meta:
        indexes = [GinIndex(fields=["words"], name="passage_by_words")]
        default_permissions = ()

    def __str__(self) -> str:
        return self.text[:60]


class Usage(models.Model):
    """What one agent did in one stay."""

    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="+", db_index=False)
    router_id = models.TextField()
    agent_id = models.TextField()
    started_at = models.DateTimeField(db_index=True)
    turns = models.IntegerField(default=0)
    latency_ms = models.BigIntegerField(default=0)
    """Summed over its turns, each from the contact's last message to the answer."""
    model_calls = models.IntegerField(default=0)
    tool_calls = models.IntegerField(default=0)
    guardrail_hits = models.IntegerField(default=0)
    input_tokens = models.BigIntegerField(default=0)
    output_tokens = models.BigIntegerField(default=0)
    end_reason = models.TextField(blank=True)
    """Only on the row of the agent that was in charge at the end."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ticket", "agent_id"], name="one_usage_per_stay_and_agent")]
        default_permissions = ()

    def __str__(self) -> str:
        return self.agent_id
