"""Each case is a sheet, how it is drawn, and the paths of some cells. None means that the cell is no data."""

import random
from datetime import date

import pytest
from sheets import cells, paths, workbook

from saguru.extractors import tables
from saguru.extractors.base import Subject
from saguru.extractors.document import Document

_ = None
CASES = {
    "merged headers": (
        [
            ["地域", "店", "2023年", _, "2024年"],
            [_, _, "上期", "下期", "上期"],
            ["東", "青葉", 5, 9, 7],
            [_, "若葉", 8, 2, 6],
        ],
        {"merges": "A1:A2 B1:B2 C1:D1 A3:A4"},
        {"D4": "東/若葉 | 2023年/下期", "E3": "東/青葉 | 2024年/上期", "C2": _, "B3": _},
    ),
    "unheaded codes and serial numbers in the margin": (
        [
            [_, _, "園名", "学級数", "幼児数"],
            [7105, 1, "青葉", 6, 170],
            [7102, 2, "若葉", 5, 143],
            [7204, 3, "緑", 2, 36],
        ],
        {},
        {"E3": "若葉 | 幼児数", "A3": _, "C3": _},
    ),
    "labels to the right of the data": (
        [["男", "女", "地区"], [330, 250, "東区"], [130, 120, "西区"], [200, 180, "北区"]],
        {},
        {"A2": "東区 | 男", "B3": "西区 | 女", "C2": _},
    ),
    "centre across": (
        [[_, "人口", _, _], [_, "男", "女", "世帯数"], ["東区", 50, 90, 70]],
        {"styles": {"B1:C1": {"align": "center_across"}}},
        {"C3": "東区 | 人口/女", "D3": "東区 | 世帯数"},
    ),
    "an L-shaped stub with its label at the foot": (
        [["区分", _, "件数"], [_, "原付", 30], [_, "自動二輪", 21], ["二輪車", _, 51], ["歩行", _, 12]],
        {"drawing": "hh# ab# ac# aa# dd#"},
        {"C2": "二輪車/原付 | 件数", "C4": "二輪車 | 件数", "C5": "歩行 | 件数"},
    ),
    "a label split over the cells of its box": (
        [["区分", "国外からの", "自然"], [_, "転入者数", "増減数"], [_, "(A)", "（人）"], ["東区", 50, 90]],
        {"drawing": "abc abc abc ###"},
        {"B4": "東区 | 国外からの 転入者数", "C4": "東区 | 自然 増減数"},
    ),
    "a label written downwards": (
        [["地方", "県", "件数"], ["東", "青森", 30], [_, "岩手", 21], ["北", "宮城", 51], ["関東", "茨城", 12]],
        {"drawing": "### a## a## a## b##"},
        {"C3": "東 北/岩手 | 件数", "C5": "関東/茨城 | 件数"},
    ),
    "every cell boxed, with blanks as dittos": (
        [["地方", "県", "件数"], ["東北", "青森", 30], [_, "岩手", 21], ["関東", "茨城", 12], ["〃", "栃木", 19]],
        {"drawing": "### ### ### ### ###"},
        {"C3": "東北/岩手 | 件数", "C5": "関東/栃木 | 件数"},
    ),
    "spanners typed over the middle of their columns": (
        [[_, _, "東区", _, _, "西区"], ["年", *["計", "男", "女"] * 2], ["2020年", 90, 40, 50, 70, 30, 40]],
        {},
        {"B3": "2020年 | 東区/計", "E3": "2020年 | 西区/計"},
    ),
    "indents by format": (
        [["Field", "Count"], ["Science", 90], ["Biology", 40], ["Botany", 15], ["Arts", 22]],
        {"styles": {"A3": {"indent": 1}, "A4": {"indent": 2}}},
        {"B4": "Science/Biology/Botany | Count", "B5": "Arts | Count"},
    ),
    "indents by spaces and numbering": (
        [["項目", "額"], ["１．給付", 90], ["(1)年金", 40], ["　国民年金", 15], ["(2)医療", 50], ["２．扶助", 22]],
        {},
        {"B4": "１．給付/(1)年金/国民年金 | 額", "B5": "１．給付/(2)医療 | 額", "B6": "２．扶助 | 額"},
    ),
    "indents by column, with codes": (
        [
            ["項目", _, _, "額"],
            ["1.", "産業", _, 90],
            [_, "(1)", "農業", 40],
            [_, "(2)", "鉱業", 50],
            ["2.", "政府", _, 7],
        ],
        {},
        {"D4": "産業/鉱業 | 額", "D5": "政府 | 額"},
    ),
    "section rows that are not indented": (
        [[_, "Sales", "Jobs"], ["MINING"], ["2020", 90, 41], ["2021", 40, 13], ["RETAIL"], ["2020", 15, 77]],
        {},
        {"B4": "MINING/2021 | Sales", "C6": "RETAIL/2020 | Jobs"},
    ),
    "headings over the data": (
        [["年", "出生", "死亡"], [_, "東区"], ["平成2年", 90, 41], [_, "西区"], ["平成2年", 15, 77]],
        {"merges": "B2:C2 B4:C4"},
        {"B3": "東区/平成2年 | 出生", "C5": "西区/平成2年 | 死亡", "B4": _},
    ),
    "years padded into line are not children": (
        [["年次", "人口"], ["平成 9 年", 900], ["　　 10 年", 400], [11, 700]],
        {},
        {"B3": "10 年 | 人口", "B4": "11 | 人口"},
    ),
    "years as numbers over and beside the data": (
        [["Born", 2019, 2020], [1990, 900, 410], [1991, 400, 130]],
        {},
        {"C3": "1991 | 2020", "B1": _, "A2": _},
    ),
    "bilingual labels": (
        [
            ["区", _, "面　積", "人　口"],
            [_, _, "Area", "Population"],
            ["東　区", "Higashi", 9.5, 410],
            ["西　区", "Nishi", 4.5, 130],
        ],
        {},
        {"D4": "西 区 | 人 口", "B3": _},
    ),
    "the stub again on the right": (
        [["区分", "出生", "死亡", "区分"], ["東区", 90, 41, "東"], ["西区", 15, 77, "西"]],
        {},
        {"C3": "西区 | 死亡", "D3": _},
    ),
    "a table folded into two panels": (
        [["町名", "人口", "町名", "人口"], ["一番町", 90, "三番町", 41], ["二番町", 15, "四番町", 77]],
        {},
        {"B3": "二番町 | 人口", "D3": "四番町 | 人口", "C2": _},
    ),
    "tables side by side": (
        [["町", "人口", _, _, _], ["北町", 90, _, "品目", "価格"], ["南町", 15, _, "米", 410], [_, _, _, "麦", 770]],
        {},
        {"B3": "南町 | 人口", "E4": "麦 | 価格", "E2": _},
    ),
    "a table continued under its header": (
        [
            ["区分", "出生", "死亡"],
            ["東区", 90, 41],
            ["　北町", 15, 7],
            [],
            ["区分", "出生", "死亡"],
            ["　南町", 75, 34],
        ],
        {},
        {"B6": "東区/南町 | 出生", "B5": _},
    ),
    "rows counted in brackets, and dot leaders": (
        [
            ["Month", _, "Starts"],
            *([f"{name} . . . .", f"({n})", 70 * n] for n, name in enumerate(["May", "June", "July", "August"], 1)),
        ],
        {},
        {"C3": "June | Starts", "B3": _},
    ),
    "codes in the margin, and numbered columns": (
        [
            [_, "年齢", "男", "女", "計"],
            [_, _, 1, 2, 3],
            ["00100", "0 歳", 40, 70, 110],
            ["00100", "1", 90, 35, 125],
            ["00100", "2", 15, 55, 70],
        ],
        {"drawing": ".a### .a### .#### .#### .####"},
        {"D4": "1 | 女", "C2": _},
    ),
    "words between the stub and the figures": (
        [
            ["State", "Source", _, "Votes"],
            ["Alder", "web", "final", 90],
            ["Birch", "post", "final", 15],
            ["Cedar", "web", "early", 44],
        ],
        {},
        {"D3": "Birch | Votes"},
    ),
    "a list of words": (
        [
            ["No.", "施設名", "所在地", "定員"],
            [1, "青葉荘", "北町1", 40],
            [2, "若葉館", "南町2", _],
            [3, "双葉亭", "南町3", 12],
        ],
        {},
        {"C3": "若葉館 | 所在地", "D4": "双葉亭 | 定員", "A2": _},
    ),
    "figures with no headers": ([[1.5, 7.5], [9.5, 2.5]], {}, {"A1": "|", "B2": "|"}),
}


