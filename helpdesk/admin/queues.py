"""Queues, rules and canned replies. A form passes the same checks as a bot file."""

import re
from typing import Any

from django import forms
from django.contrib import admin
from django.db import models
from django.http import HttpRequest
from django.utils.dates import WEEKDAYS as WEEKDAY_NAMES
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from pydantic import ValidationError
from pydantic.alias_generators import to_camel, to_snake
from unfold import widgets
from unfold.admin import ModelAdmin

from flowai.base.language import localized
from flowai.engine.hours import WEEKDAYS
from flowai.engine.problems import problems_in
from flowai.engine.spec import Spec
from flowai.flows import mirror
from flowai.flows.botfile.section import reason_to_keep
from helpdesk.admin.fields import ConditionsWidget, LinesField, MinutesField, QueueField
from helpdesk.line import advance_on_commit
from helpdesk.models import CannedReply, DistributionRule, Queue
from helpdesk.specs import CannedReplySpec, QueueSpec, RuleSpec


class SpecForm(forms.ModelForm[Any]):
    spec: type[Spec]

    def written(self) -> dict[str, Any]:
        """The form as a bot file would have it."""
        names = self.spec.model_fields.keys() & self.cleaned_data.keys() - {"is_default"}
        key = self.cleaned_data.get("key", self.instance.key)
        return {to_camel(name): self.cleaned_data[name] for name in names} | {"id": key}

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        try:
            self.accept(self.spec.model_validate(self.written()))
        except ValidationError as error:
            for problem in problems_in(error):
                names = ("key" if part == "id" else to_snake(str(part)) for part in problem.path)
                self.add_error(next((name for name in names if name in self.fields), None), localized(problem.cause))

    def accept(self, spec: Any) -> None:
        """Takes what validation has put in its standard form."""


class RouterPartAdmin(ModelAdmin):
    list_filter = ["router"]
    formfield_overrides = {models.TextField: {"widget": widgets.UnfoldAdminTextareaWidget({"rows": 3})}}

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        # Flows and sessions refer to these.
        return ["router", "key"] if obj else []

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        with mirror.changing(obj.router_id):
            obj.save()


def _day_field(weekday: int) -> forms.CharField:
    widget = widgets.UnfoldAdminTextInputWidget({"placeholder": "09:00-12:00, 13:00-18:00"})
    return forms.CharField(label=WEEKDAY_NAMES[weekday], required=False, widget=widget)


class QueueForm(SpecForm):
    spec = QueueSpec
    mon, tue, wed, thu, fri, sat, sun = map(_day_field, range(7))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update({day: ", ".join(shifts) for day, shifts in self.instance.hours.items()})

    def written(self) -> dict[str, Any]:
        hours = {day: re.split("[,;]", text) for day in WEEKDAYS if (text := self.cleaned_data[day].strip(" ,;"))}
        return super().written() | {"hours": hours}

    def accept(self, spec: QueueSpec) -> None:
        self.instance.hours, self.cleaned_data["holidays"] = spec.hours, spec.holidays
        if self.instance.is_default and not self.cleaned_data["is_default"]:
            self.add_error("is_default", _("Make another queue the default instead."))
        elif self.cleaned_data["is_default"] and not self.cleaned_data["is_active"]:
            self.add_error("is_active", _("The default queue must be active."))
        elif self.instance.pk and not self.cleaned_data["is_active"] and (reason := reason_to_keep(self.instance)):
            self.add_error("is_active", reason)


@admin.register(Queue)
class QueueAdmin(RouterPartAdmin):
    form = QueueForm
    list_display = ["name", "key", "router", "is_default", "pickup_only", "is_staffed", "is_active"]
    search_fields = ["name", "key"]
    ordering = ["router", "name"]
    fieldsets = [
        (None, {"fields": ["router", "key", "name", "is_default", "is_active", "pickup_only", "takes_frozen"]}),
        (
            _("Business hours"),
            {
                "description": _("In the router's time zone. With every day blank, the queue is always open."),
                "fields": [*WEEKDAYS, "holidays", "out_of_hours_message"],
            },
        ),
        (_("Waiting"), {"fields": ["waiting_message", "leave_words", "return_after_ms"]}),
        (_("A contact who goes silent"), {"fields": ["silence_warning", "silence_warning_ms", "silence_close_ms"]}),
        (_("Closing"), {"fields": ["tags", "requires_tag", "survey_question", "survey_thanks", "survey_timeout_ms"]}),
        (
            _("SLA targets"),
            {
                "description": _("Counted from a ticket's opening, in business hours only."),
                "fields": ["sla_first_response_ms", "sla_resolution_ms"],
            },
        ),
    ]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name.endswith("_ms"):
            return MinutesField(capfirst(db_field.verbose_name), db_field.help_text)
        if isinstance(db_field, models.JSONField):
            return LinesField(capfirst(db_field.verbose_name), db_field.help_text)
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Its tickets keep referring to it. A queue is made inactive instead."""
        return False

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        with mirror.changing(obj.router_id):
            for only_one in ("is_default", "takes_frozen"):
                if getattr(obj, only_one):
                    Queue.objects.filter(router=obj.router_id).update(**{only_one: False})
            obj.save()
        advance_on_commit()


class RuleForm(SpecForm):
    spec = RuleSpec
    conditions = forms.Field(
        label=_("Conditions"),
        required=False,
        widget=ConditionsWidget,
        help_text=_("Test {{contact.context.plan}}, {{channel.type}}, {{input}} or any variable of the flow."),
    )

    def written(self) -> dict[str, Any]:
        return super().written() | {"queueId": self.cleaned_data["queue"].key}

    def accept(self, spec: RuleSpec) -> None:
        router = self.cleaned_data.get("router") or self.instance.router
        if self.cleaned_data["queue"].router != router:
            self.add_error("queue", _("This queue belongs to another router."))


@admin.register(DistributionRule)
class RuleAdmin(RouterPartAdmin):
    form = RuleForm
    list_display = ["key", "router", "position", "queue", "priority"]
    fields = ["router", "key", "position", "conditions", "queue", "priority"]
    ordering = ["router", "position", "id"]

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "queue":
            queues = Queue.objects.filter(is_active=True).select_related("router").order_by("router", "name")
            kwargs |= {"form_class": QueueField, "queryset": queues}
        return super().formfield_for_foreignkey(db_field, request, **kwargs)


class CannedReplyForm(SpecForm):
    spec = CannedReplySpec

    class Meta:
        help_texts = {"key": _("What an attendant types after / to find it.")}


@admin.register(CannedReply)
class CannedReplyAdmin(RouterPartAdmin):
    form = CannedReplyForm
    list_display = ["key", "text", "router"]
    fields = ["router", "key", "text"]
    search_fields = ["key", "text"]
