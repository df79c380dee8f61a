"""How a page's rows are arranged: their tags, their common ancestors, and what separates them."""

from bisect import bisect_left
from collections import Counter
from functools import cached_property

from saguru.extractors.document import Document
from saguru.extractors.page.templates import signature
from saguru.extractors.page.tidy import Element
from saguru.extractors.recipes.headings import read_heading
from saguru.extractors.recipes.reading import read_rows
from saguru.extractors.recipes.rows import Row
from saguru.extractors.recipes.vocabulary import narrow
from saguru.extractors.text import squash

MAX_ITEM_LINES = 16  # a longer item lays out the page
LIST_TAGS = frozenset(["li", "tr", "dt", "dd"])


class Layout:
    """With ``paper_only``, every source of candidates that the paper lacks is switched off."""

    def __init__(self, document: Document, paper_only: bool = False) -> None:
        self.document = document
        self.extended = not paper_only
        self._shapes: dict[Element | None, int] = {None: 0}
        self._paths: dict[tuple[int, str], int] = {}
        self.rows = read_rows(document, self.extended, self._pictured_headings() if self.extended else {})

    @cached_property
    def ordered_starts(self) -> set[int]:
        """The first line of each ``ol``."""
        return {self.document.spans[ordered].start for ordered in self.document.tree.iter("ol")}

    @cached_property
    def squashed(self) -> str:
        return squash(self.document.text)

    def meta(self, name: str) -> str | None:
        return " ".join(self.document.page.meta.get(name, "").split()) or None

    def shape(self, row: Row) -> int:
        """A number that is the same for rows under the same tags and classes."""
        path: list[Element] = []
        element: Element | None = row.element
        while element is not None and element not in self._shapes:
            path.append(element)
            element = element.getparent()
        shape = self._shapes[element]
        for step in reversed(path):
            key = shape, signature(step)
            shape = self._shapes[step] = self._paths.setdefault(key, len(self._paths) + 1)
        return shape

    def alike(self, one: Row, other: Row) -> bool:
        """Whether two rows are under the same tags."""
        return self.shape(one) == self.shape(other)

    def after(self, row: Row) -> Row:
        """The next row; the last row is its own."""
        return self.rows[min(row.index + 1, len(self.rows) - 1)]

    def holder(self, first: Row, last: Row) -> Element:
        """The smallest block that holds both rows."""
        element = first.element
        while (parent := element.getparent()) is not None:
            span = self.document.spans.get(element, ())
            if first.line.number in span and last.last in span:
                break
            element = parent
        return element

    def around(self, first: Row, last: Row) -> range:
        """The numbers of the holder's lines."""
        return self.document.spans[self.holder(first, last)]

    def item(self, row: Row) -> Element | None:
        """The list item or table row that a row is in, if it is near."""
        element: Element | None = row.element
        for _ in range(4):
            if element is None or element.tag in LIST_TAGS:
                return element if element is not None and len(self.document.spans[element]) <= MAX_ITEM_LINES else None
            element = element.getparent()
        return None

    def owner(self, row: Row) -> int | None:
        """For an item of a nested list, the number of the first line of the item that it hangs from."""
        item = self.item(row)
        inner = item.getparent() if item is not None and item.tag == "li" else None
        outer = None if inner is None else inner.getparent()
        if inner is not None and outer is not None and outer.tag in ("ul", "ol"):  # nested beside its item
            outer = inner.getprevious()
        return self.document.spans[outer].start if outer is not None and outer.tag == "li" else None

    def gap_before(self, row: Row) -> int:
        """The blank lines and rules before a row, as a number of blank lines."""
        return self.document.lines[row.line.number].gap

    def images_between(self, start: int, stop: int) -> list[Element]:
        """The images in or just before these lines."""
        images = self.document.page.images
        first, end = (bisect_left(images, number, key=lambda image: image[0]) for number in (start, stop))
        return [image for _, image in images[first:end]]

    def _pictured_headings(self) -> dict[int, list[tuple[Element, str]]]:
        alts = {image: image.get("alt", "").strip() for _, image in self.document.page.images}
        headings = {image for image, alt in alts.items() if (found := read_heading(narrow(alt))) and found.plain}
        pictured: dict[int, list[tuple[Element, str]]] = {}
        lines = self.document.lines
        for number, image in self.document.page.images if headings else ():
            # An icon beside a written heading, or a photo of the ingredients, is no second heading.
            if image in headings and not any(
                read_heading(narrow(line.text)) for line in lines[max(0, number - 1) : number + 1]
            ):
                pictured.setdefault(number, []).append((image, alts[image]))
        alone = Counter(text for found in pictured.values() for _, text in found)
        # Photos of steps often all have 作り方 for their text.
        most = max(1, *(count for text, count in alone.items() if "材" in text), 0)
        return {number: found for number, found in pictured.items() if alone[found[0][1]] <= most}
