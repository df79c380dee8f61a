"""Which part of a page an element is in, by its tags and by the names that templates give to their parts."""

import re
from functools import lru_cache
from itertools import chain
from typing import Literal

from saguru.extractors.attributes.pairs import is_all_link
from saguru.extractors.document import Document
from saguru.extractors.page.tidy import Element

_WRAPPER_SHARE = 0.7  # of the page's lines

Region = Literal["main", "header", "footer", "side", "navigation", "comments", "form"]
_REGION_TAGS: dict[object, Region] = {"nav": "navigation", "aside": "side", "footer": "footer", "header": "header"}
_REGION_NAMES: list[tuple[Region, re.Pattern[str]]] = [
    ("navigation", re.compile(r"(?:^|[\s_-])(?:g?navi?|globalnavi?|breadcrumbs?|topicpath|navbox|drawer|pankuzu)\b")),
    ("comments", re.compile(r"\b(?:comments|comment-list|commentlist|related|recommend\w*|(?:post|entry)-meta)\b")),
    ("footer", re.compile(r"(?<!card.)(?<!panel.)(?<!box.)(?<!item.)(?<!__)footer|(?:^|\s)(?:foot|ft)\b")),
    ("header", re.compile(r"(?:^|\s)(?:(?:site|global|l|g)[_-]?)?(?:header|masthead)(?:\s|$)")),
    ("side", re.compile(r"(?:^|\s)(?:l-)?(?:side|sidebar|side-bar|sidemenu|secondary)(?:\s|$)")),
]


class Regions:
    def __init__(self, document: Document) -> None:
        self.lines = document.lines
        self.spans = document.spans
        self._regions: dict[Element, Region] = {}

    def of(self, element: Element) -> Region:
        """The outermost named part of the page around an element."""
        unknown = []
        region: Region = "main"
        for ancestor in chain([element], element.iterancestors()):
            if ancestor in self._regions:
                region = self._regions[ancestor]
                break
            unknown.append(ancestor)
        for ancestor in reversed(unknown):
            if region == "main":
                region = self._own_region(ancestor)
            self._regions[ancestor] = region
        return region

    def _own_region(self, element: Element) -> Region:
        region = _REGION_TAGS.get(element.tag)
        if (
            region in ("header", "footer")
            and next(element.iterancestors("article", "main", "section"), None) is not None
        ):
            return "main" if region == "header" else region
        if region and region != "footer" and self._was_left_open(element):
            return "main"
        if element.tag == "form" and len(self.spans[element]) < _WRAPPER_SHARE * len(self.lines):
            return "form" if element.find(".//textarea") is not None else "main"
        if region is None and element.attrib:
            region = _named_region(f"{element.get('id', '')} {element.get('class', '')}".lower())
            if region == "navigation" and not self._is_mostly_links(element):
                return "main"
            # Wrappers of the whole page have such names too: "has-nav", "header".
            is_wrapper = len(self.spans.get(element, ())) > _WRAPPER_SHARE * len(self.lines)
            if is_wrapper or element.tag in ("td", "th", "tr", "dt"):
                return "main"
        return region or "main"

    def _was_left_open(self, element: Element) -> bool:
        """Without its end tag, a menu holds the rest of the page."""
        span = self.spans[element]
        is_rest = span.stop == len(self.lines) and len(span) > _WRAPPER_SHARE * len(self.lines)
        return is_rest and next(element.iter("h1", "h2", "table"), None) is not None

    def _is_mostly_links(self, element: Element) -> bool:
        span = self.spans.get(element, range(0))[:40]
        return 2 * sum(is_all_link(self.lines[number]) for number in span) >= len(span)


@lru_cache(maxsize=4096)
def _named_region(names: str) -> Region | None:
    return next((region for region, pattern in _REGION_NAMES if pattern.search(names)), None)
