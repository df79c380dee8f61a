from datetime import UTC, date, datetime

import pytest

from saguru.extractors.keygraph.intervals import interval_around
from saguru.extractors.keygraph.options import seconds
from saguru.extractors.keygraph.times import JAPAN, AmbiguousTime, local, read_time, zone_named

MOMENT = datetime(2026, 1, 5, 0, 3, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "value",
    [
        *("2026-01-05T09:03:00+09:00", "2026-01-05T00:03:00.000Z", "2026-01-05 09:03", "2026-01-05 00:03:00 UTC"),
        *("2026/1/5 9:03", "２０２６／１／５　９：０３", "2026年1月5日(月) 午前9時3分", "2026.01.05 09:03:00 JST"),
        *("2026/1/4 33:03", "20260105090300", "20260105T000300Z", "Jan 5, 2026 9:03 AM", "5-Jan-2026 09:03"),
        *("Mon Jan 05 00:03:00 +0000 2026", "Sun, 04 Jan 2026 19:03:00 -0500", "Mon, 05 Jan 2026 00:03:00 GMT"),
        *(MOMENT, int(MOMENT * 1e3), int(MOMENT * 1e6), f"{MOMENT:.0f}", datetime(2026, 1, 5, 9, 3)),
    ],
)
def test_spellings(value):
    assert read_time(value, JAPAN)[0] == MOMENT


@pytest.mark.parametrize("value", ["", "soon", "2026/13/1", "9:03", None, True, float("nan"), 1e30, date(1, 1, 2), []])
def test_no_time(value):
    with pytest.raises(ValueError):
        read_time(value, JAPAN)


def test_day_and_month_are_not_guessed():
    with pytest.raises(AmbiguousTime, match="date_order"):
        read_time("1/5/2026 9:03", JAPAN)
    assert read_time("1/5/2026 9:03", JAPAN, "mdy") == read_time("5.1.26 9:03", JAPAN, "dmy") == (MOMENT, None)


def test_years_of_two_digits_may_be_in_the_last_century():
    years = [local(read_time(day, UTC, "mdy")[0], UTC).year for day in ("5-Jan-98", "1/5/98", "5-Jan-26")]
    assert years == [1998, 1998, 2026]
    with pytest.raises(ValueError):
        read_time("0001/01/01 0:00", UTC)  # a program's blank, and not 2001


def test_a_day_follows_the_zones_calendar():
    zone = zone_named("America/New_York")
    bounds = interval_around(read_time("2026/3/8 12:00", zone)[0], 86400, zone)
    assert [local(t, zone).isoformat() for t in bounds] == ["2026-03-08T00:00:00-05:00", "2026-03-09T00:00:00-04:00"]


@pytest.mark.parametrize(
    ("span", "bounds"), [("1mo", ["2026-02-01", "2026-03-01"]), ("1y", ["2026-01-01", "2027-01-01"])]
)
def test_months_and_years_are_the_calendars(span, bounds):
    around = interval_around(read_time("2026/2/28 23:59", JAPAN)[0], seconds(span), JAPAN)
    assert [local(time, JAPAN).isoformat() for time in around] == [f"{day}T00:00:00+09:00" for day in bounds]
