"""Sorts a block's columns into the stub, data, and what only repeats or qualifies those."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise, takewhile

from saguru.extractors.tables import labels
from saguru.extractors.tables.blocks import MAX_YEAR_STEP, YEARS, SheetRow, is_serial
from saguru.extractors.tables.cells import IN_BRACKETS, CellKind, is_annotation, is_counter, read, written
from saguru.extractors.tables.grid import CellValue, Sheet
from saguru.extractors.tables.periods import is_period
from saguru.extractors.text import has_japanese, squash
from saguru.extractors.values import ERAS

SAMPLE_ROWS = 200
MAX_STUB_COLUMNS = 16
MAX_PANELS = 64
MOSTLY = 0.8


@dataclass
class Column:
    number: int
    heading: str = ""  # the nearest text above it
    shares_heading: bool = False  # which is merged over its neighbours too
    values: dict[int, CellValue] = field(default_factory=dict)  # from a sample of the rows
    texts: list[str] = field(default_factory=list)

    @cached_property
    def _kinds(self) -> Counter[CellKind]:
        """Of the cells that are not stored as numbers."""
        return Counter([read(value).kind for value in self.values.values() if type(value) not in (int, float)])

    @cached_property
    def is_text(self) -> bool:
        words = sum(read(text).unit is None for text in self.texts)
        return words > 0 and 2 * words > len(self.values) - self._kinds[CellKind.MARK] and 3 * words > len(self.values)

    @cached_property
    def whole_numbers(self) -> list[int]:
        """Its figures, if they could all be codes or years."""
        numbers = []
        for value in self.values.values():
            kind, number = (CellKind.NUMBER, value) if type(value) is int else read(value)[:2]
            if kind is CellKind.CODE or (kind is CellKind.NUMBER and type(number) is int and number >= 0):
                numbers.append(int(number))  # type: ignore[arg-type]
            elif kind not in (CellKind.TEXT, CellKind.MARK):
                return []
        return numbers if 4 * self._kinds[CellKind.MARK] <= len(numbers) else []

    @cached_property
    def is_annotations(self) -> bool:
        is_marks = all(is_annotation(value) or is_counter(value) for value in self.values.values())
        return bool(self.values) and is_marks and (not self.heading or self.shares_heading)

    @cached_property
    def is_years(self) -> bool:
        numbers = self.whole_numbers
        close = sum(abs(after - before) <= MAX_YEAR_STEP for before, after in pairwise(numbers))
        return bool(numbers) and all(number in YEARS for number in numbers) and close >= 0.6 * (len(numbers) - 1)

    @cached_property
    def is_periods(self) -> bool:
        """Dates, years, or numbers that carry on from a label such as 平成2年."""
        if self.is_years or self._kinds[CellKind.DATE] > MOSTLY * len(self.values):
            return True
        figures = (value for value in self.values.values() if isinstance(value, int | float))
        return any(map(is_period, self.texts)) and all(0 <= figure < 100 or figure in YEARS for figure in figures)

    @property
    def is_eras(self) -> bool:
        return bool(self.texts) and all(labels.tight(text) in ERAS for text in self.texts)

    @property
    def is_padded(self) -> bool:
        return self._kinds[CellKind.CODE] > 0.1 * len(self.values)


@dataclass(slots=True)
class Panel:
    """A stub and the data to its right. A table that is folded to fit the page has several."""

    stub: list[Column]
    data: list[Column] = field(default_factory=list)
    annotations: list[int] = field(default_factory=list)
    repeats: list[int] = field(default_factory=list)

    @property
    def stub_leads(self) -> bool:
        return bool(self.stub) and self.stub[0].number < self.data[0].number


def profile(sheet: Sheet, body: list[SheetRow], lead: list[SheetRow]) -> list[Column]:
    data = [row for row in body if row.has_data]
    if 2 * len(data) < len(body):
        data = [row for row in body if len(row.values) > 1] or data or body
    numbers: set[int] = set().union(*(row.values for row in data))
    columns = {number: Column(number) for number in sorted(numbers)}
    sample = data if len(data) <= SAMPLE_ROWS else data[: SAMPLE_ROWS // 2] + data[-SAMPLE_ROWS // 2 :]
    unseen = numbers.difference(*(row.values for row in sample))
    for row in sample + [row for row in data if unseen and not unseen.isdisjoint(row.values)]:
        for number, value in row.values.items():
            columns[number].values[row.number] = value
        for number, text in row.texts.items():
            columns[number].texts.append(text)
    for row in lead:
        for number, value in row.values.items():
            text = written(value, sheet.style(row.number, number))
            if len(row.values) == 1 or labels.is_aside(text):
                continue
            last = min(sheet.box(row.number, number).right, number + MAX_STUB_COLUMNS)
            for column in filter(None, map(columns.get, range(number, last + 1))):
                if not (labels.is_english(text) and has_japanese(column.heading)):
                    column.heading, column.shares_heading = text, last > number
    return list(columns.values())


def find_panels(sheet: Sheet, columns: list[Column]) -> Iterator[Panel]:
    width = _stub_width(sheet, columns)
    if not width and (names := _only_labels(columns)):
        yield Panel([names], [column for column in columns if column is not names])
        return
    panel = Panel(columns[:width])
    last_figures = max((place for place, column in enumerate(columns) if not column.is_text), default=0)
    index, count = width, 1
    while index < len(columns):
        column = columns[index]
        if column.is_annotations:
            panel.annotations.append(column.number)
        elif panel.data and _repeats(column, panel, index >= last_figures) and not _starts_over(columns, index, panel):
            panel.repeats.append(column.number)
        elif panel.data and index < last_figures and count < MAX_PANELS and _opens_panel(columns, index, panel):
            yield panel
            count += 1
            width = max(_stub_width(sheet, columns[index : index + 2 * MAX_STUB_COLUMNS]), 1)
            panel = Panel(columns[index : index + width])
            index += width - 1
        else:
            panel.data.append(column)
        index += 1
    if panel.data:
        yield panel


def _only_labels(columns: list[Column]) -> Column | None:
    """The only column of text, wherever it stands, if it names every row differently. Remarks would not."""
    worded = [column for column in columns if column.is_text and not column.is_annotations]
    rows = max((len(column.values) for column in columns), default=0)
    return worded[0] if len(columns) > len(worded) == 1 and len(set(worded[0].texts)) == rows > 1 else None


def _stub_width(sheet: Sheet, columns: list[Column]) -> int:
    marked = list(takewhile(lambda c: all(sheet.style(row, c.number).heading for row in c.values), columns[:-1]))
    if sheet.xpath and marked and marked[-1].is_text:
        return min(len(marked), MAX_STUB_COLUMNS)
    width = 0
    for place, column in enumerate(columns[: min(len(columns) - 1, MAX_STUB_COLUMNS)]):
        is_marks = place and column.is_annotations and not any(map(is_counter, column.texts))
        if is_marks and not columns[place + 1].is_text:
            break
        is_subdivided = place and _subdivides(sheet, columns[place - 1], columns[place:])
        if column.is_text and column.heading and not is_subdivided and _names_each_row(sheet, columns[:place], column):
            break
        if not (column.is_text or _is_index(sheet, columns, place)):
            break
        width = place + 1
    only_remarks = width == len(columns) - 1 > 2 and columns[-1].is_text
    return 1 if only_remarks and len(columns[-1].values) < len(columns[-2].values) else width


def _subdivides(sheet: Sheet, names: Column, later: list[Column]) -> bool:
    """Whether names are merged down over several labels of a further column, and so do not name single rows."""
    boxes = [box for row in names.values if (box := sheet.merges.get((row, names.number))) and box.bottom > box.top]
    inner = list(takewhile(lambda column: column.is_text, later[:MAX_STUB_COLUMNS])) if boxes else []
    divided = sum(any(sum(box.top <= row <= box.bottom for row in c.values) > 1 for c in inner) for box in boxes)
    return divided > 2 or 2 * divided > len(boxes)


def _names_each_row(sheet: Sheet, stub: list[Column], column: Column) -> bool:
    """Whether the labels so far name the rows, so that a further column of text tells of them, as an address does."""
    if not stub or labels.heads_units(column.heading) or all(map(labels.bare_unit, column.texts)):
        return False
    names = stub[-1]
    merged = (box for row in names.values if (box := sheet.merges.get((row, names.number))))
    if labels.heads_codes(column.heading) or any(box.right >= column.number for box in merged):
        return False
    if not (names.is_text and (names.heading or len(stub) == 1)) or all(map(labels.is_code, names.texts)):
        return False
    return _tells_rows_apart(names, column) and not _translates(column, names) and column.heading != names.heading


def _tells_rows_apart(names: Column, column: Column) -> bool:
    full = len(column.values.keys() & names.values.keys()) >= 0.9 * len(column.values) > 1
    return full and len(set(names.texts)) >= 0.9 * len(names.texts) > 0


def _translates(column: Column, names: Column) -> bool:
    return bool(names.texts) and all(map(labels.is_english, column.texts)) and all(map(has_japanese, names.texts))


def _is_index(sheet: Sheet, columns: list[Column], place: int) -> bool:
    """Whether a column of figures numbers or dates the rows."""
    column, before, numbers = columns[place], columns[place - 1], columns[place].whole_numbers
    worded = (c for c in columns[:place] if c.is_text and not c.is_periods)
    named = any(not all(is_annotation(text) or labels.is_enumerator(text) for text in c.texts) for c in worded)
    if named and squash(column.heading) == "no" and not (column.is_padded or is_serial(numbers)):
        return False  # After the names, it is a count or an answer.
    is_count = named and 2 * len(set(numbers)) < len(numbers) and 0 in numbers and _tells_rows_apart(before, column)
    if labels.heads_codes(column.heading) or (column.is_padded and not is_count):  # Some write counts as 00 and 02.
        return True
    if place and (_continues_label(before, column) or _dates_repeats(before, column)):
        return True
    styles = [sheet.style(row, column.number) for row in column.values]
    if all(style.heading or style.format.zeros for style in styles):
        return True
    # An age or a number of years is a measure if it has decimals, or if the names before it tell the rows apart.
    is_fractional = not (numbers or column.is_periods or column.texts)
    is_measured = place and (is_fractional or (named and _tells_rows_apart(before, column)))
    shown = map(written, column.values.values(), styles)
    if (labels.heads_labels(column.heading) and not is_measured) or (
        not named and (column.is_periods or all(map(is_period, shown)))
    ):
        return True
    has_words = any(not labels.bare_unit(text) for text in column.texts)
    if not numbers:
        return place == 0 and (has_words or not column.heading) and any(c.heading for c in columns[1:])
    if column.is_years and len(numbers) > 2 and not column.heading:
        return True
    falls = sum(after < before for before, after in pairwise(numbers))
    counts_rows = len(numbers) > 3 and is_serial(numbers)
    if any(later.is_text and not later.is_annotations for later in columns[place + 1 : place + 4]):
        if named:
            is_key = len(numbers) > 3 and (len(set(numbers)) == 1 or column.is_years)  # as in a database's download
            return is_key or (columns[place + 1].is_text and (not column.heading or counts_rows))
        is_orderly = falls <= 0.2 * (len(numbers) - 1) or max(numbers) < 100
        return (is_orderly or columns[place + 1].is_text or not column.heading) and not _is_only_measure(columns, place)
    if place == 0:
        steps = sorted(set(numbers))  # such as doses, which come again under each of several headings
        repeats = len(numbers) > len(steps) > 2 and numbers == steps * (len(numbers) // len(steps))
        rises = numbers == steps and len(steps) > 3 and not any(later.is_text for later in columns)  # as in a tariff
        return is_serial(numbers) or repeats or rises or has_words or not (falls or column.heading)
    return not column.heading and counts_rows


def _is_only_measure(columns: list[Column], place: int) -> bool:
    """Named numbers in no order, beside words that repeat, are what the table is about."""
    numbers, later = columns[place].whole_numbers, columns[place + 1 :]
    are_kinds = all(column.is_text and len(set(column.texts)) < len(column.texts) for column in later)
    return bool(columns[place].heading) and are_kinds and sorted(numbers) not in (numbers, numbers[::-1])


def _dates_repeats(names: Column, column: Column) -> bool:
    """The same names come once for each date."""
    if not (names.is_text and column.is_periods):
        return False
    kinds = max(len(set(names.texts)), len(set(column.values.values())))
    return 2 * kinds <= len({(name, column.values.get(row)) for row, name in names.values.items()})


def _continues_label(before: Column, column: Column) -> bool:
    """Numbers after a column of eras or ～, under the stub's own merged heading, or counting the rows in brackets."""
    if before.is_eras or 2 * sum(labels.tight(text) in "~〜" for text in before.texts) > len(before.values):
        return True
    is_under_stub = column.heading == before.heading
    if is_under_stub and column.shares_heading and before.is_text and column.is_periods:
        return True
    is_bracketed = all(read(value).flag == IN_BRACKETS for value in column.values.values())
    return is_serial(column.whole_numbers) and (is_bracketed or (is_under_stub and len(column.whole_numbers) > 3))


