"""Labels on a line of their own: a heading over a paragraph, the cells of a grid, a word before a line break.

A known word shows how the page styles its labels, and every short line in that style is then a label too (the paper's
section 3.4, with class names as well as tags).
"""

from collections.abc import Iterator

from saguru.extractors.attributes.labels import BRACKETS, MAX_LABEL, as_label, meaning
from saguru.extractors.attributes.page import HEADINGS, Page, Style
from saguru.extractors.attributes.pairs import Layout, Pair, is_all_link, value_of
from saguru.extractors.lines import Line
from saguru.extractors.tidy import Element

MAX_STACKED_LINES = 16
_MARKS = (*BRACKETS, *"■□●◆◇◎▼")
_NEVER = ("title", "option", "th", "caption", "summary")


def read_stacked(page: Page, inline: list[Pair]) -> list[Pair]:
    known_inline = {pair.start: pair for pair in inline if page.lexicon.knows(pair.label) and not _is_twin(pair)}
    labels = {
        line.number: label
        for line in page.lines[:-1]
        if len(line.text) <= MAX_LABEL and line.number not in known_inline and (label := _own_line_label(page, line))
    }
    seeds = {number for number, label in labels.items() if page.lexicon.knows(label) or _is_marked(page.lines[number])}
    patterns = {_pattern(page, page.lines[number]) for number in seeds}
    reader = _Reader(page, seeds, known_inline)
    pairs = []
    for number, label in labels.items():
        line = page.lines[number]
        pattern = _pattern(page, line)
        induced = pattern in patterns and _stands_out(page, line)
        if (number in seeds or induced) and (pair := reader.read(line, label, pattern)):
            pairs.append(pair)
    return pairs


def _is_twin(pair: Pair) -> bool:
    """A heading in two languages, such as 住所 ADDRESS."""
    return len(pair.value) <= MAX_LABEL and meaning(pair.label) == meaning(pair.value)


def _own_line_label(page: Page, line: Line) -> str | None:
    block = line.block
    if block.tag in _NEVER or (block.tag in ("td", "dd") and len(page.spans[block]) == 1):
        return None
    label = as_label(line.text)
    return label if label and not is_all_link(line) else None


def _is_marked(line: Line) -> bool:
    return line.text.endswith((":", "：")) or line.text.startswith(_MARKS)


def _pattern(page: Page, line: Line) -> tuple[Style, bool, str]:
    """A label's style, with its place and decoration where the style alone does not tell it from its value."""
    style = page.style(line)
    if line.number + 1 == len(page.lines) or style != page.style(page.lines[line.number + 1]):
        return style, False, ""
    mark = ":" if line.text.endswith((":", "：")) else line.text[0] if _is_marked(line) else ""
    return style, page.spans[page.container(line)].start == line.number, mark


def _stands_out(page: Page, line: Line) -> bool:
    span = page.spans[page.container(line)]
    opens = span.start == line.number and len(span) <= MAX_STACKED_LINES
    return opens or (not page.style(line).is_plain and page.style(line) != page.style(page.lines[line.number + 1]))


class _Reader:
    def __init__(self, page: Page, seeds: set[int], inline: dict[int, Pair]) -> None:
        self.page = page
        self.seeds = seeds
        self.inline = inline

    def read(self, line: Line, label: str, pattern: object) -> Pair | None:
        page = self.page
        first = line.number + 1
        if first + 1 < len(page.lines) and self._is_twin(label, page.lines[first]):
            first += 1
        container = page.container(page.lines[first - 1])
        if self._is_caption(line, container) or container.tag in ("tr", "tbody", "table", "thead"):
            return None
        lines = list(self._value_lines(line, first, container))
        if not lines or any(page.has_field(one.block) for one in (line, lines[0])):
            return None
        stop = lines[-1].number + 1
        holder = lines[0].block
        while page.spans[holder].stop < stop:
            holder = page.parent_block(holder)
        return Pair(label, value_of(lines), line.number, stop, holder, Layout.STACKED, pattern)

    @staticmethod
    def _is_twin(label: str, line: Line) -> bool:
        return len(line.text) <= MAX_LABEL and meaning(line.text) == meaning(label)

    def _is_caption(self, line: Line, container: Element) -> bool:
        """A word under its figure, as in "120 / employees", must not take the next figure."""
        above = self.page.lines[line.number - 1]
        wrapper = self.page.container(above)
        shared = wrapper is not container and line.number in self.page.spans[wrapper]
        return shared and any(map(str.isdigit, above.text))

    def _value_lines(self, label: Line, first: int, container: Element) -> Iterator[Line]:
        page = self.page
        span, style = page.spans[container], page.style(label)
        lines: list[Line] = []
        closed = span.start >= label.number - 1 and span.stop - first <= MAX_STACKED_LINES
        for line in page.lines[first : min(span.stop, first + MAX_STACKED_LINES)]:
            alike = page.style(line) == style
            if self._ends_value(label, line, bool(lines)) or (alike and lines and not closed):
                closed = closed or (alike and not style.is_plain) or line.number in self.seeds
                break
            if alike and (label.block.tag == "li" or not style.is_plain) and not closed:
                break
            lines.append(line)
        if closed or not lines:
            return iter(lines)
        # With nothing to close it, the value is the one element that follows.
        following = lines[0].block
        while following is not container and page.parent_block(following) is not container:
            following = page.parent_block(following)
        stop = first + 1 if following is container else page.spans[following].stop
        return iter(lines[: stop - first] if stop - first <= MAX_STACKED_LINES else [])

    def _ends_value(self, label: Line, line: Line, begun: bool) -> bool:
        if line.block.tag in HEADINGS and line.block is not label.block:
            return True
        if line.number in self.seeds:
            return self.page.style(line) == self.page.style(label) or self.page.lexicon.is_sure(line.text)
        if pair := self.inline.get(line.number):
            same = meaning(pair.label) == meaning(label.text)
            inside = begun and meaning(pair.label) in ("phone", "fax") and not self.page.style(label).is_plain
            return not inside and not (same and not begun)
        return line.block.tag == "dt" and line.block is not label.block
