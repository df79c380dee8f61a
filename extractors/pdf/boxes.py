"""The rectangles into which rules divide a table."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from saguru.extractors.pdf.shapes import SNAP, Area, Phrase, Rule, Rules, clusters
from saguru.extractors.pdf.text import TextLine, is_figure, lines_of, phrases_of

DOUBLE_RULE = 4.5  # Nothing is written between rules as close as this.


@dataclass(eq=False)
class RuledBox:
    area: Area
    words: list[Phrase] = field(default_factory=list)  # in the order of drawing
    lines: list[TextLine] = field(default_factory=list)  # of phrases


class Edges:
    """The positions of a table's rules in one direction, with its two ends."""

    def __init__(self, rules: list[Rule], low: float, high: float) -> None:
        self.at = [low]
        self._rules: defaultdict[float, list[Rule]] = defaultdict(list)
        for rule in sorted(rules):
            if rule.at - self.at[-1] > DOUBLE_RULE and self.at[-1] < high:
                self.at.append(high if high - rule.at <= DOUBLE_RULE else rule.at)
            self._rules[self.at[-1]].append(rule)
        self.at += [high] * (self.at[-1] < high or len(self.at) == 1)

    def is_ruled(self, at: float, point: float) -> bool:
        return any(rule.start <= point <= rule.end for rule in self._rules.get(at, ()))

    def rules_at(self, at: float) -> list[Rule]:
        return self._rules.get(at, [])

    def between(self, low: float, high: float) -> list[Rule]:
        edges = self.at[bisect_right(self.at, low) : bisect_left(self.at, high)]
        return [rule for at in edges for rule in self.rules_at(at)]


def slot(edges: list[float], at: float) -> int:
    """Which of the spaces between edges a position is in."""
    return min(max(bisect_right(edges, at) - 1, 0), len(edges) - 2)


def slots(edges: list[float], low: float, high: float) -> range:
    return range(slot(edges, low), max(min(bisect_left(edges, high), len(edges) - 1), slot(edges, low) + 1))


def edges_of(rules: Rules, area: Area) -> tuple[Edges, Edges]:
    """Where several rules start down from one height, a row starts, though no rule may run across there."""
    snapped = clusters((rule.start for rule in rules.down), SNAP)
    starts = Counter(snapped[rule.start] for rule in rules.down)
    ruled = [area.top, *(rule.at for rule in rules.across)]
    free = (y for y, count in starts.items() if count > 1 and all(abs(y - at) > DOUBLE_RULE for at in ruled))
    unruled = [Rule(y, area.left, area.left) for y in free if y > area.top]
    return Edges(rules.down, area.left, area.right), Edges(rules.across + unruled, area.top, area.bottom)


def boxes_of(words: list[Phrase], xs: Edges, ys: Edges) -> list[RuledBox]:
    """An L-shaped enclosure gives two, which no rule parts."""
    boxes: list[RuledBox] = []
    owners: list[list[RuledBox]] = []
    above: dict[tuple[int, int], RuledBox] = {}
    bends: list[tuple[RuledBox, RuledBox]] = []  # the two arms of an L, the upper first
    for top, bottom in pairwise(ys.at):
        walls = [place for place, x in enumerate(xs.at[1:-1], 1) if xs.is_ruled(x, (top + bottom) / 2)]
        here = {}
        for first, stop in pairwise([0, *walls, len(xs.at) - 1]):
            box = above.get((first, stop))
            left, right = xs.at[first], xs.at[stop]
            is_open = not any(min(rule.end, right) - max(rule.start, left) > DOUBLE_RULE for rule in ys.rules_at(top))
            if box and is_open:
                box.area = box.area._replace(bottom=bottom)
            else:
                boxes.append(box := RuledBox(Area(left, top, right, bottom)))
                if is_open and owners and (upper := owners[-1][first]).area.left == left and upper.area.right > right:
                    bends.append((upper, box))
            here[first, stop] = box
        owners.append([box for (first, stop), box in here.items() for _ in range(first, stop)])
        above = here
    for word in words:
        owners[slot(ys.at, word.y)][slot(xs.at, word.x)].words.append(word)
    for upper, lower in bends:  # A caption heads the columns under the upper arm, wherever in the L it is written.
        is_thin = lower.words and upper.area.bottom - upper.area.top < lower.words[0].size
        goes_on = (
            upper.words and all(word.right < lower.area.right for word in upper.words) and upper.area.left > xs.at[0]
        )
        if (goes_on and not any(is_figure(word.text) for word in lower.words)) or (is_thin and not upper.words):
            upper.words, lower.words = upper.words + lower.words, []
    for box in boxes:
        box.lines = list(filter(None, map(phrases_of, lines_of(box.words))))
    return boxes