@pytest.mark.parametrize(("rows", "options", "expected"), CASES.values(), ids=CASES)
def test_paths(rows, options, expected):
    found = paths(workbook(rows, **options))
    assert {name: found.get(name) for name in expected} == expected


def test_a_cell_without_headers_scores_low():
    assert cells(workbook([[1.5, 7.5], [9.5, 2.5]]))["A1"].score < 0.2
    assert cells(workbook([["区", "人口"], ["東区", 90]]))["B2"].score == 1


@pytest.mark.parametrize("seed", range(40))
def test_any_sheet_gives_each_cell_at_most_once_with_its_own_value(seed):
    chance = random.Random(seed)
    words = [
        _,
        _,
        _,
        "計",
        "東区",
        "　男",
        "(1)",
        "平成2年",
        7,
        1995,
        "-",
        "注 あ",
        "（人）",
        "r",
        "Total",
        "年",
        "～",
        0.5,
        120.5,
    ]
    rows = [chance.choices(words, k=6) for row in range(8)] + [["末尾", 1.25, 2.25, 3.25]]
    drawing = " ".join("".join(chance.choices("aab.#", k=6)) for row in rows) if seed % 2 else ""
    found = list(tables.extract(Document(workbook(rows, drawing=drawing)), Subject()))
    assert len({cell.cell for cell in found}) == len(found)
    for cell in found:
        stored = rows[int(cell.cell[1:]) - 1][ord(cell.cell[0]) - ord("A")]
        assert stored is not None
        assert isinstance(stored, str) or cell.value == stored
    assert "D9" in {cell.cell for cell in found}


