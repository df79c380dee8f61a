"""Lists of reviews: the repeated structures that dates, ratings, authors, markup or a heading show to be reviews."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from saguru.extractors.base import Loser
from saguru.extractors.reputation import roles
from saguru.extractors.reputation.cues import has_cue
from saguru.extractors.reputation.dating import date_of, is_date_line
from saguru.extractors.reputation.fields import Piece, Pieces, review_pieces
from saguru.extractors.reputation.findings import Candidate
from saguru.extractors.reputation.page import LABEL_WIDTH, Page, common_ancestor, looks_like_prose, width
from saguru.extractors.reputation.ratings import bare_ratings, rating_of
from saguru.extractors.reputation.repeats import Item, is_lone_review, repeated_structures, split_at_headings
from saguru.extractors.text import squash
from saguru.extractors.values.money import has_amount
from saguru.extractors.values.sentences import has_sentence

SAMPLE = 6  # items, from which a list is judged
HEADING_WIDTH = 44  # without the name; a longer heading is an article's
LABEL_REACH = 4  # lines before a list, where a label counts as its heading
MOST = 0.5
ALIKE = 0.45
MAX_OWNERS = 50
MAX_UNMARKED_LINES = 60
MIN_BARE_PARAGRAPHS = 5

_ANCHORS = ("rated", "dated", "signed")


@dataclass(frozen=True, slots=True)
class _List:
    items: Sequence[Item]
    evidence: dict[str, float]

    def preference(self) -> tuple[bool, int, bool, int]:
        """Of overlapping readings, the one whose items each hold their own details, and then the finest."""
        anchors = sum(self.evidence[name] > MOST for name in _ANCHORS)
        return len(self.items) > 1 and anchors > 0, anchors, not _are_paragraphs(self.items), len(self.items)


def listed_reviews(page: Page, losers: list[Loser]) -> tuple[list[Candidate], set[int]]:
    """The keyword's reviews, and the lines of all reviews, of whatever subject."""
    splitter = Pieces(page)
    lists: list[_List] = []
    settled: set[int] = set()
    for items in sorted(repeated_structures(page), key=len, reverse=True):
        if 2 * sum(not settled.isdisjoint(item.lines) for item in items) > len(items):
            continue  # a longer list with every kind of detail has these lines, and would be preferred
        for found in _review_lists(splitter, _without_containers(page, items)):
            lists.append(found)
            if all(found.evidence[name] > MOST for name in _ANCHORS):
                settled.update(number for item in found.items for number in item.lines)
    candidates: list[Candidate] = []
    taken: set[int] = set()
    for found in sorted(lists, key=_List.preference, reverse=True):
        free = [item for item in found.items if taken.isdisjoint(item.lines)]
        if 2 * len(free) <= len(found.items):
            continue
        for candidate, is_ours in _read(splitter, free, found.evidence):
            taken.update(candidate.lines)
            if is_ours:
                candidates.append(candidate)
            else:
                losers.append(candidate.lost(page.document, "a review of something else"))
    return candidates, taken


def _without_containers(page: Page, items: Sequence[Item]) -> list[Item]:
    """A whole list of reviews may have the same class as the single reviews after it."""
    typical = median(len(item.lines) for item in items)

    def is_container(lines: range) -> bool:
        return len(lines) > 3 * typical and sum(map(is_date_line, page.folded[lines.start : lines.stop])) > 3

    return [item for item in items if not is_container(item.lines)]


def _review_lists(splitter: Pieces, items: Sequence[Item]) -> Iterator[_List]:
    parts = list(split_at_headings(splitter.page, items))
    whole = _evidence(splitter, items)
    if whole and (len(parts) == 1 or (whole["dated"] > MOST and whole["rated"] > MOST)):
        yield _List(items, whole)
    elif len(parts) > 1:
        yield from (_List(part, evidence) for part in parts if (evidence := _evidence(splitter, part)))


