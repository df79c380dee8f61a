"""Habits of publishers: number notations, footnote marks, ways to give units, blank rows and repeated headings."""

import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest
from sheets import cells, draw, paths, workbook

from saguru.extractors.tables.labels import unit_in
from saguru.extractors.tables.readers.notation import AMBIGUOUS

_ = None


@pytest.mark.parametrize(
    ("written", "other", "value"),
    [
        ("1.300", "2,5", 1300),
        ("1.300", "1.250.000", 1300),
        ("1.300 €", "2,50 €", 1300),
        ("1,300", "2,5", 1.3),
        ("1.300", "2.5", 1.3),
        ("1.300", "0.125", 1.3),
        ("1.300", "950", _),
        ("1,300", "2,400", _),
    ],
)
def test_other_numbers_decide_the_notation(written, other, value):
    cell = cells(f"Stadt;Eins;Zwei\nAu;{written};17\nBerg;40;{other}\nTal;73;8\n")["B2"]
    assert (cell.row_path, cell.column_path, cell.value) == (("Au",), ("Eins",), value)
    assert value or (cell.text, cell.flag) == (written, AMBIGUOUS)


def test_a_table_of_unclear_numbers_keeps_every_cell():
    found = cells("Stadt;2019;2020\nAu;1.300;1.450\nBerg;2.100;2.250\n")
    assert [(c.column_path, c.text, c.flag) for c in found.values()][::3] == [
        (("2019",), "1.300", AMBIGUOUS),
        (("2020",), "2.250", AMBIGUOUS),
    ]


def test_each_table_has_its_own_notation():
    found = cells("Stadt;Eins;Zwei\nAu;1.300;2,5\nBerg;40;9\n\nTown;One;Two\nLea;1.300;2.5\nHill;40;9\n")
    assert (found["B2"].value, found["B6"].value) == (1300, 1.3)


def test_a_late_number_decides_the_notation():
    rows = "".join(f"Ort {n};1.300\n" for n in range(300))
    assert cells(f"Stadt;Zahl\n{rows}Tal;2,5\n")["B2"].value == 1300


def test_raised_digits_leave_labels_and_flag_figures():
    def sheet(book):
        drawn = draw(book, [["Area", "", ""], ["", 120, 45], ["South", "", 31], ["West", 77, 12]])
        raised = book.add_format({"font_script": 1})
        drawn.write_rich_string("B1", "Population", raised, "2")
        drawn.write_rich_string("C1", "Land (km", raised, "2", ")")
        drawn.write_rich_string("A2", "North", raised, "6, 7")
        drawn.write_rich_string("B3", "95", raised, "4")

    found = cells(workbook(sheet))
    assert (found["B2"].row_path, found["B2"].column_path, found["C2"].unit) == (("North",), ("Population",), "km2")
    assert (found["B3"].value, found["B3"].flag) == (95, "footnote")


def test_a_column_of_units_is_no_data():
    rows = [[_, "Site:", "Well", "Spring"], ["Substance", "Units"], ["Iron", "mg/L", 3.2, 1.5], ["Haze", "NTU", 0.4, 7]]
    found = cells(workbook(rows))
    assert {name: cell.unit for name, cell in found.items()} == {"C3": "mg/L", "D3": "mg/L", "C4": "NTU", "D4": "NTU"}
    assert (found["D4"].row_path, found["D4"].column_path) == (("Haze",), ("Spring",))


def test_the_parts_of_a_sum_share_its_currency():
    rows = [["Item", "North", "South"], ["Rent", 500, 410], ["Wages", 320, 95], ["Total", 820, 505], ["Staff", 4, 9]]
    found = cells(workbook(rows, styles={"B4:C4": {"num_format": '"$"#,##0'}}))
    assert [cell.unit for cell in found.values()] == ["$"] * 6 + [_, _]


def test_a_currency_sign_keeps_the_stated_scale():
    rows = [["Costs (in thousands)"], [], ["Item", "North"], ["Rent", "$500"], ["Wages", 320], ["Total", "$820"]]
    assert [cell.unit for cell in cells(workbook(rows)).values()] == ["$ thousands"] * 3


@pytest.mark.parametrize(
    ("label", "unit"),
    [
        ("高（本）", _),
        ("保育所（園）", _),
        ("4/5(日)", _),
        ("4月5日（日）", _),
        ("植栽数（本）", "本"),
        ("計（本）", "本"),
        ("事業所（所）", "所"),
        ("在院日数（日）", "日"),
        ("線量率 (μSv/h)", "μSv/h"),
    ],
)
def test_brackets_hold_a_unit_or_wording(label, unit):
    assert unit_in(label) == unit


def test_the_built_in_format_for_date_and_time_keeps_the_time():
    rows = [["日時", "水位"], [datetime(2020, 4, 1, 9), 1.5], [datetime(2020, 4, 1, 9, 30), 1.7]]
    cell = cells(workbook(rows, styles={"A2:A3": {"num_format": 22}}))["B3"]
    assert (cell.row_path, cell.period) == (("2020-04-01T09:30:00",), "2020-04-01")


def test_blank_rows_of_a_sparse_table_head_nothing():
    rows = [["施設", "午前", "午後", "夜間"], ["青葉"], ["若葉", 3], ["紅葉"], ["双葉", _, 5], ["千草", _, _, 2]]
    found = cells(workbook(rows, drawing="#### " * 6))
    assert [cell.row_path for cell in found.values()] == [("若葉",), ("双葉",), ("千草",)]


