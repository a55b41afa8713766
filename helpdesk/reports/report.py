"""What a report is made of. One `Report` gets a page with charts, an API and a CSV file from `views.report_urls`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, Literal

from django.db.models import Aggregate, Avg, Case, Q, QuerySet, When
from django.utils.translation import gettext

from flowai.flows.models import Router
from helpdesk.reports.periods import STRETCHES, Period

Row = dict[str, Any]
Unit = Literal["count", "seconds", "percent", "number"]

_DECIMALS = {"percent": 1, "number": 6}


@dataclass(frozen=True)
class Figure:
    key: str
    label: Any
    unit: Unit
    definition: Any
    aggregate: Any = None
    """The SQL that `measure` works it out with."""

    def read(self, measured: Row) -> Any:
        """Where there is nothing to measure, a count is 0 and any other figure is None."""
        value = measured.get(self.key)
        if value is None:
            return 0 if self.unit == "count" else None
        amount = value.total_seconds() if isinstance(value, timedelta) else float(value)
        return round(amount, _DECIMALS.get(self.unit))


@dataclass(frozen=True)
class Chart:
    title: Any
    figures: Sequence[str]
    """Their keys. They share an axis, and so a unit."""
    stacked: bool = False


@dataclass(frozen=True)
class Query:
    user: Any
    router: Router
    period: Period
    by: str
    queue_key: str | None = None
    assignee_id: int | None = None
    tag: str | None = None


@dataclass(frozen=True)
class Table:
    total: Row
    rows: Mapping[Any, Row]
    """The figures of each group, by the group's key."""
    labels: Mapping[Any, str] = field(default_factory=dict)
    """The groups in order, with their names. A grouping by time needs none."""


class Report:
    name: str
    title: Any
    note: Any = ""
    permission = "reports.view_reports"
    groupings: Mapping[str, Any] = STRETCHES
    """What it can be split by, with each one's label. The first is the default."""
    filters: Sequence[Literal["queueId", "assigneeId", "tag"]] = ()
    figures: Sequence[Figure]
    charts: Sequence[Chart]
    files: Mapping[str, Any] = {}
    """The path and the label of any other CSV file that its page offers."""

    def table(self, query: Query) -> Table:
        raise NotImplementedError

    def run(self, query: Query) -> tuple[Row, list[Row]]:
        """The total and the rows. Time has no gaps: a day on which nothing happened has a row too."""
        table = self.table(query)
        labels = query.period.stretches(query.by) if query.by in STRETCHES else table.labels
        rows = [{"key": key, "label": label} | self._read(table.rows.get(key, {})) for key, label in labels.items()]
        return {"key": None, "label": gettext("Total")} | self._read(table.total), rows

    def _read(self, measured: Row) -> Row:
        return {figure.key: figure.read(measured) for figure in self.figures}


def measure(rows: QuerySet[Any], figures: Sequence[Figure], group: Any) -> tuple[Row, dict[Any, Row]]:
    """The figures over all of `rows`, and over those that share each value of the expression `group`."""
    aggregates = {figure.key: figure.aggregate for figure in figures}
    groups = rows.annotate(group_key=group).values("group_key").annotate(**aggregates).order_by()
    return rows.aggregate(**aggregates), {each["group_key"]: each for each in groups}


def share(part: Q, rest: Q) -> Aggregate:
    """The percentage that `part` is of the rows that are either."""
    return Avg(Case(When(part, then=100.0), When(rest, then=0.0)))
