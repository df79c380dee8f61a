"""Frequent items of a stream: exact counts, Lossy Counting and Space Saving (KeyGraph paper, section 2).

Each takes a block of items at a time, already counted, because Python counts and sorts a block many
times faster than it moves one item through a Stream-Summary. Given blocks of one item they are the
original algorithms, and with any blocks the originals' bounds hold: an item's true count lies between
``counts[item]`` and ``counts[item] + errors[item]``, and that of an item not held is at most ``floor``.
"""

import math
from collections.abc import Mapping
from typing import Any


class ExactCounter:
    """Holds every item."""

    def __init__(self) -> None:
        self.counts: dict[str, float] = {}  # what was seen of each item since it came in
        self.errors: dict[str, float] = {}  # how much may have been missed before that
        self.total = 0.0
        self.floor = 0.0

    def update(self, block: Mapping[str, float]) -> None:
        counts = self.counts
        known = {item: counts[item] + block[item] for item in block.keys() & counts.keys()}
        self.errors = dict.fromkeys(block, self.floor) | self.errors
        counts.update(block)
        counts.update(known)
        self.total += sum(block.values())
        self._prune()

    def decay(self, rate: float) -> None:
        """The paper's reduction, f = f × r."""
        self.counts = {item: count * rate for item, count in self.counts.items()}
        self.errors = {item: error * rate for item, error in self.errors.items()}
        self.total *= rate
        self.floor *= rate

    def top(self, number: int) -> list[str]:
        """By the count that is certain. Ties go by name, so the order of arrival does not show."""
        counts = self.counts
        least = min(sorted(counts.values())[-number:], default=0)
        ahead = sorted(item for item, count in counts.items() if count >= least)
        return sorted(ahead, key=counts.__getitem__, reverse=True)[:number]

    def state(self) -> dict[str, Any]:
        return {"counts": self.counts, "errors": self.errors, "total": self.total, "floor": self.floor}

    def restore(self, state: Mapping[str, Any]) -> None:
        self.counts, self.errors = dict(state["counts"]), dict(state["errors"])
        self.total, self.floor = state["total"], state["floor"]

    def _prune(self) -> None:
        """Nothing is forgotten."""

    def _keep(self, items: list[str]) -> None:
        self.counts = dict(zip(items, map(self.counts.__getitem__, items), strict=True))
        self.errors = dict(zip(items, map(self.errors.__getitem__, items), strict=True))


class LossyCounter(ExactCounter):
    """Lossy Counting (Manku and Motwani, 2002): no count is short by more than ``epsilon`` of the total."""

    def __init__(self, epsilon: float) -> None:
        super().__init__()
        self.epsilon = epsilon

    def _prune(self) -> None:
        bucket = math.floor(self.total * self.epsilon)
        if bucket > self.floor:
            self.floor = bucket
            errors = self.errors
            self._keep([item for item, count in self.counts.items() if count + errors[item] > bucket])


class SpaceSaving(ExactCounter):
    """Space Saving (Metwally, Agrawal and El Abbadi, 2005): at most ``capacity`` items.

    A new item takes the least count held as its error, and the items with the least count plus error leave.

    >>> counter = SpaceSaving(2)
    >>> for item in "xxyz":
    ...     counter.update({item: 1})
    >>> counter.counts, counter.errors
    ({'x': 2, 'z': 1}, {'x': 0.0, 'z': 1.0})
    """

    def __init__(self, capacity: int) -> None:
        super().__init__()
        self.capacity = capacity

    def update(self, block: Mapping[str, float]) -> None:
        if len(block) > self.capacity:  # New items all get one error, so only the block's commonest can stay.
            able = sorted(block, key=block.__getitem__, reverse=True)[: self.capacity]
            able += filter(block.__contains__, self.counts)
            whole, block = block, dict(zip(able, map(block.__getitem__, able), strict=True))
            self.total += sum(whole.values()) - sum(block.values())
        super().update(block)

    def _prune(self) -> None:
        if len(self.counts) >= self.capacity:
            errors = self.errors
            highest = {item: count + errors[item] for item, count in self.counts.items()}
            kept = sorted(highest, key=highest.__getitem__, reverse=True)[: self.capacity]
            self.floor = highest[kept[-1]]
            self._keep(kept)
