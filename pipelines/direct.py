"""The extractors as plain functions, for scripts and notebooks. Nothing here imports Scrapy."""

import json
import os
import re
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

from saguru.extractors.base import PartlyRead, Refused, Rejected, Subject
from saguru.extractors.document import Document
from saguru.pipelines.archives import members_of
from saguru.pipelines.items import declared_encoding, split_list
from saguru.pipelines.reading import admit
from saguru.pipelines.records import plain
from saguru.pipelines.registry import EXTRACTORS, check_options, findings_of, load_extractor

if TYPE_CHECKING:
    from scrapy.http import Response

    from saguru.extractors.attributes.findings import Attribute
    from saguru.extractors.lists.findings import Entity
    from saguru.extractors.opinions.findings import Opinion
    from saguru.extractors.recipes.findings import Recipe
    from saguru.extractors.reputation.findings import Review

Source: TypeAlias = "bytes | str | os.PathLike[str] | Response"
T = TypeVar("T")

MAX_PATH = 4096
_URL = re.compile(r"\s*https?://\S+\s*", re.IGNORECASE)
_FORMATS = "[sxm]?html?|mht|txt|text|md|[ct]sv|jsonl?|ndjson|xls[xmb]?|ods|pdf|zip|gz|warc|php|aspx?|xml|docx?"
# With a space or a web or mail address in it, only a known format makes a file's name of it.
_FILE_NAME = re.compile(rf"(?!.*://).*\.(?i:{_FORMATS})|[^\s@:：。、]+\.(?:[a-z][a-z0-9]{{0,4}}|[A-Z]{{2,4}})")


class Findings(list[T]):
    """A list of frozen dataclasses. If it is empty, ``reason`` says why. ``unread`` names a PDF's skipped pages."""

    def __init__(self, findings: Iterable[T] = (), reason: str | None = None, unread: str | None = None) -> None:
        super().__init__(findings)
        self.reason = reason
        self.unread = unread

    def to_dicts(self) -> list[dict[str, Any]]:
        return cast("list[dict[str, Any]]", plain(self))

    def to_json(self, **options: Any) -> str:
        """The options are those of ``json.dumps``."""
        return json.dumps(self.to_dicts(), **{"ensure_ascii": False, **options})


def attributes(
    source: Source, *, keyword: str = "", hypernym: str = "", attributes: Sequence[str] = (), **options: Any
) -> "Findings[Attribute]":
    """An entity's attributes, or those of the page's own subject. Options: ``method``, ``attributes_model``."""
    chosen = _checked(options, ("method", "attributes_model"))
    subject = Subject(keyword=keyword, hypernym=hypernym, attributes=split_list(attributes), options=chosen)
    return _extract("attributes", source, subject)


def reputation(source: Source, *, keyword: str = "", **options: Any) -> "Findings[Review]":
    """What a page's writers say of the keyword. Options: ``since``, ``opinions``, ``method`` and the two models."""
    allowed = ("since", "opinions", "method", "reputation_model", "polarity_model")
    return _extract("reputation", source, Subject(keyword=keyword, options=_checked(options, allowed)))


def opinions(text: str) -> "Findings[Opinion]":
    """Each thing that one review's text judges, in its order."""
    from saguru.extractors.opinions import opinions

    return Findings(found := opinions(text), None if found else "nothing is judged")


def recipes(source: Source, *, keyword: str = "", **options: Any) -> "Findings[Recipe]":
    """A page's recipes. Options: ``taste``, ``method``, ``taste_model``, ``title_model``."""
    allowed = ("taste", "method", "taste_model", "title_model")
    return _extract("recipes", source, Subject(keyword=keyword, options=_checked(options, allowed)))


def tables(source: Source, *, keyword: str = "", **options: Any) -> "Findings[Any]":
    """Each data cell of a workbook, PDF, CSV file or page. Options: ``sheets``, ``pages``, ``method``."""
    return _extract(
        "tables", source, Subject(keyword=keyword, options=_checked(options, ("sheets", "pages", "method")))
    )


def lists(
    source: Source, *, keyword: str = "", hypernym: str = "", attributes: Sequence[str] = ()
) -> "Findings[Entity]":
    """The entries of a page's main list, or of its list of the hypernym. A keyword is their place or topic."""
    return _extract("lists", source, Subject(keyword=keyword, hypernym=hypernym, attributes=split_list(attributes)))


def _checked(options: dict[str, Any], allowed: Sequence[str]) -> dict[str, str]:
    for name in options.keys() - set(allowed):
        raise TypeError(f"unknown option {name!r}; there are {', '.join(allowed)}")
    return {
        name: ",".join(v) if isinstance(v, list | tuple) else str(v) for name, v in options.items() if v is not None
    }


def _extract(name: str, source: Source, subject: Subject) -> Findings[Any]:
    whole, extractor = open_document(source), load_extractor(EXTRACTORS[name])
    check_options([EXTRACTORS[name]], subject.options)
    findings: list[Any] = []
    reason = None
    unread = []
    for member in members_of(whole.body, whole.url):
        document = Document(member.read(), member.url, whole.encoding)
        try:
            admit(document, [extractor])
            findings += findings_of(extractor, document, subject)
        except PartlyRead as fault:
            document.unread = str(fault)
        except Refused:
            raise
        except Rejected as rejection:
            reason = reason or str(rejection)
        if document.unread:
            unread.append(f"{member.url}: {document.unread}" if member.url else document.unread)
            warnings.warn(unread[-1], stacklevel=3)
    return Findings(findings, None if findings else reason or next(iter(unread), None), "\n".join(unread) or None)


def open_document(source: Source) -> Document:
    if is_url(source):
        raise ValueError("this function downloads nothing: give it the page, or use saguru.crawl or saguru.extract")
    if path := named_file(source):
        return Document(path.read_bytes(), path.as_uri())
    if isinstance(source, bytes | str):
        return Document(source)
    response = cast("Response", source)
    return Document(response.body, response.url, declared_encoding(response))


def is_url(source: Source) -> bool:
    return isinstance(source, str) and bool(_URL.fullmatch(source))


def named_file(source: object) -> Path | None:
    """A string is a path if there is such a file, or if it ends like a file's name.

    >>> [bool(named_file(text)) for text in ("no such/page.html", "とても良い。", "Great.Thanks", "At www.aoba.jp")]
    [True, False, False, False]
    """
    if isinstance(source, str):
        if len(source) > MAX_PATH or {"<", "\n", "\0"} & set(source):
            return None
        path = os.path.expanduser(source)  # noqa: PTH111 - Path raises for a ~ that is no user's.
        is_folder = os.path.isdir(path) and source.strip(".") != ""  # noqa: PTH112
        return Path(path).absolute() if os.path.isfile(path) or is_folder or _FILE_NAME.fullmatch(path) else None  # noqa: PTH113
    return Path(source).expanduser().absolute() if isinstance(source, os.PathLike) else None
