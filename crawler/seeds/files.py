"""A seed file as rows of named values."""

import json
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from saguru.crawler.seeds.headers import LEADING_FIELDS, fields_of, header_merit, names_a_list, names_things
from saguru.crawler.sources.delimited import HEADER_SEARCH_ROWS, FileRow
from saguru.crawler.sources.sheets import named_sheets, page_tables, text_rows
from saguru.extractors.base import Refused
from saguru.extractors.document import Document
from saguru.extractors.text import decode
from saguru.pipelines.archives import Zip, gunzipped, is_zip
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.sites import is_of_site

logger = logging.getLogger(__name__)

MAX_FILE_BYTES = 256 * 2**20
TITLE_ROWS = 8
STRAY_NULS = 2  # as a database leaves in a memo; a file with more is not text
_CODE_FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)  # around a table that was pasted from a chat
_SEPARATOR_LINE = re.compile(r'\A"?sep=."?(?=[\r\n])')  # for Excel
_BROKEN_CELL = re.compile(r'^"[^"\r\n]*(?:\r?\n[^"\r\n]*){1,3}"(?=\r?$)', re.MULTILINE)
# Business systems export a web page under the name .xls, and Excel opens it.
_PAGE = re.compile(r"\s*(?:<(?:[!?]|(?:html|head|body|meta|table|style|title|div|h\d|p)\b)|MIME-Version:)", re.I)


class SeedRow(NamedTuple):
    line: int
    fields: dict[str, Any]
    columns: dict[str, Any]  # the user's own
    problem: str | None = None
    part: str = ""  # where its lines are counted, in a file of several tables


class _Part(NamedTuple):
    """A sheet, a table of a page, or a file of a ZIP."""

    name: str
    fields: frozenset[str]  # that its header names; none for a bare list
    entries: Iterator[SeedRow]


