"""CSV and XLSX that open in Excel with Japanese intact, keep every field and never hold a formula."""

import codecs
import csv
import io
import math
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, islice
from typing import IO, Any, NamedTuple

from itemadapter import ItemAdapter
from scrapy.exporters import BaseItemExporter

from saguru.crawler.feeds.appending import EarlierCsv
from saguru.crawler.feeds.rows import FeedRow, RowSpool, cell
from saguru.extractors.base import Finding
from saguru.extractors.text import display_width
from saguru.pipelines.records import is_record
from saguru.pipelines.registry import finding_class

SHEET_ROWS = 1_048_576
CELL_CHARACTERS = 32_767
MAX_COLUMN_WIDTH = 50
WIDTH_SAMPLE_ROWS = 200
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]\s*\S")
_FORMULA_STARTS = frozenset("=+-@＝＋－＠ \t\r\n\u3000\xa0")
_NEGATIVE_NUMBER = re.compile(r"-[\d.]+")
_NOT_IN_SHEET_NAMES = re.compile(r"[\[\]:*?/\\']")


class Shaped(NamedTuple):
    record: FeedRow
    row: FeedRow  # with the feed's ``fields`` applied
    seed_number: int
    kind: type[Finding]
    sheet: str


class RowExporter(BaseItemExporter):
    def __init__(self, file: IO[bytes], **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self.file = file

    def shape(self, item: Any) -> Shaped:
        record = item if type(item) is dict else ItemAdapter(item).asdict()
        ours = is_record(record)
        kind = finding_class(str(record["kind"])) if ours else Finding
        row = kind.row(dict(record))
        if self.fields_to_export:
            row = dict(self.get_serialized_fields({**record, **row}, include_empty=True))
        return Shaped(
            record, row, record.get("seed_number", 0) if ours else 0, kind, record["kind"] if ours else "items"
        )


class CsvExporter(RowExporter):
    def __init__(self, file: IO[bytes], *, include_headers_line: bool = True, **options: Any) -> None:
        super().__init__(file, **options)
        self._with_header = include_headers_line
        self._spool = RowSpool()
        # Without a byte-order mark, Japanese Excel reads UTF-8 as CP932.
        is_utf8 = codecs.lookup(self.encoding or "utf-8").name == "utf-8"
        self._encoding = "utf-8-sig" if is_utf8 else str(self.encoding)
        self._errors = self._kwargs.pop("errors", "xmlcharrefreplace")
        self._earlier: EarlierCsv | None = None
        self._appends = False

    def start_exporting(self) -> None:
        """Under ``-o`` the file already holds the earlier rows."""
        if isinstance(self.file, io.BufferedRandom) and self.file.tell() and self._with_header:
            self.file.seek(0)
            self._appends = any(line.strip(b"\xef\xbb\xbf\xff\xfe\0 \r\n") for line in self.file)
            if not self._appends:
                self.file.seek(0)
                self.file.truncate()

    def export_item(self, item: Any) -> None:
        _, row, seed_number, kind, _ = self.shape(item)
        if self._appends and row and not self._earlier:  # Now, so that a file that cannot be added to stops the crawl.
            self._earlier = EarlierCsv(self.file, _harmless(row), self._encoding, self._kwargs)
        self._spool.add(row, seed_number, kind)

    def finish_exporting(self) -> None:
        columns, rows = _harmless(self._spool.columns), map(_harmless, self._spool.rows())
        if self._earlier:
            self._earlier.rewrite(columns, rows)
        elif not self._appends:
            writer = csv.writer(codecs.getwriter(self._encoding)(self.file, self._errors), **self._kwargs)
            writer.writerows(chain([columns] if self._with_header and columns else [], rows))


def _harmless(row: Iterable[Any]) -> list[Any]:
    return [_defused(value) if type(value) is str and value[:1] in _FORMULA_STARTS else value for value in row]


def _defused(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


class XlsxExporter(RowExporter):
    """One sheet per kind of record. Text is written as text, so a phone number keeps its leading zero."""

    def __init__(self, file: IO[bytes], *, sheet_rows: int = SHEET_ROWS, **options: Any) -> None:
        super().__init__(file, **options)
        self._sheet_rows = sheet_rows
        self._spools: defaultdict[str, RowSpool] = defaultdict(RowSpool)

    def export_item(self, item: Any) -> None:
        record, row, seed_number, kind, sheet = self.shape(item)
        self._spools[sheet].add(_within_cell_limit(row), seed_number, kind)
        for name, rows in kind.further_sheets(record).items():
            for further in rows:
                self._spools[name].add(_within_cell_limit(further), seed_number)

    def finish_exporting(self) -> None:
        with tempfile.TemporaryFile() as file:  # A zip needs to seek, which a compressed or piped feed cannot.
            self._write_book(file)
            file.seek(0)
            shutil.copyfileobj(file, self.file)

    def _write_book(self, file: IO[bytes]) -> None:
        import xlsxwriter

        book = xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True})
        for kind, spool in self._spools.items():
            rows = spool.rows()
            name = _NOT_IN_SHEET_NAMES.sub("_", kind)[:25] or "items"
            part = 1
            while sample := list(islice(rows, min(WIDTH_SAMPLE_ROWS, self._sheet_rows - 1))):
                sheet = _start_sheet(book, name if part == 1 else f"{name} {part}", spool.columns, sample)
                for number, row in enumerate(islice(chain(sample, rows), self._sheet_rows - 1), 1):
                    _write_row(sheet, number, row)
                sheet.autofilter(0, 0, sheet.dim_rowmax, len(spool.columns) - 1)
                part += 1
        book.close()


def _within_cell_limit(row: FeedRow) -> FeedRow:
    """Text that is too long for one cell goes on in the next columns."""
    fitted = {}
    for name, value in row.items():
        fitted[name] = value = cell(value)
        size = CELL_CHARACTERS // 2  # Excel counts UTF-16 units.
        if type(value) is str and len(value) > size:
            for part, start in enumerate(range(0, len(value), size), 1):
                fitted[name if part == 1 else f"{name} ({part})"] = value[start : start + size]
    return fitted


def _start_sheet(book: Any, name: str, columns: list[str], sample: list[list[Any]]) -> Any:
    sheet = book.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    for place, column in enumerate(columns):
        widest = max(_width(column) + 2, *(_width(str(row[place] or "")) for row in sample))
        sheet.set_column(place, place, min(widest + 2, MAX_COLUMN_WIDTH))
    sheet.set_row(0, None, book.add_format({"bold": True, "bg_color": "#E8EEF4"}))
    _write_row(sheet, 0, columns)
    return sheet


def _width(text: str) -> int:
    return display_width(text[:MAX_COLUMN_WIDTH])


def _write_row(sheet: Any, number: int, row: list[Any]) -> None:
    for place, value in enumerate(row):
        if value is None or value == "":
            continue
        if type(value) is bool:
            sheet.write_boolean(number, place, value)
        elif type(value) is not str and abs(value) < 1e15 and math.isfinite(value):  # Excel keeps 15 digits.
            sheet.write_number(number, place, value)
        elif (text := str(value)).startswith("<r>"):  # The library would take this for its own markup.
            sheet.write_rich_string(number, place, text[:1], text[1:2], text[2:])
        else:
            sheet.write_string(number, place, text)
