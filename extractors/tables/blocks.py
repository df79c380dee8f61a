"""Cuts a sheet into blocks: runs of rows of figures, each with the rows of text that lead up to it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from saguru.extractors.tables import labels
from saguru.extractors.tables.cells import IN_BRACKETS, CellKind, is_annotation, number_in, read, read_text, written
from saguru.extractors.tables.grid import CellValue, Sheet
from saguru.extractors.tables.periods import is_period, read_period

# All thresholds here were chosen on real sheets; the paper takes a table's extent as given.
YEARS = range(1868, 2101)
MAX_YEAR_STEP = 10
SERIAL_SHARE = 0.7
MIN_LIST_ROWS = 3
MAX_HEADER_LINES = 8
TEXT = CellKind.TEXT


class SheetRow:
    """The filled cells of one row, sorted into text and figures: numbers, marks, codes and dates."""

    __slots__ = ("figures", "has_data", "number", "texts", "values")

    def __init__(self, number: int, values: dict[int, CellValue]) -> None:
        self.number = number
        self.values = values
        self.texts = texts = {c: v for c, v in values.items() if type(v) is str and read_text(v).kind is TEXT}
        self.figures = [column for column in values if column not in texts]
        # Numbers before all the text are the label's codes.
        self.has_data = bool(self.figures) and (not texts or self.figures[-1] > min(texts) or len(self.figures) > 1)


@dataclass(slots=True)
class RowBlock:
    lead: list[SheetRow]  # the notes of the block before, the title and the header
    body: list[SheetRow]
    columns: set[int] = field(default_factory=set)  # those with figures
    header: list[SheetRow] | None = None  # of a list, whose header is known from the start
    tail: list[SheetRow] = field(default_factory=list)  # of the last block


def rows_of(sheet: Sheet) -> list[SheetRow]:
    rows = [SheetRow(number, sheet.values[number]) for number in sorted(sheet.values)]
    for row in rows:
        column, year = next(iter(row.values.items()))
        is_year = len(row.values) == 1 and type(year) is int and year in YEARS
        if is_year and sheet.box(row.number, column).right > column:  # Merged across, it heads the rows below.
            row.texts, row.figures, row.has_data = {column: str(year)}, [], False
    return rows


def side_by_side(rows: list[SheetRow]) -> list[list[SheetRow]]:
    """Parts a sheet at each empty column that has figures to its left and another table's labels to its right."""
    filled: Counter[int] = Counter()
    texts: Counter[int] = Counter()
    for row in rows:
        if len(row.values) > 1 and row.figures:
            filled.update(row.values.keys())
            texts.update(row.texts.keys())
    columns = sorted(filled)
    last_numeric = max((column for column in columns if filled[column] > 2 * texts[column]), default=0)
    cuts = [
        right
        for left, right in pairwise(columns[1:])
        if left + 1 < right < last_numeric and 2 * texts[left] < filled[left] and 2 * texts[right] > filled[right] > 1
        # With the same rows on both sides, they would be panels of one table.
        if any((row.figures[0] <= left) != (row.figures[-1] > right) for row in rows if row.has_data)
        if not any(is_annotation(row.texts.get(right, "")) for row in rows)
    ]
    return split_at(rows, cuts[:MAX_HEADER_LINES]) if cuts else [rows]


def split_at(rows: list[SheetRow], columns: list[int]) -> list[list[SheetRow]]:
    parts = (
        [(row.number, {c: v for c, v in row.values.items() if start <= c < stop}) for row in rows]
        for start, stop in pairwise([0, *columns, 2**31])
    )
    return [[SheetRow(number, values) for number, values in part if values] for part in parts]


def find_blocks(sheet: Sheet, rows: list[SheetRow]) -> list[RowBlock]:
    blocks: list[RowBlock] = []
    pending: list[SheetRow] = []
    lists = dict(_lists(sheet, rows))
    index = 0
    while index < len(rows):
        row = rows[index]
        if index in lists:
            run = rows[index : lists[index]]
            depth = _list_header_depth(sheet, run)
            blocks.append(RowBlock(pending, run[depth:], header=run[:depth]))
            pending, index = [], lists[index]
            continue
        block = blocks[-1] if blocks and blocks[-1].header is None else None
        if not _is_data(sheet, rows, index, block):
            pending.append(row)
        elif block and not _is_break(block, pending, row):
            block.body += [*pending, row]
            block.columns.update(row.figures)
            pending = []
        else:
            blocks.append(RowBlock(pending, [row], set(row.figures)))
            pending = []
        index += 1
    if blocks:
        blocks[-1].tail = pending
    return blocks


