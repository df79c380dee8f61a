"""Candidates whose label is not beside its value: a column's header, or a row's in a table that compares things."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from saguru.extractors.attributes.candidates import COLUMN, MAX_LABEL_LINES, ROW, Candidate
from saguru.extractors.attributes.labels import AMBIGUOUS, WEEKDAY, familiarity, undecorated
from saguru.extractors.attributes.paper import MAX_WORD
from saguru.extractors.page.grids import Cell, Grid
from saguru.extractors.page.lines import Box
from saguru.extractors.page.model import PageModel
from saguru.extractors.text import fold, squash

HEADER_ROWS = 3  # a title or a row of pictures may come before the header
MAX_NAMED_ROWS = 3
MAX_CELL_LINES = 50
MIN_DAYS = 5
MAX_SESSIONS = 8  # a longer timetable is a programme
_DAYS = re.compile(f"(?:{WEEKDAY}){{1,2}}")
_TIME = re.compile(r"\d[:：時]")
_OPEN, _SHUT = re.compile("[○◯〇●◎⚪⚫✓✔]"), re.compile(r"[\Wー休xｘ]*|休診|休み|closed")


def read_records(page: PageModel, mentions: Sequence[int]) -> Iterator[Candidate]:
    """The row under a header, and each row or column that has the name."""
    named = {page.lines[number].box for number in mentions}
    for table in page.boxes:
        if table.tag == "table" and len(table) > 2 and _has_three_columns_or_a_header(table):
            grid = [row for row in page.grid(table) if len(row) > 1]
            yield from _by_rows(page, grid, named)
            yield from _by_column(page, grid, named)


def _has_three_columns_or_a_header(table: Box) -> bool:
    rows = [row for part in table.children for row in part.children if len(row.children) > 1]
    return bool(rows) and (any(len(row.children) > 2 for row in rows) or rows[0].children[1].tag == "th")


def _by_rows(page: PageModel, grid: Grid, named: set[Box]) -> Iterator[Candidate]:
    own = [row for row in grid[1:] if any(_is_named(cell, named) for cell in row)][:MAX_NAMED_ROWS]
    headers = [row for row in grid[:HEADER_ROWS] if _may_be_header(page, row)]
    tiers = [(above, row) for above, row in pairwise(grid) if above in headers[:1] or _is_all_th(above)]
    tiers += [(header, row) for header in headers for row in own if row[-1].row > header[-1].row]
    for labels, values in {(id(labels), id(values)): (labels, values) for labels, values in tiers}.values():
        below = {cell.column: cell for cell in values}
        if not _is_all_th(values) and not weekdays(page, labels):
            cells = [(label, below[label.column]) for label in labels if label.column in below]
            name = next((cell for cell in values if _is_named(cell, named)), None) if values in own else None
            yield from _pairs(page, cells, COLUMN, f"named {name.box.start}" if name else f"next {values[0].box.start}")


def _by_column(page: PageModel, grid: Grid, named: set[Box]) -> Iterator[Candidate]:
    tops = (cell for row in grid[:HEADER_ROWS] if len(row) > 2 for cell in row[1:] if _is_named(cell, named))
    for top in list(tops)[:MAX_NAMED_ROWS]:
        cells = [
            (next((one for one in reversed(row[:place]) if one.box.tag == "th" and row is not grid[0]), row[0]), cell)
            for row in grid
            for place, cell in enumerate(row)
            if place and cell.column <= top.column < cell.column + cell.width
        ]
        yield from _pairs(page, cells, ROW, f"named {top.box.start}")


def _is_named(cell: Cell, named: set[Box]) -> bool:
    return cell.box in named or not named.isdisjoint(cell.box.children)


def _is_all_th(row: list[Cell]) -> bool:
    return all(cell.box.tag == "th" for cell in row[1:])


def _may_be_header(page: PageModel, row: list[Cell]) -> bool:
    return _is_all_th(row) or any(familiarity(text_of(page, cell)) >= AMBIGUOUS for cell in row[1::2])


def _pairs(page: PageModel, cells: list[tuple[Cell, Cell]], setting: int, pattern: str) -> Iterator[Candidate]:
    for label, value in cells:
        text, box = undecorated(text_of(page, label)), value.box
        if label is not value and 0 < len(text) <= MAX_WORD and 0 < len(box) <= MAX_CELL_LINES:
            yield Candidate(text, setting, pattern, box.start, 0, box.start, stop=box.stop)


def text_of(page: PageModel, cell: Cell) -> str:
    """Empty for a cell that is too long to be a label."""
    box = cell.box
    return " ".join([line.text for line in page.lines[box.start : box.stop]]) if len(box) <= MAX_LABEL_LINES else ""


def weekdays(page: PageModel, row: list[Cell]) -> dict[int, str]:
    """The days by column, if a row heads a week's timetable."""
    texts = {cell.column: text_of(page, cell) for cell in row} if len(row) >= MIN_DAYS else {}
    days = {column: text for column, text in texts.items() if _DAYS.fullmatch(squash(text))}
    return days if len(days) >= MIN_DAYS else {}


def timetables(page: PageModel) -> Iterator[tuple[Box, str]]:
    """Each table with days across and hours down, written out as "9:00～12:00 月・火・木"."""
    for table in page.boxes:
        if table.tag == "table" and len(table) > MIN_DAYS:
            header, *rows = page.grid(table) or [[]]
            days = weekdays(page, header) if len(rows) <= MAX_SESSIONS else {}
            if days and (sessions := [one for row in rows if (one := _session(page, row, days))]):
                yield table, "\n".join(sessions)


def _session(page: PageModel, row: list[Cell], days: dict[int, str]) -> str | None:
    head = " ".join(text_of(page, cell) for cell in row if cell.column < min(days))
    marks = {days[cell.column]: text_of(page, cell) for cell in row if cell.column in days}
    opened = {
        day: mark for day, mark in marks.items() if not _SHUT.fullmatch(fold(mark)) or re.match("[○-◯▲△★☆]", mark)
    }
    if len(marks) < len(days) or not opened or not _TIME.search(head + "".join(opened.values())):
        return None
    if not any(_OPEN.match(mark) or _TIME.search(mark) for mark in opened.values()):  # a rota of doctors
        return None
    listing = "・".join(day if _OPEN.fullmatch(mark) else f"{day}({mark})" for day, mark in opened.items())
    return f"{head} {listing}".strip()
