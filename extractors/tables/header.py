"""Which of the rows above a block's figures are its header."""

import re

from saguru.extractors.tables import labels
from saguru.extractors.tables.blocks import SheetRow
from saguru.extractors.tables.cells import CellKind, read, written
from saguru.extractors.tables.columns import Panel
from saguru.extractors.tables.grid import Sheet
from saguru.extractors.tables.periods import read_period
from saguru.extractors.text import fold

MAX_HEADER_ROWS = 24
MAX_LABEL_CHARACTERS = 60
RULED_SHARE = 0.8
RULE_SAMPLE = 12
_TABLE_NUMBER = re.compile(r"\d+[-‐−]\d+[. ] *[^\W\da-z歳才人年月日]")  # a yearbook's, as in 15-2 物価


def _numeric_columns(panels: list[Panel]) -> list[int]:
    columns = [column for panel in panels for column in panel.data]
    return [column.number for column in columns if not column.is_text] or [column.number for column in columns]


def first_data_row(body: list[SheetRow], panels: list[Panel]) -> int:
    """Rows at the top that have words where the others have figures are the header's."""
    numeric = set(_numeric_columns(panels))
    start = 0
    for place, row in enumerate(body[: min(len(body) - 1, MAX_HEADER_ROWS)]):
        if not row.has_data:
            continue
        words = [text for column, text in row.texts.items() if column in numeric and read(text).unit is None]
        figures = [read(row.values[column]).value for column in row.figures if column in numeric]
        small = all(type(figure) is int and 0 <= figure < 100 for figure in figures)
        is_series = (len(figures) > 2 and len(words) > 1) or min(row.values) in numeric  # or has no label
        rising = small and is_series and figures == sorted(set(figures))  # type: ignore[type-var]
        wordy = len(words) > len(figures) or rising or (small and any(map(read_period, words)))
        are_bounds = len(figures) > 1 and _has_ranges(body[place + 1], row.figures)
        are_captions = are_bounds or _are_measures(row, body[place + 1], numeric) or _are_dates(row, body[-1], numeric)
        if not ((words and wordy) or are_captions):
            break
        start = place + 1
    while start and start < len(body) - 1 and not body[start].has_data:
        start += 1
    return start


def _has_ranges(row: SheetRow, columns: list[int]) -> bool:
    """Whether a row carries on the lower bounds above it, with ～ or ～0.5."""
    return 2 * sum(labels.tight(row.texts.get(column, "")).startswith(("~", "〜")) for column in columns) > len(columns)


def _are_dates(row: SheetRow, last: SheetRow, numeric: set[int]) -> bool:
    """Dates over columns of numbers head them."""
    columns = numeric.intersection(row.figures)
    kinds = {(read(row.values[column]).kind, read(last.values.get(column, "")).kind) for column in columns}
    return kinds == {(CellKind.DATE, CellKind.NUMBER)}


def _are_measures(row: SheetRow, below: SheetRow, numeric: set[int]) -> bool:
    """An unlabelled row of quantities, such as 1kg, over plain numbers says what those are for."""
    if min(row.values) not in numeric or min(below.values) in numeric:
        return False
    are_plain = not any(read(below.values[column]).unit for column in below.figures if column in numeric)
    return are_plain and all(read(row.values[column]).unit for column in row.figures)


def _gives_unit(text: str) -> bool:
    return bool(labels.bare_unit(text) or (labels.is_aside(text) and labels.unit_in(text)))


