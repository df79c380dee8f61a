"""A post's time as seconds since the epoch."""

import re
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from numbers import Real
from typing import Any
from zoneinfo import ZoneInfo

from saguru.extractors.text import fold
from saguru.extractors.values.times import parse_time
from saguru.extractors.values.zones import find_zone, in_zone

DAY = 86400
JAPAN = timezone(timedelta(hours=9))
NO_DATE = "1970-01-"  # where times fall that count from the start of a broadcast, or have no day
# In place of an offset: a wall-clock time, counted as if in UTC until the stream's language shows its zone.
FLOATING = DAY
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EARLIEST, _LATEST = -3e10, 2.5e11  # about the years 1000 and 9900
_LARGEST_SECONDS = 1e11  # A larger number is in milliseconds, microseconds or nanoseconds.
_NUMBER = re.compile(r"(?!(?:19|20)\d\d[01]\d[0-3]\d(?:\d{4}|\d{6})?$)-?\d+(?:\.\d*)?")  # and not 20260105


@lru_cache(64)
def zone_named(name: str) -> tzinfo | None:
    """The option ``timezone``. As a zone's name CET has summer time, which it has not in a time."""
    try:
        return ZoneInfo(name) if name else None
    except (KeyError, ValueError, OSError):
        if zone := find_zone(name):
            return zone
        raise ValueError("expected a zone such as Asia/Tokyo, UTC or +09:00") from None


def read_time(value: Any, zone: tzinfo | None, order: str = "", stated: str = "") -> tuple[float, int | None]:
    """Seconds since the epoch, and the offset from UTC if the value states one.

    One that does not is in the zone that is ``stated`` beside it, or else in ``zone``, or else FLOATING.
    ``order`` is that of year, month and day in a date such as 1/5/26.

    >>> read_time("2026/1/5 9:03", JAPAN), read_time("Mon Jan 05 00:03:00 +0000 2026", JAPAN)
    ((1767571380.0, None), (1767571380.0, 0))
    """
    moment = _parse(value, order, zone) if isinstance(value, str) else value
    offset = None
    if isinstance(moment, date):
        full = moment if isinstance(moment, datetime) else datetime(moment.year, moment.month, moment.day)
        if stated and not full.tzinfo:
            full = in_zone(full, stated, zone)
        if (ahead := full.utcoffset()) is None:
            seconds, offset = full.replace(tzinfo=zone or UTC).timestamp(), None if zone else FLOATING
        else:
            seconds, offset = full.timestamp(), int(ahead.total_seconds())
    elif isinstance(moment, Real) and not isinstance(moment, bool):
        seconds = float(moment) / next((unit for unit in (1, 1e3, 1e6) if float(moment) < unit * _LARGEST_SECONDS), 1e9)
    else:
        raise ValueError(f"{value!r} is not a time")
    if not _EARLIEST < seconds < _LATEST:
        raise ValueError(f"{value!r} is not a time")
    return seconds, offset


def _parse(text: str, order: str, zone: tzinfo | None) -> datetime | float:
    if text[4:5] not in ("-", "/") and _NUMBER.fullmatch(number := fold(text).strip().lstrip("'")):
        return float(number)
    return parse_time(text, order, zone)


def local(time: float, zone: tzinfo) -> datetime:
    return (_EPOCH + timedelta(seconds=time)).astimezone(zone)  # fromtimestamp fails before 1970 on Windows
