"""Whether 1.300 in a text file is thirteen hundred or one point three. The numbers around it decide."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Flag, auto

from saguru.extractors.tables.grid import Sheet, Unknown

AMBIGUOUS = "decimal or thousands separator is unclear"
_FIGURE = re.compile(r"[-+−(€$£\s]{0,4}(\d[\d.,\s]{0,30}\d)\s?(?:[%‰€$£]|[A-Za-z]{1,3})?\)?\s{0,4}")
_CONTINENTAL = re.compile(r"(?:[1-9]\d{0,2}(?:[.\s]\d{3})+|\d+)(?:,\d+)?")
_ENGLISH = re.compile(r"(?:[1-9]\d{0,2}(?:[,\s]\d{3})+|\d+)(?:\.\d+)?")
_SWAP = str.maketrans(",.", ".,")


class Decimal(Flag):
    """The decimal marks with which a number can be read."""

    POINT = auto()
    COMMA = auto()


_NEITHER, _EITHER = Decimal(0), Decimal.POINT | Decimal.COMMA
_Figure = tuple[int, int, Decimal]


def settle_notation(sheet: Sheet, *, point_is_usual: bool) -> None:
    """Rewrites numbers that have decimal commas, and flags those that nothing decides.

    The table is asked first, then the column, then the file. The first whose numbers agree decides.
    """
    tables = list(_tables(sheet))
    in_file = _shown([figure for table in tables for figure in table])
    if point_is_usual and Decimal.COMMA not in in_file:
        return
    for table in tables:
        columns = defaultdict(list)
        for figure in table:
            columns[figure[1]].append(figure)
        in_table = _shown(table)
        for figures in columns.values():
            witnesses = (in_table, _shown(figures), in_file)
            mark = next((shown for shown in witnesses if shown not in (_NEITHER, _EITHER)), _EITHER)
            for row, column, possible in figures:
                text = str(sheet.values[row][column])
                if possible & mark == _EITHER:
                    sheet.values[row][column] = Unknown(text.strip(), AMBIGUOUS)
                elif mark == Decimal.COMMA and Decimal.COMMA in possible:
                    sheet.values[row][column] = text.translate(_SWAP)


def _tables(sheet: Sheet) -> Iterator[list[_Figure]]:
    """The numbers with a point or a comma, in each run of rows between blank lines."""
    figures: list[_Figure] = []
    for row, values in sheet.values.items():
        if figures and row - 1 not in sheet.values:
            yield figures
            figures = []
        for column, text in values.items():
            if isinstance(text, str) and ("." in text or "," in text) and (found := _FIGURE.fullmatch(text)):
                point = Decimal.POINT if _ENGLISH.fullmatch(found[1]) else _NEITHER
                figures.append((row, column, point | Decimal.COMMA if _CONTINENTAL.fullmatch(found[1]) else point))
    yield figures


def _shown(figures: list[_Figure]) -> Decimal:
    """The marks of the numbers that can be read in one way only."""
    shown = _NEITHER
    for possible in {possible for _, _, possible in figures} - {_EITHER}:
        shown |= possible
    return shown
