"""A page's headings, and the lines that each is over."""

from dataclasses import dataclass

from saguru.extractors.page.lines import HEADING_RANKS, Line


@dataclass(slots=True, eq=False)
class Heading:
    text: str
    rank: int
    start: int  # its own first line
    body: int  # the first line under it
    stop: int  # the line after the last one under it
    parent: "Heading | None"

    def path(self) -> list["Heading"]:
        """Itself and the headings that it is under, nearest first."""
        path = [self]
        while path[-1].parent:
            path.append(path[-1].parent)
        return path


def read_outline(lines: list[Line]) -> tuple[list[Heading], list[Heading | None]]:
    """The headings, and for each line the nearest one that it is under.

    A heading reaches to the next that is as high, but not out of the box that it shares with what follows it.
    """
    headings: list[Heading] = []
    over: list[Heading | None] = []
    current: Heading | None = None
    for line in lines:
        box, number = line.box, line.number
        rank = HEADING_RANKS.get(box.tag, 0) if box.start == number else 0
        while current and (current.stop <= number or 0 < rank <= current.rank):
            current.stop = min(current.stop, number)
            current = current.parent
        over.append(current.parent if current and number < current.body else current)
        if rank:
            text = " ".join([one.text for one in lines[number : box.stop]])
            current = Heading(text, rank, number, box.stop, _reach(line, len(lines)), current)
            headings.append(current)
    return headings, over


def _reach(heading: Line, end: int) -> int:
    """The end of the first box around a heading that holds more than a subtitle."""
    body = heading.box.stop
    box = heading.box.around(heading.number, min(body + 1, end))
    if box.stop <= body + 1 and box.tag not in ("section", "article", "aside", "li"):
        box = box.around(box.start, min(box.stop + 1, end))
    return box.stop
