"""The list for people: what is frequent in this interval, bursts against its past, and stands out in the graph."""

import math
import re
from collections.abc import Mapping
from itertools import chain
from typing import NamedTuple

from saguru.extractors.keygraph.graph import Graph
from saguru.extractors.keygraph.words import EMOJI

CANDIDATES_PER_KEYWORD = 10
FREQUENCY_POWER = 0.75  # below 1, so that everyday words do not win by bulk; 0.5 to 1 score alike on the corpus
PRIOR_POSTS = 2.0  # added to what is expected, so that two or three posts are no burst
GRAPH_BONUS = 0.15  # for being a foundation word, and again for being a roof
REACTION_WEIGHT = 0.5  # Emoji, adjectives and quantities say how people feel or how many, not of what.
FRAGMENT_SHARE = 0.6  # A term that is inside one longer term this often gives way to it.
NEW_BURST = 2.5  # as for three posts from nothing
FEWEST_KEYWORDS = 10  # A term of a single post is listed only to reach this many.

_REACTION = re.compile(rf"{EMOJI.pattern}|.*[ぁ-ゖ㐀-鿿]い|[ぁ-ゖー]+|[\d.,]+[^a-z]{{1,2}}")


class Ranked(NamedTuple):
    term: str
    score: float
    posts: float
    burst: float


def rank(counts: Mapping[str, float], expected: Mapping[str, float], graph: Graph, number: int) -> list[Ranked]:
    """``counts`` are the candidates' posts in this interval, and ``expected`` what their past would give."""
    base = set(chain.from_iterable(graph.clusters))
    ranked = []
    for term, posts in counts.items():
        burst = (posts + PRIOR_POSTS) / (expected[term] + PRIOR_POSTS)
        weight = 1 + GRAPH_BONUS * ((term in base) + (term in graph.roofs))
        if _REACTION.fullmatch(term):
            weight *= REACTION_WEIGHT
        ranked.append(Ranked(term, weight * posts**FREQUENCY_POWER * math.log2(1 + burst), posts, burst))
    ranked.sort(key=lambda entry: (-entry.score, -len(entry.term), entry.term))
    chosen: list[Ranked] = []
    for entry in ranked:
        if entry.posts < 2 and len(chosen) >= FEWEST_KEYWORDS:
            continue
        if not _is_fragment(entry.term, counts) and not _repeats(entry.term, chosen):
            chosen.append(entry)
            if len(chosen) == number:
                break
    return chosen


def without_parts(ranked: list[Ranked], names: Mapping[str, str]) -> list[Ranked]:
    """Where ice cream is shown as Ice Cream Sandwich, cream sandwich goes."""
    ends = {name.partition(" ")[2] for word, name in names.items() if " " in word}
    return [entry for entry in ranked if entry.term not in ends]


def _is_fragment(term: str, counts: Mapping[str, float]) -> bool:
    least = FRAGMENT_SHARE * counts[term]
    return any(is_inside(term, other) for other, posts in counts.items() if posts >= least and term in other)


def _repeats(term: str, chosen: list[Ranked]) -> bool:
    """Whether a term only strings together keywords that are already listed, or is one's plural or hashtag."""
    if term.isascii() and any(_stem(term) == _stem(entry.term) for entry in chosen):
        return True
    rest = term
    for entry in chosen:
        if is_inside(entry.term, term):
            rest = rest.replace(entry.term, "")
    return rest != term and len(rest.strip()) <= 1


def _stem(term: str) -> str:
    letters = term.lstrip("#").replace(" ", "")
    return letters.removesuffix("s") if len(letters) > 4 else letters


def is_inside(term: str, longer: str) -> bool:
    if term.isascii() and longer.isascii():
        return term != longer and term in longer.split()
    return term != longer and term in longer and not longer.startswith("#")
