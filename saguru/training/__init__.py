"""One module for each model that ``saguru train`` makes. Here is what they share: reading a file of examples."""

import io
import json
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from saguru.crawler.sources.sheets import text_rows, workbook_sheets
from saguru.extractors.document import Document
from saguru.extractors.text import decode, squash

Records = Iterator[tuple[str, dict[str, Any]]]  # each with its place, for messages


def read_records(path: Path, columns: Sequence[str] = (), field: Callable[[str], str] = squash) -> Records:
    """The rows of a CSV or XLSX table whose header has these columns, or the objects of a JSON or JSON Lines file.

    ``field`` gives the usual name of a column or key. Raises ValueError with the place of a fault.
    """

    def is_header(cells: Sequence[str]) -> bool:
        return set(columns) <= set(map(field, cells)) and sum(map(bool, cells)) > 1

    data = path.read_bytes()
    if Document(data).format == "workbook":
        rows = next(workbook_sheets(data, str(path)), None)
    elif not (text := decode(data)).strip():
        raise ValueError(f"{path} is empty, or is not text")
    elif path.suffix.lower() in (".json", ".jsonl", ".ndjson") or text.lstrip().startswith("{"):
        yield from _objects(path, text, field)
        return
    else:
        rows = text_rows(text, is_header)
    header = next((row for row in rows or () if is_header(row.cells)), None)
    if rows is None or header is None:
        raise ValueError(f"{path} needs a header row that names {', '.join(columns)}")
    for row in rows:
        place = f"{path}, line {row.line}"
        if row.problem or any(row.cells[len(header.cells) :]):
            raise ValueError(f"{place}: {row.problem or 'more cells than the header has; put text in quotes'}")
        if any(row.cells) and row.cells != header.cells:
            yield place, dict(zip_longest(map(field, header.cells), row.cells, fillvalue=""))


def _objects(path: Path, text: str, field: Callable[[str], str]) -> Records:
    is_array = text.lstrip().startswith("[")
    try:
        entries = json.loads(text) if is_array else io.StringIO(text, newline=None)
    except ValueError as error:
        raise ValueError(f"{path} is not JSON: {error}") from error
    for number, entry in enumerate(entries, 1):
        place = f"{path}, {'entry' if is_array else 'line'} {number}"
        try:
            if is_array or entry.strip():
                record: Any = entry if is_array else json.loads(entry)
                yield place, {field(name): value for name, value in record.items()}
        except (ValueError, AttributeError) as error:
            raise ValueError(f"{place}: not a JSON object") from error
