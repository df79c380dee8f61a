"""A PDF's tables as sheets. One that goes on over pages is one sheet, so its rows keep their header and parents."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from saguru.extractors.base import Refused
from saguru.extractors.pdf.areas import PrintedPage, lay_out
from saguru.extractors.pdf.content import read_pages
from saguru.extractors.pdf.cutting import PdfCell, PdfTable
from saguru.extractors.pdf.text import is_figure, is_number, joined, lines_of
from saguru.extractors.tables import labels
from saguru.extractors.tables.grid import THIN, Allowance, CellRange, Sheet, Style
from saguru.extractors.tables.periods import is_same_year
from saguru.extractors.tables.readers import Tab
from saguru.extractors.tables.readers.notation import settle_notation
from saguru.extractors.tables.readers.pdf_indents import indent_labels
from saguru.extractors.tables.readers.pdf_titles import (
    LINES_AROUND,
    captions_of,
    carried_over,
    is_short_aside,
    lines_near,
)
from saguru.extractors.text import fold, has_japanese

MAX_JOINED_CELLS = 20_000  # A longer table starts a new sheet under the same header, which bounds memory.
MAX_TITLE_DISTANCE = 12  # lines, for a title in large type
MAX_COVER_LINES = 12
SAME_COLUMN_POINTS = 4
_PAGE_MARK = re.compile(r"[-(]?(?:\d+(?:頁|ページ)|page\d+(?:of\d+)?|\b\d+/\d+$|つづき|続き|continued|cont'?d\.?)[-)]?")
_PAGES = re.compile(r"([1-9]\d{0,5})(?:[-~〜–]([1-9]\d{0,5}))?")


@dataclass(slots=True)
class _TablePart:
    """What one page has of a table."""

    grid: PdfTable
    page: int
    name: str
    above: list[str]
    below: list[str]
    cover: str
    skipped: int = 0  # rows of a repeated header


def page_numbers(text: str) -> set[int] | None:
    """
    >>> sorted(page_numbers("2, 5-7"))
    [2, 5, 6, 7]
    """
    numbers: set[int] = set()
    for piece in filter(None, re.split("[,、]", fold(text).replace(" ", ""))):
        if not (found := _PAGES.fullmatch(piece)) or int(found[1]) > int(found[2] or found[1]):
            raise ValueError(f"pages={text}: expected page numbers from 1, such as 2,5-7")
        numbers.update(range(int(found[1]), int(found[2] or found[1]) + 1))
    return numbers or None


def tabs(body: bytes, pages: str = "") -> Iterator[Tab]:
    """Pages are read as the tabs are asked for. A fault is raised after the tables that came before it."""
    allowance = Allowance()
    run: list[_TablePart] = []
    cover = _cover(body)
    try:
        for content in read_pages(body, page_numbers(pages), for_tables=True):
            for place, part in enumerate(_parts(lay_out(content), cover)):
                allowance.spend(len(part.grid.cells))
                follows = bool(run) and not place and part.page == run[-1].page + 1
                if not (follows and _continues(run, part)):
                    if follows and not part.above and _header_texts(run[0].grid) == _header_texts(part.grid):
                        part.above = run[0].above  # It goes on, though its columns were cut otherwise.
                    yield from [_tab(run)] if run else ()
                    run = []
                elif sum(len(each.grid.cells) for each in run) > MAX_JOINED_CELLS:
                    yield _tab(run)
                    run = [replace(run[0], grid=_header_of(run[0].grid), name=part.name)]
                run.append(part)
    except Refused:
        yield from [_tab(run)] if run else ()
        raise
    yield from [_tab(run)] if run else ()


def _cover(body: bytes) -> str:
    """The text of a title page, which may be all that names a report's year."""
    with suppress(Refused):
        for content in read_pages(body, {1}):
            if len(lines := lines_of(content.words)) <= MAX_COVER_LINES:
                return " ".join(joined(line).text for line in lines)
    return ""


def _parts(page: PrintedPage, cover: str) -> Iterator[_TablePart]:
    count = 0
    above: list[str] = []
    for place, grid in enumerate(page.blocks):
        if isinstance(grid, PdfTable) and _holds_data(grid):
            count += 1
            before = lines_near(page.blocks[:place][::-1], grid, page)[:MAX_TITLE_DISTANCE][::-1]
            below = [joined(line).text for line in lines_near(page.blocks[place + 1 :], grid, page)[:LINES_AROUND]]
            name = f"page {page.number}" + f" table {count}" * (count > 1)
            title, grid = _without_title(_with_unit_rows(grid))
            own = captions_of(before, title, grid)
            last = page.blocks[place - len(before) - 1]
            is_under = count > 1 and isinstance(last, PdfTable) and last.area.bottom <= grid.area.top
            is_sequel = is_under and all(map(is_short_aside, own))
            above = carried_over(above, own) if is_sequel else own
            yield _TablePart(grid, page.number, name, above, below, cover)


