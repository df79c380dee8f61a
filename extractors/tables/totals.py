"""Marks the rows and columns that a sum must leave out, by their wording, their place in the tree and arithmetic."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from operator import add, itemgetter, le, sub

from saguru.extractors.tables import labels

TOTAL, SUBTOTAL, OF_WHICH, REFERENCE = "total", "subtotal", "of which", "reference"
_OF_THE_WHOLE = ("合", "総", "全", "計", "県計", "市計", "男女計", "年計", "total", "grand", "all", "overall")
_CHANGE = re.compile("増減|増加|減少|差$|差[引額]|超過|change|difference|increase")
_FOR_COMPARISON = re.compile(r"[(<\[【〈]?(?:参考(?![書])|前年(?!度?繰越)|前月|memo)")
# Chosen on real sheets: how far parts may be off a parent that the sheet shows, and off one that only they show.
ROUNDING, SLIP = 0.02, 0.002
MIN_SUM = 50  # Smaller numbers add up by chance.
LabelPath = tuple[str, ...]
Figures = tuple[float | None, ...]  # a sample of a line's numbers, from the same places in every line
Amounts = tuple[float, ...]  # the same, with 0 for none


def mark_totals(paths: Sequence[LabelPath], figures: Sequence[Figures], *, are_rows: bool) -> list[str | None]:
    children: dict[LabelPath, dict[str, None]] = defaultdict(dict)
    for path in paths:
        for level, label in enumerate(path):
            children[path[:level]][label] = None
    summing = _summing_labels(children, set(paths))
    marks = [_by_wording(path, summing) for path in paths]
    _mark_parents(paths, figures, marks, are_rows)
    for index, (one, other) in enumerate(pairwise(paths)):  # A county above its only town.
        is_named_after = one and other and one != other and other[-1].startswith(one[-1])
        if is_named_after and any(figures[index]) and figures[index] == figures[index + 1]:
            marks[index] = marks[index] or SUBTOTAL
    amounts = [tuple(figure if figure and abs(figure) < 1e15 else 0 for figure in line) for line in figures]
    for series in _series(paths):
        _mark_sums(series[::-1], amounts, marks)
        _mark_sums(series, amounts, marks)
    _mark_short_lists(paths, amounts, marks)
    _mark_further_breakdowns(amounts, marks)
    return marks


def _series(paths: Sequence[LabelPath]) -> list[list[int]]:
    """The lines that could add up: levels apart from changes, and then those of each label that keeps coming round."""
    kinds: dict[bool | str, list[int]] = defaultdict(list)
    for index, path in enumerate(paths):
        kinds[bool(path and _CHANGE.search(labels.tight(path[-1])))].append(index)
    if 3 * len({path[-1] for path in paths if path}) <= sum(len(path) > 1 for path in paths):
        for index, path in enumerate(paths):
            kinds[path[-1] if path else ""].append(index)
    return list(kinds.values())


def _summing_labels(children: dict[LabelPath, dict[str, None]], lines: set[LabelPath]) -> set[LabelPath]:
    """Totals by name. The children of one with figures of its own are its parts, unless its siblings have them too."""
    summing = set()
    for parent, siblings in children.items():
        ends = (next(iter(siblings)), next(reversed(siblings)))  # All wheat, between other crops, is one of them.
        totals = [name for name in siblings if labels.is_total(name) and (name in ends or name[:4].lower() != "all ")]
        if not totals or len(totals) == len(siblings) == 1:
            continue
        theirs = {c for label in siblings if not labels.is_total(label) for c in children.get((*parent, label), ())}
        for label in totals:
            own = children.get((*parent, label))
            is_group = bool(theirs) and (*parent, label) not in lines
            if not own or is_group or 2 * len(theirs.intersection(own)) >= len(own):
                summing.add((*parent, label))
    return summing


def _by_wording(path: LabelPath, summing: set[LabelPath]) -> str | None:
    for level, label in enumerate(path):
        if labels.is_of_which(label):
            return OF_WHICH
        if _FOR_COMPARISON.match(labels.tight(label)):
            return REFERENCE
        if path[: level + 1] in summing:
            return TOTAL if not level and labels.tight(label).startswith(_OF_THE_WHOLE) else SUBTOTAL
    return None


def _mark_parents(
    paths: Sequence[LabelPath], figures: Sequence[Figures], marks: list[str | None], are_rows: bool
) -> None:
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


def _mark_sums(order: list[int], amounts: list[Amounts], marks: list[str | None]) -> None:
    """A line that is the sum of the two or more before it, as 全国 or a city above its wards is."""
    running = [(0.0,) * len(amounts[0])]  # of the lines that are no sums
    place_of = {running[0]: 0}
    for index in order:
        own = amounts[index]
        if marks[index] or not any(own):
            continue
        start = None
        if len(running) > 2 and len(set(own) - {0}) > 1 and sum(map(abs, own)) >= MIN_SUM:
            start = place_of.get(tuple(map(sub, running[-1], own)))
            start = _rounded_start(running, own) if start is None else start
        if start is not None and len(running) - start > 2:
            marks[index] = TOTAL if start == 0 and index == order[-1] and len(order) == len(marks) else SUBTOTAL
        else:
            running.append(tuple(map(add, running[-1], own)))
            place_of[running[-1]] = len(running) - 1


def _rounded_start(running: list[Amounts], own: Amounts) -> int | None:
    """Where the parts begin, if each may have been rounded. That takes a match in three figures."""
    largest = max(own)
    lead = own.index(largest)
    wanted = running[-1][lead] - largest
    after = bisect_left(running, wanted, 0, len(running) - 1, key=itemgetter(lead))
    for start in (after - 1, after) if after else (0,):
        is_near = abs(running[start][lead] - wanted) <= SLIP * largest and len(set(own) - {0}) > 2
        if is_near and _agree(own, map(sub, running[-1], running[start]), len(running) - 1 - start):
            return start
    return None


def _agree(whole: Amounts, sums: Iterable[float], parts: int) -> bool:
    """Within half a unit for each part, which must also be little beside the whole."""
    return all(abs(a - b) <= min(parts / 2, SLIP * abs(a)) + 1e-6 for a, b in zip(whole, sums, strict=True))


def _mark_short_lists(paths: Sequence[LabelPath], amounts: list[Amounts], marks: list[str | None]) -> None:
    """Where アジア計 and its like make up the total, one with only some countries under it is itself a part."""
    if marks.count(TOTAL) != 1 or marks[0] != TOTAL:
        return
    heads = [n for n, path in enumerate(paths) if marks[n] == SUBTOTAL and path and labels.is_total(path[-1])]
    for stop in (len(paths), len(paths) - 1) if heads else ():  # A last line, such as その他, may be under none.
        outside = [n for n in (*range(1, heads[0]), *range(stop, len(paths))) if not marks[n]]
        if _agree(amounts[0], _summed(amounts, heads + outside), len(heads + outside)):
            for head, following in pairwise([*heads, stop]):
                listed = [n for n in range(head + 1, following) if not marks[n]]
                sums = _summed(amounts, listed)
                if all(map(le, sums, amounts[head])) and not _agree(amounts[head], sums, len(listed)):
                    marks[head:following] = [None, *[OF_WHICH] * (following - head - 1)]
            return


def _mark_further_breakdowns(amounts: list[Amounts], marks: list[str | None]) -> None:
    """Of several runs of lines that each come to one total, as by sex and by age, only the longest is its parts."""
    totals = [index for index, mark in enumerate(marks) if mark == TOTAL]
    for total, stop in pairwise([*totals, len(marks)]):
        before = reversed(range(total if len(totals) == 1 else 0))
        runs = [run for side in (range(total + 1, stop), before) for run in _breakdowns(total, side, amounts, marks)]
        for coarser in sorted(runs, key=len, reverse=True)[1:]:
            for index in coarser:
                marks[index] = OF_WHICH


def _breakdowns(
    total: int, side: Iterable[int], amounts: list[Amounts], marks: list[str | None]
) -> Iterator[list[int]]:
    whole = amounts[total]
    parts: list[int] = []
    sums = nothing = (0.0,) * len(whole)
    for index in side if sum(map(abs, whole)) >= MIN_SUM else ():
        if not marks[index] and any(amounts[index]):
            parts.append(index)
            sums = tuple(map(add, sums, amounts[index]))
            if abs(whole[0] - sums[0]) <= len(parts) and _agree(whole, sums, len(parts)):
                if len(parts) > 1:
                    yield parts
                parts, sums = [], nothing


def _summed(amounts: list[Amounts], lines: list[int]) -> Amounts:
    return tuple(sum(amounts[line][place] for line in lines) for place in range(len(amounts[0])))
