"""The rows of a plain table, as people save it: CSV, TSV, XLSX or a web page."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, time
from typing import Any

from saguru.crawler.sources.delimited import DelimitedRows, FileRow, find_header
from saguru.extractors.document import Document
from saguru.extractors.page.grids import read_grid
from saguru.extractors.page.tidy import Element
from saguru.pipelines.errors import CannotRun

MAX_UNPACKED_BYTES = 512 * 2**20
MAX_COLUMNS = 1000  # of a web page's table


def text_rows(text: str, is_header: Callable[[Sequence[str]], int]) -> Iterator[FileRow] | None:
    """Split by the separator under which a row looks most like the header. None if no row does."""
    if not (found := find_header(io.StringIO(text[:65536], newline="").readlines(), is_header)):
        return None
    header, separator = found
    return iter(DelimitedRows(io.StringIO(text, newline=""), separator, len(header.cells)))


def workbook_sheets(data: bytes, name: str) -> Iterator[Iterator[FileRow]]:
    return (rows for _, rows in named_sheets(data, name))


def named_sheets(data: bytes, name: str) -> Iterator[tuple[str, Iterator[FileRow]]]:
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


def _sheet_rows(sheet: Any, name: str) -> Iterator[FileRow]:
    try:
        for line, cells in enumerate(sheet.iter_rows(), 1):
            yield FileRow(line, [_shown(cell) for cell in cells])
    except (zipfile.BadZipFile, zlib.error, ValueError, IndexError, SyntaxError) as error:
        raise CannotRun(f"The sheet {sheet.title} of {name} is damaged: {error}") from error


def page_tables(document: Document) -> Iterator[Iterator[FileRow]]:
    """The rows of each table that does not merely lay the page out."""
    for table in document.tree.iter("table"):
        if table.find(".//table") is None:
            yield _table_rows(document, table)


def _table_rows(document: Document, table: Element) -> Iterator[FileRow]:
    """A cell that spans rows is in each of them; one that spans columns is in the first."""
    boxes = document.page.box_of
    for line, cells in enumerate(read_grid(boxes[table], boxes, MAX_COLUMNS), 1):
        texts = {cell.column: document.text_of(cell.box.element).strip() for cell in cells}
        yield FileRow(line, [texts.get(n, "") for n in range(max((c.column + c.width for c in cells), default=0))])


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
