"""Scoring the candidates of every source, and choosing among them."""

import math
from collections.abc import Iterator
from functools import partial

from saguru.extractors.reputation.copies import Copies, are_at_odds
from saguru.extractors.reputation.findings import Excerpt
from saguru.extractors.reputation.inquiry import MAIN_SHARE, Inquiry
from saguru.extractors.reputation.lists import listings
from saguru.extractors.reputation.model import ReviewModel
from saguru.extractors.reputation.paper import Wrapper, priority
from saguru.extractors.reputation.passages import is_owners, passages
from saguru.extractors.reputation.prose import SURE, candidate_lines, is_attributed, line_features
from saguru.extractors.reputation.reviews import KEEP_LIST, chosen_lists, reviews_in, unread
from saguru.extractors.reputation.schema import marked_reviews
from saguru.extractors.reputation.sections import Section, node_section, sections, title_line
from saguru.extractors.text import squash
from saguru.models.linear import probability
from saguru.models.network import Network

# Measured across sites. Text after a bare mention, or beside a list of reviews, is often of something else.
KEEP_PASSAGE, KEEP_UNATTRIBUTED = 0.3, 0.8
TAUGHT_LINE = 0.9  # the paper's α, which a user's own patterns reached on their pages
GREATEST_DISTANCE = 200  # stands in for the paper's r_max, so that a page's scores do not depend on other pages
PRIORITY_SHARE = 0.1  # of a score. The rest is the chance that the passage is right
MANY_REVIEWS = 3
SHOWN_LIST = 0.05  # the least chance of a list that ``explain`` shows
OPENING = 300  # characters, by which a copy on the same page is known
START = 20  # letters that two writers hardly share


def judged_candidates(inquiry: Inquiry, model: ReviewModel) -> list[Excerpt]:
    """Every candidate in the page's order. Those that were turned down have a ``loss``."""
    listed = list(listed_reviews(inquiry, model.scorers.lists, model.scorers.fields))
    reviews = [one for one in listed if one.score >= KEEP_LIST]
    found = listed + marked_reviews(inquiry)
    ours = [one for one in reviews if not one.loss]
    in_lists = sum(inquiry.prose_in(one.lines.start, one.lines.stop) for one in ours)
    # Where reviews are most of a page's prose, the rest is the site's own text.
    if inquiry.mentions and (len(ours) < MANY_REVIEWS or in_lists <= MAIN_SHARE * inquiry.prose_in()):
        prose = running_text(inquiry, model.wrapper, model.scorers.lines, reviews, model.is_taught)
        for one, chance in zip(prose, _chances(model.scorers.passages, [one.features for one in prose]), strict=True):
            least = KEEP_PASSAGE if is_attributed(one.features) and not ours else KEEP_UNATTRIBUTED
            one.score, one.loss = chance, "" if chance >= least else "not an opinion of the keyword"
            if not one.loss and is_owners(one.features):
                one.loss = "the keyword's own words"
        found += prose
    _mark_copies([one for one in found if not one.loss])
    for winner in (one for one in found if not one.loss):
        winner.score += PRIORITY_SHARE * (_priority(inquiry, model.wrapper, winner) - winner.score)
    return sorted(found, key=lambda one: one.lines.start if one.lines else math.inf)


def listed_reviews(inquiry: Inquiry, lists: Network, fields: Network) -> Iterator[Excerpt]:
    """The reviews of the likely lists, and then the first item of each list that fell short."""
    found = list(listings(inquiry))
    scored = list(zip(found, _chances(lists, [one.features for one in found]), strict=True))
    shown: set[int] = set()
    for listing, chance in chosen_lists(scored):
        shown.update(number for item in listing.items for number in item.lines)
        yield from reviews_in(inquiry, listing, chance, fields)
    for listing, chance in scored:
        if SHOWN_LIST <= chance < KEEP_LIST and shown.isdisjoint((first := listing.items[0]).lines):
            shown.update(first.lines)
            yield unread(inquiry, first, listing, chance, "not a list of reviews")


