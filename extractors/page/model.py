"""A page as a reader sees it. The tree is walked once, and each further view is made from that when first asked for.

>>> from saguru.extractors.page.tidy import tidy
>>> page = PageModel(tidy("<title>地図｜青葉荘</title><h2>交通</h2><p><b>駅</b>から5分<footer>© 青葉荘").tree)
>>> line = page.lines[2]
>>> page.heading_over[2].text, page.styles[2], page.regions[3], page.about.title
('交通', 'p b', 'footer', ['地図', '青葉荘'])
"""

import re
from collections import defaultdict
from functools import cached_property

from saguru.extractors.page.about import About, read_about
from saguru.extractors.page.grids import Grid, read_grid
from saguru.extractors.page.lines import Box, Line, read_layout
from saguru.extractors.page.outline import Heading, read_outline
from saguru.extractors.page.regions import Region, read_regions
from saguru.extractors.page.templates import signature
from saguru.extractors.page.tidy import Element
from saguru.extractors.text import fold

_LETTER = re.compile(r"[^\W_]")


class PageModel:
    def __init__(self, tree: Element) -> None:
        self._tree = tree
        self._layout = read_layout(tree)
        self.lines, self.boxes, self.images, self.fields = self._layout
        self._grids: dict[Box, Grid] = {}
        self._repeats: dict[Box, dict[str, list[Box]]] = {}

    @cached_property
    def box_of(self) -> dict[Element, Box]:
        return {box.element: box for box in self.boxes}

    @cached_property
    def folded(self) -> list[str]:
        """By line, its text in one width and letter case."""
        return fold("\n".join([line.text for line in self.lines])).split("\n") if self.lines else []

    @cached_property
    def regions(self) -> list[Region]:
        """By line."""
        return read_regions(self.lines, self.boxes[0])

    @cached_property
    def styles(self) -> list[str]:
        """By line, what makes lines look alike: the signatures of its block and of its first word's element."""
        return [
            signature(line.block) if line.runs[0][1] is line.block and len(line.runs) == 1 else _style(line)
            for line in self.lines
        ]

    @cached_property
    def lines_by_style(self) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for number, style in enumerate(self.styles):
            numbers[style].append(number)
        return numbers

    @cached_property
    def _outline(self) -> tuple[list[Heading], list[Heading | None]]:
        return read_outline(self.lines)

    @property
    def headings(self) -> list[Heading]:
        return self._outline[0]

    @property
    def heading_over(self) -> list[Heading | None]:
        """By line, the nearest heading that it is under."""
        return self._outline[1]

    @cached_property
    def about(self) -> About:
        return read_about(self._layout, self.regions, self.headings, self.meta.get("og:site_name", ""))

    @cached_property
    def meta(self) -> dict[str, str]:
        """The content of the first ``meta`` of each name or property."""
        tags = reversed(list(self._tree.iter("meta")))
        return {name: tag.get("content", "") for tag in tags for name in (tag.get("property"), tag.get("name")) if name}

    def grid(self, table: Box) -> Grid:
        if table not in self._grids:
            self._grids[table] = read_grid(table, self.box_of)
        return self._grids[table]

    def repeats(self, box: Box) -> list[Box]:
        """The repeated group that a box is in: its siblings that the same template wrote, itself included."""
        if box.parent is None:
            return [box]
        if (groups := self._repeats.get(box.parent)) is None:
            groups = self._repeats[box.parent] = defaultdict(list)
            for sibling in box.parent.children:
                groups[sibling.signature].append(sibling)
        return groups[box.signature]

    def holder(self, start: int, stop: int) -> Box:
        """The smallest box that holds these lines."""
        return self.lines[start].box.around(start, stop)


def _style(line: Line) -> str:
    for text, owner in line.runs:
        if _LETTER.search(text):
            return signature(line.block) if owner is line.block else f"{signature(line.block)} {signature(owner)}"
    return signature(line.block)
