"""Parents that no line shows: by indent, by column, by numbering, and section headings."""

from dataclasses import dataclass

from saguru.extractors.tables import labels
from saguru.extractors.tables.periods import Period, read_period
from saguru.extractors.tables.zone import Label

MAX_LEVELS = 12
FULL_WIDTH_SPACE = 2


@dataclass(frozen=True, slots=True)
class Entry:
    label: Label
    is_leaf: bool  # It was the last label of its row.
    section: int = 0  # the rank of a heading that governs rows whatever their indent; higher is further out

    @property
    def numbering(self) -> tuple[int, int] | None:
        return labels.numbering(self.label.text) or (labels.numbering(self.label.code) if self.label.code else None)


class Outline:
    """The labels that are still open among the children of one parent."""

    def __init__(self) -> None:
        self._open: list[Entry] = []

    def add(self, entry: Entry) -> list[Label]:
        """The label with its ancestors, outermost first."""
        if self._open and self._open[-1].label is entry.label:
            return [other.label for other in self._open]
        if (sibling := self._sibling(entry)) is not None:
            del self._open[sibling:]
        else:
            while self._open and not _heads(self._open[-1], entry):
                self._open.pop()
        del self._open[MAX_LEVELS:]
        self._open.append(entry)
        return [other.label for other in self._open]

    def _sibling(self, entry: Entry) -> int | None:
        """Where the label is that this one follows in a series, however the two are padded."""
        number, period = entry.numbering, read_period(entry.label.text)
        if not (number or period):
            return None
        for place in reversed(range(len(self._open))):
            other = self._open[place]
            if other.section != entry.section:
                break
            if number and other.numbering == (number[0], number[1] - 1):
                return place
            before = period and read_period(other.label.text)
            if period and before and _is_same_series(before, period, is_latest=place == len(self._open) - 1):
                return place
        return None


def _is_same_series(before: Period, period: Period, is_latest: bool) -> bool:
    if before == Period(era=before.era):  # An era alone heads its years.
        return period == Period(era=period.era)
    return before.grain == period.grain or (period.is_bare and is_latest)


def _heads(parent: Entry, child: Entry) -> bool:
    above, below = parent.label, child.label
    if parent.section or child.section:
        if parent.section != child.section:
            return parent.section > child.section and not _closes(parent, child)
        return (above.depth, above.indent) < (below.depth, below.indent)
    if labels.unit_in(above.text) and not labels.unit_in(below.text) and below.place[0] - above.place[0] == 2:
        return False  # Past a blank row, the table's own unit takes over.
    if above.depth != below.depth:
        return above.depth < below.depth and parent.is_leaf
    if _is_indented(above, below):
        return True
    if below.indent < above.indent - 1:
        return False
    if labels.is_of_which(below.text) and not labels.is_of_which(above.text) and "再掲" not in labels.tight(below.text):
        return True
    outer, inner = parent.numbering, child.numbering
    return bool(outer and inner and outer[0] != inner[0] and inner[1] == 1)


def _closes(section: Entry, row: Entry) -> bool:
    """A row that stands further out than a heading in its own column is past it."""
    heading, label = section.label, row.label
    return (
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