def read_seed_rows(path: Path) -> Iterator[SeedRow]:
    """Of every part. Beside a table that has a header, a part without one like it is a cover, a note or a legend."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise CannotRun(f"The seed file {path} is over {MAX_FILE_BYTES // 2**20} MiB. Split it.")
        parts = [part for name, data in _files(path) for part in _parts(data, name)]
    except OSError as error:
        raise CannotRun(f"Cannot read the seed file {path}: {error.strerror}") from error
    except Refused as refusal:
        raise CannotRun(f"Cannot read the seed file {path}: {refusal}") from refusal
    headed = frozenset().union(*(part.fields for part in parts))
    needed = headed & (LEADING_FIELDS - {"hypernym"}) or headed & LEADING_FIELDS or headed
    for part in parts:
        if needed and needed.isdisjoint(part.fields):
            logger.warning("%s is left out: it has no column headed %s", part.name, " or ".join(sorted(needed)))
        else:
            for entry in (entry._replace(part=part.name if len(parts) > 1 else "") for entry in part.entries):
                if entry.columns.get("kind") != "entity" or "name" not in entry.columns:
                    yield entry
                elif entry.columns.get("change") != "gone":
                    yield _of_entity(entry)


def _of_entity(entry: SeedRow) -> SeedRow:
    """A row of a ``lists`` feed stands for its entity, not for the keyword and the page that it was found by."""
    columns, facts = entry.columns, entry.fields.get("attributes")
    fields = {name: entry.fields.get(name) for name in ("phone", "address")}
    if isinstance(facts, list):
        stated = [fact for fact in facts if isinstance(fact, dict)]
        places = fields_of([str(fact.get("attribute")) for fact in stated])
        fields = {name: stated[places[name]].get("value") for name in fields if name in places}
    link = str(columns.get("link") or "")
    is_near = link.startswith("file:") or is_of_site(link, f"https://{columns.get('site')}")
    fields |= {"keyword": columns["name"], "source" if is_near else "url": link}
    return entry._replace(fields=fields, columns=dict(takewhile(lambda column: column[0] != "name", columns.items())))


def _files(path: Path) -> Iterator[tuple[str, bytes]]:
    data = path.read_bytes()
    if not is_zip(file := BytesIO(data), path.name):
        yield str(path), gunzipped(data, MAX_FILE_BYTES)
        return
    archive = Zip(file)
    if sum(member.file_size for member in archive.members.values()) > MAX_FILE_BYTES:
        raise Refused(f"it unpacks to over {MAX_FILE_BYTES // 2**20} MiB")
    for name in archive.members:
        body = archive.read(name)
        if len(archive.members) > 1 and Document(body).format in ("PDF", "image"):
            logger.warning("%s#%s is left out: it is not text or a workbook", path, name)
        else:
            yield f"{path}#{name}", body


def _parts(data: bytes, name: str) -> Iterator[_Part]:
    kind = Document(data).format
    if kind == "workbook":
        yield from _tables(((f"{name}, sheet {title}", sheet) for title, sheet in named_sheets(data, name)))
        return
    text = _SEPARATOR_LINE.sub("", _CODE_FENCE.sub("", decode(data)))
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    if kind in ("PDF", "image") or text.count("\0") > STRAY_NULS:
        raise CannotRun(f"The seed file {name} is not text or a workbook. Save it as CSV (UTF-8) or .xlsx.")
    text = text.replace("\0", "")
    if _PAGE.match(text):
        tables = enumerate(page_tables(Document(data)), 1)
        if not (parts := list(_tables((f"{name}, table {number}", table) for number, table in tables))):
            raise CannotRun(f"The seed file {name} is HTML or XML with no table. Save it as CSV (UTF-8) or .xlsx.")
        yield from parts
    elif suffix in (".json", ".jsonl", ".ndjson", ".jl") or text.lstrip().startswith(("{", "[{", "[\n", "[\r", '["')):
        yield _Part(name, LEADING_FIELDS - {"hypernym"}, _from_json(text, name))
    else:
        yield from _tables([(name, text_rows(text, header_merit) or _headerless_rows(text, suffix))])


def _tables(tables: Iterable[tuple[str, Iterator[FileRow]]]) -> Iterator[_Part]:
    for name, table in tables:
        filled = (row for row in table if any(row.cells) or row.problem)
        if not (head := list(islice(filled, HEADER_SEARCH_ROWS))):
            continue
        if header := _header_among(head):
            below = chain(head[head.index(header) + 1 :], filled)
            yield _Part(name, frozenset(fields_of(header.cells)), _from_table(header, below))
        elif headings := _heading_rows(head):
            last = head[headings - 1]
            logger.warning("%s, line %d is taken for a heading: %s", name, last.line, "".join(last.cells))
            yield _Part(name, frozenset({"keyword"}), _from_list(chain(head[headings:], filled), name))
        else:
            yield _Part(name, frozenset(), _from_list(chain(head, filled), name))


def _header_among(head: list[FileRow]) -> FileRow | None:
    best = max(head, key=lambda row: header_merit(row.cells))
    if header_merit(best.cells):
        return best
    wide = [row for row in head if sum(map(bool, row.cells)) > 1]
    candidates = wide[:2] if len(wide) > len(head) / 2 else []
    return next((row for row in candidates if any(map(names_things, row.cells))), None)


def _heading_rows(head: list[FileRow]) -> int:
    """How many rows stand above a list of one column: its heading, and any title or remarks over that."""
    texts = ["".join(row.cells) for row in head[:-1][:TITLE_ROWS]]
    for number, text in reversed(list(enumerate(texts))):
        is_set_apart = 0 < number < 3 and head[number].line > head[number - 1].line + 1
        is_first = all(above.startswith(("#", "※")) or names_a_list(above) for above in texts[:number])
        if (is_first or is_set_apart) and (names_things(text) or names_a_list(text)):
            return number + 1
    return 0


def _from_table(header: FileRow, table: Iterator[FileRow]) -> Iterator[SeedRow]:
    fields = fields_of(header.cells)
    own = _own_columns(header.cells, fields)
    width = max(index for index, name in enumerate(header.cells) if name) + 1
    for line, cells, problem in table:
        if problem:
            yield SeedRow(line, {}, {}, problem)
        elif any(cells[len(header.cells) :]):
            problem = f"{len(cells)} values under {width} headers; quote a value that has a separator"
            yield SeedRow(line, {}, {}, problem)
        elif any(cells) and cells[:width] != header.cells[:width]:
            cells += [""] * (len(header.cells) - len(cells))
            columns = {name: cells[index] for index, name in own.items() if header.cells[index] or cells[index]}
            yield SeedRow(line, {field: cells[index] for field, index in fields.items()}, columns)


def _own_columns(names: Sequence[str], fields: dict[str, int]) -> dict[int, str]:
    own: dict[int, str] = {}
    for index, name in enumerate(names):
        if index not in fields.values():
            own[index] = name if name and name not in own.values() else f"{name or 'column'}_{index + 1}"
    return own


def _headerless_rows(text: str, suffix: str) -> Iterator[FileRow]:
    """With no header a line is one keyword, commas and all, unless the file is plainly a table."""
    # A cell with line breaks becomes one line, and empty lines keep the count.
    lines = _BROKEN_CELL.sub(lambda cell: " ".join(cell[0].split()) + "\n" * cell[0].count("\n"), text).splitlines()
    filled = [line for line in lines if line.strip(" \t,;")]
    for separator in "\t,;":
        split = sum(separator in line.strip(separator + " ") and not line.startswith('"') for line in filled)
        if split > len(filled) / 2 and (separator == "\t" or suffix != ".txt"):
            table = text_rows(text, lambda cells: sum(map(names_things, cells)) * (len(cells) > 1))
            return table or (FileRow(number, line.split(separator)) for number, line in enumerate(lines, 1))
    return (FileRow(number, [_unquoted(line.strip().strip(",;"))]) for number, line in enumerate(lines, 1))


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _from_list(table: Iterator[FileRow], path: str) -> Iterator[SeedRow]:
    filled = [(line, values) for line, cells, _ in table if (values := [c.strip() for c in cells if c.strip()])]
    if sum(len(values) > 1 for _, values in filled) > len(filled) / 2:
        raise CannotRun(
            f"{path} has several columns, but no header says which is the keyword."
            " Head that column keyword, キーワード, 会社名 or 店名."
        )
    for line, values in filled:
        if len(values) > 1:
            yield SeedRow(line, {}, {}, "several values in a list that has no header")
        else:
            yield SeedRow(line, {"url" if values[0].startswith(("http://", "https://")) else "keyword": values[0]}, {})


def _from_json(text: str, path: str) -> Iterator[SeedRow]:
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
            yield SeedRow(number, {}, {}, f"not valid JSON ({getattr(error, 'msg', 'nested too deeply')})")


def _from_object(line: int, value: Any) -> SeedRow:
    if isinstance(value, str):
        return SeedRow(line, {"keyword": value}, {})
    if not isinstance(value, dict):
        return SeedRow(line, {}, {}, "not a JSON object")
    names, values = list(value), list(value.values())
    fields = fields_of(names)
    columns = {name: values[index] for index, name in _own_columns(names, fields).items()}
    return SeedRow(line, {field: values[index] for field, index in fields.items()}, columns)
