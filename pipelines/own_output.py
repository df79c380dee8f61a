"""Knowing a file that saguru wrote by its content, whatever it is called and even after Excel has saved it again."""

import bz2
import gzip
import html
import json
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Collection
from io import BytesIO
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

from saguru.pipelines.migrations import APPLICATION_ID

HEAD_BYTES = 2**16
RECORD_BYTES = 2**22  # A record's ids come after its text.
PACKED_BOOK_BYTES = 2**26  # A workbook's list of parts is at its end.
HEADER_LINES = 10

_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_FAULTS = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, LookupError, ValueError, RuntimeError)
_DIGEST = re.compile(r"\b[0-9a-f]{20}\b")
_IDS_WITHOUT_HEADER = re.compile(r"\A.*(?:,[0-9a-f]{20}){3}\b")
_PAGE_POLICY = "form-action 'none'; require-trusted-types-for 'script'; style-src 'sha256-"
_CELL_TEXT = re.compile(r"<t(?: [^<>]*)?>([^<]*)<")


class Head(NamedTuple):
    """How a file begins."""

    text: str
    headers: list[set[str]]  # the names in each row that may be its header, or in its first record

    @classmethod
    def of(cls, source: Path | IO[bytes]) -> Self:
        try:
            if isinstance(source, Path):
                with source.open("rb") as file:
                    return cls(*_begin(file))
            return cls(*_begin(source))
        except _FAULTS:
            return cls("unreadable", [])

    def names(self, *fields: str) -> bool:
        return any(header.issuperset(fields) for header in self.headers)

    def has_just(self, fields: Collection[str]) -> bool:
        """Whether it looks like a feed that was cut down to these fields."""
        return bool(fields) and self.headers[:1] == [set(fields)]

    @property
    def is_blank(self) -> bool:
        return not self.text.strip("[] \r\n") or self.text.endswith(("<items></items>", "<items>\n</items>"))

    @property
    def is_summary(self) -> bool:
        return self.names("spider", "status", "exit_code")

    @property
    def is_ours(self) -> bool:
        """A feed, a report, a summary, a list of failed seeds or a store."""
        has_records = self.names("seed_number", "seed_id") and _DIGEST.search(self.text)
        is_page = self.text.startswith("<!doctype html>") and _PAGE_POLICY in self.text[:400]
        is_store = self.names(f"application {APPLICATION_ID}")
        return bool(has_records or is_page or is_store or self.is_summary or _IDS_WITHOUT_HEADER.match(self.text))


def _begin(file: IO[bytes]) -> tuple[str, list[set[str]]]:
    start = file.read(8)
    file.seek(0)
    file = next((unpack(file) for mark, unpack in _COMPRESSIONS.items() if start.startswith(mark)), file)
    data = file.read(HEAD_BYTES)
    if data.startswith(b"SQLite format 3"):
        return "database", [{f"application {int.from_bytes(data[68:72])}"}]
    if data.startswith(b"PK\x03\x04"):
        is_packed = not data.startswith(start)
        return _begin_workbook(zipfile.ZipFile(BytesIO(data + file.read(PACKED_BOOK_BYTES)) if is_packed else file))
    encoding = json.detect_encoding(data)  # Our names are ASCII, so only the width of its characters matters.
    text = data.decode(encoding, "replace")
    if text.lstrip("[ \r\n").startswith("{"):
        text = (data + file.read(RECORD_BYTES)).decode(encoding, "replace")
        return text, [set(json.JSONDecoder().raw_decode(text, text.index("{"))[0])]
    if "<items>" in text[:100]:
        text = (data + file.read(RECORD_BYTES)).decode(encoding, "replace")
        return text, [set(re.findall(r"</(\w+)>", text.partition("</item>")[0]))]
    lines = text.splitlines()[:HEADER_LINES]
    return text, [{name.strip('" ') for name in re.split("[,;|\t]", line)} for line in lines]


def _begin_workbook(book: zipfile.ZipFile) -> tuple[str, list[set[str]]]:
    def start_of(part: str) -> str:
        if part not in book.NameToInfo or book.getinfo(part).compress_type > zipfile.ZIP_DEFLATED:
            return ""
        with book.open(part) as file:
            return file.read(HEAD_BYTES).decode("utf-8", "replace")

    sheet, shared = start_of("xl/worksheets/sheet1.xml"), start_of("xl/sharedStrings.xml")
    if "<sheetData/>" in sheet and "xl/worksheets/sheet2.xml" not in book.NameToInfo:
        return "", []
    strings = {str(number): entry for number, entry in enumerate(shared.split("<si>")[1:])}
    headers = []
    for row in sheet.split("</row>")[:HEADER_LINES]:
        cells = row + "".join(strings.get(number, "") for number in re.findall(r't="s"[^<>]*><v>(\d+)<', row))
        headers.append(set(map(html.unescape, _CELL_TEXT.findall(cells))))
    return sheet + shared or "archive", headers
