"""A page and a schema in, a filled object out: a profile fills an object, and a listing fills a list of them."""

import asyncio
import warnings
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from saguru.api.conversion import converted
from saguru.api.running import crawl, crawl_async, why_missing
from saguru.api.schema_fields import Shape, Wanted, listed_shape, read_schema
from saguru.extractors.attributes.labels import canonical_attribute
from saguru.extractors.base import Refused
from saguru.extractors.profiles.building import build_profile
from saguru.extractors.profiles.findings import source_pages
from saguru.extractors.profiles.subjects import name_of_subject
from saguru.extractors.text import squash
from saguru.pipelines.direct import Source, is_url, named_file, open_document
from saguru.pipelines.items import Page
from saguru.pipelines.reading import read
from saguru.pipelines.records import Record, plain
from saguru.pipelines.registry import EXTRACTORS, HELPERS
from saguru.pipelines.seed import Seed

_NAMES = frozenset({"name", "title", "タイトル"})
_LINKS = frozenset({"link", "url", "href", "リンク"})
_TEXTS = frozenset({"text", "description", "summary", "説明"})
_CURRENCIES = frozenset({"currency", "pricecurrency", "通貨"})
_SEED_ARGUMENTS = ("keyword", "hypernym")
_OPTIONS = ("method", "attributes_model")
_OF_A_CRAWL = ("settings", "follow", "render", "opinions")


class Evidence(NamedTuple):
    """Where a field's value came from."""

    text: str  # as the page wrote it
    label: str
    url: str
    xpath: str | None


class _Stated(NamedTuple):
    evidence: Evidence
    normalized: dict[str, Any] | None = None


class _Job(NamedTuple):
    spider: str
    arguments: dict[str, Any]


def extract(source: Source, schema: Any, *, evidence: bool = False, **arguments: Any) -> Any:
    """The schema filled from a URL, a file or HTML. With ``evidence``, a pair: that, and where each value came from.

    Further arguments are the spider's, such as ``keyword``, ``hypernym``, ``follow`` and ``settings``.
    """
    wanted = read_schema(schema)
    answers = [
        crawl(job.spider, source=source, **job.arguments) if _is_place(source) else _read(source, job)
        for job in _jobs(wanted, arguments)
    ]
    return _result(wanted, answers, evidence)


async def extract_async(source: Source, schema: Any, *, evidence: bool = False, **arguments: Any) -> Any:
    """As ``extract``, while the loop goes on."""
    wanted = read_schema(schema)
    answers = [
        await crawl_async(job.spider, source=source, **job.arguments)
        if _is_place(source)
        else await asyncio.to_thread(_read, source, job)
        for job in _jobs(wanted, arguments)
    ]
    return _result(wanted, answers, evidence)


def _is_place(source: Source) -> bool:
    if path := named_file(source):
        path.stat()  # A missing file is the caller's FileNotFoundError.
    return bool(path) or is_url(source)


def _jobs(wanted: Any, arguments: Mapping[str, Any]) -> Iterator[_Job]:
    """In the order in which ``_filled`` uses their answers."""
    if shape := listed_shape(wanted):  # A column that every entry lacks would have each entry's own page read.
        known = _NAMES | _LINKS | _TEXTS | _CURRENCIES
        words = [_best_label(field) for field in shape.leaves() if known.isdisjoint(_meanings(field))]
        yield _Job("lists", {**arguments, "attributes": words})
        return
    if words := [label for field in wanted.leaves() for label in field.labels]:
        words += ["price"] * any(squash(word) in _CURRENCIES for word in words)
        yield _Job("profiles", {"opinions": "no", **arguments, "attributes": words})
    for field in wanted.fields:
        if listed_shape(field.type):
            yield from _jobs(field.type, {"hypernym": field.labels[0], **arguments, "keyword": None})


def _best_label(field: Wanted) -> str:
    return next((label for label in field.labels if not label.isascii()), field.labels[0])


def _meanings(field: Wanted) -> set[str]:
    return {squash(canonical_attribute(label)) for label in field.labels} | set(map(squash, field.labels))


