"""Yamaguchi and Aono's method as published, which ``method=paper`` runs on a table's header and on its stub.

Attributes are the cells with a noun (section 3.4). Borders enclose nodes (3.1 to 3.3, in ``nodes``). Within a node,
each attribute is copied right and down (3.5). An attribute's parent is then the one above it or the one to its left:

1. if those are the same, that one;
2. if one is the other's parent, or they share a parent, the higher;
3. or else the one that is closer by the containment of nodes;
4. or else the one above where the row number exceeds the column number, and the one to the left where it is less.

The default path keeps the nodes and the copying, but not these rules, which can make 2024 a child of the 2023 on its
left. There a label's parent is simply the nearest outer label in its own row or column.
"""

from saguru.extractors.tables.labels import is_attribute
from saguru.extractors.tables.nodes import Nodes
from saguru.extractors.tables.sharing import labels_in, transcribe
from saguru.extractors.tables.zone import Label, Spot, Zone


def chains_of(zone: Zone) -> list[list[Label]]:
    """The labels of each lane, outermost first."""
    for label in zone.labels:
        if not is_attribute(label.text):
            zone.remove(label)
    nodes = Nodes(zone)
    for node in filter(nodes.is_enclosed, nodes.nodes):
        inside = labels_in(zone, node)
        if len(inside) == 1:
            zone.fill(inside[0], node)
        else:
            transcribe(zone, set(node), inside)
    parents = _Parents(zone, nodes)
    return [parents.chain(lane) for lane in range(len(zone.lanes))]


class _Parents:
    def __init__(self, zone: Zone, nodes: Nodes) -> None:
        self._zone = zone
        self._nodes = nodes
        self._parents: dict[Label, Label | None] = {}
        self._corners = {label: min(label.spots, key=_reading_order) for label in zone.labels if label.spots}
        for label in sorted(self._corners, key=lambda label: _reading_order(self._corners[label])):
            self._parents[label] = self._choose(self._corners[label])

    def chain(self, lane: int) -> list[Label]:
        chain: list[Label] = []
        label = self._zone.outer(lane, len(self._zone.depths))
        while label and label not in chain and len(chain) < 2 * len(self._zone.depths):
            chain.append(label)
            label = self._parents.get(label)
        return chain[::-1]

    def _choose(self, spot: Spot) -> Label | None:
        lane, depth = spot
        outer, side = self._zone.at.get((lane, depth - 1)), self._zone.at.get((lane - 1, depth))
        if outer is None or side is None:  # The paper is silent here. The outermost labels are no one's children.
            return outer
        if outer is side:  # rule 1
            return outer
        outer_parent, side_parent = self._parents.get(outer), self._parents.get(side)
        if side_parent is outer:  # rule 2
            return outer
        if outer_parent is side:
            return side
        if outer_parent is side_parent is not None:
            return outer_parent
        to_outer, to_side = (self._nodes.closeness(spot, self._corners[other]) for other in (outer, side))
        if to_outer != to_side:  # rule 3
            return outer if to_outer > to_side else side
        upper, left = (side, outer) if self._zone.is_stub else (outer, side)
        row, column = spot if self._zone.is_stub else spot[::-1]
        return upper if row > column else left if row < column else None  # rule 4


def _reading_order(spot: Spot) -> Spot:
    return spot[1], spot[0]
