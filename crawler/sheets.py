"""The rows of a plain table, as people save it: CSV, TSV, XLSX or a web page."""

import csv
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, time
from itertools import islice
from typing import Any, NamedTuple

from saguru.extractors.document import Document
from saguru.extractors.page.tidy import Element
from saguru.pipelines.errors import CannotRun

HEADER_SEARCH_ROWS = 30
MAX_UNPACKED_BYTES = 512 * 2**20
MAX_SPAN = 100
SEPARATORS = ",\t;|"


class Row(NamedTuple):
    line: int
    cells: list[str]
    problem: str | None = None


def text_rows(text: str, is_header: Callable[[Sequence[str]], int]) -> Iterator[Row] | None:
    """Split by the separator under which a row looks most like the header. None if no row does."""
    head = text[:65536]

    def merit(separator: str) -> tuple[int, int]:
        rows = islice(_split(head, separator), HEADER_SEARCH_ROWS)
        return max(((is_header(row.cells), len(row.cells)) for row in rows), default=(0, 0))

    best = max(SEPARATORS, key=merit)
    return _split(text, best) if merit(best)[0] else None


def _split(text: str, separator: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline="").readlines()
    start = 0
    while start < len(lines):
        rest = (lines[number] for number in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        offset = start
        try:
            for cells in reader:
                yield Row(start + 1, [cell.strip() for cell in cells])
                start = offset + reader.line_num
        except csv.Error:  # An open quote has swallowed the lines after it, so read those again.
            if lines[start].count('"') % 2:
                yield Row(start + 1, [], "a quotation mark is not closed")
            else:
                yield _loosely(start + 1, lines[start], separator)
            start += 1


def _loosely(number: int, line: str, separator: str) -> Row:
    """A row with text after a closing quote, as in ``"Cafe" Zoe``."""
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        return Row(number, [], str(error))
    return Row(number, [cell.strip() for cell in cells])


def workbook_sheets(data: bytes, name: str) -> Iterator[Iterator[Row]]:
    return (rows for _, rows in named_sheets(data, name))


def named_sheets(data: bytes, name: str) -> Iterator[tuple[str, Iterator[Row]]]:
    """The name and the rows of each visible sheet, with every cell as text."""
    import openpyxl

    if not data.startswith(b"PK"):
        raise CannotRun(f"{name} is an old or password-protected workbook. Save it as .xlsx with no password.")
    try:
        if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise CannotRun(f"{name} unpacks to over {MAX_UNPACKED_BYTES // 2**20} MiB. Split it.")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, SyntaxError) as error:
        raise CannotRun(f"{name} is damaged or is not an .xlsx workbook: {error}") from error
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()
            yield sheet.title, _sheet_rows(sheet, name)


def _sheet_rows(sheet: Any, name: str) -> Iterator[Row]:
    try:
        for line, cells in enumerate(sheet.iter_rows(), 1):
            yield Row(line, [_shown(cell) for cell in cells])
    except (zipfile.BadZipFile, zlib.error, ValueError, IndexError, SyntaxError) as error:
        raise CannotRun(f"The sheet {sheet.title} of {name} is damaged: {error}") from error


def page_tables(document: Document) -> Iterator[Iterator[Row]]:
    """The rows of each table that does not merely lay the page out."""
    for table in document.tree.iter("table"):
        if table.find(".//table") is None:
            yield _table_rows(document, table)


def _table_rows(document: Document, table: Element) -> Iterator[Row]:
    """A cell that spans rows is in each of them; one that spans columns is in the first."""
    hanging: dict[int, tuple[int, list[str]]] = {}  # by column: the last row that a cell reaches, and its texts
    for line, row in enumerate(table.iter("tr"), 1):
        cells: list[str] = []
        for cell in [*row.iterchildren("td", "th"), None]:
            while (above := hanging.get(len(cells))) and above[0] >= line:
                cells += above[1]
            if cell is not None:
                texts = [document.text_of(cell).strip()] + [""] * (_span(cell, "colspan") - 1)
                hanging[len(cells)] = (line + _span(cell, "rowspan") - 1, texts)
                cells += texts
        yield Row(line, cells)


def _span(cell: Element, name: str) -> int:
    text = cell.get(name, "").strip()[:6]
    return min(int(text) or 1, MAX_SPAN if name == "colspan" else 2**16) if text.isdecimal() else 1


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is int and not cell.number_format.strip("0"):  # a code shown with its leading zeros
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else str(value).strip()
