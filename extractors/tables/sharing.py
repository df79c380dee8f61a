"""Several labels inside one node: the end of the paper's section 3.5.

The paper copies each label into the blank cells to its right and below, until it meets another. That is
``transcribe``, and it is all that a table without borders has. Before it we join what is one label split over cells,
which the paper names as a cause of its misses, and set units, codes and English twins aside.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from saguru.extractors.tables import labels
from saguru.extractors.tables.nodes import Nodes
from saguru.extractors.tables.periods import ERAS, is_period
from saguru.extractors.tables.zone import Label, Spot, Zone
from saguru.extractors.text import has_japanese

_RUNS_ON = re.compile(r"(?:[・、,/&-]|及び|および|又は|[のるにをと]|\b(?:and|or|of|for|in|to|per))$")
_CARRIES_ON = re.compile(r"[a-z]|[(（]|及び|および")
_WHOLE_WORDS = frozenset("男女計市町村区昼夜")


def runs_on(first: str, second: str) -> bool:
    """Whether the wording shows that two lines are one label."""
    return bool(_RUNS_ON.search(first) or _CARRIES_ON.match(second)) or labels.tight(first) in ERAS


def join(zone: Zone, pieces: list[Label]) -> Label:
    """Makes one label of several. What only annotates it goes beside its text."""
    words = [piece for piece in pieces if not (labels.bare_unit(piece.text) or labels.is_reference(piece.text))]
    if sum(len(piece.text) == 1 for piece in pieces) == len(pieces):  # 人 / 口, written downwards
        words = pieces
    if any(has_japanese(piece.text) for piece in words):
        dated = is_period("".join(piece.text for piece in words if has_japanese(piece.text)))
        words = [p for p in words if not (labels.is_english(p.text) or (dated and _is_twin_year(p, words)))] or words
    if len(words) > 1 and not zone.is_stub and words[0].text.isdecimal() and _is_code_for(words[1].text):
        code, *words = words
        words[0].code = code.text
    label = (words or pieces)[0]
    for piece in pieces:
        if piece not in words:
            label.unit = label.unit or labels.bare_unit(piece.text)
            label.twin = label.twin or (piece.text if labels.is_western_year(piece.text) else None)
        if piece is not label:
            for spot in piece.spots:
                zone.give(label, spot)
            piece.spots = []
            label.last_lane = max(label.last_lane, piece.last_lane)
            label.last_depth = max(label.last_depth, piece.last_depth)
    label.text = " ".join(piece.text for piece in words or pieces)
    return label


def _is_twin_year(piece: Label, words: list[Label]) -> bool:
    return labels.is_western_year(piece.text) and any(
        other.text.startswith(ERAS) or other.text[0].isdecimal() and other is not piece for other in words
    )


def _is_code_for(text: str) -> bool:
    return not re.match(r"[~〜～|｜\d年月歳才人]", text)


def drop_idle_lines(zone: Zone, nodes: Nodes) -> None:
    """Where every cell of an outer row or column is boxed, the weakest lines are only a grid, and part nothing."""
    lanes = range(1, len(zone.lanes))
    for depth in range(len(zone.depths) - 1):
        if not lanes or not all((lane, depth) in zone.beside for lane in lanes):
            continue
        blanks = [lane for lane in lanes if (lane, depth) not in zone.at and zone.inner(lane, depth)]
        if not blanks or not (zone.is_stub or _heads_repeats(zone, depth, blanks)):
            continue
        styles = {zone.beside[lane, depth] for lane in lanes}
        weakest = max(styles, key=nodes.priority.index) if len(styles) > 1 else min(styles)
        for lane in blanks:
            if zone.beside.get((lane, depth)) == weakest:
                del zone.beside[lane, depth]
            elif zone.beside.get((lane + 1, depth)) == weakest:
                del zone.beside[lane + 1, depth]


def _heads_repeats(zone: Zone, depth: int, blanks: list[int]) -> bool:
    closed = all((lane, depth + 1) in zone.outside for lane in blanks)
    return closed and _repeat(zone, range(len(zone.lanes)), depth)


def _repeat(zone: Zone, lanes: Iterable[int], depth: int) -> bool:
    """Whether the labels further in come round again, as they do under several parents."""
    inner = dict.fromkeys(filter(None, (zone.inner(lane, depth) for lane in lanes)))
    texts = [labels.tight(label.text) for label in inner if not labels.bare_unit(label.text)]
    return len(set(texts)) < len(texts)


def share_out(zone: Zone, node: list[Spot], data_lanes: set[int], *, paper_only: bool = False) -> None:
    """Gives each spot of a node to the label that governs it."""
    inside = _labels_in(zone, node)
    if len(inside) > 1 and not paper_only:
        (_join_in_stub if zone.is_stub else _join_in_header)(zone, node, inside, data_lanes)
        inside = [label for label in inside if label.spots]
    if len(inside) == 1 and (paper_only or _fills(zone, node, inside[0])):
        for spot in node:
            if spot not in zone.at:
                zone.give(inside[0], spot)
    elif paper_only:
        transcribe(zone, set(node), inside)
    elif inside:
        _spread(zone, set(node), inside, data_lanes)


def _labels_in(zone: Zone, node: list[Spot]) -> list[Label]:
    inside = {label for spot in node if (label := zone.at.get(spot))}
    return sorted(inside, key=lambda label: (label.lane, label.depth))


def _fills(zone: Zone, node: list[Spot], label: Label) -> bool:
    """A label has its whole node, unless that is only the unruled rest of the zone."""
    first = min(node)[0]
    return len(node) == len(label.spots) or first == label.lane or any((first, d) in zone.beside for _, d in node[:1])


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
    outer = [zone.at.get((label.lane, before)) for before in range(depth)]
    while (lane, depth) in node and (lane, depth) not in zone.at and (lane, depth) not in zone.beside:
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
        for label in level:
            if len(level) == 1 and _is_centred(zone, node, label):
                _fill_between_lines(zone, node, label)
        if len(level) > 1 and not merged:
            _align_with_cycles(zone, node, level, depth)
        for label in level:
            if label.is_wide or (merged and not zone.is_stub):
                continue
            inner = zone.inner(label.lane, depth)
            if inner and not zone.is_stub and runs_on(label.text, inner.text) and label.text not in ERAS:
                continue
            for lane in _blank_run(zone, node, label):
                # A label that is alone in its row heads the next by its indent, if at all.
                if zone.is_stub and not inner and (zone.inner(lane, depth) or lane not in data_lanes):
                    break
                zone.give(label, (lane, depth))


def _is_centred(zone: Zone, node: set[Spot], label: Label) -> bool:
    """The only outer label between two lines heads all that is between them."""
    if not zone.inner(label.lane, label.depth) or is_period(label.text) or label.text in ERAS:
        return False
    lane = label.lane
    while (lane, label.depth) not in zone.beside and (lane - 1, label.depth) in node:
        lane -= 1
    return zone.is_stub and (lane, label.depth) in zone.beside and 2 * (label.lane - lane) < len(zone.lanes) - 1


def _fill_between_lines(zone: Zone, node: set[Spot], label: Label) -> None:
    _reach_back(zone, node, label, None)
    lane, depth = label.lane, label.depth
    while (spot := (lane := lane + 1, depth)) in node and spot not in zone.beside:
        if spot not in zone.at:
            zone.give(label, spot)


def _reach_back(zone: Zone, node: set[Spot], label: Label, first: int | None) -> None:
    lane, depth = label.lane, label.depth
    while lane != first and (lane, depth) not in zone.beside and (spot := (lane - 1, depth)) in node:
        if spot in zone.at:
            return
        zone.give(label, spot)
        lane -= 1


def _align_with_cycles(zone: Zone, node: set[Spot], level: list[Label], depth: int) -> None:
    """Labels typed over the middle of their groups: the inner labels come round at the same distance from each."""
    here = {_text(zone.inner(label.lane, depth)) for label in level}
    if len(here) > 1 or None in here:
        return
    size = min(after.lane - before.lane for before, after in pairwise(level))
    back = 0
    while back < size // 2:
        texts = {_text(zone.inner(label.lane - back - 1, depth)) for label in level}
        if len(texts) > 1 or None in texts:
            break
        back += 1
    for label in level:
        _reach_back(zone, node, label, label.lane - back)


def _join_in_header(zone: Zone, node: list[Spot], inside: list[Label], data_lanes: set[int]) -> None:
    lanes = {lane for lane, _ in node}
    boxed = len(lanes) < len(zone.lanes) or len(lanes) == 1
    stacked = len({label.lane for label in inside}) == 1 and len({label.last_lane for label in inside}) == 1
    if boxed and (stacked or len(lanes & data_lanes) == 1 or _is_one_spanner(zone, lanes, inside)):
        join(zone, sorted(inside, key=lambda label: (label.depth, label.lane)))
        return
    counts = Counter((label.depth, label.text) for label in inside)
    for label in inside:
        while label.spots and (below := _continuation(zone, label, counts)):
            label = join(zone, [label, below])


def _continuation(zone: Zone, label: Label, counts: Counter[tuple[int, str]]) -> Label | None:
    """The next line of a label, in a header that has no lines between its columns."""
    spot = (label.lane, label.last_depth + 1)
    below = zone.at.get(spot)
    if not below or below is label or spot in zone.outside:
        return None
    if (below.lane, below.last_lane) != (label.lane, label.last_lane):
        return None
    if labels.bare_unit(below.text) or labels.is_reference(below.text):
        return None
    if has_japanese(label.text) and labels.is_english(below.text):
        return below
    after = (label.last_lane + 1, label.depth)
    spans = after[0] < len(zone.lanes) and after not in zone.at and after not in zone.beside
    if runs_on(label.text, below.text) and not (spans and counts[below.depth, below.text] > 1):
        return below
    if label.depth in zone.merged_depths and label.text[0].isupper() and below.text[0].isupper():
        return None  # It is in a row of spanners.
    repeated = counts[label.depth, label.text] > 1 or counts[below.depth, below.text] > 1
    return None if spans or repeated or is_period(label.text) or not zone.sheet.styles else below


def _is_one_spanner(zone: Zone, lanes: set[int], inside: list[Label]) -> bool:
    """Pieces in one box over columns that are ruled apart, such as 社会 and 動態."""
    words = [label for label in inside if not (labels.bare_unit(label.text) or labels.is_reference(label.text))]
    if any(has_japanese(label.text) for label in words):
        words = [label for label in words if not labels.is_english(label.text)]
    if len({label.lane for label in words}) < 2:
        return (
            all(not zone.inner(w.lane, w.depth) or zone.inner(w.lane, w.depth) in inside for w in words[:-1])
            and (len(words) < 2 or words[0].last_lane == words[-1].last_lane)
            and len({label.lane for label in inside if labels.bare_unit(label.text)}) < 2
        )
    if len({label.depth for label in words}) > 1 or len({label.text for label in words}) < len(words):
        return False
    if sum(is_period(label.text) for label in words) > 1:
        return False
    inner = [zone.inner(label.lane, label.depth) for label in words]
    if all(len(label.text) == 1 and label.text not in _WHOLE_WORDS for label in words):
        return any(inner)
    ruled = all(label and label not in inside for label in inner) and any(
        (label.lane, label.depth) in zone.beside for label in inner[1:] if label
    )
    return ruled and not _repeat(zone, sorted(lanes), words[0].depth)


def _join_in_stub(zone: Zone, node: list[Spot], inside: list[Label], data_lanes: set[int]) -> None:
    lanes = {lane for lane, _ in node}
    by_depth = defaultdict(list)
    for label in inside:
        by_depth[label.depth].append(label)
    boxed = len(lanes) < len(zone.lanes) or len(by_depth) == 1
    for depth, level in by_depth.items():
        if len(level) < 2 or not boxed:
            continue
        if all(zone.inner(label.lane, depth) or label.lane not in data_lanes for label in level) and any(
            zone.inner(lane, depth) for lane in lanes
        ):
            if _is_written_down(zone, lanes, level, own_box=len(inside) - len(level) <= 1):
                join(zone, level)
        elif len(by_depth) == 1 and len(level) <= 3 and len(lanes & data_lanes) == 1 and _is_wrapped(level):
            join(zone, level)


def _is_wrapped(level: list[Label]) -> bool:
    return not any(labels.numbering(label.text) or is_period(label.text) for label in level[1:])


def _is_written_down(zone: Zone, lanes: set[int], level: list[Label], own_box: bool) -> bool:
    """Whether the pieces in an outer column are one label, running down beside its rows."""
    texts = [label.text for label in level]
    if all(text.isdecimal() or text in _WHOLE_WORDS or is_period(text) for text in texts) or any(
        label.is_wide for label in level
    ):
        return False
    if len(set(texts)) == 1 or _repeat(zone, sorted(lanes), level[0].depth):
        return False
    if all(len(text) == 1 or text.isdecimal() for text in texts):
        return True
    adjacent = all(after.lane - before.lane == 1 for before, after in pairwise(level))
    has_room = len(level) < len(lanes) < len(zone.lanes) or runs_on(*texts[:2])
    return own_box and adjacent and has_room and len(set(texts)) == len(texts) and len(level) <= 4
