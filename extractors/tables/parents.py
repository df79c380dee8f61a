"""The four parent rules: section 3.5 of the paper.

A label's parent is the label above it or the one to its left:

1. if those are the same, that one;
2. if one is the other's parent, or they share a parent, the higher;
3. or else the one that is closer by the containment of nodes;
4. or else the one above where the row number exceeds the column number, and the one to the left where it is less.

Applied as they stand, the rules make 2024 a child of the 2023 on its left. So we add one condition: a parent must
head the child's own column or row, with no other label between them. We also look past empty nodes, which finds the
parents that are not adjacent. ``paper_only`` drops both.
"""

from saguru.extractors.tables.nodes import Nodes
from saguru.extractors.tables.zone import Label, Spot, Zone


class Parents:
    def __init__(self, zone: Zone, nodes: Nodes, *, paper_only: bool = False) -> None:
        self._zone = zone
        self._nodes = nodes
        self._paper_only = paper_only
        self._parents: dict[Label, Label | None] = {}
        self._corners = {label: min(label.spots, key=self._reading_order) for label in zone.labels if label.spots}
        for label in sorted(self._corners, key=lambda label: self._reading_order(self._corners[label])):
            self._parents[label] = self._choose(label, self._corners[label])

    @staticmethod
    def _reading_order(spot: Spot) -> Spot:
        return spot[1], spot[0]

    def chain(self, lane: int) -> list[Label]:
        """The labels of a lane, outermost first."""
        at = self._zone.at
        spots = {at[spot]: spot for depth in reversed(range(len(self._zone.depths))) if (spot := (lane, depth)) in at}
        chain: list[Label] = []
        label = next(iter(spots), None)
        while label and label not in chain and len(chain) < 2 * len(self._zone.depths):
            chain.append(label)
            # A label that runs under several others has a parent in each lane.
            settled = self._paper_only or label not in spots or spots[label] == self._corners[label]
            label = self._parents.get(label) if settled else self._choose(label, spots[label])
        return chain[::-1]

    def _choose(self, label: Label, spot: Spot) -> Label | None:
        outer, side = self._neighbours(label, spot)
        if outer is None or side is None:  # The paper is silent here. The outermost labels are no one's children.
            return outer
        if outer is side:  # rule 1
            return outer
        outer_parent, side_parent = self._parents.get(outer), self._parents.get(side)
        if side_parent is outer:  # rule 2
            return outer
        if outer_parent is side:
            return side if self._paper_only else outer
        if self._paper_only and outer_parent is side_parent is not None:
            return outer_parent
        to_outer, to_side = (self._nodes.closeness(spot, self._corners[other]) for other in (outer, side))
        if to_outer != to_side:  # rule 3
            return outer if to_outer > to_side else side
        upper, left = (side, outer) if self._zone.is_stub else (outer, side)
        row, column = spot if self._zone.is_stub else spot[::-1]
        return upper if row > column else left if row < column else None  # rule 4

    def _neighbours(self, label: Label, spot: Spot) -> tuple[Label | None, Label | None]:
        at = self._zone.at
        lane, depth = spot
        side = at.get((lane - 1, depth))
        if self._paper_only:
            return at.get((lane, depth - 1)), side
        heads = [other for before in range(depth) if (other := at.get((lane, before))) and other is not label]
        if not heads:
            return None, None
        outer = heads[-1]
        return outer, side if side in heads or (side and self._parents.get(side) is outer) else None
