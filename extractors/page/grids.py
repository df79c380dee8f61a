"""A table's cells by row and column."""

from dataclasses import dataclass

from lxml import etree

from saguru.extractors.page.lines import Box
from saguru.extractors.page.tidy import Element

MAX_COLUMNS = 64
_ROWS = etree.XPath("tr | thead/tr | tbody/tr | tfoot/tr")


@dataclass(slots=True, eq=False)
class Cell:
    box: Box
    row: int
    column: int
    width: int
    height: int


Grid = list[list[Cell]]


def read_grid(table: Box, boxes: dict[Element, Box], limit: int = MAX_COLUMNS) -> Grid:
    """Each row's cells from left to right, with those that reach down from the rows above."""
    grid: Grid = []
    for number, row in enumerate(_ROWS(table.element)):
        cells = [cell for cell in grid[-1] if cell.row + cell.height > number] if grid else []
        taken = {column for cell in cells for column in range(cell.column, cell.column + cell.width)}
        column = 0
        for element in row.iterchildren("td", "th"):
            while column in taken:
                column += 1
            if column >= limit:
                break
            width = min(_span(element.get("colspan")), MAX_COLUMNS)
            cells.append(Cell(boxes[element], number, column, width, _span(element.get("rowspan"))))
            column += width
        grid.append(sorted(cells, key=lambda cell: cell.column) if taken else cells)
    return grid


def _span(written: str | None) -> int:
    digits = written.strip()[:5] if written else ""
    return max(int(digits), 1) if digits.isdecimal() else 1
