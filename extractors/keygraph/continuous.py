"""Continuous KeyGraph (sections 3.2 and 4, equations 6 to 9): KeyGraph from synopses, in one pass.

The word synopsis is a counter. The co-occurrence synopsis has the pairs among its top C words, and those of
any word held with a foundation word. A word's pairs leave when the word does. Foundation clusters are not rebuilt:
a new foundation word joins the cluster with which it has the highest mean PMI, or opens its own.

Departures from the paper:

- Posts come in blocks, whose words are counted before their pairs. So a word that has just burst into the top C
  has the pairs of the posts that put it there.
- Words are ranked by their certain count, without Space Saving's error, which is large at the start of a burst.
- Columns are kept by foundation word, not by cluster. Equation 7 adds them up once per summary.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, combinations, product
from statistics import fmean
from typing import Any

from saguru.extractors.keygraph.graph import Graph, Pair, columns_of, highest, key_values, strongest
from saguru.extractors.keygraph.options import Options
from saguru.models.counters import ExactCounter, LossyCounter, SpaceSaving

TRUSTED_SHARE = 0.2  # the paper's C = 0.2 K
CONTENDERS = 2  # times M: the words that have columns, as they are or may soon be foundations
FAINTEST_PAIR = 0.1  # Bounded counters forget a pair that has decayed below a tenth of a post.

Beside = dict[str, dict[str, float]]


class ContinuousKeyGraph:
    def __init__(self, options: Options) -> None:
        self._options = options
        self.words = _counter(options)
        self.pairs: Counter[Pair] = Counter()  # decayed, so not whole numbers
        self.posts = 0.0
        self.clusters: list[list[str]] = []

    def add(self, posts: Sequence[Sequence[str]]) -> None:
        """Each post is its distinct words."""
        before = set(self.words.counts)
        self.words.update(Counter(chain.from_iterable(posts)))
        self.posts += len(posts)
        if gone := before - self.words.counts.keys():
            for pair in [pair for pair in self.pairs if not gone.isdisjoint(pair)]:
                del self.pairs[pair]
        self.pairs.update(self._pairs_in(posts))

    def _pairs_in(self, posts: Sequence[Sequence[str]]) -> list[Pair]:
        trusted, leaders = set(self.words.counts), set[str]()
        if self._options.counter == "space_saving":
            leading = CONTENDERS * self._options.foundations
            top = self.words.top(max(round(TRUSTED_SHARE * self._options.capacity), leading))
            trusted, leaders = set(top), set(top[:leading])
        others = self.words.counts.keys() - trusted
        pairs: list[Pair] = []
        for words in posts:
            if inner := trusted.intersection(words):
                pairs += combinations(sorted(inner), 2)
                if leading_words := leaders & inner:
                    columns = product(sorted(leading_words), filter(others.__contains__, words))
                    pairs += [(a, b) if a < b else (b, a) for a, b in columns]
        return pairs

    def decay(self, rate: float) -> None:
        self.words.decay(rate)
        self.posts *= rate
        least = 0 if self._options.counter == "exact" else FAINTEST_PAIR
        faded: dict[Pair, Any] = {pair: left for pair, count in self.pairs.items() if (left := count * rate) > least}
        self.pairs = Counter(faded)

    def graph(self, stop_words: frozenset[str] = frozenset()) -> Graph:
        """Brings the clusters up to date, and finds the roofs."""
        size = self._options.foundations
        frequent = self.words.top(size + len(stop_words))
        base = [word for word in frequent if word not in stop_words and self.words.counts[word]][:size]  # step 1
        beside = self._beside(base, stop_words)
        self._assign(base, beside)  # step 2
        roofs = highest(key_values(_gf(cluster, beside) for cluster in self.clusters), self._options.roofs)  # 3 and 4
        inner = {(a, b): beside[a][b] for c in self.clusters for a, b in combinations(sorted(c), 2) if b in beside[a]}
        return Graph([*map(list, self.clusters)], roofs, strongest(inner, size - 1), columns_of(roofs, beside))

    def _beside(self, base: list[str], stop_words: frozenset[str]) -> Beside:
        beside: Beside = {word: {} for word in base}
        for (a, b), count in self.pairs.items():
            if a in beside and b not in stop_words:
                beside[a][b] = count
            if b in beside and a not in stop_words:
                beside[b][a] = count
        return beside

    def _assign(self, base: list[str], beside: Beside) -> None:
        self.clusters = [left for cluster in self.clusters if (left := [word for word in cluster if word in beside])]
        placed = set(chain.from_iterable(self.clusters))
        for word in base:
            if word not in placed:
                closeness = [self._mean_pmi(word, cluster, beside[word]) for cluster in self.clusters]
                if closeness and max(closeness) >= self._options.new_cluster:
                    self.clusters[closeness.index(max(closeness))].append(word)
                else:
                    self.clusters.append([word])

    def _mean_pmi(self, word: str, cluster: list[str], near: Mapping[str, float]) -> float:
        """Equation 6, where p is the share of posts."""
        counts = self.words.counts
        return fmean(
            math.log2(near[other] / counts[word] * self.posts / counts[other]) if other in near else -math.inf
            for other in cluster
        )

    def state(self) -> dict[str, Any]:
        pairs = [[*pair, count] for pair, count in self.pairs.items()]
        return {"words": self.words.state(), "pairs": pairs, "posts": self.posts, "clusters": self.clusters}

    def restore(self, state: Mapping[str, Any]) -> None:
        self.words.restore(state["words"])
        self.pairs = Counter({(a, b): count for a, b, count in state["pairs"]})
        self.posts, self.clusters = state["posts"], state["clusters"]


def _counter(options: Options) -> ExactCounter:
    if options.counter == "space_saving":
        return SpaceSaving(options.capacity)
    return LossyCounter(1 / options.capacity) if options.counter == "lossy" else ExactCounter()


def _gf(cluster: list[str], beside: Beside) -> dict[str, float]:
    """Equation 7."""
    gf: defaultdict[str, float] = defaultdict(float)
    for member in cluster:
        for word, count in beside[member].items():
            gf[word] += count / len(cluster)
    return gf
