"""A table's header or stub, turned so that both read the same way.

A *lane* is a column of the header or a row of the stub. *Depth* runs from the outermost labels towards the data.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from typing import Any

from saguru.extractors.tables.grid import CellPlace, CellRange, Sheet
from saguru.extractors.tables.labels import bare_unit

Spot = tuple[int, int]  # lane and depth
MAX_SKIPPED_LINES = 4


@dataclass(eq=False, slots=True)
class Label:
    """A text in a zone: a cell's at first, and later that of all the cells that it was split over."""

    text: str
    place: CellPlace
    lane: int
    depth: int
    last_lane: int
    last_depth: int
    indent: int = 0  # in half-width spaces
    bold: bool = False
    unit: str | None = None
    as_unit: str | None = None  # if it is itself a unit
    code: str | None = None
    twin: str | None = None  # its Western year, where that has a cell of its own
    spots: list[Spot] = field(default_factory=list)  # all that it governs

    @property
    def is_wide(self) -> bool:
        return self.last_lane > self.lane


Chain = list[Label]  # a lane's labels, outermost first


_FIELDS = attrgetter(*Label.__slots__)  # dataclasses.replace takes five times as long.


def copied(chains: list[Chain]) -> list[Chain]:
    """A label that several lanes share is still shared."""
    copies = {label: Label(*_FIELDS(label)) for label in {label for chain in chains for label in chain}}
    return [[copies[label] for label in chain] for chain in chains]


class Zone:
    def __init__(self, sheet: Sheet, lanes: Sequence[int], depths: Sequence[int], *, is_stub: bool) -> None:
        self.sheet = sheet
        self.lanes = lanes
        self.depths = depths
        self.is_stub = is_stub
        self.labels: list[Label] = []
        self.at: dict[Spot, Label] = {}
        self.merged_depths: set[int] = set()
        # The style of the line before a spot, towards the previous lane and towards the outside.
        self.beside: dict[Spot, int] = {}
        self.outside: dict[Spot, int] = {}
        if sheet.styles and lanes:
            self._read_lines()

    @cached_property
    def has_inner_lines(self) -> bool:
        return any(depth for _, depth in self.outside)

    def place(self, spot: Spot) -> CellPlace:
        lane, depth = self.lanes[spot[0]], self.depths[spot[1]]
        return (lane, depth) if self.is_stub else (depth, lane)

    def spots(self) -> Iterator[Spot]:
        return ((lane, depth) for lane in range(len(self.lanes)) for depth in range(len(self.depths)))

    def add(self, text: str, spot: Spot, box: CellRange) -> Label:
        """Puts a label on every spot of its box, and takes away the lines that the box hides."""
        lane_end, depth_end = (box.bottom, box.right) if self.is_stub else (box.right, box.bottom)
        last_lane = max(bisect_right(self.lanes, lane_end) - 1, spot[0])
        last_depth = max(bisect_left(self.depths, depth_end + 1) - 1, spot[1])
        label = Label(text, self.place(spot), *spot, last_lane, last_depth, as_unit=bare_unit(text))
        for lane in range(label.lane, last_lane + 1):
            if (lane, label.depth) in self.at:
                label.last_lane = max(lane - 1, label.lane)
                break
            for depth in range(label.depth, last_depth + 1):
                self.at[lane, depth] = label
                label.spots.append((lane, depth))
                if lane > label.lane:
                    self.beside.pop((lane, depth), None)
                if depth > label.depth:
                    self.outside.pop((lane, depth), None)
        self.labels.append(label)
        if label.is_wide:
            self.merged_depths.add(label.depth)
        return label

    def give(self, label: Label, spot: Spot) -> None:
        self.at[spot] = label
        label.spots.append(spot)

    def fill(self, label: Label, spots: Iterable[Spot]) -> None:
        for spot in spots:
            if spot not in self.at:
                self.give(label, spot)

    def remove(self, label: Label) -> None:
        for spot in label.spots:
            self.at.pop(spot, None)
        label.spots = []

    def inner(self, lane: int, depth: int) -> Label | None:
        """The next label towards the data."""
        own = self.at.get((lane, depth))
        for further in range(depth + 1, len(self.depths)):
            if (label := self.at.get((lane, further))) and label is not own:
                return label
        return None

    def outer(self, lane: int, depth: int) -> Label | None:
        """The nearest label further out than a depth."""
        return next(filter(None, (self.at.get((lane, before)) for before in reversed(range(depth)))), None)

    def _read_lines(self) -> None:
        # Positions in a Style of the sides that face the lane before, the lane after, outwards and inwards.
        before, after, outwards, inwards = (2, 3, 0, 1) if self.is_stub else (0, 1, 2, 3)
        style: Any = self.sheet.style if self.is_stub else lambda lane, depth: self.sheet.style(depth, lane)
        for lane, (previous, number) in enumerate(pairwise([self.lanes[0] - 1, *self.lanes])):
            skipped = range(max(previous + 1, number - MAX_SKIPPED_LINES), number)
            for depth, level in enumerate(self.depths):
                own = style(number, level)
                line = own[before] or style(previous, level)[after]
                for between in skipped:
                    line = line or style(between, level)[before] or style(between, level)[after]
                if line:
                    self.beside[lane, depth] = line
                if line := own[outwards] or style(number, level - 1)[inwards]:
                    self.outside[lane, depth] = line
