"""Excel 97 workbooks, through xlrd."""

import io
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import xlrd

from saguru.extractors.base import Refused
from saguru.extractors.tables.formats import built_in, parse_format
from saguru.extractors.tables.grid import (
    ALIGNMENTS,
    PLAIN,
    Allowance,
    CellRange,
    CellValue,
    Sheet,
    Style,
    Unknown,
    stored_number,
)
from saguru.extractors.tables.readers import Tab
from saguru.extractors.tables.readers.notation import settle_notation
from saguru.extractors.tables.readers.raised import without_footnotes

_ENCRYPTED_PACKAGE = "EncryptedPackage".encode("utf-16-le")  # where an .xlsx with a password keeps itself
_FIRST_CUSTOM_FORMAT = 164
_SUPERSCRIPT = 1


def tabs(data: bytes) -> Iterator[Tab]:
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,  # Some writers claim a sector twice, and Excel does not mind.
            logfile=io.StringIO(),
        )
        styles = [_style(book, entry) for entry in book.xf_list]
    except Exception as error:  # xlrd meets damage with whatever Python raises.
        if _ENCRYPTED_PACKAGE in data or "encrypted" in str(error):
            raise Refused("workbook is encrypted", "open it with its password and save it without one") from error
        if "Can't find workbook" in str(error):
            raise Refused("not a workbook", "another kind of Office file") from error
        raise Refused("workbook is cut short or damaged", str(error)[:200]) from error
    allowance = Allowance()
    for number, name in enumerate(book.sheet_names()):
        yield Tab(name, partial(_read, book, number, styles, allowance), bool(book._sheet_visibility[number]))


def _style(book: Any, entry: Any) -> Style:
    border, shown = entry.border, built_in(entry.format_key)
    if entry.format_key >= _FIRST_CUSTOM_FORMAT or not (shown.date or shown.time):
        shown = parse_format(getattr(book.format_map.get(entry.format_key), "format_str", None) or "")
    style = Style(
        *(border.left_line_style, border.right_line_style, border.top_line_style, border.bottom_line_style),
        indent=entry.alignment.indent_level,
        align=ALIGNMENTS.get(entry.alignment.hor_align, ""),
        bold=entry.font_index < len(book.font_list) and book.font_list[entry.font_index].weight >= 700,
        format=shown,
    )
    return PLAIN if style == PLAIN else style


def _read(book: Any, number: int, styles: list[Style], allowance: Allowance) -> Sheet:
    try:
        source = book.sheet_by_index(number)
    except Exception as error:
        raise Refused("sheet is damaged", str(error)[:200]) from error
    sheet = Sheet(source.name)
    style_of = dict(enumerate(styles)).get
    for row in range(source.nrows):
        # The public accessor costs a call for each cell.
        found = {c: s for c, at in enumerate(source._cell_xf_indexes[row]) if (s := style_of(at, PLAIN)) is not PLAIN}
        values = {
            column: value
            for column, (kind, stored) in enumerate(zip(source.row_types(row), source.row_values(row), strict=True))
            if stored != "" and (value := _value(kind, stored, found.get(column, PLAIN), book.datemode)) is not None
        }
        allowance.spend(max(len(values), len(found)))
        sheet.add_row(row, values, found)
    raised = {number for number, font in enumerate(book.font_list) if font.escapement == _SUPERSCRIPT}
    for (row, column), runs in source.rich_text_runlist_map.items() if raised else ():
        if isinstance(text := sheet.values.get(row, {}).get(column), str):
            spans = pairwise([(0, None), *runs, (len(text), None)])
            pieces = ((text[start:stop], font in raised) for (start, font), (stop, _) in spans)
            sheet.values[row][column] = without_footnotes(pieces)
    for top, bottom, left, right in source.merged_cells:
        sheet.merge(CellRange(top, left, bottom - 1, right - 1))
    sheet.hidden_rows = {row for row, about in source.rowinfo_map.items() if about.hidden}
    sheet.hidden_columns = {column for column, about in source.colinfo_map.items() if about.hidden}
    book.unload_sheet(number)
    return settle_notation(sheet)


def _value(kind: int, stored: Any, style: Style, from_1904: bool) -> CellValue | None:
    if kind == xlrd.XL_CELL_TEXT:
        return stored if stored.strip() else None
    if kind == xlrd.XL_CELL_ERROR:
        return Unknown(xlrd.error_text_from_code.get(stored, "#N/A"), "error")
    return bool(stored) if kind == xlrd.XL_CELL_BOOLEAN else stored_number(float(stored), style, from_1904)
