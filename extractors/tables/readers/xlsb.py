"""Excel's binary workbooks: the parts of an ``.xlsx`` file, as records in place of XML.

python-calamine would give no borders, indents or number formats, and it holds every blank cell up to the last one.
"""

from collections.abc import Iterator
from functools import cached_property, partial
from struct import pack, unpack, unpack_from

from xlrd import error_text_from_code

from saguru.extractors.tables.formats import built_in, parse_format
from saguru.extractors.tables.grid import ALIGNMENTS, PLAIN, CellRange, CellValue, Sheet, Style, Unknown, stored_number
from saguru.extractors.tables.readers import Tab
from saguru.extractors.tables.readers.notation import settle_notation
from saguru.extractors.tables.readers.xlsx import Package, refusing

# The numbers of the records, from section 2.3.2 of [MS-XLSB].
_ROW, _COLUMNS, _MERGE, _END_OF_SHEET, _PROPERTIES, _SHEET, _STRING = 0, 60, 176, 130, 153, 156, 19
_FONT, _FORMAT, _BORDER, _STYLE, _CELL_STYLES = 43, 44, 46, 47, 617
_BLANK, _SHORT_NUMBER, _SHARED_TEXT, _RICH_TEXT = 1, 2, 7, 62
_ERROR, _BOOLEAN, _NUMBER, _TEXT = (3, 11), (4, 10), (5, 9), (6, 8)  # as typed, and as a formula's result
_CELLS = frozenset((*range(_BLANK, 12), _RICH_TEXT))
_NO_SEPARATE_COLUMN = range(12, 19)  # The first seven kinds again, for a cell that follows on from the last.


class BinaryBook(Package):
    def tabs(self) -> Iterator[Tab]:
        for kind, data in self._records(self.main):
            if kind == _PROPERTIES:
                self.from_1904 = bool(data[0] & 1)
            elif kind == _SHEET:
                link, end = _text(data, 8)
                relation, part = self.links.get(link, ("", ""))
                if relation == "worksheet":
                    name = _text(data, end)[0]
                    yield Tab(name, partial(self._read, name, part), bool(data[0]))

    def _records(self, part: str | None) -> Iterator[tuple[int, bytes]]:
        """Each begins with its kind and its length, seven bits to a byte."""
        data, place = self.open(part).read() if part else b"", 0
        while place < len(data):
            header = []
            for most in (2, 4):
                size = next(n for n in range(1, most + 1) if n == most or data[place + n - 1] < 128)
                header.append(sum((byte & 127) << 7 * n for n, byte in enumerate(data[place : place + size])))
                place += size
            yield header[0], data[place : (place := place + header[1])]

    @cached_property
    def _strings(self) -> list[str]:
        return [_text(data, 1)[0] for kind, data in self._records(self.linked("sharedStrings")) if kind == _STRING]

    @cached_property
    def _styles(self) -> dict[int, Style]:
        codes, bold = {}, []
        borders: list[tuple[int, int, int, int]] = []
        styles: list[Style] = []
        for kind, data in self._records(self.linked("styles")):
            if kind == _FORMAT:
                codes[unpack_from("<H", data)[0]] = _text(data, 2)[0]
            elif kind == _FONT:
                bold.append(unpack_from("<H", data, 4)[0] >= 700)
            elif kind == _BORDER:
                borders.append((data[21], data[31], data[1], data[11]))  # left, right, top, bottom
            elif kind == _CELL_STYLES:  # Those before it were named styles.
                styles.clear()
            elif kind == _STYLE:
                number, font, border, indent, flags = unpack_from("<2xHH2xHxBB", data)
                shown = parse_format(codes[number]) if number in codes else built_in(number)
                align = ALIGNMENTS.get(flags & 7, "")
                styles.append(Style(*borders[int(border)], indent, align, bold[font], format=shown))
        return {number: style for number, style in enumerate(styles) if style != PLAIN}

    def _read(self, name: str, part: str) -> Sheet:
        sheet, row, column = Sheet(name), 0, -1
        with refusing("sheet is damaged"):
            for kind, data in self._records(part):
                if kind in _NO_SEPARATE_COLUMN:
                    kind, data = kind - 11, pack("<I", column + 1) + data
                if kind in _CELLS:
                    column, number = unpack_from("<II", data)
                    style = self._styles.get(number & 0xFFFFFF, PLAIN)
                    value = self._value(kind, data[8:], style)
                    self.allowance.spend(value is not None or style is not PLAIN)
                    if style is not PLAIN:
                        sheet.styles.setdefault(row, {})[column] = style
                    if value is not None and str(value).strip():
                        sheet.values.setdefault(row, {})[column] = value
                elif kind == _ROW:
                    row, column = unpack_from("<I", data)[0], -1
                    sheet.hidden_rows.update([row] if data[11] & 16 else ())
                elif kind == _COLUMNS and data[16] & 1:
                    self.hide_columns(sheet, *unpack_from("<II", data))
                elif kind == _MERGE:
                    self.allowance.spend(1)
                    top, bottom, left, right = unpack_from("<4I", data)
                    sheet.merge(CellRange(top, left, bottom, right))
                elif kind == _END_OF_SHEET:
                    return settle_notation(sheet)
            raise ValueError("it is cut short")

    def _value(self, kind: int, data: bytes, style: Style) -> CellValue | None:
        if kind == _SHORT_NUMBER:  # 30 bits of an integer or of a float, perhaps in hundredths
            (bits,) = unpack_from("<i", data)
            number = bits >> 2 if bits & 2 else unpack("<d", pack("<4xi", bits & ~3))[0]
            return stored_number(number / (100 if bits & 1 else 1), style, self.from_1904)
        if kind in _NUMBER:
            return stored_number(unpack_from("<d", data)[0], style, self.from_1904)
        if kind == _SHARED_TEXT:
            return self._strings[int.from_bytes(data[:4], "little")]
        if kind in (*_TEXT, _RICH_TEXT):
            return _text(data, kind == _RICH_TEXT)[0]
        if kind in _ERROR:
            return Unknown(error_text_from_code.get(data[0], "#N/A"), "error")
        return bool(data[0]) if kind in _BOOLEAN else None


def _text(data: bytes, start: int) -> tuple[str, int]:
    """A string, and where it ends. An absent one has the length -1."""
    end = start + 4 + 2 * max(unpack_from("<i", data, start)[0], 0)
    return data[start + 4 : end].decode("utf-16-le", "replace"), end
