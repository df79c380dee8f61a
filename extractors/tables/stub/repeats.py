"""Rows that come round, each time after one that is set off from them (男, then 女), are its children."""

from collections import Counter
from itertools import groupby, pairwise

from saguru.extractors.tables.grid import Sheet
from saguru.extractors.tables.periods import read_period
from saguru.extractors.tables.stub.body import Body
from saguru.extractors.tables.zone import Chain


def nest_repeats(chains: list[Chain], body: Body) -> list[Chain]:
    paths = {lane: tuple([label.text for label in chains[lane]]) for lane in sorted(body.data_lanes) if chains[lane]}
    counts = Counter(paths.values())
    if len(counts) == len(paths):
        return chains
    runs = [list(run) for _, run in groupby(paths, key=lambda lane: counts[paths[lane]] > 1)]
    headed = [
        (before[-1], run)
        for before, run in pairwise(runs)
        if len(run) > 1 and counts[paths[run[0]]] > 1
        if _is_set_off(chains[before[-1]], chains[run[0]], body.table.sheet)
    ]
    starts = Counter(paths[run[0]] for _, run in headed)
    nested = list(chains)
    for head, run in headed:
        if starts[paths[run[0]]] == counts[paths[run[0]]]:
            for lane in run:
                nested[lane] = chains[head] + chains[lane][len(chains[head]) - 1 :]
    return nested


def _is_set_off(head: Chain, first: Chain, sheet: Sheet) -> bool:
    if head[:-1] != first[:-1] or (read_period(head[-1].text) and read_period(first[-1].text)):
        return False
    one, other = ((label.indent, label.bold, sheet.style(*label.place).align) for label in (head[-1], first[-1]))
    return one != other
