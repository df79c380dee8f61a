"""Candidates for lists of reviews: every run of items that one template wrote, each holding some prose."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, pairwise, takewhile
from operator import attrgetter
from typing import NamedTuple

from saguru.extractors.page.lines import HEADING_RANKS, Box
from saguru.extractors.page.tidy import Element
from saguru.extractors.reputation.cues import has_cue, markup
from saguru.extractors.reputation.dating import is_date_line
from saguru.extractors.reputation.inquiry import Inquiry

LEVELS = 6  # how far above its prose an item may start
MAX_ITEM_LINES = 200
MAX_LONE_ITEM_LINES = 40
MAX_FLAT_PARTS = 12


class Item(NamedTuple):
    """One box or, where a page has none per item (dt and dd, pairs of rows), a run of siblings or of lines."""

    elements: tuple[Element, ...]  # none if only line breaks part it from its neighbours
    lines: range


def repeated_structures(inquiry: Inquiry) -> Iterator[tuple[Item, ...]]:
    """Every way to read part of the page as a list. They overlap: reviews repeat, and so do their paragraphs.

    One template may serve a page's features and its testimonials alike, so the parts between headings are lists too.
    """
    alike = (boxes for boxes in _alike_holders(inquiry) if len(boxes) > 1 or _may_be_lone_review(boxes[0]))
    by_roots = map(_with_siblings, dict.fromkeys(map(_widen, alike)))
    found = ([_item(boxes) for boxes in runs] for runs in chain(by_roots, _headed_runs(inquiry)))
    starts = [heading.start for heading in inquiry.page.headings]
    for items in dict.fromkeys(_without_containers(inquiry, one) for one in chain(found, _dated_runs(inquiry))):
        cuts = [
            place
            for place, (one, other) in enumerate(pairwise(items), 1)
            if bisect_left(starts, one.lines.stop) < bisect_left(starts, other.lines.start)
        ]
        parts = [items[start:stop] for start, stop in pairwise([0, *cuts, len(items)])] if cuts else []
        for part in (items, *parts):
            if len(part) > 1 or (part and any("review" in markup(element) for element in part[0].elements)):
                yield part


def _item(boxes: Sequence[Box]) -> Item:
    return Item(tuple(box.element for box in boxes), range(boxes[0].start, boxes[-1].stop))


def _without_containers(inquiry: Inquiry, items: Sequence[Item]) -> tuple[Item, ...]:
    """A whole list of reviews may have the same class as the single reviews after it."""
    typical = sorted(len(item.lines) for item in items)[(len(items) - 1) // 2]

    def is_container(lines: range) -> bool:
        return len(lines) > 3 * typical and sum(map(is_date_line, inquiry.folded[lines.start : lines.stop])) > 3

    return tuple(item for item in items if len(item.lines) <= MAX_ITEM_LINES and not is_container(item.lines))


def _may_be_lone_review(box: Box) -> bool:
    return len(box) <= MAX_LONE_ITEM_LINES and "review" in markup(box.element)


def _alike_holders(inquiry: Inquiry) -> list[list[Box]]:
    """The boxes around prose, by their place in the template. A review of a word or two is known by its markup."""
    groups: dict[tuple[str, str, int], list[Box]] = defaultdict(list)
    places: dict[Box | None, tuple[str, str, int]] = {None: ("", "", 0)}
    grouped: set[Box] = set()
    last = None

    def place_of(box: Box | None) -> tuple[str, str, int]:
        if box and box not in places:
            outer, _, depth = place_of(box.parent)
            places[box] = box.signature, outer, depth + 1
        return places[box]

    for line, is_prose in zip(inquiry.lines, inquiry.is_prose, strict=True):
        if (box := line.box) is last:
            continue
        if is_prose or (box.tag in ("p", "div", "dd") and not line.link_share and "body" in markup(line.block)):
            last = box
            for _ in range(LEVELS if inquiry.page.regions[line.number] != "unseen" else 0):
                if box.parent and box not in grouped:
                    grouped.add(box)
                    groups[place_of(box)].append(box)
                box = box.parent or box
    return list(groups.values())


def _widen(boxes: Sequence[Box]) -> tuple[Box, ...]:
    """Climb in step for as long as no two meet, to take in each one's date, rating and title."""
    while len(boxes) > 1 and len(parents := dict.fromkeys(box.parent for box in boxes if box.parent)) == len(boxes):
        boxes = list(parents)
    return tuple(boxes)


def _siblings(box: Box, most: int) -> tuple[list[Box], list[Box]]:
    """Those before a box and those after it, the nearest first."""
    family = box.parent.children if box.parent else [box]
    place = bisect_left(family, box.start, key=attrgetter("start"))
    return family[max(0, place - most) : place][::-1], family[place + 1 : place + 1 + most]


def _with_siblings(roots: Sequence[Box]) -> Iterator[Sequence[Box]]:
    """Share out the siblings between roots. Those of a kind that also comes before the first root lead an item."""
    if all(one.stop == other.start for one, other in pairwise(roots)):
        yield from ((root,) for root in roots)
        return
    members, around = set(roots), [_siblings(root, MAX_FLAT_PARTS) for root in roots]
    gaps = (takewhile(lambda box: box not in members, after) for _, after in around[:-1])
    shape, count = next(iter(Counter(tuple(box.signature for box in gap) for gap in gaps).most_common(1)), ((), 0))
    if len(shape) == MAX_FLAT_PARTS or 2 * count < len(roots) - 1:
        shape = ()
    lead = len(_matching(around[0][0], shape[::-1]))
    for root, (before, after) in zip(roots, around, strict=True):
        yield *_matching(before, shape[::-1][:lead])[::-1], root, *_matching(after, shape[: len(shape) - lead])


def _matching(boxes: Sequence[Box], shape: Sequence[str]) -> list[Box]:
    return [box for box, _ in takewhile(lambda pair: pair[0].signature == pair[1], zip(boxes, shape, strict=False))]


def _headed_runs(inquiry: Inquiry) -> Iterator[list[Sequence[Box]]]:
    """Sibling headings of one kind, each with whatever follows it."""
    groups: dict[tuple[Box | None, str], list[Sequence[Box]]] = defaultdict(list)
    for heading in inquiry.page.headings:
        box = inquiry.lines[heading.start].box
        following = _siblings(box, min(MAX_ITEM_LINES, heading.stop - heading.body))[1]
        body = [one for one in following if one.stop <= heading.stop and HEADING_RANKS.get(one.tag, 9) > heading.rank]
        if body and not has_cue("voices_headings", inquiry.folded[heading.start]):
            groups[box.parent, box.signature].append((box, *body))
    return (runs for runs in groups.values() if len(runs) > 1)


def _dated_runs(inquiry: Inquiry) -> Iterator[list[Item]]:
    """Old pages have bare text in one box, in which a dated line opens or closes each item."""
    for _, group in groupby(inquiry.lines, attrgetter("box")):
        numbers = [line.number for line in group]
        dated = [number for number in numbers if is_date_line(inquiry.folded[number])] if len(numbers) > 3 else []
        if len(dated) > 1:
            edges = [numbers[0], *(n + 1 for n in dated)] if dated[-1] == numbers[-1] else [*dated, numbers[-1] + 1]
            yield [Item((), range(*pair)) for pair in pairwise(edges)]
