"""The posts of a file or a pipe: JSON Lines, JSON, CSV, XLSX, RSS, Atom or plain text, gzipped or not."""

import gzip
import io
import json
import logging
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC
from itertools import chain, islice
from pathlib import Path
from typing import Any

from saguru.crawler.sheets import HEADER_SEARCH_ROWS, Row, text_rows, workbook_sheets
from saguru.extractors.keygraph.options import Options
from saguru.extractors.keygraph.stream import Timed
from saguru.extractors.keygraph.times import AmbiguousTime, is_ambiguous, order_shown
from saguru.extractors.text import encoding_of
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.posts.fields import (
    BAD_TIME,
    Layout,
    NoPosts,
    PostReader,
    find_layout,
    has_text,
    names_text,
    names_time,
)
from saguru.pipelines.records import is_record

logger = logging.getLogger(__name__)

# A line number, and a row or a JSON object.
Numbered = tuple[int, Any]

BAD_LINE = "unreadable line"
SNIFFED_BYTES = 2**18
SAMPLED_RECORDS = 50
RECORDS_TO_FIND_ORDER = 50_000  # in which to look for a day above 12
CHUNK_LINES = 5000

_JSON_START = re.compile(r'\s*(?:[\w.]+ ?=\s*)?(?=\{\s*(?:"|$)|\[\s*(?:[{"]|$))')  # X's archive assigns its array
_POSTS_NAME = re.compile(r"(?i).+\.(?:jsonl?|ndjson|js|[ct]sv|xlsx|txt|rss|atom|rdf|xml)(?:\.gz)?")
_FEED_START = re.compile(r"\s*<(?:\?xml|rss|feed|rdf:RDF)\b")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def posts_in(
    path: Path, options: Options, notes: Counter[str], is_output: Callable[[Path], bool] = lambda _: False
) -> Iterator[Timed | str]:
    """Of a file, or of a folder's files, as an archive has one for each day or month."""
    if not path.is_dir():
        yield from _posts_of_file(path, options, notes)
        return
    inside = [file for file in sorted(path.rglob("*")) if _may_hold_posts(file, path) and not is_output(file)]
    if not inside:
        raise CannotRun(f"{path} has no file of posts: JSON Lines, JSON, CSV, TSV, XLSX, RSS, Atom or .txt.")
    has_records = not all(map(_is_plain, inside))
    problems = []
    for file in inside:
        try:
            for post in _posts_of_file(file, options, notes):
                if has_records and isinstance(post, str) and _is_plain(file):
                    raise NoPosts(f"{file} is plain text among files of records.")
                yield post
        except NoPosts as problem:  # a manifest, a read-me, or an earlier run's feed
            problems.append(problem)
    if len(problems) == len(inside):
        raise problems[0]
    for each in problems:
        logger.warning("A file is left out: %s", each)


def _posts_of_file(path: Path, options: Options, notes: Counter[str]) -> Iterator[Timed | str]:
    try:
        with path.open("rb", buffering=0) as file:
            yield from PostFile(file, str(path), options, notes)
    except OSError as error:
        raise CannotRun(f"Cannot read {path}: {error.strerror}") from error


def _may_hold_posts(file: Path, folder: Path) -> bool:
    """Hidden folders hold copies, as Jupyter's checkpoints do."""
    is_hidden = any(part.startswith((".", "~")) for part in file.relative_to(folder).parts)
    return not is_hidden and _POSTS_NAME.fullmatch(file.name) is not None and file.is_file()


def _is_plain(file: Path) -> bool:
    return file.name.lower().removesuffix(".gz").endswith(".txt")