def _holds_data(grid: PdfTable) -> bool:
    """Two columns of words are labels with their values, or a form. The days of the week head a calendar."""
    if grid.height < 2 or (len(grid.xs) <= 3 and not any(is_number(cell.text) for cell in grid.cells)):
        return False
    heads = ([cell.text for cell in grid.cells if cell.rows.start == row] for row in range(3))
    return grid.height < 5 or not any(map(labels.are_weekdays, heads))


def _without_title(grid: PdfTable) -> tuple[list[str], PdfTable]:
    """A first row that names the table, over a header of its own."""
    first = [cell for cell in grid.cells if not cell.rows.start]
    if grid.header < 2 or not first or any(len(cell.rows) > 1 for cell in first):
        return [], grid
    if not labels.is_title(first[0].text) and len(first[0].columns) < len(grid.xs) - 1:
        return [], grid
    return [" ".join(cell.text.split()) for cell in first], replace(
        grid,
        height=grid.height - 1,
        header=grid.header - 1,
        cells=[_moved(cell, -1, 0) for cell in grid.cells if cell.rows.start],
        ruled_left={(row - 1, column) for row, column in grid.ruled_left},
        ruled_top={(row - 1, column) for row, column in grid.ruled_top},
    )


def _with_unit_rows(grid: PdfTable) -> PdfTable:
    """Units that share their boxes with the figures under them get a row of their own."""
    stacked = {}
    for place, cell in enumerate(grid.cells):
        unit, _, figure = cell.text.partition("\n")
        if figure and labels.bare_unit(unit) and is_figure(figure):
            stacked[place] = unit, figure
    starts = sorted({grid.cells[place].rows.start for place in stacked})
    if not starts:
        return grid

    def lower(row: int) -> int:
        return row + bisect_right(starts, row)

    cells: list[PdfCell] = []
    for place, cell in enumerate(grid.cells):
        rows = range(lower(cell.rows.start), lower(cell.rows[-1]) + 1)
        is_lone_unit = cell.rows.start in starts and cell.columns.start and labels.bare_unit(cell.text)
        unit, figure = stacked.get(place) or ((cell.text, "") if is_lone_unit else ("", cell.text))
        pieces = (range(rows.start - 1, rows.start), unit), (rows, figure)
        cells += (replace(cell, rows=own, text=text) for own, text in pieces if text)
    return replace(
        grid,
        height=grid.height + len(starts),
        header=min(grid.header, starts[0]) + (starts[0] <= grid.header),
        cells=sorted(cells, key=lambda cell: (cell.rows.start, cell.columns.start)),
        ruled_left={(n, column) for row, column in grid.ruled_left for n in range(lower(row - 1) + 1, lower(row) + 1)},
        ruled_top={(lower(row - 1) + 1, column) for row, column in grid.ruled_top},
    )


def _header_of(grid: PdfTable) -> PdfTable:
    return replace(grid, height=grid.header, cells=[cell for cell in grid.cells if cell.rows.stop <= grid.header])


def _header_texts(grid: PdfTable) -> list[str]:
    return [labels.tight(cell.text) for cell in _header_of(grid).cells]


def _continues(run: list[_TablePart], part: _TablePart) -> bool:
    """The same columns, under the same header or none, and with no title or unit of its own."""
    first, grid = run[0].grid, part.grid
    if len(first.xs) != len(grid.xs):
        return False
    known = {_unnumbered(text) for each in (run[0], run[-1]) for text in each.above} | {""}
    new = [text for text in part.above if _unnumbered(text) not in known]
    header = [(cell.columns, labels.tight(cell.text)) for cell in _header_of(first).cells]
    if header and header == [(c.columns, labels.tight(c.text)) for c in grid.cells if c.rows.stop <= first.header]:
        part.skipped = 0 if new else first.header
        return not new
    if any(cell.columns.start for cell in _header_of(grid).cells) or any(map(labels.is_title, new)):
        return False
    if not grid.ruled_left:
        return True
    shift = grid.xs[0] - first.xs[0]
    return all(abs(x - shift - other) < SAME_COLUMN_POINTS for x, other in zip(grid.xs, first.xs, strict=True))


