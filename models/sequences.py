"""Closed frequent subsequences, by Agrawal and Srikant's AprioriAll."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item", bound=Hashable)


def is_subsequence(short: Iterable[Item], long: Iterable[Item]) -> bool:
    """Whether the items occur in this order, with anything between them."""
    rest = iter(long)
    return all(item in rest for item in short)


def apriori_all(sequences: Sequence[Sequence[Item]], min_count: int) -> dict[tuple[Item, ...], frozenset[int]]:
    """Each subsequence of at least ``min_count`` sequences, the empty one included, with the numbers of those.

    Level by level: two frequent patterns that overlap in all but their ends are joined, and the result is counted.
    """
    if len(sequences) < min_count:
        return {}
    frequent: dict[tuple[Item, ...], frozenset[int]] = {(): frozenset(range(len(sequences)))}
    candidates: dict[tuple[Item, ...], frozenset[int]] = {
        (item,): frequent[()] for sequence in sequences for item in sequence
    }
    while candidates:
        counted = {
            pattern: frozenset(number for number in possible if is_subsequence(pattern, sequences[number]))
            for pattern, possible in candidates.items()
        }
        level = {pattern: support for pattern, support in counted.items() if len(support) >= min_count}
        frequent |= level
        by_start = defaultdict(list)
        for pattern in level:
            by_start[pattern[:-1]].append(pattern)
        candidates = {
            (*first, second[-1]): level[first] & level[second] for first in level for second in by_start[first[1:]]
        }
    return frequent


def closed_patterns(sequences: Sequence[Sequence[Item]], min_count: int) -> dict[tuple[Item, ...], frozenset[int]]:
    """The frequent subsequences to which no item can be added without losing support.

    >>> sorted("".join(pattern) for pattern in closed_patterns(["abc", "ac", "cb"], 2))
    ['ac', 'b', 'c']
    """
    frequent = apriori_all(sequences, min_count)
    absorbed = {
        shorter
        for pattern, support in frequent.items()
        for place in range(len(pattern))
        if frequent[shorter := pattern[:place] + pattern[place + 1 :]] == support
    }
    return {pattern: support for pattern, support in frequent.items() if pattern not in absorbed}
