"""Adds the parents that indents, headings and bold type show, at each level of each chain."""

from saguru.extractors.tables.stub.body import Body
from saguru.extractors.tables.stub.bold import Weighed, bold_parents
from saguru.extractors.tables.stub.outline import Entry, Outline
from saguru.extractors.tables.stub.sections import BANNER
from saguru.extractors.tables.zone import Chain


def nest(chains: list[Chain], body: Body, sections: dict[int, Entry]) -> list[Chain]:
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
                entry = Entry(label, False, after_blank=after_blank)
            else:
                entry = sections.get(lane) or Entry(label, True, 0, body.first_number(lane), after_blank, lane in leads)
            whole += outlines[level][1].add(entry)
        nested.append(whole)
    return nested


def _bold_lanes(chains: list[Chain], body: Body) -> set[int]:
    lanes = [lane for lane in sorted(body.data_lanes) if chains[lane]]
    rows = [Weighed(chains[lane][-1].text, chains[lane][-1].bold, body.first_number(lane)) for lane in lanes]
    return {lanes[place] for place in bold_parents(rows)}
