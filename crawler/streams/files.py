"""The posts of one file or pipe: JSON Lines, JSON, CSV, XLSX, RSS, Atom or plain text, compressed or not."""

import bz2
import gzip
import io
import json
import logging
import lzma
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import PurePath
from typing import Any

from saguru.crawler.sources.delimited import HEADER_SEARCH_ROWS, Row, Rows, find_header
from saguru.crawler.sources.sheets import workbook_sheets
from saguru.extractors.base import Refused
from saguru.extractors.keygraph.options import Options
from saguru.extractors.keygraph.stream import Timed
from saguru.extractors.text import encoding_of
from saguru.extractors.values.times import AmbiguousTime, is_ambiguous, order_shown
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.posts.fields import (
    Layout,
    NoPosts,
    PostReader,
    find_layout,
    has_text,
    names_text,
    names_time,
)
from saguru.pipelines.posts.midnight import over_days, past_midnight
from saguru.pipelines.records import is_record

logger = logging.getLogger(__name__)

# A line number, and a row or a JSON object.
Numbered = tuple[int, Any]

BAD_LINE = "unreadable line"
_TIME_REMEDY = "Dates need their years, and time_field names another column."
SNIFFED_BYTES = 2**18
SAMPLED_RECORDS = 50
RECORDS_TO_FIND_ORDER = 50_000  # in which to look for a day above 12
READ_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, Refused)

_JSON_START = re.compile(r'\s*(?:[\w.]+ ?=\s*)?(?=\{\s*(?:"|$)|\[\s*(?:[{"]|$))')  # X's archive assigns its array
_FEED_START = re.compile(r"\s*<(?:\?xml|rss|feed|rdf:RDF)\b")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}


def unpacked(file: Any) -> io.BufferedReader:
    buffered = io.BufferedReader(file, SNIFFED_BYTES)
    for start, decompressor in _DECOMPRESSORS.items():
        if re.match(start, buffered.peek()):
            return io.BufferedReader(decompressor(buffered), SNIFFED_BYTES)
    return buffered


def suffix_of(name: str) -> str:
    return PurePath(re.sub(r"\.(?:gz|bz2|xz)$", "", name.lower())).suffix[1:]


