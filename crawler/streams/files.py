"""The posts of one file or pipe: JSON Lines, JSON, CSV, XLSX, RSS, Atom, a chat log or plain text."""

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
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import PurePath
from typing import Any

import msgspec

from saguru.crawler.sources.delimited import HEADER_SEARCH_ROWS, SEPARATORS, DelimitedRows, FileRow, find_header
from saguru.crawler.sources.sheets import workbook_sheets
from saguru.crawler.streams import chats
from saguru.extractors.base import Refused
from saguru.extractors.keygraph.options import Options
from saguru.extractors.keygraph.stream import Timed
from saguru.extractors.text import encoding_of
from saguru.extractors.values.times import AmbiguousTime, is_ambiguous, order_shown
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.posts.fields import (
    NoPosts,
    PostFields,
    PostReader,
    find_fields,
    has_text,
    is_prose,
    is_time,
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

_CLOCK = re.compile(r"-?\d\d?(?::\d\d){1,2}")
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


@dataclass
class RecordReader:
    """Makes posts of rows or JSON objects, or texts if they have no times. What is skipped is counted in ``notes``."""

    name: str
    options: Options
    notes: Counter[str]
    is_pipe: bool = False  # Reading ahead would then hold posts back.
    is_among_others: bool = False  # A folder's file may hold anything, so nothing is guessed of it.
    _pointed_out: set[str] = field(default_factory=set)

    def posts(self, records: Iterator[Numbered]) -> Iterator[Timed | str]:
        if not (sample := list(islice(records, 1 if self.is_pipe else SAMPLED_RECORDS))):
            return
        if is_record(first := sample[0][1]) and first["kind"] == "summary":
            raise NoPosts(f"{self.name} holds KeyGraph's summaries, and not posts.")
        fields = find_fields([record for _, record in sample], self.options, self.name, by_name=self.is_among_others)
        reader = PostReader(self.options, self.notes)
        if fields.time is None:
            yield from filter(None, (reader.text(fields.text_of(record)) for _, record in chain(sample, records)))
            return
        if not reader.order and not self.is_pipe:
            reader.order = date_order(fields, sample, records)
        posts = self._timed(chain(sample, records), fields, reader)
        if fields.elapsed_unit == 60:
            yield from past_midnight(posts) if self.is_pipe else over_days(list(posts))
        else:
            yield from posts

    def _timed(self, records: Iterable[Numbered], fields: PostFields, reader: PostReader) -> Iterator[Timed]:
        post, fault = None, None
        for number, record in records:
            try:
                if found := reader.timed(fields.time_of(record), fields.text_of(record), fields.zone_of(record)):
                    yield (post := found)
                elif reader.fault:
                    fault = fault or (number, reader.fault)
                if post and fault and fault[1] not in self._pointed_out:
                    self._point_out(*fault)
            except AmbiguousTime as error:
                raise CannotRun(f"{self.name}, line {number}: {error}.") from None
        if fault and not post:
            where = f"{'.'.join(fields.time or ())} in line {fault[0]}"
            raise CannotRun(f"No time in {self.name} can be read ({where}): {fault[1]}. {_TIME_REMEDY}")

    def _skip(self, number: int, reason: str) -> None:
        self.notes[reason] += 1
        self._point_out(number, reason)

    def _point_out(self, number: int, reason: str) -> None:
        if reason not in self._pointed_out:
            self._pointed_out.add(reason)
            logger.warning("%s, line %d: %s. It is skipped, and any others are counted.", self.name, number, reason)


class PostFile(RecordReader):
    is_plain = False

    def read(self, file: io.BufferedReader) -> Iterator[Timed | str]:
        try:
            yield from self._workbook(file.read()) if file.peek().startswith(_WORKBOOK_STARTS) else self._text(file)
        except READ_ERRORS as error:
            raise CannotRun(f"Cannot read {self.name}: {error}") from error

    def _workbook(self, data: bytes) -> Iterator[Timed | str]:
        sheets = (self._under_header(rows) for rows in workbook_sheets(data, self.name))
        tables = 0
        for records in filter(None, sheets):
            tables += 1
            yield from self.posts(records)
        if not tables:
            yield from self.posts(self._unnamed(next(workbook_sheets(data, self.name), iter(()))))

    def _text(self, file: io.BufferedReader) -> Iterator[Timed | str]:
        head, suffix = file.peek(), suffix_of(self.name)
        encoding = encoding_of(head if b"\0" in head else head.rpartition(b"\n")[0] or head)
        if head[:4096].decode(encoding, "replace").count("\0") > 2:
            raise NoPosts(f"{self.name} is not text. Posts come as JSON Lines, CSV, XLSX, RSS or plain text.")
        lines: Iterator[str] = io.TextIOWrapper(file, encoding, "replace")
        opening = list(islice(lines, 1 if self.is_pipe else HEADER_SEARCH_ROWS))
        opening[:1] = [line.removeprefix("\ufeff") for line in opening[:1]]
        lines, start = chain(opening, lines), "".join(opening)
        if _JSON_START.match(start) or suffix in ("jsonl", "ndjson", "json"):
            yield from self.posts(self._json(lines, opening))
        elif _FEED_START.match(start):
            from saguru.crawler.streams.rss import posts_of

            yield from posts_of("".join(lines), self.name, self.options, self.notes)
        elif header := find_header(opening, self._header_merit):
            yield from self.posts(self._rows(lines, *header))
        elif start.strip() and (suffix in ("csv", "tsv") or self.options.text_field):
            yield from self.posts(self._unnamed(iter(DelimitedRows(lines, max(SEPARATORS, key=opening[0].count)))))
        else:
            self.is_plain = True
            is_log = chats.is_chat_log(opening)
            yield from self.posts(chats.messages(lines, opening)) if is_log else filter(None, map(str.strip, lines))

    def _json(self, lines: Iterator[str], opening: list[str]) -> Iterator[Numbered]:
        line = next(filter(str.strip, opening), "").strip()
        first = _parsed(line)
        named_so = suffix_of(self.name) in ("jsonl", "ndjson") and len(line) > 1 and not line.startswith("[")
        if not named_so and not isinstance(first, dict):
            yield from enumerate(self._document("".join(lines)), 1)
            return
        is_paged = _longest_list(first) and not is_record(first) and not has_text(first, self.options)
        for number, line in enumerate(lines, 1):
            if type(record := _parsed(line)) is not dict:
                if line.strip():
                    self._skip(number, BAD_LINE)
            elif is_paged:
                yield from ((number, entry) for entry in _longest_list(record))
            else:
                yield number, record

    def _document(self, text: str) -> list[Any]:
        """One JSON value, as chat exports are. It is read whole."""
        start = _JSON_START.match(text)
        try:
            value = json.loads(text[start.end() if start else 0 :].strip() or "[]")
        except (ValueError, RecursionError) as error:
            raise CannotRun(f"{self.name} is neither JSON Lines nor JSON: {error}") from None
        records = value if isinstance(value, list) else _longest_list(value) or [value]
        return [{"text": record} if isinstance(record, str) else record for record in records]

    def _rows(self, lines: Iterator[str], header: FileRow, separator: str) -> Iterator[Numbered]:
        times = (column for column, name in enumerate(header.cells) if names_time(name, self.options))
        rows = DelimitedRows(lines, separator, len(header.cells), next(times, None))
        return self._labelled((row for row in rows if row.line > header.line), header.cells)

    def _header_merit(self, cells: Sequence[str]) -> int:
        """A lone "comment" or "title" may be a line of plain text, or a caption."""
        names = [cell for cell in cells if len(cell) < 50]
        is_table, is_wide = suffix_of(self.name) in ("csv", "tsv", "xlsx"), sum(map(bool, cells)) > 1
        is_surely_header = is_wide and (is_table or all(map(str.isidentifier, filter(None, cells))))
        if not any(names_text(name, self.options, loosely=is_surely_header) for name in names):
            return 0
        if any(names_time(name, self.options) for name in names):
            return 2
        return int(is_wide or is_table or bool(self.options.text_field))

    def _under_header(self, rows: Iterator[FileRow]) -> Iterator[Numbered] | None:
        header = next((row for row in islice(rows, HEADER_SEARCH_ROWS) if self._header_merit(row.cells)), None)
        return self._labelled(rows, header.cells) if header else None

    def _labelled(self, rows: Iterable[FileRow], names: list[str]) -> Iterator[Numbered]:
        for row in rows:
            if row.problem:
                self._skip(row.line, BAD_LINE)
            elif any(row.cells) and row.cells != names:
                yield row.line, dict(zip(names, row.cells, strict=False))

    def _unnamed(self, rows: Iterator[FileRow]) -> Iterator[Numbered]:
        """A table with none of the usual headings. If its first full row is a post, the columns are numbered."""
        if self.is_among_others:
            raise NoPosts(f"Cannot find the text's column in {self.name}. Give its heading as text_field.")
        opening = list(islice(rows, HEADER_SEARCH_ROWS))
        sizes = [sum(map(bool, row.cells)) for row in opening]
        start = next((place for place, size in enumerate(sizes) if 2 * size > max(sizes)), 0)
        names = opening[start].cells if opening else []
        is_question = re.compile("(?:[?？]|か|ください)。?$").search  # as a survey's heading is
        clock = next((place for place, name in enumerate(names) if _CLOCK.fullmatch(name)), None)
        if clock is not None or any(is_time(name) or (is_prose(name) and not is_question(name)) for name in names):
            columns = range(max(len(row.cells) for row in opening))
            names, start = ["time" if place == clock else f"column{place + 1}" for place in columns], start - 1
        return self._labelled(chain(opening[start + 1 :], rows), names)


def date_order(fields: PostFields, sample: list[Numbered], records: Iterator[Numbered]) -> str:
    """For dates such as 1/5/26. What is read ahead to find out is added to the sample."""
    if not any(is_ambiguous(fields.time_of(record)) for _, record in sample):
        return ""
    sample += islice(records, RECORDS_TO_FIND_ORDER)
    return order_shown(fields.time_of(record) for _, record in sample)


def _parsed(line: str) -> Any:
    for decode in (msgspec.json.decode, json.loads):  # The slower one also takes NaN and half of an emoji.
        try:
            return decode(line.rstrip(",\n"))
        except (ValueError, RecursionError):
            continue
    return None


def _longest_list(value: Any) -> list[Any]:
    """Of objects, as in ``{"messages": […]}``."""
    lists = (found for found in value.values() if isinstance(found, list)) if isinstance(value, dict) else ()
    return max((found for found in lists if found and isinstance(found[0], dict)), key=len, default=[])
