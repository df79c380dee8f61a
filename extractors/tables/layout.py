"""Finds a sheet's tables: where the header, the stub and the data of each are, and what stands around it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from saguru.extractors.tables import labels
from saguru.extractors.tables.blocks import Block, Row, find_blocks, rows_of, side_by_side
from saguru.extractors.tables.cells import read, written
from saguru.extractors.tables.columns import Panel, find_panels, profile
from saguru.extractors.tables.grid import Box, Sheet
from saguru.extractors.tables.periods import is_period

MAX_HEADER_ROWS = 24
MAX_LABEL_CHARACTERS = 60
RULED_SHARE = 0.8
RULE_SAMPLE = 12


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
        left = (self.panel.stub or self.panel.data)[0].number
        top = self.header[0] if self.header else self.body[0].number
        return Box(top, left, self.body[-1].number, self.panel.data[-1].number)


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
                before[0].body += found[0].body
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
    if len(rows) > 3 or block.header is not None or following.lead[0].number - block.body[-1].number > 2:
        return False
    if any(isinstance(row.values[column], float) for row in rows for column in row.figures):
        return False
    return not any(len(row.texts) > 1 and block.columns & row.texts.keys() for row in block.lead[-4:]) or (
        not any(row.texts for row in rows) and following.lead[0].number - block.body[-1].number == 1
    )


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
    """Whether a block only repeats the header, as at the top of a new page."""
    if len(before) != 1 or len(found) != 1 or not found[0].header:
        return False
    old, new = before[0], found[0]
    known = {labels.tight(text) for row in old.above for text in row.texts.values()}
    if any(labels.tight(text) not in known for row in new.above for text in row.texts.values()):
        return False
    same_columns = {c.number for c in new.panel.data} <= {c.number for c in old.panel.data}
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
    start = _first_data_row(body, panels)
    lead, body = lead + body[:start], body[start:]
    header = _Header(sheet, panels, lead, body).rows()
    above = [row for row in lead if row.number < header.start]
    body = [row for row in lead if row.number >= header.stop] + body
    heading = [row for row in lead if row.number in header]
    if start or len(heading) != sum(len(row.values) > 1 for row in near) or body[0] is not block.body[0]:
        panels = list(find_panels(sheet, profile(sheet, body, heading))) or panels
    return [Table(sheet, panel, header, body, above) for panel in panels]


def _numeric_columns(panels: list[Panel]) -> list[int]:
    columns = [column for panel in panels for column in panel.data]
    return [column.number for column in columns if not column.is_text] or [column.number for column in columns]


def _first_data_row(body: list[Row], panels: list[Panel]) -> int:
    """Rows at the top that have words where the others have figures are the header's."""
    numeric = set(_numeric_columns(panels))
    start = 0
    for place, row in enumerate(body[: min(len(body) - 1, MAX_HEADER_ROWS)]):
        if not row.has_data:
            continue
        words = [text for column, text in row.texts.items() if column in numeric and read(text).unit is None]
        figures = [read(row.values[column]).value for column in row.figures if column in numeric]
        small = all(type(figure) is int and 0 <= figure < 100 for figure in figures)
        wordy = len(words) > len(figures) or (small and any(map(is_period, words)))
        if not (words and wordy):
            break
        start = place + 1
    while start and start < len(body) - 1 and not body[start].has_data:
        start += 1
    return start