def _unnumbered(text: str) -> str:
    return _PAGE_MARK.sub("", labels.tight(text))


def _tab(run: list[_TablePart]) -> Tab:
    return Tab(run[0].name, lambda: _sheet(run))


def _sheet(run: list[_TablePart]) -> Sheet:
    sheet = Sheet(run[0].name, above=tuple(run[0].above), below=tuple(run[-1].below), cover=run[0].cover)
    cells: list[PdfCell] = []
    top = 0
    for part in run:
        grid, down = part.grid, top - part.skipped
        across = run[0].grid.xs[0] - grid.xs[0] if grid.ruled_left else 0
        for row in range(part.skipped, grid.height):
            sheet.pages[row + down] = part.page
            sheet.styles[row + down] = {column: _borders(grid, row, column) for column in range(len(grid.xs) - 1)}
        own = [_moved(cell, down, across) for cell in grid.cells if cell.rows.start >= part.skipped]
        _carry_over(cells, own, top, grid.height + down)
        cells += own
        top = grid.height + down
    for cell in cells:
        row, column = cell.rows.start, cell.columns.start
        sheet.values.setdefault(row, {})[column] = _unwrapped(cell.text)
        sheet.styles[row][column] = sheet.styles[row][column]._replace(bold=cell.bold)
        if len(cell.rows) > 1 or len(cell.columns) > 1:
            sheet.merge(CellRange(row, column, cell.rows[-1], cell.columns[-1]))
    _set_units_aside(sheet, [cell for cell in cells if cell.rows.stop <= run[0].grid.header])
    start = _body_start(run[0].grid)
    indent_labels(sheet, [cell for cell in cells if cell.rows.start >= start], run[0].grid.xs)
    return settle_notation(sheet)


def _body_start(grid: PdfTable) -> int:
    """Rows with a label alone may come between the header and the first figures."""
    ends = [cell.rows.stop for cell in grid.cells if cell.rows.start < grid.header and cell.columns.stop > 1]
    return min(max(ends, default=grid.header), grid.header)


def _set_units_aside(sheet: Sheet, captions: list[PdfCell]) -> None:
    """A last line that is a unit, a formula or the year again is no part of a caption, unless it tells two apart."""
    wordings = defaultdict(set)
    for cell in captions:
        wordings[cell.text.rpartition("\n")[0] or cell.text].add(cell.text)
    for cell in captions:
        name, _, last = cell.text.rpartition("\n")
        unit = labels.bare_unit(last) if last[:1] in "(（$£€'" else None
        is_formula = labels.is_reference(last) and last.isascii() and not re.search(r"\d\d", last)
        if name and (unit or is_formula or is_same_year(name, last)) and len(wordings[name]) == 1:
            sheet.values[cell.rows.start][cell.columns.start] = _unwrapped(name)
            sheet.units |= {(cell.rows.start, cell.columns.start): unit} if unit else {}


def _moved(cell: PdfCell, down: int, across: float) -> PdfCell:
    ink = cell.ink._replace(left=cell.ink.left + across, right=cell.ink.right + across)
    return replace(cell, rows=range(cell.rows.start + down, cell.rows.stop + down), ink=ink)


def _carry_over(before: list[PdfCell], after: list[PdfCell], top: int, stop: int) -> None:
    """A label that is merged down to the foot of a page goes on into a blank at the head of the next."""
    for cell in before:
        if cell.rows.stop == top and len(cell.rows) > 1 and not is_figure(cell.text):
            under = (other.rows.start for other in after if set(other.columns) & set(cell.columns))
            cell.rows = range(cell.rows.start, min(under, default=stop))


def _unwrapped(text: str) -> str:
    """Japanese is broken anywhere, and not at spaces."""
    return re.sub(r"(?<=[^\x00-\x7f])\n(?=[^\x00-\x7f])", "", text) if has_japanese(text) else text


def _borders(grid: PdfTable, row: int, column: int) -> Style:
    left, top = grid.ruled_left, grid.ruled_top
    return _style((row, column) in left, (row, column + 1) in left, (row, column) in top, (row + 1, column) in top)


@lru_cache(maxsize=16)
def _style(left: bool, right: bool, top: bool, bottom: bool) -> Style:
    return Style(THIN * left, THIN * right, THIN * top, THIN * bottom)
