"""Which of the rows above a block's figures are its header."""

import re

from saguru.extractors.tables import labels
from saguru.extractors.tables.blocks import Row
from saguru.extractors.tables.cells import Kind, read, written
from saguru.extractors.tables.columns import Panel
from saguru.extractors.tables.grid import Sheet
from saguru.extractors.tables.periods import read_period
from saguru.extractors.text import fold

MAX_HEADER_ROWS = 24
MAX_LABEL_CHARACTERS = 60
RULED_SHARE = 0.8
RULE_SAMPLE = 12
_TABLE_NUMBER = re.compile(r"\d+[-‐−]\d+[. ] *[^\W\da-z歳才人年月日]")


def _numeric_columns(panels: list[Panel]) -> list[int]:
    columns = [column for panel in panels for column in panel.data]
    return [column.number for column in columns if not column.is_text] or [column.number for column in columns]


def first_data_row(body: list[Row], panels: list[Panel]) -> int:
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
        if not (
            (words and wordy)
            or are_bounds
            or _are_measures(row, body[place + 1], numeric)
            or _are_dates(row, body[-1], numeric)
        ):
            break
        start = place + 1
    while start and start < len(body) - 1 and not body[start].has_data:
        start += 1
    return start


def _has_ranges(row: Row, columns: list[int]) -> bool:
    """Whether a row carries on the lower bounds above it, with ～ or ～0.5."""
    return 2 * sum(labels.tight(row.texts.get(column, "")).startswith(("~", "〜")) for column in columns) > len(columns)


def _are_dates(row: Row, last: Row, numeric: set[int]) -> bool:
    """Dates over columns of numbers head them."""
    columns = numeric.intersection(row.figures)
    kinds = {(read(row.values[column]).kind, read(last.values.get(column, "")).kind) for column in columns}
    return kinds == {(Kind.DATE, Kind.NUMBER)}


def _are_measures(row: Row, below: Row, numeric: set[int]) -> bool:
    """An unlabelled row of quantities, such as (1kg), over plain numbers says what those are for."""
    if min(row.values) not in numeric or min(below.values) in numeric:
        return False
    return all(c in row.texts or read(value).unit for c, value in row.values.items()) and not any(
        read(below.values[column]).unit for column in below.figures if column in numeric
    )


class HeaderFinder:
    """Walks up from the body: past section headings to the header's last row, and on to its first."""

    def __init__(self, sheet: Sheet, panels: list[Panel], lead: list[Row], body: list[Row]) -> None:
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
        if last is None:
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

    def _names_stub_columns(self, row: Row) -> bool:
        """Downloads from databases, and corners cut by a diagonal, put the stub's headings under the others."""
        if row.values.keys() <= self._stub and all(map(labels.heads_labels, row.texts.values())) and not row.figures:
            return True
        return row.texts.keys() == self._stub and (
            len(row.values) > 2 or any(map(labels.heads_units, row.texts.values()))
        )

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
        if len(row.values) == 1 and (self._is_heading_line(row) or self._states_unit(place)):
            return False
        if self._is_framed(row.number):
            return all(self._is_framed(n) for n in range(row.number + 1, min(below.number, row.number + 4)))
        if (
            any(map(labels.is_title, texts))
            or self._is_numbered_title(place)
            or sum(map(labels.is_note, texts)) >= max(len(captions), 1)
        ):
            return False
        if self._is_rule(row.number + 1) and not self._is_rule(row.number) and self._is_framed(below.number):
            return False
        if len(captions) == 1 and any(labels.bare_unit(t) or (labels.is_aside(t) and labels.unit_in(t)) for t in texts):
            return self._is_between(place) and not self._is_rule(row.number + 1)
        if captions and all(
            labels.is_aside(t) or (len(t) > MAX_LABEL_CHARACTERS and len(captions) < 3) for t in captions
        ):
            return self._is_between(place) and not self._is_rule(row.number + 1)
        if not captions:
            return self._is_between(place)
        return self._is_spanner(place, len(captions))

    def _states_unit(self, place: int) -> bool:
        """Pages give a table's unit a row of its own, in the corner above the header."""
        text = next(iter(self._lead[place].texts.values()), "")
        is_top = all(len(row.values) == 1 for row in self._lead[:place])
        return self._sheet.is_one_table and is_top and labels.states_unit(text)

    def _is_numbered_title(self, place: int) -> bool:
        """A yearbook's title, such as 15-2 物価, may stand over the middle of its table, in one piece for each page."""
        texts = list(self._lead[place].texts.values())
        return not place and 0 < len(texts) <= 2 and _TABLE_NUMBER.match(fold(texts[0]).strip()) is not None

    def _is_heading_line(self, row: Row) -> bool:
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
        if self._is_rule(number + 1):
            return False
        captions = [text for text in self._captions(above) if not labels.is_aside(text)]
        names_stub = (
            len(self._stub.intersection(self._lead[place].values)) > 1 and self._lead[place + 1].number == number + 1
        )
        return names_stub or (self._lead[place + 1].number - above.number <= 3 and len(captions) > 1)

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