def test_names_written_twice_are_not_joined():
    rows = [
        ["年", "東部", "青葉市", "若葉市"],
        [_, _, "青葉市", "若葉市"],
        ["2019年", 30, 10, 20],
        ["2020年", 70, 25, 45],
    ]
    path = paths(workbook(rows, drawing="abbb abcd #### ####"))["D3"]
    assert ("若葉市" in path, "青葉市" in path) == (True, False)


def test_a_title_on_each_page_is_no_table():
    title, unit, note = (
        ["工事の出来高", _, "工事の出来高"],
        [_, "（単位：億円）", "（単位：億円）"],
        ["※速報値である。"],
    )
    rows = [title, note, note, unit, [], ["地域", "公共", "民間"], ["東部", 30, 10], ["西部", 70, 25]]
    found = cells(workbook(rows, styles={"A1": {"bold": True}}))
    assert {name: cell.unit for name, cell in found.items()} == dict.fromkeys(("B7", "C7", "B8", "C8"), "億円")


def test_the_pandas_example_shows_cells_that_share_their_paths(tmp_path):
    (tmp_path / "a.csv").write_text("Town,People\nLea,7101\nLea,7302\nHill,7203\n")
    (tmp_path / "b.csv").write_text("Town,People\nLea,7404\nHill,7005\n")
    command = [sys.executable, Path(__file__).parents[3] / "examples/dataframe.py", "a.csv", "b.csv"]
    shown = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert all(number in shown for number in ("7101", "7302", "7203", "7404", "7005"))


def page(rows):
    head, *body = rows
    lines = [f"<th>{'<th>'.join(head)}", *(f"<td>{'<td>'.join(row)}" for row in body)]
    return f"<table><tr>{'<tr>'.join(lines)}</table>"


@pytest.mark.parametrize(
    "save", [page, workbook, lambda rows: "\n".join(",".join(map('"{}"'.format, r)) for r in rows)]
)
@pytest.mark.parametrize(
    ("town", "others", "value"),
    [
        ("Berg", ("1.250.000", "17"), 1300),
        ("Berg", ("2,5", "3,75"), 1300),
        ("Berg", ("2.5", "17"), 1.3),
        ("Berg", ("1,2", "4,500"), 1.3),
        ("東区", ("1,2", "17"), 1.3),
    ],
)
def test_a_point_groups_thousands_in_any_format(save, town, others, value):
    cell = cells(
        save([["Ort", "Eins", "Zwei"], ["Au", "1.300", others[0]], [town, "40", others[1]], ["Tal", "7", "9"]])
    )["B2"]
    assert (cell.value, cell.text) == (value, "1.300")


@pytest.mark.parametrize(("shown", "value", "unit"), [('#,##0,"千円"', 1234.5, "千円"), ("0.0,,", 1.2345, _)])
def test_a_format_that_shows_thousands(shown, value, unit):
    cell = cells(
        workbook([["費目", "額"], ["議会費", 1_234_500], ["総務費", 77]], styles={"B2": {"num_format": shown}})
    )["B2"]
    assert (cell.value, cell.unit) == (value, unit)


def test_no_after_the_names_is_a_count():
    found = cells(workbook([["State", "no.", "%"], ["North", 2374, 57.8], ["South", 145, 64.9], ["West", 1487, 60.7]]))
    assert (found["B2"].value, found["C2"].code) == (2374, _)


def test_two_tables_edge_to_edge_keep_their_titles():
    rows = [["(1) 輸出", _, _, "(2) 輸入"], ["年次", "食品", "機械"] * 2]
    rows += [[year, 5.5 + n, 71, year, 8.5 + n, 33] for n, year in enumerate(["令和2年", "令和3年", "令和4年"])]
    found = cells(workbook(rows))
    assert (found["B3"].title, found["E3"].title) == ("(1) 輸出", "(2) 輸入")


def test_a_pages_wordy_rows_are_no_header():
    rows = [["Region", "Seed", "Team", "Coach", "Finish"]]
    rows += [["West", str(n), f"Team {name}", f"Coach {name}", "Lost"] for n, name in enumerate("ABCDE", 1)]
    assert paths(page(rows))["D2"] == "West/Team A | Coach"


def test_a_list_whose_last_column_is_remarks_keeps_its_other_columns():
    rows = [["Town", "Maker", "Kind", "Notes"], ["Lea", "Ash", "Disc", "Reissued"], ["Lea", "Ash", "Tape", ""]]
    rows += [["Hill", "Ash", "Disc", ""], ["Hill", "Elm", "Disc", "Rare"]]
    assert cells(page(rows))["C3"].value == "Tape"


def test_a_reference_has_one_pair_of_brackets():
    lea = "Lea<sup><a><span>[</span>7<span>]</span></a></sup>"
    found = cells(page([["Town", "Area (km<sup>2</sup>)"], [lea, "12<sup>3</sup>"], ["Hill", "45"]]))["B2"]
    assert (found.row_path, found.unit, found.value) == (("Lea[7]",), "km2", 12)


def test_an_old_workbook_that_claims_a_sector_twice():
    whole = Path(__file__).with_name("population.xls").read_bytes()
    root, book = (whole.index(name.encode("utf-16-le")) for name in ("Root Entry", "Workbook"))
    claim = whole[book + 116 : book + 120] + whole[book + 120 : book + 124]  # its first sector and its size
    assert cells(whole[: root + 116] + claim + whole[root + 124 :]) == cells(whole)
