"""From scored lists and pieces to reviews: which reading of a list holds, whose each review is, and its details."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from saguru.extractors.reputation.cues import DETAILS, LABEL_WIDTH, has_cue, is_byline, is_marked_as_rating, width
from saguru.extractors.reputation.dating import date_of
from saguru.extractors.reputation.fields import Piece, piece_features, pieces_of
from saguru.extractors.reputation.findings import Excerpt
from saguru.extractors.reputation.inquiry import Inquiry, common_ancestor
from saguru.extractors.reputation.lists import DETAILED, ELSEWHERE, HEADED, PARAGRAPHS, RELATED, ScannedList
from saguru.extractors.reputation.repeats import Item
from saguru.extractors.reputation.sections import is_among_others
from saguru.extractors.text import fold, squash
from saguru.extractors.values.ratings import bare_ratings, rating_of
from saguru.models.network import Network

KEEP_LIST = 0.5
NOT_OURS = "a review of something else"
SIGNATURE = 50  # characters at the end of a review

_CUT = ("…", "...", "・・・")
_SIGNATURE = re.compile(r"\s*(?:[(（][^()（）]{1,40}[)）]|(?<=[.!?。！”\"」])\s*[—–―-]{1,2}\s*[^.。!！]{1,30}\.?)$")


def chosen_lists(scored: Sequence[tuple[ScannedList, float]]) -> Iterator[tuple[ScannedList, float]]:
    """A line is in one list. Of likely readings, that whose items each hold their own details wins, then the finest."""

    def preference(pair: tuple[ScannedList, float]) -> tuple[bool, int, bool, int, float]:
        (items, features), chance = pair
        details = sum(features[name] > 0.5 for name in DETAILED)
        return len(items) > 1 and details > 0, details, not features[PARAGRAPHS], len(items), chance

    taken: set[int] = set()
    for listing, chance in sorted((pair for pair in scored if pair[1] >= KEEP_LIST), key=preference, reverse=True):
        free = [item for item in listing.items if taken.isdisjoint(item.lines)]
        if 2 * len(free) > len(listing.items):
            taken.update(number for item in free for number in item.lines)
            yield listing._replace(items=free), chance


def reviews_in(inquiry: Inquiry, listing: ScannedList, chance: float, scorer: Network) -> Iterator[Excerpt]:
    items, owned = listing.items, _owned(inquiry, listing)
    if not any(owned):
        yield from (unread(inquiry, item, listing, chance, NOT_OURS) for item in items)
        return
    pieces = [pieces_of(inquiry, item) for item in items]
    described = dict(piece_features(inquiry, pieces))
    kept = {piece for piece, margin in zip(described, scorer.margins([*described.values()]), strict=True) if margin > 0}
    texts = [[piece for piece in own if piece in kept] for own in pieces]
    others = [[piece for piece in own if piece not in kept] for own in pieces]
    details = [[piece.folded for piece in own if piece.read or piece.marked & DETAILS] for own in others]
    ratings = [
        rating_of(item.elements, labels, is_marked_as_rating) for item, labels in zip(items, details, strict=True)
    ]
    if not any(ratings):
        ratings = bare_ratings([*map(_labels_above, others, texts)])
    highest = max((rating.value for rating in ratings if rating), default=0)
    for at, is_ours in enumerate(owned):
        if text := _without_teasers(texts[at]):
            rating = ratings[at]
            yield Excerpt(
                text=without_signature("\n".join(piece.text for piece in text)),
                element=common_ancestor(text[0].element, text[-1].element),
                lines=items[at].lines,
                features=listing.features,
                rating=rating and rating.out_of_five(highest),
                date=date_of(items[at].elements, details[at], [piece.folded for piece in pieces[at]]),
                byline=squash("".join(piece.text for piece in others[at] if "author" in piece.marked | piece.read)),
                score=chance,
                loss="" if is_ours else NOT_OURS,
            )


def unread(inquiry: Inquiry, item: Item, listing: ScannedList, chance: float, loss: str) -> Excerpt:
    """A losing item as a whole, without the cost of finding its text."""
    start, stop = item.lines.start, item.lines.stop
    text, element = (
        "\n".join(line.text for line in inquiry.lines[start:stop]),
        inquiry.page.holder(start, stop).element,
    )
    return Excerpt(text=text, element=element, lines=item.lines, features=listing.features, score=chance, loss=loss)


def _labels_above(others: Sequence[Piece], text: Sequence[Piece]) -> list[str]:
    """The texts before a review's own, less those known to be something else than a rating."""
    end = text[-1].line.number if text else 0
    return [
        one.folded for one in others if one.line.number < end and not (one.marked | one.read) & DETAILS - {"rating"}
    ]


def _owned(inquiry: Inquiry, listing: ScannedList) -> list[bool]:
    """A review is of the page's subject, or else of the name that it bears, the heading over it or the site's owner."""
    items, features = listing
    if inquiry.is_subject:
        is_related = features[ELSEWHERE] or (features[RELATED] and not features[HEADED])
        is_comparison = bool(inquiry.mentions) and is_among_others(inquiry, inquiry.mentions[0])
        return [not (is_related or (is_comparison and _is_under_a_rival(inquiry, item))) for item in items]
    pieces = (pieces_of(inquiry, item) if inquiry.mentions_in(item.lines) else [] for item in items)
    named = [any(_is_label_of(inquiry, piece) for piece in own) for own in pieces]
    if any(named):
        return named
    paths = (over.path() if (over := inquiry.page.heading_over[item.lines.start]) else [] for item in items)
    headed = [any(inquiry.mentions_in(range(one.start, one.body)) for one in path) for path in paths]
    return headed if any(headed) else [inquiry.is_own_site] * len(items)


def _is_under_a_rival(inquiry: Inquiry, item: Item) -> bool:
    """Whether the heading over an item opens with another of the names in the page's title."""
    over, title = inquiry.page.heading_over[item.lines.start], inquiry.folded[inquiry.mentions[0]]
    for heading in over.path() if over else ():
        if inquiry.mentions_in(range(heading.start, heading.body)):
            return False
        name = re.split("の| reviews", inquiry.folded[heading.start])[0]
        if name and name in title and not has_cue("review_headings", name):
            return any(one.rank == heading.rank and one.start in inquiry.mentions for one in inquiry.page.headings)
    return False


def _is_label_of(inquiry: Inquiry, piece: Piece) -> bool:
    line = piece.line
    is_label = line.link_share > 0.5 or bool(piece.marked & {"title", "author"}) or not inquiry.is_prose[line.number]
    is_named = bool(inquiry.mentions_in(range(line.number, line.number + 1))) and inquiry.names(piece.text)
    return is_named and is_label and width(piece.text) <= 2 * LABEL_WIDTH


def _without_teasers(pieces: Sequence[Piece]) -> Sequence[Piece]:
    """A page may hold a review twice: cut short, and in full behind "read more"."""
    letters = [squash(piece.text) for piece in pieces] if len(pieces) > 1 else []
    ordered = sorted(range(len(letters)), key=lambda place: (letters[place], not pieces[place].text.endswith(_CUT)))
    teasers = {
        one
        for one, other in pairwise(ordered)
        if letters[other].startswith(letters[one])
        and (pieces[one].text.endswith(_CUT) or letters[one] == letters[other])
    }
    return [piece for place, piece in enumerate(pieces) if place not in teasers]


def without_signature(text: str) -> str:
    found = _SIGNATURE.search(text, max(1, len(text) - SIGNATURE))
    return text[: found.start()] if found and (not text.endswith((")", "）")) or is_byline(fold(found[0]))) else text
