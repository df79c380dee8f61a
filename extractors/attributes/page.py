"""One page as one question sees it: its lines, how they are styled, and which blocks hold them."""

import re
from functools import cached_property, lru_cache
from typing import NamedTuple

from saguru.extractors.attributes.lexicon import Lexicon
from saguru.extractors.attributes.naming import Naming
from saguru.extractors.attributes.pairs import Pair
from saguru.extractors.attributes.publisher import declared_names, lies_under, logos
from saguru.extractors.attributes.regions import Regions
from saguru.extractors.base import Loser, Subject
from saguru.extractors.document import Document
from saguru.extractors.page.lines import HEADING_RANKS, Line
from saguru.extractors.page.tidy import Element

_ALPHANUMERIC = re.compile(r"[^\W_]")
_STATE = re.compile(r"\d+|\s?\b(?:first|last|odd|even|active|current)\b\S*")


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
        self.naming = Naming(subject, lexicon)
        self.name = self.naming.name
        self.names = self.naming.heads
        self.region = Regions(document).of
        self.lines = document.lines
        self.spans = document.spans
        self.losers: list[tuple[Pair, str]] = []
        self._styles: dict[int, Style] = {}
        self._alike: dict[Style, list[int]] = {}
        self._containers: dict[int, Element] = {}

    @cached_property
    def mentions(self) -> list[Line]:
        return [self.lines[number] for number in self.name.lines_in(self.document.text)]

    @cached_property
    def name_styles(self) -> set[Style]:
        """How the page sets the name on a line of its own. Other lines in that style are other things' names."""
        styles = (self.style(line) for line in self.mentions if self.name.equals(line.text))
        return {style for style in styles if not style.is_plain and style.block not in ("td", "dd")}

    def turn_down(self, pairs: list[Pair], reason: str) -> None:
        self.losers += [(pair, reason) for pair in pairs]

    def explanation(self) -> list[Loser]:
        """The pairs that were turned down, those that came nearest to winning first."""
        return [
            Loser(f"{pair.label}: {pair.value[:80]}", reason, self.document.xpath(pair.element))
            for pair, reason in reversed(self.losers)
        ]

    def style(self, line: Line) -> Style:
        if (style := self._styles.get(line.number)) is None:
            block = line.block
            owner = next((owner for text, owner in line.runs if _ALPHANUMERIC.search(text)), block)
            inline = ("", "") if owner is block else (str(owner.tag), _class_of(owner))
            style = Style(*box_of(line), *inline, self.spans[block].start == line.number)
            self._styles[line.number] = style
        return style

    def lines_like(self, line: Line) -> list[int]:
        """The numbers of the lines that are styled like one, itself included."""
        style = self.style(line)
        if style not in self._alike:
            same_tag = (other for other in self.lines if other.block.tag == style.block and box_of(other) == style[:2])
            self._alike[style] = [other.number for other in same_tag if self.style(other) == style]
        return self._alike[style]

    def begins_afresh(self, line: Line) -> bool:
        """Whether a line after a line break looks like the next name, rather than the rest of a value."""
        text, owner = line.runs[0]
        is_bold = len(line.runs) <= 2 and owner.tag in ("b", "strong") and text.strip() == line.text
        is_bold = is_bold and self.lines[line.number - 1].runs[-1][1] is not owner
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

    @staticmethod
    def has_twin(element: Element) -> bool:
        """Whether an element is one of a run of rows: the one before or after it has the same tag and class."""
        neighbours = (one for one in (element.getprevious(), element.getnext()) if one is not None)
        return any(one.tag == element.tag and _class_of(one) == _class_of(element) for one in neighbours)

    def parent_block(self, element: Element) -> Element:
        return next((parent for parent in element.iterancestors() if parent in self.spans), element)

    def holder(self, lines: range) -> Element:
        """The smallest block that holds all of some lines."""
        block = self.lines[lines.start].block
        while self.spans[block].stop < lines.stop:
            block = self.parent_block(block)
        return block

    def container(self, line: Line) -> Element:
        """The smallest block that holds a line and the one after it."""
        if (block := self._containers.get(line.number)) is None:
            block = line.block
            while self.spans[block].stop <= line.number + 1 and block.tag != "html":
                block = self.parent_block(block)
            self._containers[line.number] = block
        return block

    @cached_property
    def is_branded(self) -> bool:
        """Whether the site is the entity's by its address, its declared name or its logo."""
        document = self.document
        return lies_under(document, self.subject.url) or any(
            map(self.names, declared_names(document) + logos(document))
        )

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


def box_of(line: Line) -> tuple[str, str]:
    """The part of a style that is quick to tell."""
    return str(line.block.tag), _class_of(line.block)


def _class_of(element: Element) -> str:
    written = element.get("class")
    return _without_state(written) if written else ""


@lru_cache(maxsize=4096)
def _without_state(classes: str) -> str:
    return _STATE.sub("", classes).strip()
