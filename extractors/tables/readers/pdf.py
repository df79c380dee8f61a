"""A PDF's tables as sheets. One that goes on over pages is one sheet, so its rows keep their header and parents."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile
from statistics import median

from saguru.extractors.base import Refused
from saguru.extractors.pdf.areas import PrintedPage, lay_out
from saguru.extractors.pdf.content import read_pages
from saguru.extractors.pdf.cutting import PdfCell, PdfTable
from saguru.extractors.pdf.markup import HEADING_SIZE
from saguru.extractors.pdf.shapes import SNAP, clusters
from saguru.extractors.pdf.text import TextLine, is_figure, is_number, is_spaced_out, joined, lines_of, middle
from saguru.extractors.tables import labels
from saguru.extractors.tables.grid import THIN, Allowance, CellRange, Sheet, Style
from saguru.extractors.tables.periods import is_same_year
from saguru.extractors.tables.readers import Tab
from saguru.extractors.tables.readers.notation import settle_notation
from saguru.extractors.tables.terms import read_term
from saguru.extractors.text import fold, has_japanese

MAX_JOINED_CELLS = 20_000  # A longer table starts a new sheet under the same header, which bounds memory.
LINES_AROUND = 4
MAX_TITLE_DISTANCE = 12  # lines, for a title in large type
MAX_COVER_LINES = 12
PROSE_OVERHANG = 200  # A line that starts so many points left of a table is not about it alone.
SAME_EDGE_EMS = 0.15
INDENT_EMS = 0.3
MAX_INDENT = 80
MAX_CENTRED_INDENT_EMS = 5  # A label that only happens to be in the middle is no further in.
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
            before = _lines(page.blocks[:place][::-1], grid, page)[:MAX_TITLE_DISTANCE][::-1]
            below = [joined(line).text for line in _lines(page.blocks[place + 1 :], grid, page)[:LINES_AROUND]]
            name = f"page {page.number}" + f" table {count}" * (count > 1)
            title, grid = _without_title(_with_unit_rows(grid))
            own = _captions(before, title, grid)
            last = page.blocks[place - len(before) - 1]
            is_under = count > 1 and isinstance(last, PdfTable) and last.area.bottom <= grid.area.top
            is_sequel = is_under and all(map(_is_aside, own))
            above = _carried(above, own) if is_sequel else own
            yield _TablePart(grid, page.number, name, above, below, cover)


def _carried(before: list[str], own: list[str]) -> list[str]:
    """A table under another, with only a date or a unit between them, has the rest of its captions."""
    kinds = {labels.states_unit(text) for text in own}
    return [text for text in before if not _is_aside(text) or labels.states_unit(text) not in kinds] + own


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


def _lines(blocks: list[TextLine | PdfTable], grid: PdfTable, page: PrintedPage) -> list[TextLine]:
    """The lines up to the next table. If something stands beside this one, what is over that is not its own."""
    others = takewhile(lambda block: isinstance(block, list) or _is_beside(block, grid), blocks)
    lines = [block for block in others if isinstance(block, list) and not _is_beside(block, grid)]
    if not any(block is not grid and _is_beside(block, grid) for block in page.blocks):
        return lines
    left, right = grid.area.left, grid.area.right
    own = ([text for text in line if left - text.size < text.right and text.left < right] for line in lines)
    heading = HEADING_SIZE * grid.cells[0].size
    shared = (line if _is_title(line) or line[0].size >= heading else [] for line in lines)
    return [part or line for part, line in zip(own, shared, strict=True) if part or line]


def _is_title(line: TextLine) -> bool:
    return labels.is_title(joined(line).text)


def _is_beside(block: TextLine | PdfTable, grid: PdfTable) -> bool:
    if isinstance(block, PdfTable):
        return block.area.top < grid.area.bottom - SNAP and grid.area.top < block.area.bottom - SNAP
    return grid.area.top < middle(block) < grid.area.bottom


def _captions(lines: list[TextLine], inside: list[str], grid: PdfTable) -> list[str]:
    """The title first, then the units and dates. Of prose, only a last line that names the table is its title."""
    sizes = median(cell.size for cell in grid.cells), median(map(_size, lines)) if lines[2 * LINES_AROUND :] else 0
    body_size = max(sizes)
    far = [line for line in lines[:-LINES_AROUND] if _size(line) >= HEADING_SIZE * body_size]
    terms, near = _without_term(lines[-LINES_AROUND:])
    asides = terms + [text.text for line in near for text in line if _is_aside(text.text)]
    asides += filter(_is_aside, inside)
    if title := " ".join(text for text in inside if not _is_aside(text)):
        return [title, *asides]
    rest = far + [texts for line in near if (texts := [text for text in line if not _is_aside(text.text)])]
    rest = [line for line in rest if not is_figure(joined(line).text.strip("- "))]
    if numbered := [place for place, line in enumerate(rest) if _is_title(line)]:
        return [" ".join(joined(line).text for line in rest[numbered[-1] :][:LINES_AROUND]), *asides]
    if not rest:
        return asides
    first = last = max(reversed(range(len(rest))), key=lambda place: _size(rest[place]))
    while first and _goes_on(rest[first - 1], rest[first], body_size):
        first -= 1
    nearest = joined(rest[-1])
    is_own = last < len(rest) - 1 and (nearest.left > grid.area.left - PROSE_OVERHANG or nearest.text.endswith("。"))
    return [" ".join(joined(line).text for line in rest[first : last + 1]), *asides, *[nearest.text] * is_own]


def _size(line: TextLine) -> int:
    return round(max(text.size for text in line))


def _goes_on(above: TextLine, below: TextLine, body_size: float) -> bool:
    """Whether two lines of large or bold type are one title."""
    stands_out = _size(below) >= HEADING_SIZE * body_size or (above[0].bold and below[0].bold)
    return stands_out and _size(above) == _size(below) and middle(below) - middle(above) < 2 * _size(below)


def _without_term(lines: list[TextLine]) -> tuple[list[str], list[TextLine]]:
    """The dates of accounts may take two lines: 自…, and under it 至…."""
    for count in (1, 2):
        for start in range(len(lines) - count + 1):
            if read_term(text := " ".join(joined(line).text for line in lines[start : start + count])):
                return [text], lines[:start] + lines[start + count :]
    return [], lines


def _is_aside(text: str) -> bool:
    return labels.is_aside(text) and not labels.is_title(text) and (text[0] in "(（[〔【単" or len(text) < 20)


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
    _indent(sheet, [cell for cell in cells if cell.rows.start >= start], run[0].grid.xs)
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


def _indent(sheet: Sheet, cells: list[PdfCell], xs: list[float]) -> None:
    """Sets labels in by half-width spaces, as a typist would."""
    columns = defaultdict(list)
    for cell in cells:
        columns[cell.columns.start].append(cell)
    for column, own in columns.items():
        if all(is_figure(cell.text) for cell in own):
            continue
        aligns = list(_alignments(own, xs))
        half_em = median(cell.size for cell in own) / 2
        lefts = [cell.ink.left for cell, align in zip(own, aligns, strict=True) if not align]
        edges, margin = clusters(lefts, INDENT_EMS * 2 * half_em), min(lefts, default=0)
        # One space is too little to show a level, but may be what lines up the digits of 5～9 and 10～14.
        step = 1 if 2 * sum(cell.text[0].isdecimal() for cell in own) > len(own) else 2
        indents, least = {}, 0
        for edge in sorted(set(edges.values())):
            indents[edge] = min(max(round((edge - margin) / half_em), least), MAX_INDENT)
            least = indents[edge] + step
        for cell, align in zip(own, aligns, strict=True):
            row = cell.rows.start
            sheet.styles[row][column] = sheet.styles[row][column]._replace(align=align)
            spaces = 0 if align else indents[edges[cell.ink.left]]
            sheet.values[row][column] = f"{' ' * spaces}{sheet.values[row][column]}"


def _alignments(cells: list[PdfCell], xs: list[float]) -> Iterator[str]:
    """A column is aligned on the line that most labels share with others of different lengths."""
    tolerance = SAME_EDGE_EMS * cells[0].size
    places = [(cell.ink.left, (cell.ink.left + cell.ink.right) / 2, cell.ink.right) for cell in cells]
    lines = [clusters(side, tolerance) for side in zip(*places, strict=True)]
    lengths: defaultdict[tuple[int, float], set[int]] = defaultdict(set)
    for cell, place in zip(cells, places, strict=True):
        for side, x in enumerate(place):
            lengths[side, lines[side][x]].add(len("".join(cell.text.split())))
    shared = [[len(lengths[side, lines[side][x]]) > 1 for side, x in enumerate(place)] for place in places]
    left, centre, right = map(sum, zip(*shared, strict=True))
    is_distributed = 2 * sum(" " in cell.text and is_spaced_out(cell.text) for cell in cells) > len(cells)
    is_left = left >= max(centre, right) or (is_distributed and (2 * left > len(cells) or right > centre))
    for cell, place, (has_left, _, has_right) in zip(cells, places, shared, strict=True):
        is_centred = abs(place[1] - (xs[cell.columns.start] + xs[cell.columns.stop]) / 2) < 2 * tolerance
        is_vertical = cell.ink.bottom - cell.ink.top > 1.5 * cell.size and "\n" not in cell.text
        is_far_in = cell.ink.left - xs[cell.columns.start] > MAX_CENTRED_INDENT_EMS * cell.size
        stands_out = not (has_left or has_right) and (not left or is_far_in or labels.is_total(cell.text))
        if is_vertical or (is_centred and (stands_out or not is_left)):
            yield "center"
        elif is_left or 2 * max(centre, right) < len(cells):
            yield ""
        else:
            yield "center" if centre > right else "right" if has_right else ""
