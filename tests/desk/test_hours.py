from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flowai.engine.hours import WEEKDAYS, Schedule

ZONE = ZoneInfo("America/Sao_Paulo")
HOURS = {"mon": ["09:00-12:00", "13:00-18:00"], "fri": ["22:00-02:00"]}
SHOP = Schedule(HOURS, ["2027-01-11", "01-18"], str(ZONE))


def local(text):
    return datetime.fromisoformat(text).replace(tzinfo=ZONE).astimezone(UTC)


@pytest.mark.parametrize(
    "moment, is_open",
    [
        ("2027-01-04 08:59", False),
        ("2027-01-04 09:00", True),
        ("2027-01-04 12:00", False),
        ("2027-01-05 10:00", False),
        ("2027-01-09 01:59", True),
        ("2027-01-11 10:00", False),
        ("2038-01-18 10:00", False),
    ],
)
def test_a_queue_is_open_by_the_routers_clock(moment, is_open):
    assert SHOP.is_open(local(moment)) is is_open


def test_a_target_skips_closed_hours_and_holidays():
    # One hour that Monday, four on each of two Fridays, and the last on the third: both Mondays between are holidays.
    assert SHOP.after(local("2027-01-04 17:00"), timedelta(hours=10)) == local("2027-01-22 23:00")


shifts = st.builds("{:02}:00-{:02}:00".format, st.integers(0, 23), st.integers(0, 24))
weeks = st.dictionaries(st.sampled_from(WEEKDAYS), st.lists(shifts, min_size=1, max_size=3))


@given(weeks, st.integers(0, 24 * 7), st.integers(1, 6))
def test_a_target_has_exactly_that_many_open_hours_before_it(hours, offset, target):
    # New York's clocks go forward in this week.
    schedule, hour = Schedule(hours, [], "America/New_York"), timedelta(hours=1)
    start = datetime(2027, 3, 10, tzinfo=UTC) + offset * hour

    due = schedule.after(start, target * hour)

    assert sum(schedule.is_open(start + step * hour) for step in range((due - start) // hour)) == target
    assert schedule.is_open(due - hour)
