"""The paths of a table's rows. A *chain* is a row's labels, outermost first.

Each step is a function of its own module, and changes nothing that it is given.
"""

from typing import NamedTuple

from saguru.extractors.tables import labels
from saguru.extractors.tables.axes import Line, chains_of, line_of
from saguru.extractors.tables.blocks import Row
from saguru.extractors.tables.layout import Table
from saguru.extractors.tables.stub.body import read_body
from saguru.extractors.tables.stub.closing_totals import outdent_closing_totals
from saguru.extractors.tables.stub.nesting import nest
from saguru.extractors.tables.stub.placing import place_labels
from saguru.extractors.tables.stub.repeats import nest_repeats
from saguru.extractors.tables.stub.sections import find_sections
from saguru.extractors.tables.stub.wrapping import join_wrapped


class Stub(NamedTuple):
    lines: list[Line]
    notes: list[Row]  # found among the rows
    unit_rows: list[Row]  # rows that give the units of those below


def read_stub(table: Table, *, paper_only: bool = False) -> Stub:
    body = read_body(table)
    placed = place_labels(body, paper_only=paper_only)
    chains = chains_of(placed.zone, body.data_lanes, paper_only=paper_only)
    if not paper_only:
        chains = join_wrapped(chains, body, placed.zone.beside)
        chains = outdent_closing_totals(chains, body)
        chains = nest(chains, body, find_sections(chains, body))
        chains = nest_repeats(chains, body)
    units = {row.number for row in body.unit_rows}
    lines = []
    for lane in sorted(body.data_lanes):
        if (row := body.rows[lane]).number not in units:
            line = line_of(row.number, chains[lane])
            line.unit = placed.units.get(lane) or _unit_on_the_right(row, table) or line.unit
            line.code = placed.codes.get(lane, line.code)
            line.twin = placed.twins.get(lane, line.twin)
            lines.append(line)
    return Stub(lines, body.notes, body.unit_rows)


def _unit_on_the_right(row: Row, table: Table) -> str | None:
    texts = row.texts
    for column in table.panel.repeats:
        if column in texts and list(texts.values()).count(texts[column]) == 1:  # or it is the label again
            return labels.bare_unit(texts[column])
    return None
