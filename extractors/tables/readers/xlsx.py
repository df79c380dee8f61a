"""Office Open XML workbooks, streamed.

The method needs borders and indents. python-calamine does not give them; openpyxl does, but alone takes as long
as all our work may, makes an object for each cell of a merge, and refuses files that Excel opens.
"""

import io
import posixpath
import re
import string
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import IO

from lxml import etree

from saguru.extractors.base import Refused
from saguru.extractors.page.tidy import Element
from saguru.extractors.tables.formats import GENERAL, built_in, parse_format
from saguru.extractors.tables.grid import (
    LINE_STYLES,
    MAX_UNPACKED_BYTES,
    PLAIN,
    Allowance,
    CellRange,
    CellValue,
    Moment,
    Sheet,
    Style,
    Unknown,
    column_number,
    stored_number,
)
from saguru.extractors.tables.readers import Tab, ods
from saguru.extractors.tables.readers.notation import settle_notation
from saguru.extractors.tables.readers.raised import without_footnotes

MAX_PART_BYTES = 64 * 2**20  # of a part that is parsed whole, such as the styles
MAX_COLUMNS = 2**14
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_RANGE = re.compile(r"\$?([A-Z]+)\$?(\d+):\$?([A-Z]+)\$?(\d+)")
_DIGITS = string.digits
_TRUE = ("1", "true")
_NO_RESULT = Unknown("", "formula without a stored value")
_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    etree.XMLSyntaxError,
    EOFError,
    LookupError,
    ValueError,
    RuntimeError,
    struct.error,
)


@contextmanager
def refusing(reason: str) -> Iterator[None]:
    try:
        yield
    except _FAULTS as error:
        raise Refused(reason, str(error)) from error


