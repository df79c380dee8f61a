"""The title, unit and dates of a PDF's table, from the lines around it."""

from itertools import takewhile
from statistics import median

from saguru.extractors.pdf.areas import PrintedPage
from saguru.extractors.pdf.cutting import PdfTable
from saguru.extractors.pdf.markup import HEADING_SIZE
from saguru.extractors.pdf.shapes import SNAP
from saguru.extractors.pdf.text import TextLine, is_figure, joined, middle
from saguru.extractors.tables import labels
from saguru.extractors.tables.terms import read_term

LINES_AROUND = 4
PROSE_OVERHANG = 200  # A line that starts so many points left of a table is not about it alone.


def lines_near(blocks: list[TextLine | PdfTable], grid: PdfTable, page: PrintedPage) -> list[TextLine]:
    """The lines up to the next table. If something stands beside this one, what is over that is not its own."""
    others = takewhile(lambda block: isinstance(block, list) or _is_beside(block, grid), blocks)
    lines = [block for block in others if isinstance(block, list) and not _is_beside(block, grid)]
    if not any(block is not grid and _is_beside(block, grid) for block in page.blocks):
        return lines
    left, right = grid.area.left, grid.area.right
    own = ([text for text in line if left - text.size < text.right and text.left < right] for line in lines)
    heading = HEADING_SIZE * grid.cells[0].size
    shared = (line if _is_title(line) or line[0].size >= heading else [] for line in lines)
    return [part or line for part, line in zip(own, shared, strict=True) if part or line]


def captions_of(lines: list[TextLine], inside: list[str], grid: PdfTable) -> list[str]:
    """The title first, then the units and dates. Of prose, only a last line that names the table is its title."""
    sizes = median(cell.size for cell in grid.cells), median(map(_size, lines)) if lines[2 * LINES_AROUND :] else 0
    body_size = max(sizes)
    far = [line for line in lines[:-LINES_AROUND] if _size(line) >= HEADING_SIZE * body_size]
    terms, near = _without_term(lines[-LINES_AROUND:])
    asides = terms + [text.text for line in near for text in line if is_short_aside(text.text)]
    asides += filter(is_short_aside, inside)
    if title := " ".join(text for text in inside if not is_short_aside(text)):
        return [title, *asides]
    rest = far + [texts for line in near if (texts := [text for text in line if not is_short_aside(text.text)])]
    rest = [line for line in rest if not is_figure(joined(line).text.strip("- "))]
    if numbered := [place for place, line in enumerate(rest) if _is_title(line)]:
        return [" ".join(joined(line).text for line in rest[numbered[-1] :][:LINES_AROUND]), *asides]
    if not rest:
        return asides
    first = last = max(reversed(range(len(rest))), key=lambda place: _size(rest[place]))
    while first and _goes_on(rest[first - 1], rest[first], body_size):
        first -= 1
    nearest = joined(rest[-1])
    is_own = last < len(rest) - 1 and (nearest.left > grid.area.left - PROSE_OVERHANG or nearest.text.endswith("。"))
    return [" ".join(joined(line).text for line in rest[first : last + 1]), *asides, *[nearest.text] * is_own]


def carried_over(before: list[str], own: list[str]) -> list[str]:
    """A table under another, with only a date or a unit between them, has the rest of its captions."""
    kinds = {labels.states_unit(text) for text in own}
    return [text for text in before if not is_short_aside(text) or labels.states_unit(text) not in kinds] + own


def is_short_aside(text: str) -> bool:
    return labels.is_aside(text) and not labels.is_title(text) and (text[0] in "(（[〔【単" or len(text) < 20)


def _is_title(line: TextLine) -> bool:
    return labels.is_title(joined(line).text)


def _is_beside(block: TextLine | PdfTable, grid: PdfTable) -> bool:
    if isinstance(block, PdfTable):
        return block.area.top < grid.area.bottom - SNAP and grid.area.top < block.area.bottom - SNAP
    return grid.area.top < middle(block) < grid.area.bottom


def _size(line: TextLine) -> int:
    return round(max(text.size for text in line))


def _goes_on(above: TextLine, below: TextLine, body_size: float) -> bool:
    """Whether two lines of large or bold type are one title."""
    stands_out = _size(below) >= HEADING_SIZE * body_size or (above[0].bold and below[0].bold)
    return stands_out and _size(above) == _size(below) and middle(below) - middle(above) < 2 * _size(below)


def _without_term(lines: list[TextLine]) -> tuple[list[str], list[TextLine]]:
    """The dates of accounts may take two lines: 自…, and under it 至…."""
    for count in (1, 2):
        for start in range(len(lines) - count + 1):
            if read_term(text := " ".join(joined(line).text for line in lines[start : start + count])):
                return [text], lines[:start] + lines[start + count :]
    return [], lines
