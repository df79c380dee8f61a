"""Pairs from tables and definition lists (the paper's section 3.5, on tables).

The row or column of labels is the one with more attribute words. Where the table holds the entity's name, the values
are in the name's row or column; otherwise they are beside or below the labels.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from lxml import etree

from saguru.extractors.attributes.labels import BULLET, WEEKDAY, as_label
from saguru.extractors.attributes.lexicon import listed, meaning
from saguru.extractors.attributes.page import Page
from saguru.extractors.attributes.pairs import MAX_VALUE_LINES, Block, Layout, Pair, value_of
from saguru.extractors.page.tidy import Element
from saguru.extractors.text import squash

MAX_COLUMNS = 64
HEADER_ROWS = 3  # a title or a row of pictures may come before the header
MIN_DAYS = 5
_DAYS = re.compile(f"(?:{WEEKDAY}){{1,2}}")
_ROWS = etree.XPath("tr | thead/tr | tbody/tr | tfoot/tr")
_JOINERS = frozenset(":：…・-－=|｜/／→")


@dataclass(slots=True, eq=False)
class Cell:
    element: Element
    lines: range
    text: str  # empty for a cell too long to be a label or a name
    row: int
    column: int
    width: int

    @property
    def is_header(self) -> bool:
        return self.element.tag == "th"


Row = list[Cell]


def read_tables(page: Page) -> Iterator[Block]:
    for table in page.document.tree.iter("table"):
        if page.spans.get(table):
            yield from _read_table(page, grid_of(page, table))


def read_definitions(page: Page) -> Iterator[Pair]:
    for term in page.document.tree.iter("dt"):
        details: list[Element] = []
        for sibling in term.itersiblings():
            if sibling.tag == "dt" or (details and sibling.tag != "dd"):
                break
            if sibling.tag == "dd":
                details.append(sibling)
        label = as_label(_short_text(page, term))
        if label and details and not any(map(page.has_field, details)):
            lines = range(page.spans[details[0]].start, page.spans[details[-1]].stop)
            if 0 < len(lines) <= MAX_VALUE_LINES:
                value = value_of(page.lines[lines.start : lines.stop])
                yield Pair(label, value, page.spans[term].start, lines.stop, details[0], Layout.DEFINITION)


def grid_of(page: Page, table: Element) -> list[Row]:
    """Each row's cells, with those that reach down from the rows above."""
    grid: list[Row] = []
    reaching: list[tuple[Cell, int]] = []
    for number, row in enumerate(_ROWS(table)):
        reaching = [(cell, last) for cell, last in reaching if last >= number]
        cells = [cell for cell, _ in reaching]
        taken = {column for cell in cells for column in range(cell.column, cell.column + cell.width)}
        column = 0
        for element in row.iterchildren("td", "th"):
            while column in taken:
                column += 1
            if column >= MAX_COLUMNS:
                break
            width = min(_span(element, "colspan"), MAX_COLUMNS)
            cells.append(Cell(element, page.spans[element], _short_text(page, element), number, column, width))
            if (height := _span(element, "rowspan")) > 1:
                reaching.append((cells[-1], number + height - 1))
            column += width
        grid.append(sorted(cells, key=lambda cell: cell.column))
    return grid


def _span(cell: Element, name: str) -> int:
    written = cell.get(name, "").strip()[:5]
    return max(int(written), 1) if written.isdecimal() else 1


def _short_text(page: Page, element: Element) -> str:
    span = page.spans[element]
    if not span:
        return next((image.get("alt", "") for image in element.iterchildren("img")), "")
    return " ".join([line.text for line in page.lines[span.start : span.stop]]) if len(span) <= 4 else ""


def _read_table(page: Page, grid: list[Row]) -> Iterator[Block]:
    grid = [[cell for cell in row if not _is_picture(cell)] for row in grid if any(cell.lines for cell in row)]
    header = next((number for number, row in enumerate(grid[:HEADER_ROWS]) if len(row) > 1), None)
    if header is not None and header + 1 < len(grid):
        if weekdays(grid[header]):
            return
        if _labels_run_across(page, grid[header], grid[header + 1 :]):
            yield from _read_rows(page, grid[header], grid[header + 1 :])
            return
        if column := _own_column(page, grid[header:]):
            yield column
            return
    if pairs := list(_read_side_by_side(page, grid)):
        yield Block(pairs)


