"""Which page of an entity's own site to open next, going by what its sheet still lacks."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from saguru.extractors.attributes.labels import canonical_attribute
from saguru.extractors.base import Subject
from saguru.extractors.links import Link
from saguru.extractors.page.about import lies_under
from saguru.extractors.profiles.building import choose_pages
from saguru.extractors.profiles.embedded import Record
from saguru.extractors.profiles.facts import unsettled
from saguru.extractors.profiles.findings import SourcePage, source_pages
from saguru.extractors.profiles.ranking import main_pages_first
from saguru.extractors.text import fold
from saguru.models.wordlists import rows, whole_words, words

USUAL_FACTS = ("address", "phone", "hours", "closed", "representative", "founded", "business")
COMPANY_PAGES = 2  # the first kinds in the list of links
MAX_LABEL = 30  # A longer link is a headline.
_NO_PAGE = re.compile(r"\.(?!(?:[sx]?html?|php|aspx?|jsp|cgi|cfm|do)$)[a-z]\w{1,3}$")
_PAGE_ENDING = re.compile(r"(?:/(?:index|default))?\.\w+$")
_ASIDE = re.compile(
    r"/(?:news|blog|topics|columns?|posts?|press|events?|works|cases?|tags?|category|recruit\w*|careers?|jobs?|\d{4})/"
)
_ENGLISH = re.compile(r"[/_-](?:en|eng|english)[/.]")
_WAY_IN = re.compile(r"サイトマップ|site.?map|^(?:enter|入り?口|日本語|japanese|こちら|詳しく|詳細|more)")


class _Kind(NamedTuple):
    most: int
    promises: frozenset[str] | None  # None for anything
    words: re.Pattern[str]


# On a site that shows no way to its company page: links that do not say where they lead, such as bare pictures.
_GUESS = _Kind(3, None, re.compile(""))


class _Stop(NamedTuple):
    """A link, as far as it tells what it leads to."""

    is_far: bool  # outside the seed's folder, in another language, or among news and jobs
    kind: int
    by_path: bool
    depth: int
    order: int
    url: str


class Guide:
    """Is shown the links of each page that is read, and names one page at a time."""

    def __init__(self, subject: Subject, home: str) -> None:
        """``home`` is where the seed's URL led."""
        self._subject = subject
        self._homes = (subject.url, home)
        self._words = subject.attributes or USUAL_FACTS
        named = [
            _Kind(1, frozenset([canonical_attribute(word)]), re.compile(whole_words([fold(word)])))
            for word in subject.attributes
            if fold(word).strip("^$ ")
        ]
        # With no attribute named, the whole profile is wanted.
        extra = named or [_Kind(2, None, re.compile(whole_words(words("crawl/links_reputation"))))]
        self._kinds = [*_kinds()[:COMPANY_PAGES], *extra, *_kinds()[COMPANY_PAGES:], _GUESS]
        self._stops: list[_Stop] = []
        self._opened: Counter[int] = Counter()
        self._links: set[Link] = set()
        self._described: set[str] = set()  # URLs whose links say what they are
        self._pages: list[SourcePage] = []
        self._blank, self._unsure = unsettled(self._words, [], subject)

    def note_records(self, records: list[Record]) -> None:
        self._pages += source_pages(records)
        chosen = main_pages_first(choose_pages(self._subject, self._pages).pages)
        self._blank, self._unsure = unsettled(self._words, chosen, self._subject)

    def note_links(self, links: Iterable[Link]) -> None:
        for link in links:
            if link not in self._links:
                self._links.add(link)
                if link.text and not _WAY_IN.search(fold(link.text)):
                    self._described.add(link.url)
                self._stops += self._stops_of(link)

    @property
    def is_lost(self) -> bool:
        """Whether something is lacking, and no link has looked like the way to the company page."""
        has_way = any(stop.kind < COMPANY_PAGES and not stop.is_far for stop in self._stops)
        return bool(self._blank) and not has_way

    def next_url(self, is_new: Callable[[str], bool]) -> str | None:
        """``is_new`` is asked of one URL after another, until it says yes."""
        is_lost = self.is_lost
        worthwhile = (stop for stop in self._stops if self._is_worthwhile(stop, is_lost))
        stop = next((stop for stop in sorted(worthwhile) if is_new(stop.url)), None)
        if stop:
            self._opened[stop.kind] += 1
        return stop.url if stop else None

    def _is_worthwhile(self, stop: _Stop, is_lost: bool) -> bool:
        kind = self._kinds[stop.kind]
        if self._opened[stop.kind] >= kind.most:
            return False
        is_lacking = bool(self._blank or not self._subject.attributes)
        if stop.kind < COMPANY_PAGES:
            has_opened_one = any(self._opened[number] for number in range(COMPANY_PAGES))
            return (is_lacking or bool(self._unsure)) and not (stop.is_far and has_opened_one)
        if stop.is_far:
            return False
        if kind is _GUESS:
            return is_lost and (stop.url not in self._described or not self._pages)
        return is_lacking if kind.promises is None else bool(self._blank & kind.promises)

    def _stops_of(self, link: Link) -> Sequence[_Stop]:
        path = fold(unquote(urlsplit(link.url).path))
        if _NO_PAGE.search(path):
            return ()
        home = fold(self._homes[-1]) + "/"
        is_far = not any(lies_under(link.url, url) for url in self._homes) or any(
            pattern.search(path) and not pattern.search(home) for pattern in (_ASIDE, _ENGLISH)
        )
        label = fold(link.text)[:MAX_LABEL]
        name = re.sub(r"[-_]", " ", _PAGE_ENDING.sub("", path).rstrip("/").rpartition("/")[2])
        depth, order = path.rstrip("/").count("/"), -1 if _WAY_IN.search(label) else len(self._links)
        return [
            _Stop(is_far, number, not by_label, depth, order, link.url)
            for number, kind in enumerate(self._kinds)
            if (by_label := kind.words.search(label)) or kind.words.search(name)
        ]


@cache
def _kinds() -> list[_Kind]:
    return [
        _Kind(int(most), None if promises == "*" else frozenset(promises.split(",")), re.compile(whole_words(cues)))
        for most, promises, *cues in rows("profiles/links")
    ]
