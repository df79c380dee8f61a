"""From a table whose parts are known to its cells, each with all that its row, its column and its title say of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from saguru.extractors.tables import labels
from saguru.extractors.tables.accounts import balance_day, brackets_are_negative
from saguru.extractors.tables.axes import Line, column_lines, merged_paths
from saguru.extractors.tables.cells import (
    IN_BRACKETS,
    Content,
    Kind,
    is_counter,
    number_in,
    read,
    read_number,
    read_text,
    written,
)
from saguru.extractors.tables.context import Context, read_contexts, texts_of
from saguru.extractors.tables.findings import Cell, HeaderTree, tree_of
from saguru.extractors.tables.formats import GENERAL
from saguru.extractors.tables.grid import PLAIN, Sheet, Style, Unknown, Value, column_letters
from saguru.extractors.tables.layout import Table, find_tables
from saguru.extractors.tables.periods import (
    Period,
    read_period,
    read_periods,
    speaks_of_time,
    stated_period,
    whole_period,
)
from saguru.extractors.tables.scales import base_of, scaled
from saguru.extractors.tables.stub import read_stub
from saguru.extractors.tables.summed_units import summed_units, with_currency
from saguru.extractors.tables.totals import OF_WHICH, REFERENCE, SUBTOTAL, TOTAL, Figures, mark_totals

MAX_CAPTION_CHARACTERS = 24  # A longer note may name a year for any reason.
SUM_SAMPLE = 4  # lines across which totals are checked
# A cell's score is the product of its row's and its column's. They order trust, and are no probabilities.
SURE, UNRULED, AMBIGUOUS, UNLABELLED = 1.0, 0.9, 0.7, 0.3
MAX_KINDS_OF_ROW = 64
CHART_SHARE = 0.7  # of the cells filled
_Crossing = tuple[str | None, str | None, str | None, str | None, float]
_NUMBERS = (int, float)
_TOTALS = (REFERENCE, OF_WHICH, TOTAL, SUBTOTAL)


class _Side(NamedTuple):
    """What a row or a column says of its cells."""

    path: tuple[str, ...]
    unit: str | None
    is_rate: bool
    period: Period | None
    speaks_of_time: bool
    total: str | None
    score: float
    hidden: bool


class Tidied:
    def __init__(self, table: Table, context: Context, *, hidden: bool = False, paper_only: bool = False) -> None:
        self.table = table
        self.context = context
        self._sheet = table.sheet
        self._hidden = hidden
        self._stub = read_stub(table, paper_only=paper_only)
        self.rows = self._stub.lines
        self.columns = column_lines(table, paper_only=paper_only)
        context.add_notes([text for row in self._stub.notes for text in texts_of(self._sheet, row)])
        self._stated = stated_period([context.title or "", *filter(labels.is_aside, context.notes)])
        captions = [note for note in context.notes if labels.is_aside(note) and len(note) <= MAX_CAPTION_CHARACTERS]
        self._whole_period = whole_period(stated_period([context.title or "", *captions]), self._sheet.name)
        self._is_accounts = brackets_are_negative(table, self.rows, context.title or "")

    @cached_property
    def corner(self) -> str:
        """The headings of the stub."""
        stub = self.table.panel.stub
        columns = range(stub[0].number, self.table.first_data_column) if stub else ()
        rows = (self._sheet.values.get(row, {}) for row in self.table.header)
        return " ".join(written(value, PLAIN) for row in rows for column, value in row.items() if column in columns)

    @property
    def is_chart(self) -> bool:
        """The values that are printed in a PDF's chart fall into a grid too, but have no labels."""
        is_bare = all(2 * sum(bool(line.path) for line in axis) <= len(axis) for axis in (self.rows, self.columns))
        if not (self._sheet.pages and is_bare):
            return False
        filled = sum(column.number in self._sheet.values[row.number] for row in self.rows for column in self.columns)
        return filled < CHART_SHARE * len(self.rows) * len(self.columns)

    def text(self) -> str:
        """All its words."""
        found = dict.fromkeys(label for line in (*self.columns, *self.rows) for label in line.path)
        worded = (text for column in self.table.panel.data if column.is_text for text in column.texts)
        around = (self._sheet.name, self.context.title or "", self.corner, *self.context.notes)
        return "\n".join((*around, *found, *worded))

    def tree(self) -> HeaderTree:
        scores = [self._scores(self.rows), self._scores(self.columns)]
        return HeaderTree(
            title=self.context.title,
            rows=tree_of([line.path for line in self.rows]),
            columns=tree_of([line.path for line in self.columns]),
            score=round(min(sum(each) / max(len(each), 1) for each in scores), 2),
            sheet=self._sheet.name,
            range=str(self.table.box),
            xpath=self._sheet.xpath,
            page=self._sheet.pages.get(self.table.body[0].number),
        )

    def _scores(self, lines: Sequence[Line]) -> list[float]:
        first, column = self.table.box.top, self.table.first_data_column
        ruled = any(any(self._sheet.style(row, column)[:4]) for row in (first - 1, first, self.table.body[0].number))
        counts = Counter((line.path, line.code) for line in lines)

        def score(line: Line) -> float:
            if not line.path:
                return UNLABELLED
            if counts[line.path, line.code] > 1:
                return AMBIGUOUS
            return SURE if ruled or len(line.path) == 1 else UNRULED

        return list(map(score, lines))

    def _figures(self, are_rows: bool) -> list[Figures]:
        """A few numbers of each line, from the fullest lines across it that hold no rates."""
        values = self._sheet.values
        across = self.columns if are_rows else self.rows
        across = [line for line in across if not any(map(labels.is_rate, line.path))] or across
        if are_rows:
            filled = {column.number: len(column.values) for column in self.table.panel.data if not column.is_text}
            chosen = sorted((line.number for line in across), key=lambda n: -filled.get(n, 0))[:SUM_SAMPLE]
            return [tuple(self._number(values[line.number].get(n)) for n in chosen) for line in self.rows]
        chosen = sorted((line.number for line in across), key=lambda n: -len(values[n]))[:SUM_SAMPLE]
        return [tuple(self._number(values[n].get(line.number)) for n in chosen) for line in self.columns]

    def _number(self, value: Value | None) -> float | None:
        return number_in(self._signed(read_text(value)).value if self._is_accounts and type(value) is str else value)

    def _signed(self, content: Content) -> Content:
        flags = (content.flag or "").split("; ")
        if not (self._is_accounts and IN_BRACKETS in flags and isinstance(content.value, int | float)):
            return content
        return content._replace(value=-content.value, flag="; ".join(f for f in flags if f != IN_BRACKETS) or None)

    def _sides(self, lines: Sequence[Line], are_rows: bool) -> list[_Side]:
        paths = [line.path for line in lines]
        periods = read_periods(paths, self.corner, self._stated)
        totals = mark_totals(paths, self._figures(are_rows), are_rows=are_rows)
        last = max((place for place, period in enumerate(periods) if period), default=None)
        if are_rows and last is not None and totals[last] in (TOTAL, SUBTOTAL):  # The latest year, broken down below.
            periods[last + 1 :] = [None if any(map(speaks_of_time, p)) else periods[last] for p in paths[last + 1 :]]
        hidden = self._sheet.hidden_rows if are_rows else self._sheet.hidden_columns
        return [
            _Side(
                line.path,
                line.unit,
                any(map(labels.is_rate, line.path)),
                balance_day(line.path, self._whole_period)
                or (period if (period and period.text()) or not line.twin else read_period(line.twin)),
                any(map(speaks_of_time, line.path)),
                total,
                score,
                self._hidden or line.number in hidden,
            )
            for line, period, total, score in zip(lines, periods, totals, self._scores(lines), strict=True)
        ]

    def _give_tiers_their_units(self) -> None:
        paired = 2 * len({line.path for line in self.rows}) <= len(self.rows) + 2
        tiers = self.context.tiers() if paired else []
        tier = 0
        for before, line in zip([None, *self.rows], self.rows if tiers else (), strict=False):
            tier = tier + 1 if before and before.path == line.path else 0
            line.unit = line.unit or (tiers[tier] if tier < len(tiers) else None)

    def _crossing(self, row: _Side, column: _Side, stated_unit: str | None) -> _Crossing:
        """The unit, flag, period, total and score of a plain number where a row and a column cross."""
        if row.is_rate != column.is_rate:  # The rate of a count has no share in the count's unit.
            unit = (row if row.is_rate else column).unit
            unit = unit or (stated_unit if stated_unit and labels.is_rate(stated_unit) else None)
        else:
            unit = column.unit or row.unit or stated_unit
        unit = stated_unit if stated_unit and not row.unit and not column.is_rate else unit
        unit = unit or self.context.unit_for(row.is_rate or column.is_rate)
        period = row.period.within(column.period) if row.period and column.period else row.period or column.period
        if period and not period.year:
            period = period.within(self._stated)
        elif not ((period and period.text()) or row.speaks_of_time or column.speaks_of_time):
            period = self._whole_period
        total = next((mark for mark in _TOTALS if mark in (row.total, column.total)), None)
        flag = "hidden" if row.hidden or column.hidden else None
        return unit, flag, period.text() if period else None, total, round(row.score * column.score, 2)

    def _stated_units(self) -> Iterator[dict[int, str]]:
        """For each row, the units that the last row of units above it gives to the columns."""
        waiting = self._stub.unit_rows[::-1]
        units: dict[int, str] = {}
        for line in self.rows:
            while waiting and waiting[-1].number < line.number:
                stated = {c: unit for c, text in waiting.pop().texts.items() if (unit := labels.bare_unit(text))}
                only = next(iter(stated.values())) if len(stated) == 1 else None
                units = {c.number: unit for c in self.columns if (unit := stated.get(c.number, only))}
            yield units

    def cells(self) -> Iterator[Cell]:
        """The hot loop. Rows that say the same of their cells share the work of crossing with each column."""
        self._give_tiers_their_units()
        sheet, title, notes = self._sheet, self.context.title, self.context.note_text()
        sides = self._sides(self.columns, are_rows=False)
        columns = {
            c.number: (side, column_letters(c.number), labels.tidy_path(c.path))
            for c, side in zip(self.columns, sides, strict=True)
        }
        annotated = bool(self.table.panel.annotations)
        summed = summed_units(sheet, [line.number for line in self.rows], set(columns))
        merged = merged_paths(sheet, self.rows, columns.keys())
        known: dict[object, dict[int, _Crossing]] = {}
        for line, row, units in zip(self.rows, self._sides(self.rows, True), self._stated_units(), strict=True):
            if len(known) > MAX_KINDS_OF_ROW:
                known.clear()
            crossings = known.setdefault((row[1:], *units.items()), {})
            values, styles, digits = sheet.values[line.number], sheet.styles.get(line.number, {}), str(line.number + 1)
            page, tidy_row = sheet.pages.get(line.number), labels.tidy_path(row.path)
            for number, stored in values.items():
                if number not in columns:
                    continue
                column, letters, tidy_column = columns[number]
                if not (crossing := crossings.get(number)):
                    crossing = crossings[number] = self._crossing(row, column, units.get(number))
                unit, flag, period, total, score = crossing
                currency = summed.get((line.number, number)) if summed else None
                style = styles.get(number, PLAIN)
                text = None
                value: str | int | float | bool | None
                if type(stored) in _NUMBERS and style.format is GENERAL and not annotated:
                    value = stored  # type: ignore[assignment]
                else:
                    content, text = self._content(values, number, style)
                    value, text = content.value, sheet.as_written.get((line.number, number), text)
                    unit = unit if currency else content.unit or (None if isinstance(value, str) else unit)
                    flag = f"{content.flag}; {flag}" if content.flag and flag else content.flag or flag
                unit = with_currency(unit, currency) if currency else unit
                power, base_unit = base_of(unit)
                base: Any = value if type(value) in _NUMBERS and power is not None else None
                base = scaled(base, power) if base and power else base
                path = merged.get((line.number, number), row.path) if merged else row.path
                tidy = tidy_row if path is row.path else labels.tidy_path(path)
                yield Cell(  # By position, as keywords would take a twentieth of the whole job.
                    title, path, column.path, value, unit, flag, period, total, line.code, text, notes, base,
                    base_unit, tidy, tidy_column, score, sheet.name, letters + digits, sheet.xpath, page,
                )  # fmt: skip

    def _content(self, values: dict[int, Value], column: int, style: Style) -> tuple[Content, str | None]:
        """A cell that is more than a plain number, and its text as written."""
        stored = values[column]
        text = self._with_annotations(values, column) if self.table.panel.annotations else None
        if text and (content := read_text(text)).kind is Kind.NUMBER:
            return self._signed(content), text
        if isinstance(stored, str):
            content, text = self._signed(read_text(stored)), stored.strip()
            return content, None if text == str(content.value) else text
        if isinstance(stored, int | float) and not isinstance(stored, bool):
            return read_number(stored, style), None
        return read(stored), (stored.text or None) if isinstance(stored, Unknown) else None

    def _with_annotations(self, values: dict[int, Value], column: int) -> str | None:
        """The number with the signs and marks that stand in the narrow columns beside it."""
        annotations = self.table.panel.annotations
        before, after = (str(values.get(c, "")).strip() if c in annotations else "" for c in (column - 1, column + 1))
        before = "" if labels.tight(before) in (")", "%") or is_counter(before) else before
        if (
            column + 2 in values and labels.tight(after) not in (")", "%") and not is_counter(after)
        ):  # It is the next number's.
            after = ""
        return f"{before} {values[column]} {after}".strip() if before or after else None


def tidy_sheet(sheet: Sheet, *, hidden: bool = False, paper_only: bool = False) -> list[Tidied]:
    """A sheet's tables. With ``paper_only`` they are found as usual, but only the paper's rules give their paths."""
    tidied = (
        Tidied(table, context, hidden=hidden, paper_only=paper_only)
        for tables in find_tables(sheet)
        for table, context in zip(tables, read_contexts(tables), strict=True)
    )
    return [table for table in tidied if table.rows]
