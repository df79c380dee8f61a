"""An extractor of what tells a page's entity from others of its name, and of the page's place in its site."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from urllib.parse import unquote, urlsplit

from saguru.extractors.base import Subject
from saguru.extractors.document import Document
from saguru.extractors.names import Name
from saguru.extractors.page.about import About, lies_under
from saguru.extractors.profiles.findings import Identity
from saguru.extractors.profiles.naming import NOTICE_WORDS, subject_of
from saguru.extractors.text import fold, squash
from saguru.extractors.values import find_phones
from saguru.extractors.values.addresses import BRANCH, HEAD_OFFICE, towns_in
from saguru.models.wordlists import rows, whole_words

ACCOMPANIES = True
MAX_CLUES = 30
MAX_HEADING = 24
_OF_OPENING = re.compile(r"\d ?(?:[:時]|[ap]m)|休|曜|closed")
_INDEX = re.compile(r"(?:index|default|home|top)\.\w+$")
_NO_BRANCH = re.compile("一覧|(?:[おの当来商開閉売門理茶務]|^)店$")


def relevant(document: Document, subject: Subject) -> bool:
    return bool(subject.keyword)


def extract(document: Document, subject: Subject) -> list[Identity]:
    about, name = document.page.about, Name(subject.keyword)
    number = squash(subject.corporate_number)
    on_given_site = any(lies_under(url, subject.url) for url in (document.url, document.canonical_url) if url)
    is_saved = document.url.startswith("file:")
    section = _section(document, subject)
    identity = Identity(
        phones=tuple(find_phones(document.text)[:MAX_CLUES]),
        towns=tuple(towns_in(document.text)[:MAX_CLUES]),
        has_corporate_number=bool(number) and number in re.sub("[ -]", "", fold(document.text)),
        on_given_site=on_given_site,
        # A directory puts the name in its title too, but not in its own name or its copyright.
        on_own_site=on_given_site or not subject.keyword or any(map(name.found_in, [about.site_name, *about.notices])),
        section=section,
        is_titled=any(map(name.equals, about.title)),
        is_japanese=document.is_japanese,
        publisher=_publisher(about, section) if is_saved else "",
        linked_files=_linked_files(document) if is_saved else (),
        facilities=tuple(islice(_facility_lines(document, subject, is_top=section == "top"), MAX_CLUES)),
        subject="" if subject.keyword else subject_of(about, is_home=bool(document.url) and section == "top"),
    )
    return [identity]


def _section(document: Document, subject: Subject) -> str:
    path = _path(document.url)
    if document.url.startswith("file:"):  # The folders are the user's.
        path = _path(document.canonical_url) if document.canonical_url else path.rpartition("/")[2]
    elif lies_under(document.url, subject.url):
        path = path.removeprefix(_path(subject.url).rpartition("/")[0])
    if not _INDEX.sub("", path).strip("/") and not urlsplit(document.url).query:
        return "top"
    name = Name(subject.keyword)
    parts = ("".join(name.around(part) or (part,)).strip() for part in document.page.about.title)
    title = fold(next(filter(squash, parts), ""))
    found = (section for text in (path, title) for section, words in _sections() if words.search(text))
    section = next(found, "")
    is_no_branch = HEAD_OFFICE.search(title) or _NO_BRANCH.search(title) or BRANCH.search(subject.keyword)
    return "" if section == "branch" and is_no_branch else section


def _facility_lines(document: Document, subject: Subject, *, is_top: bool) -> Iterator[tuple[str, str]]:
    """The lines on opening times under a heading such as an inn's 大浴場, each with the part that the heading names."""
    page, name, hypernym = document.page, Name(subject.keyword), fold(subject.hypernym)
    text = "\n".join([hypernym, *page.folded])
    if not (parts := next((parts for place, parts in _facilities() if place.search(text)), None)):
        return
    for line, folded, region, over in zip(page.lines, page.folded, page.regions, page.heading_over, strict=False):
        if region == "main" and _OF_OPENING.search(folded):
            headings = [*(one.text for one in (over.path()[:2] if over else ())), *page.about.title[: not is_top]]
            short = (fold(one) for one in headings if len(one) <= MAX_HEADING and not name.found_in(one))
            if (part := next(filter(None, map(parts.search, short)), None)) and part[0] not in hypernym:
                yield line.text, part[0]


@cache
def _facilities() -> list[tuple[re.Pattern[str], re.Pattern[str]]]:
    table = rows("profiles/facilities")
    return [(re.compile(whole_words(place.split(","))), re.compile(whole_words(parts))) for place, *parts in table]


def _path(url: str) -> str:
    return fold(unquote(re.sub(r"^(?:\w+://)?[^/]*|[?#].*", "", url)))


@cache
def _sections() -> list[tuple[str, re.Pattern[str]]]:
    return [(section, re.compile(whole_words(words))) for section, *words in rows("profiles/sections")]


def _publisher(about: About, section: str) -> str:
    titles = about.title[-1:] if len(about.title) > 1 or section == "top" else []
    notices = (NOTICE_WORDS.sub("", fold(notice)) for notice in about.notices)
    return next(filter(None, map(squash, [*notices, about.site_name, *titles])), "")


def _linked_files(document: Document) -> tuple[str, ...]:
    urls = (document.absolute(link.get("href", "").partition("#")[0]) for link in document.tree.iter("a"))
    return tuple(dict.fromkeys(url for url in urls if url and url.startswith("file:")))[:MAX_CLUES]
