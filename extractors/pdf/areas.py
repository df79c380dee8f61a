"""Where a page's tables are. Rules that cross show one; so do figures that stand in columns."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from saguru.extractors.pdf.content import PageContent
from saguru.extractors.pdf.cutting import PdfTable, cut
from saguru.extractors.pdf.shapes import SNAP, Area, Phrase, Rule, Rules, area_of
from saguru.extractors.pdf.text import (
    TextLine,
    is_figure,
    is_number,
    is_year,
    joined,
    lines_of,
    middle,
    phrases_of,
    with_vertical_numbers,
)
from saguru.extractors.tables import labels

MAX_RULES = 4000  # More are a map or a drawing.
MAX_HEADINGS = 4  # lines without figures between two rows
MAX_HEADER_LINES = 10
MAX_ROW_GAP_EMS = 5
MAX_HEADER_GAP_EMS = 3.5
HEADER_STEP_EMS = 2.5
MAX_FOLIO = 4  # characters of a page number, which stays upright beside a table that is turned
PROSE_EMS = 14
MIN_PROSE_LINES = 4
MIN_FACING_ROWS = 3
TITLE_GAP_EMS = 2.4  # between a lone line and the header under it


class PrintedPage(NamedTuple):
    number: int
    blocks: list[TextLine | PdfTable]  # in reading order


def lay_out(content: PageContent) -> PrintedPage:
    words = list(with_vertical_numbers(content.words))
    grids: list[PdfTable] = []
    for rules in sorted(_with_facing_halves(_networks(content.rules), words), key=lambda rules: rules.area().size):
        area = rules.area()
        inside = [word for word in words if area.holds(word)]
        if not _is_lattice(rules, inside) or _is_only_header(area, inside, words):
            continue
        if (whole := _with_bare_header(area, inside, words, content.rules)) != area:
            area, inside = whole, [word for word in words if whole.holds(word)]
            rules = Rules(_near(content.rules, whole, 0).across + rules.across, rules.down)
        if grid := cut(inside, rules, area):
            grids.append(grid)
            words = [word for word in words if not area.holds(word)]
    words = [word for word in words if not word.is_sideways or len(word.text) > MAX_FOLIO]
    blocks: list[TextLine | PdfTable] = []
    for column, own in _text_columns(words, grids):
        found = [*_with_unruled_tables(column, content.rules, own), *own]
        blocks += sorted(found, key=partial(_reading_order, [block for block in found if isinstance(block, PdfTable)]))
    return PrintedPage(content.number, blocks)


def _reading_order(grids: list[PdfTable], block: TextLine | PdfTable) -> tuple[float, float]:
    """Tables that start level are read from the left."""
    if not isinstance(block, PdfTable):
        return middle(block), 0
    level = (grid.area.top for grid in grids if abs(grid.area.top - block.area.top) < SNAP * 2)
    return min(level), block.area.left


def _networks(rules: Rules) -> list[Rules]:
    """The sets of rules that touch each other."""
    if len(rules.across) + len(rules.down) > MAX_RULES:
        return []
    leaders = list(range(len(rules.across) + len(rules.down)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = index = leaders[leaders[index]]
        return index

    xs = [rule.at for rule in rules.down]
    for index, across in enumerate(rules.across, len(xs)):
        for other in range(bisect_left(xs, across.start - SNAP), bisect_right(xs, across.end + SNAP)):
            if rules.down[other].start - SNAP <= across.at <= rules.down[other].end + SNAP:
                leaders[leader(other)] = leader(index)
    networks: defaultdict[int, Rules] = defaultdict(lambda: Rules([], []))
    for index, rule in enumerate([*rules.down, *rules.across]):
        networks[leader(index)][index < len(xs)].append(rule)
    return [network for network in networks.values() if network.across and network.down]


def _with_facing_halves(networks: list[Rules], words: list[Phrase]) -> list[Rules]:
    """A table on a spread is ruled in two halves. The right one has the rows of the left one, and no labels."""
    whole: list[Rules] = []
    for rules in sorted(networks, key=lambda rules: rules.area().left):
        area = rules.area()
        level = (n for n, left in enumerate(whole) if left.area()[1::2] == area[1::2] and left.area().right < area.left)
        if (place := max(level, default=None)) is not None:
            rows = [line for line in lines_of(filter(area.holds, words)) if is_figure(line[-1].text)]
            if len(rows) > MIN_FACING_ROWS and all(is_figure(phrases_of(row)[0].text) for row in rows):
                whole[place] = Rules(*(sorted(one + other) for one, other in zip(whole[place], rules, strict=True)))
                continue
        whole.append(rules)
    return whole


def _is_lattice(rules: Rules, words: list[Phrase]) -> bool:
    """Rules part its words both ways, where a frame only goes round them. A lone boxed figure has a boxed label."""
    if len(words) < 2:
        return False
    xs, ys = [word.x for word in words], [word.y for word in words]
    if not any(min(ys) < rule.at < max(ys) for rule in rules.across):
        return False
    lines = lines_of(words)
    is_one_figure = len(lines) <= MAX_HEADINGS and is_number(joined(lines[-1]).text)
    return is_one_figure or any(min(xs) < rule.at < max(xs) for rule in rules.down)


def _is_only_header(area: Area, inside: list[Phrase], words: list[Phrase]) -> bool:
    """Some tables box their header and leave the figures under it bare."""
    if any(is_number(word.text) and not word.text.isdecimal() for word in inside) or _count_rows(inside):
        return False
    below = Area(area.left, area.bottom, area.right, area.bottom + MAX_ROW_GAP_EMS * inside[0].size)
    return _count_rows([word for word in words if below.holds(word)]) > 1


def _count_rows(words: list[Phrase]) -> int:
    return sum(_is_row(phrases_of(line)) for line in lines_of(words))


def _with_bare_header(area: Area, inside: list[Phrase], words: list[Phrase], rules: Rules) -> Area:
    """Others rule only their figures, and the header stands above the rules."""
    lines = [phrases_of(line) for line in lines_of(inside)]
    if not _is_row(lines[0]) or any(is_year(text.text) for text in lines[0]):
        return area
    strip = area._replace(top=area.top - MAX_HEADER_LINES * 2 * inside[0].size, bottom=area.top)
    above = list(filter(None, map(phrases_of, lines_of(word for word in words if strip.holds(word)))))
    header = above[_header_start(above, list(filter(_is_row, lines)), [], rules.across) :]
    if not any(len(line) > max(len(lines[0]) / 2, 1) and not _is_row(line) for line in header):
        return area
    return area._replace(top=area_of(header[0]).top)


def _text_columns(words: list[Phrase], grids: list[PdfTable]) -> Iterator[tuple[list[Phrase], list[PdfTable]]]:
    """A page that is set in two columns of prose is read down each, between the things that cross both."""
    lines = [phrases_of(line) for line in lines_of(words)]
    prose = [text for line in lines for text in line if text.right - text.left > PROSE_EMS * text.size]
    centre = (area_of(prose).left + area_of(prose).right) / 2 if prose else 0
    left, right = [t for t in prose if t.right < centre], [t for t in prose if t.left > centre]
    if min(len(left), len(right)) < MIN_PROSE_LINES or 2 * (len(left) + len(right)) < len(prose):
        yield words, grids
        return
    crossing = [middle(line) for line in lines if any(t.left < centre < t.right for t in line)]
    crossing += [grid.area.top for grid in grids if grid.area.left < centre < grid.area.right]
    crossing += _rows_across(lines, centre)
    crossing.sort()
    parts: defaultdict[tuple[int, int], tuple[list[Phrase], list[PdfTable]]] = defaultdict(lambda: ([], []))

    def part(x: float, y: float, reach: float) -> tuple[int, int]:
        band = bisect_left(crossing, y - reach)
        if band < len(crossing) and crossing[band] <= y + reach:
            return -1, 0
        return band, x > centre

    for word in words:
        parts[part(word.x, word.y, word.size / 2)][0].append(word)
    for grid in grids:
        parts[part(grid.area.left, grid.area.top, 0)][1].append(grid)
    yield from (parts[key] for key in sorted(parts))


def _rows_across(lines: list[TextLine], centre: float) -> Iterator[float]:
    """The rows of a table that runs through both columns, and the lines of its header."""
    below = math.inf
    for line in reversed(lines):
        is_row = is_figure(next((text.text for text in line if text.left > centre), "a"))
        is_caption = all(text.right - text.left < 1.3 * PROSE_EMS * text.size for text in line)
        if is_row or (is_caption and not _is_row(line) and below - middle(line) < HEADER_STEP_EMS * line[0].size):
            yield (below := middle(line))


def _is_row(line: TextLine) -> bool:
    """A label and figures, or figures alone."""
    figures = sum(is_figure(text.text) for text in line[1:])
    return figures > 0 and 2 * figures >= len(line) - 2


def _with_unruled_tables(words: list[Phrase], rules: Rules, ruled: list[PdfTable]) -> Iterator[TextLine | PdfTable]:
    raw = [line for line in lines_of(words) if phrases_of(line)]
    lines = [phrases_of(line) for line in raw]
    barriers = sorted(grid.area.top for grid in ruled)
    done = 0
    for first, last in _runs(lines, barriers):
        rows = [line for line in lines[first : last + 1] if _is_row(line)]
        if not _are_columns(rows):
            continue
        start = done + _header_start(lines[done:first], rows, barriers, rules.across)
        headings = [line[0] for line in lines[first:last] if len(line) == 1]
        if (
            start == first > done and len(lines[first - 1]) == 1
        ):  # With no header, the first heading is like the others.
            start -= any(abs(text.left - lines[first - 1][0].left) < SNAP for text in headings)
        inside = [word for line in raw[start : last + 1] for word in line]
        area = area_of(inside)
        near = _near(rules, area, max(rows[0][0].size, inside[0].size))
        area = area._replace(top=min([area.top, *(rule.at for rule in near.across)]))
        if grid := cut(inside, near, area):
            yield from lines[done:start]
            yield grid
            done = last + 1
    yield from lines[done:]


def _figures_start(rows: list[TextLine]) -> float:
    starts = sorted(next(text.left for text in row[1:] if is_figure(text.text)) for row in rows)
    return starts[len(starts) // 4]


def _are_apart(above: TextLine, below: TextLine, ems: float, barriers: list[float]) -> bool:
    top, bottom = middle(above), middle(below)
    return bottom - top > ems * below[0].size or bisect_left(barriers, top) != bisect_left(barriers, bottom)


def _is_prose(line: TextLine, row: TextLine, figures_start: float) -> bool:
    """It runs from the labels' side into the figures', or is a table's title."""
    first = line[0]
    is_long = first.left < (row[0].left + figures_start) / 2 - first.size and first.right > figures_start + first.size
    return is_long or labels.is_title(first.text) or first.text.endswith("。")


