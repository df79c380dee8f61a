"""Records back from a feed: JSON Lines or JSON, gzipped or not. The content says which."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from saguru.pipelines.errors import CannotRun
from saguru.pipelines.records import Record

LISTED_LINES = 5
_OTHER_FORMATS = {b"PK\x03\x04": "a workbook", b"PAR1": "Parquet", b"<": "HTML or XML"}


class Feed:
    """Iterate over it; then ``warnings`` says what was left out."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.warnings: list[str] = []
        self._bad_lines: list[int] = []

    def __iter__(self) -> Iterator[Record]:
        count = 0
        try:
            for record in self._records():
                count += 1
                yield record
        except (EOFError, zlib.error, gzip.BadGzipFile):
            if not count:
                raise CannotRun(f"Cannot read {self.path}: its gzip data is damaged.") from None
            self.warnings.append(f"{self.path.name} is cut short or damaged after {count:,} records.")
        except OSError as error:
            raise CannotRun(f"Cannot read {self.path}: {error.strerror}.") from None
        if self._bad_lines and not count:
            raise self._not_json("not JSON records")
        if bad := self._bad_lines:
            listed = ", ".join(map(str, bad[:LISTED_LINES]))
            more = f" and {len(bad) - LISTED_LINES:,} more" if len(bad) > LISTED_LINES else ""
            self.warnings.append(f"{self.path.name}: no record on line {listed}{more}; the rest is here.")

    def _not_json(self, what: str) -> CannotRun:
        return CannotRun(f"Cannot read {self.path}: it is {what}. A report is made from a .jsonl or .json feed.")

    def _records(self) -> Iterator[Record]:
        with self.path.open("rb") as file:
            data = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            start = data.peek(4)
            for signature, name in _OTHER_FORMATS.items():
                if start.startswith(signature):
                    raise self._not_json(name)
            lines = enumerate(io.TextIOWrapper(data, json.detect_encoding(start), "replace"), 1)
            yield from self._parse((number, line) for number, line in lines if line.strip())

    def _parse(self, lines: Iterator[tuple[int, str]]) -> Iterator[Record]:
        first = next(lines, None)
        if first is None:
            return
        lines = chain([first], lines)
        if first[1].lstrip().startswith("[") or first[1].strip() == "{":
            whole = list(lines)
            if (records := _records_in("".join(line for _, line in whole))) is not None:
                yield from records
                return
            lines = iter(whole)  # Scrapy writes an array one record a line, so a broken one can be saved.
        for number, line in lines:
            text = line.strip().removesuffix(",")
            if (records := _records_in(text)) is not None:
                yield from records
            elif text.strip("[]"):
                self._bad_lines.append(number)


def _records_in(text: str) -> list[Any] | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    records = value if isinstance(value, list) else [value]
    return records if all(isinstance(record, dict) for record in records) else None
