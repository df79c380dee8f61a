"""A text that is nothing but a time: a day, a time of day and a zone, each read apart.

dateutil reads the days that name their month. It is not given the rest: it drops a zone that it does not know, turns
GMT+9 round, and would take longer over each post than the tokeniser. Days repeat, so they are cached.
"""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta, tzinfo
from functools import cache, lru_cache
from typing import Any

from saguru.extractors.text import fold
from saguru.extractors.values.dates import whole_date
from saguru.extractors.values.zones import find_zone, in_zone
from saguru.models.wordlists import words

LONGEST_TIME = 100  # characters
_LATEST_HOUR = 47  # 25:30 is a time on TV
_CLOCK = re.compile(
    r"(?:(?P<before>午前|午後|오전|오후|上午|下午|\b[ap]m) ?)?(?<![\d:])(?P<hour>\d\d?)"
    r"(?::(?P<minute>\d\d?)(?::(?P<second>\d\d?(?:[.,]\d+)?))?"
    r"|時(?:(?P<half>半)|(?P<minutes>\d\d?)分?(?:(?P<seconds>\d\d?)秒)?)?"
    r"|(?:\.(?P<dotted>\d\d))?(?= ?[ap]\.?m\b(?! ?\d\d?:)))(?![\d:])"
    r" ?(?P<after>午前|午後|[ap]\.? ?m\b\.?)?"
)
_AFTERNOON = ("午後", "오후", "下午", "p")
_JOINT = re.compile(r"(?:[ ,@·|_-]|\bat\b|\bum\b|(?<=\d)t)+$|^(?:[ ,·|-]|on\b)+")
_WEEKDAY = re.compile(
    r"\((?:[月火水木金土日][^()]{0,3}|[a-z]{3}\.?)\)|[月火水木金土日]曜日?|^[^\W\d]+\.?,| [月火水木金土日]$"
    r"|\b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?"
)
_YEAR_AMID = re.compile(r"(?:^| )(\d{4})\b")  # as in Mon Jan 05 00:03:00 +0000 2026
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?!\d)")
_NUMBERED_MONTH = re.compile(r"(\d\d?) (\d\d?)[月월] (\d{4})|(\d\d?)[月월] (\d\d?),? (\d{4})")  # a locale's strftime
_COMPACT = re.compile(r"((?:19|20)\d\d[01]\d[0-3]\d)[ t_-]?(?:(\d\d)(\d\d)(\d\d(?:\.\d+)?)?)?(\D.*)?")
_ZONE_LIKE = re.compile(r"\(?(?:[a-z]{1,4}t|[a-z ]+ time|[a-z]+/[a-z_/]+)\)?")


class AmbiguousTime(ValueError):
    """A spelling that can be read in two ways, so that no time of its file can be trusted."""


def parse_time(text: str, order: str = "", home: tzinfo | None = None) -> datetime:
    """Naive if the text states no zone. Raises ValueError, as no part of a text is ever passed over.

    ``order`` is that of year, month and day in a date such as 1/5/26. ``home`` settles an abbreviation such as IST.

    >>> [parse_time(text).isoformat() for text in ("令和6年5月1日 午後7時半", "Tue, 11 Feb 2025 19:10:00 CET")]
    ['2024-05-01T19:30:00', '2025-02-11T19:10:00+01:00']
    """
    if text[4:5] == "-" and text[10:11] in "T ":
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass
    day, clock, zone = _parts(text)
    found = _day(day, order)
    if found is None or clock is None or (zone and not find_zone(zone) and not _ZONE_LIKE.fullmatch(zone)):
        raise ValueError(f"{text[:40]!r} is not a time")
    moment = datetime(found.year, found.month, found.day) + timedelta(seconds=clock)
    return in_zone(moment, zone, home) if zone else moment


def time_of_day(text: str) -> tuple[float, str] | None:
    """The seconds since midnight and the zone's name, if any, of a text that has no day.

    >>> time_of_day("7:30 p.m."), time_of_day("19時30分 JST"), time_of_day("May 1 7:30")
    ((70200.0, ''), (70200.0, 'jst'), None)
    """
    day, clock, zone = _parts(text)
    return (clock, zone) if text.strip() and not day and clock is not None and (not zone or find_zone(zone)) else None


def has_clock(text: str) -> bool:
    return _CLOCK.search(fold(text[:LONGEST_TIME])) is not None


def is_ambiguous(value: Any) -> bool:
    return bool(_YEAR_LAST.fullmatch(_without_weekday(_parts(str(value))[0])))


