"""What the tables extractor finds."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar

from saguru.extractors.base import Finding


@dataclass(slots=True)  # A workbook has 300,000, and a frozen one takes four times as long to make.
class Cell(Finding):
    kind: ClassVar[str] = "cell"

    title: str | None
    row_path: tuple[str, ...]
    column_path: tuple[str, ...]
    value: str | int | float | bool | None
    unit: str | None
    flag: str | None
    period: str | None
    total: str | None
    code: str | None  # of its row
    text: str | None  # as written, where the value does not show it
    notes: str | None
    base_value: int | float | None  # without the unit's multiplier
    base_unit: str | None
    tidy_row: str  # the path on one line, without print spacing
    tidy_column: str
    score: float
    sheet: str
    cell: str
    xpath: str | None  # of an HTML table
    page: int | None = None  # of a PDF, from 1

    def about(self) -> str:
        """The paths, so that a row put in above changes no key. Cells with the same paths are numbered later."""
        place = "" if self.row_path and self.column_path else self.cell
        return "\x1e".join((self.sheet, self.code or "", *self.row_path, place, *self.column_path))

    def content(self) -> str:
        return f"{self.value}\x1e{self.flag}\x1e{self.unit}"

    @staticmethod
    def row(record: dict[str, Any]) -> dict[str, Any]:
        """One column for each level of the paths."""
        names, values = tuple(record), list(record.values())
        rows, columns = record["row_path"] or [None], record["column_path"] or [None]
        place = names.index("row_path")
        values[place : place + 2] = [*rows, *columns]
        return dict(zip(_spread_names(names, len(rows), len(columns)), values, strict=True))


@lru_cache(maxsize=256)
def _spread_names(names: tuple[str, ...], rows: int, columns: int) -> list[str]:
    place = names.index("row_path")
    levels = [f"row_{n + 1}" for n in range(rows)] + [f"column_{n + 1}" for n in range(columns)]
    before = [f"user_{name}" if name in levels else name for name in names[:place]]
    return [*before, *levels, *names[place + 2 :]]


@dataclass(frozen=True, slots=True)
class Branch:
    label: str
    children: tuple["Branch", ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class HeaderTree(Finding):
    kind: ClassVar[str] = "header_tree"

    title: str | None
    rows: tuple[Branch, ...]
    columns: tuple[Branch, ...]
    score: float
    sheet: str
    range: str
    xpath: str | None
    page: int | None = None

    def about(self) -> str:
        return self.sheet

    def content(self) -> str:
        return repr((self.rows, self.columns))

    @staticmethod
    def row(record: dict[str, Any]) -> dict[str, Any]:
        return record | {axis: _indented(record[axis]) for axis in ("rows", "columns")}


def _indented(branches: list[dict[str, Any]]) -> list[str]:
    return [
        line
        for branch in branches
        for line in (branch["label"], *(f"  {inner}" for inner in _indented(branch["children"])))
    ]


def tree_of(paths: list[tuple[str, ...]]) -> tuple[Branch, ...]:
    """The header tree that a table's paths make.

    >>> tree_of([("A", "B"), ("A", "C")])
    (Branch(label='A', children=(Branch(label='B', children=()), Branch(label='C', children=()))),)
    """
    below: dict[str, list[tuple[str, ...]]] = {}
    for path in filter(None, paths):
        below.setdefault(path[0], []).append(path[1:])
    return tuple(Branch(label, tree_of(rest)) for label, rest in below.items())
