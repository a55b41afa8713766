"""The page, the API and the CSV file of any report."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from django.http import HttpResponse
from django.urls import URLPattern, path, reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowai.base.admin import AdminPage
from helpdesk.reports.choices import filter_choices
from helpdesk.reports.report import Query, Report
from helpdesk.reports.serializers import answer_serializer, query_serializer, read_query
from helpdesk.reports.spreadsheets import csv_response

_UNIT_MARKS = {"seconds": " (s)", "percent": " (%)"}

_tabs: list[Report] = []


class ReportPage(AdminPage):
    template_name = "reports/report.html"
    report: Report

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        report = self.report
        layout = {
            "api": reverse(f"report-api-{report.name}"),
            "groupings": report.groupings,
            "filters": report.filters,
            "files": list(report.files.items()),
            "figures": [
                {"key": each.key, "label": each.label, "unit": each.unit, "definition": each.definition}
                for each in report.figures
            ],
            "charts": [asdict(chart) for chart in report.charts],
        }
        tabs = [tab for tab in _tabs if self.request.user.has_perm(tab.permission)]
        return super().get_context_data(report=report, tabs=tabs, layout=layout | filter_choices())


class ReportApi(APIView):
    report: Report

    def get(self, request: Request) -> HttpResponse:
        query, _ = read_query(self.report, request)
        total, rows = self.report.run(query)
        period = {"start": query.period.first, "end": query.period.last, "timezone": query.period.zone.key}
        return Response(period | {"total": total, "results": rows, "next": None})


class _WhateverIsAccepted(BaseContentNegotiation):
    """DRF would refuse `Accept: text/csv`, since errors are JSON."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class ReportCsv(APIView):
    content_negotiation_class = _WhateverIsAccepted
    report: Report

    def get(self, request: Request) -> HttpResponse:
        query, separator = read_query(self.report, request)
        name = f"{self.name_of(query)}-{query.period.first}-{query.period.last}"
        return csv_response(name, self.lines(query), separator)

    def name_of(self, query: Query) -> str:
        return f"{self.report.name}-by-{query.by}"

    def lines(self, query: Query) -> Iterator[Sequence[Any]]:
        total, rows = self.report.run(query)
        figures = self.report.figures
        yield [self.report.groupings[query.by], *(f"{each.label}{_UNIT_MARKS.get(each.unit, '')}" for each in figures)]
        yield from ([row["label"], *(row[figure.key] for figure in figures)] for row in [*rows, total])


def _bound(view: Any, report: Report, **fields: Any) -> Any:
    return type(view.__name__, (view,), {"report": report, "permission": report.permission, **fields})


def _api_view(view: type[APIView], report: Report, operation: str, responses: Any) -> Any:
    schema = extend_schema(
        operation_id=operation, summary=report.title, parameters=[query_serializer(report)], responses=responses
    )
    return extend_schema_view(get=schema)(_bound(view, report)).as_view()


def csv_url(name: str, report: Report, view: type[ReportCsv]) -> URLPattern:
    responses = {(200, "text/csv"): OpenApiTypes.STR}
    return path(f"api/reports/{name}.csv", _api_view(view, report, f"reports_{name}_csv", responses))


def report_urls(report: Report) -> list[URLPattern]:
    """Also makes the report a tab of the others' pages."""
    _tabs.append(report)
    name = report.name
    api = _api_view(ReportApi, report, f"reports_{name}", answer_serializer(report))
    return [
        path(f"admin/reports/{name}/", _bound(ReportPage, report, title=report.title).as_view(), name=f"report-{name}"),
        path(f"api/reports/{name}", api, name=f"report-api-{name}"),
        csv_url(name, report, ReportCsv),
    ]
