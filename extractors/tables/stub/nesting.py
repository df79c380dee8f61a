"""Adds the parents that indents, headings and bold type show, at each level of each chain."""

from collections import Counter
from itertools import groupby, pairwise

from saguru.extractors.tables import labels
from saguru.extractors.tables.grid import Sheet
from saguru.extractors.tables.periods import read_period
from saguru.extractors.tables.stub.body import Body
from saguru.extractors.tables.stub.bold import SizedRow, bold_parents
from saguru.extractors.tables.stub.outline import Outline, OutlineItem
from saguru.extractors.tables.stub.sections import BANNER
from saguru.extractors.tables.zone import Chain, copied


def outdent_closing_totals(chains: list[Chain], body: Body) -> list[Chain]:
    """Accounts indent a total under its last part, which does not make it that part's child."""
    if not any(chain and chain[-1].indent and labels.is_total(chain[-1].text) for chain in chains):
        return chains
    chains = copied(chains)
    leaves = [chain[-1] if chain else None for chain in chains]
    for lane, (before, own, after) in enumerate(zip(leaves, leaves[1:], [*leaves[2:], None], strict=False)):
        if before and own and own.indent > before.indent and own.depth == before.depth and lane in body.data_lanes:
            has_siblings = after and (after.depth, after.indent) >= (own.depth, own.indent)
            if not has_siblings and labels.is_total(own.text):
                own.indent = before.indent
    return chains


def nest(chains: list[Chain], body: Body, sections: dict[int, OutlineItem]) -> list[Chain]:
    leads = _bold_lanes(chains, body)
    outlines: list[tuple[tuple[str, ...], Outline]] = []  # for each level, with the path that it lies under
    nested = []
    for lane, chain in enumerate(chains):
        if lane in sections and sections[lane].section >= BANNER:
            chain = [sections[lane].label]
        whole: Chain = []
        after_blank = body.follows_blank(lane)
        for level, label in enumerate(chain):
            path = tuple(outer.text for outer in whole)
            if level >= len(outlines) or outlines[level][0] != path:
                outlines[level:] = [(path, Outline())]
            if level < len(chain) - 1:
                entry = OutlineItem(label, False, after_blank=after_blank)
            else:
                entry = sections.get(lane) or OutlineItem(
                    label, True, 0, body.first_number(lane), after_blank, lane in leads
                )
            whole += outlines[level][1].add(entry)
        nested.append(whole)
    return nested


def _bold_lanes(chains: list[Chain], body: Body) -> set[int]:
    lanes = [lane for lane in sorted(body.data_lanes) if chains[lane]]
    rows = [SizedRow(chains[lane][-1].text, chains[lane][-1].bold, body.first_number(lane)) for lane in lanes]
    return {lanes[place] for place in bold_parents(rows)}


def nest_repeats(chains: list[Chain], body: Body) -> list[Chain]:
    """Rows that repeat, each time after one that is set off from them (男, then 女), are its children."""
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
