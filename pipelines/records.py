"""A record is a finding as plain JSON values, with where it came from and its ids."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields, is_dataclass
from functools import cache
from itertools import groupby
from operator import attrgetter
from types import UnionType
from typing import Any, TypedDict, get_args

from saguru.extractors.base import Finding
from saguru.pipelines.seed import Seed, digest

Record = dict[str, Any]
_Run = tuple[Record, list[str], list[str], list[tuple[Any, ...]]]  # a template, names, those of lists, and rows
SCALARS = frozenset({str, int, float, bool, type(None)})


class Source(TypedDict):
    """The fields of a record that came from one page."""

    site: str
    url: str
    query: str | None
    rank: int | None
    fetched_at: str


class Identity(TypedDict):
    """The fields of every record."""

    keyword: str
    kind: str
    seed_number: int
    seed_id: str
    key: str
    id: str


ENVELOPE = frozenset({*Source.__annotations__, *Identity.__annotations__, "change", "previous"})


def is_record(item: object) -> bool:
    """One of ours, as against an item of the user's own spider."""
    return isinstance(item, dict) and "seed_id" in item and "kind" in item


def is_placeholder(item: object) -> bool:
    """The record of a seed that failed, which says so and must not take the place of what is known."""
    return isinstance(item, dict) and item.get("status") == "failed" and item.get("kind") == "profile"


class PackedRecords:
    """Records as rows of values, which are much cheaper to pickle than dicts. It is unpickled as the records."""

    def __init__(self, findings: Iterable[Finding], seed: Seed, source: Source | None = None) -> None:
        self.runs: list[_Run] = []
        occurrences: dict[str, int] = {}
        kind: Any
        for kind, run in groupby(findings, type):
            names, values_of, flat = _accessors(kind)
            origin, rows = "\x1f".join((kind.kind, seed.id, source["url"] if source else "")), []
            for finding in run:
                key = digest(origin, finding.about())
                occurrences[key] = count = occurrences.get(key, 0) + 1
                if count > 1:
                    key = digest(key, str(count))
                rows.append((key, digest(key, finding.content()), *values_of(finding)))
            self.runs.append((_template(kind, seed, source), ["key", "id", *names], flat, rows))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpacked, (self.runs,)


def _unpacked(runs: list[_Run]) -> list[Record]:
    records = []
    for template, names, flat, rows in runs:
        for row in rows:
            records.append(record := template.copy())
            record.update(zip(names, row))  # noqa: B905  # Its keyword would take a tenth of the time.
            for name in flat:
                record[name] = list(value) if type(value := record[name]) is tuple else value
    return records


def make_records(findings: Iterable[Finding], seed: Seed, source: Source | None = None) -> list[Record]:
    """The user's columns come first, then the keyword and the finding, so that spreadsheets read well."""
    return _unpacked(PackedRecords(findings, seed, source).runs)


def _template(kind: Any, seed: Seed, source: Source | None) -> Record:
    own = dict.fromkeys(_accessors(kind)[0])
    columns = {f"user_{name}" if name in own or name in ENVELOPE else name: v for name, v in seed.columns.items()}
    identity = {"kind": kind.kind, "seed_number": seed.number, "seed_id": seed.id, "key": "", "id": ""}
    return {**columns, "keyword": seed.keyword, **own, **(source or {}), **identity}


def plain(value: Any) -> Any:
    """A value as JSON has it."""
    if type(value) in SCALARS:
        return value
    if isinstance(value, (tuple, list)):
        return [entry if type(entry) in SCALARS else plain(entry) for entry in value]
    if isinstance(value, dict):
        return {name: plain(entry) for name, entry in value.items()}
    if is_dataclass(value):
        kind: type = type(value)
        return {name: plain(getattr(value, name)) for name in _accessors(kind)[0]}
    return value


@cache
def _accessors(kind: type) -> tuple[list[str], Callable[[Any], Sequence[Any]], list[str]]:
    """A dataclass's field names, a getter of their plain values, and the tuples of text that it leaves as tuples."""
    names = [field.name for field in fields(kind)]
    flat = [field.name for field in fields(kind) if field.type == tuple[str, ...]]
    if len(names) > 1 and all(field.name in flat or _is_scalar(field.type) for field in fields(kind)):
        return names, attrgetter(*names), flat
    return names, lambda finding: [plain(getattr(finding, name)) for name in names], []


def _is_scalar(annotation: Any) -> bool:
    return all(map(_is_scalar, get_args(annotation))) if isinstance(annotation, UnionType) else annotation in SCALARS
