"""Adding rows to a CSV file as its user last saved it. The rows that it has stay as they are, letter for letter."""

import codecs
import csv
import io
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any

from saguru.crawler.sources.delimited import HEADER_SEARCH_ROWS, SEPARATORS
from saguru.extractors.text import encoding_of, fold

SAMPLE_BYTES = 2**20
_MARKS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_NOT_ASCII = re.compile(rb"[\x80-\xff]")


class EarlierCsv:
    """``names`` are some of the columns to come, by which the header is known. Raises ValueError, with the cause."""

    def __init__(self, file: IO[bytes], names: Sequence[str], encoding: str, dialect: dict[str, Any]) -> None:
        csv.field_size_limit(2**31 - 1)
        self._file = file
        self._encoding = _saved_encoding(file, encoding)
        self._text = tempfile.TemporaryFile("w+", encoding="utf-8", newline="")  # noqa: SIM115
        file.seek(0)
        try:
            shutil.copyfileobj(codecs.getreader(self._encoding)(file), self._text)
        except UnicodeError:
            raise ValueError(f"it is not all in one encoding ({self._encoding}). Save it as CSV (UTF-8).") from None
        dialects = [dialect | {"delimiter": mark} for mark in dialect.get("delimiter", "") + SEPARATORS]
        wanted = set(map(_key, names))
        headers = ((d, number, cells) for d in dialects for number, cells in enumerate(self._first_rows(d)))
        self._dialect, self._header_number, self._header = max(
            headers, key=lambda found: len(wanted & set(map(_key, found[2]))), default=(dialect, 0, [])
        )
        if wanted.isdisjoint(map(_key, self._header)):
            raise ValueError(f"it has no header with these records' columns, such as {names[0]}. Use another name.")
        self._width = max(len(cells) for cells, _ in self._rows())

    def _first_rows(self, dialect: dict[str, Any]) -> list[list[str]]:
        self._text.seek(0)
        return list(islice(csv.reader(islice(self._text, 10 * HEADER_SEARCH_ROWS), **dialect), HEADER_SEARCH_ROWS))

    def _rows(self) -> Iterator[tuple[list[str], str]]:
        """Each row's cells, and its text."""
        lines: list[str] = []

        def noted() -> Iterator[str]:
            for line in self._text:
                lines.append(line)
                yield line
            if lines:  # The reader asks for more in the middle of a row.
                raise ValueError(f"a quotation mark is not closed, in the row that starts {lines[0][:40].strip()}")

        self._text.seek(0)
        for cells in csv.reader(noted(), **self._dialect):
            yield cells, "".join(lines)
            lines.clear()

    def rewrite(self, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """New columns go to the right of every cell, where they move no note and break no formula."""
        places = _places(columns, self._header)
        added = [name for name in columns if name not in places]
        places |= {name: self._width + number for number, name in enumerate(added)}
        with (
            self._text,
            tempfile.TemporaryFile("w+", encoding="utf-8", errors="xmlcharrefreplace", newline="") as whole,
        ):
            ending = self._copy_to(whole, added)
            options: dict[str, Any] = self._dialect | {"lineterminator": ending}
            writer = csv.writer(whole, **options)
            for row in rows:
                cells: list[Any] = [None] * (self._width + len(added))
                for name, value in zip(columns, row, strict=True):
                    cells[places[name]] = value
                writer.writerow(cells)
            if not _save(whole, self._file, self._encoding):  # CP932 lacks é and 𠮷.
                _save(whole, self._file, "utf-8-sig")

    def _copy_to(self, whole: IO[str], added: list[str]) -> str:
        """Returns the line ending in use."""
        ending, separator = "\r\n", self._dialect["delimiter"]
        for number, (cells, text) in enumerate(self._rows()):
            row = text.rstrip("\r\n")
            ending = text[len(row) :] or ending
            if added and cells and number >= self._header_number:
                tail = io.StringIO()
                names = added if number == self._header_number else [""] * len(added)
                csv.writer(tail, **self._dialect).writerow(["", *names])
                row += separator * (self._width - len(cells)) + tail.getvalue().rstrip("\r\n")
            whole.write(row + ending)
        return ending


def _key(name: str) -> str:
    return " ".join(fold(name).replace("_", " ").split())


def _places(columns: Sequence[str], header: list[str]) -> dict[str, int]:
    """A column goes under its own name, or else under that name in another case or width, or with spaces for ``_``."""
    places = {name: header.index(name) for name in columns if name in header}
    others = {_key(name): place for place, name in reversed(list(enumerate(header))) if name not in places}
    for name in columns:
        if name not in places and _key(name) in others:
            places[name] = others.pop(_key(name))
    return places


def _saved_encoding(file: IO[bytes], usual: str) -> str:
    file.seek(0)
    start = file.read(3)
    if marked := next((name for mark, name in _MARKS.items() if start.startswith(mark)), None):
        return marked
    if usual != "utf-8-sig":  # The user has set one.
        return usual
    file.seek(0)
    sample = b"".join(islice(filter(_NOT_ASCII.search, file), 1000))[:SAMPLE_BYTES]
    found = encoding_of(sample.rpartition(b"\n")[0] or sample)
    return usual if codecs.lookup(found).name == "utf-8" else found


def _save(text: IO[str], file: IO[bytes], encoding: str) -> bool:
    """False if the encoding cannot hold the text."""
    text.seek(0)
    file.seek(0)
    file.truncate()
    encoder, decoder = codecs.getincrementalencoder(encoding)("replace"), codecs.getincrementaldecoder(encoding)()
    while piece := text.read(SAMPLE_BYTES):
        if decoder.decode(data := encoder.encode(piece)) != piece:
            return False
        file.write(data)
    return True