def _repeats(column: Column, panel: Panel, is_last: bool) -> bool:
    """Whether a column says again what the stub says, as on the right-hand page of a spread."""
    if column.heading and not (column.texts or is_last):
        return False
    if is_last and any(squash(column.heading) == squash(own.heading) != "" for own in panel.stub):
        return True
    could_be_labels = column.texts or column.is_periods or is_serial(column.whole_numbers)
    if is_last and panel.stub and could_be_labels and labels.heads_labels(column.heading):
        return True
    is_twin = any(_translates(column, own) for own in panel.stub) and labels.is_english(column.heading)
    is_unheaded = not column.heading and any(other.heading for other in panel.data)
    if is_last and panel.stub and column.is_text and (is_twin or is_unheaded):
        return len(column.values) > 0.5 * len(panel.data[0].values)
    unlike = 0
    for row, value in column.values.items():
        own = [squash(str(stub.values.get(row, ""))) for stub in panel.stub]
        text = squash(str(value))
        unlike += not text or text not in ("".join(own) if column.texts else own)
        if len(column.values) - unlike < MOSTLY * len(column.values):
            return False
    return len(column.values) > 1


def _starts_over(columns: list[Column], index: int, panel: Panel) -> bool:
    """The stub's heading and the first column's come again, where the facing page of a spread would go on."""
    again = [squash(column.heading) for column in columns[index : index + 2]]
    return all(again) and again == [squash(column.heading) for column in (*panel.stub[:1], panel.data[0])]


def _opens_panel(columns: list[Column], index: int, panel: Panel) -> bool:
    column = columns[index]
    if panel.stub and labels.tight(column.heading) == labels.tight(panel.stub[0].heading) != "":
        return True
    if not column.is_text or not panel.stub or all(own.is_text for own in panel.data[:3]):
        return False
    if all(map(labels.bare_unit, column.texts)):
        return False
    after_gap = column.number - columns[index - 1].number > 1
    repeated = squash(columns[index + 1].heading) == squash(panel.data[0].heading) != ""
    repeated = repeated and 2 * len(set(column.texts)) > len(column.texts)  # Grades or marks name no rows.
    return not columns[index + 1].is_text and (after_gap or repeated or not column.heading) and len(column.texts) > 1
