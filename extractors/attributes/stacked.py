"""Labels on a line of their own: a heading over a paragraph, the cells of a grid, a word before a line break.

A known word shows how the page styles its labels, and every short line in that style is then a label too (the paper's
section 3.4, with class names as well as tags).
"""

from collections.abc import Iterator
from itertools import takewhile

from saguru.extractors.attributes.labels import BRACKETS, BULLET, MAX_LABEL, as_label
from saguru.extractors.attributes.lexicon import meaning
from saguru.extractors.attributes.page import Page, box_of
from saguru.extractors.attributes.pairs import Layout, Pair, is_all_link, value_of
from saguru.extractors.page.lines import HEADING_RANKS, Line
from saguru.extractors.page.tidy import Element

MAX_STACKED_LINES = 16
_MARKS = (*BRACKETS, *"■□●○◆◇◎▼▽▶►★☆")
_NEVER = ("title", "option", "th", "caption", "figcaption", "summary")


def read_stacked(page: Page, inline: list[Pair]) -> list[Pair]:
    known_inline = {pair.start: pair for pair in reversed(inline) if _leads_line(page, pair) and not _is_twin(pair)}
    alone = [line for line in page.lines[:-1] if line.number not in known_inline and _may_stand_over_value(page, line)]
    seeds = {line.number for line in alone if (page.lexicon.knows(line.text) or _mark(line)) and as_label(line.text)}
    if not seeds:
        return []
    tags = {page.lines[number].block.tag for number in seeds}
    patterns = {_pattern(page, page.lines[number]) for number in seeds}
    boxes = {box_of(page.lines[number]) for number in seeds}
    reader = _Reader(page, seeds, known_inline)
    pairs = []
    for line in alone:
        if line.block.tag not in tags or box_of(line) not in boxes or (pattern := _pattern(page, line)) not in patterns:
            continue
        label = as_label(line.text) if line.number in seeds or _stands_out(page, line) else None
        if label and (pair := reader.read(line, label, pattern)):
            pairs.append(pair)
    return pairs


def _leads_line(page: Page, pair: Pair) -> bool:
    return page.lexicon.knows(pair.label) and pair.label[0] in page.lines[pair.start].text[:4]


def _is_twin(pair: Pair) -> bool:
    """A heading in two languages, such as 住所 ADDRESS."""
    return len(pair.value) <= MAX_LABEL and meaning(pair.label) == meaning(pair.value)


def _may_stand_over_value(page: Page, line: Line) -> bool:
    """A short line that is no link, and is not for the readers of tables and definition lists."""
    block = line.block
    if len(line.text) > MAX_LABEL or line.text[-1] in "。！!" or (tag := block.tag) in _NEVER:
        return False
    if tag in ("td", "dd") and len(page.spans[block]) == 1:
        return False
    if is_all_link(line):  # Templates wrap headings in links that lead nowhere.
        return tag in HEADING_RANKS and line.runs[0][1].get("href", "").startswith("javascript:")
    return tag != "dt" or (following := block.getnext()) is None or following.tag != "dd"


def _mark(line: Line) -> str:
    """A line's colon, opening bracket or bullet, or the ornament on both its sides, if it has one."""
    text = line.text
    if text.endswith((":", "：")):
        return ":"
    return text[0] if text.startswith(_MARKS) or (text[0] == text[-1] and not text[0].isalnum()) else ""


def _pattern(page: Page, line: Line) -> object:
    """A label's decoration or style, with its place where the style alone does not tell it from its value."""
    style = page.style(line)
    if style.is_plain and _mark(line):
        return _mark(line)
    if line.number + 1 == len(page.lines) or style != page.style(page.lines[line.number + 1]):
        return style
    return style, page.spans[page.container(line)].start == line.number


def _stands_out(page: Page, line: Line) -> bool:
    span = page.spans[page.container(line)]
    opens = span.start == line.number and len(span) <= MAX_STACKED_LINES
    return opens or (not page.style(line).is_plain and page.style(line) != page.style(page.lines[line.number + 1]))