def _runs(lines: list[TextLine], barriers: list[float]) -> Iterator[tuple[int, int]]:
    """The first and last of each run of rows. Prose, a wide gap or a new header ends one."""
    places = [place for place, line in enumerate(lines) if _is_row(line)]
    first = places[0] if places else 0
    for before, after in pairwise([*places, None]):
        assert before is not None
        if after is not None:
            between, start = lines[before + 1 : after], _figures_start([lines[before], lines[after]])
            if not (
                len(between) > MAX_HEADINGS
                or any(_are_apart(*pair, MAX_ROW_GAP_EMS, barriers) for pair in pairwise(lines[before : after + 1]))
                or any(_is_prose(line, lines[before], start) for line in between)
                or (before > first and any(sum(text.right > start for text in line) > 1 for line in between))
            ):
                continue
        yield first, before
        first = after or 0


def _are_columns(rows: list[TextLine]) -> bool:
    """Whether figures stand under each other. One column of them that only rises is a table of contents."""
    figures = [[text for text in row[1:] if is_figure(text.text)] for row in rows]
    aligned = sum(
        any(one.left < other.right and other.left < one.right for one in above for other in below)
        for above, below in pairwise(figures)
    )
    if 2 * aligned < len(rows) or sum(is_number(text.text) for row in figures for text in row) < 3:
        return False
    if any(len(row) > 1 for row in figures):
        return True
    pages = [int(row[0].text) for row in figures if row[0].text.isdecimal() and len(row[0].text) < 4]
    return len(pages) < len(rows) or pages != sorted(pages)


