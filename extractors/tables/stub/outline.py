"""Parents that no line shows: by indent, by column, by numbering, and section headings."""

from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from saguru.extractors.tables import labels
from saguru.extractors.tables.periods import Period, read_period
from saguru.extractors.tables.totals import SLIP
from saguru.extractors.tables.zone import Label
from saguru.extractors.text import display_width, squash

MAX_LEVELS = 12
FULL_WIDTH_SPACE = 2


class OutlineItem(NamedTuple):
    label: Label
    is_leaf: bool  # It was the last label of its row.
    section: int = 0  # the rank of a heading that governs rows whatever their indent; higher is further out
    size: float | None = None  # the first number in its row
    after_blank: bool = False
    leads: bool = False  # Its bold type makes it the parent of the plain rows below.
    ends_at_blank: bool = False  # of a heading that only a blank row sets off

    @property
    def numbering(self) -> tuple[int, int] | None:
        return labels.numbering(self.label.text) or (labels.numbering(self.label.code) if self.label.code else None)


class Outline:
    """The labels that are still open among the children of one parent."""

    def __init__(self) -> None:
        self._open: list[OutlineItem] = []
        self._seen: list[OutlineItem] = []

    def add(self, entry: OutlineItem) -> list[Label]:
        """The label with its ancestors, outermost first."""
        if self._open and self._open[-1].label is entry.label:
            return [other.label for other in self._open]
        if (sibling := self._sibling(entry)) is not None:
            del self._open[sibling:]
        else:
            while self._open and (not _heads(self._open[-1], entry) or self._ends_summary(entry)):
                self._open.pop()
        del self._open[MAX_LEVELS:]
        path = [other.label for other in (*self._open, entry)]
        if not self._sums_those_above(entry):
            self._open.append(entry)
        self._seen.append(entry)
        return path

    def _ends_summary(self, entry: OutlineItem) -> bool:
        """Subtotals may be listed together above all the rows. The last of them is no parent of rows that exceed it."""
        last = self._open[-1]
        if len(self._seen) < 2 or self._seen[-1] is not last or _level(self._seen[-2]) != _level(last):
            return False
        are_totals = all(labels.is_total(other.label.text) and other.size for other in self._seen[-2:])
        return are_totals and (entry.size or 0) > (last.size or 0) > 0

    def _sums_those_above(self, entry: OutlineItem) -> bool:
        """Accounts put a total after its parts. The next indented rows are those of the next total."""
        if not entry.size or not labels.is_total(entry.label.text):
            return False
        inner = list(takewhile(lambda other: _level(other) > _level(entry), reversed(self._seen)))
        if not inner and squash(entry.label.text) in ("小計", "subtotal"):  # Other totals may have a breakdown.
            inner = list(takewhile(lambda other: not labels.is_total(other.label.text), reversed(self._seen)))
        outermost = min(map(_level, inner), default=None)
        sizes = [other.size or 0 for other in inner if _level(other) == outermost]
        return len(sizes) > 1 and abs(sum(sizes) - entry.size) <= SLIP * abs(entry.size)

    def _sibling(self, entry: OutlineItem) -> int | None:
        """Where the label is that this one follows in a series, however the two are padded."""
        number, period = entry.numbering, read_period(entry.label.text)
        if not (number or period):
            return len(self._open) - 1 if self._open and _lines_up(self._open[-1], entry) else None
        for place in reversed(range(len(self._open))):
            other = self._open[place]
            if other.section != entry.section:
                break
            if number and other.numbering == (number[0], number[1] - 1):
                return place
            before = read_period(other.label.text)
            if period and before and _is_same_series(before, period, is_latest=place == len(self._open) - 1):
                return place
        return None


def _level(entry: OutlineItem) -> tuple[int, int]:
    return entry.label.depth, entry.label.indent


def _lines_up(before: OutlineItem, entry: OutlineItem) -> bool:
    """Spaces before 5～9 that only bring its digit over the last of 10～14 are no indent."""
    if (before.section, before.label.depth) != (entry.section, entry.label.depth):
        return False
    above, below = (label.indent + _digits(label.text) for label in (before.label, entry.label))
    return bool(_digits(before.label.text) and _digits(entry.label.text)) and above == below


@lru_cache(maxsize=2**12)
def _digits(text: str) -> int:
    """The width of the number that a label begins with."""
    return display_width("".join(takewhile(str.isdecimal, text)))


def _is_same_series(before: Period, period: Period, *, is_latest: bool) -> bool:
    if before == Period(era=before.era):  # An era alone heads its years.
        return period == Period(era=period.era)
    return before.grain == period.grain or (period.is_bare and is_latest)


def _heads(parent: OutlineItem, child: OutlineItem) -> bool:
    above, below = parent.label, child.label
    if parent.section or child.section:
        if parent.section != child.section:
            return parent.section > child.section and not _closes(parent, child)
        return _level(parent) < _level(child)
    is_next = child.after_blank and below.place[0] - above.place[0] == 2
    if is_next and labels.unit_in(above.text) and not labels.unit_in(below.text):
        return False  # Past a blank row, the table's own unit takes over.
    if _outweighs(child, parent):
        return False
    if above.depth != below.depth:
        return above.depth < below.depth and parent.is_leaf
    if _is_indented(above, below):
        return not (_digits(above.text) and "不詳" in labels.tight(below.text))  # It ends a list of ages.
    if below.indent < above.indent - 1:
        return False
    if parent.leads and not below.bold:
        return True
    if labels.is_of_which(below.text) and not labels.is_of_which(above.text) and "再掲" not in labels.tight(below.text):
        return True
    if labels.is_bulleted(below.text) > labels.is_bulleted(above.text):
        return True
    outer, inner = parent.numbering, child.numbering
    return bool(outer and inner and outer[0] != inner[0] and inner[1] == 1)


def _outweighs(child: OutlineItem, parent: OutlineItem) -> bool:
    """A total is often set in from the margin. Any two of its size, its bold type and its wording give it away."""
    if child.size is None or parent.size is None or parent.label.text.startswith(("全", "総")):  # the whole
        return False
    signs = (child.size > parent.size, child.label.bold > parent.label.bold)
    return all(signs) or (any(signs) and labels.is_total(child.label.text))


def _closes(section: OutlineItem, row: OutlineItem) -> bool:
    """A row that stands further out than a heading in its own column is past it."""
    heading, label = section.label, row.label
    if labels.is_of_which(heading.text) and 2 * label.indent < heading.indent:
        return True
    return (section.ends_at_blank and row.after_blank) or (
        heading.depth == label.depth
        and heading.indent - FULL_WIDTH_SPACE * 3 < label.indent < heading.indent - 1
        and not (heading.bold or heading.text[0] in "(（【〔[<〈《")
    )


def _is_indented(above: Label, below: Label) -> bool:
    """One narrow space may only be lining up digits or letter-spaced words."""
    step = below.indent - above.indent
    if step >= FULL_WIDTH_SPACE:
        return True
    padded = below.text[:1].isdecimal() or (not below.text.isascii() and " " in below.text + above.text)
    return step > 0 and not padded
