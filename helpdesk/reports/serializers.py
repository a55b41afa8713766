from datetime import date, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request

from flowai.base.api import validated_query
from flowai.flows.models import Router
from helpdesk.reports.periods import Period
from helpdesk.reports.report import Query, Report
from helpdesk.reports.spreadsheets import SEPARATORS

DEFAULT_DAYS = 7
MAX_DAYS = 732
_YEARS = range(2000, 2200)


class UserIdField(serializers.IntegerField):
    def __init__(self) -> None:
        super().__init__(required=False, min_value=1, max_value=2**31 - 1)


class PeriodQuery(serializers.Serializer[Any]):
    routerId = serializers.CharField()
    start = serializers.DateField(required=False, help_text="The first day. By default, six days before `end`.")
    end = serializers.DateField(required=False, help_text="The last day. By default, today in the router's time zone.")
    separator = serializers.ChoiceField(
        list(SEPARATORS), required=False, help_text="For CSV. By default, that of the request's language."
    )

    def validate_routerId(self, id: str) -> Router:
        if router := Router.objects.filter(id=id).first():
            return router
        raise serializers.ValidationError(_("There is no such router."))

    def validate_start(self, day: date) -> date:
        if day.year not in _YEARS:
            raise serializers.ValidationError(
                _("The year must be from %(first)s to %(last)s.") % {"first": _YEARS[0], "last": _YEARS[-1]}
            )
        return day

    validate_end = validate_start

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        zone = ZoneInfo(given["routerId"].timezone)
        last = given.get("end") or timezone.localdate(timezone=zone)
        first = given.get("start") or last - timedelta(days=DEFAULT_DAYS - 1)
        if first > last:
            raise serializers.ValidationError({"end": _("The period ends before it starts.")})
        if (last - first).days >= MAX_DAYS:
            raise serializers.ValidationError({"end": _("A period has at most %(days)s days.") % {"days": MAX_DAYS}})
        return given | {"period": Period(first, last, zone)}


def query_serializer(report: Report) -> type[PeriodQuery]:
    filters = {
        "queueId": serializers.CharField(required=False),
        "assigneeId": UserIdField(),
        "tag": serializers.CharField(required=False),
    }
    by = serializers.ChoiceField(list(report.groupings), default=next(iter(report.groupings)))
    return type("ReportQuery", (PeriodQuery,), {"by": by} | {name: filters[name] for name in report.filters})


def read_query(report: Report, request: Request) -> tuple[Query, str | None]:
    """Gives the separator too."""
    given = validated_query(query_serializer(report), request)
    filters = given.get("queueId"), given.get("assigneeId"), given.get("tag")
    return Query(request.user, given["routerId"], given["period"], given["by"], *filters), given.get("separator")


def answer_serializer(report: Report) -> type[serializers.Serializer[Any]]:
    """For the API's schema."""
    kinds = {"count": serializers.IntegerField, "seconds": serializers.IntegerField}
    figures = {
        figure.key: kinds.get(figure.unit, serializers.FloatField)(
            allow_null=figure.unit != "count", label=figure.label, help_text=figure.definition
        )
        for figure in report.figures
    }
    group = {"key": serializers.JSONField(allow_null=True), "label": serializers.CharField()}
    row = type(f"{report.name.title()}ReportRow", (serializers.Serializer,), group | figures)
    period = {"start": serializers.DateField(), "end": serializers.DateField(), "timezone": serializers.CharField()}
    table = {"total": row(), "results": row(many=True), "next": serializers.URLField(allow_null=True)}
    return type(f"{report.name.title()}Report", (serializers.Serializer,), period | table)
