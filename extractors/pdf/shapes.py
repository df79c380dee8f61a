"""What is printed on a page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

SNAP = 2.0  # Rules that are closer than this are one, or touch.
DASH_GAP = 3.0
MIN_RULE = 5.0


class Area(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def size(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    def holds(self, text: "Phrase") -> bool:
        return self.left <= text.x <= self.right and self.top <= text.y <= self.bottom


@dataclass(slots=True, eq=False)
class Phrase:
    """A word, or a phrase of several."""

    text: str
    left: float
    right: float
    y: float  # of its middle
    size: float
    bold: bool = False
    is_sideways: bool = False
    words: tuple["Phrase", ...] = ()  # of a phrase

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2


class Rule(NamedTuple):
    """A horizontal line at some y, or a vertical one at some x."""

    at: float
    start: float
    end: float


class Rules(NamedTuple):
    across: list[Rule]
    down: list[Rule]

    def area(self) -> Area:
        xs = [rule.at for rule in self.down] + [x for rule in self.across for x in rule[1:]]
        ys = [rule.at for rule in self.across] + [y for rule in self.down for y in rule[1:]]
        return Area(min(xs), min(ys), max(xs), max(ys))


def area_of(texts: Sequence[Phrase]) -> Area:
    return Area(
        min(text.left for text in texts),
        min(text.y - text.size / 2 for text in texts),
        max(text.right for text in texts),
        max(text.y + text.size / 2 for text in texts),
    )


def clusters(values: Iterable[float], tolerance: float) -> dict[float, float]:
    """For each value, the least of those that it is close to.

    >>> clusters([1, 9, 2], 2)
    {1: 1, 2: 1, 9: 9}
    """
    found: dict[float, float] = {}
    first = None
    for value in sorted(values):
        first = value if first is None or value - first > tolerance else first
        found[value] = first
    return found


def joined_rules(pieces: list[Rule]) -> list[Rule]:
    """Whole lines from the dashes, dots and cell sides that they were drawn as, in order of position."""
    snapped = clusters({piece.at for piece in pieces}, SNAP)
    rules: list[Rule] = []
    for at, start, end in sorted((snapped[at], start, end) for at, start, end in pieces):
        if rules and rules[-1].at == at and start - rules[-1].end <= DASH_GAP:
            rules[-1] = Rule(at, rules[-1].start, max(rules[-1].end, end))
        else:
            rules.append(Rule(at, start, end))
    return [rule for rule in rules if rule.end - rule.start >= MIN_RULE]
