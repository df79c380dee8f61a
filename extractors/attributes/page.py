"""One page as one question sees it: its lines, how they are styled, and which part of the page they are in."""

import re
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import Literal, NamedTuple

from saguru.extractors.attributes.labels import Lexicon, cues
from saguru.extractors.attributes.pairs import Pair, is_all_link
from saguru.extractors.base import Loser, Subject
from saguru.extractors.document import Document
from saguru.extractors.lines import HEADING_RANKS, Line
from saguru.extractors.names import Name
from saguru.extractors.text import fold, squash
from saguru.extractors.tidy import Element
from saguru.models.wordlists import words

MAX_NAMING_LINE = 120
# Letters that a heading may have around a name: a catch phrase before it, a subtitle after it.
MAX_BEFORE_NAME, MAX_AFTER_NAME = 45, 40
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
_ALPHANUMERIC = re.compile(r"[^\W_]")
_STATE = re.compile(r"\d+|\s?\b(?:first|last|odd|even|active|current)\b\S*")
_SENTENCE = re.compile(r"。.|[ますでした]{2}[。！!]?$|\b(?:is|are|was|were|has|have|will)\b")
_RUNS_ON = re.compile(
    r"[」』”\"】)]?\s?(?:[はがをにでともへや、]|から|まで|より|など)(?!ついて|は\W*$|ようこそ)|['’]s\b"
)
_NEXT_NAME = re.compile(r"\W{0,3}(\w{2,14})(?!\w)")
_PART_OR_KIND = re.compile("^(?:[本別新旧]館|温泉(?:旅館|ホテル))$")
_LEADS_IN = re.compile(r"\b(?:near|in|for|with|by|from|of|like|at|and|on)(?: the)?\W*$")


class Style(NamedTuple):
    """What makes lines look alike."""

    block: str
    block_class: str
    inline: str
    inline_class: str
    opens_block: bool

    @property
    def is_plain(self) -> bool:
        return self.block not in HEADING_RANKS and self.block != "dt" and not (self.block_class or self.inline)


