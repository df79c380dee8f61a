"""Each step of reading the rows' labels, alone."""

import pytest
from sheets import workbook

from saguru.extractors.document import Document
from saguru.extractors.tables.axes import chains_of
from saguru.extractors.tables.layout import find_tables
from saguru.extractors.tables.readers import tabs_of
from saguru.extractors.tables.stub.body import read_body
from saguru.extractors.tables.stub.nesting import nest, nest_repeats, outdent_closing_totals
from saguru.extractors.tables.stub.placing import place_labels
from saguru.extractors.tables.stub.sections import find_sections
from saguru.extractors.tables.stub.wrapping import join_wrapped


def body_of(*rows):
    (tab,) = tabs_of(Document(workbook(list(rows))))
    ((table,),) = find_tables(tab.read())
    return read_body(table)


def stub(*labels):
    """A label that ends with a full stop has no figures."""
    rows = ([label[:-1]] if label.endswith(".") else [label, 310 + 7 * n, 52] for n, label in enumerate(labels))
    body = body_of(["Item", "North", "South"], *rows)
    return chains_of(place_labels(body)[0], body.data_lanes, paper_only=False), body


def shown(chains):
    return ["/".join(" " * label.indent + label.text for label in chain) for chain in chains]


def test_rows_are_sorted_into_data_headings_units_and_notes():
    rows = [["東区", 310, 52], [None, "千人", "千戸"], ["注：速報値"], ["町村"], ["西町", 120, 33]]
    body = body_of(["地区", "人口", "住宅"], *rows)
    assert ([row.number for row in body.rows], body.data_lanes) == ([1, 4, 5], {0, 2})
    assert [row.number for row in (*body.unit_rows, *body.notes)] == [2, 3]


def test_codes_and_units_are_no_labels():
    rows = [["01", "米", "t", 310, 52], ["02", "牛乳", "kl", 120, 33]]
    zone, asides = place_labels(body_of(["コード", "品目", "単位", "東区", "西区"], *rows))
    assert [label.text for label in zone.labels] == ["米", "牛乳"]
    assert asides == {(0, "code"): "01", (0, "unit"): "t", (1, "code"): "02", (1, "unit"): "kl"}


@pytest.mark.parametrize(
    ("step", "labels", "expected"),
    [
        (
            lambda chains, body: join_wrapped(chains, body, ()),
            ["Figs", "Apples and.", "pears", "Plums"],
            ["Figs", "", "Apples and pears", "Plums"],
        ),
        (
            lambda chains, body: join_wrapped(chains, body, {(2, 0)}),
            ["Figs", "Apples and.", "pears", "Plums"],
            ["Figs", "Apples and", "pears", "Plums"],
        ),
        (outdent_closing_totals, ["Figs", "Plums", "  Total"], ["Figs", "Plums", "Total"]),
        (lambda chains, body: nest(chains, body, {}), ["Fruit", "  Figs", "Nuts"], ["Fruit", "Fruit/  Figs", "Nuts"]),
        (
            nest_repeats,
            ["  Men", "Young", "Old", "  Women", "Young", "Old"],
            ["  Men", "  Men/Young", "  Men/Old", "  Women", "  Women/Young", "  Women/Old"],
        ),
    ],
    ids=["wrapped", "parted by a rule", "closing total", "indent", "repeats"],
)
def test_a_step_does_its_own_job_and_leaves_its_input_alone(step, labels, expected):
    chains, body = stub(*labels)
    before = shown(chains)
    assert shown(step(chains, body)) == expected
    assert shown(chains) == before


def test_a_heading_whose_only_part_is_its_total_is_no_section():
    labels = ["Assets.", "  Cash", "  Land.", "    Total land", "  Total fixed", "Total assets", "Loans"]
    sections = find_sections(*stub(*labels, "Debts:.", "Bonds"))
    assert (2 in sections, 7 in sections) == (False, True)


def test_a_marked_row_without_figures_is_a_section():
    sections = find_sections(*stub("Figs", "Nuts:.", "Pecans", "Dates.", "Plums"))
    assert {lane: entry.label.text for lane, entry in sections.items()} == {1: "Nuts:"}