def _is_picture(cell: Cell) -> bool:
    """A photograph beside the rows, which would pass for a column of labels."""
    return cell.row == cell.column == 0 and not cell.lines and _span(cell.element, "rowspan") > HEADER_ROWS


def weekdays(row: Row) -> dict[int, str]:
    """The days by column, if a row heads a week's timetable."""
    days = {cell.column: cell.text for cell in row if len(row) >= MIN_DAYS and _DAYS.fullmatch(squash(cell.text))}
    return days if len(days) >= MIN_DAYS else {}


def _known(page: Page, cells: list[Cell]) -> int:
    return sum(bool(as_label(cell.text)) and page.lexicon.knows(cell.text) for cell in cells)


def _labels_run_across(page: Page, header: Row, body: list[Row]) -> bool:
    """Whether the first row holds the labels, rather than the first column."""
    if len(header) == 2 and squash(header[0].text) in listed("not_labels"):  # 項目 and 内容
        return False
    if len(header) == 2 and _is_header_row(header) and _known(page, header) == 2:  # 役職 and 氏名
        return True
    across, down = _known(page, header[1:]), _known(page, [row[0] for row in body])
    if len(header) % 2 == 0 and down and not _known(page, header[1::2]):
        return False
    if not header[-1].is_header and any(cell.is_header for cell in header[1:]):
        return False
    if across > down or (across and not _known(page, body[0][:1]) and _is_header_row(header)):
        return True
    marked = all(cell.is_header for cell in header[1:]) and not _is_header_row(body[-1])
    if len(header) == 2:
        return marked and not down and bool(_known(page, header[:1]) or page.name.equals(body[0][0].text))
    return marked and not down and not any(page.names(cell.text) for cell in header)


def _is_header_row(row: Row) -> bool:
    return all(cell.is_header for cell in row)


def _read_rows(page: Page, header: Row, body: list[Row]) -> Iterator[Block]:
    """The entity's row, or the only row, or rows of labels and of values in turn."""
    if len(body) > 1 and _is_header_row(body[0]):  # a second tier of labels
        header, body = body[0], body[1:]
    subjects = _subject_columns(page, header)
    rows = [(row, cell) for row in body if len(row) > 1 for cell in row if cell.column in subjects]
    own = [row for row, cell in rows if page.name.equals(cell.text)]
    own = own or [row for row, cell in rows if page.names(cell.text)]
    if own:
        tiers = [(header, own[0])] if len(own) == 1 else []  # Several rows with the name are a log of it.
    elif len(body) % 2 and all(map(_is_header_row, body[1::2])) and not _is_timetable(header):
        tiers = list(zip([header, *body[1::2]], body[::2], strict=True))
    else:
        return
    for labels, values in tiers:
        below = {cell.column: cell for cell in values}
        cells = [(label, below[label.column]) for label in labels if label.column in below]
        if pairs := _record(page, [(label, value) for label, value in cells if value.width <= label.width]):
            yield Block(pairs, named=bool(own))


def _is_timetable(header: Row) -> bool:
    return 2 * sum(not as_label(cell.text) for cell in header) > len(header)


def _subject_columns(page: Page, header: Row) -> set[int]:
    """Where a row says what it is about: a jockey's name in a horse's row does not make the row his."""
    naming = [cell for cell in header if meaning(cell.text) in ("name", "model") or cell.text.endswith(("名", "Title"))]
    naming += [cell for cell in header if page.subject.hypernym and page.subject.hypernym in cell.text]
    return {cell.column for cell in [header[0], *naming]} if naming else {cell.column for cell in header[:4]}


def _own_column(page: Page, grid: list[Row]) -> Block | None:
    """The entity's column in a table that compares things side by side."""
    tops = [row for row in grid[:HEADER_ROWS] if len(row) > 2 and (row is grid[0] or meaning(row[0].text) == "name")]
    cells = [cell for row in tops if not _alternates(page, row) for cell in row if cell.column]
    own = [cell for cell in cells if page.name.equals(cell.text)] or [cell for cell in cells if page.names(cell.text)]
    if not own:
        return None
    column = own[0].column
    found = []
    for row in grid:
        value = next((cell for cell in row if cell.column <= column < cell.column + cell.width), None)
        labels = [cell for cell in row if cell.column == 0 or (cell.is_header and row is not grid[0])]
        if value and value.column and labels and (row is not grid[0] or page.lexicon.knows(labels[0].text)):
            found.append((labels[0] if labels[-1].column >= column else labels[-1], value))
    pairs = _record(page, found)
    return Block(pairs, named=True) if pairs else None