class PostFile:
    """Iterates over its posts, or over their texts if they have no times. What is skipped is counted in ``notes``."""

    def __init__(self, file: Any, name: str, options: Options, notes: Counter[str], *, is_pipe: bool = False) -> None:
        self._file = io.BufferedReader(file, SNIFFED_BYTES)
        self._name = name
        self._suffix = name.lower().removesuffix(".gz").rpartition(".")[2]
        self._options = options
        self._notes = notes
        self._pointed_out: set[str] = set()
        self._is_pipe = is_pipe  # Reading ahead would then hold posts back.

    def __iter__(self) -> Iterator[Timed | str]:
        try:
            if self._file.peek().startswith(b"\x1f\x8b"):
                self._file = io.BufferedReader(gzip.GzipFile(fileobj=self._file), SNIFFED_BYTES)
            yield from self._workbook() if self._file.peek().startswith(_WORKBOOK_STARTS) else self._text()
        except (OSError, EOFError, zlib.error) as error:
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
            raise CannotRun(f"{self._name} is not text. Posts come as JSON Lines, CSV, XLSX, RSS or plain text.")
        lines: Iterator[str] = io.TextIOWrapper(self._file, encoding, "replace")
        opening = list(islice(lines, 1 if self._is_pipe else HEADER_SEARCH_ROWS))
        opening[:1] = [line.removeprefix("\ufeff") for line in opening[:1]]
        lines, start = chain(opening, lines), "".join(opening)
        if _JSON_START.match(start) or self._suffix in ("jsonl", "ndjson", "json"):
            yield from self._posts(self._json(lines, opening))
        elif _FEED_START.match(start):
            from saguru.crawler.streams.rss import entries

            yield from (post for _, post in entries("".join(lines), self._name, self._options) if post[1])
        elif text_rows(start, self._header_merit) and (records := self._under_header(self._rows(lines, start))):
            yield from self._posts(records)
        elif start.strip() and (self._suffix in ("csv", "tsv") or self._options.text_field):
            raise self._no_header(start)
        else:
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

    def _rows(self, lines: Iterator[str], start: str) -> Iterator[Row]:
        """A piece at a time, each cut outside quotes and split under the first lines, which show the separator."""
        header = next(row for row in text_rows(start, self._header_merit) or () if self._header_merit(row.cells))
        heading = "".join(islice(lines, header.line))
        yield header
        before = 0
        while piece := list(islice(lines, 1 if self._is_pipe else CHUNK_LINES)):
            quotes = sum(line.count('"') for line in piece)
            while quotes % 2 and len(piece) < 2 * CHUNK_LINES and (line := next(lines, "")):
                piece.append(line)
                quotes += line.count('"')
            rows = text_rows(heading + "".join(piece), self._header_merit) or ()
            yield from (row._replace(line=row.line + before) for row in rows if row.line > header.line)
            before += len(piece)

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
        if layout.in_utc:
            reader.zone = UTC
        if not reader.order and not self._is_pipe:
            reader.order = _date_order(layout, sample, records)
        post = None
        for number, record in chain(sample, records):
            try:
                if found := reader.timed(layout.time_of(record), layout.text_of(record)):
                    yield (post := found)
                elif post and self._notes[BAD_TIME]:
                    self._point_out(number, BAD_TIME)
            except AmbiguousTime as error:
                raise CannotRun(f"{self._name}, line {number}: {error}.") from None
        if post is None and self._notes[BAD_TIME]:
            example = f"{'.'.join(layout.time)} is {str(layout.time_of(sample[0][1]))[:40]!r}"
            raise CannotRun(f"No time in {self._name} can be read: {example}. Give time_field, or dates with years.")


def _date_order(layout: Layout, sample: list[Numbered], records: Iterator[Numbered]) -> str:
    """For dates such as 1/5/26. What is read ahead to find out is added to the sample."""
    if not any(is_ambiguous(layout.time_of(record)) for _, record in sample):
        return ""
    sample += islice(records, RECORDS_TO_FIND_ORDER)
    return order_shown(layout.time_of(record) for _, record in sample)


def _parsed(line: str) -> Any:
    try:
        return json.loads(line.rstrip(",\n"))
    except (ValueError, RecursionError):
        return None


def _longest_list(value: Any) -> list[Any]:
    """Of objects, as in ``{"messages": […]}``."""
    lists = (found for found in value.values() if isinstance(found, list)) if isinstance(value, dict) else ()
    return max((found for found in lists if found and isinstance(found[0], dict)), key=len, default=[])