def test_numbers_that_a_format_shows_as_years_head_their_columns():
    rows = [["地区", 22, 27], ["東区", 310, 295], ["西区", 120, 133]]
    assert paths(workbook(rows, styles={"B1:C1": {"num_format": '"平成"0"年"'}}))["C2"] == "東区 | 平成27年"


def test_a_header_with_one_number_opens_the_next_table():
    first = [["区", "男", "女", "世帯", "面積"], ["東区", 310, 295, 140, 2.5], ["西区", 120, 133, 95, 8.5]]
    second = [["区", "出生", "死亡", "転入", 2020], ["東区", 31, 29, 14, 25], ["西区", 12, 13, 9, 85]]
    assert paths(workbook(first + second))["B5"] == "東区 | 出生"


def test_codes_repeated_in_the_middle_of_a_spread_are_no_data():
    rows = [["番号", "区", "男", "女", "番号", "世帯", "面積"]]
    rows += [[n, name, 310 * n, 295 + n, n, 140 * n, 2.5 * n] for n, name in enumerate(["東区", "西区", "北区"], 1)]
    assert {name[0] for name in cells(workbook(rows))} == set("CDFG")


def test_a_title_and_a_date_in_one_row_do_not_head_a_list():
    rows = [["第1表 施設一覧", None, "令和5年4月1日現在"], ["名称", "所在地", "種別"]]
    rows += [["東館", "東町", "図書館"], ["西館", "西町", "公民館"], ["北館", "北町", "体育館"]]
    assert paths(workbook(rows))["B3"] == "東館 | 所在地"


def test_a_row_further_out_ends_a_section():
    rows = [["区分", "男", "女"], ["  市部"], ["  東市", 310, 295], ["  西市", 120, 133], ["県外", 45, 77]]
    assert paths(workbook(rows))["B5"] == "県外 | 男"


def test_a_download_that_describes_each_series_above_it():
    about = [[name, f"{name} one", f"{name} one"] for name in ("Type", "Kind", "Rhythm", "Survey", "Origin", "Basis")]
    span = [["Series Start", date(2020, 1, 1), date(2020, 1, 1)], ["Series ID", "A84X", "A85Y"]]
    data = [[date(2020, month, 1), 310.5 + month, 12.5 * month] for month in (1, 2, 3)]
    book = workbook(
        [[None, "Employed", "Unemployed"], *about, *span, *data], styles={"B8:C8 A10:A12": {"num_format": "mmm-yy"}}
    )
    assert paths(book)["C10"] == "2020-01 | Unemployed"
