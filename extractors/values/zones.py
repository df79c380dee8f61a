"""Time zones, by offset, abbreviation or name."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

from saguru.extractors.text import fold
from saguru.models.wordlists import rows

# An offset is exact, so a name beside it adds nothing: GMT-0700 (Pacific Daylight Time), +0900 JST.
_OFFSET = re.compile(r"(?:utc?|gmt)? ?([+−-])([01]?\d)(?::?([0-5]\d))?(?: ?\(.*\)| ?\[.*\]| [a-z]{2,5}| [+-]\d+)?")


class UnknownZone(ValueError):
    """A time states a zone that we cannot place. To read it in another would be wrong by hours."""


@lru_cache(256)
def find_zone(name: str) -> tzinfo | None:
    """
    >>> [str(find_zone(name)) for name in ("CET", "GMT-0700 (Pacific Daylight Time)", "[Asia/Tokyo]", "IST")]
    ['UTC+01:00', 'UTC-07:00', 'Asia/Tokyo', 'None']
    """
    name = _bare(name)
    if match := _OFFSET.fullmatch(name):
        return timezone((1 if match[1] == "+" else -1) * timedelta(hours=int(match[2]), minutes=int(match[3] or 0)))
    if place := _named().get(name) or ("/" in name and _places().get(name)):
        return ZoneInfo(place) if "/" in place else timezone(timedelta(hours=float(place)))
    return None


def in_zone(moment: datetime, name: str, home: tzinfo | None = None) -> datetime:
    """A wall-clock time in the zone that it states. ``home``'s own abbreviation comes first: CST is China's there."""
    if home and _bare(name).isalpha():
        for repeated in (0, 1):  # The hour in which summer time ends comes twice.
            there = moment.replace(tzinfo=home, fold=repeated)
            if fold(there.tzname() or "") == _bare(name):
                return there
    if zone := find_zone(name):
        return moment.replace(tzinfo=zone)
    raise UnknownZone(
        f"the zone {name.upper()} is not known: give the timezone that it stands for, such as Asia/Kolkata"
    )


def _bare(name: str) -> str:
    name = fold(name).strip()
    return name[1:-1] if name[:1] + name[-1:] in ("()", "[]") else name


@cache
def _named() -> dict[str, str]:
    return {name: zone for zone, names in rows("keygraph/zones") for name in names.split(", ")}


@cache
def _places() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}
