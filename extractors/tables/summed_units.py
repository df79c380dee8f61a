"""Accounts print $ on the first line and the totals only. A sum and its parts have one unit."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from saguru.extractors.tables.cells import CellContent, CellKind, read_number, read_text
from saguru.extractors.tables.formats import GENERAL
from saguru.extractors.tables.grid import CellPlace, Sheet
from saguru.extractors.tables.units import CURRENCIES

SAMPLE_ROWS = 10  # at each end of a table, where a currency must show
MAX_PARTS = 60


def summed_units(sheet: Sheet, rows: Sequence[int], columns: set[int]) -> dict[CellPlace, str]:
    """The currency of each number that shows one, or is a part or the sum of numbers that do."""
    if not _shows_currency(sheet, {*rows[:SAMPLE_ROWS], *rows[-SAMPLE_ROWS:]}):
        return {}
    amounts = _amounts(sheet, rows, columns)
    units = {place: content.unit for place, content in amounts.items() if content.unit}
    numbers = {place: content.value for place, content in amounts.items() if isinstance(content.value, int | float)}
    down, across = defaultdict(list), defaultdict(list)
    for place in numbers:
        across[place[0]].append(place)
        down[place[1]].append(place)
    for line in (*down.values(), *across.values()):
        if 0 < sum(place in units for place in line) < len(line):
            _share(line, numbers, units)
    return units


def _shows_currency(sheet: Sheet, rows: set[int]) -> bool:
    """A cheap test, since most tables do not."""
    looks = {id(style): style for row in rows for style in sheet.styles.get(row, {}).values()}
    texts = {value for row in rows for value in sheet.values[row].values() if type(value) is str}
    return any(read_number(1, style).unit in CURRENCIES for style in looks.values()) or any(
        read_text(text).unit in CURRENCIES for text in texts
    )


def _amounts(sheet: Sheet, rows: Iterable[int], columns: set[int]) -> dict[CellPlace, CellContent]:
    """The numbers that have a currency or no unit."""
    amounts = {}
    for row in rows:
        for column, value in sheet.values[row].items():
            if column not in columns or not isinstance(value, str | int | float):
                continue
            if isinstance(value, str):
                content = read_text(value)
            else:
                style = sheet.style(row, column)
                content = CellContent(CellKind.NUMBER, value) if style.format is GENERAL else read_number(value, style)
            if content.kind is CellKind.NUMBER and (not content.unit or content.unit in CURRENCIES):
                amounts[row, column] = content
    return amounts


def _share(line: list[CellPlace], numbers: dict[CellPlace, float], units: dict[CellPlace, str]) -> None:
    for end, total in enumerate(line):
        if not numbers[total] or not (total in units or (end == len(line) - 1)):
            continue
        running, terms = 0.0, 0
        for start in reversed(range(max(end - MAX_PARTS, 0), end)):
            running += numbers[line[start]]
            terms += bool(numbers[line[start]])
            if terms > 1 and math.isclose(running, numbers[total]):
                members = line[start : end + 1]
                if len(shown := {units[place] for place in members if place in units}) == 1:
                    units.update(dict.fromkeys(members, shown.pop()))
                break
