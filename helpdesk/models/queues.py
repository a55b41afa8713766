"""The helpdesk's part of a bot file. Each field has the name that `helpdesk.specs` gives it."""

from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from flowai.engine.hours import Schedule
from flowai.flows.models import RouterPart

DEFAULT_SURVEY_TIMEOUT_MS = 600_000


def _milliseconds(label: Any, help_text: Any = "") -> "models.PositiveBigIntegerField[int | None, int | None]":
    return models.PositiveBigIntegerField(label, null=True, blank=True, help_text=help_text)


class Queue(RouterPart):
    name = models.CharField(_("name"), max_length=200)
    is_default = models.BooleanField(
        _("default"), default=False, help_text=_("Gets the tickets that no block or rule sends elsewhere.")
    )
    is_active = models.BooleanField(
        _("active"), default=True, help_text=_("An inactive queue gets no new ticket, and keeps those that it has.")
    )
    is_staffed = models.BooleanField(_("someone is online"), default=False, editable=False)
    pickup_only = models.BooleanField(
        _("pick-up only"), default=False, help_text=_("Tickets wait until an attendant takes them.")
    )
    takes_frozen = models.BooleanField(
        _("takes frozen sessions"), default=False, help_text=_("Gets the tickets of sessions whose flow broke.")
    )

    hours = models.JSONField(_("business hours"), default=dict, blank=True)
    holidays = models.JSONField(
        _("holidays"), default=list, blank=True, help_text=_("Such as 2027-02-09, or 12-25 for every year.")
    )
    out_of_hours_message = models.TextField(_("out-of-hours message"), blank=True)

    waiting_message = models.TextField(
        _("waiting message"), blank=True, help_text=_("It can use {{ticket.number}} and {{ticket.position}}.")
    )
    leave_words = models.JSONField(
        _("words to leave the line"),
        default=list,
        blank=True,
        help_text=_("A waiting contact who sends one of them goes back to the flow."),
    )
    return_after_ms = _milliseconds(
        _("return to the queue after"), _("For a ticket whose attendant leaves the contact without an answer.")
    )
    silence_warning = models.TextField(_("warning to a silent contact"), blank=True)
    silence_warning_ms = _milliseconds(_("warn after"), _("Counted from the attendant's last reply."))
    silence_close_ms = _milliseconds(_("close after"), _("Counted from the warning, if there is one."))

    tags = models.JSONField(_("suggested tags"), default=list, blank=True)
    requires_tag = models.BooleanField(_("closing requires a tag"), default=False)
    survey_question = models.TextField(
        _("satisfaction question"), blank=True, help_text=_("Asked after closing, with the scores 1 to 5.")
    )
    survey_thanks = models.TextField(_("thanks for a score"), blank=True)
    survey_timeout_ms = _milliseconds(_("wait for a score"), _("Ten minutes, unless it is set."))

    sla_first_response_ms = _milliseconds(_("first response within"))
    sla_resolution_ms = _milliseconds(_("closed within"))

    class Meta(RouterPart.Meta):
        verbose_name, verbose_name_plural = _("queue"), _("queues")

    def __str__(self) -> str:
        return self.name

    @property
    def schedule(self) -> Schedule:
        return Schedule(self.hours, self.holidays, self.router.timezone)


class DistributionRule(RouterPart):
    position = models.PositiveIntegerField(
        _("order"), default=0, help_text=_("The first rule whose conditions all hold picks the queue.")
    )
    conditions = models.JSONField(_("conditions"), default=list, blank=True)
    queue = models.ForeignKey(Queue, models.CASCADE, related_name="rules", verbose_name=_("queue"))
    priority = models.IntegerField(
        _("priority"), null=True, blank=True, help_text=_("Replaces the ticket's own. Higher goes first.")
    )

    class Meta(RouterPart.Meta):
        verbose_name, verbose_name_plural = _("distribution rule"), _("distribution rules")
        ordering = ["position", "id"]


class CannedReply(RouterPart):
    text = models.TextField(
        _("text"), help_text=_("It can use {{contact.name}}, {{attendant.name}}, {{ticket.number}} and variables.")
    )

    class Meta(RouterPart.Meta):
        verbose_name, verbose_name_plural = _("canned reply"), _("canned replies")
        ordering = ["key"]
