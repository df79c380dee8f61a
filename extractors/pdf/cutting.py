"""Cuts a table into cells: first at its rules, and then, where it has none, between its columns and lines."""

from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median

from saguru.extractors.pdf.boxes import Edges, RuledBox, boxes_of, edges_of, slot, slots
from saguru.extractors.pdf.captions import Caption, parted, stacked_captions
from saguru.extractors.pdf.gutters import gutters
from saguru.extractors.pdf.shapes import Area, Phrase, Rule, Rules, area_of
from saguru.extractors.pdf.text import (
    TextLine,
    is_figure,
    is_number,
    is_spaced_out,
    is_vertical,
    is_year,
    lines_of,
    middle,
    reading,
)
from saguru.extractors.tables.labels import bare_unit

MAX_GRID_CELLS = 100_000
MIN_FILLED_SHARE = 0.12  # of the boxes; a chart's grid lines enclose next to nothing
RULED_ROWS_SHARE = 0.6
ALIGNED_EMS = 0.3
OVERLAP_EMS = 0.8  # Lines nearer than this overlap, as a figure does with the two lines of its label.


@dataclass(slots=True)
class PdfCell:
    rows: range
    columns: range
    text: str
    ink: Area  # where the text is
    size: float
    bold: bool


@dataclass(slots=True)
class PdfTable:
    area: Area
    xs: list[float]
    height: int  # in rows
    header: int  # the rows above the first figures
    cells: list[PdfCell]
    ruled_left: set[tuple[int, int]]  # by row and column; those past the last are the table's far sides
    ruled_top: set[tuple[int, int]]


def cut(words: list[Phrase], rules: Rules, area: Area) -> PdfTable | None:
    xs, ys = edges_of(rules, area)
    if len(xs.at) * len(ys.at) > MAX_GRID_CELLS:
        return None
    boxes = boxes_of(words, xs, ys)
    filled = [box for box in boxes if box.lines]
    if len(filled) < MIN_FILLED_SHARE * len(boxes):
        return None
    cutter = _Cutter(filled, xs, ys, area)
    if (y := cutter.unruled_header_end()) is not None:
        xs, ys = edges_of(Rules([*rules.across, Rule(y, area.left, area.right)], rules.down), area)
        cutter = _Cutter([box for box in boxes_of(words, xs, ys) if box.lines], xs, ys, area)
    return cutter.grid()


