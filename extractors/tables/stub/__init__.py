"""The paths of a table's rows. A *chain* is a row's labels, outermost first.

Each step is a function that changes nothing that it is given.
"""

from typing import NamedTuple

from saguru.extractors.tables import labels
from saguru.extractors.tables.axes import DataLine, chains_of, line_of
from saguru.extractors.tables.blocks import SheetRow
from saguru.extractors.tables.layout import Table
from saguru.extractors.tables.stub.body import read_body
from saguru.extractors.tables.stub.nesting import nest, nest_repeats, outdent_closing_totals
from saguru.extractors.tables.stub.placing import place_labels
from saguru.extractors.tables.stub.sections import find_sections
from saguru.extractors.tables.stub.wrapping import join_wrapped


class Stub(NamedTuple):
    lines: list[DataLine]
    notes: list[SheetRow]  # found among the rows
    unit_rows: list[SheetRow]  # rows that give the units of those below


def read_stub(table: Table, *, paper_only: bool = False) -> Stub:
    body = read_body(table)
    zone, asides = place_labels(body, paper_only=paper_only)
    chains = chains_of(zone, body.data_lanes, paper_only=paper_only)
    if not paper_only:
        chains = join_wrapped(chains, body, zone.beside)
        chains = outdent_closing_totals(chains, body)
        chains = nest(chains, body, find_sections(chains, body))
        chains = nest_repeats(chains, body)
    units = {row.number for row in body.unit_rows}
    lines = []
    for lane in sorted(body.data_lanes):
        if (row := body.rows[lane]).number not in units:
            line = line_of(row.number, chains[lane])
            on_the_right = (
                row.texts[c] for c in table.panel.repeats if c in row.texts and row.texts[c] not in line.path
            )
            line.unit = asides.get((lane, "unit")) or labels.bare_unit(next(on_the_right, "")) or line.unit
            line.code = asides.get((lane, "code"), line.code)
            line.twin = asides.get((lane, "year"), line.twin)
            lines.append(line)
    return Stub(lines, body.notes, body.unit_rows)