class Page:
    def __init__(self, document: Document, subject: Subject, lexicon: Lexicon) -> None:
        self.document = document
        self.subject = subject
        self.lexicon = lexicon
        self.name = Name(subject.keyword)
        self.lines = document.lines
        self.spans = document.spans
        self.losers: list[tuple[Pair, str]] = []
        self._styles: dict[int, Style] = {}
        self._alike: dict[Style, list[int]] = {}
        self._regions: dict[Element, Region] = {}
        self._containers: dict[int, Element] = {}

    @cached_property
    def mentions(self) -> list[Line]:
        return [self.lines[number] for number in self.name.lines_in(self.document.text)]

    def turn_down(self, pairs: list[Pair], reason: str) -> None:
        self.losers += [(pair, reason) for pair in pairs]

    def explanation(self) -> list[Loser]:
        """The pairs that were turned down, those that came nearest to winning first."""
        return [
            Loser(f"{pair.label}: {pair.value[:80]}", reason, self.document.xpath(pair.element))
            for pair, reason in reversed(self.losers)
        ]

    def names(self, text: str) -> bool:
        """Whether a text is headed by the entity, rather than mentioning it on the way to something else.

        「喫茶こもれび 本店」 and 「喫茶こもれびの店舗情報」 are; 「喫茶こもれびから徒歩5分の宿」 is not.
        """
        around = self.name.around(text) if len(text) <= MAX_NAMING_LINE + len(self.subject.keyword) else None
        if around is None:
            return False
        before, after = around
        if len(squash(before)) > MAX_BEFORE_NAME or len(squash(after)) > MAX_AFTER_NAME:
            return False
        if _RUNS_ON.match(after) or _LEADS_IN.search(before) or _SENTENCE.search(f"{before} {after}".strip()):
            return False
        if cues("elsewhere").search(after[:4]) and not re.match("の?(?:口コミ|クチコミ|レビュー)", after):
            return False
        if self._only_locates(after):
            return False
        attached = re.match(r"\w+", after)
        if not attached or not self.name.runs_on_in(text):
            return True
        word, hypernym = attached[0], fold(self.subject.hypernym)
        is_part = cues("sections").search(word[:8]) or re.search("口コミ|クチコミ|レビュー", word[:6])
        return bool(
            is_part or word == hypernym or (len(word) <= 6 and word.endswith(("店", "様", "さん", "氏", "先生")))
        )

    def _only_locates(self, after: str) -> bool:
        """Whether the keyword is a place, and says where the thing named after it is: 「あおば温泉 月見旅館」."""
        following = _NEXT_NAME.match(after)
        if not following or not self.subject.keyword.strip().endswith(words("attributes/places")):
            return False
        name = following[1]
        kinds = (kind for kind in words("attributes/establishments") if name != kind and not name.endswith(f"の{kind}"))
        is_named = any(name.endswith(kind) or (len(kind) > 1 and name.startswith(kind)) for kind in kinds)
        return is_named and not _PART_OR_KIND.search(name) and not cues("sections").search(name)

    def is_sentence(self, line: Line) -> bool:
        return len(line.text) > MAX_NAMING_LINE or "。" in line.text or _SENTENCE.search(line.text) is not None

    def style(self, line: Line) -> Style:
        if (style := self._styles.get(line.number)) is None:
            block = line.block
            owner = next((owner for text, owner in line.runs if _ALPHANUMERIC.search(text)), block)
            inline = ("", "") if owner is block else (str(owner.tag), _class_of(owner))
            style = Style(str(block.tag), _class_of(block), *inline, self.spans[block].start == line.number)
            self._styles[line.number] = style
        return style

    def lines_like(self, line: Line) -> list[int]:
        """The numbers of the lines that are styled like one, itself included."""
        style = self.style(line)
        if style not in self._alike:
            same_tag = (other for other in self.lines if other.block.tag == style.block)
            self._alike[style] = [other.number for other in same_tag if self.style(other) == style]
        return self._alike[style]

    def begins_afresh(self, line: Line) -> bool:
        """Whether a line after a line break looks like the next name, rather than the rest of a value."""
        text, owner = line.runs[0]
        is_bold = len(line.runs) <= 2 and owner.tag in ("b", "strong") and text.strip() == line.text
        return is_bold or text in self._after_blank_lines or self.name.equals(line.text)

    @cached_property
    def _after_blank_lines(self) -> set[str | None]:
        """The first runs of the lines that follow two line breaks."""
        runs = set()
        for first in self.document.tree.iter("br"):
            second = first.getnext()
            if second is not None and second.tag == "br" and not (first.tail or "").strip():
                following = second.getnext()
                runs.add(second.tail if (second.tail or "").strip() or following is None else following.text)
        return runs

    def parent_block(self, element: Element) -> Element:
        return next((parent for parent in element.iterancestors() if parent in self.spans), element)

    def container(self, line: Line) -> Element:
        """The smallest block that holds a line and the one after it."""
        if (block := self._containers.get(line.number)) is None:
            block = line.block
            while self.spans[block].stop <= line.number + 1 and block.tag != "html":
                block = self.parent_block(block)
            self._containers[line.number] = block
        return block

    def region(self, element: Element) -> Region:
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

    def _is_mostly_links(self, element: Element) -> bool:
        span = self.spans.get(element, range(0))[:40]
        return 2 * sum(is_all_link(self.lines[number]) for number in span) >= len(span)

    @cached_property
    def is_branded(self) -> bool:
        """Whether the site is the entity's by its address, its declared name or its logo."""
        own, here = (_bare_url(url) for url in (self.subject.url, self.document.canonical_url or self.document.url))
        if own and here.startswith(own):
            return True
        declared = self.document.tree.xpath("head/meta[@property='og:site_name']/@content")
        images = islice(self.document.tree.iterfind(".//img[@alt]"), 3)
        logos = [
            image.get("alt", "") for image in images if "logo" in image.get("src", "") or [*image.iterancestors("h1")]
        ]
        return any(self.names(text) for text in [*declared, *logos])

    def has_field(self, element: Element) -> bool:
        """Whether an element holds something to fill in, which makes its label a form's."""
        return element in self._field_holders

    @cached_property
    def _field_holders(self) -> set[Element]:
        holders: set[Element] = set()
        for field in self.document.tree.iter("input", "select", "textarea"):
            if field.get("type", "").lower() not in ("hidden", "submit", "button", "image"):
                for ancestor in field.iterancestors():
                    if ancestor in holders or len(self.spans.get(ancestor, ())) > len(field) + 8:
                        break
                    holders.add(ancestor)
        return holders


def _bare_url(url: str) -> str:
    """A URL's host and folder, ending in a slash: on a shared host, the folder is the site."""
    bare = re.sub(r"^(?:https?://)?(?:www\.)?|(?<=\w/)[^/]*\.\w+$", "", url.strip().lower()[:500]).rstrip("/")
    return bare and f"{bare}/"


def _class_of(element: Element) -> str:
    written = element.get("class")
    return _without_state(written) if written else ""


@lru_cache(maxsize=4096)
def _without_state(classes: str) -> str:
    return _STATE.sub("", classes).strip()


@lru_cache(maxsize=4096)
def _named_region(names: str) -> Region | None:
    return next((region for region, pattern in _REGION_NAMES if pattern.search(names)), None)