class HeaderFinder:
    """Walks up from the body: past section headings to the header's last row, and on to its first."""

    def __init__(self, sheet: Sheet, panels: list[Panel], lead: list[SheetRow], body: list[SheetRow]) -> None:
        self._sheet = sheet
        self._lead = lead
        self._body = body
        self._numeric = _numeric_columns(panels)
        self._sample = self._numeric[:: max(1, len(self._numeric) // RULE_SAMPLE)]
        stub = panels[0].stub
        self._stub = {column.number for column in stub}
        self._start = stub[-1].number + 1 if panels[0].stub_leads else panels[0].data[0].number
        self._stop = panels[-1].data[-1].number + 1
        self._others = {c.number for p in panels for c in (*p.stub, *p.data) if c.is_text or c in p.stub}
        self._others -= set(self._numeric)  # which are columns of text, in a table that has no other
        self._others.update(number for panel in panels for number in panel.repeats)

    def rows(self) -> range:
        first = self._body[0].number
        last = next((p for p in reversed(range(len(self._lead))) if self._ends_header(self._lead[p])), None)
        if last is None:  # A PDF's table with headings among its rows may open with one.
            has_headings = self._sheet.pages and not all(row.has_data for row in self._body)
            first = self._lead[0].number if self._lead and has_headings else first
            return range(first, first)
        top = last
        while top and last - top < MAX_HEADER_ROWS and self._belongs(top - 1):
            top -= 1
        start = self._lead[top].number
        merged = (self._sheet.box(self._lead[last].number, column).bottom + 1 for column in self._sample)
        stop = min(max(merged), first)
        # A corner's label may stand lower than the columns' own, above the rule that closes the header.
        if not self._is_rule(stop):
            closing = next((n for n in range(stop + 1, min(first, stop + 4) + 1) if self._is_rule(n)), stop)
            stop = closing if self._is_framed(stop) or closing == first else stop
        if self._lead[-1].number == stop and self._names_stub_columns(self._lead[-1]):
            stop += 1
        return range(max(start, stop - MAX_HEADER_ROWS), stop)

    def _names_stub_columns(self, row: SheetRow) -> bool:
        """Downloads from databases, and corners cut by a diagonal, put the stub's headings under the others."""
        texts = row.texts.values()
        are_headings = all(map(labels.heads_labels, texts)) or any(map(labels.heads_units, texts))
        return (
            not row.figures and row.values.keys() <= self._stub and (are_headings or len(texts) == len(self._stub) > 2)
        )

    def _captions(self, row: SheetRow) -> list[str]:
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

    def _ends_header(self, row: SheetRow) -> bool:
        captions = self._captions(row)
        if not captions or len(set(captions)) > 1:
            return bool(captions)
        if len(captions) == 1:
            is_placed = self._is_framed(row.number) or len(self._numeric) == 1 < len(row.values)  # as a caption is
            is_aside = labels.is_aside(captions[0]) and not is_placed
            if is_aside or labels.is_title(captions[0]) or labels.is_note(captions[0]):
                return False
        return len(captions) > 2 or len(captions) == len(self._numeric) or not self._is_banner(row)

    def _is_banner(self, row: SheetRow) -> bool:
        """Whether a lone text over the data, or one on each half of it, heads the rows below rather than a column."""
        if not any(len(self._captions(r)) > 1 for r in self._lead[-MAX_HEADER_ROWS:] if r.number < row.number):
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
        # A page may give a table's unit a row of its own, above the header.
        is_top = all(len(other.values) == 1 for other in self._lead[:place])
        is_unit = is_top and self._sheet.is_one_table and any(map(labels.states_unit, texts))
        if len(row.values) == 1 and (is_unit or self._is_heading_line(row)):
            return False
        if self._is_framed(row.number):
            return all(self._is_framed(n) for n in range(row.number + 1, min(below.number, row.number + 4)))
        if any(map(labels.is_title, texts)) or (not place and texts and _TABLE_NUMBER.match(fold(texts[0]).strip())):
            return False
        if self._is_rule(row.number + 1) and not self._is_rule(row.number) and self._is_framed(below.number):
            return False
        if sum(map(labels.is_note, texts)) >= max(len(captions), 1):
            return False
        is_prose = len(captions) < 3 and all(len(text) > MAX_LABEL_CHARACTERS for text in captions)
        gives_unit = len(captions) == 1 and any(map(_gives_unit, texts))
        if is_prose or gives_unit or all(map(labels.is_aside, captions)):
            return self._is_between(place) and not (captions and self._is_rule(row.number + 1))
        return self._is_spanner(place, len(captions))

    def _is_heading_line(self, row: SheetRow) -> bool:
        """A title that is merged over the stub and the data alike."""
        box = self._sheet.box(row.number, next(iter(row.values)))
        return box.left < self._start <= box.right and box.right >= self._stop - 1

    def _is_between(self, place: int) -> bool:
        """Whether a row without captions has more of the header right above it."""
        if not place:
            return False
        above, number = self._lead[place - 1], self._lead[place].number
        if any(self._sheet.box(above.number, column).bottom >= number for column in self._sample):
            return True
        is_near = self._lead[place + 1].number - above.number <= 3
        captions = [text for text in self._captions(above) if not labels.is_aside(text)]
        names_stub = len(self._stub.intersection(self._lead[place].values)) > 1
        is_adjacent = self._lead[place + 1].number == number + 1
        return ((is_near and len(captions) > 1) or (names_stub and is_adjacent)) and not self._is_rule(number + 1)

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
        # Alone in the first row, and at the left, it is more likely the title.
        box = boxes[0]
        spans = box.right > box.left or self._sheet.style(box.top, box.left).align == "centerContinuous"
        return gap <= 0 and (place > 0 or spans or len(row.values) > 1 or box.left > self._numeric[0])
