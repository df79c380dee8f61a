"""The rows of a CSV or TSV file, one at a time. A stray quotation mark swallows no other row."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

HEADER_SEARCH_ROWS = 30
SEPARATORS = ",\t;|"
LINES_IN_A_ROW = 1000


class FileRow(NamedTuple):
    line: int
    cells: list[str]
    problem: str | None = None


def find_header(lines: Sequence[str], merit: Callable[[Sequence[str]], int]) -> tuple[FileRow, str] | None:
    """The header among a file's first lines, and the separator under which it looks most like one."""
    found = (
        (row, separator)
        for separator in SEPARATORS
        for row in islice(DelimitedRows(lines, separator), HEADER_SEARCH_ROWS)
        if merit(row.cells)
    )
    return max(found, key=lambda pair: (merit(pair[0].cells), len(pair[0].cells), -pair[0].line), default=None)


class DelimitedRows:
    """Many programs write TSV, and some CSV, with no quoting. A cell that opens with a quotation mark then looks like
    a field that runs on to the next one. It does not, if the following line is a row of its own.
    """

    def __init__(self, lines: Iterable[str], separator: str, width: int = 0, time_column: int | None = None) -> None:
        self._lines = iter(lines)
        self._again: deque[str] = deque()
        self._separator = separator
        self._width = width
        self._time_column = time_column

    def __iter__(self) -> Iterator[FileRow]:
        number = 1
        while line := self._next_line():
            taken = [line]
            cells = self._quoted(taken) if '"' in line else line.split(self._separator)
            if cells is None:
                self._again.extendleft(reversed(taken[1:]))
                taken, cells = [line], self._literal(line)
            yield FileRow(number, [cell.strip() for cell in cells], None if cells else "a quotation mark is not closed")
            number += len(taken)

    def _next_line(self) -> str:
        return self._again.popleft() if self._again else next(self._lines, "")

    def _quoted(self, taken: list[str]) -> list[str] | None:
        """The cells of the row that starts so, whose further lines are added. None if its quoting does not hold."""

        def lines() -> Iterator[str]:
            yield taken[0]
            # No line is given back twice: one that opens a field would have ended the attempt that took it.
            while not self._again and len(taken) < LINES_IN_A_ROW and (line := self._next_line()):
                taken.append(line)
                if self._are_two_rows(taken[0], line):
                    return
                yield line

        try:
            cells = next(csv.reader(lines(), delimiter=self._separator, skipinitialspace=True, strict=True))
        except csv.Error:
            return None
        has_joined_cells = len(cells) < self._width == taken[0].count("\t") + 1
        return None if has_joined_cells else cells

    def _are_two_rows(self, first: str, second: str) -> bool:
        one, other = first.split(self._separator), second.split(self._separator)
        if self._time_column is None or self._time_column >= min(len(one), len(other)):
            return self._separator == "\t" and 1 < self._width <= min(len(one), len(other))
        return len(one) + len(other) - 1 > self._width and _are_alike(one[self._time_column], other[self._time_column])

    def _literal(self, line: str) -> list[str]:
        cells = line.split(self._separator)
        if self._separator == "\t" or len(cells) == self._width:
            return [cell[1:-1] if re.fullmatch(r'"[^"]*"', cell) else cell for cell in map(str.strip, cells)]
        if not line.count('"') % 2:  # text after a closing quote, as in "Cafe" Zoe
            with suppress(csv.Error):
                return next(csv.reader([line], delimiter=self._separator, skipinitialspace=True))
        return []


def _are_alike(time: str, other: str) -> bool:
    """Whether two cells are spelled as the times of one column are."""
    shapes = {re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", cell.strip())) for cell in (time, other)}
    return len(shapes) == 1 and "0" in shapes.pop() and abs(len(time.strip()) - len(other.strip())) <= len(time) // 3
