"""A seed file as rows of named values."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from saguru.crawler.sheets import HEADER_SEARCH_ROWS, Row, text_rows, workbook_sheets
from saguru.extractors.document import Document
from saguru.extractors.text import decode, squash
from saguru.models.wordlists import rows
from saguru.pipelines.errors import CannotRun

MAX_FILE_BYTES = 256 * 2**20
_CODE_FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)  # around a table that was pasted from a chat
# A row is the header only if it names one of these, or two fields: "電話" alone may be a keyword.
_LEADING_FIELDS = frozenset({"keyword", "hypernym", "source", "url"})


class Entry(NamedTuple):
    line: int
    fields: dict[str, Any]
    columns: dict[str, Any]  # the user's own
    problem: str | None = None


def read_entries(path: Path) -> Iterator[Entry]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise CannotRun(f"The seed file {path} is over {MAX_FILE_BYTES // 2**20} MiB. Split it.")
        data = path.read_bytes()
    except OSError as error:
        raise CannotRun(f"Cannot read the seed file {path}: {error.strerror}") from error
    kind = Document(data).format
    if kind == "workbook":
        return _from_workbook(data, path)
    text = _CODE_FENCE.sub("", decode(data))
    if kind != "text" or "\0" in text:
        raise CannotRun(f"The seed file {path} is not text or a workbook. Save it as CSV (UTF-8) or .xlsx.")
    if path.suffix.lower() in (".json", ".jsonl", ".ndjson", ".jl") or text.lstrip().startswith(
        ("{", "[{", "[\n", "[\r", '["')
    ):
        return _from_json(text, path)
    table = text_rows(text, _header_merit)
    return _from_table(table) if table else _from_list(_list_rows(text, path), path)


@cache
def _headers() -> dict[str, tuple[int, str]]:
    return {header: (place, field) for place, (header, field) in enumerate(rows("crawl/seed_headers"))}


def _fields_of(names: Sequence[str]) -> dict[str, int]:
    """For each field, the position of the column that gives it."""
    known = sorted((_headers()[key], index) for index, name in enumerate(names) if (key := _key(name)) in _headers())
    return {field: index for (_, field), index in reversed(known)}


def _key(name: str) -> str:
    """A header less a remark in brackets, as in 会社名（必須）."""
    return squash(name.replace("（", "(").partition("(")[0])


def _header_merit(cells: Sequence[str]) -> int:
    fields = _fields_of(cells)
    return len(fields) if len(fields) > 1 or _LEADING_FIELDS & fields.keys() else 0


def _from_workbook(data: bytes, path: Path) -> Iterator[Entry]:
    first_filled: Iterator[Row] | None = None
    for sheet in workbook_sheets(data, str(path)):
        filled = (row for row in sheet if any(row.cells))
        head = list(islice(filled, HEADER_SEARCH_ROWS))
        if any(_header_merit(row.cells) for row in head):
            return _from_table(chain(head, filled))
        first_filled = first_filled or (chain(head, filled) if head else None)
    return _from_list(first_filled or iter(()), path)


def _from_table(table: Iterator[Row]) -> Iterator[Entry]:
    head = list(islice(table, HEADER_SEARCH_ROWS))
    header = max(head, key=lambda row: _header_merit(row.cells))
    fields = _fields_of(header.cells)
    own = _own_columns(header.cells, fields)
    width = max(index for index, name in enumerate(header.cells) if name) + 1
    for line, cells, problem in chain(head[head.index(header) + 1 :], table):
        if problem:
            yield Entry(line, {}, {}, problem)
        elif any(cells[len(header.cells) :]):
            yield Entry(line, {}, {}, f"{len(cells)} values under {width} headers; quote a value that has a separator")
        elif any(cells) and cells[:width] != header.cells[:width]:
            cells += [""] * (len(header.cells) - len(cells))
            columns = {name: cells[index] for index, name in own.items() if header.cells[index] or cells[index]}
            yield Entry(line, {field: cells[index] for field, index in fields.items()}, columns)


def _own_columns(names: Sequence[str], fields: dict[str, int]) -> dict[int, str]:
    own: dict[int, str] = {}
    for index, name in enumerate(names):
        if index not in fields.values():
            own[index] = name if name and name not in own.values() else f"{name or 'column'}_{index + 1}"
    return own


def _list_rows(text: str, path: Path) -> Iterator[Row]:
    """With no header a line is one keyword, commas and all, unless the file is plainly a table."""
    lines = text.splitlines()
    filled = [line for line in lines if line.strip(" \t,;")]
    for separator in "\t,;":
        split = sum(separator in line.strip(separator + " ") and not line.startswith('"') for line in filled)
        if split > len(filled) / 2 and (separator == "\t" or path.suffix.lower() != ".txt"):
            return (Row(number, line.split(separator)) for number, line in enumerate(lines, 1))
    return (Row(number, [_unquoted(line.strip().strip(",;"))]) for number, line in enumerate(lines, 1))


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _from_list(table: Iterator[Row], path: Path) -> Iterator[Entry]:
    filled = [(line, values) for line, cells, _ in table if (values := [c.strip() for c in cells if c.strip()])]
    if sum(len(values) > 1 for _, values in filled) > len(filled) / 2:
        raise CannotRun(
            f"{path} has several columns, but no header says which is the keyword."
            " Head that column keyword, キーワード, 会社名 or 店名."
        )
    for line, values in filled:
        if len(values) > 1:
            yield Entry(line, {}, {}, "several values in a list that has no header")
        else:
            yield Entry(line, {"url" if values[0].startswith(("http://", "https://")) else "keyword": values[0]}, {})


def _from_json(text: str, path: Path) -> Iterator[Entry]:
    if text.lstrip().startswith("["):
        try:
            yield from (_from_object(number, value) for number, value in enumerate(json.loads(text), 1))
        except (ValueError, RecursionError) as error:
            raise CannotRun(f"The seed file {path} is not valid JSON: {error}") from error
        return
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        try:
            if line.strip():
                yield _from_object(number, json.loads(line))
        except (ValueError, RecursionError) as error:
            yield Entry(number, {}, {}, f"not valid JSON ({getattr(error, 'msg', 'nested too deeply')})")


def _from_object(line: int, value: Any) -> Entry:
    if isinstance(value, str):
        return Entry(line, {"keyword": value}, {})
    if not isinstance(value, dict):
        return Entry(line, {}, {}, "not a JSON object")
    names, values = list(value), list(value.values())
    fields = _fields_of(names)
    columns = {name: values[index] for index, name in _own_columns(names, fields).items()}
    return Entry(line, {field: values[index] for field, index in fields.items()}, columns)
