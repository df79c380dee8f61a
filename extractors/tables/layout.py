"""Finds a sheet's tables: where the header, the stub and the data of each are, and what stands around it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from saguru.extractors.tables import labels
from saguru.extractors.tables.blocks import Block, Row, find_blocks, is_marked_header, rows_of, side_by_side
from saguru.extractors.tables.columns import Panel, find_panels, profile
from saguru.extractors.tables.grid import Box, Moment, Sheet
from saguru.extractors.tables.header import MAX_HEADER_ROWS, HeaderFinder, first_data_row


@dataclass(slots=True)
class Table:
    sheet: Sheet
    panel: Panel
    header: range  # row numbers; empty if none was found
    body: list[Row]
    above: list[Row]
    below: list[Row] = field(default_factory=list)

    @property
    def first_data_column(self) -> int:
        return self.panel.data[0].number

    @property
    def box(self) -> Box:
        columns = [column.number for column in (*self.panel.stub, *self.panel.data)]
        top = self.header[0] if self.header else self.body[0].number
        return Box(top, min(columns), self.body[-1].number, max(columns))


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


def _without_front_matter(blocks: list[Block]) -> list[Block]:
    """A number in a title, or a row of codes right above a header, is no table."""
    kept: list[Block] = []
    for block in blocks:
        if kept and block.lead and _is_front_matter(kept[-1], block):
            earlier = kept.pop()
            block.lead = earlier.lead + earlier.body + block.lead
        kept.append(block)
    return kept


def _is_front_matter(block: Block, following: Block) -> bool:
    rows = [row for row in block.body if row.has_data]
    if _describes_columns(block, following):
        return True
    if len(rows) > 3 or block.header is not None or following.lead[0].number - block.body[-1].number > 2:
        return False
    if any(isinstance(row.values[column], float) for row in rows for column in row.figures):
        return False
    return not any(len(row.texts) > 1 and block.columns & row.texts.keys() for row in block.lead[-4:]) or (
        not any(row.texts for row in rows) and following.lead[0].number - block.body[-1].number == 1
    )


def _describes_columns(block: Block, following: Block) -> bool:
    """Rows within a header that give each series' first and last date, as downloads from databases have."""
    rows = [*block.body, *following.lead, following.body[0]]
    if len(rows) > MAX_HEADER_ROWS // 2 or rows[-1].number - rows[0].number >= len(rows):
        return False
    return any(all(isinstance(row.values[c], Moment) for c in row.figures) and row.figures for row in block.body)


def _take_last_rows(tables: list[Table], following: list[Row]) -> None:
    """Rows of a list that happen to have no figure are still its rows."""
    table = tables[0]
    worded = {column.number for column in table.panel.data if column.is_text}
    numeric = {column.number for column in table.panel.data} - worded
    while following and following[0].number == table.body[-1].number + 1:
        row = following[0]
        first = next(iter(row.texts.values()), "")
        in_data = len(worded.intersection(row.values)) + len(numeric.intersection(row.values))
        if not in_data or len(row.values) < 2 or labels.is_note(first) or labels.is_title(first):
            return
        if not table.sheet.xpath and (len(numeric.intersection(row.texts)) > 1 or labels.is_aside(first)):
            return
        table.body.append(following.pop(0))


def _continues(before: list[Table], found: list[Table]) -> bool:
    """Whether a block only repeats the header, as at the top of a new page, or has none and follows on."""
    if len(before) != 1 or len(found) != 1:
        return False
    old, new = before[0], found[0]
    same_columns = {c.number for c in new.panel.data} <= {c.number for c in old.panel.data}
    if not new.header:
        adjacent = new.body[0].number - old.body[-1].number - len(new.above) == 1
        return (
            same_columns and adjacent and not any(labels.is_title(t) for row in new.above for t in row.texts.values())
        )
    known = {labels.tight(text) for row in old.above for text in row.texts.values()}
    if any(labels.tight(text) not in known for row in new.above for text in row.texts.values()):
        return False
    return same_columns and [old.sheet.values.get(n) for n in old.header] == [
        old.sheet.values.get(n) for n in new.header
    ]


def _read_block(sheet: Sheet, block: Block) -> list[Table]:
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


def _shared(above: list[Row], panels: list[Panel]) -> list[list[Row]]:
    """The text above each panel: all of it, unless each has a title over its own stub."""
    starts = [(panel.stub or panel.data)[0].number for panel in panels]
    if len(panels) == 1 or not any(all(start in row.texts for start in starts) for row in above):
        return [above] * len(panels)
    parts = (
        [(row.number, {c: v for c, v in row.values.items() if start <= c < stop}) for row in above]
        for start, stop in pairwise([0, *starts[1:], 2**31])
    )
    return [[Row(number, values) for number, values in part if values] for part in parts]
