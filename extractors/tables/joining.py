"""Labels that are split over cells, which the paper names as a cause of its misses.

The pieces in a node become one label before the node is shared out. Units, codes and English twins are set aside.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from saguru.extractors.tables import labels
from saguru.extractors.tables.grid import Moment
from saguru.extractors.tables.periods import is_period
from saguru.extractors.tables.zone import Label, Spot, Zone
from saguru.extractors.text import has_japanese
from saguru.extractors.values import ERAS

_RUNS_ON = re.compile(
    r"(?:[・、,，/&~〜～-]|及び|および|又は|当た?り|[のるにをと]|[(（][^)）]*|\b(?:and|or|of|for|in|to|per))$"
)
_CARRIES_ON = re.compile(r"[a-z]|[(（~〜～]|及び|および|以[上下外内]|未満|の[^ぁ-ん]")
_AFTER_NUMBER = re.compile(r"[~〜～|｜\d年月歳才人]|以[上下]|未満")  # which is then no code
MAX_WRAPPED_LINES = 4
_WHOLE_WORDS = frozenset("男女計市町村区昼夜")


def runs_on(first: str, second: str) -> bool:
    """Whether the wording shows that two lines are one label."""
    return bool(_RUNS_ON.search(first) or _CARRIES_ON.match(second)) or labels.tight(first) in ERAS


def join(zone: Zone, pieces: list[Label]) -> Label:
    """Makes one label of several. What only annotates it goes beside its text."""
    words = [piece for piece in pieces if not (piece.as_unit or labels.is_reference(piece.text))]
    if all(len(piece.text) == 1 or piece.text.isdecimal() for piece in pieces):
        words = pieces  # written downwards, as 人 / 口 or 10 / ～ / 19 / 歳
    if any(has_japanese(piece.text) or "～" in piece.text for piece in words):
        dated = is_period("".join(piece.text for piece in words if has_japanese(piece.text)))
        twins = [p for p in words[1:] if dated and labels.is_western_year(p.text)]
        words = [p for p in words if not (labels.is_english(p.text) or p in twins)] or words
    if dates := [piece for piece in words if isinstance(zone.sheet.values[piece.place[0]][piece.place[1]], Moment)]:
        fullest = max(dates, key=lambda piece: len(piece.text))  # One date, shown as its year and as its day.
        words = [p for p in words if p is fullest or p not in dates or not fullest.text.startswith(p.text)]
    if len(words) > 1 and not zone.is_stub and words[0].text.isdecimal() and not _AFTER_NUMBER.match(words[1].text):
        code, *words = words
        words[0].code = code.text
    label = (words or pieces)[0]
    for piece in pieces:
        if piece not in words:
            label.unit = label.unit or piece.as_unit
            label.twin = label.twin or (piece.text if labels.is_western_year(piece.text) else None)
        if piece is not label:
            for spot in piece.spots:
                zone.give(label, spot)
            piece.spots = []
            label.last_lane = max(label.last_lane, piece.last_lane)
            label.last_depth = max(label.last_depth, piece.last_depth)
    label.text = " ".join(piece.text for piece in words or pieces)
    label.as_unit = labels.bare_unit(label.text)
    return label


def inner_labels_repeat(zone: Zone, lanes: Iterable[int], depth: int) -> bool:
    """Whether the labels further in come round again, as they do under several parents."""
    inner = dict.fromkeys(filter(None, (zone.inner(lane, depth) for lane in lanes)))
    texts = [labels.tight(label.text) for label in inner if not label.as_unit]
    return len(set(texts)) < len(texts)


def join_in_header(zone: Zone, node: list[Spot], inside: list[Label], data_lanes: set[int]) -> None:
    lanes = {lane for lane, _ in node}
    boxed = len(lanes) < len(zone.lanes) or len(lanes) == 1
    if boxed and (len(lanes & data_lanes) == 1 or _is_one_spanner(zone, inside)):
        join(zone, sorted(inside, key=lambda label: (label.depth, label.lane)))
        return
    counts = Counter((label.depth, label.text) for label in inside)
    for label in inside:
        while label.spots and (below := _continuation(zone, label, counts)):
            label = join(zone, [label, below])


def _continuation(zone: Zone, label: Label, counts: Counter[tuple[int, str]]) -> Label | None:
    """The next line of a label, in a header that has no lines between its columns."""
    below = zone.inner(label.lane, label.last_depth)
    if not below or any((label.lane, depth) in zone.outside for depth in range(label.last_depth + 1, below.depth + 1)):
        return None
    if (below.lane, below.last_lane) != (label.lane, label.last_lane):
        return None
    if below.as_unit or labels.is_reference(below.text):
        return None
    after = (label.last_lane + 1, label.depth)
    spans = after[0] < len(zone.lanes) and after not in zone.at and after not in zone.beside
    if runs_on(label.text, below.text) and not (spans and counts[below.depth, below.text] > 1):
        return below
    if label.depth in zone.merged_depths and label.text[0].isupper() and below.text[0].isupper():
        return None  # It is in a row of spanners.
    # Where lines part other labels from their parents, the want of one here says that these are one label.
    repeated = not zone.has_inner_lines and max(counts[label.depth, label.text], counts[below.depth, below.text]) > 1
    return None if spans or repeated or is_period(label.text) or not zone.sheet.styles else below


def _is_one_spanner(zone: Zone, inside: list[Label]) -> bool:
    """Lines of one caption, or pieces in one box over columns that are ruled apart, such as 社会 and 動態."""
    words = [label for label in inside if not (label.as_unit or labels.is_reference(label.text))]
    if any(has_japanese(label.text) for label in words):
        words = [label for label in words if not labels.is_english(label.text)]
    if len({label.lane for label in words}) < 2:
        return (
            len({label.last_lane for label in words}) < 2 and len({label.lane for label in inside if label.as_unit}) < 2
        )
    inner = [zone.inner(label.lane, label.depth) for label in words]
    texts = [label.text for label in (*words, *filter(None, inner))]
    are_headed = all(label and label not in inside for label in inner) and len({w.depth for w in words}) == 1
    is_ruled = are_headed and any((label.lane, label.depth) in zone.beside for label in inner[1:] if label)
    is_lettered = all(len(label.text) == 1 and label.text not in _WHOLE_WORDS for label in words)
    are_periods = sum(is_period(label.text) for label in words) > 1
    return (is_lettered and any(inner)) or (is_ruled and len(set(texts)) == len(texts) and not are_periods)


def join_in_stub(zone: Zone, node: list[Spot], inside: list[Label], data_lanes: set[int]) -> None:
    lanes = {lane for lane, _ in node}
    by_depth = defaultdict(list)
    for label in inside:
        by_depth[label.depth].append(label)
    boxed = len(lanes) < len(zone.lanes) or len(by_depth) == 1
    for depth, pieces in by_depth.items():
        level = _joined_down_to_units(zone, pieces)
        if not boxed or len(level) < 2:
            continue
        has_inner = any(zone.inner(lane, depth) for lane in lanes)
        if has_inner and all(zone.inner(label.lane, depth) or label.lane not in data_lanes for label in level):
            is_one = _is_written_down(zone, lanes, level, has_own_box=len(inside) - len(level) <= 1)
        else:
            is_one = len(by_depth) == len(lanes & data_lanes) == 1 and _is_wrapped(level)
        if is_one:
            join(zone, level)


def _is_wrapped(level: list[Label]) -> bool:
    """Whether the lines in the box of one row of figures are one label."""
    is_list = any(labels.numbering(label.text) or is_period(label.text) for label in level[1:])
    return len(level) < MAX_WRAPPED_LINES and not is_list


def _joined_down_to_units(zone: Zone, level: list[Label]) -> list[Label]:
    """A unit in an outer column ends the label that runs down to it."""
    start = 0
    for place, (before, label) in enumerate(pairwise(level), 1):
        if label.lane != before.lane + 1 or (label.lane, label.depth) in zone.beside or not before.spots:
            start = place
        elif label.as_unit and label.text[0] in "(（" and zone.inner(label.lane, label.depth):
            whole = join(zone, level[max(start, place + 1 - MAX_WRAPPED_LINES) : place + 1])
            whole.last_lane = whole.lane  # It is no merge, and goes on to head the rows below.
    return [label for label in level if label.spots]


def _is_written_down(zone: Zone, lanes: set[int], level: list[Label], *, has_own_box: bool) -> bool:
    """Whether the pieces in an outer column are one label, running down beside its rows."""
    texts, depth = [label.text for label in level], level[0].depth
    if all(text.isdecimal() or text in _WHOLE_WORDS or is_period(text) for text in texts):
        return False
    if any(label.is_wide for label in level) or len(set(texts)) == 1:
        return False
    is_boxed, repeats = len(lanes) < len(zone.lanes), inner_labels_repeat(zone, sorted(lanes), depth)
    if all(len(text) == 1 or text.isdecimal() for text in texts):
        return not repeats or (is_boxed and len(texts) > 2 and has_japanese(texts[0]))
    adjacent = level[-1].lane - level[0].lane < len(level) <= MAX_WRAPPED_LINES
    ruled = all((label.lane, depth + 1) in zone.beside for label in level)  # but only further in
    has_room = ruled or (is_boxed and len(level) < len(lanes)) or runs_on(*texts[:2])
    is_alone = has_own_box or (is_boxed and 3 * len(level) <= len(lanes))
    return adjacent and has_room and is_alone and not repeats