def _evidence(splitter: Pieces, items: Sequence[Item]) -> dict[str, float] | None:
    """What shows these items to be reviews, or None if too little does."""
    page = splitter.page
    sample = items[:: max(1, len(items) // SAMPLE)][:SAMPLE]
    first = items[0].elements[0]
    region = page.region(first)
    if region & (roles.REPLY | roles.INPUT) or (len(items) == 1 and not is_lone_review(page, first)):
        return None
    heading = _heading(page, items[0].lines.start)
    headed, voiced = has_cue("review_headings", heading), has_cue("voices_headings", heading)
    if _are_paragraphs(items) and not (voiced and len(items) >= MIN_BARE_PARAGRAPHS):
        return None
    marked = _share([_is_marked(page, item) for item in sample]) > MOST
    if not (marked or headed or _may_be_rated(page, sample[-1])) or not _are_alike([*map(splitter.of, sample[:3])]):
        return None
    pieces = [splitter.of(item) for item in sample]
    is_wordy = any(looks_like_prose(piece.text) for one in pieces for piece in one if not piece.role & roles.DETAIL)
    evidence = {
        "rated": _share([_is_rated(page, item, one) for item, one in zip(sample, pieces, strict=True)]),
        "dated": _share([any(piece.role & roles.DATE for piece in one) for one in pieces]),
        "signed": _share([any(piece.role & roles.AUTHOR for piece in one) for one in pieces]),
        "priced": _share([any(_is_price(piece) for piece in one) for one in pieces]),
        "marked as reviews": float(marked),
        "under a review heading": float(headed or voiced),
    }
    is_plain_list = headed or sum(evidence[name] > MOST for name in _ANCHORS) + marked >= 3
    in_margin = bool(region & roles.CHROME) and not is_plain_list
    is_related = (bool(region & roles.RELATED) and not headed) or has_cue("other_headings", heading)
    evidence["beside the subject"] = float(in_margin or is_related)
    is_terse_review = evidence["dated"] > MOST or evidence["signed"] > MOST  # and not a row of sub-ratings
    return evidence if (is_wordy or is_terse_review) and _is_enough(page, evidence, items, voiced) else None


def _is_enough(page: Page, evidence: dict[str, float], items: Sequence[Item], voiced: bool) -> bool:
    rated, dated, signed = (evidence[name] > MOST for name in _ANCHORS)
    marked, headed = evidence["marked as reviews"], evidence["under a review heading"]
    if len(items) == 1:
        return (dated and (rated or signed)) or (signed and voiced)
    if evidence["priced"] > MOST and not (dated or (signed and voiced)):
        return False  # products, each with its average rating
    if not (rated or dated or signed):
        is_named = all(len(item.elements) == 1 and page.roles(item.elements[0]) & roles.REVIEW for item in items)
        return (voiced or is_named) and not evidence["beside the subject"] and _anyone_speaks(page, items)
    return bool(marked or headed or (rated and (dated or signed)))


def _anyone_speaks(page: Page, items: Sequence[Item]) -> bool:
    """Spec headings and the lines of a menu may be laid out and named like reviews, but hold no sentence."""
    lines = (page.folded[n] for item in items[:SAMPLE] for n in item.lines if page.rank(n) is None)
    return any(has_sentence(line) or has_cue("experience", line) for line in lines)


def _is_marked(page: Page, item: Item) -> bool:
    """Whether markup calls the item's longest line a review."""
    longest = max(page.lines[item.lines.start : item.lines.stop], key=lambda line: len(line.text))
    return bool(page.region(max(longest.runs, key=lambda run: len(run[0]))[1]) & roles.REVIEW)


def _are_alike(items: Sequence[Sequence[Piece]]) -> bool:
    """Reviews share most of their fields. The columns and tabs of a layout do not."""
    fields = [{piece.field for piece in pieces} for pieces in items]
    shares = [len(one & other) / max(1, len(one | other)) for one, other in pairwise(fields)]
    return sum(shares) >= ALIKE * len(shares)


def _may_be_rated(page: Page, item: Item) -> bool:
    """A cheap look, which turns away most of a page's lists before they are split."""
    if len(item.lines) > MAX_UNMARKED_LINES:
        return False
    is_marked = any(page.roles(element) & roles.RATING for root in item.own_elements for element in root.iter())
    return (
        is_marked
        or rating_of(item.own_elements, page.folded[item.lines.start : item.lines.stop], page.roles) is not None
    )


def _is_rated(page: Page, item: Item, pieces: Sequence[Piece]) -> bool:
    return (
        any(piece.role & roles.RATING for piece in pieces) or rating_of(item.own_elements, (), page.roles) is not None
    )


def _is_price(piece: Piece) -> bool:
    return width(piece.text) <= HEADING_WIDTH and has_amount(piece.folded)


def _share(flags: Sequence[bool]) -> float:
    return sum(flags) / len(flags)


def _are_paragraphs(items: Sequence[Item]) -> bool:
    return all([element.tag for element in item.own_elements] == ["p"] for item in items[:SAMPLE])


def _heading(page: Page, start: int) -> str:
    """The folded heading over a line, and the labels just before it, without the name."""
    heading = page.heading_before(start)
    labels = range(max(start - LABEL_REACH, heading or 1), start)
    numbers = [n for n in labels if not page.is_prose[n] and page.lines[n].link_share < 0.5]
    texts = (page.folded[n] for n in ([] if heading is None else [heading]) + numbers)
    bare = ("".join(page.name.around(text) or [text]) if width(text) > HEADING_WIDTH else text for text in texts)
    return "\n".join(text for text in bare if width(text) <= HEADING_WIDTH)


def _read(splitter: Pieces, items: Sequence[Item], evidence: dict[str, float]) -> Iterator[tuple[Candidate, bool]]:
    """Each review, and whether it is of the keyword."""
    page = splitter.page
    pieces = [splitter.of(item) for item in items]
    details = [[piece.folded for piece in one if piece.role & roles.DETAIL] for one in pieces]
    ratings = [rating_of(item.own_elements, texts, page.roles) for item, texts in zip(items, details, strict=True)]
    reviews = review_pieces(pieces)
    if not any(ratings):
        ratings = bare_ratings([*map(_labels_above, pieces, reviews)])
    highest = max((rating.value for rating in ratings if rating), default=0)
    owned = _owned(page, items, pieces, evidence)
    for item, own, chosen, texts, rating, is_ours in zip(items, pieces, reviews, details, ratings, owned, strict=True):
        if chosen:
            candidate = Candidate(
                text="\n".join(piece.text for piece in chosen),
                element=common_ancestor(chosen[0].element, chosen[-1].element),
                lines=item.lines,
                features={"one of a list": 1.0, **{f"list {name}": value for name, value in evidence.items()}},
                rating=rating and rating.out_of_five(highest),
                date=date_of(item.own_elements, texts, [piece.folded for piece in own]),
                byline=squash("".join(piece.text for piece in own if piece.role & roles.AUTHOR)),
            )
            yield candidate, is_ours


def _labels_above(pieces: Sequence[Piece], review: Sequence[Piece]) -> list[str]:
    """The texts before a review's own, less those known to be something else."""
    end = review[-1].line if review else 0
    return [piece.folded for piece in pieces if piece.line < end and not piece.role & roles.DETAIL & ~roles.RATING]


def _owned(
    page: Page, items: Sequence[Item], pieces: Sequence[Sequence[Piece]], evidence: dict[str, float]
) -> list[bool]:
    """A review belongs to the name that it bears, or else to the page's subject or the heading over it."""
    if page.is_about_keyword:
        return [not evidence["beside the subject"]] * len(items)
    named = [_is_named(page, one) for one in pieces]
    if any(named):
        return named
    headings = [number for number in page.mentions[:MAX_OWNERS] if page.rank(number)]
    sections = [page.section(number) for number in headings]
    return [any(item.lines.start in section for section in sections) for item in items]


def _is_named(page: Page, pieces: Sequence[Piece]) -> bool:
    """Whether an item says, in a heading, link or label, that it is about the keyword."""
    return any(
        width(piece.text) <= 2 * LABEL_WIDTH
        and (piece.is_link or piece.role & (roles.TITLE | roles.AUTHOR) or not page.is_prose[piece.line])
        for piece in pieces
        if page.mentions_in(range(piece.line, piece.line + 1)) and page.names(piece.text)
    )
