"""Dates as people write them, and as machines do."""

import re
from datetime import date, datetime

from flowai.engine.values.locales import conventions
from flowai.engine.values.text import fold

# Two-digit years run from 1950 to 2049, which serves both birthdays and appointments.
_FIRST_TWO_DIGIT_YEAR = 1950

_TYPED_DATE = re.compile(r"([0-9]{1,4}) ?([/.-]) ?([0-9]{1,4}) ?\2 ?([0-9]{1,4})\.?")
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?P<time>[t ][0-9][0-9:.,z+-]{1,30})?")


def read_date(text: str, locale: str) -> str | None:
    """The ISO form of a date that starts with its four-digit year, or else follows the locale's order."""
    typed = _TYPED_DATE.fullmatch(fold(text))
    if not typed:
        return None
    order = "ymd" if len(typed[1]) == 4 else conventions(locale).date_order
    year, month, day = (typed.group(1, 3, 4)[order.index(field)] for field in "ymd")
    if len(year) == 2:
        year = str(_FIRST_TWO_DIGIT_YEAR + (int(year) - _FIRST_TWO_DIGIT_YEAR) % 100)
    if int(year) < 1000 or len(month) > 2 or len(day) > 2:
        return None
    try:
        return date(int(year), int(month), int(day)).isoformat()
    except ValueError:
        return None


def comparable_dates(left: str, right: str) -> tuple[date, date] | None:
    """Two folded ISO dates, cut to what both state: the day, the time on the clock, or the instant."""
    first, second = _read_iso(left), _read_iso(right)
    if first is None or second is None:
        return None
    if not (isinstance(first, datetime) and isinstance(second, datetime)):
        return date(first.year, first.month, first.day), date(second.year, second.month, second.day)
    if first.tzinfo and second.tzinfo:
        return first, second
    return first.replace(tzinfo=None), second.replace(tzinfo=None)


def _read_iso(folded: str) -> date | None:
    iso = _ISO_DATE.fullmatch(folded)
    if not iso:
        return None
    try:
        return (datetime if iso["time"] else date).fromisoformat(iso[0].upper())
    except ValueError:
        return None
