"""Keywords grouped into topics, each with a lasting id and a post that shows what it is about.

The paper's clusters hold only foundation words and never split, so an event whose words are not yet among the
most frequent has none. Topics group the keywords instead, by the posts of this interval alone.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

from saguru.extractors.keygraph.findings import Edge, Topic
from saguru.extractors.keygraph.graph import Pair

Sample = Sequence[str]  # of an interval's posts
Holders = Mapping[str, set[int]]  # each word's posts, by their places in the sample

LEAST_CLOSENESS = 0.1  # mean cosine between two groups' words
LEAST_LIFT = 1.5  # times as many shared posts as chance would give
REMEMBERED_INTERVALS = 3
LEAST_OVERLAP = 1 / 3  # of a topic's weight, to go on under an earlier id
READABLE_CHARACTERS = 60


class TopicTracker:
    def __init__(self) -> None:
        self._recent: list[tuple[int, list[str], int]] = []  # id, words, and intervals since it was last seen
        self._last_id = 0

    def find(self, scores: Mapping[str, float], holders: Holders, sample: Sample) -> tuple[list[Topic], list[Edge]]:
        """``scores`` are the keywords', best first. So are the topics."""
        closeness = _closeness({word: holders[word] for word in scores}, len(sample))
        groups = _groups(list(scores), closeness)
        inherited = self._inherit(groups, scores)
        topics = []
        for place, words in enumerate(groups):
            self._last_id += place not in inherited
            post = _representative({word: holders[word] for word in words}, scores, sample)
            number = inherited.get(place, self._last_id)
            topics.append(Topic(id=number, words=tuple(words), new=place not in inherited, post=post))
        absent = [(n, words, age + 1) for n, words, age in self._recent if n not in inherited.values()]
        self._recent = [(topic.id, list(topic.words), 0) for topic in topics]
        self._recent += [entry for entry in absent if entry[2] < REMEMBERED_INTERVALS]
        pairs = (pair for words in groups for pair in _spanning(words, closeness))
        return topics, [Edge(source=a, target=b, weight=len(holders[a] & holders[b]), kind="topic") for a, b in pairs]

    def _inherit(self, groups: list[list[str]], scores: Mapping[str, float]) -> dict[int, int]:
        """Each earlier id goes to the group that has most of its words, by score."""
        claims = []
        for place, words in enumerate(groups):
            least = LEAST_OVERLAP * sum(scores[word] for word in words)
            for number, earlier, age in self._recent:
                shared = sum(scores[word] for word in words if word in earlier)
                if shared >= least or words[0] == earlier[0]:
                    claims.append((age, -shared, number, place))
        inherited: dict[int, int] = {}
        for _, _, number, place in sorted(claims):
            if place not in inherited and number not in inherited.values():
                inherited[place] = number
        return inherited

    def state(self) -> list[Any]:
        return [self._recent, self._last_id]

    def restore(self, state: list[Any]) -> None:
        self._recent, self._last_id = state


def _closeness(holders: Holders, posts: int) -> dict[Pair, float]:
    closeness = {}
    for (a, with_a), (b, with_b) in combinations(holders.items(), 2):
        shared, product = len(with_a & with_b), len(with_a) * len(with_b)
        always = shared == min(len(with_a), len(with_b)) > 0  # A word in most posts has no lift with any.
        if always or (shared > 1 and shared * posts >= LEAST_LIFT * product):
            closeness[a, b] = closeness[b, a] = shared / math.sqrt(product)
    return closeness


def _groups(words: list[str], closeness: Mapping[Pair, float]) -> list[list[str]]:
    """Average linkage. A group goes by its first word."""
    groups = {word: [word] for word in words}
    sums = {pair: closeness[pair] for pair in combinations(words, 2) if pair in closeness}
    while sums:
        means = {(a, b): total / (len(groups[a]) * len(groups[b])) for (a, b), total in sums.items()}
        kept, joined = max(means, key=means.__getitem__)
        if means[kept, joined] < LEAST_CLOSENESS:
            break
        groups[kept] += groups.pop(joined)
        for pair in [pair for pair in sums if joined in pair]:
            total, other = sums.pop(pair), pair[pair[0] == joined]
            if other != kept:
                a, b = sorted((kept, other), key=words.index)
                sums[a, b] = sums.get((a, b), 0) + total
    return [sorted(group, key=words.index) for group in groups.values()]


def _spanning(words: list[str], closeness: Mapping[Pair, float]) -> list[Pair]:
    """The closest pairs that hold a group together."""
    reached, pairs = words[:1], []
    while options := [(a, b) for a in reached for b in words if b not in reached and (a, b) in closeness]:
        pairs.append(max(options, key=closeness.__getitem__))
        reached.append(pairs[-1][1])
    return pairs


def _representative(holders: Holders, scores: Mapping[str, float], sample: Sample) -> str | None:
    """The post with most of the topic, and nearest to a length that reads at a glance."""
    covered: dict[int, float] = {}
    for word, numbers in holders.items():
        for number in numbers:
            covered[number] = covered.get(number, 0) + scores[word]

    def merit(number: int) -> tuple[float, int, int]:
        length = len(sample[number])
        return covered[number] / max(1, length / (2 * READABLE_CHARACTERS)), -abs(length - READABLE_CHARACTERS), -number

    return " ".join(sample[max(covered, key=merit)].split()) if covered else None
