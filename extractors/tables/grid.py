"""The sparse grid that every format is read into. Rows and columns count from 0."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from saguru.extractors.base import Refused
from saguru.extractors.tables.formats import GENERAL, NumberFormat, iso_moment

MAX_CELLS = 3_000_000  # of a file: those with a value or a style
MAX_UNPACKED_BYTES = 512 * 2**20

# Excel's numbers for its line styles, which the paper uses to break ties. 0 is no line.
LINE_STYLES = (
    *("none", "thin", "medium", "dashed", "dotted", "thick", "double", "hair", "mediumDashed", "dashDot"),
    *("mediumDashDot", "dashDotDot", "mediumDashDotDot", "slantDashDot"),
)
THIN = 1
ALIGNMENTS = {1: "left", 2: "center", 3: "right", 6: "centerContinuous", 7: "distributed"}  # by Excel's numbers


class Style(NamedTuple):
    left: int = 0
    right: int = 0
    top: int = 0
    bottom: int = 0
    indent: int = 0
    align: str = ""  # left, center, right, centerContinuous, distributed, or empty
    bold: bool = False
    heading: bool = False  # The file itself calls the cell a header, as HTML's th does.
    format: NumberFormat = GENERAL


PLAIN = Style()


class Moment(NamedTuple):
    """A date or a time of day, in ISO 8601."""

    iso: str


class Unknown(NamedTuple):
    """A cell that is filled but has no value: an error, a formula with no stored result, or an unclear number."""

    text: str
    flag: str


CellValue = str | int | float | bool | Moment | Unknown
CellPlace = tuple[int, int]


def stored_number(number: float, style: Style, from_1904: bool = False) -> CellValue:
    """Workbooks keep dates and whole numbers as floats too."""
    if not math.isfinite(number):
        return Unknown("#NUM!", "error")
    if (style.format.date or style.format.time) and (iso := iso_moment(number, style.format, from_1904)):
        return Moment(iso)
    return int(number) if number.is_integer() else number


class CellRange(NamedTuple):
    """A rectangle of cells, both ends included."""

    top: int
    left: int
    bottom: int
    right: int

    def __str__(self) -> str:
        return f"{address(self.top, self.left)}:{address(self.bottom, self.right)}"


@dataclass(slots=True)
class Sheet:
    name: str
    values: dict[int, dict[int, CellValue]] = field(default_factory=dict)
    styles: dict[int, dict[int, Style]] = field(default_factory=dict)
    merges: dict[CellPlace, CellRange] = field(default_factory=dict)  # by their first cell
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    as_written: dict[CellPlace, str] = field(default_factory=dict)  # the numbers whose notation was changed
    units: dict[CellPlace, str] = field(default_factory=dict)  # of captions, where they were taken out of the text
    pages: dict[int, int] = field(default_factory=dict)  # of a PDF: each row's, from 1
    # Of an HTML or PDF table: the page's text above and below it, and where it is.
    above: tuple[str, ...] = ()
    below: tuple[str, ...] = ()
    xpath: str | None = None
    cover: str = ""  # the text of a PDF's title page

    @property
    def is_one_table(self) -> bool:
        """Whether its reader found a table's extent, so that no title or note lies among its cells."""
        return bool(self.xpath or self.pages)

    def style(self, row: int, column: int) -> Style:
        styles = self.styles.get(row)
        return styles.get(column, PLAIN) if styles else PLAIN

    def box(self, row: int, column: int) -> CellRange:
        """The cell, with those that are merged into it."""
        return self.merges.get((row, column)) or CellRange(row, column, row, column)

    def add_row(self, row: int, values: dict[int, CellValue], styles: dict[int, Style]) -> None:
        if values:
            self.values[row] = values
        if styles:
            self.styles[row] = styles

    def merge(self, box: CellRange) -> None:
        self.merges[box.top, box.left] = box


class Allowance:
    """Counts a file's cells as they are read."""

    def __init__(self) -> None:
        self.left = MAX_CELLS

    def spend(self, cells: int) -> None:
        self.left -= cells
        if self.left < 0:
            raise Refused("too many cells", f"over {MAX_CELLS:,}; pick some sheets with sheets=")


@lru_cache(maxsize=2**14)
def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


@lru_cache(maxsize=2**14)
def column_number(letters: str) -> int:
    if not (len(letters) <= 3 and letters.isascii() and letters.isalpha()):
        raise ValueError(f"no such column: {letters[:20]!r}")
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters.upper()))) - 1


def address(row: int, column: int) -> str:
    """A cell's name in Excel.

    >>> address(0, 0), address(9, 27)
    ('A1', 'AB10')
    """
    return f"{column_letters(column)}{row + 1}"
