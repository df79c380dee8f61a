"""Which posts have been counted, so that a source that starts again from the top gives only what is new.

The posts of the last two intervals are known one by one, in eight bytes each. Of older intervals only the number is.
"""

import math
import sys
import zlib
from array import array
from base64 import b64decode, b64encode
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

REMEMBERED_INTERVALS = 2000


def mark(time: float, checksum: int) -> int:
    return round(time * 1000) % 2**32 << 32 | checksum


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())


class Marks:
    """A multiset from which each mark can be taken once."""

    def __init__(self, marks: Iterable[int]) -> None:
        self._marks = array("Q", sorted(marks))
        self._taken: array[int] = array("I", bytes(4 * len(self._marks)))  # at the first of each run of equal marks
        self.left = len(self._marks)

    def take(self, time: float, text: str) -> bool:
        wanted = mark(time, checksum(text))
        first = bisect_left(self._marks, wanted)
        place = first + self._taken[first] if first < len(self._marks) else first
        if place == len(self._marks) or self._marks[place] != wanted:
            return False
        self._taken[first] += 1
        self.left -= 1
        return True


class Comparison(NamedTuple):
    has_all: bool  # The source still holds what was counted.
    first_grown: float | None  # the start of the first interval that has more posts now


class Tally:
    def __init__(self) -> None:
        self.horizon = -math.inf  # From this time on, every counted post has its mark.
        self._starts = [-math.inf]
        self._sizes = [0]
        self._marks = [array("Q"), array("Q")]  # of the interval before, and of the open one

    @classmethod
    def of_totals(cls, total: int, open_from: float, in_open: int, latest: float, checksums: list[int]) -> Self:
        """From a checkpoint of format 1, which knew only the posts of its last moment."""
        tally = cls()
        if total:
            tally.horizon, tally._starts, tally._sizes = latest, [-math.inf, open_from], [total - in_open, in_open]
            tally._marks[1].extend(mark(latest, one) for one in checksums)
        return tally

    def open(self, start: float) -> None:
        self.horizon = max(self.horizon, self._starts[-1])
        self._starts.append(start)
        self._sizes.append(0)
        self._marks = [self._marks[1], array("Q")]
        if len(self._starts) > REMEMBERED_INTERVALS:
            del self._starts[1]
            self._sizes[:2] = [sum(self._sizes[:2])]

    def add(self, time: float, text: str) -> None:
        self._sizes[bisect_right(self._starts, time) - 1] += 1
        self._marks[1].append(mark(time, checksum(text)))

    def marks(self) -> Marks:
        return Marks(self._marks[0] + self._marks[1])

    def compare(self, posts: Iterable[tuple[float, str]]) -> Comparison:
        """With a source's posts up to the latest that was counted."""
        marks, sizes = self.marks(), [0] * len(self._sizes)
        for time, text in posts:
            sizes[bisect_right(self._starts, time) - 1] += 1
            marks.take(time, text)
        spans = list(zip(self._starts, sizes, self._sizes, strict=True))
        has_all = not marks.left and all(now >= before for _, now, before in spans)
        return Comparison(has_all, next((start for start, now, before in spans if now > before), None))

    def state(self) -> list[Any]:
        packed = [b64encode(_little_endian(marks[:])).decode() for marks in self._marks]
        return [self.horizon, self._starts, self._sizes, packed]

    def restore(self, state: list[Any]) -> None:
        self.horizon, self._starts, self._sizes, packed = state
        self._marks = [_little_endian(array("Q", b64decode(one))) for one in packed]


def _little_endian(marks: "array[int]") -> "array[int]":
    if sys.byteorder == "big":
        marks.byteswap()
    return marks