def _is_data(sheet: Sheet, rows: list[SheetRow], index: int, block: RowBlock | None) -> bool:
    row = rows[index]
    if not row.has_data or (_has_words_over(block, row) if block else is_marked_header(sheet, row)):
        return False
    above = rows[index - 1] if index else None
    if block and above is block.body[-1]:
        if len(row.figures) < 3 or (
            row.texts and int(number_in(row.values[row.figures[0]]) or 0) not in YEARS
        ):  # as most rows are
            return True
        numbers = _whole_numbers(row)
        return not (_are_years(numbers) or (not row.texts and above.texts and is_serial(numbers)))
    return not _are_captions(sheet, row, above, rows[index + 1 : index + MAX_HEADER_LINES])


def is_marked_header(sheet: Sheet, row: SheetRow) -> bool:
    return all(sheet.style(row.number, column).heading for column in row.values)


def _has_words_over(block: RowBlock, row: SheetRow) -> bool:
    """Whether a row has more words than figures in the columns where the block has figures."""
    if len(row.texts) <= max(len(row.figures), 2):
        return False
    return len(_words_over(block, row)) > max(len(row.figures), 2, len(block.columns) // 2)


def _words_over(block: RowBlock, row: SheetRow) -> list[str]:
    last = block.body[-1]
    start = next((c for c in last.figures if c > next(iter(last.texts), last.figures[0])), last.figures[0])
    texts = (text for column, text in row.texts.items() if column >= start and column not in last.texts)
    return [text for text in texts if not labels.bare_unit(text) and labels.is_attribute(text)]


def _whole_numbers(row: SheetRow) -> list[int]:
    """The row's figures, if they are all whole numbers."""
    contents = [read(row.values[column]) for column in row.figures]
    is_whole = all(content.kind is CellKind.CODE or type(content.value) is int for content in contents)
    return [int(content.value or 0) for content in contents] if is_whole else []


def _are_years(numbers: Sequence[int]) -> bool:
    distinct = list(dict.fromkeys(numbers))
    if not numbers or not all(number in YEARS for number in distinct):
        return False
    is_close = any(abs(after - before) <= MAX_YEAR_STEP for before, after in pairwise(distinct))
    return len(numbers) == 1 or (is_close and sorted(distinct) in (distinct, distinct[::-1]))


def is_serial(numbers: Sequence[int]) -> bool:
    steps = Counter(after - before for before, after in pairwise(numbers))
    return len(numbers) > 2 and max(steps[1], steps[5]) >= SERIAL_SHARE * steps.total()


def _are_captions(sheet: Sheet, row: SheetRow, above: SheetRow | None, below: list[SheetRow]) -> bool:
    """Whether the figures of a row that might open a body head its columns instead: years, dates or numbering."""
    contents = [read(row.values[column]) for column in row.figures]
    label = next((text for column, text in row.texts.items() if column < row.figures[0]), None)
    if all(content.kind is CellKind.MARK for content in contents):
        return len(row.texts) > len(contents) + 1 or not label or bool(labels.bare_unit(label))
    if not any(later.has_data for later in below) and (not below or above):
        return False
    numbers = _whole_numbers(row)
    has_header = above is not None and sum(c in above.texts for c in row.figures) > 0.6 * len(row.figures)
    bracketed_years = all(content.flag == IN_BRACKETS for content in contents) and _are_years(numbers)
    stub = {column for later in below if later.has_data for column in later.texts}
    years = [period.year or 0 for c, text in row.texts.items() if c not in stub and (period := read_period(text))]
    if years and not has_header and is_serial(years[-1:] + numbers):  # 平成28年度, 29, 30
        return True
    is_heading = label and (labels.heads_labels(label) or labels.heads_codes(label))
    if label and has_header and not (is_heading or bracketed_years):
        return False
    if all(content.kind in (CellKind.DATE, CellKind.CODE) or content.flag == IN_BRACKETS for content in contents):
        return len(contents) > 1 or not label
    shown = (written(row.values[column], sheet.style(row.number, column)) for column in row.figures)
    if _are_years(numbers) or (numbers and all(map(is_period, shown))):
        return True
    labelled_below = any(later.has_data and (later.texts or later.figures[0] < row.figures[0]) for later in below[:3])
    if is_serial(numbers):
        return not has_header or labelled_below
    is_labelled = any(column < row.figures[-1] for column in row.texts)  # perhaps after its line's number
    return not is_labelled and labelled_below and len(numbers) > 2 and all(a < b for a, b in pairwise(numbers))


def _is_break(block: RowBlock, between: list[SheetRow], row: SheetRow) -> bool:
    """Whether a row of data opens a new block."""
    last = block.body[-1]
    if row.number - last.number == 1:
        return False
    for other in between:
        words = set(map(labels.tight, _words_over(block, other)))
        is_header = len(words) > 1 or other.has_data or (words and len(other.texts) > 1 and len(block.columns) <= 2)
        if is_header or any(map(labels.is_title, other.texts.values())):
            return True
    blank = row.number - last.number - 1 - len(between)
    shared = len(block.columns.intersection(row.figures))
    noted = any(labels.is_note(text) for other in between for text in other.texts.values())
    return (blank > 1 or noted) and 2 * shared < max(len(row.figures), len(last.figures))


def _lists(sheet: Sheet, rows: list[SheetRow]) -> Iterator[tuple[int, int]]:
    """Where tables that are mostly words start and stop. They must be ruled, or the sheet's first table."""
    first = True
    for start, stop in _runs(rows, gap=1 if sheet.styles and not sheet.xpath else 2**31):
        run = rows[start:stop]
        wordy = [place for place, row in enumerate(run) if not row.has_data]
        data = len(run) - len(wordy)
        has_only_header = data and wordy[-1:] < [len(wordy)] and len(wordy) <= MAX_HEADER_LINES
        if has_only_header or len(run) < (2 if sheet.is_one_table else MIN_LIST_ROWS) or len(wordy) <= 2 * data:
            first &= not data
            continue
        following = [row for row in rows[stop : stop + MAX_HEADER_LINES] if len(row.values) > 1]
        heads_figures = len(run) <= MAX_HEADER_LINES and any(
            row.has_data for row in (*rows[stop : stop + 3], *following[:1])
        )
        ruled = all(any(sheet.style(row.number, max(row.values))[:4]) for row in run[:MIN_LIST_ROWS])
        are_notes = labels.is_note(next(iter(run[0].texts.values()), ""))
        if (ruled or first) and not (heads_figures or are_notes):
            yield start, stop
            first = False


def _runs(rows: list[SheetRow], gap: int) -> Iterator[tuple[int, int]]:
    """Runs of adjacent rows that begin and end with a row of several cells."""
    run: list[int] = []  # the rows that have several
    for index, row in enumerate(rows):
        if run and (row.number - rows[index - 1].number > gap or index - run[-1] > 3):
            yield run[0], run[-1] + 1
            run = []
        if len(row.values) > 1 and (run or _can_open_list(row)):
            run.append(index)
    if run:
        yield run[0], run[-1] + 1


def _can_open_list(row: SheetRow) -> bool:
    """A title that is printed again on each page of a wide table cannot."""
    return len(set(row.values.values())) > 1 and not any(map(_is_front_matter, row.texts.values()))


def _is_front_matter(text: str) -> bool:
    return labels.is_title(text) or (labels.is_aside(text) and len(text) > 6)


def _list_header_depth(sheet: Sheet, run: list[SheetRow]) -> int:
    """One row, and those that its cells are merged into. Pairs of a label and a value have none."""
    if sheet.xpath:
        marked = next((place for place, row in enumerate(run) if not is_marked_header(sheet, row)), 0)
        if marked or sheet.style(run[0].number, min(run[0].values)).heading or max(len(r.values) for r in run) < 3:
            return marked
    if any(labels.is_enumerator(text) or text.endswith("。") for text in run[0].texts.values()):
        return 0
    bottom = max(sheet.box(run[0].number, column).bottom for column in run[0].values)
    return min(sum(row.number <= bottom for row in run), len(run) - 1)
