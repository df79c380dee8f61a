"""Sorts a table's rows into data, headings, notes and rows of units."""

from dataclasses import dataclass
from functools import cached_property

from saguru.extractors.tables import labels
from saguru.extractors.tables.blocks import SheetRow
from saguru.extractors.tables.cells import number_in
from saguru.extractors.tables.columns import MAX_STUB_COLUMNS
from saguru.extractors.tables.layout import Table

MAX_HEADING_CHARACTERS = 120
SPARSE_SHARE = 0.6  # of the data cells filled; chosen on real sheets
BRACKETS = "(（【〔[<＜〈《"


@dataclass(frozen=True)
class Body:
    table: Table
    rows: list[SheetRow]  # those with data or a label. A row's place here is its lane.
    data_lanes: set[int]
    notes: list[SheetRow]
    unit_rows: list[SheetRow]

    def follows_blank(self, lane: int) -> bool:
        return self.rows[lane].number - 1 not in self.table.sheet.values

    def first_number(self, lane: int) -> float | None:
        return number_in(self.rows[lane].values.get(self.table.first_data_column))

    @cached_property
    def is_sparse(self) -> bool:
        """Where blanks stand for zeros, a row without figures is only a row of zeros."""
        numeric = {column.number for column in self.table.panel.data if not column.is_text}
        filled = sum(len(numeric.intersection(self.rows[lane].values)) for lane in self.data_lanes)
        blank_rows = len(self.rows) - len(self.data_lanes)
        return filled < SPARSE_SHARE * len(numeric) * len(self.data_lanes) and 4 * blank_rows > len(self.rows)

    @cached_property
    def label_columns(self) -> range:
        """The stub's columns, with those on its left that only headings or lines use."""
        stub = self.table.panel.stub
        if not stub:
            return range(0)
        left, stop = stub[0].number, stub[-1].number + 1
        for row in self.rows:
            if row.texts and left - 3 <= (first := next(iter(row.values))) < left and not row.has_data:
                left = first
        is_ruled = left and any(self.table.sheet.style(row.number, left - 1).left for row in self.rows[:3])
        if is_ruled and not any(left - 1 in row.values for row in self.rows):
            left -= 1
        return range(max(left, stop - 2 * MAX_STUB_COLUMNS), stop)


def read_body(table: Table) -> Body:
    data = {column.number for column in table.panel.data}
    worded = {column.number for column in table.panel.data if column.is_text}
    rows, notes, unit_rows = [], [], []
    for row in table.body:
        if row.has_data and not data.isdisjoint(row.figures):
            rows.append(row)
        elif _gives_units(row, data - worded):
            unit_rows.append(row)
            rows += [row] * (min(row.values) < table.first_data_column)
        elif worded.isdisjoint(row.texts) and _is_note(row):
            notes.append(row)
        else:
            rows.append(row)
    data_lanes = {lane for lane, row in enumerate(rows) if _has_data(row, table, data, worded)}
    return Body(table, rows, data_lanes, notes, unit_rows)


def _gives_units(row: SheetRow, numeric: set[int]) -> bool:
    texts = [text for column, text in row.texts.items() if column in numeric]
    return bool(texts) and all(map(labels.bare_unit, texts))


def _is_note(row: SheetRow) -> bool:
    first = next(iter(row.texts.values()), "")
    is_as_of = len(row.values) == 1 and "現在" in labels.tight(first) and first.strip()[0] in BRACKETS
    return is_as_of or labels.is_note(first) or len(first.strip()) > MAX_HEADING_CHARACTERS


def _has_data(row: SheetRow, table: Table, data: set[int], worded: set[int]) -> bool:
    stub = table.panel.stub
    if not data.isdisjoint(row.figures) or not worded.isdisjoint(row.texts):
        return len(row.values) > 1 or not row.texts
    return bool(stub) and min(row.values) <= stub[-1].number and not data.isdisjoint(row.texts)
