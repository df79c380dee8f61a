"""From a table whose parts are known to its cells, each with all that its row, its column and its title say of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from saguru.extractors.tables import labels
from saguru.extractors.tables.accounts import balance_day, brackets_are_negative
from saguru.extractors.tables.axes import DataLine, column_lines, merged_paths
from saguru.extractors.tables.blocks import YEARS
from saguru.extractors.tables.cells import (
    IN_BRACKETS,
    CellContent,
    CellKind,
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
from saguru.extractors.tables.grid import PLAIN, CellPlace, CellValue, Sheet, Style, Unknown, address, column_letters
from saguru.extractors.tables.layout import Table, find_tables
from saguru.extractors.tables.periods import (
    Period,
    is_period,
    read_period,
    read_periods,
    speaks_of_time,
    stated_period,
    whole_period,
    worded_periods,
)
from saguru.extractors.tables.stub import read_stub
from saguru.extractors.tables.summed_units import summed_units
from saguru.extractors.tables.totals import OF_WHICH, REFERENCE, SUBTOTAL, TOTAL, Figures, mark_totals
from saguru.extractors.tables.units import CURRENCIES, base_of, scaled, with_currency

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


class TidyTable:
    def __init__(self, table: Table, context: Context, *, hidden: bool = False, paper_only: bool = False) -> None:
        self.table = table
        self.context = context
        self._sheet = table.sheet
        self._hidden = hidden
        self._stub = read_stub(table, paper_only=paper_only)
        self.rows = self._stub.lines
        self.columns = column_lines(table, paper_only=paper_only)
        context.add_notes([text for row in self._stub.notes for text in texts_of(self._sheet, row)])
        title, asides = context.title or "", list(filter(labels.is_aside, context.notes))
        self._stated = stated_period([title, *asides]).whole_year
        captions = [title, *(note for note in asides if len(note) <= MAX_CAPTION_CHARACTERS)]
        cover = "" if any(map(speaks_of_time, captions)) else self._sheet.cover
        self._whole_period = whole_period(stated_period(captions), self._sheet.name, cover)
        self._is_accounts = brackets_are_negative(table, self.rows, self.columns, title)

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
        axes = (self.rows, self.columns) if self._sheet.pages else ()
        if not axes or any(2 * sum(any(map(_is_worded, line.path)) for line in axis) > len(axis) for axis in axes):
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

    def _scores(self, lines: Sequence[DataLine]) -> list[float]:
        first, column = self.table.box.top, self.table.first_data_column
        ruled = any(any(self._sheet.style(row, column)[:4]) for row in (first - 1, first, self.table.body[0].number))
        counts = Counter((line.path, line.code) for line in lines)

        def score(line: DataLine) -> float:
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

    def _number(self, value: CellValue | None) -> float | None:
        return number_in(self._signed(read_text(value)).value if self._is_accounts and type(value) is str else value)

    def _signed(self, content: CellContent) -> CellContent:
        flags = (content.flag or "").split("; ")
        if not (self._is_accounts and IN_BRACKETS in flags and isinstance(content.value, int | float)):
            return content
        return content._replace(value=-content.value, flag="; ".join(f for f in flags if f != IN_BRACKETS) or None)

    def _sides(self, lines: Sequence[DataLine], are_rows: bool) -> list[_Side]:
        paths = [line.path for line in lines]
        periods = read_periods(paths, self.corner, self._stated)
        if not are_rows:
            periods = [own or worded for own, worded in zip(periods, worded_periods(paths), strict=True)]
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
        # The rate of a count has no share in the count's unit.
        unit = column.unit or row.unit if row.is_rate == column.is_rate else (row if row.is_rate else column).unit
        if stated_unit and not (row.unit or (column.is_rate and (unit or not labels.is_rate(stated_unit)))):
            unit = stated_unit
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

    def _currencies(self, rows: list[_Side]) -> dict[CellPlace, str]:
        """A total's $ is that of its parts. Where no rows add up to it exactly, those are all the rows above it."""
        numbers = [line.number for line in self.rows]
        summed = summed_units(self._sheet, numbers, {column.number for column in self.columns})
        found: dict[CellPlace, str] = {}
        signs: dict[int, str | None] = {}
        for place in reversed(range(len(rows))) if summed else ():
            number, row = numbers[place], rows[place]
            for column in self._sheet.values[number] if row.total in (TOTAL, SUBTOTAL) else ():
                if sign := summed.get((number, column)):
                    signs[column] = None if place and (numbers[place - 1], column) in summed else sign
            found |= {(number, c): sign for c, sign in signs.items() if sign and not (row.unit or row.is_rate)}
        return found | summed

    def cells(self) -> Iterator[Cell]:
        """The hot loop. Rows that say the same of their cells share the work of crossing with each column."""
        self._give_tiers_their_units()
        sheet, title, notes = self._sheet, self.context.title, self.context.note_text()
        rows = self._sides(self.rows, are_rows=True)
        columns = {
            c.number: (side, column_letters(c.number), labels.tidy_path(c.path))
            for c, side in zip(self.columns, self._sides(self.columns, are_rows=False), strict=True)
        }
        annotated = bool(self.table.panel.annotations)
        currencies = self._currencies(rows)
        merged = merged_paths(sheet, self.rows, columns.keys())
        known: dict[object, dict[int, _Crossing]] = {}
        for line, row, units in zip(self.rows, rows, self._stated_units(), strict=True):
            if len(known) > MAX_KINDS_OF_ROW:
                known.clear()
            crossings = known.setdefault((row[1:], *units.items()), {})
            values, styles, digits = sheet.values[line.number], sheet.styles.get(line.number, {}), str(line.number + 1)
            page, tidy_row = sheet.pages.get(line.number), labels.tidy_path(row.path)
            value: Any
            for number, value in values.items():
                if number not in columns:
                    continue
                column, letters, tidy_column = columns[number]
                if not (crossing := crossings.get(number)):
                    crossing = crossings[number] = self._crossing(row, column, units.get(number))
                unit, flag, period, total, score = crossing
                style, text = styles.get(number, PLAIN), None
                own = currencies.get((line.number, number)) if currencies else None
                if type(value) not in _NUMBERS or style.format is not GENERAL or annotated:
                    content, text = self._content(values, number, style)
                    value, text = content.value, sheet.as_written.get((line.number, number), text)
                    unit, own = (None, content.unit) if isinstance(value, str) else (unit, content.unit or own)
                    flag = f"{content.flag}; {flag}" if content.flag and flag else content.flag or flag
                if own:
                    unit = with_currency(unit, own) if own in CURRENCIES else own
                power, base_unit = base_of(unit)
                base = value if type(value) in _NUMBERS and power is not None else None
                base = scaled(base, power) if base and power else base
                path = merged.get((line.number, number), row.path) if merged else row.path
                tidy = tidy_row if path is row.path else labels.tidy_path(path)
                yield Cell(  # By position, as keywords would take a twentieth of the whole job.
                    title, path, column.path, value, unit, flag, period, total, line.code, text, notes, base,
                    base_unit, tidy, tidy_column, score, sheet.name, letters + digits, sheet.xpath, page,
                )  # fmt: skip
        yield from self._strays()

    def _strays(self) -> Iterator[Cell]:
        """Quantities that stand among the labels. They may be data whose headers were not found."""
        sheet = self._sheet
        for column in self.table.panel.stub:
            for row in self.table.body if not column.is_periods else ():
                value = row.values.get(column.number)
                if type(value) is float or (column.is_text and type(value) is int and value > YEARS[-1]):
                    fields: Any = [self.context.title, (), (), value, *[None] * 9, "", "", round(UNLABELLED**2, 2)]
                    fields += sheet.name, address(row.number, column.number), sheet.xpath, sheet.pages.get(row.number)
                    yield Cell(*fields)

    def _content(self, values: dict[int, CellValue], column: int, style: Style) -> tuple[CellContent, str | None]:
        """A cell that is more than a plain number, and its text as written."""
        stored = values[column]
        text = self._with_annotations(values, column) if self.table.panel.annotations else None
        if text and (content := read_text(text)).kind is CellKind.NUMBER:
            return self._signed(content), text
        if isinstance(stored, str):
            content, text = self._signed(read_text(stored)), stored.strip()
            return content, None if text == str(content.value) else text
        if isinstance(stored, int | float) and not isinstance(stored, bool):
            return read_number(stored, style), None
        return read(stored), (stored.text or None) if isinstance(stored, Unknown) else None

    def _with_annotations(self, values: dict[int, CellValue], column: int) -> str | None:
        """The number with the signs and marks that stand in the narrow columns beside it."""
        annotations = self.table.panel.annotations
        before, after = (str(values.get(c, "")).strip() if c in annotations else "" for c in (column - 1, column + 1))
        before = "" if _follows_number(before) else before
        after = after if column + 2 not in values or _follows_number(after) else ""  # or it is the next number's
        return f"{before} {values[column]} {after}".strip() if before or after else None


def _is_worded(label: str) -> bool:
    """The ticks of a chart's axis are numbers alone."""
    return is_period(label) or read_text(label).kind is not CellKind.NUMBER


def _follows_number(text: str) -> bool:
    return labels.tight(text) in (")", "%") or is_counter(text)


def tidy_sheet(sheet: Sheet, *, hidden: bool = False, paper_only: bool = False) -> list[TidyTable]:
    """A sheet's tables. With ``paper_only`` they are found as usual, but only the paper's rules give their paths."""
    tidied = (
        TidyTable(table, context, hidden=hidden, paper_only=paper_only)
        for tables in find_tables(sheet)
        for table, context in zip(tables, read_contexts(tables), strict=True)
    )
    return [table for table in tidied if table.rows]
