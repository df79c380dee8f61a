"""A document as one keyword sees it: where the name occurs, which lines are prose, and what region each is in."""

import re
from bisect import bisect_left
from functools import cache, cached_property
from itertools import accumulate

from saguru.extractors.document import Document
from saguru.extractors.names import Name
from saguru.extractors.page.about import lies_under
from saguru.extractors.page.lines import HEADING_RANKS
from saguru.extractors.page.tidy import Element
from saguru.extractors.reputation import roles
from saguru.extractors.reputation.cues import has_cue
from saguru.extractors.reputation.ratings import star_scale
from saguru.extractors.text import has_japanese, squash
from saguru.extractors.values.sentences import ends_like_prose, has_sentence

LABEL_WIDTH = 70  # in Latin letters; a Japanese character counts two
PROSE_WIDTH = 50
# A "sidebar" or "menu" that holds more of the page's prose than this is the page's layout.
MAIN_SHARE = 0.5

MAX_TITLE_HEADINGS = 100

_UNREAD = roles.CHROME | roles.RELATED | roles.INPUT | roles.LINK | roles.REPLY
_REGIONS = ~roles.FIELD
_DOUBTFUL = roles.CHROME | roles.RELATED | roles.COMMENT | roles.REPLY | roles.CAPTION
_HEADING_MARK = re.compile(r"[■□●○◆◇▼▽★☆◎【①-⑳]|[0-9０-９]{1,2}[.．)）位]|第.{1,2}位|その[0-9０-９]")
_COPYRIGHT = re.compile(r"©|copyright|rights reserved")
_INTRODUCTION = re.compile("めまして|と申します|my name is")
_EMPHASIS = frozenset({"b", "strong", "big", "u"})
_NAME_PARTS = re.compile(r"[\s　]+")


