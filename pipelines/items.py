"""What travels through the pipelines. Spiders yield ``Page`` and ``Post``; feeds receive records."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from email.message import Message
from typing import TYPE_CHECKING, Any, Self

from saguru.extractors.links import Link
from saguru.pipelines.records import Record
from saguru.pipelines.seed import Seed

if TYPE_CHECKING:
    from scrapy.http import Response

    from saguru.extractors.document import Document
    from saguru.extractors.keygraph.stream import Timed

# For a page of a seed that the ledger tracks: the account's number, and the page's number in it.
Ticket = tuple[int, int]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True, slots=True, kw_only=True)
class Page:
    """A document to extract from: a web page or a workbook."""

    url: str
    body: bytes = field(repr=False)
    encoding: str | None = None  # the HTTP header's charset
    seed: Seed = field(default_factory=Seed)
    extract: Sequence[str] = ()  # extractors by name; none means those that are relevant
    options: Mapping[str, str] = field(default_factory=dict)
    query: str | None = None
    rank: int | None = None
    fetched_at: str = field(default_factory=now)
    wants_links: bool = False
    is_partial: bool = False  # One of its frames, or what its scripts asked for, could not be had.
    may_be_rendered: bool = False  # If it is a shell, its reading does not count: it will come again.
    ticket: Ticket | None = None

    @classmethod
    def from_response(
        cls,
        response: "Response",
        *,
        keyword: str = "",
        hypernym: str = "",
        attributes: Sequence[str] = (),
        extract: Sequence[str] = (),
        columns: Mapping[str, Any] | None = None,
        **options: str,
    ) -> Self:
        """``columns`` come through to the records; ``options`` are the extractors' own, such as ``taste``."""
        seed = Seed(keyword=keyword, hypernym=hypernym, attributes=split_list(attributes), columns=columns or {})
        encoding = declared_encoding(response)
        return cls(
            url=response.url,
            body=response.body,
            encoding=encoding,
            seed=seed,
            extract=split_list(extract),
            options=options,
        )

    @classmethod
    def from_document(cls, document: "Document", **fields: Any) -> Self:
        if isinstance(document.body, str):
            return cls(url=document.url, body=document.body.encode(errors="replace"), encoding="utf-8", **fields)
        return cls(url=document.url, body=document.body, encoding=document.encoding, **fields)

    def with_defaults(self, options: Mapping[str, str]) -> Self:
        return replace(self, options={**options, **self.options}) if options else self


def split_list(value: Any) -> tuple[str, ...]:
    """Words as a list, or as people type one.

    >>> split_list("住所、電話, 住所"), split_list(None)
    (('住所', '電話'), ())
    """
    is_list = isinstance(value, Iterable) and not isinstance(value, str)
    entries = map(str, value) if is_list else re.split(r"[,，、;；|\n]", str(value or ""))
    return tuple(dict.fromkeys(filter(None, map(str.strip, entries))))


def declared_encoding(response: "Response") -> str | None:
    """The charset that the server named. ``response.encoding`` would be a guess, and a worse one than the parser's."""
    if "playwright" in response.flags:  # A browser has decoded the page; its <meta> still names the old charset.
        return getattr(response, "encoding", None)
    return charset_of((response.headers.get("Content-Type") or b"").decode("latin-1"))


def charset_of(content_type: str) -> str | None:
    header = Message()
    header["Content-Type"] = content_type
    return header.get_content_charset() or None


@dataclass(frozen=True, slots=True, kw_only=True)
class Post:
    """A short text. Its time is a datetime, seconds since the epoch, or any usual spelling of either."""

    time: date | float | str | None = None  # Posts without one are summed up together, at the end.
    text: str


@dataclass(slots=True, kw_only=True)
class Posts:
    """Posts that pass through Scrapy together, since its cost is per item."""

    timed: "list[Timed]" = field(default_factory=list, repr=False)
    untimed: list[str] = field(default_factory=list, repr=False)
    ordered: bool = True  # False for a pipe, which may hold a file in any order
    until: float | None = None  # no post from before this time is still to come
    position: Any = field(default=None, repr=False)  # the place after these posts, of a source that can go on from one


@dataclass(slots=True, kw_only=True)
class Reading:
    """What one page gave."""

    url: str
    ticket: Ticket | None
    records: list[Record] = field(default_factory=list, repr=False)
    reasons: list[str] = field(default_factory=list)  # why extractors gave nothing
    problem: str | None = None  # why the page could not be read, with the details
    fingerprint: str = ""  # the same for the same page under another URL
    mentions_keyword: bool = False
    is_shell: bool = False  # Scripts have yet to write it.
    is_conclusive: bool = False  # What it lacks has gone, as against being hidden by a fault or a stand-in page.
    links: list[Link] = field(default_factory=list, repr=False)
    members: "list[Reading]" = field(default_factory=list, repr=False)  # of a ZIP

    @property
    def documents(self) -> "list[Reading]":
        return self.members or [self]


@dataclass(frozen=True, slots=True)
class Milestone:
    """A seed's pages so far have all been read. After the last one the seed is complete."""

    account: int
    last: bool


@dataclass(slots=True)
class Batch:
    """Records that pass our own stages together, since Scrapy's cost is per item."""

    records: list[Record] = field(repr=False)
    account: int | None = None
    last: bool = False
    checkpoint: tuple[str, bytes] | None = field(default=None, repr=False)  # name and state, stored with the records
