"""Several editions of the same tables as time series."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from saguru.extractors.tables.findings import Cell
from saguru.extractors.tables.labels import tidy_path, unit_in
from saguru.extractors.tables.periods import DATE_IN_TEXT, is_period, read_period, worded_periods
from saguru.extractors.text import squash

_NUMBER = r"(?:\d+|[Ⅰ-Ⅻ]|[IVX]+(?![a-z]))"
_TABLE_NUMBER = re.compile(
    rf"^(?:\(参考\) ?)?(?:第?{_NUMBER}(?:[-‐−.の]\d+)*表|(?:[図付別]?表|table)[ -]?{_NUMBER}(?:[-‐−.]\d+)*"
    r"|\d+(?:[-‐−]\d+)+)[.: ]*",
    re.I,
)
_DATES = re.compile(
    rf"(?:{DATE_IN_TEXT.pattern})(?: ?[~〜–,、・-] ?\d\d?(?:年度?|(?![\d/])))*(?:版|分|末|現在|時点)*[ ~〜–,、・-]*",
    re.IGNORECASE,
)
_ITEM_NUMBER = re.compile(r"(?:^|(?<=> ))\(?\d\d?[.)]? ?(?=[^\W\d年月日歳才代人以未]{2})")  # Items are numbered anew.
_DOTTED = re.compile(r"\d\d?\.\d\d?(?:\.\d\d?)?(?:\(.*\))?")


@dataclass(frozen=True, slots=True)
class Observation:
    table: str  # its title, without its number and dates
    row: str  # the tidy path, without its periods
    column: str
    period: str
    value: int | float  # in the base unit
    unit: str | None
    flag: str | None
    edition: int  # which of the arguments it is from, counting from 0


def time_series(*editions: Iterable[Cell]) -> list[Observation]:
    """One number for each series and period. Give the editions oldest first: the last one that has a number wins."""
    series: dict[tuple[object, ...], dict[str, Observation]] = defaultdict(dict)
    for edition, cells in enumerate(editions):
        repeats: Counter[tuple[object, ...]] = Counter()  # Cells with the same labels are matched in their order.
        for found in _observations(cells, edition):
            name = (squash(found.table), _ITEM_NUMBER.sub("", found.row), found.column, found.unit)
            repeats[name, found.period] += 1
            series[(*name, repeats[name, found.period])][found.period] = found
        if not repeats:
            warnings.warn(f"Edition {edition} is left out: none of its numbers has a period.", stacklevel=2)
    return [periods[period] for periods in series.values() for period in sorted(periods, key=_order)]


def _order(period: str) -> str:
    return period.removeprefix("FY")


def _observations(cells: Iterable[Cell], edition: int) -> Iterator[Observation]:
    tables = defaultdict(list)
    for cell in cells:
        tables[cell.sheet, cell.title].append(cell)
    for (sheet, title), own in tables.items():
        name = _DATES.sub("", _TABLE_NUMBER.sub("", tidy_path((title or sheet,))))
        name = re.sub(r"\([ ,、]*\)|【】|\((?:続き|つづき|continued)\)", "", name).strip(" ,、")
        rows, columns = _undated({c.row_path for c in own}), _undated({c.column_path for c in own})
        worded = zip(columns.items(), worded_periods(list(columns)), strict=True)
        columns |= {path: _DATES.sub("", column).strip() for (path, column), period in worded if period}
        for cell in own:
            if cell.period and cell.base_value is not None:
                row, column = rows[cell.row_path], columns[cell.column_path]
                yield Observation(name, row, column, cell.period, cell.base_value, cell.base_unit, cell.flag, edition)


def _undated(paths: set[tuple[str, ...]]) -> dict[Sequence[str], str]:
    """A bare 7 is a year only at a level of the paths that has other periods, or right under one."""
    dated = {level + step for path in paths for level, label in enumerate(path) if is_period(label) for step in (0, 1)}

    def is_date(level: int, label: str) -> bool:
        return level in dated and bool(read_period(label) or _DOTTED.fullmatch(tidy_path((label,))))

    def unitless(label: str) -> str:
        unit = unit_in(label)
        return re.sub(rf" ?[(（]\s*{re.escape(unit)}\s*[)）]", "", label) if unit else label

    return {
        path: tidy_path(tuple(unitless(label) for level, label in enumerate(path) if not is_date(level, label)))
        for path in paths
    }