def _is_matrix(lines: list[Line]) -> bool:
    """A timetable or a table of prices is not a value."""
    rows = (line.block.getparent() for line in lines[:3] if line.block.tag in ("td", "th"))
    return any(row is not None and len(row) > 2 for row in rows)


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
        if not _mark(line) and (figure := self._figure_above(line)):
            if page.spans[page.container(figure)].start != figure.number or not page.lexicon.is_sure(label):
                return None
            return Pair(label, figure.text, figure.number, line.number + 1, figure.block, Layout.STACKED, pattern)
        if container.tag in ("tr", "tbody", "table", "thead"):
            return None
        lines = list(self._value_lines(line, first, container))
        if not lines or any(page.has_field(one.block) for one in (line, lines[0])) or _is_matrix(lines):
            return None
        stop = lines[-1].number + 1
        holder = page.holder(range(lines[0].number, stop))
        if _mark(line) == ":" or _mark(line) in BRACKETS:
            return Pair(label, value_of(lines), line.number, stop, holder, Layout.DECORATION, _mark(line))
        return Pair(label, value_of(lines), line.number, stop, holder, Layout.STACKED, pattern)

    @staticmethod
    def _is_twin(label: str, line: Line) -> bool:
        return len(line.text) <= MAX_LABEL and meaning(line.text) == meaning(label)

    def _figure_above(self, line: Line) -> Line | None:
        """The number that a word is the caption of, as in "120 / employees"."""
        above = self.page.lines[max(line.number - 1, 0)]
        closes = self.page.spans[self.page.container(above)].stop == line.number + 1
        return above if closes and any(map(str.isdigit, above.text[:8])) and len(above.text) <= MAX_LABEL else None

    def _value_lines(self, label: Line, first: int, container: Element) -> Iterator[Line]:
        page = self.page
        span, style = page.spans[container], page.style(label)
        if self._is_row(label, container):
            return iter(page.lines[first : span.stop])
        lines: list[Line] = []
        closed = span.start >= label.number - 1 and span.stop - first <= MAX_STACKED_LINES
        for line in page.lines[first : min(span.stop, first + MAX_STACKED_LINES)]:
            alike = page.style(line) == style and (style.is_plain or _mark(line) == _mark(label))
            if self._ends_value(label, line, bool(lines)) or (alike and not style.is_plain):
                closed = closed or alike or line.number in self.seeds
                break
            if alike and not closed and (line.block.tag == "li" or (lines and self._may_be_label(label, line))):
                break
            if lines and line.block is label.block and page.begins_afresh(line):
                break
            lines.append(line)
        if closed or not lines:
            return iter(lines)
        if _mark(label) and lines[0].block is label.block:
            return takewhile(lambda line: line.block is label.block and not line.text.startswith("※"), lines)
        if (
            BULLET.match(lines[0].text)
            and len(items := list(takewhile(lambda line: line.text[0] == lines[0].text[0], lines))) > 1
        ):
            return iter(items)
        # With nothing to close it, the value is the one element that follows.
        following = lines[0].block
        while following is not container and page.parent_block(following) is not container:
            following = page.parent_block(following)
        stop = first + 1 if following is container else page.spans[following].stop
        return iter(lines[: stop - first] if stop - first <= MAX_STACKED_LINES else [])

    def _is_row(self, label: Line, container: Element) -> bool:
        """A label's box and a value's, like a table's cells. Labels inside the second belong to the value."""
        page = self.page
        if len(container) != 2 or label.block.tag in HEADING_RANKS:
            return False
        if not page.lexicon.is_sure(label.text) and not page.has_twin(container):
            return False
        left, right = (page.spans.get(cell, range(0)) for cell in container)
        if left != range(label.number, label.number + 1) or not 0 < len(right) <= MAX_STACKED_LINES:
            return False
        return page.lines[right.start].block.tag not in HEADING_RANKS

    @staticmethod
    def _may_be_label(label: Line, line: Line) -> bool:
        """Where labels and values look alike, a short word may be a label that we do not know."""
        return not _mark(label) and as_label(line.text) is not None and not any(map(str.isdigit, line.text))

    def _ends_value(self, label: Line, line: Line, begun: bool) -> bool:
        if line.block.tag in HEADING_RANKS and line.block is not label.block:
            return True
        if line.number in self.seeds:
            marked_alike = _mark(line) != "" and _mark(line) == _mark(label)
            return (
                self.page.style(line) == self.page.style(label) or marked_alike or self.page.lexicon.is_sure(line.text)
            )
        if pair := self.inline.get(line.number):
            same = meaning(pair.label) == meaning(label.text)
            inside = begun and meaning(pair.label) in ("phone", "fax", "email") and not self.page.style(label).is_plain
            return not inside and not (same and not begun)
        return line.block.tag in ("dt", "th") and line.block is not label.block and as_label(line.text) is not None
