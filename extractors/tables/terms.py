"""The terms of accounts, which labels give by their dates: 前事業年度 (自 2018年４月１日 至 2019年３月31日)."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from saguru.extractors.tables.labels import tight
from saguru.extractors.values import ERA, MONTH, parse_date

_DAY = rf"(?:{ERA}(?:\d\d?|元)|\d{{4}})年\d\d?月\d\d?日"
_NAME = r"(?:[前当]\w{0,14}|第\d{1,3}期\w{0,10}|\w{1,14}(?:年度|期|期間)末?)"
_INTERVAL = re.compile(rf"(?:自[:)]?|:)?({_DAY})[,、)(]{{0,2}}(?:至|から|[~〜-])[:)]?({_DAY})(?:まで)?")
_NAMED_DAY = re.compile(rf"{_NAME}\(?(?<![\d成和])({_DAY})(?:現在)?\)?")
_ENDED = re.compile(
    rf"(?:forthe)?(?:(?:fiscal|financial)?(?P<year>year)s?end(?:ed|ing)|(?:balance)?(?:asof|asat|at))"
    rf"(?:(?P<before>\d\d?)?(?P<month>{MONTH})\.?(?P<after>\d\d?)?),?(?P<in>\d{{4}})"
)
_AROUND = re.compile(r"(?:\(?注\d?\)?|※\d?|\[\d\d?\])+$")


class Term(NamedTuple):
    start: date | None  # None for a balance, which is of one day
    end: date


def read_term(label: str) -> Term | None:
    """
    >>> [str(read_term(label).start) for label in ("第3期(2019年3月31日)", "Year ended June 30, 2020")]
    ['None', '2019-07-01']
    """
    bare = _AROUND.sub("", tight(label))
    if found := _INTERVAL.search(bare):
        name, rest = bare[: found.start()].strip("("), bare[found.end() :].strip(")")
        return None if rest or (name and not re.fullmatch(_NAME, name)) else _interval(found)
    if found := _NAMED_DAY.fullmatch(bare):
        return Term(None, end) if (end := _day(found[1])) else None
    found = _ENDED.fullmatch(bare)
    if not found or not (end := _day(f"{found['before'] or found['after']} {found['month']} {found['in']}")):
        return None
    following = end + timedelta(1)
    is_leap_day = (following.month, following.day) == (2, 29)
    start = date(following.year - 1, 3, 1) if is_leap_day else following.replace(year=following.year - 1)
    return Term(start if found["year"] else None, end)


def stated_term(text: str) -> Term | None:
    """The one interval in a title."""
    terms = {_interval(found) for found in _INTERVAL.finditer(text)}
    return terms.pop() if len(terms) == 1 else None


def _interval(found: re.Match[str]) -> Term | None:
    start, end = _day(found[1]), _day(found[2])
    return Term(start, end) if start and end and start < end else None


def _day(text: str) -> date | None:
    iso = parse_date(text)
    return date.fromisoformat(iso) if iso and iso.count("-") == 2 else None