def sectioned_lines(
    inquiry: Inquiry, wrapper: Wrapper, reviews: list[Excerpt], is_taught: bool = False
) -> tuple[int, dict[int, list[Section]]]:
    """The line of the title, and the candidate lines outside the reviews."""
    title = title_line(inquiry)
    found = list(sections(inquiry, title))
    # The shipped patterns add nothing where a title or a heading names the keyword.
    if is_taught or not (found and found[0].kind in SURE):
        output = wrapper.f(inquiry.document, inquiry.keyword_texts)
        found += [node_section(inquiry, output.match.node)] if output else []
    return title, candidate_lines(inquiry, found, {number for one in reviews for number in one.lines})


def running_text(
    inquiry: Inquiry, wrapper: Wrapper, scorer: Network, reviews: list[Excerpt], is_taught: bool = False
) -> list[Excerpt]:
    """The passages outside the reviews. A user's own pattern ties a text to the keyword as surely as a heading does."""
    title, lines = sectioned_lines(inquiry, wrapper, reviews, is_taught)
    chances = _chances(scorer, list(line_features(inquiry, title, lines)))
    for place, held in enumerate(lines.values() if is_taught else ()):
        if held[-1].kind == "pattern" and chances[place] < TAUGHT_LINE:
            chances[place] = TAUGHT_LINE
            held[0] = held[0] if held[0].kind == "article" else held[0]._replace(kind="heading")
    return list(passages(inquiry, title, lines, chances, len(reviews)))


def _chances(scorer: Network, rows: list[dict[str, float]]) -> list[float]:
    return [probability(margin) for margin in scorer.margins(rows)]


def _priority(inquiry: Inquiry, wrapper: Wrapper, candidate: Excerpt) -> float:
    """The paper's priority, from 0 to 1, for a passage of any source. Distance is counted in lines.

    What a list or markup calls a review needs no classifier, and has the whole margin.
    """
    margin = max(-1.0, wrapper.f_con(inquiry.document, candidate.text.split("\n"))) if candidate.is_article else 1.0
    start = candidate.lines.start
    near = inquiry.mentions_in(range(max(0, start - GREATEST_DISTANCE), start + 1)) if candidate.lines else []
    return (priority(margin, start - near[-1] if near else GREATEST_DISTANCE, GREATEST_DISTANCE) + 1) / 3


def _mark_copies(kept: list[Excerpt]) -> None:
    """A review may be on the page twice, or in its markup too. The visible, longer one stays, with all the details."""
    if len(kept) < 2:
        return
    ordered = sorted(kept, key=lambda one: (not one.lines, one.is_article, -len(one.text)))
    copies = Copies()
    by_ending: dict[str, Excerpt] = {}
    by_start: dict[str, Excerpt] = {}

    def may_copy(later: Excerpt, number: int) -> bool:
        return not _are_two_writers(ordered[number], later)

    for candidate in ordered:
        number = copies.add(candidate.text[:OPENING], partial(may_copy, candidate))
        ending = squash(candidate.text.rpartition("\n")[2])
        original = ordered[number] if number is not None else by_ending.get(ending)
        if original is None and not candidate.lines:  # the whole of a review that the page cuts short under a title
            original = by_start.get(_start(candidate.text))
        if original is None or (number is None and _differ(original, candidate)):
            by_ending.setdefault(ending, candidate)
            if len(start := _start(candidate.text.partition("\n")[2])) == START:
                by_start[start] = candidate
            continue
        original.rating = candidate.rating if original.rating is None else original.rating
        original.date = original.date or candidate.date
        candidate.loss = "a copy of another passage on the page"


def _start(text: str) -> str:
    return squash(text[: 3 * START])[:START]


def _differ(first: Excerpt, second: Excerpt) -> bool:
    """Whether two reviews that end in the same few words are by different people."""
    is_other = bool(second.lines) and (first.text != second.text or first.date != second.date)
    return is_other or _are_two_writers(first, second)


def _are_two_writers(first: Excerpt, second: Excerpt) -> bool:
    """Markup may give a visible review another date or scale, so it must differ in both."""
    if bool(first.lines) != bool(second.lines):
        by_date = are_at_odds((first.date, second.date), (None, None))
        return by_date and are_at_odds((None, None), (first.rating, second.rating))
    are_named_apart = first.byline not in second.byline and second.byline not in first.byline
    return are_named_apart or are_at_odds((first.date, second.date), (first.rating, second.rating))
