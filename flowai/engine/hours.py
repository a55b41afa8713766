"""Business hours and holidays, on the clock of a router's time zone."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, Any, Literal, get_args
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator

from flowai.engine.spec import Invalid
from flowai.engine.wording import Phrase

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)

_DAY = timedelta(days=1)
_DAYS_SEARCHED = 800
_TIME = r"([01]?\d|2[0-3]|24(?=:00)):([0-5]\d)"
_SHIFT = re.compile(rf"\s*{_TIME}\s*[-\u2013]\s*{_TIME}\s*", re.ASCII)


def _bounds(shift: str) -> tuple[timedelta, timedelta]:
    """Counted from midnight. A shift that ends before it starts runs into the next day."""
    if not (match := _SHIFT.fullmatch(shift)):
        raise Invalid(Phrase('"%(text)s" is not a range of hours. Example: 09:00-18:00.', text=shift[:40]))
    start, end = (timedelta(hours=int(match[group]), minutes=int(match[group + 1])) for group in (1, 3))
    return start, end if end > start else end + _DAY


def _check_shift(shift: str) -> str:
    _bounds(shift)
    return shift.strip()


def _check_holiday(text: str) -> str:
    is_yearly = len(text) == len("12-25")
    try:
        return date.fromisoformat(f"2000-{text}" if is_yearly else text).isoformat()[5 if is_yearly else 0 :]
    except ValueError:
        cause = Phrase('"%(text)s" is not a date. Write 2027-02-09, or 12-25 for every year.', text=text[:40])
        raise Invalid(cause) from None


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Shifts = Annotated[list[Annotated[str, AfterValidator(_check_shift)]], BeforeValidator(_as_list)]
Holiday = Annotated[str, BeforeValidator(str), AfterValidator(_check_holiday)]


@dataclass(frozen=True)
class Schedule:
    hours: Mapping[str, Sequence[str]]
    """Empty for a queue that is open around the clock."""
    holidays: Sequence[str]
    timezone: str

    def is_open(self, moment: datetime) -> bool:
        return any(start == moment for start, _ in self._open_from(moment, days=1))

    def after(self, moment: datetime, working: timedelta) -> datetime | None:
        """When that much open time will have passed. None for a queue that is hardly ever open."""
        for start, end in self._open_from(moment, _DAYS_SEARCHED):
            if working <= end - start:
                return start + working
            working -= end - start
        return None

    def _open_from(self, moment: datetime, days: int) -> Iterator[tuple[datetime, datetime]]:
        zone = ZoneInfo(self.timezone)
        today = moment.astimezone(zone).date()
        for offset in range(-1, days):
            day = today + offset * _DAY
            if day.isoformat() in self.holidays or f"{day:%m-%d}" in self.holidays:
                continue
            shifts = self.hours.get(WEEKDAYS[day.weekday()], ()) if self.hours else ["00:00-24:00"]
            for bounds in sorted(map(_bounds, shifts)):
                start, end = ((datetime.combine(day, time(), zone) + bound).astimezone(UTC) for bound in bounds)
                if end > max(start, moment):
                    yield max(start, moment), end
                    moment = end
