"""Dates, as ISO 8601 at the precision that was written: 1990, 1990-05 or 1990-05-01."""

import re
from datetime import date

from saguru.extractors.text import fold
from saguru.extractors.values.numbers import parse_number

# Each era's first year and its length. Plans made before an era ended count on past it, as in 平成35年.
_ERAS = {"明治": (1868, 45), "大正": (1912, 15), "昭和": (1926, 70), "平成": (1989, 50), "令和": (2019, 99)}
ERAS = tuple(_ERAS)
ERA_NAMES = {**{era: era for era in ERAS}, **{era[0]: era for era in ERAS}, **dict(zip("mtshr", ERAS, strict=True))}
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_YEARS = range(500, 2200)

_N = "[0-9〇一二三四五六七八九十]{1,3}"
# An era's name and an English month's, in folded text, for building larger patterns.
ERA = f"(?:{'|'.join(ERAS)})"
MONTH = "(?:" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS).replace("tember", "t(?:ember)?") + ")"
_ASIDE = r"(?: ?\([^()]{1,12}\))?"
_MONTH_DAY = rf"(?: ?(?P<month>{_N}) ?月(?: ?(?P<day>{_N}) ?日)?)?"
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        rf"(?<![0-9])(?P<year>[0-9]{{3,4}}|[一二][〇一二三四五六七八九十百千]{{1,6}})"
        rf"{_ASIDE} ?年(?![間代前後]){_ASIDE}{_MONTH_DAY}",
        rf"(?P<era>{ERA}|(?<![a-z])[mtshr])\.? ?(?P<year>元|{_N}){_ASIDE} ?年{_ASIDE}{_MONTH_DAY}",
        rf"(?<![a-z])(?P<era>{ERA}|[明大昭平令mtshr])(?P<year>元|[0-9]{{1,2}})[./](?P<month>[0-9]{{1,2}})[./](?P<day>[0-9]{{1,2}})",
        r"(?<![0-9./-])(?P<year>[12][0-9]{3})(?P<mark>[./-])(?P<month>[0-9]{1,2})(?P=mark)(?P<day>[0-9]{1,2})(?![0-9]|-[0-9])",
        r"^(?P<year>(?:19|20)[0-9]{2})[/-](?P<month>[0-9]{2})$",
        rf"\b(?P<day>[0-9]{{1,2}})(?:st|nd|rd|th)? (?:of )?(?P<month>{MONTH})\.?,? (?P<year>[0-9]{{4}})\b",
        rf"\b(?P<month>{MONTH})\.? (?:(?P<day>[0-9]{{1,2}})(?:st|nd|rd|th)?(?:, ?| ))?(?P<year>[0-9]{{4}})\b",
    )
]
_RANGE = re.compile(r"[日月)] ?(?:[~〜–-]|から) ?[0-9]{1,2} ?[日月]|[0-9] ?[–-] ?[0-9]{1,2} " + MONTH)


def era_year(era: str, year: int | str) -> int | None:
    """The Western year of an era's year.

    >>> era_year("平成", "元"), era_year("R", 6), era_year("大正", 40)
    (1989, 2024, None)
    """
    name = ERA_NAMES.get(fold(era))
    number = 1 if year == "元" else parse_number(str(year))
    if name is None or number is None:
        return None
    first, length = _ERAS[name]
    return first + int(number) - 1 if 1 <= number <= length else None


def month_number(name: str) -> int | None:
    """The month that a folded English name, or its first three letters or more, stands for.

    >>> month_number("sept"), month_number("may"), month_number("market")
    (9, 5, None)
    """
    return next((number for number, full in enumerate(_MONTHS, 1) if len(name) >= 3 and full.startswith(name)), None)


def find_dates(text: str) -> list[str]:
    """The different dates in a text. One that only repeats another less exactly is left out.

    >>> find_dates("1961年（昭和36年）6月、May 14, 1999")
    ['1961-06', '1999-05-14']
    """
    folded = fold(text)
    matches = sorted((match for pattern in _PATTERNS for match in pattern.finditer(folded)), key=re.Match.start)
    found = dict.fromkeys(filter(None, map(_iso, matches)))
    vaguer = {one[:length] for one in found for length in (4, 7) if length < len(one)}
    return [one for one in found if one not in vaguer]


def parse_date(text: str) -> str | None:
    """The one date in a text. None for a period, or for two dates."""
    found = find_dates(text)
    return found[0] if len(found) == 1 and not _RANGE.search(fold(text)) else None


def whole_date(folded: str) -> date | None:
    """The day that a text is, with nothing around it.

    >>> whole_date("令和6年5月1日"), whole_date("令和6年5月"), whole_date("2024/5/1 まで")
    (datetime.date(2024, 5, 1), None, None)
    """
    days = (_iso(match) for pattern in _PATTERNS if (match := pattern.fullmatch(folded)))
    return next((date.fromisoformat(day) for day in days if day and day.count("-") == 2), None)


def _iso(match: re.Match[str]) -> str | None:
    parts = match.groupdict()
    year = era_year(parts["era"], parts["year"]) if "era" in parts else _integer(parts["year"])
    if year is None or year not in _YEARS:
        return None
    written = [_integer(part) for part in (parts["month"], parts.get("day")) if part]
    month, day = [*written, 1, 1][:2]
    try:
        return date(year, month, day).isoformat()[: 4 + 3 * len(written)]
    except ValueError:
        return None


def _integer(text: str) -> int:
    if text.isdecimal():
        return int(text)
    return month_number(text) or int(parse_number(text) or 0)