def _header_start(above: list[TextLine], rows: list[TextLine], barriers: list[float], rules: list[Rule]) -> int:
    """The highest of the lines right above the rows that has a caption over their figures."""
    figures_start = _figures_start(rows)
    start, below = len(above), rows[0]
    long_rules = [rule.at for rule in rules if rule.start < rows[0][0].right and rule.end > rows[0][-1].left]
    for place in reversed(range(max(len(above) - MAX_HEADER_LINES, 0), len(above))):
        line = above[place]
        gap = MAX_HEADER_GAP_EMS if start < len(above) else 2 * MAX_HEADER_GAP_EMS
        if _are_apart(line, below, gap, barriers) or _is_prose(line, rows[-1], figures_start):
            break
        if len(line) <= 2 and labels.is_aside(line[-1].text) and start < len(above):
            break
        top_rule = min((y for y in long_rules if middle(line) - 2 * line[0].size < y), default=0)
        is_set_off = middle(line) < top_rule < middle(below) or _are_apart(line, below, TITLE_GAP_EMS, [])
        if len(line) == 1 and start < len(above) and (is_set_off or line[0].size > 1.1 * below[0].size):
            break
        if line[-1].right > figures_start:
            start = place
        elif start < len(above) and start - place > 1:
            break
        below = line
    return start


def _near(rules: Rules, area: Area, em: float) -> Rules:
    def within(found: list[Rule], low: float, high: float, start: float, end: float) -> list[Rule]:
        return [rule for rule in found if low < rule.at < high and rule.start < end and rule.end > start]

    return Rules(
        within(rules.across, area.top - em, area.bottom + em, area.left, area.right),
        within(rules.down, area.left, area.right, area.top, area.bottom),
    )
