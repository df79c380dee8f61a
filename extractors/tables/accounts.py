"""What accounts write in their own way: losses in brackets, and the balances at the two ends of a term."""

import re
from collections.abc import Sequence
from datetime import timedelta

from saguru.extractors.tables.axes import Line
from saguru.extractors.tables.cells import IN_BRACKETS, number_in, read_text
from saguru.extractors.tables.labels import tight
from saguru.extractors.tables.layout import Table
from saguru.extractors.tables.periods import Period
from saguru.extractors.text import fold, has_japanese
from saguru.models.wordlists import pattern

MIN_TERMS = 2
SAMPLE_ROWS = 200
_BALANCE = re.compile(r"当?(?:期|年度)([首末])(?:現在)?残高")


def brackets_are_negative(table: Table, rows: Sequence[Line], title: str) -> bool:
    """In accounts that are not in Japanese, unless a minus sign is used too or brackets hold a row's second figures."""
    paths = [line.path for line in rows[:SAMPLE_ROWS]]
    wording = fold("\n".join([title, *(label for path in paths for label in path)]))
    if has_japanese(wording) or len(set(pattern("tables/accounts").findall(wording))) < MIN_TERMS:
        return False
    for before, line in zip([None, *paths], rows[:SAMPLE_ROWS], strict=False):
        values = table.sheet.values[line.number].values()
        if any((number_in(value) or 0) < 0 for value in values):
            return False
        is_bracketed = any(type(value) is str and read_text(value).flag == IN_BRACKETS for value in values)
        if is_bracketed and line.path in ((), before):
            return False
    return True


def balance_day(path: Sequence[str], term: Period | None) -> Period | None:
    """The day of 当期首残高 or 当期末残高. A term opens with the balance of the day before it."""
    found = _BALANCE.fullmatch(tight(path[-1])) if path else None
    if not (found and term and (days := term.days())):
        return None
    day = days[0] - timedelta(1) if found[1] == "首" else days[1]
    return Period(year=day.year, month=day.month, day=day.day)