def tabs(data: bytes) -> Iterator[Tab]:
    with refusing("workbook is cut short or damaged"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        if content := archive.NameToInfo.get("content.xml"):
            _check_size(content.file_size)
            yield from ods.tabs(archive.open(content))
        elif "xl/workbook.bin" in archive.NameToInfo:
            from saguru.extractors.tables.readers.xlsb import BinaryBook

            yield from BinaryBook(archive, "bin").tabs()
        else:
            yield from _Book(archive, "xml").tabs()


def _check_size(unpacked: int) -> None:
    if unpacked > MAX_UNPACKED_BYTES:
        raise Refused("workbook too large", f"unpacks to over {MAX_UNPACKED_BYTES // 2**20} MiB")


class Package:
    """The parts of an Office file, and the links between them."""

    def __init__(self, archive: zipfile.ZipFile, suffix: str) -> None:
        self._zip, self._suffix = archive, suffix
        self._parts = {part.filename.replace("\\", "/").lower(): part for part in self._zip.infolist()}
        self._unpacked = 0
        self.allowance = Allowance()
        self.from_1904 = False
        documents = (part for kind, part in self._links("").values() if kind == "officeDocument")
        self.main = next(documents, f"xl/workbook.{suffix}")
        self.links = self._links(self.main)

    def hide_columns(self, sheet: Sheet, first: int, last: int) -> None:
        hidden = range(first, min(last + 1, MAX_COLUMNS))
        self.allowance.spend(len(hidden) // 100)
        sheet.hidden_columns.update(hidden)

    def open(self, part: str) -> IO[bytes]:
        if part not in self._parts:
            raise ValueError("a part of the file is missing")
        self._unpacked += self._parts[part].file_size  # zipfile never gives more than the stated size.
        _check_size(self._unpacked)
        return self._zip.open(self._parts[part])

    def _parse(self, part: str) -> Element:
        if self._parts[part].file_size > MAX_PART_BYTES:
            raise Refused("workbook too large", f"{part} is over {MAX_PART_BYTES // 2**20} MiB")
        return etree.parse(self.open(part), etree.XMLParser(resolve_entities=False)).getroot()

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each part that a part refers to."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        return {
            link.get("Id", ""): (
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/").lower(),
            )
            for link in (self._parse(listing) if listing in self._parts else ())
        }

    def linked(self, kind: str) -> str | None:
        named = [part for found, part in self.links.values() if found == kind]
        return next((part for part in (*named, f"xl/{kind.lower()}.{self._suffix}") if part in self._parts), None)


class _Book(Package):
    def tabs(self) -> Iterator[Tab]:
        if self.main not in self._parts or not str((root := self._parse(self.main)).tag).endswith("workbook"):
            raise Refused("not a workbook", "a zip archive or another kind of Office file")
        self.from_1904 = any(entry.get("date1904") in _TRUE for entry in root.iterfind("{*}workbookPr"))
        for entry in root.iterfind("{*}sheets/{*}sheet"):
            link = next((value for key, value in entry.items() if key.endswith("}id")), "")
            kind, part = self.links.get(link, ("worksheet", ""))
            if kind == "worksheet":
                name = _unescaped(entry.get("name", ""))
                yield Tab(name, partial(self._read, name, part), entry.get("state", "visible") != "visible")

    def _stream(self, part: str, *tags: str) -> Iterator[Element]:
        for _, element in etree.iterparse(self.open(part), tag=tags, resolve_entities=False, remove_comments=True):
            yield element
            element.clear()
            while (parent := element.getparent()) is not None and element.getprevious() is not None:
                del parent[0]

    @cached_property
    def _strings(self) -> list[str]:
        part = self.linked("sharedStrings")
        return [_text(entry) for entry in self._stream(part, "{*}si")] if part else []

    @cached_property
    def _styles(self) -> dict[str | None, Style]:
        part = self.linked("styles")
        styles = list(_read_styles(self._parse(part))) if part else []
        # A cell that names no style has the first.
        return {None: next(iter(styles), PLAIN)} | {str(number): style for number, style in enumerate(styles)}

    def _read(self, name: str, part: str) -> Sheet:
        sheet = Sheet(name)
        row = -1
        with refusing("sheet is damaged"):
            for element in self._stream(part, "{*}row", "{*}mergeCell", "{*}col"):
                if first := element.get("min"):
                    if element.get("hidden") in _TRUE:
                        self.hide_columns(sheet, int(first) - 1, int(element.get("max", first)) - 1)
                elif (reference := element.get("ref")) is None:
                    row = int(element.get("r") or _row_of_cells(element) or row + 2) - 1
                    self._read_row(element, sheet, row)
                elif found := _RANGE.fullmatch(reference):
                    self.allowance.spend(1)
                    left, right = column_number(found[1]), column_number(found[3])
                    sheet.merge(CellRange(int(found[2]) - 1, left, int(found[4]) - 1, right))
        return settle_notation(sheet)

    def _read_row(self, element: Element, sheet: Sheet, row: int) -> None:
        """The hot loop: plain numbers take the shortest way."""
        values: dict[int, CellValue] = {}
        styles: dict[int, Style] = {}
        style_of = self._styles.get
        column = -1
        for cell in element:
            reference = cell.get("r")
            column = column_number(reference.rstrip(_DIGITS)) if reference else column + 1
            style = style_of(cell.get("s"), PLAIN)
            if style is not PLAIN:
                styles[column] = style
            if len(cell) and (value := self._value(cell, style)) is not None:
                values[column] = value
        self.allowance.spend(max(len(values), len(styles)))
        sheet.add_row(row, values, styles)
        if element.get("hidden") in _TRUE:
            sheet.hidden_rows.add(row)

    def _value(self, cell: Element, style: Style) -> CellValue | None:
        kind = cell.get("t")
        if kind == "inlineStr":
            return text if (text := _text(cell)).strip() else None
        last = cell[-1]
        stored = last if last.tag[-1] == "v" else cell.find("{*}v")  # type: ignore[index]  # Extensions may follow.
        if stored is None or not (text := stored.text or ""):
            is_empty_text = kind == "str" and stored is not None
            return _NO_RESULT if cell.find("{*}f") is not None and not is_empty_text else None
        if kind is None or kind == "n":
            is_whole = style.format is GENERAL and text.isdecimal()
            return int(text) if is_whole and len(text) < 16 else stored_number(float(text), style, self.from_1904)
        if kind in ("s", "str"):
            text = self._strings[int(text)] if kind == "s" else _unescaped(text)
            return text if text.strip() else None
        if kind == "b":
            return text in _TRUE
        return Moment(text.removesuffix("Z").removesuffix("T00:00:00")) if kind == "d" else Unknown(text, "error")


def _row_of_cells(row: Element) -> str:
    """A row need not be numbered, though its cells may be."""
    return next((cell.get("r", "") for cell in row), "").lstrip(string.ascii_letters)


def _text(entry: Element) -> str:
    """Without the furigana, which are in rPh."""
    runs = [run for run in entry.iter("{*}t") if not str(run.getparent().tag).endswith("rPh")]  # type: ignore[union-attr]
    if len(runs) == 1:
        return _unescaped(runs[0].text or "")
    return _unescaped(without_footnotes((run.text or "", _is_raised(run)) for run in runs))


def _is_raised(text: Element) -> bool:
    look = text.getprevious()
    return look is not None and any(mark.get("val") == "superscript" for mark in look.iterfind("{*}vertAlign"))


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _read_styles(root: Element) -> Iterator[Style]:
    codes = {entry.get("numFmtId"): entry.get("formatCode", "") for entry in root.iterfind("{*}numFmts/{*}numFmt")}
    borders = {str(number): _lines(entry) for number, entry in enumerate(root.iterfind("{*}borders/{*}border"))}
    bold = {
        str(number)
        for number, font in enumerate(root.iterfind("{*}fonts/{*}font"))
        if any(mark.get("val", "1") in _TRUE for mark in font.iterfind("{*}b"))
    }
    for entry in root.iterfind("{*}cellXfs/{*}xf"):
        alignment = next((dict(found.items()) for found in entry.iterfind("{*}alignment")), {})
        number = entry.get("numFmtId", "0")
        style = Style(
            *borders.get(entry.get("borderId", ""), (0, 0, 0, 0)),
            indent=int(alignment.get("indent", 0)),
            align=alignment.get("horizontal", "").replace("general", ""),
            bold=entry.get("fontId") in bold,
            format=parse_format(codes[number]) if number in codes else built_in(int(number)),
        )
        yield PLAIN if style == PLAIN else style


def _lines(border: Element) -> tuple[int, int, int, int]:
    sides = {etree.QName(side).localname: side.get("style") for side in border.iterchildren("{*}*")}
    named = sides.get("left") or sides.get("start"), sides.get("right") or sides.get("end")
    left, right, top, bottom = (
        LINE_STYLES.index(name) if name in LINE_STYLES else 0
        for name in (*named, sides.get("top"), sides.get("bottom"))
    )
    return left, right, top, bottom
