"""A workbook's sheets written out as they lie, with each cell marked by what it was taken for."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape

from saguru.crawler.status.terminal import counted
from saguru.extractors.base import Refused
from saguru.extractors.document import Document
from saguru.extractors.tables.cells import written
from saguru.extractors.tables.findings import Cell
from saguru.extractors.tables.grid import CellPlace, CellRange, Sheet, address, column_letters, column_number
from saguru.extractors.tables.readers import Tab, tabs_of
from saguru.extractors.text import display_width, squash
from saguru.report.marking import Mark
from saguru.report.pages import ours
from saguru.report.verdicts import reading_of

SHOWN_SHEETS = 20
SHOWN_COLUMNS = 60
SHOWN_ROWS = 60  # from a sheet's top
ROWS_AT_A_TABLE = 12  # from the top of each part further down
LAST_ROWS = 8  # where the notes are
MAX_INDENT = 16  # in half-width spaces
_LEGEND = (
    f'<p class="row quiet"><mark class="taken">{ours("value")}</mark><mark class="label">{ours("label")}</mark>'
    f'<span class="hint">{ours("Point at a value to see its labels.")}</span></p>'
)
_RANGE = re.compile(r"(.*)!([A-Z]{1,3})(\d+):([A-Z]{1,3})(\d+)", re.DOTALL)


class MarkedBook:
    def __init__(self, document: Document, marks: Sequence[Mark], cells: Sequence[Cell], pages: str = "") -> None:
        self.placed: set[int] = set()
        self._marks: defaultdict[str, list[tuple[Mark, CellRange | None]]] = defaultdict(list)
        self._cells: defaultdict[str, dict[str, Cell]] = defaultdict(dict)
        for cell in cells:
            self._cells[cell.sheet][cell.cell] = cell
        for mark in marks:
            name, box = _read_place(mark.part.place)
            self._marks[name].append((mark, box))
        self._as_markup = ours if document.format == "PDF" else escape  # We name a PDF's tables.
        tabs: list[Tab] = []
        try:
            for tab in tabs_of(document, pages):
                tabs.append(tab)
        except Refused:  # The verdict names the pages of a PDF that could not be read.
            if not tabs:
                raise
        # With sheets=, only the chosen ones have marks.
        chosen = [tab for tab in tabs if tab.name in self._marks] or tabs
        chosen = sorted(chosen, key=lambda tab: tab.name not in self._cells)[:SHOWN_SHEETS]
        self._html = _LEGEND * bool(cells) + "".join(map(self._tab, chosen))
        if rest := len(tabs) - len(chosen):
            self._html += _remark(f"{counted(rest, 'more sheet')}; choose with -a sheets=NAME.")

    def html(self) -> str:
        return self._html

    def _tab(self, tab: Tab) -> str:
        marks = self._marks[tab.name]
        self.placed.update(mark.number for mark, _ in marks)
        pins = "".join(mark.pin() for mark, _ in marks)
        hidden = f" ({ours('hidden')})" * tab.hidden
        heading = f"<h2>{pins}{self._as_markup(tab.name)}{hidden}</h2>"
        try:
            grid = _Grid(tab.read(), self._cells[tab.name], [(mark, box) for mark, box in marks if box])
        except Refused as refusal:
            return f'{heading}<p class="notice">{ours(str(refusal))}</p>'
        return heading + grid.html()


def _remark(label: str) -> str:
    return f'<p class="quiet">{ours(label)}</p>'


def _read_place(place: str) -> tuple[str, CellRange | None]:
    if not (found := _RANGE.fullmatch(place)):
        return place, None
    name, left, top, right, bottom = found.groups()
    return name, CellRange(int(top) - 1, column_number(left), int(bottom) - 1, column_number(right))


class _Grid:
    """Empty rows and columns are left out, as are the middles of long tables."""

    def __init__(self, sheet: Sheet, cells: dict[str, Cell], boxes: list[tuple[Mark, CellRange]]) -> None:
        self._sheet, self._cells, self._boxes = sheet, cells, boxes
        paths = {path for cell in cells.values() for path in (cell.row_path, cell.column_path)}
        self._labels = {squash(label) for path in paths for label in path} - {""}
        self._filled = sorted(row for row, values in sheet.values.items() if values)
        tops = {row for _, box in boxes for row in range(box.top, box.top + ROWS_AT_A_TABLE)}
        wanted = {*self._filled[:SHOWN_ROWS], *self._filled[-LAST_ROWS:], *tops}
        self._rows = [row for row in self._filled if row in wanted]
        self._all_columns = sorted({column for row in self._rows for column in sheet.values[row]})
        self._columns = self._all_columns[:SHOWN_COLUMNS]
        self._covered: set[CellPlace] = set()

    def html(self) -> str:
        if not self._rows:
            return _remark("The sheet is empty.")
        head = "".join(f"<th>{column_letters(column)}</th>" for column in self._columns)
        body = "".join(f"<tr><th>{row + 1}</th>{''.join(self._row(row))}</tr>" for row in self._rows)
        table = f'<div class="scroll" tabindex="0"><table class="cells"><tr><th></th>{head}</tr>{body}</table></div>'
        rows, columns = len(self._filled) - len(self._rows), len(self._all_columns) - len(self._columns)
        rest = " · ".join(counted(count, noun) for count, noun in ((rows, "row"), (columns, "column")) if count)
        return table + (_remark(f"Read, but not drawn here: {rest}.") if rest else "")

    def _row(self, row: int) -> Iterator[str]:
        for column in self._columns:
            if (row, column) in self._covered:
                continue
            spans = ""
            if box := self._sheet.merges.get((row, column)):
                rows = [each for each in self._rows if box.top <= each <= box.bottom]
                columns = [each for each in self._columns if box.left <= each <= box.right]
                self._covered.update((down, across) for down in rows for across in columns)
                spans = f' rowspan="{len(rows)}" colspan="{len(columns)}"'
            elif self._is_caption(row, column):
                columns = self._columns[self._columns.index(column) :]
                self._covered.update((row, across) for across in columns)
                spans = f' colspan="{len(columns)}"'
            yield self._cell(row, column, spans)

    def _is_caption(self, row: int, column: int) -> bool:
        """Text alone in its row runs on over the empty cells, as in a spreadsheet."""
        values = self._sheet.values[row]
        return len(values) == 1 and isinstance(values.get(column), str) and address(row, column) not in self._cells

    def _cell(self, row: int, column: int, spans: str) -> str:
        value, style = self._sheet.values[row].get(column), self._sheet.style(row, column)
        if value is None:
            return f"<td{spans}></td>"
        spaces = value[: len(value) - len(value.lstrip(" \xa0\u3000"))] if isinstance(value, str) else ""
        indent = "\u2002" * min(2 * style.indent + display_width(spaces), MAX_INDENT)
        text = indent + (f"{value:.12g}" if type(value) is float else written(value, style))
        if cell := self._cells.get(address(row, column)):
            return f'<td{spans} class="taken" title="{escape(reading_of(cell))}">{escape(text)}</td>'
        around = [mark for mark, box in self._boxes if box.top <= row <= box.bottom and box.left <= column <= box.right]
        tone = ""
        if not all(mark.is_taken for mark in around):
            tone = "lost"
        elif around and squash(text) in self._labels:
            tone = "label"
        return f'<td{spans} class="{tone}">{escape(text)}</td>'
