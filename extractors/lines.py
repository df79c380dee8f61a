"""A tree as the lines of text that a reader sees: the flat view that the extractors share."""

import re
from dataclasses import dataclass

from lxml import etree

from saguru.extractors.tidy import Element

BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li main menu nav noscript ol option p pre
    section select summary table tbody td textarea tfoot th thead title tr ul""".split()  # noqa: SIM905
)
# The ideographic space is left alone: Japanese pages lay out labels and values with it.
_SPACES = re.compile("[ \t\r\n\f\xa0]{2,}|[\t\r\n\f\xa0]")


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    """Text between two block boundaries or line breaks. Never empty."""

    number: int
    text: str
    block: Element  # the nearest enclosing block element
    runs: list[tuple[str, Element]]  # the raw pieces of the text, each with the element directly around it


def read_lines(root: Element) -> tuple[list[Line], dict[Element, range]]:
    """The lines under an element and, for each block element, the numbers of the lines in it."""
    reader = _Reader(root)
    runs = reader.runs
    for event, element in etree.iterwalk(root, events=("start", "end")):
        tag = element.tag
        if event == "start":
            if tag in BLOCK_TAGS:
                reader.open_block(element)
            elif tag == "br" and runs:
                reader.end_line()
            text, owner = element.text, element
        else:
            if tag in BLOCK_TAGS:
                reader.close_block()
            text = element.tail if element is not root else None
            owner = element.getparent() if text else element  # type: ignore[assignment]
        if text and (runs or not text.isspace()):
            if reader.preformatted:
                reader.add_preformatted(text, owner)
            else:
                runs.append((text, owner))
    reader.end_line()
    return reader.lines, reader.spans


class _Reader:
    def __init__(self, root: Element) -> None:
        self.lines: list[Line] = []
        self.spans: dict[Element, range] = {}
        self.runs: list[tuple[str, Element]] = []
        self.blocks = [(root, 0)]
        self.preformatted = 0

    def open_block(self, element: Element) -> None:
        if self.runs:
            self.end_line()
        self.blocks.append((element, len(self.lines)))
        self.preformatted += element.tag == "pre"

    def close_block(self) -> None:
        if self.runs:
            self.end_line()
        element, first = self.blocks.pop()
        self.spans[element] = range(first, len(self.lines))
        self.preformatted -= element.tag == "pre"

    def add_preformatted(self, text: str, owner: Element) -> None:
        for index, piece in enumerate(text.split("\n")):
            if index:
                self.end_line()
            self.runs.append((piece, owner))

    def end_line(self) -> None:
        text = _SPACES.sub(" ", "".join([piece for piece, _ in self.runs])).strip()
        if text:
            self.lines.append(Line(len(self.lines), text, self.blocks[-1][0], self.runs.copy()))
        self.runs.clear()