def _read(source: Source, job: _Job) -> list[Record]:
    """A page in hand needs no crawl."""
    document, given = open_document(source), {name: one for name, one in job.arguments.items() if one is not None}
    facts = {name: given.pop(name, "") for name in _SEED_ARGUMENTS}
    seed = Seed(**facts, attributes=tuple(dict.fromkeys(given.pop("attributes"))))
    for name in given.keys() - {*_OPTIONS, *_OF_A_CRAWL}:
        raise TypeError(
            f"unknown argument {name!r} for a page in hand; there are {', '.join(_SEED_ARGUMENTS + _OPTIONS)}"
        )
    options = {name: str(value) for name, value in given.items() if name in _OPTIONS} | {"unlabelled": "yes"}
    names = ("lists",) if job.spider == "lists" else ("attributes", "products", "identity")
    page = Page.from_document(document, seed=seed, extract=names, options=options)
    reading = read(page, [(EXTRACTORS | HELPERS)[name] for name in names])
    if reading.problem and not reading.records:
        raise Refused(reading.problem)
    if reading.problem:
        warnings.warn(f"Not all was read: {reading.problem}", RuntimeWarning, stacklevel=4)
    if job.spider == "lists":
        return reading.records
    pages = source_pages(reading.records)
    return [plain(build_profile(seed.subject({}), pages)) | {"keyword": seed.keyword or name_of_subject(pages)}]


def _result(wanted: Any, answers: list[list[Record]], evidence: bool) -> Any:
    for records in answers:
        summary = getattr(records, "summary", {})
        if summary.get("exit_code") == 0 and (reason := why_missing(summary)):
            warnings.warn(f"Nothing was found: {reason}", RuntimeWarning, stacklevel=3)
    filled = _filled(wanted, iter(answers))
    return filled if evidence else filled[0]


def _filled(wanted: Any, answers: Iterator[list[Record]]) -> tuple[Any, Any]:
    if shape := listed_shape(wanted):
        rows = [_object(shape, _of_entity(record, shape), iter(())) for record in next(answers, ())]
        return [row[0] for row in rows], [row[1] for row in rows]
    profiles = next(answers) if any(wanted.leaves()) else []
    if len(profiles) > 1:
        raise ValueError(f"the source has {len(profiles)} subjects; give a keyword, or use saguru.crawl('profiles', …)")
    return _object(wanted, _of_profile(profiles[0]) if profiles else {}, answers)


def _of_profile(record: Record) -> dict[str, _Stated]:
    stated = {}
    for fact in record["attributes"]:
        for value in fact["values"][:1]:
            said = value["sources"][0]
            evidence = Evidence(value["value"], said["attribute"], said["url"], said["xpath"])
            stated[squash(fact["attribute"])] = _Stated(evidence, value["normalized"])
    if record["keyword"] and record["status"] == "found":
        url = next((one.evidence.url for one in stated.values()), "")
        stated.setdefault("name", _Stated(Evidence(record["keyword"], "", url, None)))
        if url:
            stated.setdefault("url", _Stated(Evidence(url, "", url, None)))
    return stated


def _of_entity(record: Record, shape: Shape) -> dict[str, _Stated]:
    def told(text: str, label: str = "", normalized: dict[str, Any] | None = None) -> _Stated:
        return _Stated(Evidence(text, label, record["url"], record["xpath"]), normalized)

    stated = {
        name: told(one["value"], one["attribute"], one["normalized"])
        for one in reversed(record["attributes"])
        if one["value"]
        for name in (squash(canonical_attribute(one["attribute"])), squash(one["attribute"]))
    }
    for names, text in ((_NAMES, record["name"]), (_LINKS, record["link"]), (_TEXTS, record["text"])):
        stated = dict.fromkeys(names, told(text)) | stated if text else stated
    return stated


def _object(shape: Shape, stated: dict[str, _Stated], answers: Iterator[list[Record]]) -> tuple[Any, dict[str, Any]]:
    values: dict[str, Any] = {}
    grounds: dict[str, Any] = {}
    for field in shape.fields:
        if isinstance(field.type, Shape):
            values[field.name], grounds[field.name] = _object(field.type, stated, iter(()))
        elif listed_shape(field.type):
            values[field.name], grounds[field.name] = _filled(field.type, answers)
        else:
            values[field.name], grounds[field.name] = next(_values(field, stated), (None, None))
            if shape.build is dict and hasattr(values[field.name], "isoformat"):  # JSON has no dates.
                values[field.name] = values[field.name].isoformat()
    return shape.build(values), grounds


def _values(field: Wanted, stated: dict[str, _Stated]) -> Iterator[tuple[Any, Evidence]]:
    meanings = _meanings(field)
    for name in (*map(squash, field.labels), *sorted(meanings), *["name"] * (not meanings.isdisjoint(_NAMES))):
        if (one := stated.get(name)) and (
            value := converted(one.evidence.text, one.normalized, field.type)
        ) is not None:
            yield value, one.evidence
    for price in (stated.get("price"),) if not meanings.isdisjoint(_CURRENCIES) else ():
        if price and price.normalized and price.normalized["type"] == "money":
            yield converted(price.normalized["unit"] or "", None, field.type) or None, price.evidence
