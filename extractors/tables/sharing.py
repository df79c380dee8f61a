"""Several labels inside one node: the end of the paper's section 3.5.

The paper copies each label into the blank cells to its right and below, until it meets another. That is
``transcribe``, and it is all that a table without borders has. We first join split labels (``joining``), stop
a label where its parent or its merge ends, and let one that is typed mid-group reach back as well.
"""

from collections import defaultdict
from itertools import pairwise, takewhile

from saguru.extractors.tables.joining import inner_labels_repeat, join_in_header, join_in_stub, runs_on
from saguru.extractors.tables.nodes import Nodes
from saguru.extractors.tables.periods import is_period
from saguru.extractors.tables.zone import Label, Spot, Zone
from saguru.extractors.text import has_japanese
from saguru.extractors.values import ERAS


def drop_idle_lines(zone: Zone, nodes: Nodes) -> None:
    """Where every cell of an outer row or column is boxed, the weakest lines are only a grid, and part nothing."""
    lanes = range(1, len(zone.lanes))
    for depth in range(len(zone.depths) - 1):
        if not lanes or not all((lane, depth) in zone.beside for lane in lanes):
            continue
        blanks = [lane for lane in lanes if (lane, depth) not in zone.at and zone.inner(lane, depth)]
        if not blanks or _is_filled_in(zone, depth) or not (zone.is_stub or _heads_repeats(zone, depth, blanks)):
            continue
        weakest = max({zone.beside[lane, depth] for lane in lanes}, key=nodes.priority.index)
        for lane in blanks:
            if zone.beside[lane, depth] == weakest:
                del zone.beside[lane, depth]


def _is_filled_in(zone: Zone, depth: int) -> bool:
    """Where labels are typed out in every lane that they head, a blank is no ditto."""
    level = (zone.at.get((lane, depth)) for lane in range(len(zone.lanes)))
    repeats = sum(bool(one and other and one is not other and one.text == other.text) for one, other in pairwise(level))
    return 3 * repeats > sum((lane, depth) not in zone.at for lane in range(len(zone.lanes))) > 0 and repeats > 1


def _heads_repeats(zone: Zone, depth: int, blanks: list[int]) -> bool:
    closed = all((lane, depth + 1) in zone.outside for lane in blanks)
    return closed and inner_labels_repeat(zone, range(len(zone.lanes)), depth)


def share_out(zone: Zone, node: list[Spot], data_lanes: set[int]) -> None:
    """Gives each spot of a node to the label that governs it."""
    inside = labels_in(zone, node)
    if len(inside) > 1:
        (join_in_stub if zone.is_stub else join_in_header)(zone, node, inside, data_lanes)
        inside = [label for label in inside if label.spots]
    if len(inside) == 1 and _fills(zone, node, inside[0]):
        zone.fill(inside[0], node)
    elif inside:
        _spread(zone, set(node), inside, data_lanes)


def labels_in(zone: Zone, node: list[Spot]) -> list[Label]:
    inside = {label for spot in node if (label := zone.at.get(spot))}
    return sorted(inside, key=lambda label: (label.lane, label.depth))


def _fills(zone: Zone, node: list[Spot], label: Label) -> bool:
    """A label has its whole node, unless that is only the unruled rest of the zone."""
    first = min(node)[0]
    is_walled = (first, min(node)[1]) in zone.beside or (label.lane, label.depth + 1) in zone.outside
    return first == label.lane or is_walled


def transcribe(zone: Zone, node: set[Spot], inside: list[Label]) -> None:
    """Copies each label along the lanes and inwards, until it meets another."""
    for label in sorted(inside, key=lambda label: (label.depth, label.lane)):
        for lane in _blank_run(zone, node, label):
            zone.give(label, (lane, label.depth))
    for label in inside:
        for lane, depth in list(label.spots):
            while (spot := (lane, depth := depth + 1)) in node and spot not in zone.at:
                zone.give(label, spot)


def _blank_run(zone: Zone, node: set[Spot], label: Label) -> range:
    """The blank lanes after a label, up to a line or the end of an outer label."""
    lane, depth = label.last_lane + 1, label.depth
    while zone.at.get((lane, depth)) is label:
        lane += 1
    outer = [zone.at.get((label.lane, before)) for before in range(depth)]
    while (lane, depth) in node and (lane, depth) not in zone.at and (lane, depth) not in zone.beside:
        beside = (zone.at.get((lane, own)) for own in range(depth + 1, label.last_depth + 1))
        # Japanese tables set a label into the corner of a taller one. 28 beside 平成 27 is only the next year.
        if any(other and (other.text[0].isdecimal() or not has_japanese(other.text)) for other in beside):
            break
        if any(_text(zone.at.get((lane, before))) != _text(outer[before]) for before in range(depth)):
            break
        lane += 1
    return range(label.last_lane + 1, lane)


def _text(label: Label | None) -> str | None:
    return label.text if label else None


def _spread(zone: Zone, node: set[Spot], inside: list[Label], data_lanes: set[int]) -> None:
    """Transcription, but only as far as a label is likely to reach."""
    by_depth = defaultdict(list)
    for label in inside:
        by_depth[label.depth].append(label)
    for depth, level in sorted(by_depth.items()):
        merged = any(label.is_wide for label in level)
        if len(level) == 1 and zone.is_stub and zone.inner(level[0].lane, depth):
            _fill_between_lines(zone, node, level[0])
        elif len(level) > 1 and not merged:
            _align_with_cycles(zone, node, level, depth)
        for label in level:
            if label.is_wide or label.as_unit or (merged and not zone.is_stub):
                continue
            inner = zone.inner(label.lane, depth)
            if inner and not zone.is_stub and runs_on(label.text, inner.text) and label.text not in ERAS:
                continue
            for lane in _blank_run(zone, node, label):
                # A label that is alone in its row heads the next by its indent, if at all.
                if zone.is_stub and not inner and (zone.inner(lane, depth) or lane not in data_lanes):
                    break
                zone.give(label, (lane, depth))


def _fill_between_lines(zone: Zone, node: set[Spot], label: Label) -> None:
    """The only outer label under a line of a stub heads all the rows down to the next, wherever it is typed."""
    if is_period(label.text) or label.text in ERAS:  # It is typed where it begins.
        return
    first, stop, depth = label.lane, label.lane + 1, label.depth
    while (first, depth) not in zone.beside and (first - 1, depth) in node:
        first -= 1
    while (stop, depth) not in zone.beside and (stop, depth) in node:
        stop += 1
    if (first, depth) in zone.beside and 2 * (label.lane - first) < len(zone.lanes) - 1:
        zone.fill(label, [(lane, depth) for lane in range(first, stop)])


def _align_with_cycles(zone: Zone, node: set[Spot], level: list[Label], depth: int) -> None:
    """Labels typed over the middle of their groups: the inner labels come round at the same distance from each."""

    def is_alike(back: int) -> bool:
        texts = {_text(zone.inner(label.lane - back, depth)) for label in level}
        return len(texts) == 1 and None not in texts

    size = min(after.lane - before.lane for before, after in pairwise(level))
    back = max(takewhile(is_alike, range(size // 2 + 1)), default=0)
    for label in level:
        for lane in takewhile(lambda lane: (lane, depth) not in zone.beside, range(label.lane, label.lane - back, -1)):
            zone.fill(label, node & {(lane - 1, depth)})