def _record(page: Page, cells: list[tuple[Cell, Cell]]) -> list[Pair]:
    pairs = (_pair(page, label, [value], Layout.RECORD) for label, value in cells)
    return [pair for pair in pairs if pair]


def _alternates(page: Page, row: Row) -> bool:
    """Label, value, label, value."""
    if len(row) % 2 or any(cell.is_header for cell in row[1::2]):
        return False
    return all(cell.is_header or cell.text.endswith((":", "：")) or _known(page, [cell]) for cell in row[2::2])


def _read_side_by_side(page: Page, grid: list[Row]) -> Iterator[Pair]:
    entries: list[tuple[Cell, list[Cell]]] = []
    one_column = all(len(row) == 1 for row in grid)
    for above, row in pairwise([[], *grid]):
        cells = [cell for cell in row if (cell.lines or cell.text) and cell.text not in _JOINERS] or row
        if not cells[0].lines and len(cells) > 2:  # a picture
            cells = cells[1:]
        if len(above) == 1 < len(cells) and above[0].is_header and page.lexicon.is_sure(above[0].text):
            entries += [] if as_label(cells[0].text) else [(above[0], [])]  # 営業時間 over rows of days and times
        if entries and _continues(entries[-1], row, cells):
            entries[-1][1].extend(cell for cell in cells if cell is not entries[-1][0] and cell.row == row[-1].row)
        elif len(cells) == 1:
            stacked = len(above) == len(row) == 1 and above[0].is_header and not row[0].is_header
            if stacked and (one_column or _known(page, above)):
                entries.append((above[0], cells))
        else:
            entries += _split_row(page, cells)
    for label, values in entries:
        if pair := _pair(page, label, values, Layout.TABLE):
            yield pair


def _continues(entry: tuple[Cell, list[Cell]], row: Row, cells: Row) -> bool:
    label, values = entry
    if cells[0] is label or not values:
        return True
    if values[0].row > label.row and label.width > 1 and len(cells) > 1:
        return not as_label(cells[0].text)
    beside_blank = len(row) > 1 and not row[0].lines and cells[0].column == values[0].column
    return beside_blank and len(cells) == 1 and cells[0].row == values[-1].row + 1


def _split_row(page: Page, cells: Row) -> list[tuple[Cell, list[Cell]]]:
    if len(cells) == 2:
        both_headers = cells[0].is_header and cells[1].is_header and not _known(page, cells[:1])
        both_marked = BULLET.match(cells[0].text) and cells[0].text[0] == cells[1].text[:1]  # two columns' headings
        return [] if both_headers or both_marked else [(cells[0], cells[1:])]
    if _alternates(page, cells):
        return [(label, [value]) for label, value in zip(cells[::2], cells[1::2], strict=True)]
    if len(cells) == 3:
        outer, inner = _known(page, cells[:1]), _known(page, cells[1:2])
        if not outer and (inner or cells[1].is_header):
            return [(cells[1], cells[2:])]
        if outer and not any(map(str.isdigit, cells[1].text[:3])):
            return [(cells[0], cells[1:])]
    return []


def _pair(page: Page, label: Cell, values: list[Cell], layout: Layout) -> Pair | None:
    text = as_label(label.text)
    if not text or not 0 < sum(len(cell.lines) for cell in values) <= MAX_VALUE_LINES:
        return None
    if any(page.has_field(cell.element) for cell in values):
        return None
    value = value_of(page.lines[number] for cell in values for number in cell.lines)
    value = value.removeprefix(f"{text}\n")
    start = values[0].lines.start if layout is Layout.RECORD else label.lines.start
    holder = values[0].element
    if len(values) > 1:
        holder = next(one for one in holder.iterancestors() if page.spans[one].stop >= values[-1].lines.stop)
    return Pair(text, value, start, values[-1].lines.stop, holder, layout)
