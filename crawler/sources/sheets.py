"""The rows of a plain table, as people save it: CSV, TSV, XLSX or a web page."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, time
from typing import Any

from saguru.crawler.sources.delimited import Row, Rows, find_header
from saguru.extractors.document import Document
from saguru.extractors.page.tidy import Element
from saguru.pipelines.errors import CannotRun

MAX_UNPACKED_BYTES = 512 * 2**20
MAX_SPAN = 100


def text_rows(text: str, is_header: Callable[[Sequence[str]], int]) -> Iterator[Row] | None:
    """Split by the separator under which a row looks most like the header. None if no row does."""
    if not (found := find_header(io.StringIO(text[:65536], newline="").readlines(), is_header)):
        return None
    header, separator = found
    return iter(Rows(io.StringIO(text, newline=""), separator, len(header.cells)))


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
