"""Scoring a page's candidates, and taking the best that do not clash."""

from bisect import bisect_left, insort
from collections.abc import Container, Sequence
from heapq import nsmallest
from itertools import islice
from typing import NamedTuple

from saguru.extractors.attributes.aboutness import Features
from saguru.extractors.attributes.blocks import read_blocks
from saguru.extractors.attributes.candidates import Candidate, Span, read_candidates
from saguru.extractors.attributes.corrections import TIES, Corrections, tie_of
from saguru.extractors.attributes.extents import End, Extents
from saguru.extractors.attributes.features import describe
from saguru.extractors.attributes.findings import label_key
from saguru.extractors.attributes.ownership import Ownership
from saguru.extractors.attributes.question import Question
from saguru.extractors.attributes.scorer import Scorer
from saguru.extractors.attributes.tables import read_records
from saguru.extractors.attributes.wording import label_features, layout_features, value_features
from saguru.models.linear import BIAS, Weights, probability
from saguru.models.network import Network

# Measured by cross-validation. Under 1% of the pairs that would be taken read less like a fact, in log-odds.
MIN_WORDING = -3.8
MIN_LAYOUT = -4.9  # likewise, before any of its words are read
MIN_SCORE = 0.35  # gives the best F1
MIN_BEST_SCORE = 0.55  # A page with no surer pair than this more often has none of the entity's.
MAX_CANDIDATES = 10_000  # Of more, those nearest to the name are judged: each takes some 10 kB.
_UNREAD = -2.0  # what the words of such a candidate usually add
_BATCH = 256  # candidates whose ends are scored together, which bounds the memory on a huge page


class Scored(NamedTuple):
    features: dict[Candidate, Features]  # of each candidate that got a score
    ownership: Ownership


def score(question: Question, scorer: Scorer, corrections: Corrections | None = None) -> Scored:
    candidates = all_candidates(question)
    taught = {one for one in candidates if _is_taught(one, corrections)} if corrections else set()
    weigh_wording(question, candidates, scorer.wording, taught)
    kept = [one for one in candidates if one.wording > MIN_WORDING or one in taught]
    cut_values(Extents(question, candidates), kept, scorer.extents, corrections)
    scored = describe_pairs(question, kept, scorer.topics)
    margins = scorer.pairs.margins(list(scored.features.values()))
    for (one, row), margin in zip(scored.features.items(), margins, strict=True):
        change = corrections.margin(corrections.pair_features(one, tie_of(row))) if corrections else 0
        one.score = probability(margin + change)
    return scored


def _is_taught(one: Candidate, corrections: Corrections) -> bool:
    return any(corrections.margin(corrections.pair_features(one, tie)) > 1 for tie in TIES)


def all_candidates(question: Question) -> list[Candidate]:
    page = question.page
    found = [*read_candidates(page, question.texts), *read_records(page, question.lines_with_name)]
    if len(found) > MAX_CANDIDATES:
        named = [0, *question.lines_with_name]
        found = nsmallest(MAX_CANDIDATES, found, key=lambda one: _distance(one.line, named))
    return sorted(found, key=lambda one: (one.line, one.column))


def _distance(line: int, lines: list[int]) -> int:
    place = bisect_left(lines, line)
    return min(abs(other - line) for other in lines[max(place - 1, 0) : place + 1])


def weigh_wording(
    question: Question, candidates: list[Candidate], weights: Weights, in_full: Container[Candidate] = ()
) -> None:
    """The cheapest features come first, and most of a page's short lines need no others."""
    bias, weigh = weights.get(BIAS, 0), weights.weigh
    for one, (setting, company) in zip(candidates, layout_features(question, candidates), strict=True):
        layout, alike = weigh(setting), weigh(company)
        label = weigh(label_features(one.label)) if bias + layout + alike > MIN_LAYOUT or one in in_full else _UNREAD
        one.wording = bias + layout + alike + label
        if one.wording > MIN_WORDING or one in in_full:
            opening, words = map(weigh, value_features(question, one))
            one.parts, one.wording = (label, layout, opening, words, alike), one.wording + opening + words


def cut_values(
    extents: Extents, candidates: list[Candidate], network: Network, corrections: Corrections | None = None
) -> None:
    """Give each value its likeliest end: one that it stops at, having passed all before."""
    for first in range(0, len(candidates), _BATCH):
        options = {one: extents.ends(one) for one in candidates[first : first + _BATCH]}
        rows = [row for one, ends in options.items() if len(ends) > 1 for row in extents.features(one, ends)]
        margins = iter(network.margins(rows))
        for one, ends in options.items():
            own = list(islice(margins, len(ends) - 1))
            if corrections:
                own = [
                    m + corrections.margin(corrections.end_features(one, e)) for m, e in zip(own, ends, strict=False)
                ]
            one.extent, best = likeliest(ends, own)
            one.value, (one.stop, one.end) = extents.value(one, best), best


def likeliest(ends: list[End], margins: Sequence[float]) -> tuple[float, End]:
    chances, reached = [], 1.0
    for stop in (*map(probability, margins), 1.0):
        chances.append(reached * stop)
        reached *= 1 - stop
    return max(chances), ends[chances.index(max(chances))]


def describe_pairs(question: Question, candidates: list[Candidate], topics: Weights) -> Scored:
    blocks = read_blocks(question, [one for one in candidates if any(map(str.isalnum, one.value))])
    ownership = Ownership(question, blocks, topics)
    return Scored(describe(question, blocks, ownership, topics), ownership)


def decode(candidates: Sequence[Candidate], least: float = MIN_SCORE, best: float = MIN_BEST_SCORE) -> list[Candidate]:
    """Best first, as long as no two overlap and no label has two values. The result is in the page's order."""
    ranked = sorted((one for one in candidates if one.score >= least), key=lambda one: -one.score)
    taken: dict[str, Candidate] = {}
    spans: list[Span] = []
    for one in ranked if ranked and ranked[0].score >= best else ():
        start, end = span = one.span
        place = bisect_left(spans, span)
        if (not place or spans[place - 1][1] <= start) and (place == len(spans) or end <= spans[place][0]):
            insort(spans, span)
            taken.setdefault(label_key(one.label), one)
    return sorted(taken.values(), key=lambda one: one.span)
