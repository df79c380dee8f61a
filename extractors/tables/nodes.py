"""Nodes from enclosing borders: sections 3.1 to 3.3 of Yamaguchi and Aono, 「表の属性間の階層関係抽出」.

A node is a set of cells that lines enclose, of any shape. Line styles are ranked by how many cells they enclose,
and cutting the zone by each in turn gives nodes within nodes.

The paper finds an enclosure by walking along its wall. Flooding it from inside gives the same cells, L-shapes
included, in linear time. We also let the zone's edge stand in for a missing outer line, which is what reads tables
with open sides; ``is_enclosed`` is the paper's stricter test.
"""

from collections.abc import Collection
from functools import cached_property

from saguru.extractors.tables.zone import Spot, Zone


class Nodes:
    def __init__(self, zone: Zone) -> None:
        self._zone = zone

    @cached_property
    def priority(self) -> list[int]:
        """Section 3.2: the styles whose enclosures hold more cells come first, and then the lower number."""
        styles = {*self._zone.beside.values(), *self._zone.outside.values()}
        # The fewer the enclosures that a style cuts the zone into, the more cells each holds.
        return sorted(styles, key=lambda style: (len(self._flood({style})), style))

    @cached_property
    def nodes(self) -> list[list[Spot]]:
        """The smallest nodes: those that all the styles together make."""
        return self._flood(None)

    @cached_property
    def _levels(self) -> list[dict[Spot, int]]:
        """Section 3.3: each spot's node once the first style has cut the zone, then the first two, and so on."""
        cuts = (self._flood(self.priority[:count]) for count in range(1, len(self.priority) + 1))
        return [{spot: number for number, node in enumerate(nodes) for spot in node} for nodes in cuts]

    def closeness(self, one: Spot, other: Spot) -> int:
        """How many nodes contain both."""
        return sum(level[one] == level[other] for level in self._levels)

    def is_enclosed(self, node: list[Spot]) -> bool:
        """Whether the sheet has a line wherever the node meets the zone's outer and side edges."""
        beside, outside = self._zone.beside, self._zone.outside
        return all((lane or (lane, depth) in beside) and (depth or (lane, depth) in outside) for lane, depth in node)

    def _flood(self, styles: Collection[int] | None) -> list[list[Spot]]:
        zone = self._zone
        beside = zone.beside if styles is None else {spot for spot, line in zone.beside.items() if line in styles}
        outside = zone.outside if styles is None else {spot for spot, line in zone.outside.items() if line in styles}
        unseen = set(zone.spots())
        nodes = []
        for start in zone.spots():
            if start not in unseen:
                continue
            unseen.remove(start)
            node = [start]
            for spot in node:
                lane, depth = spot
                after, inside = (lane + 1, depth), (lane, depth + 1)
                for neighbour, is_walled in (
                    (after, after in beside),
                    (inside, inside in outside),
                    ((lane - 1, depth), spot in beside),
                    ((lane, depth - 1), spot in outside),
                ):
                    if not is_walled and neighbour in unseen:
                        unseen.remove(neighbour)
                        node.append(neighbour)
            nodes.append(node)
        return nodes
