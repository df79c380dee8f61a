"""Batch KeyGraph (section 3.1, equations 1 to 5): the reference, and the method for a text without times.

Frequent words are the *foundations*, those that hold together form clusters, and the words that the clusters
support most are the *roofs*. A sentence has a weight, so that the paper's decay can be applied to the reference too.

>>> keygraph([["tea", "cake"], ["tea", "cake", "pot"], ["tea", "pot"], ["rain"]], foundations=2, roofs=1).roofs
{'pot': 0.6666666666666666}
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from saguru.extractors.keygraph.graph import Graph, Pair, columns_of, highest, key_values, strongest

Sentence = tuple[Counter[str], float]


def keygraph(
    sentences: Sequence[Sequence[str]], weights: Sequence[float] | None = None, *, foundations: int, roofs: int
) -> Graph:
    weighted = list(zip(sentences, weights or [1.0] * len(sentences), strict=True))
    frequency: defaultdict[str, float] = defaultdict(float)
    for words, weight in weighted:
        for word in words:
            frequency[word] += weight
    base = highest(frequency, foundations)  # step 1
    # A sentence without a foundation word adds nothing to any later sum.
    relevant = [(Counter(words), weight) for words, weight in weighted if not base.keys().isdisjoint(words)]
    links = strongest(_co(relevant, base), foundations - 1)  # step 2
    links = {pair: co for pair, co in links.items() if pair[1] in _reach(pair[0], links.keys() - {pair})}  # step 3
    clusters = _clusters(list(base), links)
    keys = highest(key_values(_based(relevant, clusters)), roofs)  # steps 4 and 5
    return Graph(clusters, keys, links, columns_of(keys, _beside(relevant, base, keys)))


def _co(sentences: list[Sentence], base: dict[str, float]) -> dict[Pair, float]:
    """Equation 1."""
    co: defaultdict[Pair, float] = defaultdict(float)
    for counts, weight in sentences:
        for a, b in combinations(sorted(counts.keys() & base.keys()), 2):
            co[a, b] += weight * min(counts[a], counts[b])
    return co


def _reach(start: str, links: Iterable[Pair]) -> set[str]:
    reached = {start}
    while more := {word for pair in links if not reached.isdisjoint(pair) for word in pair} - reached:
        reached |= more
    return reached


def _clusters(base: list[str], links: Iterable[Pair]) -> list[list[str]]:
    clusters: list[list[str]] = []
    for word in base:
        if not any(word in cluster for cluster in clusters):
            clusters.append(sorted(_reach(word, links), key=base.index))
    return clusters


def _based(sentences: list[Sentence], clusters: list[list[str]]) -> list[defaultdict[str, float]]:
    """Equations 2 and 3, for each cluster."""
    home = {word: number for number, cluster in enumerate(clusters) for word in cluster}
    based: list[defaultdict[str, float]] = [defaultdict(float) for _ in clusters]
    for counts, weight in sentences:
        sizes: defaultdict[int, int] = defaultdict(int)  # |g|s
        for word in counts.keys() & home.keys():
            sizes[home[word]] += counts[word]
        for number, size in sizes.items():
            support = based[number]
            for word, count in counts.items():
                support[word] += weight * count * (size - count if home.get(word) == number else size)
    return based


def _beside(sentences: list[Sentence], base: dict[str, float], roofs: dict[str, float]) -> dict[str, dict[str, float]]:
    beside: dict[str, dict[str, float]] = {word: defaultdict(float) for word in base}
    for counts, weight in sentences:
        held = counts.keys() & roofs.keys()
        for word in counts.keys() & base.keys():
            for roof in held - {word}:
                beside[word][roof] += weight
    return beside
