"""Form fields for what a bot file holds as milliseconds, lists and conditions."""

from typing import Any, get_args

from django import forms
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from flowai.engine.limits import MINUTE_MS
from flowai.engine.values.comparisons import Comparison
from helpdesk.models import Queue

_COMPARISONS = {
    "equals": _("equals"),
    "notEquals": _("does not equal"),
    "contains": _("contains"),
    "notContains": _("does not contain"),
    "startsWith": _("starts with"),
    "endsWith": _("ends with"),
    "greaterThan": _("is greater than"),
    "greaterThanOrEquals": _("is at least"),
    "lessThan": _("is less than"),
    "lessThanOrEquals": _("is at most"),
    "matches": _("matches the pattern"),
    "approximateTo": _("is close to"),
    "exists": _("is filled in"),
    "notExists": _("is empty"),
}
_SPARE_ROWS = 2


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


class MinutesField(forms.FloatField):
    """Shows minutes and gives milliseconds."""

    def __init__(self, label: Any, help_text: Any) -> None:
        super().__init__(
            label=_("%(label)s (minutes)") % {"label": label},
            help_text=help_text,
            required=False,
            min_value=0.01,
            max_value=10**9,
            widget=widgets.UnfoldAdminDecimalFieldWidget,
        )

    def prepare_value(self, value: Any) -> Any:
        return f"{value / MINUTE_MS:.12g}" if isinstance(value, int) else value

    def clean(self, value: Any) -> int | None:
        minutes = super().clean(value)
        return None if minutes is None else round(minutes * MINUTE_MS)


class LinesField(forms.CharField):
    """A list of texts, one a line."""

    def __init__(self, label: Any, help_text: Any) -> None:
        widget = widgets.UnfoldAdminTextareaWidget({"rows": 3, "placeholder": _("One on each line")})
        super().__init__(label=label, help_text=help_text, required=False, widget=widget)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return _lines(super().clean(value))


class QueueField(forms.ModelChoiceField[Queue]):
    def label_from_instance(self, obj: Queue) -> str:
        return f"{obj.router} · {obj}"


class QueuesField(forms.ModelMultipleChoiceField[Queue], QueueField):
    pass


class ConditionsWidget(forms.Widget):
    template_name = "helpdesk/conditions.html"

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        rows = [{"source": "{{input}}", "lines": "\n".join(each.get("values", ()))} | each for each in value or ()]
        comparisons = [(name, _COMPARISONS[name]) for name in get_args(Comparison)]
        return {"name": name, "rows": rows + [{}] * _SPARE_ROWS, "comparisons": comparisons}

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[dict[str, Any]]:
        columns = (data.getlist(f"{name}-{column}") for column in ("source", "comparison", "values"))
        return [
            {"source": source.strip() or "{{input}}", "comparison": comparison, "values": _lines(values)}
            for source, comparison, values in zip(*columns, strict=False)
            if source.strip() or values.strip()
        ]

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return False
