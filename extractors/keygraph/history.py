"""How frequent each term usually is, and the stop words that follow from it by TFIG (equation 10).

TFIG(w) = log2(TF(w) / IG(w)). The paper does not define the information gain. Here it is what a use of the word
tells about which interval it is in: IG(w) = TF(w) × KL(P(interval | w) ‖ P(interval)). A word that is as common
in every interval tells nothing, however frequent it is, and so has a high TFIG.
"""

import math
from collections.abc import Mapping
from typing import Any

from saguru.models.counters import SpaceSaving

TERMS = 3000
FADE = 0.9  # per interval that has posts: "usual" is about the last ten, against two for the graph
STOP_TFIG = 5.0  # a thirty-second of a bit, as when a word's share of posts varies by a fifth
INTERVALS_TO_JUDGE = 6
POSTS_TO_JUDGE = 30  # Fewer are even only by chance.


class History:
    def __init__(self) -> None:
        self._terms = SpaceSaving(TERMS)
        self._log_shares: dict[str, float] = {}  # Σ count × log2(count / posts), over intervals
        self._posts = 0.0
        self.intervals = 0

    def share(self, term: str) -> float:
        """Of earlier posts, those with the term."""
        return self._terms.counts.get(term, 0) / self._posts if self._posts else 0.0

    def add(self, counts: Mapping[str, float], posts: int) -> None:
        self._terms.decay(FADE)
        self._terms.update(counts)
        self._posts = self._posts * FADE + posts
        earlier = self._log_shares
        self._log_shares = {term: earlier.get(term, 0) * FADE for term in self._terms.counts}
        for term in counts.keys() & self._log_shares.keys():
            self._log_shares[term] += counts[term] * math.log2(counts[term] / posts)
        self.intervals += 1

    def tfig(self, term: str) -> float:
        frequency = self._terms.counts[term]
        gain = self._log_shares[term] - frequency * math.log2(frequency / self._posts)
        return math.log2(frequency / gain) if gain > 0 else math.inf

    def stop_words(self) -> frozenset[str]:
        """They are still counted, so one that bursts is a word again in that same interval."""
        if self.intervals < INTERVALS_TO_JUDGE:
            return frozenset()
        frequent = (term for term, count in self._terms.counts.items() if count >= POSTS_TO_JUDGE)
        return frozenset(term for term in frequent if self.tfig(term) > STOP_TFIG)

    def state(self) -> list[Any]:
        return [self._terms.state(), self._log_shares, self._posts, self.intervals]

    def restore(self, state: list[Any]) -> None:
        terms, self._log_shares, self._posts, self.intervals = state
        self._terms.restore(terms)
