"""A page's links, and which of them promise more about the keyword."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote, urldefrag, urlsplit

from saguru.extractors.document import Document
from saguru.extractors.names import Name
from saguru.extractors.text import fold, squash
from saguru.models.wordlists import words

MAX_LINKS = 2000
MAX_LINK_TEXT = 100
_NEXT_BY_COUNT = re.compile(r"(?:次の|next)\d+(?:件|reviews|results)?")
_WORKBOOK = re.compile(r"\.(?:(?:xls[xmb]?|ods|csv|tsv)(?:\.gz)?|zip)$", re.IGNORECASE)
_WORKBOOK_TEXT = re.compile(r"excel|エクセル|\bxlsx?\b|\bcsv\b")


class Link(NamedTuple):
    url: str
    text: str


def links_of(document: Document) -> list[Link]:
    """The links that a robot may follow, without their fragments."""
    links: dict[Link, None] = {}
    for anchor in document.tree.iter("a", "area"):
        target = anchor.get("href")
        url = target and document.absolute(target)
        if not url or not url.startswith(("http:", "https:", "file:")) or "nofollow" in anchor.get("rel", ""):
            continue
        text = " ".join(anchor.xpath(".//text() | descendant-or-self::*/@alt")).strip()
        text = text or anchor.get("aria-label") or anchor.get("title", "")
        links[Link(urldefrag(url).url, " ".join(text.split())[:MAX_LINK_TEXT])] = None
        if len(links) == MAX_LINKS:
            break
    return list(links)


def hinted(links: Iterable[Link], topic: str) -> list[Link]:
    """Links whose text, or else whose last path segment, has one of a topic's hints; best first."""
    hints = [fold(hint) for hint in words(f"crawl/links_{topic}")]
    ranked = []
    for link in links:
        text = fold(link.text)
        segment = unquote(urlsplit(link.url).path).rstrip("/").rpartition("/")[2].lower()
        places = [(0, place) for place, hint in enumerate(hints) if hint in text]
        places += [(1, place) for place, hint in enumerate(hints) if segment.startswith(hint)]
        if places:
            ranked.append((min(places), link))
    return [link for _, link in sorted(ranked, key=lambda pair: pair[0])]


def named(links: Iterable[Link], keyword: str) -> list[Link]:
    """Links that bear the keyword, as from a list to the entity's own page."""
    name = Name(keyword)
    return [link for link in links if keyword and name.found_in(link.text)]


def next_pages(links: Iterable[Link]) -> list[Link]:
    texts = set(map(squash, words("crawl/links_next")))
    return [link for link in links if (text := squash(link.text)) in texts or _NEXT_BY_COUNT.fullmatch(text)]


def pdfs(links: Iterable[Link]) -> list[Link]:
    return [link for link in links if urlsplit(link.url).path.lower().endswith(".pdf") or "pdf" in fold(link.text)]


def workbooks(links: Iterable[Link]) -> list[Link]:
    """Links to workbooks and CSV files, bare or packed."""
    return [
        link for link in links if _WORKBOOK.search(urlsplit(link.url).path) or _WORKBOOK_TEXT.search(fold(link.text))
    ]