class _Cutter:
    def __init__(self, boxes: list[RuledBox], xs: Edges, ys: Edges, area: Area) -> None:
        self._boxes, self._down, self._across, self._area = boxes, xs, ys, area
        self._rows = self._figure_rows()
        self._row_ys = [middle(row) for row in self._rows]
        self._body_top = self._row_ys[0] - self._rows[0][0].size / 2 if self._rows else area.top
        blanks = self._gutters()
        self._body_top = self._header_end()
        self._part_captions(blanks)
        captions = [text for box in boxes for line in box.lines for text in line if text.y < self._body_top]
        self._xs = sorted({*xs.at, *(_clearest(left, right, captions) for left, right in blanks)})
        first_figures = [next(text.x for text in row if is_figure(text.text)) for row in self._rows]
        labels_end = self._xs[slot(self._xs, median(first_figures))] if first_figures else area.left
        self._label_ends = [] if labels_end in xs.at else [labels_end]  # if no rule stands there
        per_band = Counter(
            slot(ys.at, y) for y, row in zip(self._row_ys, self._rows, strict=True) if not _is_aside(row)
        )
        self._rows_are_ruled = sum(n == 1 for n in per_band.values()) >= RULED_ROWS_SHARE * per_band.total()

    def _figure_rows(self) -> list[TextLine]:
        """The lines with figures, from the first that is no header."""
        lines = lines_of(text for box in self._boxes for line in box.lines for text in line)
        rows = [line for line in lines if any(is_figure(text.text) for text in line[len(line) > 1 :])]
        usual = median(sum(not is_figure(text.text) for text in row) for row in rows) if rows else 0
        for place, row in enumerate(rows):
            figures = [text.text for text in row if is_figure(text.text)]
            is_wordy = len(row) - len(figures) > usual + 1 and len(row) >= 2 * len(figures)
            is_unlabelled = usual and len(figures) == len(row) and all(f.isdecimal() or f[0] in "(（" for f in figures)
            if not (is_wordy or is_unlabelled or all(map(is_year, figures)) or not any(map(is_number, figures))):
                return rows[place:]
        return rows

    def _header_end(self) -> float:
        """Under the last caption over the figures, or at the rule after it. Labels further down head sections."""
        starts = [text.left for row in self._rows for text in row[1:] if is_figure(text.text)]
        above = [text for box in self._boxes for line in box.lines for text in line if text.y < self._body_top]
        lines = lines_of(text for text in above if starts and text.right > min(starts))
        if not lines:
            return self._body_top
        is_lone = len(lines) > 1 and _is_unbroken(lines[-1])
        is_walled = any(self._down.is_ruled(x, middle(lines[-1])) for x in self._down.at[2:-1])
        if is_lone and not is_walled and self._across.between(middle(lines[-2]), middle(lines[-1])):
            lines.pop()  # One phrase under the header's last rule, with no rules beside it, heads the first rows.
        last = max(text.y + text.size / 2 for text in lines[-1])
        return next((y for y in self._across.at if last - 1 < y <= self._body_top), min(last, self._body_top))

    def unruled_header_end(self) -> float | None:
        """Where shading alone parts a header from the first row, so that each box holds a caption and a figure."""
        figures = [text for text in self._rows[0] if is_number(text.text)] if self._rows else []
        pairs = (box.lines for box in self._boxes if box.area.top == self._area.top and len(box.lines) == 2)
        captions = [above[0] for above, below in pairs if below[0] in figures and below[0].text[0] not in "(（"]
        captions = [text for text in captions if not (is_figure(text.text) or bare_unit(text.text))]
        return (middle(captions) + middle(figures)) / 2 if 2 * len(captions) > len(figures) else None

    def _part_captions(self, blanks: list[tuple[float, float]]) -> None:
        header = [text for box in self._boxes for line in box.lines for text in line if text.y < self._body_top]
        rules = self._across.between(self._area.top, max((text.y for text in header), default=self._area.top))
        is_unruled = len(self._down.at) == 2
        underlines = [rule for rule in rules if is_unruled and rule.start > min(blanks, default=(0, 0))[0]]
        for box in self._boxes:
            own = [blank for blank in blanks if box.area.left < blank[0] < box.area.right]
            for place, line in enumerate(box.lines):
                if own and middle(line) < self._body_top and (is_unruled or len(line) > 1):
                    box.lines[place] = parted(line, header, own, underlines)

    def _row_at(self, text: Phrase) -> int | None:
        """The row of figures that a text is level with."""
        place = bisect_left(self._row_ys, text.y - ALIGNED_EMS * text.size)
        is_level = place < len(self._rows) and self._row_ys[place] <= text.y + ALIGNED_EMS * text.size
        return place if is_level else None

    def _gutters(self) -> list[tuple[float, float]]:
        bands: defaultdict[tuple[float, float], list[TextLine]] = defaultdict(list)
        for box in self._boxes:
            bands[box.area.left, box.area.right] += (line for line in box.lines if self._row_at(line[-1]) is not None)
        found: list[tuple[float, float]] = []
        for lines in sorted(bands.values(), key=len, reverse=True):
            for left, right in gutters(lines):
                is_ruled = any(left - 1 <= x <= right + 1 for x in self._down.at)
                if not is_ruled and not any(start <= right and left <= end for start, end in found):
                    found.append((left, right))
        return found

    def grid(self) -> PdfTable | None:
        whole: list[tuple[Area, list[Phrase]]] = []  # cells that fill a box, or its part of one
        loose: list[tuple[range, list[Phrase]]] = []  # cells that are one line of a column
        headings: defaultdict[range, list[TextLine]] = defaultdict(list)
        for box in self._boxes:
            columns = slots(self._xs, box.area.left, box.area.right)
            if len(columns) > 1 and self._is_open(box):
                heading = [line for line in box.lines if middle(line) < self._body_top]
                headings[columns] += heading
                body = box.lines[len(heading) :]
                top = self._body_top if heading else box.area.top
                strips = self._strips(body, columns)
            else:
                top, strips = box.area.top, {columns: box.lines}
            for span, lines in strips.items():
                texts = [text for line in lines for text in line]
                words = box.words if span == columns and top == box.area.top else texts
                if self._has_rows(lines, words, box):
                    loose += [(span, line) for line in lines]
                else:
                    place = Area(self._xs[span.start], top, self._xs[span.stop], box.area.bottom)
                    whole.append((place, words if is_vertical(words) or words[0].is_sideways else texts))
        captions = [
            caption
            for columns, lines in headings.items()
            for caption in stacked_captions(lines, self._xs, columns, self._across, self._body_top)
        ]
        ys = self._row_edges([line for _, line in loose], captions)
        if len(ys) * len(self._xs) > MAX_GRID_CELLS:
            return None
        placed = [(slots(ys, a.top, a.bottom), slots(self._xs, a.left, a.right), texts) for a, texts in whole]
        placed += [(slots(ys, middle(line), middle(line)), span, line) for span, line in loose]
        placed += [(range(slot(ys, c.top), slot(ys, c.bottom) + 1), c.columns, c.texts) for c in captions]
        return self._assembled(ys, placed)

    def _is_open(self, box: RuledBox) -> bool:
        """Whether a box over several columns holds several cells side by side, rather than one merged cell."""
        if len(self._down.at) == 2:
            return True
        if is_vertical(box.words) or box.words[0].is_sideways:
            return False
        parts_columns = all(x in self._down.at for x in self._xs if box.area.left < x < box.area.right)
        is_spanner = parts_columns and box.area.left > self._area.left and box.area.bottom < self._body_top - 1
        if is_spanner and any(is_spaced_out(text.text) for line in box.lines for text in line):
            return False  # a letter-spaced caption, perhaps with its English twin
        if box.area.left == self._area.left and any(box.area.left < x < box.area.right for x in self._label_ends):
            return True
        for line in box.lines:
            apart = len({slot(self._xs, text.x) for text in line}) > 1
            if apart and not all(is_spaced_out(text.text) and text.text not in "男女" for text in line):
                return True
        return sum(is_figure(text.text) for line in box.lines for text in line) > 1

    def _strips(self, lines: list[TextLine], columns: range) -> dict[range, list[TextLine]]:
        """The lines of each column. A text that runs over several belongs to the first, and a figure to its middle."""
        strips: defaultdict[range, list[TextLine]] = defaultdict(list)

        def column(text: Phrase) -> int:
            x = text.x if is_figure(text.text) else min(text.left + text.size, text.x)
            return min(max(slot(self._xs, x), columns[0]), columns[-1])

        for line in lines:
            is_one = _is_unbroken(line) or all(is_spaced_out(text.text) for text in line)
            if len(line) > 1 and is_one and self._row_at(line[0]) is None:
                strips[range(column(line[0]), column(line[0]) + 1)].append(line)
                continue
            for number, texts in groupby(line, key=column):
                strips[range(number, number + 1)].append(list(texts))
        return strips

    def _has_rows(self, lines: list[TextLine], words: list[Phrase], box: RuledBox) -> bool:
        """Whether the lines of a box's column are cells of their own, rather than one wrapped label."""
        if box.area.bottom <= self._body_top + 1:
            return False
        level = {row for line in lines if (row := self._row_at(line[0])) is not None}
        figures = sum(all(is_figure(text.text) for text in line) for line in lines)
        if figures > 1 and 2 * figures > len(lines):
            return True
        first, stop = (bisect_left(self._row_ys, y) for y in (box.area.top, box.area.bottom))
        rows = [row for row in range(first, stop) if not _is_aside(self._rows[row])]
        if is_vertical(words) and (len(level) < len(rows) or len(level) < len(lines) or len(rows) < 2):
            return False
        if figures == len(lines):
            is_centred = abs(middle(lines[0]) - (box.area.top + box.area.bottom) / 2) < lines[0][0].size / 2
            is_merged = len(lines) == 1 and is_centred and self._across.between(box.area.top, box.area.bottom)
            return len(rows) > 1 and not self._rows_are_ruled and not is_merged
        if len(self._down.at) == 2 and not self._rows_are_ruled:
            return True
        if level and max(level) - min(level) < len(lines) <= len(rows) / 2:  # huddled in a tall box
            return False
        labels_each_row = len(rows) > 2 and level.issuperset(rows)  # The other lines are headings.
        return labels_each_row or (len(level.intersection(rows)) > 1 and 2 * len(level) >= len(lines))

    def _row_edges(self, loose: list[TextLine], captions: list[Caption]) -> list[float]:
        edges = set(self._across.at)
        bands: defaultdict[int, list[Phrase]] = defaultdict(list)
        for line in loose:
            bands[slot(self._across.at, middle(line))].append(replace(line[0], y=middle(line)))
        for caption in captions:
            for y in (caption.top, caption.bottom):
                bands[slot(self._across.at, y)].append(replace(caption.texts[0], y=y))
        for texts in bands.values():
            lines = lines_of(texts)
            for above, below in pairwise(lines):
                top, bottom = max(text.y for text in above), min(text.y for text in below)
                are_rows = all(any(self._row_at(text) is not None for text in line) for line in (above, below))
                if are_rows or top < self._body_top or bottom - top > OVERLAP_EMS * below[0].size:
                    edges.add((top + bottom) / 2)
        return sorted(edges)

    def _assembled(self, ys: list[float], placed: list[tuple[range, range, list[Phrase]]]) -> PdfTable:
        owners: dict[tuple[int, int], tuple[range, range, list[Phrase]]] = {}
        entries = []
        for rows, columns, texts in placed:
            spots = [(row, column) for row in rows for column in columns]
            if owner := next((owners[spot] for spot in spots if spot in owners), None):
                owner[2].extend(texts)
            else:
                entries.append(entry := (rows, columns, list(texts)))
                owners.update(dict.fromkeys(spots, entry))
        cells = [
            PdfCell(rows, columns, reading(texts), area_of(texts), texts[0].size, all(text.bold for text in texts))
            for rows, columns, texts in sorted(entries, key=lambda entry: (entry[0].start, entry[1].start))
        ]
        across, down = (list(enumerate((a + b) / 2 for a, b in pairwise(edges))) for edges in (self._xs, ys))
        return PdfTable(
            self._area,
            self._xs,
            len(ys) - 1,
            slot(ys, self._row_ys[0]) if self._rows else 0,
            cells,
            {(row, n) for n, x in enumerate(self._xs) for row, y in down if self._down.is_ruled(x, y)},
            {(n, column) for n, y in enumerate(ys) for column, x in across if self._across.is_ruled(y, x)},
        )


def _is_unbroken(line: TextLine) -> bool:
    return all(b.left - a.right < a.size for a, b in pairwise(line))


def _is_aside(row: TextLine) -> bool:
    """A line of figures in brackets, which goes with the line above it."""
    return all(text.text[0] in "(（[<〈" for text in row if is_figure(text.text))


def _clearest(left: float, right: float, captions: list[Phrase]) -> float:
    """Where in a gutter the fewest captions are cut. Figures are flush right, so the nearer its left the better."""
    near = [text for text in captions if text.left < right and text.right > left]
    places = sorted({left, right, *(x for text in near for x in (text.left, text.right) if left < x < right)})
    middles = [(a + b) / 2 for a, b in pairwise(places)] or [left]
    return min(middles, key=lambda x: sum(text.left < x < text.right for text in near))
