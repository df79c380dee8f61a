"""The page model as a shopper reads it: where the amounts, the name and the button are, and what lies in cards."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from saguru.extractors.document import Document
from saguru.extractors.page.lines import Box, Line
from saguru.extractors.page.tidy import Element
from saguru.extractors.products.markup import Declared, read_declared
from saguru.extractors.text import fold, squash
from saguru.extractors.values.price_tags import PriceTag, find_price_tags
from saguru.extractors.values.shop_words import cue, roles

MAX_LINE = 400  # Longer lines are prose, and only their start is read.
NEAR_ELEMENTS = 3
_DIGIT = re.compile(r"\d")
_SPACES = re.compile(r"[\s\u200b\u200e\u200f]+")
_HIDING = re.compile(r"display:\s*none|visibility:\s*hidden")
_CENTS = re.compile(r" ?[0-9]{2}(?![0-9,.%])")
_WHOLE = re.compile(r"(?<![0-9,.])(?:[0-9]{1,3}(?:[,.][0-9]{3})+|[0-9]+)$")


@dataclass(slots=True, eq=False)
class Candidate:
    value: str
    key: Any  # what candidates share if they are the same answer: an amount, or letters and digits
    element: Element
    line: int | None  # None in markup
    features: list[str]
    normalized: dict[str, Any] | None = None
    margin: float = field(default=0.0, init=False)
    score: float = field(default=0.0, init=False)  # of its answer, over all the places that give it


class Tagged(NamedTuple):
    """A line with numbers."""

    text: str  # folded
    tags: list[PriceTag]
    elements: list[Element]  # that hold each tag's first digit


def step(value: float, limits: Sequence[int]) -> str:
    """
    >>> [step(value, (1, 5)) for value in (0, 3, 9)]
    ['at most 1', '2 to 5', 'over 5']
    """
    place = bisect_left(limits, value)
    if place in (0, len(limits)):
        return f"over {limits[-1]}" if place else f"at most {limits[0]}"
    return f"{limits[place - 1] + 1} to {limits[place]}".removeprefix(f"{limits[place]} to ")


def holding(features: Mapping[str, object]) -> list[str]:
    return [name for name, holds in features.items() if holds]


class ShopPage:
    def __init__(self, document: Document) -> None:
        self.document, self.page, self.lines = document, document.page, document.lines
        self.name_line: int | None = None  # Known once the name is chosen; the other facts are placed by it.
        self._around: dict[Element, frozenset[str]] = {}
        self._cards: dict[Box, Box | None] = {}
        self._priced_repeats: dict[Box, int] = {}

    @cached_property
    def declared(self) -> list[Declared]:
        return read_declared(self.document)

    @cached_property
    def products(self) -> int:
        return len({one.product for one in self.declared} - {None})

    @cached_property
    def main_product(self) -> int:
        """Of the declared products, the first that the title names, or else the first."""
        names = (one for one in self.declared if one.fact == "name" and one.product is not None)
        return next((one.product or 0 for one in names if squash(one.value)[:20] in self.titles), 0)

    def declares(self, fact: str) -> list[Declared]:
        """What the markup says of the page's own product."""
        return [one for one in self.declared if one.fact == fact and one.product in (None, self.main_product)]

    @cached_property
    def titles(self) -> str:
        return squash(self.document.title[:MAX_LINE] + self.page.meta.get("og:title", "")[:MAX_LINE])

    @cached_property
    def url(self) -> str:
        """Where the page is published. A saved file's own path says nothing of the product."""
        return self.document.canonical_url or self.document.url * self.document.url.startswith("http")

    @cached_property
    def places(self) -> list[str]:
        """Its country code and the parts of its language tag, the most telling first."""
        host = re.sub(r":\d+$", "", urlsplit(self.url).netloc) if "[" not in self.url else ""
        language = self.document.tree.get("lang") or self.page.meta.get("og:locale", "")
        return [host.rpartition(".")[2], *reversed(re.split("[-_]", language.lower()))]

    @cached_property
    def tagged(self) -> dict[int, Tagged]:
        return {line.number: _tagged(line) for line in self.lines if _DIGIT.search(line.text, 0, MAX_LINE)}

    @cached_property
    def priced(self) -> list[int]:
        """The lines that have an amount of money."""
        return [number for number, line in self.tagged.items() if any(tag.sign for tag in line.tags)]

    @cached_property
    def buttons(self) -> list[int]:
        """The lines at which something can be put in the cart."""
        buy = cue("buy").search
        found = {number for number, text in enumerate(self.page.folded) if len(text) < 60 and buy(text)}
        found |= {number for number, image in self.page.images if buy(fold(image.get("alt", "")[:60]))}
        for control in self.document.tree.iter("input", "button", "a"):
            if "a buy button" in roles(control) or buy(fold(control.get("value") or control.get("alt", ""))[:60]):
                box = next(self.page.box_of[up] for up in control.iterancestors() if up in self.page.box_of)
                found.add(max(box.start, box.stop - 1))
        return sorted(number for number in found if number < len(self.lines))

    @cached_property
    def own_buttons(self) -> list[int]:
        return [number for number in self.buttons if not self.card_of(self.lines[number].box)]

    def amounts_in(self, start: int, stop: int) -> int:
        return bisect_left(self.priced, stop) - bisect_left(self.priced, start)

    def card_of(self, box: Box) -> Box | None:
        """The outermost of the boxes around that is one of several like it, each with a price and more."""
        if box not in self._cards:
            outer = self.card_of(box.parent) if box.parent else None
            is_card = not outer and 1 < len(box) <= 40 and self._count_priced(box) > 1
            has_name = self.name_line is not None and box.start <= self.name_line < box.stop
            is_linked = is_card and any(line.link_share for line in self.lines[box.start : box.stop])
            self._cards[box] = outer or (box if is_linked and not has_name and self._holds_price(box) else None)
        return self._cards[box]

    def _holds_price(self, box: Box) -> bool:
        return 0 < self.amounts_in(box.start, box.stop) <= 6

    def _count_priced(self, box: Box) -> int:
        group = self.page.repeats(box)
        if group[0] not in self._priced_repeats:
            self._priced_repeats[group[0]] = sum(len(one) > 1 and self._holds_price(one) for one in group)
        return self._priced_repeats[group[0]]

    @cached_property
    def priced_styles(self) -> Counter[str]:
        return Counter(self.page.styles[number] for number in self.priced)

    def name_is_at(self, number: int | None) -> None:
        self.name_line = number
        self._cards.clear()

    def around(self, element: Element) -> frozenset[str]:
        """The roles of an element and of all that hold it, but for the page's own wrappers."""
        if element not in self._around:
            parent, box = element.getparent(), self.page.box_of.get(element)
            if parent is None or (box and len(box) > 30 and len(box) > 0.6 * len(self.lines)):
                return frozenset()
            own = set(roles(element))
            if element.get("hidden") is not None or _HIDING.search(element.get("style", "")):
                own.add("hidden")
            if element.tag == "a" and not element.get("href", "#").startswith(("#", "javascript")):
                own.add("a link")
            self._around[element] = self.around(parent) | own
        return self._around[element]

    def looks(self, element: Element) -> list[str]:
        """Features of what the template calls an element, and of where it puts it."""
        near = [element, *element.iterancestors()][:NEAR_ELEMENTS]
        named = frozenset().union(*map(roles, near))
        return [f"styled as {role}" for role in sorted(named)] + [
            f"inside {role}" for role in sorted(self.around(element) - named)
        ]

    def place(self, number: int) -> list[str]:
        """Features of where a line is."""
        line, heading = self.lines[number], self.page.heading_over[number]
        features = [f"in the {self.page.regions[number]} region"]
        features += holding(
            {
                "in one of several cards with prices": self.card_of(line.box),
                "under a heading of other products": heading
                and heading.start != self.name_line
                and cue("related").search(fold(heading.text[:80])),
                "under the name's heading": heading and heading.start == self.name_line,
            }
        )
        if self.name_line is not None:
            side = "before" if number < self.name_line else "after"
            features.append(f"lines {side} the name: {step(abs(number - self.name_line), (3, 10, 30, 100))}")
            shared = self.page.holder(min(number, self.name_line), max(number, self.name_line) + 1)
            features += holding({f"shares a box of under {n} lines with the name": len(shared) < n for n in (15, 60)})
            features += holding({"shares under half of the page with the name": 2 * len(shared) < len(self.lines)})
        place = bisect_left(self.own_buttons, number)
        gaps = [abs(button - number) for button in self.own_buttons[max(place - 1, 0) : place + 1]]
        return features + holding({f"within {n} lines of a buy button": gaps and min(gaps) <= n for n in (5, 25)})

    def source(self, declared: Declared) -> list[str]:
        """Features of a value in markup."""
        if declared.product is None:
            return ["in markup", "in a tag of the whole page", f"declared as {declared.property}"]
        whose = "the page's own" if declared.product == self.main_product else "another"
        return ["in markup", f"declared for {whose} product", f"declared as {declared.property}"]


def _tagged(line: Line) -> Tagged:
    """Figures in different elements are different numbers, unless the second is the cents."""
    text, starts = "", []
    for run, _ in line.runs:
        if len(text) > MAX_LINE:
            break
        piece = _SPACES.sub(" ", fold(run[: 4 * MAX_LINE]))
        if text[-1:] in ("", " "):
            piece = piece.lstrip()
        if text.rstrip()[-1:].isdigit() and piece.lstrip()[:1].isdigit():
            is_cents = _CENTS.fullmatch(piece.rstrip(" €")) and _WHOLE.search(text.rstrip())
            text, piece = (text.rstrip() + ".", piece.lstrip()) if is_cents else (text + " | ", piece.lstrip())
        elif re.search(r"[0-9] ?[,.]? $", text[-4:]) and re.fullmatch(r"[,.]? ?[0-9]{2} ?€? ?|[,.] ?", piece):
            text, piece = text.rstrip(), piece.lstrip()
        starts.append(len(text))
        text += piece
    tags = list(find_price_tags(text))
    digits = (_DIGIT.search(text, tag.start) for tag in tags)
    return Tagged(text, tags, [line.runs[bisect_left(starts, one.start() + 1) - 1][1] for one in digits if one])
