"""Finds a sheet's tables: where the header, the stub and the data of each are, and what stands around it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from saguru.extractors.tables import labels
from saguru.extractors.tables.blocks import (
    RowBlock,
    SheetRow,
    find_blocks,
    is_marked_header,
    rows_of,
    side_by_side,
    split_at,
)
from saguru.extractors.tables.columns import Panel, find_panels, profile
from saguru.extractors.tables.grid import CellRange, Moment, Sheet
from saguru.extractors.tables.header import MAX_HEADER_ROWS, HeaderFinder, first_data_row


@dataclass(slots=True)
class Table:
    sheet: Sheet
    panel: Panel
    header: range  # row numbers; empty if none was found
    body: list[SheetRow]
    above: list[SheetRow]
    below: list[SheetRow] = field(default_factory=list)

    @property
    def first_data_column(self) -> int:
        return self.panel.data[0].number

    @property
    def box(self) -> CellRange:
        columns = [column.number for column in (*self.panel.stub, *self.panel.data)]
        top = self.header[0] if self.header else self.body[0].number
        return CellRange(top, min(columns), self.body[-1].number, max(columns))


def find_tables(sheet: Sheet) -> Iterator[list[Table]]:
    """The tables of each part of the sheet, from top to bottom."""
    for rows in side_by_side(rows_of(sheet)):
        blocks = _without_front_matter(find_blocks(sheet, rows))
        tables: list[Table] = []
        before: list[Table] = []
        for block in blocks:
            if before:
                _take_last_rows(before, block.lead)
            found = _read_block(sheet, block)
            if found and before and _continues(before, found):
                before[0].body += found[0].body if found[0].header else found[0].above + found[0].body
                continue
            tables += found
            before = found
        if before:
            _take_last_rows(before, blocks[-1].tail)
            for table in before:
                table.below = blocks[-1].tail
        yield tables


def _without_front_matter(blocks: list[RowBlock]) -> list[RowBlock]:
    """A number in a title, or a row of codes right above a header, is no table."""
    kept: list[RowBlock] = []
    for block in blocks:
        if kept and block.lead and _is_front_matter(kept[-1], block):
            earlier = kept.pop()
            block.lead = earlier.lead + earlier.body + block.lead
        kept.append(block)
    return kept


def _is_front_matter(block: RowBlock, following: RowBlock) -> bool:
    rows = [row for row in block.body if row.has_data]
    if _describes_columns(block, following):
        return True
    if len(rows) > 3 or block.header is not None or following.lead[0].number - block.body[-1].number > 2:
        return False
    if any(isinstance(row.values[column], float) for row in rows for column in row.figures):
        return False
    has_header = any(len(row.texts) > 1 and block.columns & row.texts.keys() for row in block.lead[-4:])
    is_adjacent = following.lead[0].number - block.body[-1].number == 1
    return not has_header or (is_adjacent and not any(row.texts for row in rows))


def _describes_columns(block: RowBlock, following: RowBlock) -> bool:
    """Rows within a header that give each series' first and last date, as downloads from databases have."""
    rows = [*block.body, *following.lead, following.body[0]]
    if len(rows) > MAX_HEADER_ROWS // 2 or rows[-1].number - rows[0].number >= len(rows):
        return False
    return any(all(isinstance(row.values[c], Moment) for c in row.figures) and row.figures for row in block.body)


def _take_last_rows(tables: list[Table], following: list[SheetRow]) -> None:
    """Rows of a list that happen to have no figure are still its rows."""
    table = tables[0]
    worded = {column.number for column in table.panel.data if column.is_text}
    numeric = {column.number for column in table.panel.data} - worded
    while following and following[0].number == table.body[-1].number + 1:
        row = following[0]
        if len(row.values) < 2 or row.values.keys().isdisjoint(worded | numeric):
            return
        first = next(iter(row.texts.values()), "")
        is_header = not table.sheet.xpath and (len(numeric.intersection(row.texts)) > 1 or labels.is_aside(first))
        if is_header or labels.is_note(first) or labels.is_title(first):
            return
        table.body.append(following.pop(0))


def _continues(before: list[Table], found: list[Table]) -> bool:
    """Whether a block only repeats the header, as at the top of a new page, or has none and follows on."""
    if len(before) != 1 or len(found) != 1:
        return False
    old, new = before[0], found[0]
    if not {c.number for c in new.panel.data} <= {c.number for c in old.panel.data}:
        return False
    between = [text for row in new.above for text in row.texts.values()]
    if not new.header:
        adjacent = new.body[0].number - old.body[-1].number - len(new.above) == 1
        return adjacent and not any(map(labels.is_title, between))
    known = {labels.tight(text) for row in old.above for text in row.texts.values()}
    one, other = ([old.sheet.values.get(row) for row in table.header] for table in (old, new))
    return one == other and known.issuperset(map(labels.tight, between))


def _read_block(sheet: Sheet, block: RowBlock) -> list[Table]:
    lead, body = block.lead, block.body
    if block.header is not None:
        header = range(block.header[0].number, block.header[-1].number + 1) if block.header else range(0)
        panels = list(find_panels(sheet, profile(sheet, body, block.header)))
        return [Table(sheet, panel, header[-MAX_HEADER_ROWS:], body, lead) for panel in panels]
    near = lead[-MAX_HEADER_ROWS:]
    panels = list(find_panels(sheet, profile(sheet, body, near)))
    if not panels:
        return []
    # Under a page's own header, rows with more words than figures are still rows of data.
    is_marked = any(len(row.values) > 1 and is_marked_header(sheet, row) for row in near)
    start = 0 if is_marked and body[0].figures[0] <= panels[0].data[0].number else first_data_row(body, panels)
    lead, body = lead + body[:start], body[start:]
    header = HeaderFinder(sheet, panels, lead, body).rows()
    above = [row for row in lead if row.number < header.start]
    body = [row for row in lead if row.number >= header.stop] + body
    heading = [row for row in lead if row.number in header]
    others = [row for row in near if len(row.values) > 1 and row.number not in header]
    if start or others:  # They may have been taken for headings.
        panels = list(find_panels(sheet, profile(sheet, body, heading))) or panels
    return [Table(sheet, panel, header, body, own) for panel, own in zip(panels, _shared(above, panels), strict=True)]


def _shared(above: list[SheetRow], panels: list[Panel]) -> list[list[SheetRow]]:
    """The text above each panel: all of it, unless each has a title over its own stub."""
    starts = [(panel.stub or panel.data)[0].number for panel in panels]
    if len(panels) == 1 or not any(all(start in row.texts for start in starts) for row in above):
        return [above] * len(panels)
    return split_at(above, starts[1:])
