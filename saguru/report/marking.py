"""A tidied page written out again, with parts of it marked.

None of the page's own markup is copied. Its text is escaped, and put into a few plain elements with no
attribute but a cell's span. So there is nothing in it that could run, load or be submitted.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from html import escape
from itertools import groupby
from typing import NamedTuple

from lxml import etree

from saguru.extractors.document import Document
from saguru.extractors.page.lines import BLOCK_TAGS
from saguru.extractors.page.tidy import Element
from saguru.report.verdicts import Part

_KEPT = frozenset(
    """blockquote caption dd dl dt h1 h2 h3 h4 h5 h6 li ol p pre table tbody td tfoot th thead tr ul
    b del em i s small strong sub sup""".split()  # noqa: SIM905
)
_TABLE = re.compile(r"table (\d+)")  # the tables extractor's name for a page's table
# How far from its element a part's words are looked for: a value may run on after the element where it starts.
NEARBY_CHARACTERS = 400
FAR_CHARACTERS = 20_000
DISTINCTIVE_CHARACTERS = 8  # Shorter words would be found far away by chance.
MAX_ALT_CHARACTERS = 40


class Mark(NamedTuple):
    number: int
    part: Part
    is_taken: bool

    @property
    def tone(self) -> str:
        return "taken" if self.is_taken else "lost"

    def pin(self) -> str:
        """Its number in the document, linked to its entry in the list."""
        return f'<a class="pin {self.tone}" id="at{self.number}" href="#part{self.number}">{self.number}</a>'


class MarkedPage:
    """Places count the page's characters without white space, which extractors do not keep as it is."""

    def __init__(self, document: Document, marks: Sequence[Mark]) -> None:
        self._tree = document.tree
        self._spans: dict[Element, range] = {}
        self._text = self._measure()
        self._paint: list[Mark | None] = [None] * len(self._text)
        self._pins: defaultdict[int, list[Mark]] = defaultdict(list)
        self._outlines: dict[Element, Mark] = {}
        self.placed: set[int] = set()
        for mark in sorted(marks, key=lambda mark: mark.is_taken):  # What was taken is painted last, on top.
            self._place(mark)

    def _walk(self) -> Iterator[tuple[bool, Element, str]]:
        """Each start and end of an element, with the text that follows it."""
        for event, element in etree.iterwalk(self._tree, events=("start", "end")):
            yield event == "start", element, (element.text if event == "start" else element.tail) or ""

    def _measure(self) -> str:
        pieces, length = [], 0
        for is_start, element, text in self._walk():
            self._spans[element] = range(length if is_start else self._spans[element].start, length)
            pieces.append(_dense(text))
            length += len(pieces[-1])
        return "".join(pieces)

    def _place(self, mark: Mark) -> None:
        element = self._element_at(mark.part.place)
        quotes = mark.part.quotes
        if table := _TABLE.match(mark.part.place):
            element, quotes = self._element_at(f"/descendant::table[{table[1]}]"), ()
        span = range(len(self._text)) if element is None else self._spans[element]
        found: list[range] = []
        for quote in filter(None, map(_dense, quotes)):
            if place := self._find(quote, span, found[-1].stop if found else span.start):
                found.append(place)
                self._paint[place.start : place.stop] = [mark] * len(place)
        if not found and (element is None or not span or element.tag in ("html", "body")):
            return
        if not found and element is not None:
            self._outlines[element] = mark
        self._pins[min((place.start for place in found), default=span.start)].append(mark)
        self.placed.add(mark.number)

    def _element_at(self, xpath: str) -> Element | None:
        if xpath.startswith("/"):
            with suppress(etree.XPathError):
                return next((found for found in self._tree.xpath(xpath) if found in self._spans), None)
        return None

    def _find(self, quote: str, span: range, after: int) -> range | None:
        """After the part's last words, else anywhere in its element, else nearest to it."""
        reach = FAR_CHARACTERS if len(quote) >= DISTINCTIVE_CHARACTERS else NEARBY_CHARACTERS
        for start in (after, span.start):
            if (found := self._text.find(quote, start, span.stop + len(quote) - 1)) >= 0:
                return range(found, found + len(quote))
        before = self._text.rfind(quote, max(0, span.start - reach), span.start + len(quote))
        beyond = self._text.find(quote, span.stop, span.stop + reach)
        distances = {before: span.start - before - len(quote), beyond: beyond - span.stop}
        found = min(distances.keys() - {-1}, key=distances.__getitem__, default=-1)
        return range(found, found + len(quote)) if found >= 0 else None

    def html(self) -> str:
        pieces, place = [], 0
        for is_start, element, text in self._walk():
            pieces.append(self._opening(element) if is_start else self._closing(element))
            pieces.append(self._marked(text, place))
            place += len(_dense(text))
        return "".join(pieces)

    def _tag(self, element: Element) -> str | None:
        if element.tag in _KEPT:
            return str(element.tag)
        if element.tag in BLOCK_TAGS:
            return "pre" if element.tag == "plaintext" else "div"
        return "span" if element in self._outlines or element.tag == "a" else None

    def _opening(self, element: Element) -> str:
        if element.tag == "br":
            return "<br>"
        if element.tag == "img":
            alt = element.get("alt", "").strip()[:MAX_ALT_CHARACTERS]
            return f'<span class="picture">{escape(alt)}</span>' if alt else ""
        if not (tag := self._tag(element)):
            return ""
        classes = [f"was-{element.tag}"] if element.tag in ("a", "title") else []
        classes += ["outlined", self._outlines[element].tone] if element in self._outlines else []
        spans = {name: element.get(name, "").strip() for name in ("colspan", "rowspan") if tag in ("td", "th")}
        attributes = {name: count for name, count in spans.items() if count.isdecimal()} | {"class": " ".join(classes)}
        return "<" + " ".join([tag, *(f'{name}="{value}"' for name, value in attributes.items() if value)]) + ">"

    def _closing(self, element: Element) -> str:
        return f"</{tag}>" if (tag := self._tag(element)) else ""

    def _marked(self, text: str, start: int) -> str:
        stop = start + len(_dense(text))
        if not any(self._paint[start:stop]) and self._pins.keys().isdisjoint(range(start, stop)):
            return escape(text)
        characters: list[tuple[Mark | None, str]] = []
        place = start
        for character in text:
            if character.isspace():
                inside = start < place < stop and self._paint[place - 1] is self._paint[place]
                characters.append((self._paint[place] if inside else None, character))
                continue
            characters += [(None, mark.pin()) for mark in self._pins.get(place, ())]
            characters.append((self._paint[place], escape(character)))
            place += 1
        runs = ((mark, "".join(piece for _, piece in run)) for mark, run in groupby(characters, lambda each: each[0]))
        return "".join(f'<mark class="{mark.tone}">{run}</mark>' if mark else run for mark, run in runs)


def _dense(text: str) -> str:
    return "".join(text.split())
