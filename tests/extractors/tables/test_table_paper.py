import pytest
from sheets import workbook

import saguru
from saguru.extractors.document import Document
from saguru.extractors.tables.axes import chains_of
from saguru.extractors.tables.findings import Branch, tree_of
from saguru.extractors.tables.nodes import Nodes
from saguru.extractors.tables.readers import tabs_of
from saguru.extractors.tables.zone import Zone

FIGURE_1 = [["A"], [None, "B", None, None, "E"], [None, None, "C", "D"]]
THICK, HAIR, THIN = 5, 7, 1


def header(rows, width, **options):
    sheet = next(tabs_of(Document(workbook(rows, **options)))).read()
    zone = Zone(sheet, range(width), range(len(rows)), is_stub=False)
    for row, values in sheet.values.items():
        for column, value in values.items():
            zone.add(str(value), (column, row), sheet.box(row, column))
    return zone


def chains(zone, paper_only):
    found = chains_of(zone, set(zone.lanes), paper_only=paper_only)
    return [tuple(label.text for label in chain) for chain in found]


def test_the_nodes_of_figure_1_are_the_sets_in_section_3_1():
    nodes = Nodes(header(FIGURE_1, 5, drawing="aaaaa abbbe abcde")).nodes
    assert sorted(sorted((depth + 1, lane + 1) for lane, depth in node) for node in nodes) == [
        [(1, 1), (1, 2), (1, 3), (1, 4), (1, 5), (2, 1), (3, 1)],
        [(2, 2), (2, 3), (2, 4), (3, 2)],
        [(2, 5), (3, 5)],
        [(3, 3)],
        [(3, 4)],
    ]


@pytest.mark.parametrize("paper_only", [True, False])
def test_figure_1_gives_figure_2(paper_only):
    tree = tree_of(chains(header(FIGURE_1, 5, drawing="aaaaa abbbe abcde"), paper_only))
    assert tree == (Branch("A", (Branch("B", (Branch("C"), Branch("D"))), Branch("E"))),)


def test_the_style_that_encloses_more_cells_comes_first():
    styles = {"A1:D1": {"left": THIN}, "C1": {"left": HAIR}}
    nodes = Nodes(header([list("pqrs")], 4, styles=styles))
    assert nodes.priority == [HAIR, THIN]
    assert nodes.closeness((0, 0), (1, 0)) > nodes.closeness((1, 0), (2, 0))


def test_styles_that_enclose_as_many_go_by_their_number():
    assert Nodes(header([list("pqr")], 3, styles={"B1": {"left": THICK}, "C1": {"left": THIN}})).priority == [
        THIN,
        THICK,
    ]


def test_rule_3_takes_the_neighbour_within_the_same_stronger_line():
    rows = [["東部", "西部", None], ["甲村", "乙村", "丙村"]]
    zone = header(rows, 3, drawing="abb cde", styles={"B1:B2": {"left": THICK}})
    assert chains(zone, paper_only=True)[1] == ("西部", "乙村")


def test_rule_4_goes_by_position_and_our_condition_overrules_it():
    rows = [["東部", None, "西部", None], ["甲村", "乙村", "丙村", "丁村"]]
    assert chains(header(rows, 4, drawing="aabb cdef"), paper_only=True)[2] == ("東部", "乙村", "丙村")
    assert chains(header(rows, 4, drawing="aabb cdef"), paper_only=False)[2] == ("西部", "丙村")


@pytest.mark.parametrize("paper_only", [True, False])
def test_several_labels_in_one_node(paper_only):
    zone = header([["人口", None], ["男性", "女性"]], 2, drawing="aa aa")
    assert chains(zone, paper_only) == [("人口", "男性"), ("人口", "女性")]


def test_only_cells_with_nouns_are_the_papers_attributes():
    assert chains(header([["人口", "二十", "○"]], 3, drawing="abc"), paper_only=True) == [("人口",), (), ()]


def test_an_open_side_is_no_enclosure_to_the_paper():
    options = {"styles": {"A2:B2": {"top": THIN, "left": THIN}}}
    assert chains(header([[None, "人口"], ["男性", "女性"]], 2, **options), paper_only=True)[0] == ("男性",)
    options["styles"]["A1:B1"] = {"top": THIN}
    assert chains(header([[None, "人口"], ["男性", "女性"]], 2, **options), paper_only=False)[0] == ("人口", "男性")


def test_the_published_method_runs_on_request():
    page = "<table><tr><th>地区<th>人口<tr><td>東部<td>90<tr><td>　甲村<td>40<tr><td>西部<td>70</table>"
    paths = [saguru.tables(page, method=name)[1].row_path for name in ("paper", "default")]
    assert paths == [
        ("甲村",),
        ("東部", "甲村"),
    ]
    with pytest.raises(ValueError, match="expected default or paper"):
        saguru.tables(page, method="best")
