"""Dates as blogs and review sites stamp them, in many languages."""

import re
from collections.abc import Iterable

from saguru.extractors.values.dates import ERA, MONTH, find_dates
from saguru.models.wordlists import words

# Anything that reads as a date in some language, even if we cannot tell which day it is.
_IN_FIGURES = re.compile(
    r"(?=\d)(?<!\d)(?:(?:19|20)\d\d ?[年/.-] ?\d{1,2}|\d{1,2}[/.-]\d{1,2}[/.-](?:20)?\d\d(?!\d)|\d{1,2}月 ?\d{1,2}[日,]"
    r"|\d{1,2}\.? (?:de )?[^\W\d]{3,9}\.?,? (?:de )?(?:19|20)\d\d|\d{1,2}(?:st|nd|rd|th)?, (?:19|20)\d\d"
    r"|\d{1,2} ?(?:時間|日|週間|[かヶカケ]月|年)前)"
)
_IN_WORDS = re.compile(rf"\b(?:hour|day|week|month|year)s? ago\b|\b{MONTH} 20\d\d|{ERA}\d{{1,2}}年")
# Far quicker to look for.
_DIGIT = re.compile(r"\d")
_SIGN_OF_WORDS = re.compile(" ago| 20|年")
_YEAR_LAST = re.compile(r"(?<!\d)(\d{1,2})([/.-])(\d{1,2})\2(20\d\d)(?!\d)")
_MONTH_FIRST = re.compile(r"(\d{1,2})月 (\d{1,2}), (\d{4})")
_DAY_MONTH_YEAR = re.compile(r"(?<!\d)(\d{1,2})\.? (?:de )?([^\W\d]{3,10}) (?:de )?(\d{4})")
_YEAR_MONTH = re.compile(r"(?<![\d/])(20\d\d)/(\d{1,2})(?![\d/])")


def looks_dated(folded: str) -> bool:
    if (digit := _DIGIT.search(folded)) and _IN_FIGURES.search(folded, digit.start()):
        return True
    return bool(_SIGN_OF_WORDS.search(folded) and _IN_WORDS.search(folded))


def first_date(texts: Iterable[str]) -> str | None:
    """The first date that names a day, or else the first that names a month.

    >>> first_date(["2024/01 訪問"]), first_date(["25.07.2014"]), first_date(["05/10/2016"])
    ('2024-01', '2014-07-25', None)
    """
    month = None
    for text in texts:
        for date in find_dates(_respelled(text)) if looks_dated(text.lower()) else ():
            if date.count("-") == 2:
                return date
            month = month or (date if "-" in date else None)
    return month


def _respelled(text: str) -> str:
    """Rewrite the spellings of dates that only review sites and blogs use."""
    text = _YEAR_MONTH.sub(r"\1年\2月", _MONTH_FIRST.sub(r"\3-\1-\2", text))
    return _DAY_MONTH_YEAR.sub(_in_figures, _YEAR_LAST.sub(_unambiguous, text))


def _in_figures(found: re.Match[str]) -> str:
    day, month, year = found.groups()
    numbers = (number for number, names in enumerate(words("values/months"), 1) if month.lower() in names.split())
    return next((f"{year}-{number}-{day}" for number in numbers), found[0])


def _unambiguous(found: re.Match[str]) -> str:
    first, mark, second, year = found.groups()
    if mark == "." or int(first) > 12 or first == second:
        return f"{year}-{second}-{first}"
    return f"{year}-{first}-{second}" if int(second) > 12 else ""