class Page:
    def __init__(self, document: Document, keyword: str, own_url: str = "") -> None:
        self.document = document
        self.lines = document.lines
        self.keyword = keyword
        self._own_url = own_url
        self.name = Name(keyword)
        self._parts = [Name(part) for part in _NAME_PARTS.split(keyword.strip())]
        self._regions: dict[Element, int] = {}
        self.roles = cache(roles.roles)

    @cached_property
    def folded(self) -> list[str]:
        return self.document.page.folded

    def names(self, text: str) -> bool:
        """Whether a title or label is the keyword's, even with its words apart or in another order."""
        return self.name.found_in(text) or (len(self._parts) > 1 and all(part.found_in(text) for part in self._parts))

    @cached_property
    def mentions(self) -> list[int]:
        """The numbers of the lines that hold the name."""
        found = set(self.name.lines_in(self.document.text))
        if len(self._parts) > 1:
            titles = [line for line in self.lines if line.block.tag in _TITLE_TAGS and line.number not in found]
            found.update(line.number for line in titles if self.names(line.text))
        return sorted(found)

    def mention_before(self, number: int) -> int | None:
        place = bisect_left(self.mentions, number)
        return self.mentions[place - 1] if place else None

    def mentions_in(self, span: range) -> list[int]:
        return self.mentions[bisect_left(self.mentions, span.start) : bisect_left(self.mentions, span.stop)]

    @cached_property
    def keyword_texts(self) -> frozenset[str]:
        """The text nodes that hold the name. Where markup splits it, the line's first node stands for it."""
        texts: set[str] = set()
        for number in self.mentions:
            runs = [text for text, _ in self.lines[number].runs]
            texts.update([text for text in runs if self.name.found_in(text)] or runs[:1])
        return frozenset(texts)

    @cached_property
    def is_about_keyword(self) -> bool:
        return not self.keyword or any(self.lines[number].block.tag in ("title", "h1") for number in self.mentions)

    @cached_property
    def sells(self) -> bool:
        """Whether the page has a button to buy, or is on the keyword's own site."""
        is_owner = any(_COPYRIGHT.search(self.folded[n]) for n in self.mentions)
        return is_owner or has_cue("shop_page", "\n".join([text for text in self.folded if len(text) < LABEL_WIDTH]))

    @cached_property
    def is_own_site(self) -> bool:
        """Whether the user says so, or the site signs itself with the keyword."""
        about = self.document.page.about
        names = [name for name in (about.site_name, *about.logos) if squash(name) == squash(self.keyword)]
        is_signed = bool(self.keyword) and any(map(self.name.found_in, [*about.notices, *names]))
        return is_signed or lies_under(self.document.url, self._own_url)

    def headings_over(self, number: int) -> list[str]:
        """The short folded headings whose sections hold a line, the nearest first."""
        found, rank, place = [], len(HEADING_RANKS) + 1, bisect_left(self.headings, number)
        for heading in reversed(self.headings[max(0, place - MAX_TITLE_HEADINGS) : place]):
            if (own := self._ranks[heading]) < rank:
                found.append(self.folded[heading])
                rank = own
        return [text for text in found if width(text) <= LABEL_WIDTH]

    @cached_property
    def is_by_keyword(self) -> bool:
        """Whether the writer gives the keyword as their own name."""
        return any(map(self._introduces_writer, self.mentions))

    def _introduces_writer(self, number: int) -> bool:
        text = self.folded[number]
        before, after = (_INTRODUCTION.search(text) and self.name.around(text)) or ("", "")
        is_greeted = before.lstrip().startswith(("はじめまして", "初めまして")) and after.startswith("です")
        return is_greeted or after.startswith("と申します") or before.endswith("my name is ")

    @cached_property
    def stars(self) -> int:
        return star_scale(self.document.text)

    @cached_property
    def is_prose(self) -> list[bool]:
        return [looks_like_prose(line.text) and line.link_share < 0.7 for line in self.lines]

    @cached_property
    def _prose_before(self) -> list[int]:
        sizes = (len(line.text) * prose for line, prose in zip(self.lines, self.is_prose, strict=True))
        return [0, *accumulate(sizes)]

    def prose_in(self, span: range) -> int:
        """The number of characters of prose."""
        return self._prose_before[span.stop] - self._prose_before[span.start]

    def span(self, element: Element) -> range:
        """The lines of an element. An inline one has those of the blocks in it, if any."""
        spans = self.document.spans
        if element not in spans:
            inner = [spans[child] for child in element.iterdescendants() if child in spans]
            return range(inner[0].start, max(span.stop for span in inner)) if inner else range(0)
        return spans[element]

    def region(self, element: Element) -> int:
        """The roles that an element has from itself and from all around it."""
        if (known := self._regions.get(element)) is not None:
            return known
        unknown = []
        ancestor: Element | None = element
        while ancestor is not None and ancestor not in self._regions:
            unknown.append(ancestor)
            ancestor = ancestor.getparent()
        found = 0 if ancestor is None else self._regions[ancestor]
        for inner in reversed(unknown):
            self._regions[inner] = found = found | self._own_region(inner)
        return found

    def _own_region(self, element: Element) -> int:
        own = self.roles(element) & _REGIONS
        if own and element.tag in ("html", "body"):
            return 0
        if own & _DOUBTFUL and (span := self.document.spans.get(element)):
            is_main = self.prose_in(span) > MAIN_SHARE * self._prose_before[-1]
            is_plainly_aside = element.tag in ("nav", "footer", "aside") or own & (roles.COMMENT | roles.RELATED)
            if is_main and (not is_plainly_aside or self._holds_h1(span)):
                own &= ~_DOUBTFUL
        return own

    def _holds_h1(self, span: range) -> bool:
        return any(self.rank(number) == 1 for number in self.headings_in(span)[:3])

    def headings_in(self, span: range) -> list[int]:
        return self.headings[bisect_left(self.headings, span.start) : bisect_left(self.headings, span.stop)]

    def heading_before(self, number: int) -> int | None:
        place = bisect_left(self.headings, number)
        return self.headings[place - 1] if place else None

    @cached_property
    def headings(self) -> list[int]:
        return list(self._ranks)

    @cached_property
    def _ranks(self) -> dict[int, int]:
        return {
            line.number: HEADING_RANKS[str(line.block.tag)] for line in self.lines if line.block.tag in HEADING_RANKS
        }

    @cached_property
    def title_line(self) -> int | None:
        """The heading that repeats most of the page's title, without being the name of the site."""
        title = squash(self.document.title)
        headings = [number for number in self.headings[:MAX_TITLE_HEADINGS] if (self.rank(number) or 0) <= 3]
        named = set(self.mentions)

        def fitness(number: int) -> tuple[bool, bool, bool, int]:
            text = squash(self.lines[number].text)
            repeats = len(text) if text and title and (text in title or title in text) else 0
            is_top = self.rank(number) == 1 or 3 * repeats > len(title) or (repeats > 0 and title.startswith(text))
            return is_top, number in named, self.is_read(number), repeats

        best = max(headings, key=fitness, default=None)
        return best if best is not None and fitness(best)[0] else None

    def is_read(self, number: int) -> bool:
        """Whether a line is the page's content, and not its menus, sidebars or forms."""
        return not self.region(self.lines[number].block) & _UNREAD

    def rank(self, number: int) -> int | None:
        return self._ranks.get(number)

    def section(self, heading: int) -> range:
        """The lines under a heading, up to the next of its rank or higher."""
        rank, block = self.rank(heading) or 0, self.lines[heading].block
        later = self.headings_in(range(heading + 1, len(self.lines)))
        ends = (n for n in later if (self.rank(n) or 0) <= rank and self.lines[n].block is not block)
        return range(heading + 1, next(ends, len(self.lines)))

    def is_label(self, number: int) -> bool:
        """Whether a line could head what follows it: short, no sentence, and set apart."""
        line = self.lines[number]
        if width(line.text) > LABEL_WIDTH or ends_like_prose(line.text):
            return False
        return self.is_marked(number) or (not self.is_prose[number] and len(self.span(line.block)) == 1)

    def is_marked(self, number: int) -> bool:
        line = self.lines[number]
        return (
            line.block.tag in ("dt", "th", "summary", "caption")
            or bool(self.roles(line.block) & roles.TITLE)
            or _HEADING_MARK.match(line.text) is not None
            or all(_is_emphasised(element) for text, element in line.runs if text.strip())
        )


_TITLE_TAGS = frozenset({"title", *HEADING_RANKS})


def width(text: str) -> int:
    return len(text) if text.isascii() else (len(text) + len(text.encode(errors="replace"))) // 2


def looks_like_prose(text: str) -> bool:
    if len(text) < 4:
        return False
    return (width(text) >= PROSE_WIDTH and (has_japanese(text) or text.count(" ") >= 7)) or has_sentence(text)


def in_link(element: Element) -> bool:
    parent = element.getparent()
    return element.tag == "a" or (parent is not None and parent.tag == "a")


def _is_emphasised(element: Element) -> bool:
    parent = element.getparent()
    return element.tag in _EMPHASIS or (parent is not None and parent.tag in _EMPHASIS)


def common_ancestor(first: Element, last: Element) -> Element:
    around = {first, *first.iterancestors()}
    return next(element for element in (last, *last.iterancestors()) if element in around)
