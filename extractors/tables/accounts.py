"""What accounts write in their own way: losses in brackets, and the balances at the two ends of a term."""

import re
from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise

from saguru.extractors.tables.axes import DataLine
from saguru.extractors.tables.cells import IN_BRACKETS, read
from saguru.extractors.tables.labels import tight
from saguru.extractors.tables.layout import Table
from saguru.extractors.tables.periods import Period
from saguru.extractors.tables.units import CURRENCIES
from saguru.extractors.text import fold, has_japanese
from saguru.models.wordlists import pattern

MIN_TERMS = 2
SAMPLE_ROWS = 200
_BALANCE = re.compile(r"当?(?:期|年度)([首末])(?:現在)?残高")


def brackets_are_negative(table: Table, rows: Sequence[DataLine], columns: Sequence[DataLine], title: str) -> bool:
    """In accounts that are not in Japanese, unless amounts have minus signs or brackets hold a row's second figures."""
    rows = rows[:SAMPLE_ROWS]
    wording = fold("\n".join([title, *(label for line in (*columns, *rows) for label in line.path)]))
    if has_japanese(wording):
        return False
    terms = set(pattern("tables/accounts").findall(wording))
    for before, line in pairwise([DataLine(0, ()), *rows]):
        for content in map(read, table.sheet.values[line.number].values()):
            is_negative = isinstance(content.value, int | float) and content.value < 0 and content.unit != "%"
            if is_negative or (content.flag == IN_BRACKETS and line.path in ((), before.path)):
                return False
            terms |= CURRENCIES & {content.unit or ""}
    return len(terms) >= MIN_TERMS


def balance_day(path: Sequence[str], term: Period | None) -> Period | None:
    """The day of 当期首残高 or 当期末残高. A term opens with the balance of the day before it."""
    found = _BALANCE.fullmatch(tight(path[-1])) if path else None
    if not (found and term and (days := term.days())):
        return None
    day = days[0] - timedelta(1) if found[1] == "首" else days[1]
    return Period(year=day.year, month=day.month, day=day.day)