class _Header:
    """Walks up from the body: past section headings to the header's last row, and on to its first."""

    def __init__(self, sheet: Sheet, panels: list[Panel], lead: list[Row], body: list[Row]) -> None:
        self._sheet = sheet
        self._lead = lead
        self._body = body
        self._numeric = _numeric_columns(panels)
        self._sample = self._numeric[:: max(1, len(self._numeric) // RULE_SAMPLE)]
        stub = panels[0].stub
        self._start = stub[-1].number + 1 if stub else panels[0].data[0].number
        self._stop = panels[-1].data[-1].number + 1
        self._others = {c.number for p in panels for c in (*p.stub, *p.data) if c.is_text or c in p.stub}
        self._others.update(number for panel in panels for number in panel.repeats)

    def rows(self) -> range:
        first = self._body[0].number
        last = next((p for p in reversed(range(len(self._lead))) if self._ends_header(self._lead[p])), None)
        if last is None:
            return range(first, first)
        top = last
        while top and last - top < MAX_HEADER_ROWS and self._belongs(top - 1):
            top -= 1
        start, stop = self._lead[top].number, self._lead[last].number + 1
        # A corner's label may stand lower than the columns' own, above the rule that closes the header.
        if not self._is_rule(stop):
            closing = next((n for n in range(stop + 1, min(first, stop + 4) + 1) if self._is_rule(n)), stop)
            stop = closing if self._is_framed(stop) or closing == first else stop
        return range(max(start, stop - MAX_HEADER_ROWS), stop)

    def _captions(self, row: Row) -> list[str]:
        return [
            written(value, self._sheet.style(row.number, column))
            for column, value in row.values.items()
            if self._start <= column < self._stop and column not in self._others
        ]

    def _is_rule(self, row: int) -> bool:
        """Whether a line runs along the top of a row."""
        style = self._sheet.style
        lined = sum(bool(style(row, column).top or style(row - 1, column).bottom) for column in self._sample)
        return lined >= RULED_SHARE * len(self._sample)

    def _is_framed(self, row: int) -> bool:
        style = self._sheet.style
        return any(style(row, c).left or style(row, c - 1).right for c in (self._start, *self._sample))

    def _ends_header(self, row: Row) -> bool:
        captions = self._captions(row)
        if len(set(captions)) > 1 or (len(captions) > 1 and not self._is_banner(row)):
            return True
        if not captions or labels.is_title(captions[0]) or labels.is_note(captions[0]):
            return False
        if len(self._numeric) == 1:
            return len(row.values) > 1 or self._is_framed(row.number) or not labels.is_aside(captions[0])
        return not self._is_banner(row) and (self._is_framed(row.number) or not labels.is_aside(captions[0]))

    def _is_banner(self, row: Row) -> bool:
        """Whether a lone text over the data heads the rows below it, rather than a column."""
        earlier = [r for r in self._lead[-MAX_HEADER_ROWS:] if r.number < row.number and len(self._captions(r)) > 1]
        if not earlier or len(self._captions(row)) > 2 or len(self._captions(row)) == len(self._numeric):
            return False
        column = next(column for column in row.values if column >= self._start)
        box = self._sheet.box(row.number, column)
        if self._is_rule(row.number) or box.right - box.left >= len(self._numeric) - 1:
            return True
        return any(column in later.texts and not later.has_data for later in self._body)

    def _belongs(self, place: int) -> bool:
        row, below = self._lead[place], self._lead[place + 1]
        captions = self._captions(row)
        texts = list(row.texts.values())
        if len(row.values) == 1 and self._is_heading_line(row):
            return False
        if self._is_framed(row.number):
            return all(self._is_framed(n) for n in range(row.number + 1, min(below.number, row.number + 4)))
        if any(map(labels.is_title, texts)) or any(map(labels.is_note, texts)):
            return False
        if self._is_rule(row.number + 1) and not self._is_rule(row.number) and self._is_framed(below.number):
            return False
        if captions and all(labels.is_aside(text) or len(text) > MAX_LABEL_CHARACTERS for text in captions):
            return self._is_between(place) and not self._is_rule(row.number + 1)
        if not captions:
            return self._is_between(place)
        return self._is_spanner(place, len(captions))

    def _is_heading_line(self, row: Row) -> bool:
        """A title that is merged over the stub and the data alike."""
        box = self._sheet.box(row.number, next(iter(row.values)))
        return box.left < self._start <= box.right and box.right >= self._stop - 1

    def _is_between(self, place: int) -> bool:
        """Whether a row without captions has more of the header right above it."""
        if not place or self._is_rule(self._lead[place].number + 1):
            return False
        above = self._lead[place - 1]
        captions = [text for text in self._captions(above) if not labels.is_aside(text)]
        return self._lead[place + 1].number - above.number <= 3 and len(captions) > 1

    def _is_spanner(self, place: int, count: int) -> bool:
        """Whether an unruled row with captions is part of the header."""
        row, below = self._lead[place], self._lead[place + 1]
        boxes = [self._sheet.box(row.number, column) for column in row.values if column >= self._start]
        gap = below.number - max(box.bottom for box in boxes) - 1
        if self._is_rule(row.number):
            return gap <= 1
        if any(self._is_rule(n) for n in range(max(row.number + 1, below.number - 2), below.number + 1)):
            return gap <= 0 and count > 1 and not any(map(labels.is_aside, row.texts.values()))
        if count > 1:
            return gap <= 1
        return gap <= 0 and (place > 0 or boxes[0].left > self._numeric[0])
