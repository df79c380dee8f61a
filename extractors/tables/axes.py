"""A table's two axes: for each data column and each data row, its path of labels, its unit and its code."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, replace
from itertools import count as count_from
from itertools import pairwise

from saguru.extractors.tables import labels, paper
from saguru.extractors.tables.cells import number_in, written
from saguru.extractors.tables.grid import CellPlace, CellRange, Sheet
from saguru.extractors.tables.layout import Table
from saguru.extractors.tables.nodes import Nodes
from saguru.extractors.tables.periods import is_period, is_same_year
from saguru.extractors.tables.sharing import drop_idle_lines, share_out
from saguru.extractors.tables.zone import Label, Spot, Zone
from saguru.extractors.text import has_japanese

MAX_PLAIN_DEPTH = 6
MAX_UNIT_CHARACTERS = 8
MAX_REACH = 256  # of a centred text, in columns
_RANGE_TAIL = re.compile(r"[~〜|]|\D{0,3}(?:以[上下]|未満)")


@dataclass(slots=True)
class DataLine:
    """A row or a column of data."""

    number: int
    path: tuple[str, ...]
    unit: str | None = None
    code: str | None = None
    twin: str | None = None  # its Western year, where that has a cell of its own


def chains_of(zone: Zone, data_lanes: set[int], *, paper_only: bool) -> list[list[Label]]:
    """Each lane's labels, outermost first, once every label has its share of the node that it stands in."""
    if paper_only:
        return paper.chains_of(zone)
    drop_idle_lines(zone, Nodes(zone))
    for node in Nodes(zone).nodes:
        if len(node) > 1:
            share_out(zone, node, data_lanes)
    return [_chain(zone, lane) for lane in range(len(zone.lanes))]


def _chain(zone: Zone, lane: int) -> list[Label]:
    """A label's parent is the nearest one further out."""
    found = list(filter(None, (zone.at.get((lane, depth)) for depth in range(len(zone.depths)))))
    return list(dict.fromkeys(found[: found.index(found[-1]) + 1])) if found else []


def line_of(number: int, chain: list[Label]) -> DataLine:
    """A label that only says again what an outer one says is left out."""
    line = DataLine(number, tuple(dict.fromkeys([label.text for label in chain])))
    for label in chain:
        inherited = None if labels.is_rate(label.text) else line.unit
        line.unit = label.unit or labels.unit_in(label.text) or inherited
        line.code, line.twin = label.code or line.code, label.twin or line.twin
    return line


def merged_paths(sheet: Sheet, rows: list[DataLine], columns: Container[int]) -> dict[CellPlace, tuple[str, ...]]:
    """A figure that is merged down over all the rows of one parent is that parent's."""
    boxes = [box for box in sheet.merges.values() if box.bottom > box.top and box.left in columns]
    places = {line.number: place for place, line in enumerate(rows)} if boxes else {}
    found = {}
    for box in boxes:
        if box.top in places and box.bottom in places:
            first, stop = places[box.top], places[box.bottom] + 1
            parent = rows[first].path[:-1]
            around = rows[max(first - 1, 0) : stop + 1]
            children = [line for line in around if line.path[:-1] == parent]
            if parent and children == rows[first:stop] and children[0].path != children[-1].path:
                found[box.top, box.left] = parent
    return found


def column_lines(table: Table, *, paper_only: bool = False) -> list[DataLine]:
    numbers = [column.number for column in table.panel.data]
    if not table.header:
        return [DataLine(number, ()) for number in numbers]
    zone = _header_zone(table, paper_only)
    lanes = [bisect_left(zone.lanes, number) for number in numbers]
    every = chains_of(zone, set(lanes), paper_only=paper_only)
    if paper_only:
        return list(map(line_of, numbers, map(every.__getitem__, lanes)))
    chains = [_with_whole_ranges(every[lane]) for lane in lanes]
    lines = list(map(_without_annotations, numbers, chains))
    _drop_descriptions(lines)
    _tell_apart(lines, chains)
    return lines


