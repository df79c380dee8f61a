"""A keyword asked of a page: where the name occurs, and what every step needs to know of the page's lines."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

from saguru.extractors.document import Document
from saguru.extractors.names import Name
from saguru.extractors.page.about import lies_under
from saguru.extractors.page.lines import HEADING_RANKS
from saguru.extractors.page.tidy import Element
from saguru.extractors.reputation.cues import FIELDS, looks_like_prose, markup, wording
from saguru.extractors.text import squash
from saguru.models.linear import BIAS, Weights

# A "sidebar" or "menu" that holds more of the page's prose than this is the page's layout.
MAIN_SHARE = 0.5


class Inquiry:
    def __init__(self, document: Document, keyword: str, voices: Weights, own_url: str = "") -> None:
        self.document, self.keyword, self.name = document, keyword, Name(keyword)
        self.page, self.lines, self.folded = document.page, document.lines, document.page.folded
        self._parts = [Name(part) for part in keyword.split()]
        self._own_url = own_url
        self._weights = voices
        self._voices: dict[str, float] = {}
        self._inside: dict[Element | None, frozenset[str]] = {None: frozenset()}

    def names(self, text: str) -> bool:
        """Whether a title or label is the keyword's, even with its words apart or in another order."""
        return self.name.found_in(text) or (len(self._parts) > 1 and all(part.found_in(text) for part in self._parts))

    @cached_property
    def mentions(self) -> list[int]:
        """The numbers of the lines that hold the name."""
        found = set(self.name.lines_in(self.document.text))
        if len(self._parts) > 1:
            titles = (line for line in self.lines if line.box.tag == "title" or line.box.tag in HEADING_RANKS)
            found.update(line.number for line in titles if self.names(line.text))
        return sorted(found)

    def mentions_in(self, span: range) -> list[int]:
        return self.mentions[bisect_left(self.mentions, span.start) : bisect_left(self.mentions, span.stop)]

    def around_name(self, number: int) -> tuple[str, str]:
        return self.name.around(self.lines[number].text) or ("", "")

    @cached_property
    def keyword_texts(self) -> frozenset[str]:
        """The text nodes that hold the name. Where markup splits it, the line's first node stands for it."""
        texts: set[str] = set()
        for number in self.mentions:
            runs = [text for text, _ in self.lines[number].runs]
            texts.update([text for text in runs if self.name.found_in(text)] or runs[:1])
        return frozenset(texts)

    @cached_property
    def is_subject(self) -> bool:
        """Whether the page's title names the keyword. Without a keyword, the page's subject is what is asked."""
        return not self.keyword or any(self.lines[number].box.tag in ("title", "h1") for number in self.mentions)

    @cached_property
    def is_own_site(self) -> bool:
        """Whether the user says so, or the site signs itself with the keyword."""
        about = self.page.about
        names = [name for name in (about.site_name, *about.logos) if squash(name) == squash(self.keyword)]
        is_signed = bool(self.keyword) and any(map(self.name.found_in, [*about.notices, *names]))
        return is_signed or lies_under(self.document.url, self._own_url)

    @cached_property
    def is_prose(self) -> list[bool]:
        return [line.link_share < 0.7 and looks_like_prose(line.text) for line in self.lines]

    @cached_property
    def _prose_before(self) -> list[int]:
        return [0, *accumulate(len(line.text) * prose for line, prose in zip(self.lines, self.is_prose, strict=True))]

    def prose_in(self, start: int = 0, stop: int = -1) -> int:
        """The number of characters of prose in these lines, or on the page."""
        return self._prose_before[stop] - self._prose_before[start]

    def is_heading(self, number: int) -> bool:
        return self.lines[number].box.tag in HEADING_RANKS

    def voice(self, folded: str) -> float:
        """The log-odds that a text is in a reviewer's words, and not a seller's or a template's."""
        if folded not in self._voices:
            self._voices[folded] = self._weights.weigh(wording(folded)) + self._weights.get(BIAS, 0.0)
        return self._voices[folded]

    def mean_voice(self, numbers: Iterable[int]) -> float:
        texts = [self.folded[number] for number in numbers]
        return sum(self.voice(text) * len(text) for text in texts) / max(1, sum(map(len, texts)))

    def inside(self, element: Element | None) -> frozenset[str]:
        """The parts of a page, such as "review" or "related", that markup puts an element in."""
        if (known := self._inside.get(element)) is not None:
            return known
        if element is not None:
            own = markup(element) - FIELDS if element.tag not in ("html", "body") else frozenset()
            if own and (box := self.page.box_of.get(element)) and self._is_layout(box.start, box.stop):
                own &= {"review", "related", "quotation"}
            self._inside[element] = own | self.inside(element.getparent())
        return self._inside[element]

    def _is_layout(self, start: int, stop: int) -> bool:
        return self.prose_in(start, stop) > MAIN_SHARE * self.prose_in()


def common_ancestor(first: Element, last: Element) -> Element:
    around = {first, *first.iterancestors()}
    return next(element for element in (last, *last.iterancestors()) if element in around)
