"""Marks the rows and columns that a sum must leave out, by their wording, their place in the tree and arithmetic."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from operator import add, sub

from saguru.extractors.tables import labels

TOTAL, SUBTOTAL, OF_WHICH, REFERENCE = "total", "subtotal", "of which", "reference"
_OF_THE_WHOLE = ("合", "総", "全", "計", "県計", "市計", "男女計", "年計", "total", "grand", "all", "overall")
_SCALE = 1000  # Sums are compared as whole thousandths.
_FOR_COMPARISON = re.compile(r"[(<\[【〈]?(?:参考(?![書])|前年(?!度?繰越)|前月|memo)")
ROUNDING = 0.02
MIN_SUM = 50  # Smaller numbers add up by chance.
Path = tuple[str, ...]
Figures = tuple[float | None, ...]  # a sample of a line's numbers, from the same places in every line


def mark_totals(paths: Sequence[Path], figures: Sequence[Figures], *, are_rows: bool) -> list[str | None]:
    children: dict[Path, dict[str, None]] = defaultdict(dict)
    for path in paths:
        for level, label in enumerate(path):
            children[path[:level]][label] = None
    summing = _summing_labels(children, set(paths))
    marks = [_by_wording(path, summing) for path in paths]
    _mark_parents(paths, figures, marks, are_rows)
    order = range(len(paths))
    exact = [[round(figure * _SCALE) if figure and abs(figure) < 1e15 else 0 for figure in line] for line in figures]
    for index, (one, other) in enumerate(pairwise(paths)):  # A county above its only town.
        if (
            one
            and other
            and one != other
            and other[-1].startswith(one[-1])
            and any(exact[index])
            and exact[index] == exact[index + 1]
        ):
            marks[index] = marks[index] or SUBTOTAL
    _mark_sums(order[::-1], exact, marks)
    _mark_sums(order, exact, marks)
    return marks


def _summing_labels(children: dict[Path, dict[str, None]], lines: set[Path]) -> set[Path]:
    """Totals by name. The children of one with figures of its own are its parts, unless its siblings have them too."""
    summing = set()
    for parent, siblings in children.items():
        totals = [label for label in siblings if labels.is_total(label)]
        if not totals or len(totals) == len(siblings) == 1:
            continue
        theirs = {c for label in siblings if not labels.is_total(label) for c in children.get((*parent, label), ())}
        for label in totals:
            own = children.get((*parent, label))
            is_group = bool(theirs) and (*parent, label) not in lines
            if not own or is_group or 2 * len(theirs.intersection(own)) >= len(own):
                summing.add((*parent, label))
    return summing


def _by_wording(path: Path, summing: set[Path]) -> str | None:
    for level, label in enumerate(path):
        if labels.is_of_which(label):
            return OF_WHICH
        if _FOR_COMPARISON.match(labels.tight(label)):
            return REFERENCE
        if path[: level + 1] in summing:
            return TOTAL if not level and labels.tight(label).startswith(_OF_THE_WHOLE) else SUBTOTAL
    return None


def _mark_parents(paths: Sequence[Path], figures: Sequence[Figures], marks: list[str | None], are_rows: bool) -> None:
    """A line with lines under it is their subtotal, unless they come to less: then they are some of its parts."""
    own = {path: index for index, path in enumerate(paths) if path}
    parts = defaultdict(list)
    for index, path in enumerate(paths):
        parent = next((own[path[:n]] for n in reversed(range(1, len(path))) if path[:n] in own), None)
        if parent is not None and marks[index] != OF_WHICH and (are_rows or not labels.is_rate(path[-1])):
            parts[parent].append(index)
    partial = set()
    for parent, members in parts.items():
        shares = _shares(figures[parent], [figures[m] for m in members if marks[m] is None or m in parts])
        adds_up = any(abs(share - 1) <= ROUNDING for share in shares)
        if (
            shares
            and not adds_up
            and all(0 <= share < 1 for share in shares)
            and not labels.is_total(paths[parent][-1])
        ):
            partial.add(paths[parent])
        elif are_rows or adds_up:
            is_whole = len(paths[parent]) == 1 and labels.is_total(paths[parent][0])
            marks[parent] = marks[parent] or (TOTAL if is_whole else SUBTOTAL)
    for index, path in enumerate(paths if partial else ()):
        if any(path[:n] in partial for n in range(1, len(path))) and (are_rows or not labels.is_rate(path[-1])):
            marks[index] = OF_WHICH


def _shares(whole: Figures, parts: list[Figures]) -> list[float]:
    return [
        sum(part[place] or 0 for part in parts) / figure
        for place, figure in enumerate(whole)
        if figure and any(part[place] is not None for part in parts)
    ]


def _mark_sums(order: range, exact: list[list[int]], marks: list[str | None]) -> None:
    """A line that is exactly the sum of the two or more before it, as 全国 or a city above its wards is."""
    running = (0,) * len(exact[0]) if exact else ()
    seen = {running: 0}  # each running sum, and how many lines had gone into it
    count = 0
    for index in order:
        own = exact[index]
        if marks[index] or not any(own):
            continue
        start = seen.get(tuple(map(sub, running, own)))
        if (
            start is not None
            and count - start > 1
            and len(set(own) - {0}) > 1
            and sum(map(abs, own)) >= MIN_SUM * _SCALE
        ):
            marks[index] = TOTAL if start == 0 and index == order[-1] else SUBTOTAL
            continue
        running = tuple(map(add, running, own))
        count += 1
        seen[running] = count