def order_shown(values: Iterable[Any]) -> str:
    """The order of year, month and day, if a stream's dates show it.

    13/1/26 alone does not, but a stream has many more days of the month than years.

    >>> [order_shown([day]) for day in ("1/5/26", "1/13/26", "13/1/2026", "13/1/26")]
    ['', 'mdy', 'dmy', '']
    >>> order_shown(f"{day}/1/26" for day in range(5, 25)), order_shown(f"26/1/{day}" for day in range(5, 25))
    ('dmy', 'ymd')
    """
    firsts, lasts = set[int](), set[int]()
    for match in filter(None, (_YEAR_LAST.fullmatch(_without_weekday(_parts(str(one))[0])) for one in values)):
        if int(match[2]) > 12:
            return "mdy"
        if int(match[1]) > 12 and len(match[3]) == 4:
            return "dmy"
        firsts.add(int(match[1]))
        lasts.add(int(match[3]))
    if len(firsts) > max(12, 2 * len(lasts)):
        return "dmy"
    is_year_first = len(lasts) > max(12, 2 * len(firsts)) and min(firsts) > 12 and max(lasts) <= 31
    return "ymd" if is_year_first else ""


def _parts(text: str) -> tuple[str, float | None, str]:
    """The day, the seconds since midnight (None if they are impossible) and the zone."""
    if len(text) > LONGEST_TIME:
        return "", None, ""
    text = " ".join(fold(text).split()).lstrip("'")
    if match := _COMPACT.fullmatch(text):
        digits, hour, minute, second, rest = match.groups("")
        text = f"{digits[:4]}-{digits[4:6]}-{digits[6:]} {hour and f'{hour}:{minute}:{second or 0}'}{rest}".strip()
    if not (clock := _CLOCK.search(text)):
        day, _, zone = text.rpartition(" ")
        return (day, 0.0, zone) if day and find_zone(zone) else (text, 0.0, "")
    day, zone = text[: clock.start()], text[clock.end() :].removeprefix("uhr").strip(" ,")
    if not day and zone and not find_zone(zone):  # 7:30 PM · May 1, 2024
        first, _, rest = zone.partition(" ")
        day, zone = (rest, first.rstrip(",")) if find_zone(first.rstrip(",")) else (zone, "")
    elif (year := _YEAR_AMID.search(zone)) and not _YEAR_AMID.search(day):
        day, zone = f"{day} {year[1]}", (zone[: year.start()] + zone[year.end() :]).strip()
    return day, _seconds(clock), zone


def _seconds(clock: re.Match[str]) -> float | None:
    hour, minute = int(clock["hour"]), int(clock["minute"] or clock["minutes"] or clock["dotted"] or 0)
    second = float((clock["second"] or clock["seconds"] or "0").replace(",", "."))
    if (half := clock["before"] or clock["after"]) and hour <= 12:
        hour = hour % 12 + 12 * half.startswith(_AFTERNOON)
    if hour > _LATEST_HOUR or minute > 59 or second >= 61:
        return None
    return 3600 * hour + 60 * (30 if clock["half"] else minute) + second


@lru_cache(1024)
def _without_weekday(day: str) -> str:
    return " ".join(_JOINT.sub("", _WEEKDAY.sub(" ", _JOINT.sub("", day))).split())


@lru_cache(4096)
def _day(text: str, order: str) -> date | None:
    text = _without_weekday(text)
    if match := _YEAR_LAST.fullmatch(text):
        if not order:
            raise AmbiguousTime(f"{text} does not show which is the month. Give date_order: mdy, dmy or ymd")
        year, month, day = (match[order.index(letter) + 1] for letter in "ymd")
        return date(_full_year(int(year)) if len(year) <= 2 else int(year), int(month), int(day))
    if match := _NUMBERED_MONTH.fullmatch(text):
        return date(int(match[3] or match[6]), int(match[2] or match[4]), int(match[1] or match[5]))
    return whole_date(re.sub(r"(?<=[-/.]) | (?=[-/.])|\.$", "", text)) or whole_date(text) or _day_in_words(text)


def _full_year(year: int) -> int:
    """Two digits are from 1969 to 2068, as in POSIX."""
    return 1969 + (year - 69) % 100


def _day_in_words(text: str) -> date | None:
    """dateutil fills in what a text lacks, which two different fillings bring to light."""
    if len(re.findall(r"\d+", text)) != 2 or not re.search(r"[^\W\d]{3}", text):
        return None
    try:
        [found] = {_parser().parse(text, datetime(year, month, month)) for year, month in ((2000, 1), (2004, 3))}
    except (ValueError, OverflowError):
        return None
    return found.date() if found == datetime(found.year, found.month, found.day) else None


@cache
def _parser() -> Any:
    from dateutil.parser import parser, parserinfo

    class Vocabulary(parserinfo):  # type: ignore[misc]
        JUMP = (*parserinfo.JUMP, "de")
        MONTHS = tuple(
            (*english, *others.split())
            for english, others in zip(parserinfo.MONTHS, words("values/months"), strict=True)
        )

        def convertyear(self, year: int, century_specified: bool = False) -> int:
            return year if year > 99 or century_specified else _full_year(year)

    return parser(Vocabulary())
