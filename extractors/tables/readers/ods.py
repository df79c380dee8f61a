"""OpenDocument spreadsheets, streamed a row at a time. Repeated blank cells cost nothing."""

import re
from collections.abc import Iterator
from copy import copy
from functools import partial
from typing import IO

from lxml import etree

from saguru.extractors.base import Refused
from saguru.extractors.page.tidy import Element
from saguru.extractors.tables.formats import GENERAL, NumberFormat
from saguru.extractors.tables.grid import (
    PLAIN,
    THIN,
    Allowance,
    CellRange,
    CellValue,
    Moment,
    Sheet,
    Style,
    stored_number,
)
from saguru.extractors.tables.readers import Tab

MAX_STYLED_REPEATS = 256  # A longer run of blank cells is a style given to a whole row or column.
MAX_SPACES = 100
POINTS_PER_INDENT = 10
_OFFICE, _TABLE, _TEXT, _STYLE, _FO = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "table", "text", "style", "xsl-fo-compatible")
)
_POINTS = {"pt": 1, "in": 72, "cm": 28.35, "mm": 2.835}
_LENGTH = re.compile(r"(\d{1,4}(?:\.\d+)?)(pt|in|cm|mm)")
_DURATION = re.compile(r"PT(\d+)H(\d+)M([\d.]+)S")
_ALIGNS = {"start": "left", "end": "right", "center": "center", "justify": "distributed"}
_FORMATS = {"percentage": NumberFormat(percent=True), "time": NumberFormat(is_duration=True)}


def tabs(content: IO[bytes]) -> Iterator[Tab]:
    """All sheets are in one part, so each is read as its turn comes."""
    styles: dict[str | None, Style] = {}
    allowance = Allowance()
    reader: _Rows | None = None
    tags = (f"{_STYLE}style", f"{_TABLE}table-column", f"{_TABLE}table-row", f"{_TABLE}table", f"{_OFFICE}text")
    for event, element in etree.iterparse(content, ("start", "end"), tag=tags, resolve_entities=False):
        if element.tag == f"{_OFFICE}text":
            raise Refused("not a workbook", "an OpenDocument text")
        if event == "start":
            if element.tag == f"{_TABLE}table":
                reader = _Rows(Sheet(element.get(f"{_TABLE}name", "")), styles, allowance)
            continue
        if element.tag == f"{_STYLE}style":
            styles[element.get(f"{_STYLE}name")] = _style(element)
        elif reader and element.tag == f"{_TABLE}table":
            yield Tab(reader.sheet.name, partial(copy, reader.sheet))
        elif reader:
            (reader.add_row if element.tag == f"{_TABLE}table-row" else reader.add_column)(element)
        element.clear()


class _Rows:
    def __init__(self, sheet: Sheet, styles: dict[str | None, Style], allowance: Allowance) -> None:
        self.sheet, self._styles, self._allowance = sheet, styles, allowance
        self._defaults: dict[int, Style] = {}  # of columns
        self._row = self._column = 0

    def add_column(self, element: Element) -> None:
        count = _count(element, "columns-repeated")
        columns = range(self._column, self._column + min(count, MAX_STYLED_REPEATS))
        self._allowance.spend(len(columns))
        self._defaults |= dict.fromkeys(
            columns, self._styles.get(element.get(f"{_TABLE}default-cell-style-name"), PLAIN)
        )
        self.sheet.hidden_columns.update(columns if _is_hidden(element) else ())
        self._column += count

    def add_row(self, element: Element) -> None:
        values: dict[int, CellValue] = {}
        styles: dict[int, Style] = {}
        column = 0
        for cell in element:
            count, value = _count(cell, "columns-repeated"), _value(cell) if cell.tag == f"{_TABLE}table-cell" else None
            if value is not None or count <= MAX_STYLED_REPEATS:
                self._allowance.spend(count)
                own = self._styles.get(name, PLAIN) if (name := cell.get(f"{_TABLE}style-name")) else None
                shown = _FORMATS.get(cell.get(f"{_OFFICE}value-type", ""), GENERAL)
                for number in range(column, column + count):
                    style = own or self._defaults.get(number, PLAIN)
                    styles[number] = style if shown is GENERAL else style._replace(format=shown)
                values |= {} if value is None else dict.fromkeys(range(column, column + count), value)
            height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
            if height > 1 or width > 1:
                self.sheet.merge(CellRange(self._row, column, self._row + height - 1, column + width - 1))
            column += count
        count = _count(element, "rows-repeated")
        if values or count <= MAX_STYLED_REPEATS:
            self._allowance.spend((count - 1) * max(len(styles), 1))
            rows = range(self._row, self._row + count)
            self.sheet.values |= {row: dict(values) for row in rows if values}
            self.sheet.styles |= dict.fromkeys(rows, styles)
            self.sheet.hidden_rows.update(rows if _is_hidden(element) else ())
        self._row += count


def _count(element: Element, name: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{name}", 1)), 1)


def _is_hidden(element: Element) -> bool:
    return element.get(f"{_TABLE}visibility", "visible") != "visible"


def _value(cell: Element) -> CellValue | None:
    kind = cell.get(f"{_OFFICE}value-type")
    if kind in ("float", "percentage", "currency"):
        return stored_number(float(cell.get(f"{_OFFICE}value", "")), PLAIN)
    if kind == "date":
        return Moment(cell.get(f"{_OFFICE}date-value", "").removesuffix("T00:00:00"))
    if kind == "boolean":
        return cell.get(f"{_OFFICE}boolean-value") == "true"
    text = "\n".join("".join(_pieces(line)) for line in cell.iterchildren(f"{_TEXT}p"))
    if kind == "time" and (found := _DURATION.fullmatch(cell.get(f"{_OFFICE}time-value", ""))):
        hours, minutes, seconds = int(found[1]), int(found[2]), int(float(found[3]))
        return Moment(f"{hours:02}:{minutes:02}:{seconds:02}") if hours < 24 else (hours + minutes / 60) / 24
    return text if text.strip() else None


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag == f"{_TEXT}s":
            yield " " * min(int(child.get(f"{_TEXT}c", 1)), MAX_SPACES)
        elif child.tag in (f"{_TEXT}line-break", f"{_TEXT}tab"):
            yield "\n" if child.tag == f"{_TEXT}line-break" else " "
        elif child.tag != f"{_TEXT}ruby-text":
            yield from _pieces(child)
        yield child.tail or ""


def _style(element: Element) -> Style:
    given = {name.removeprefix(_FO): value for child in element for name, value in child.items()}
    sides = (given.get(f"border-{side}", given.get("border", "none")) for side in ("left", "right", "top", "bottom"))
    left, right, top, bottom = (THIN * (side != "none") for side in sides)
    margin = _LENGTH.fullmatch(given.get("margin-left", ""))
    indent = round(float(margin[1]) * _POINTS[margin[2]] / POINTS_PER_INDENT) if margin else 0
    align = _ALIGNS.get(given.get("text-align", ""), "")
    return Style(left, right, top, bottom, indent, align, given.get("font-weight") == "bold")
