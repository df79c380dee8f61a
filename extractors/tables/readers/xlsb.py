"""Excel's binary workbooks, through python-calamine: values and merges, but no borders, indents or number formats."""

import io
import math
from collections.abc import Iterator
from datetime import date, time, timedelta
from functools import partial
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from saguru.extractors.base import Refused
from saguru.extractors.tables.grid import Allowance, Box, Moment, Sheet, Unknown, Value
from saguru.extractors.tables.readers import Tab
from saguru.extractors.tables.readers.notation import settle_notation


def tabs(data: bytes) -> Iterator[Tab]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except (CalamineError, OSError) as error:
        raise Refused("workbook is cut short or damaged", str(error)[:200]) from error
    allowance = Allowance()
    for entry in book.sheets_metadata:
        if entry.typ == SheetTypeEnum.WorkSheet:
            is_hidden = entry.visible != SheetVisibleEnum.Visible
            yield Tab(entry.name, partial(_read, book, entry.name, allowance), is_hidden)


def _read(book: CalamineWorkbook, name: str, allowance: Allowance) -> Sheet:
    try:
        source = book.get_sheet_by_name(name, load_merged_cells=True)
    except (CalamineError, OSError) as error:
        raise Refused("too many cells" if "limit" in str(error) else "sheet is damaged", str(error)[:200]) from error
    allowance.spend(source.height * source.width)  # calamine holds the blank cells too.
    sheet = Sheet(name)
    top, left = source.start or (0, 0)
    rows: Any = source.to_python(preserve_errors=True)
    for row, cells in enumerate(rows, top):
        if values := {column: value for column, cell in enumerate(cells, left) if (value := _value(cell)) is not None}:
            sheet.values[row] = values
    for first, last in source.merged_cell_ranges:
        sheet.merge(Box(*first, *last))
    return settle_notation(sheet)


def _value(cell: str | float | date | time | timedelta | CellError) -> Value | None:
    if isinstance(cell, str):
        return cell if cell.strip() else None
    if isinstance(cell, CellError):
        return Unknown(cell.value, "error")
    if isinstance(cell, date | time):
        return Moment(cell.isoformat())
    number = cell / timedelta(days=1) if isinstance(cell, timedelta) else cell
    if not math.isfinite(number):
        return Unknown("#NUM!", "error")
    return int(number) if isinstance(number, float) and number.is_integer() and abs(number) < 1e15 else number