def _header_zone(table: Table, paper_only: bool) -> Zone:
    sheet, panel = table.sheet, table.panel
    start, last = panel.data[0].number, panel.data[-1].number
    if panel.stub_leads:
        stub_end = sheet.box(table.body[0].number, panel.stub[-1].number).right
        start = min(start, (stub_end if table.body[0].has_data else panel.stub[-1].number) + 1)
    filled = {column for row in table.header for column in sheet.values.get(row, ()) if start <= column <= last}
    lanes = sorted((filled - set(panel.repeats)) | {column.number for column in panel.data})
    zone = Zone(sheet, lanes, table.header, is_stub=False)
    lane_of = {number: lane for lane, number in enumerate(lanes)}
    parted = {depth for lane, depth in zone.beside if lane}
    for depth, row in enumerate(table.header):
        if depth and not paper_only and _numbers_the_columns(table, row):
            continue
        are_units = depth and not paper_only and _is_row_of_units(table, row)
        for column, value in sheet.values.get(row, {}).items():
            text = written(value, sheet.style(row, column))
            if column not in lane_of or (spot := (lane_of[column], depth)) in zone.at or text in ("", "-", "－"):
                continue
            box = sheet.box(row, column) if paper_only else _reach(sheet, row, column, last)
            is_unruled = row < table.header[-1] and parted.isdisjoint((depth, depth + 1))
            if box.right == column and is_unruled and not paper_only:
                box = _underlined(zone, spot) or box
            label = zone.add(text, (lane_of[box.left], depth), box)
            label.place, label.unit = (row, column), sheet.units.get((row, column))
            label.as_unit = label.as_unit or (text.strip("()（）") if are_units else None)
        if not (paper_only or are_units):
            _find_names(zone, depth)
    return zone


def _find_names(zone: Zone, depth: int) -> None:
    """団体 is a column's name beside 個人 and 法人, and a unit under a name of its own."""
    level = [label for label in zone.labels if label.depth == depth]
    units = [label for label in level if label.as_unit]
    for label in units if 2 * len(units) <= len(level) else ():
        above = zone.outer(label.lane, depth)
        is_word = len(label.text) > 1 and label.text[0] not in "(（千百万億" and has_japanese(label.text)
        is_spanned = above and above.last_lane - above.lane > label.last_lane - label.lane
        beside = zone.at.get((label.last_lane + 1, depth))
        shares_caption = beside and not zone.outer(beside.lane, depth)  # as in a CSV file
        if is_word and (not above or is_spanned or shares_caption):
            label.as_unit = None


def _numbers_the_columns(table: Table, row: int) -> bool:
    """A count that starts under the stub is no month or age."""
    values = table.sheet.values.get(row, {})
    numbers = [number_in(value) for value in values.values()]
    return len(numbers) > 2 and min(values) < table.first_data_column and numbers == list(range(1, len(numbers) + 1))


def _is_row_of_units(table: Table, row: int) -> bool:
    """A unit that no list knows shows itself by its company, or by standing flush right over the figures."""
    values = table.sheet.values.get(row, {})
    texts = {c.number: text.strip() for c in table.panel.data if isinstance(text := values.get(c.number), str)}
    if len(texts) < 2 or row < table.header[-1] - 1 or max(map(len, texts.values())) > MAX_UNIT_CHARACTERS:
        return False
    unknown = [text for text in texts.values() if not labels.bare_unit(text)]
    if has_known := len(unknown) < len(texts):  # Beside other units, these are lengths of time.
        unknown = [text for text in unknown if text.strip("()（）") not in ("年", "月")]
    if any(is_period(text) or labels.is_total(text) or (text[0].isdecimal() and len(unknown) > 2) for text in unknown):
        return False
    kinds = set(unknown)
    is_flush_right = all(table.sheet.style(row, column).align == "right" for column in texts)
    is_credible = all(map(has_japanese, kinds)) and (len(kinds) == 1 or has_known) and 2 * len(kinds) <= len(texts)
    return (is_flush_right and is_credible) or 5 * len(unknown) <= len(texts)


def _reach(sheet: Sheet, row: int, column: int, last: int) -> CellRange:
    """The cells that a caption is merged over or centred across."""
    if box := sheet.merges.get((row, column)):
        return box
    right, end = column, min(last, column + MAX_REACH)
    while right < end and right + 1 not in sheet.values[row]:
        own, following = sheet.style(row, right), sheet.style(row, right + 1)
        if not own.align == following.align == "centerContinuous" or own.right or following.left:
            break
        right += 1
    return CellRange(row, column, row, right)


