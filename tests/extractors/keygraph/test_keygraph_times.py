from datetime import UTC, date, datetime

import pytest

from saguru.extractors.keygraph.intervals import interval_around
from saguru.extractors.keygraph.options import seconds
from saguru.extractors.keygraph.times import JAPAN, local, read_time, zone_named
from saguru.extractors.values.times import AmbiguousTime

MOMENT = datetime(2026, 1, 5, 0, 3, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "value",
    [
        *("2026-01-05T09:03:00+09:00", "2026-01-05T00:03:00.000Z", "2026-01-05 09:03", "2026-01-05 00:03:00 UTC"),
        *("2026/1/5 9:03", "２０２６／１／５　９：０３", "2026年1月5日(月) 午前9時3分", "2026.01.05 09:03:00 JST"),
        *("2026/1/4 33:03", "20260105090300", "20260105T000300Z", "Jan 5, 2026 9:03 AM", "5-Jan-2026 09:03"),
        *("Mon Jan 05 00:03:00 +0000 2026", "Sun, 04 Jan 2026 19:03:00 -0500", "Mon, 05 Jan 2026 00:03:00 GMT"),
        *("令和8年1月5日 9時3分", "R8.1.5 9:03", "2026年(令和8年)1月5日 月曜日 9:03", "二〇二六年一月五日 9:03"),
        *("2026/01/05 9:03:00 午前 GMT+9", "2026/01/04 7:03:00 午後 GMT-5", "January 5th, 2026 at 09:03AM"),
        *("2026-01-05 12:03 a.m. UTC", "2026/1/5 午前0:03 (UTC)", "9:03 AM · Jan 5, 2026", "2026/1/5 AM 9:03"),
        *("Sunday, January 4, 2026 7.03pm ET", "4:03 PM PST, Jan 4, 2026", "2026. 1. 5. 오전 9:03", "20260105 0903"),
        *(
            "Mon, 05 Jan 2026 01:03:00 CET",
            "Mon, 5 Jan 26 11:03 AEDT",
            "Mon Jan  5 09:03:00 JST 2026",
            "5 Jan 2026 1:03 BST",
        ),
        *(
            "Sun Jan 04 2026 17:03:00 GMT-0700 (Pacific Daylight Time)",
            "Mon Jan 05 2026 09:03:00 GMT+0900 (日本標準時)",
        ),
        *("2026-01-05 05:33:00 +0530 IST", "2026-01-05T01:03+01:00[Europe/Paris]", "2026-01-05 01:03 Europe/Paris"),
        *("2026-01-04 19:03 Eastern Standard Time", "2026-01-04 19:03:00.000-05", "2026-01-05 09:03（日本時間）"),
        *(
            "月, 05 1月 2026 09:03:00 +0900",
            "lun., 05 janv. 2026 01:03:00 +0100",
            "Mo, 5. Januar 2026 um 01:03 Uhr MEZ",
        ),
        *(MOMENT, int(MOMENT * 1e3), int(MOMENT * 1e6), f"{MOMENT:.0f}", datetime(2026, 1, 5, 9, 3)),
    ],
)
def test_spellings(value):
    assert read_time(value, JAPAN)[0] == MOMENT


@pytest.mark.parametrize("value", ["", "soon", "2026/13/1", "9:03", None, True, float("nan"), 1e30, date(1, 1, 2), []])
def test_no_time(value):
    with pytest.raises(ValueError):
        read_time(value, JAPAN)


@pytest.mark.parametrize(
    "text",
    [
        "令和6年5月",
        "May 2026 9:03",
        "Jan 5 9:03",
        "2026/1/5 9:63",
        "2026/1/5 9:03 edited",
        "born May 14, 1999",
        "1 2 3",
    ],
)
def test_nothing_is_filled_in_or_passed_over(text):
    with pytest.raises(ValueError, match="is not a time"):
        read_time(text, JAPAN)


def test_an_abbreviation_of_several_zones_goes_by_the_option():
    with pytest.raises(ValueError, match=r"IST.*timezone"):
        read_time("2026-01-05 05:33 IST", JAPAN)
    assert read_time("2026-01-05 05:33 IST", zone_named("Asia/Kolkata"))[0] == MOMENT
    assert read_time("2026-01-05 08:03 CST", zone_named("Asia/Shanghai"))[0] == MOMENT
    assert read_time("2026-01-04 18:03 CST", JAPAN)[0] == MOMENT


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
