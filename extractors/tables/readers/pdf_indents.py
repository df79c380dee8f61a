"""The indents and alignment of a PDF table's labels, from where they are printed."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from saguru.extractors.pdf.cutting import PdfCell
from saguru.extractors.pdf.shapes import clusters
from saguru.extractors.pdf.text import is_figure, is_spaced_out
from saguru.extractors.tables import labels
from saguru.extractors.tables.grid import Sheet

SAME_EDGE_EMS = 0.15
INDENT_EMS = 0.3
MAX_INDENT = 80
MAX_CENTRED_INDENT_EMS = 5  # A label that only happens to be in the middle is no further in.


def indent_labels(sheet: Sheet, cells: list[PdfCell], xs: list[float]) -> None:
    """Sets labels in by half-width spaces, as a typist would."""
    columns = defaultdict(list)
    for cell in cells:
        columns[cell.columns.start].append(cell)
    for column, own in columns.items():
        if all(is_figure(cell.text) for cell in own):
            continue
        aligns = list(_alignments(own, xs))
        half_em = median(cell.size for cell in own) / 2
        lefts = [cell.ink.left for cell, align in zip(own, aligns, strict=True) if not align]
        edges, margin = clusters(lefts, INDENT_EMS * 2 * half_em), min(lefts, default=0)
        # One space is too little to show a level, but may be what lines up the digits of 5～9 and 10～14.
        step = 1 if 2 * sum(cell.text[0].isdecimal() for cell in own) > len(own) else 2
        indents, least = {}, 0
        for edge in sorted(set(edges.values())):
            indents[edge] = min(max(round((edge - margin) / half_em), least), MAX_INDENT)
            least = indents[edge] + step
        for cell, align in zip(own, aligns, strict=True):
            row = cell.rows.start
            sheet.styles[row][column] = sheet.styles[row][column]._replace(align=align)
            spaces = 0 if align else indents[edges[cell.ink.left]]
            sheet.values[row][column] = f"{' ' * spaces}{sheet.values[row][column]}"


def _alignments(cells: list[PdfCell], xs: list[float]) -> Iterator[str]:
    """A column is aligned on the line that most labels share with others of different lengths."""
    tolerance = SAME_EDGE_EMS * cells[0].size
    places = [(cell.ink.left, (cell.ink.left + cell.ink.right) / 2, cell.ink.right) for cell in cells]
    lines = [clusters(side, tolerance) for side in zip(*places, strict=True)]
    lengths: defaultdict[tuple[int, float], set[int]] = defaultdict(set)
    for cell, place in zip(cells, places, strict=True):
        for side, x in enumerate(place):
            lengths[side, lines[side][x]].add(len("".join(cell.text.split())))
    shared = [[len(lengths[side, lines[side][x]]) > 1 for side, x in enumerate(place)] for place in places]
    left, centre, right = map(sum, zip(*shared, strict=True))
    is_distributed = 2 * sum(" " in cell.text and is_spaced_out(cell.text) for cell in cells) > len(cells)
    is_left = left >= max(centre, right) or (is_distributed and (2 * left > len(cells) or right > centre))
    for cell, place, (has_left, _, has_right) in zip(cells, places, shared, strict=True):
        is_centred = abs(place[1] - (xs[cell.columns.start] + xs[cell.columns.stop]) / 2) < 2 * tolerance
        is_vertical = cell.ink.bottom - cell.ink.top > 1.5 * cell.size and "\n" not in cell.text
        is_far_in = cell.ink.left - xs[cell.columns.start] > MAX_CENTRED_INDENT_EMS * cell.size
        stands_out = not (has_left or has_right) and (not left or is_far_in or labels.is_total(cell.text))
        if is_vertical or (is_centred and (stands_out or not is_left)):
            yield "center"
        elif is_left or 2 * max(centre, right) < len(cells):
            yield ""
        else:
            yield "center" if centre > right else "right" if has_right else ""
