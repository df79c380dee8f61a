"""Times as people have them."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from email.utils import parsedate_to_datetime
from functools import lru_cache
from numbers import Real
from typing import Any
from unicodedata import normalize
from zoneinfo import ZoneInfo

from saguru.extractors.values import month_number

DAY = 86400
JAPAN = timezone(timedelta(hours=9))
NO_DATE = "1970-01-01"  # where times fall that count from the start of a broadcast, or have no day
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EARLIEST, _LATEST = -3e10, 2.5e11  # about the years 1000 and 9900
_LARGEST_SECONDS = 1e11  # A larger number is in milliseconds, microseconds or nanoseconds.
_NUMBER = re.compile(r"-?\d+(?:\.\d*)?")
_COMPACT = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d(?:\d{4}|\d{6})?")
_OFFSET = re.compile(r"(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?")
_CLOCK = (
    r"(?:[ T,]*(?P<before>午前|午後)? ?(?P<hour>\d\d?)[:時]"
    r"(?:(?P<minute>\d\d?)[:分]?(?P<second>\d\d?(?:[.,]\d+)?)?秒?)?"
    r" ?(?P<after>[AP]M)?)? ?(?P<zone>Z|JST|UTC|GMT|(?:UTC|GMT)?[+-]\d\d?:?(?:\d\d)?)?"
)
_WEEKDAY = r"(?: ?\(\w+\)| ?\w曜日?)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)日?{_WEEKDAY}{_CLOCK}")
_YEAR_LAST = re.compile(rf"(\d\d?)[-/.](\d\d?)[-/.](\d{{4}}|\d\d){_CLOCK}")
_MONTH_NAMED = re.compile(
    rf"(?:[A-Z]{{3,9}},? )??(\d\d?[ -][A-Z]{{3,9}}|[A-Z]{{3,9}}\.? \d\d?),?[ -](\d{{4}}|(?<=-)\d\d){_CLOCK}"
)


class AmbiguousTime(ValueError):
    """A spelling that can be read in two ways, so that no time of its file can be trusted."""


@lru_cache(64)
def zone_named(name: str) -> tzinfo:
    """Japan's, if there is no name."""
    if name.upper() in ("", "JST"):
        return JAPAN
    if name.upper() in ("Z", "UTC", "GMT"):
        return UTC
    try:
        if match := _OFFSET.fullmatch(name.upper()):
            return timezone(int(f"{match[1]}1") * timedelta(hours=int(match[2]), minutes=int(match[3] or 0)))
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError("expected a zone such as Asia/Tokyo, UTC or +09:00") from None


def read_time(value: Any, zone: tzinfo, order: str = "") -> tuple[float, int | None]:
    """Seconds since the epoch, and the offset from UTC if the value states one. ``zone`` is for those that do not.

    ``order`` is that of year, month and day in a date such as 1/5/26.

    >>> read_time("2026/1/5 9:03", JAPAN), read_time("Mon Jan 05 00:03:00 +0000 2026", JAPAN)
    ((1767571380.0, None), (1767571380.0, 0))
    """
    moment = _parse(value, order) if isinstance(value, str) else value
    offset = None
    if isinstance(moment, date):
        full = moment if isinstance(moment, datetime) else datetime(moment.year, moment.month, moment.day)
        offset = full.utcoffset()
        seconds = (full.replace(tzinfo=zone) if offset is None else full).timestamp()
    elif isinstance(moment, Real) and not isinstance(moment, bool):
        seconds = float(moment) / next((unit for unit in (1, 1e3, 1e6) if float(moment) < unit * _LARGEST_SECONDS), 1e9)
    else:
        raise ValueError(f"{value!r} is not a time")
    if not _EARLIEST < seconds < _LATEST:
        raise ValueError(f"{value!r} is not a time")
    return seconds, None if offset is None else int(offset.total_seconds())


def is_ambiguous(value: Any) -> bool:
    return bool(_YEAR_LAST.match(normalize("NFKC", str(value)).strip()))


def order_shown(values: Iterable[Any]) -> str:
    """The order of year, month and day that the first telling date shows. Empty if there is none.

    >>> order_shown(["1/5/26", "1/13/26"]), order_shown(["13/1/2026"]), order_shown(["13/1/26"])
    ('mdy', 'dmy', '')
    """
    for value in values:
        if match := _YEAR_LAST.match(normalize("NFKC", str(value)).strip()):
            if int(match[2]) > 12:
                return "mdy"
            if int(match[1]) > 12 and len(match[3]) == 4:
                return "dmy"
    return ""


def _parse(text: str, order: str) -> datetime | float:
    if text[4:5] == "-":
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass
    text = " ".join(normalize("NFKC", text).upper().split()).lstrip("'")
    if _COMPACT.fullmatch(text):
        return datetime.strptime(text.ljust(14, "0"), "%Y%m%d%H%M%S")
    if _NUMBER.fullmatch(text):
        return float(text)
    if match := _YEAR_FIRST.fullmatch(text):
        return _at(int(match[1]), int(match[2]), int(match[3]), match)
    if match := _YEAR_LAST.fullmatch(text):
        if not order:
            raise AmbiguousTime(f"{text} does not show which is the month. Give date_order: mdy, dmy or ymd")
        y, m, d = (match[order.index(letter) + 1] for letter in "ymd")
        return _at(_year(y), int(m), int(d), match)
    if match := _MONTH_NAMED.fullmatch(text):
        day, month = sorted(re.split(r"[ .-]+", match[1]))
        return _at(_year(match[2]), month_number(month.lower()) or 0, int(day), match)
    try:
        return datetime.fromisoformat(text) if text[:8].isdecimal() else parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        raise ValueError(f"{text[:40]!r} is not a time") from None


def _year(digits: str) -> int:
    """Two digits are from 1969 to 2068, as in POSIX."""
    return int(digits) if len(digits) > 2 else 1969 + (int(digits) - 69) % 100


def _at(year: int, month: int, day: int, clock: re.Match[str]) -> datetime:
    hour = int(clock["hour"] or 0)
    if half := clock["before"] or clock["after"]:
        hour = hour % 12 + 12 * (half in ("午後", "PM"))
    second = float((clock["second"] or "0").replace(",", "."))
    midnight = datetime(year, month, day, tzinfo=zone_named(clock["zone"]) if clock["zone"] else None)
    return midnight + timedelta(hours=hour, minutes=int(clock["minute"] or 0), seconds=second)  # 25:30 is a time on TV


def local(time: float, zone: tzinfo) -> datetime:
    return (_EPOCH + timedelta(seconds=time)).astimezone(zone)  # fromtimestamp fails before 1970 on Windows
