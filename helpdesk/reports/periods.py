"""A run of whole days on a router's clock, and the stretches that a report cuts it into."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.db.models import DateField, Func, Q
from django.db.models.functions import ExtractHour, Trunc
from django.utils.translation import gettext_lazy as _

STRETCHES = {"day": _("Day"), "week": _("Week"), "month": _("Month"), "hour": _("Hour of the day")}


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    zone: ZoneInfo

    @property
    def start(self) -> datetime:
        return self._midnight(self.first)

    @property
    def end(self) -> datetime:
        """The first moment that is not in it."""
        return self._midnight(self.last + timedelta(days=1))

    def holds(self, field: str) -> Q:
        return Q(**{f"{field}__gte": self.start, f"{field}__lt": self.end})

    def stretch_of(self, field: str, unit: str) -> Func:
        """In SQL, the key of the stretch in which a moment falls. A week is named by its Monday."""
        if unit == "hour":
            return ExtractHour(field, tzinfo=self.zone)
        return Trunc(field, unit, DateField(), tzinfo=self.zone)

    def stretches(self, unit: str) -> dict[date | int, str]:
        """The key and the label of each, in order."""
        if unit == "hour":
            return {hour: f"{hour:02}:00" for hour in range(24)}
        days = [self.first + timedelta(days=offset) for offset in range((self.last - self.first).days + 1)]
        if unit == "week":
            days = [day - timedelta(days=day.weekday()) for day in days]
        if unit == "month":
            days = [day.replace(day=1) for day in days]
        return {day: day.isoformat() for day in days}

    def _midnight(self, day: date) -> datetime:
        return datetime.combine(day, time(), self.zone).astimezone(UTC)
