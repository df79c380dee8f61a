"""A tree as the lines of text that a reader sees: the flat view that the extractors share."""

from dataclasses import dataclass

from saguru.extractors.text import single_spaced
from saguru.extractors.tidy import Element

BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li main menu nav noscript ol option p pre
    section select summary table tbody td textarea tfoot th thead title tr ul""".split()  # noqa: SIM905
)
HEADING_RANKS = {f"h{rank}": rank for rank in range(1, 7)}


@dataclass(slots=True, eq=False)
class Line:
    """Text between two block boundaries or line breaks. Never empty."""

    number: int
    text: str
    block: Element  # the nearest enclosing block element
    runs: list[tuple[str, Element]]  # the raw pieces of the text, each with the element directly around it


def read_lines(root: Element) -> tuple[list[Line], dict[Element, range]]:
    """The lines under an element and, for each block element, the numbers of the lines in it."""
    reader = _Reader()
    reader.read(root, root, False)
    reader.end_line(root)
    return reader.lines, reader.spans


class _Reader:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.spans: dict[Element, range] = {}
        self.runs: list[tuple[str, Element]] = []

    def read(self, element: Element, block: Element, preformatted: bool) -> None:
        """Recursion is the fastest walk, and ``tidy`` bounds the depth."""
        tag = element.tag
        is_block = tag in BLOCK_TAGS
        if self.runs and (is_block or tag == "br"):
            self.end_line(block)
        if is_block:
            block, first, preformatted = element, len(self.lines), preformatted or tag == "pre"
        if (text := element.text) and (self.runs or not text.isspace()):
            self.add(text, element, block, preformatted)
        for child in element[:] if len(element) else ():  # A list is quicker to make than lxml's iterator.
            self.read(child, block, preformatted)
            if (text := child.tail) and (self.runs or not text.isspace()):
                self.add(text, element, block, preformatted)
        if is_block:
            if self.runs:
                self.end_line(block)
            self.spans[element] = range(first, len(self.lines))

    def add(self, text: str, owner: Element, block: Element, preformatted: bool) -> None:
        if preformatted:
            *ended, text = text.split("\n")
            for piece in ended:
                self.runs.append((piece, owner))
                self.end_line(block)
        self.runs.append((text, owner))

    def end_line(self, block: Element) -> None:
        runs, self.runs = self.runs, []
        if text := single_spaced(runs[0][0] if len(runs) == 1 else "".join([piece for piece, _ in runs])):
            self.lines.append(Line(len(self.lines), text, block, runs))
