"""Sorts a block's columns into the stub, data, and what only repeats or qualifies those."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from saguru.extractors.tables import labels
from saguru.extractors.tables.blocks import YEARS, Row, is_serial
from saguru.extractors.tables.cells import Kind, is_annotation, read, written
from saguru.extractors.tables.grid import Sheet, Value
from saguru.extractors.tables.periods import is_period
from saguru.extractors.text import has_japanese, squash

SAMPLE_ROWS = 200
MAX_STUB_COLUMNS = 16
MOSTLY = 0.8


@dataclass
class Column:
    number: int
    heading: str = ""  # the nearest text above it
    values: dict[int, Value] = field(default_factory=dict)  # from a sample of the rows
    texts: list[str] = field(default_factory=list)

    @cached_property
    def is_text(self) -> bool:
        if not self.texts:
            return False
        words = sum(read(text).unit is None for text in self.texts)
        numbers = sum(read(value).kind is not Kind.MARK for value in self.values.values()) - words
        return words > numbers and 3 * words > len(self.values)

    @cached_property
    def whole_numbers(self) -> list[int]:
        """Its figures, if they could all be codes or years."""
        contents = [content for value in self.values.values() if (content := read(value)).kind is not Kind.TEXT]
        numbers = [int(c.value or 0) for c in contents if c.kind is Kind.CODE or type(c.value) is int]
        marks = sum(content.kind is Kind.MARK for content in contents)
        fits = len(numbers) + marks == len(contents) and 4 * marks <= len(numbers)
        return numbers if fits and min(numbers, default=0) >= 0 else []

    @cached_property
    def is_annotations(self) -> bool:
        values = self.values.values()
        return bool(values) and not self.heading and all(map(is_annotation, values))

    @cached_property
    def is_years(self) -> bool:
        numbers = self.whole_numbers
        steps = [abs(after - before) for before, after in pairwise(numbers)]
        close = sum(step <= 10 for step in steps) >= 0.6 * len(steps)
        return bool(numbers) and all(number in YEARS for number in numbers) and close

    @cached_property
    def is_periods(self) -> bool:
        """Dates, years, or numbers that carry on from a label such as 平成2年."""
        if self.is_years or self.share(Kind.DATE) > MOSTLY:
            return True
        small = all(number <= 99 or number in YEARS for number in self.whole_numbers)
        return small and any(map(is_period, self.texts)) and len(self.whole_numbers) + len(self.texts) > 1

    @cached_property
    def is_padded(self) -> bool:
        return self.share(Kind.CODE) > 0.1

    def share(self, kind: Kind) -> float:
        return sum(read(value).kind is kind for value in self.values.values()) / max(len(self.values), 1)


@dataclass(slots=True)
class Panel:
    """A stub and the data to its right. A table that is folded to fit the page has several."""

    stub: list[Column]
    data: list[Column] = field(default_factory=list)
    annotations: list[int] = field(default_factory=list)
    repeats: list[int] = field(default_factory=list)


def profile(sheet: Sheet, body: list[Row], lead: list[Row]) -> list[Column]:
    data = [row for row in body if row.has_data] or body
    if 2 * len(data) < len(body):
        data = [row for row in body if len(row.values) > 1] or data
    numbers: set[int] = set()
    for row in data:
        numbers.update(row.values)
    columns = {number: Column(number) for number in sorted(numbers)}
    sample = data if len(data) <= SAMPLE_ROWS else data[: SAMPLE_ROWS // 2] + data[-SAMPLE_ROWS // 2 :]
    unseen = numbers.difference(*(row.values for row in sample))
    for row in sample + ([row for row in data if not unseen.isdisjoint(row.values)] if unseen else []):
        for number, value in row.values.items():
            columns[number].values[row.number] = value
        for number, text in row.texts.items():
            columns[number].texts.append(text)
    for row in lead:
        for number, value in row.values.items():
            text = written(value, sheet.style(row.number, number))
            if number in columns and len(row.values) > 1 and not labels.is_aside(text):
                keep = labels.is_english(text) and has_japanese(columns[number].heading)
                columns[number].heading = columns[number].heading if keep else text
    return list(columns.values())


def find_panels(sheet: Sheet, columns: list[Column]) -> Iterator[Panel]:
    width = _stub_width(sheet, columns)
    panel = Panel(columns[:width])
    last_figures = max((place for place, column in enumerate(columns) if not column.is_text), default=0)
    index = width
    while index < len(columns):
        column = columns[index]
        if column.is_annotations:
            panel.annotations.append(column.number)
        elif panel.data and _repeats(column, panel, is_last=index >= last_figures):
            panel.repeats.append(column.number)
        elif panel.data and index < last_figures and _opens_panel(columns, index, panel):
            yield panel
            width = max(_stub_width(sheet, columns[index : index + 2 * MAX_STUB_COLUMNS]), 1)
            panel = Panel(columns[index : index + width])
            index += width - 1
        else:
            panel.data.append(column)
        index += 1
    if panel.data:
        yield panel


def _stub_width(sheet: Sheet, columns: list[Column]) -> int:
    width = 0
    for place, column in enumerate(columns[: min(len(columns) - 1, MAX_STUB_COLUMNS)]):
        if place and (column.is_annotations and not any(c.is_text for c in columns[place + 1 : place + 2])):
            break
        if column.is_text and column.heading and _names_each_row(columns[:place], column):
            break
        if not (column.is_text or _is_index(sheet, columns, place)):
            break
        width = place + 1
    return width


def _names_each_row(stub: list[Column], column: Column) -> bool:
    """Whether the labels so far name the rows, so that a further column of text tells of them, as an address does."""
    if not stub or all(map(labels.bare_unit, column.texts)):
        return False
    names = stub[-1]
    if not (names.is_text and names.heading) or all(map(labels.is_code, names.texts)):
        return False
    full = len(names.texts) >= len(column.values) > 1 and column.values.keys() <= names.values.keys()
    twins = all(map(labels.is_english, column.texts)) and all(map(has_japanese, names.texts))
    return full and len(set(names.texts)) >= 0.95 * len(names.texts) and not twins


def _is_index(sheet: Sheet, columns: list[Column], place: int) -> bool:
    """Whether a column of figures numbers or dates the rows."""
    column = columns[place]
    if labels.heads_codes(column.heading) or column.is_padded:
        return True
    styles = [sheet.style(row, column.number) for row in column.values]
    shown = [written(value, style) for value, style in zip(column.values.values(), styles, strict=True)]
    if all(style.heading for style in styles) or all(style.format.zeros for style in styles):
        return True
    named = any(before.is_text and not before.is_periods for before in columns[:place])
    if labels.heads_labels(column.heading) or (not named and (column.is_periods or all(map(is_period, shown)))):
        return True
    numbers = column.whole_numbers
    if not numbers:
        return place == 0 and (bool(column.texts) or not column.heading) and any(c.heading for c in columns[1:])
    if column.is_years and len(numbers) > 2 and not column.heading:
        return True
    steps = Counter((after > before) - (after < before) for before, after in pairwise(numbers))
    if any(later.is_text and not later.is_annotations for later in columns[place + 1 : place + (2 if named else 5)]):
        return not named or not column.heading or (is_serial(numbers) and len(numbers) > 3)
    if place == 0:
        return is_serial(numbers) or bool(column.texts) or (not steps[-1] and not column.heading)
    return not column.heading and is_serial(numbers) and len(numbers) > 3


def _repeats(column: Column, panel: Panel, is_last: bool) -> bool:
    """Whether a column says again what the stub says, as on the right-hand page of a spread."""
    if not (column.is_text or column.is_periods or is_last or not column.heading or labels.heads_codes(column.heading)):
        return False
    same_heading = any(squash(column.heading) == squash(own.heading) != "" for own in panel.stub)
    if is_last and panel.stub and (same_heading or labels.heads_labels(column.heading)):
        return True
    if is_last and panel.stub and column.is_text and not column.heading and any(c.heading for c in panel.data):
        return len(column.values) > 0.5 * len(panel.data[0].values)
    alike = 0
    for row, value in column.values.items():
        own = squash("".join(str(stub.values.get(row, "")) for stub in panel.stub))
        text = squash(str(value))
        alike += bool(text) and (text in own if not column.heading or column.is_text else text == own)
    return alike >= MOSTLY * len(column.values) and len(column.values) > 1


def _opens_panel(columns: list[Column], index: int, panel: Panel) -> bool:
    column = columns[index]
    if panel.stub and squash(column.heading) == squash(panel.stub[0].heading) != "":
        return True
    if not column.is_text or not panel.stub or all(map(labels.bare_unit, column.texts)):
        return False
    after_gap = column.number - columns[index - 1].number > 1
    repeated = squash(columns[index + 1].heading) == squash(panel.data[0].heading) != ""
    return not columns[index + 1].is_text and (after_gap or repeated or not column.heading) and len(column.texts) > 1