def _underlined(zone: Zone, spot: Spot) -> CellRange | None:
    """Where no lines part the columns, a caption has those of the short rule under it, unless another shares that."""
    lane, row = spot[0], zone.depths[spot[1]]
    style, lanes = zone.sheet.style, zone.lanes

    def is_ruled(before: int) -> bool:
        columns = range(lanes[before], lanes[before + 1] + 1)
        return all(style(row, c).bottom or style(row + 1, c).top for c in columns)

    first = last = lane
    while first and lane - first < MAX_REACH and is_ruled(first - 1):
        first -= 1
    while last < len(lanes) - 1 and last - lane < MAX_REACH and is_ruled(last):
        last += 1
    is_shared = any(lanes[n] in zone.sheet.values[row] for n in range(first, last + 1) if n != lane)
    return (
        CellRange(row, lanes[first], row, lanes[last]) if 0 < last - first < len(lanes) - 1 and not is_shared else None
    )


def _with_whole_ranges(chain: list[Label]) -> list[Label]:
    """15, ～ and 19, or 85, 歳 and 以上, are one label whatever lines are drawn between them."""
    whole: list[Label] = []
    for place, label in enumerate(chain):
        before = labels.tight(whole[-1].text) if whole else ""
        rest = "".join(labels.tight(piece.text) for piece in chain[place : place + 2]) if before[:1].isdecimal() else ""
        if rest and (before[-1] in "~〜" or _RANGE_TAIL.match(rest)) and _same_reach(whole[-1], label):
            whole[-1] = replace(whole[-1], text=f"{whole[-1].text} {label.text}")
        else:
            whole.append(label)
    return whole


def _without_annotations(number: int, chain: list[Label]) -> DataLine:
    """Units, codes, footnote marks and English twins that have boxes of their own leave the path."""
    kept: list[Label] = []
    unit = twin = None
    japanese = any(has_japanese(label.text) and not label.as_unit for label in chain)
    for place, label in enumerate(chain):
        if place and label.as_unit:
            unit = label.as_unit
        elif labels.is_reference(label.text) or (len(chain) > 1 and _is_column_code(chain, place)):
            continue
        elif kept and _is_western_twin(label.text, kept[-1].text):
            twin = label.text
        elif not (japanese and kept and _is_english_twin(label, kept[-1], chain[place + 1 :])):
            kept.append(label)
    line = line_of(number, kept or chain)
    line.unit = unit or line.unit or (labels.bare_unit(chain[0].text) if chain else None)
    line.twin = twin or line.twin
    return line


def _is_western_twin(text: str, outer: str) -> bool:
    """2018 under 平成30年, or under 30年."""
    return is_same_year(outer, text) or (labels.is_western_year(text) and is_period(outer) and has_japanese(outer))


def _is_english_twin(label: Label, outer: Label, inner: list[Label]) -> bool:
    """It covers the same columns as the label above it, or stands between two in Japanese."""
    is_placed = _same_reach(outer, label) or any(has_japanese(other.text) and not other.as_unit for other in inner)
    return is_placed and labels.is_english(label.text) and not label.text.isupper()


def _same_reach(one: Label, other: Label) -> bool:
    return {lane for lane, _ in one.spots} == {lane for lane, _ in other.spots}


def _is_column_code(chain: list[Label], place: int) -> bool:
    """A number over or under the name of one column."""
    label = chain[place]
    if not label.text.isdecimal() or label.is_wide or labels.is_western_year(label.text):
        return False
    if place + 1 < len(chain):
        name = chain[place + 1]
        return len({lane for lane, _ in name.spots}) == 1 and not (name.as_unit or is_period(name.text))
    return not is_period(chain[-2].text) and _same_reach(chain[-2], label)


def _drop_descriptions(lines: list[DataLine]) -> None:
    """A very deep header describes its series. Only as many levels as tell the columns apart are their path."""
    if min(len(line.path) for line in lines) > MAX_PLAIN_DEPTH:
        count = len({line.path for line in lines})
        depth = next(n for n in count_from(1) if len({line.path[:n] for line in lines}) == count)
        for line in lines:
            line.path = line.path[:depth]


def _tell_apart(lines: list[DataLine], chains: list[list[Label]]) -> None:
    """Columns that would share a path get their units or letters back, or else the caption that each follows."""
    counts = Counter(line.path for line in lines)
    whole = [line_of(0, chain).path for chain in chains]
    variants = Counter(path for path, _ in set(zip((line.path for line in lines), whole, strict=True)))
    for line, path in zip(lines, whole, strict=True):
        if variants[line.path] > 1:
            line.path = path
    if len(lines) >= 4 and all(len(line.path) == 1 for line in lines):
        for before, line in pairwise(lines):
            if counts[line.path] > 1 and counts[before.path] == 1 and labels.is_rate(line.path[0]):
                line.path = before.path + line.path
