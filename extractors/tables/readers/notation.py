"""Whether 1.300 in a text is thirteen hundred or one point three. The numbers around it decide."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Flag, auto

from saguru.extractors.tables.grid import Sheet, Unknown
from saguru.extractors.text import has_japanese

AMBIGUOUS = "decimal or thousands separator is unclear"
_FIGURE = re.compile(r"[-+−(€$£\s]{0,4}(\d[\d.,\s]{0,30}\d)\s?(?:[%‰€$£]|[A-Za-z]{1,3})?\)?\s{0,4}")
_CONTINENTAL = re.compile(r"(?:[1-9]\d{0,2}(?:[.\s]\d{3})+|\d+)(?:,\d+)?")
_ENGLISH = re.compile(r"(?:[1-9]\d{0,2}(?:[,\s]\d{3})+|\d+)(?:\.\d+)?")
_SWAP = str.maketrans(",.", ".,")


class Separator(Flag):
    """The decimal marks with which a number can be read."""

    POINT = auto()
    COMMA = auto()


_NEITHER, _EITHER = Separator(0), Separator.POINT | Separator.COMMA
_Figure = tuple[int, int, Separator]


def settle_notation(sheet: Sheet, *, point_is_usual: bool = True) -> Sheet:
    """Rewrites numbers that have decimal commas, and flags those that nothing decides.

    The table is asked first, then the column, then the file. The first whose numbers agree decides.
    """
    if point_is_usual and not _shows_commas(sheet):
        return sheet
    tables = list(_tables(sheet))
    in_file = _shown([figure for table in tables for figure in table])
    undecided = Separator.POINT if point_is_usual else _EITHER
    for table in tables:
        columns = defaultdict(list)
        for figure in table:
            columns[figure[1]].append(figure)
        in_table = _shown(table)
        for figures in columns.values():
            witnesses = (in_table, _shown(figures), in_file)
            mark = next((shown for shown in witnesses if shown not in (_NEITHER, _EITHER)), undecided)
            for row, column, possible in figures:
                text = str(sheet.values[row][column])
                if possible & mark == _EITHER:
                    sheet.values[row][column] = Unknown(text.strip(), AMBIGUOUS)
                elif mark == Separator.COMMA and Separator.COMMA in possible:
                    sheet.values[row][column] = text.translate(_SWAP)
                    sheet.as_written[row, column] = text.strip()
    return sheet


def _shows_commas(sheet: Sheet) -> bool:
    """1.250.000 and 1.250,5 are proof. 2,5 may be a slip or a list: most commas must be such, and not in Japanese."""
    texts = {text for values in sheet.values.values() for text in values.values() if type(text) is str}
    figures = {figure: _possible(figure) for figure in filter(None, map(_figure_in, texts))}
    continental = [figure for figure, possible in figures.items() if possible == Separator.COMMA]
    if any("." in figure for figure in continental):
        return True
    return 2 * len(continental) > sum("," in figure for figure in figures) and not any(map(has_japanese, texts))


def _figure_in(text: str) -> str | None:
    found = ("." in text or "," in text) and _FIGURE.fullmatch(text)
    return found[1] if found else None


def _possible(figure: str) -> Separator:
    point = Separator.POINT if _ENGLISH.fullmatch(figure) else _NEITHER
    return point | Separator.COMMA if _CONTINENTAL.fullmatch(figure) else point


def _tables(sheet: Sheet) -> Iterator[list[_Figure]]:
    """The numbers with a point or a comma, in each run of rows between blank lines."""
    figures: list[_Figure] = []
    for row, values in sheet.values.items():
        if figures and row - 1 not in sheet.values:
            yield figures
            figures = []
        for column, text in values.items():
            if isinstance(text, str) and (figure := _figure_in(text)):
                figures.append((row, column, _possible(figure)))
    yield figures


def _shown(figures: list[_Figure]) -> Separator:
    """The marks of the numbers that can be read in one way only."""
    shown = _NEITHER
    for possible in {possible for _, _, possible in figures} - {_EITHER}:
        shown |= possible
    return shown