class PostFile:
    """Iterates over its posts, or over their texts if they have no times. What is skipped is counted in ``notes``."""

    def __init__(
        self, file: io.BufferedReader, name: str, options: Options, notes: Counter[str], *, is_pipe: bool = False
    ) -> None:
        self.is_plain = False
        self._file = file
        self._name = name
        self._suffix = suffix_of(name)
        self._options = options
        self._notes = notes
        self._pointed_out: set[str] = set()
        self._is_pipe = is_pipe  # Reading ahead would then hold posts back.

    def __iter__(self) -> Iterator[Timed | str]:
        try:
            yield from self._workbook() if self._file.peek().startswith(_WORKBOOK_STARTS) else self._text()
        except READ_ERRORS as error:
            raise CannotRun(f"Cannot read {self._name}: {error}") from error

    def _workbook(self) -> Iterator[Timed | str]:
        sheets = (self._under_header(rows) for rows in workbook_sheets(self._file.read(), self._name))
        tables = 0
        for records in filter(None, sheets):
            tables += 1
            yield from self._posts(records)
        if not tables:
            raise self._no_header()

    def _text(self) -> Iterator[Timed | str]:
        head = self._file.peek()
        encoding = encoding_of(head if b"\0" in head else head.rpartition(b"\n")[0] or head)
        if head[:4096].decode(encoding, "replace").count("\0") > 2:
            raise NoPosts(f"{self._name} is not text. Posts come as JSON Lines, CSV, XLSX, RSS or plain text.")
        lines: Iterator[str] = io.TextIOWrapper(self._file, encoding, "replace")
        opening = list(islice(lines, 1 if self._is_pipe else HEADER_SEARCH_ROWS))
        opening[:1] = [line.removeprefix("\ufeff") for line in opening[:1]]
        lines, start = chain(opening, lines), "".join(opening)
        if _JSON_START.match(start) or self._suffix in ("jsonl", "ndjson", "json"):
            yield from self._posts(self._json(lines, opening))
        elif _FEED_START.match(start):
            from saguru.crawler.streams.rss import posts_of

            yield from posts_of("".join(lines), self._name, self._options, self._notes)
        elif header := find_header(opening, self._header_merit):
            yield from self._posts(self._rows(lines, *header))
        elif start.strip() and (self._suffix in ("csv", "tsv") or self._options.text_field):
            raise self._no_header(start)
        else:
            self.is_plain = True
            yield from filter(None, map(str.strip, lines))

    def _json(self, lines: Iterator[str], opening: list[str]) -> Iterator[Numbered]:
        line = next(filter(str.strip, opening), "").strip()
        first = _parsed(line)
        named_so = self._suffix in ("jsonl", "ndjson") and len(line) > 1 and not line.startswith("[")
        if not named_so and not isinstance(first, dict):
            yield from enumerate(self._document("".join(lines)), 1)
            return
        is_paged = _longest_list(first) and not is_record(first) and not has_text(first, self._options)
        for number, line in enumerate(lines, 1):
            if type(record := _parsed(line)) is not dict:
                if line.strip():
                    self._skip(number, BAD_LINE)
            elif is_paged:
                yield from ((number, entry) for entry in _longest_list(record))
            else:
                yield number, record

    def _skip(self, number: int, reason: str) -> None:
        self._notes[reason] += 1
        self._point_out(number, reason)

    def _point_out(self, number: int, reason: str) -> None:
        if reason not in self._pointed_out:
            self._pointed_out.add(reason)
            logger.warning("%s, line %d: %s. It is skipped, and any others are counted.", self._name, number, reason)

    def _document(self, text: str) -> list[Any]:
        """One JSON value, as chat exports are. It is read whole."""
        start = _JSON_START.match(text)
        try:
            value = json.loads(text[start.end() if start else 0 :].strip() or "[]")
        except (ValueError, RecursionError) as error:
            raise CannotRun(f"{self._name} is neither JSON Lines nor JSON: {error}") from None
        records = value if isinstance(value, list) else _longest_list(value) or [value]
        return [{"text": record} if isinstance(record, str) else record for record in records]

    def _rows(self, lines: Iterator[str], header: Row, separator: str) -> Iterator[Numbered]:
        times = (column for column, name in enumerate(header.cells) if names_time(name, self._options))
        rows = Rows(lines, separator, len(header.cells), next(times, None))
        return self._labelled((row for row in rows if row.line > header.line), header.cells)

    def _header_merit(self, cells: Sequence[str]) -> int:
        """A lone "comment" or "title" may be a line of plain text, or a caption."""
        names = [cell for cell in cells if len(cell) < 50]
        is_table, is_wide = self._suffix in ("csv", "tsv", "xlsx"), sum(map(bool, cells)) > 1
        if not any(names_text(name, self._options, loosely=is_table and is_wide) for name in names):
            return 0
        if any(names_time(name, self._options) for name in names):
            return 2
        return int(is_wide or is_table or bool(self._options.text_field))

    def _under_header(self, rows: Iterator[Row]) -> Iterator[Numbered] | None:
        header = next((row for row in islice(rows, HEADER_SEARCH_ROWS) if self._header_merit(row.cells)), None)
        return self._labelled(rows, header.cells) if header else None

    def _labelled(self, rows: Iterable[Row], names: list[str]) -> Iterator[Numbered]:
        for row in rows:
            if row.problem:
                self._skip(row.line, BAD_LINE)
            elif any(row.cells) and row.cells != names:
                yield row.line, dict(zip(names, row.cells, strict=False))

    def _no_header(self, start: str = "") -> NoPosts:
        first = f" It starts: {start.strip().splitlines()[0][:80]}" if start else ""
        return NoPosts(f"Cannot find the text's column in {self._name}. Give its heading as text_field.{first}")

    def _posts(self, records: Iterator[Numbered]) -> Iterator[Timed | str]:
        if not (sample := list(islice(records, 1 if self._is_pipe else SAMPLED_RECORDS))):
            return
        if is_record(first := sample[0][1]) and first["kind"] == "summary":
            raise NoPosts(f"{self._name} holds KeyGraph's summaries, and not posts.")
        layout = find_layout([record for _, record in sample], self._options, self._name)
        reader = PostReader(self._options, self._notes)
        if layout.time is None:
            yield from filter(None, (reader.text(layout.text_of(record)) for _, record in chain(sample, records)))
            return
        if not reader.order and not self._is_pipe:
            reader.order = date_order(layout, sample, records)
        posts = self._timed(chain(sample, records), layout, reader)
        if layout.elapsed_unit == 60:
            yield from past_midnight(posts) if self._is_pipe else over_days(list(posts))
        else:
            yield from posts

    def _timed(self, records: Iterable[Numbered], layout: Layout, reader: PostReader) -> Iterator[Timed]:
        post, fault = None, None
        for number, record in records:
            try:
                if found := reader.timed(layout.time_of(record), layout.text_of(record), layout.zone_of(record)):
                    yield (post := found)
                elif reader.fault:
                    fault = fault or (number, reader.fault)
                if post and fault and fault[1] not in self._pointed_out:
                    self._point_out(*fault)
            except AmbiguousTime as error:
                raise CannotRun(f"{self._name}, line {number}: {error}.") from None
        if fault and not post:
            where = f"{'.'.join(layout.time or ())} in line {fault[0]}"
            raise CannotRun(f"No time in {self._name} can be read ({where}): {fault[1]}. {_TIME_REMEDY}")


def date_order(layout: Layout, sample: list[Numbered], records: Iterator[Numbered]) -> str:
    """For dates such as 1/5/26. What is read ahead to find out is added to the sample."""
    if not any(is_ambiguous(layout.time_of(record)) for _, record in sample):
        return ""
    sample += islice(records, RECORDS_TO_FIND_ORDER)
    return next(filter(None, (order_shown(layout.time_of(record)) for _, record in sample)), "")


def _parsed(line: str) -> Any:
    try:
        return json.loads(line.rstrip(",\n"))
    except (ValueError, RecursionError):
        return None


def _longest_list(value: Any) -> list[Any]:
    """Of objects, as in ``{"messages": […]}``."""
    lists = (found for found in value.values() if isinstance(found, list)) if isinstance(value, dict) else ()
    return max((found for found in lists if found and isinstance(found[0], dict)), key=len, default=[])
