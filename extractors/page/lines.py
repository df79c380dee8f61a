"""The one walk over a tree: the lines of text that a reader sees, and the boxes that hold them."""

from dataclasses import dataclass
from typing import NamedTuple

from saguru.extractors.page.templates import signature
from saguru.extractors.page.tidy import Element
from saguru.extractors.text import single_spaced

BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li main menu nav noscript ol option p
    plaintext pre section select summary table tbody td textarea tfoot th thead title tr ul""".split()  # noqa: SIM905
)
HEADING_RANKS = {f"h{rank}": rank for rank in range(1, 7)}
RULE = 10  # a horizontal rule separates as much as this many blank lines
_PREFORMATTED = ("pre", "plaintext")
_NOTED_TAGS = frozenset({"a", "br", "button", "img", "input"})
_NOT_FILLED_IN = ("hidden", "submit", "button", "image")


@dataclass(slots=True, eq=False)
class Box:
    """A block element."""

    element: Element
    tag: str
    parent: "Box | None"
    start: int  # its first line
    stop: int  # the line after its last
    children: "list[Box]"  # those that hold text

    def __len__(self) -> int:
        return self.stop - self.start

    def __bool__(self) -> bool:
        return True

    @property
    def signature(self) -> str:
        return signature(self.element)

    def around(self, start: int, stop: int) -> "Box":
        """The smallest box, from this one outwards, that holds these lines."""
        box = self
        while (box.start > start or box.stop < stop) and box.parent:
            box = box.parent
        return box


@dataclass(slots=True, eq=False)
class Line:
    """Text between two block boundaries or line breaks. Never empty."""

    number: int
    text: str
    block: Element  # the nearest enclosing block element
    box: Box  # and its box
    runs: list[tuple[str, Element]]  # the raw pieces of the text, each with the element directly around it
    link_share: float = 0.0  # of its characters, those that can be clicked
    gap: int = 0  # the blank lines above it


class Layout(NamedTuple):
    lines: list[Line]
    boxes: list[Box]  # in the document's order, outer ones first
    images: list[tuple[int, Element]]  # each with the number of the line that it is in or before
    fields: set[int]  # the lines that something to fill in is in or before


def read_layout(root: Element) -> Layout:
    reader = _Reader()
    outside = Box(root, "", None, 0, 0, [])
    reader.read(root, outside, False, False)
    reader.end_line(outside)
    for box in outside.children or reader.boxes[:1]:
        box.parent = None
    return Layout(reader.lines, reader.boxes, reader.images, reader.fields)


class _Reader:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.boxes: list[Box] = []
        self.images: list[tuple[int, Element]] = []
        self.fields: set[int] = set()
        self.runs: list[tuple[str, Element]] = []
        self.linked = 0
        self.gap = 0
        self.after_image = False

    def read(self, element: Element, box: Box, preformatted: bool, in_link: bool) -> None:
        """Recursion is the fastest walk, and ``tidy`` bounds the depth."""
        tag = element.tag
        if is_block := tag in BLOCK_TAGS:
            box = self.open_box(element, str(tag), box)
            preformatted = preformatted or tag in _PREFORMATTED
        elif tag in _NOTED_TAGS:
            in_link = self.note(element, str(tag), box) or in_link
        if (text := element.text) and (self.runs or not text.isspace()):
            self.add(text, element, box, preformatted, in_link)
        for child in element[:] if len(element) else ():  # A list is quicker to make than lxml's iterator.
            self.read(child, box, preformatted, in_link)
            if (text := child.tail) and (self.runs or not text.isspace()):
                self.add(text, element, box, preformatted, in_link)
        if is_block:
            self.close_box(box)

    def open_box(self, element: Element, tag: str, parent: Box) -> Box:
        if self.runs:
            self.end_line(parent)
        self.after_image = False
        if tag == "select" or tag == "textarea":
            self.fields.add(len(self.lines))
        box = Box(element, tag, parent, len(self.lines), 0, [])
        self.boxes.append(box)
        return box

    def close_box(self, box: Box) -> None:
        if self.runs:
            self.end_line(box)
        self.after_image = False
        box.stop = len(self.lines)
        assert box.parent
        if box.stop > box.start:
            box.parent.children.append(box)
        elif box.tag == "hr":
            self.gap += RULE
        elif box.tag == "p" and not len(box.element):
            self.gap += 1

    def note(self, element: Element, tag: str, box: Box) -> bool:
        """Take note of an inline element that is more than its text. Returns whether it can be clicked."""
        if tag == "a":
            return element.get("href") is not None
        if tag == "br":
            if self.runs:
                self.end_line(box)
            elif not self.after_image:
                self.gap += 1
            self.after_image = False
        elif tag == "img":
            self.images.append((len(self.lines), element))
            self.after_image = True
        elif tag == "input" and element.get("type", "").lower() not in _NOT_FILLED_IN:
            self.fields.add(len(self.lines))
        return tag == "button"

    def add(self, text: str, owner: Element, box: Box, preformatted: bool, in_link: bool) -> None:
        if preformatted:
            *ended, text = text.split("\n")
            for piece in ended:
                self.runs.append((piece, owner))
                self.gap += not self.end_line(box)
        self.runs.append((text, owner))
        if in_link:
            self.linked += len(text.strip())

    def end_line(self, box: Box) -> bool:
        runs, self.runs = self.runs, []
        if text := single_spaced(runs[0][0] if len(runs) == 1 else "".join([piece for piece, _ in runs])):
            share = min(self.linked / len(text), 1.0) if self.linked else 0.0
            self.lines.append(Line(len(self.lines), text, box.element, box, runs, share, self.gap))
            self.gap = 0
        self.linked = 0
        return bool(text)
