"""The repeated structures of a page: runs of items that one template wrote, each holding some prose."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise, takewhile

from saguru.extractors.page.lines import HEADING_RANKS
from saguru.extractors.page.templates import signature
from saguru.extractors.page.tidy import Element
from saguru.extractors.reputation import roles
from saguru.extractors.reputation.cues import has_cue
from saguru.extractors.reputation.dating import is_date_line
from saguru.extractors.reputation.page import Page

LEVELS = 6  # how far above its prose an item may start
MAX_ITEM_LINES = 200
MAX_LONE_ITEM_LINES = 40
MAX_FLAT_PARTS = 12

_TEXT_TAGS = frozenset({"p", "div", "dd", "td", "blockquote"})


@dataclass(frozen=True, slots=True)
class Item:
    """One element or, where a page has no element per item (dt and dd, pairs of rows), a run of siblings."""

    elements: tuple[Element, ...]
    lines: range
    is_shared: bool = False  # only line breaks part it from the other items in its one element

    @property
    def own_elements(self) -> tuple[Element, ...]:
        return () if self.is_shared else self.elements


def repeated_structures(page: Page) -> Iterator[list[Item]]:
    """Every way to read part of the page as a list. They overlap: reviews repeat, and so do their paragraphs."""
    alike = (members for members in _alike_holders(page) if len(members) > 1 or is_lone_review(page, members[0]))
    by_roots = map(_with_siblings, dict.fromkeys(tuple(_widen(members)) for members in alike))
    for runs in chain(by_roots, _headed_runs(page)):
        items = (_item(page, elements) for elements in runs)
        if sized := [item for item in items if 0 < len(item.lines) <= MAX_ITEM_LINES]:
            yield sized
    yield from _dated_runs(page)


def _dated_runs(page: Page) -> Iterator[list[Item]]:
    """Old pages have bare text in one block, in which a dated line opens or closes each item."""
    dated: dict[Element, list[int]] = defaultdict(list)
    for earlier, line, later in zip(page.lines, page.lines[1:], page.lines[2:] + page.lines[:1], strict=False):
        if line.block in (earlier.block, later.block) and is_date_line(page.folded[line.number]):
            dated[line.block].append(line.number)
    for block, numbers in dated.items():
        span = page.document.spans[block]
        closes = numbers[-1] == span.stop - 1
        edges = [span.start, *(number + 1 for number in numbers)] if closes else [*numbers, span.stop]
        items = [Item((block,), range(*pair), True) for pair in pairwise(edges) if pair[1] - pair[0] <= MAX_ITEM_LINES]
        if len(items) > 1:
            yield items


def _headed_runs(page: Page) -> Iterator[list[tuple[Element, ...]]]:
    """Sibling headings of one kind, each with whatever follows it."""
    groups: dict[tuple[Element | None, str], list[tuple[Element, ...]]] = defaultdict(list)
    titles = (number for number in page.headings if not has_cue("voices_headings", page.folded[number]))
    for heading in dict.fromkeys(page.lines[number].block for number in titles):
        rank = HEADING_RANKS[str(heading.tag)]
        following = islice(heading.itersiblings(), MAX_ITEM_LINES)
        if body := [*takewhile(lambda one: HEADING_RANKS.get(str(one.tag), 9) > rank, following)]:  # noqa: B023
            groups[heading.getparent(), signature(heading)].append((heading, *body))
    return (runs for runs in groups.values() if len(runs) > 1)


def _alike_holders(page: Page) -> list[list[Element]]:
    """The elements around prose, grouped by their place in the template."""
    groups: dict[tuple[str, str, int], list[Element]] = defaultdict(list)
    places: dict[Element, tuple[str, str, int]] = {}
    grouped: set[Element] = set()
    lines = zip(page.lines, page.is_prose, strict=True)
    for block in dict.fromkeys(line.block for line, prose in lines if prose or _is_review_text(page, line.block)):
        if page.region(block) & roles.INPUT:
            continue
        for element in islice(chain([block], block.iterancestors()), LEVELS):
            if element not in grouped and element.getparent() is not None:
                grouped.add(element)
                groups[_place(element, places)].append(element)
    return list(groups.values())


def _is_review_text(page: Page, block: Element) -> bool:
    """A review may be a word or two, which only its markup tells from a label."""
    return block.tag in _TEXT_TAGS and bool(page.roles(block) & roles.BODY and page.region(block) & roles.REVIEW)


def _place(element: Element, known: dict[Element, tuple[str, str, int]]) -> tuple[str, str, int]:
    """An element's signature, its parent's, and its depth."""
    if element not in known:
        parent = element.getparent()
        outer, _, depth = ("", "", -1) if parent is None else _place(parent, known)
        known[element] = signature(element), outer, depth + 1
    return known[element]


def is_lone_review(page: Page, element: Element) -> bool:
    """An element marked as a review. One that holds the page's title is an article, and is read as one."""
    if not page.roles(element) & roles.REVIEW:
        return False
    lines = page.span(element)
    return len(lines) <= MAX_LONE_ITEM_LINES and page.title_line not in lines


def _widen(members: Sequence[Element]) -> list[Element]:
    """Climb in step for as long as no two members meet, to take in each one's date, rating and title."""
    roots = list(members)
    while len(roots) > 1:
        parents = [parent for root in roots if (parent := root.getparent()) is not None]
        if len(set(parents)) < len(roots):
            break
        roots = parents
    return roots


def _with_siblings(roots: Sequence[Element]) -> Iterator[tuple[Element, ...]]:
    """Share out the siblings between roots. Those of a kind that also comes before the first root lead an item."""
    members = set(roots)
    gaps = [
        list(takewhile(lambda one: one not in members, islice(root.itersiblings(), MAX_FLAT_PARTS))) for root in roots
    ]
    shapes = Counter(tuple(map(signature, gap)) for gap in gaps[:-1])
    shape, count = shapes.most_common(1)[0] if shapes else ((), 0)
    if not shape or len(shape) == MAX_FLAT_PARTS or 2 * count < len(roots) - 1:
        yield from ((root,) for root in roots)
        return
    lead = len(_matching(roots[0].itersiblings(preceding=True), shape[::-1]))
    for root in roots:
        before = _matching(root.itersiblings(preceding=True), shape[::-1][:lead])
        yield (*reversed(before), root, *_matching(root.itersiblings(), shape[: len(shape) - lead]))


def _matching(elements: Iterator[Element], shape: Sequence[str]) -> list[Element]:
    pairs = zip(elements, shape, strict=False)
    return [element for element, _ in takewhile(lambda pair: signature(pair[0]) == pair[1], pairs)]


def _item(page: Page, elements: tuple[Element, ...]) -> Item:
    spans = [span for span in map(page.span, elements) if span]
    return Item(elements, range(spans[0].start, spans[-1].stop) if spans else range(0))


def split_at_headings(page: Page, items: Sequence[Item]) -> Iterator[list[Item]]:
    """One template may serve a page's features and its testimonials alike. A heading between them parts the two."""
    run: list[Item] = []
    for item in items:
        if run and page.headings_in(range(run[-1].lines.stop, item.lines.start)):
            yield run
            run = []
        run.append(item)
    if run:
        yield run
