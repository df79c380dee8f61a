"""Habits of tables that were set for print. A sheet is typed with | between its cells and # for any figure."""

import itertools

import pytest
from sheets import cells, paths, workbook

BOLD, CENTRED = {"bold": 1}, {"align": "center"}
# The sheet, with rows parted by ";", how it is drawn, and the paths of some cells. None means that the cell is no data.
CASES = {
    "a parent with a unit": ("区分|甲|乙;人口（人）|#|#;　男|#|#;　女|#|#", {}, {"B4": "人口（人）/女 | 甲"}),
    "rows that come round under bold ones": (
        "年齢|甲|乙;男|#|#;若年|#|#;老年|#|#;女|#|#;若年|#|#;老年|#|#",
        {"styles": {"A2 A5": BOLD}},
        {"B4": "男/老年 | 甲", "B5": "女 | 甲", "B6": "女/若年 | 甲"},
    ),
    "months that come round after a full date": (
        "月|甲|乙;2019年1月|#|#;  2月|#|#;  3月|#|#;2020年1月|#|#;  2月|#|#;  3月|#|#",
        {},
        {"B7": "3月 | 甲"},
    ),
    "a total set in under a heading": (
        "Item|May|June;Cost|#|#;Loans||;    Total|#|#;Farm|#|#;Home|#|#;Leases||;    Total|#|#;Farm|#|#;Home|#|#",
        {},
        {"B6": "Loans/Home | May", "B9": "Leases/Farm | May"},
    ),
    "a total set in after smaller rows": (
        "区分|甲|乙;農業|130|170;工業|250|310;　小計|380|480;　税|21|35",
        {},
        {"B4": "小計 | 甲", "B5": "税 | 甲"},
    ),
    "a heading in capitals": (
        "Item|May|June;Staff|#|#;AGE GROUP||;Young|#|#;Old|#|#",
        {},
        {"B5": "AGE GROUP/Old | May"},
    ),
    "a heading after a blank row": (
        "町|甲|乙;青葉市|#|#;;東郡||;東町|#|#;西町|#|#;;県外|#|#",
        {},
        {"B6": "東郡/西町 | 甲", "B8": "県外 | 甲"},
    ),
    "a heading of rows given again": (
        "県|甲|乙;青森|#|#;都市（再掲）||;青葉市|#|#",
        {},
        {"B4": "都市（再掲）/青葉市 | 甲"},
    ),
    "a year merged over the data": (
        "区分|甲|乙;|2019|;一般|#|#;特別|#|#;|2020|;一般|#|#;特別|#|#",
        {"merges": "B2:C2 B5:C5"},
        {"B2": None, "B4": "2019/特別 | 甲", "B6": "2020/一般 | 甲"},
    ),
    "bullets": (
        "項目|甲|乙;歳入|#|#;・市税|#|#;・交付金|#|#;歳出|#|#",
        {},
        {"B4": "歳入/・交付金 | 甲", "B5": "歳出 | 甲"},
    ),
    "padded and centred": (
        "区|甲|乙;　北区|#|#;　　　本区　|#|#;　西区|#|#",
        {"styles": {"A2:A4": CENTRED}},
        {"B3": "北区/本区 | 甲", "B4": "西区 | 甲"},
    ),
    "ages lined up by their digits": (
        "年齢|甲|乙;総数|#|#;  5～9|#|#; 10～99|#|#;100歳以上|#|#;  不詳|#|#",
        {},
        {"B5": "総数/100歳以上 | 甲", "B6": "総数/不詳 | 甲"},
    ),
    "braces": ("区分|||甲|乙;高校|┌|全日制|#|#;|└|定時制|#|#", {}, {"D3": "高校/定時制 | 甲"}),
    "a ditto after a blank": ("町||甲|乙;本町|東|#|#;|西|#|#;〃|北|#|#", {}, {"C4": "本町/北 | 甲"}),
    "marks before the years": (
        "年||甲|乙;※|平成27年|#|#;|28|#|#;|29|#|#;※|令和2年|#|#",
        {},
        {"C3": "28 | 甲", "B3": None},
    ),
    "a range over three cells": (
        "年齢|||甲|乙;0|～|4歳|#|#;5|～|9|#|#;10|～|14|#|#",
        {},
        {"D3": "5 ～ 9 | 甲", "C3": None},
    ),
    "the Western year under the era's": (
        "年|月|甲|乙;平成30年|1月|#|#;2018|2月|#|#;|3月|#|#",
        {},
        {"C4": "平成30年/3月 | 甲"},
    ),
    "years and names in one column of twins": (
        "区分||甲|乙;平成22年|2010|#|#;27|2015|#|#;北海道|Hokkaido|#|#;青森|Aomori|#|#;岩手|Iwate|#|#",
        {},
        {"C3": "27 | 甲", "C5": "青森 | 甲"},
    ),
    "English on the right": ("産業|甲|乙|Industry;農業|#|#|Farms;工業|#|#|Works", {}, {"D2": None}),
    "codes after the names": (
        "Land|ISO code|May|June;Japan|JP|#|#;Chile|CL|#|#",
        {},
        {"B2": None, "C2": "Japan | May"},
    ),
    "a mean age is data": ("区分|年齢|給与;農業|43.2|#;工業|41.7|#", {}, {"B2": "農業 | 年齢"}),
    "an inner column that most labels are merged over": (
        "種別|年別|甲|乙;酒酔い||#|#;速度|高速|#|#;違反|低速|#|#;過積載||#|#",
        {"merges": "A2:B2 A5:B5", "drawing": "aa## bb## c### c### dd##"},
        {"B3": None, "C4": "速度 違反/低速 | 甲"},
    ),
    "a label wrapped at the top of an open column": (
        "区分||甲|乙;自動車|着用|#|#;乗車中|非着用|#|#;|不明|#|#",
        {"drawing": "aa## b### b### b###"},
        {"C4": "自動車 乗車中/不明 | 甲"},
    ),
    "a label that runs down to its unit": (
        "区分||甲|乙;免許|男|#|#;保有者|女|#|#;（人）|計|#|#;死者|男|#|#;|女|#|#;|計|#|#",
        {},
        {"C4": "免許 保有者/計 | 甲", "C7": "死者/計 | 甲"},
    ),
    "a second caption lower in the box of a total": (
        "区分|総数||;||規模|;||小|大;東区|#|#|#;西区|#|#|#",
        {"drawing": "abbb abbb abcd #### ####"},
        {"B4": "東区 | 総数", "D4": "東区 | 総数/規模/大"},
    ),
    "labels broken where the column ends": (
        "産業|甲|乙;農業|#|#;学術研究，専門・技||;術サービス業|#|#;業（他に分類||;されないもの）|#|#;公務|#|#",
        {},
        {"B4": "学術研究，専門・技 術サービス業 | 甲", "B6": "業（他に分類 されないもの） | 甲"},
    ),
    "a last line in brackets": (
        "項目|甲|乙;総生産|#|#;（市場価格）||;;所得|#|#",
        {},
        {"B2": "総生産 （市場価格） | 甲", "B5": "所得 | 甲"},
    ),
    "the lower half of a corner": ("年度|29年|30年;区分||;一般|#|#;特別|#|#", {}, {"B3": "一般 | 29年"}),
    "元 among bare years": ("|年度|29|30|元;一般|件数|#|#|#;|金額|#|#|#", {}, {"E3": "一般/金額 | 元"}),
    "an era over the first of its years": ("区分|平成||;|27|28|29;人口|#|#|#;世帯|#|#|#", {}, {"C3": "人口 | 28"}),
    "Western years under short eras": ("区分|H30|R1;|2018|2019;一般|#|#;特別|#|#", {}, {"C3": "一般 | R1"}),
    "ranges over two rows": (
        "区分|～19歳|20～|25～|30;||24|29|以上;男|#|#|#|#;女|#|#|#|#",
        {},
        {"C3": "男 | 20～ 24", "E3": "男 | 30 以上"},
    ),
    "percentiles beside words": (
        "|Pay|Pay|Percentiles||;Age|Median|Mean|10|25|75;Young|#|#|#|#|#;Old|#|#|#|#|#",
        {},
        {"D2": None, "E3": "Young | Percentiles/25"},
    ),
    "a row of codes": ("|総合|食料;符号|0001|0002;平成27年|#|#;28|#|#", {}, {"C2": None, "C3": "平成27年 | 食料"}),
    "formulas in kana and circles": (
        "区分|歳入|比率;|(ア)|①／②;一般|#|#;特別|#|#",
        {},
        {"B3": "一般 | 歳入", "C3": "一般 | 比率"},
    ),
    "years among the units": ("区分|年齢|勤続;|歳|年;農業|#|#;工業|#|#", {}, {"C3": "農業 | 勤続"}),
    "English between two Japanese levels": (
        "区|人口||;|Population||;|男|女|計;東区|#|#|#;西区|#|#|#",
        {"merges": "B1:D1 B2:C2"},
        {"C4": "東区 | 人口/女"},
    ),
    "captions over short rules": (
        "|||Sales||Staff;Area|Size|Food|Fuel|Toys|All;North|#|#|#|#|#;South|#|#|#|#|#",
        {"styles": {"C1:E1": {"bottom": 1}}},
        {"B3": "North | Size", "C3": "North | Sales/Food", "E3": "North | Sales/Toys"},
    ),
    "a corner beside merged captions": (
        "|Homes|Shops;Date||;|£m|£m;1997|#|#;1998|#|#",
        {"merges": "B1:B2 C1:C2", "styles": {"B3:C3": {"top": 1}}},
        {"C4": "1997 | Shops"},
    ),
    "headings between the header and the figures": (
        "A|Balances||;|Item|Jan|Feb;||2019|2019;|Adjusted||;|  Current||;|    Trade||;|      Goods|#|#;|      Work|#|#",
        {},
        {"D8": "Adjusted/Current/Trade/Work | Feb/2019"},
    ),
    "totals after their indented parts": (
        "区分|甲|乙;　市税|110|20;　交付金|130|240;歳入合計|240|260;　人件費|150|60;　扶助費|71|82;歳出合計|221|142",
        {},
        {"B5": "人件費 | 甲"},
    ),
    "codes under the names of the level above": (
        "産業||||甲|乙;D|建設業|||#|#;|06|総合工事業||#|#;||061|土木|#|#;|07|職別工事業||#|#;E|製造業|||#|#",
        {},
        {"E4": "建設業/総合工事業/土木 | 甲", "E5": "建設業/職別工事業 | 甲", "E6": "製造業 | 甲"},
    ),
    "labels between two halves": (
        "男|子|年齢|女;#|#|若年|#;#|#|壮年|#;#|#|老年|#",
        {},
        {"A3": "壮年 | 男", "C3": None, "D3": "壮年 | 女"},
    ),
    "lower bounds over upper ones": (
        "区分|0.3ha未満|0.3|0.5|1.5;||～0.5|～1.5|～2.5;東区|#|#|#|#;西区|#|#|#|#",
        {},
        {"C1": None, "D3": "東区 | 0.5 ～1.5"},
    ),
    "ranges in a grid": (
        "区分|15|20|25;|～|～|歳;|19|24|以上;東区|#|#|#;西区|#|#|#",
        {"drawing": "#### #### #### #### ####"},
        {"B4": "東区 | 15 ～ 19", "D4": "東区 | 25 歳 以上"},
    ),
    "column numbers under years": (
        "Level|1990|2000|2010;1|2|3|4;Public|#|#|#;Private|#|#|#",
        {},
        {"B3": "Public | 1990"},
    ),
    "a numbered first line that rises": (
        "Line||2019|2020;1|Product|2100|2300;2|Goods|900|800;3|Work|1200|1500",
        {},
        {"C2": "Product | 2019"},
    ),
    "a name that is also a unit": (
        "区分|事業所数||;|個人|法人|団体;東区|#|#|#;西区|#|#|#",
        {"merges": "B1:D1"},
        {"D3": "東区 | 事業所数/団体"},
    ),
    "bare years merged over two columns each": (
        "区分|平成28年度||29||30|;東区||#||#||#;西区||#||#||#",
        {"merges": "B1:C1 D1:E1 F1:G1"},
        {"C2": "東区 | 平成28年度", "D1": None, "G3": "西区 | 30"},
    ),
    "a mean age after the years": ("年次|年齢|給与;平成29年|43.2|#;30|41.7|#", {}, {"B3": "30 | 年齢"}),
    "English under a range": (
        "区分|0～14歳|15～64;|Children|Adults;東区|#|#;西区|#|#",
        {"drawing": "abc abc ddd ddd"},
        {"C3": "東区 | 15～64"},
    ),
    "a code of any shape": ("Name|Series code|May|June;Farms|AG.LND.K2|#|#;Cars|IS.VEH|#|#", {}, {"C2": "Farms | May"}),
    "a small total in bold": (
        "Item|May|June;Couples|900|800;  Married|700|600;    Asian, total|90|80",
        {"styles": {"A4": BOLD}},
        {"B4": "Asian, total | May"},
    ),
    "names that come once for each date": (
        "地点|採取日|甲;東|2011-03-18|#;西|2011-03-18|不検出;東|2011-03-19|#;西|2011-03-19|#",
        {},
        {"C3": "西/2011-03-18 | 甲", "C4": "東/2011-03-19 | 甲"},
    ),
    "a total set in under a larger row": (
        "Item|May|June;Sales|900|800;Costs|700|600;   Total net|200|200",
        {},
        {"B4": "Total net | May"},
    ),
    "an acronym without figures": ("Land|May|June;Peru|#|#;USA||;Japan|#|#", {}, {"B4": "Japan | May"}),
    "a first row that rises after a word": (
        "区分|甲|乙|丙|丁;東|不明|1|5|9;西|3|7|2|8;北|4|2|6|1",
        {},
        {"C2": "東 | 乙"},
    ),
    "figures that follow on from their year": (
        "年|件数|人数;|内|;平成3年|4|5;4年|9|2;5年|7|7",
        {},
        {"C3": "平成3年 | 人数"},
    ),
    "a rate above that of its whole": (
        "区分|甲|乙;全国|50.1|20.5;　市部計|55.5|21.5;　郡部計|40.5|18.5",
        {},
        {"B3": "全国/市部計 | 甲"},
    ),
    "a numbered title in two halves": ("|15-2 小売|価格;区分|米|麦;東区|#|#;西区|#|#", {}, {"C3": "東区 | 麦"}),
    "a subtotal after its parts heads nothing": (
        "Item|May|June;Rent|300|510;Fuel|100|200;Subtotal|400|710; Grants|70|20",
        {},
        {"B5": "Grants | May"},
    ),
    "grades under repeated captions name no rows": (
        "State|Rain|Grade|Rain|Grade|Days;Lea|#|D|#|N|#;Hill|#|D|#|N|#;Moor|#|D|#|E|#",
        {},
        {"D3": "Hill | Rain"},
    ),
    "rows given again end at a row further out": (
        "項目|甲|乙;消費|#|#;　　　（再掲）||;　　　家賃|#|#;投資|#|#",
        {},
        {"B5": "投資 | 甲"},
    ),
    "a unit in the corner": (
        "||thousands;Area|Men|Women;North|#|#;South|#|#",
        {"merges": "C1:D1"},
        {"C3": "North | Women"},
    ),
}


def typed(sheet):
    figures = (137 + 7919 * n * n % 8000 for n in itertools.count(3))

    def value(text):
        if text.replace(".", "").isdecimal() and (text == "0" or text[0] != "0"):
            return float(text)
        return next(figures) if text == "#" else text or None

    return [[value(text) for text in row.split("|")] for row in sheet.split(";")]


@pytest.mark.parametrize(("sheet", "options", "expected"), CASES.values(), ids=CASES)
def test_paths(sheet, options, expected):
    found = paths(workbook(typed(sheet), **options))
    assert {name: found.get(name) for name in expected} == expected


def test_rows_that_are_given_again_are_left_out_of_a_sum():
    found = cells(workbook(typed("県|甲|乙;青森|#|#;都市（再掲）||;青葉市|#|#")))
    assert (found["B2"].total, found["B4"].total) == (None, "of which")


def test_a_unit_in_the_next_cell_is_the_figures():
    found = cells(workbook(typed("区分|人数||金額|;東区|#|人|#|円;西区|#|人|#|円"), merges="B1:C1 D1:E1"))
    assert {name: cell.unit for name, cell in found.items()} == {"B2": "人", "D2": "円", "B3": "人", "D3": "円"}


def test_a_reading_below_the_limit_is_a_mark():
    cell = cells(workbook(typed("地点|甲|乙;東|不検出|#;西|#|#")))["B2"]
    assert (cell.value, cell.flag) == (None, "not detected")


def test_a_column_of_units_on_the_right():
    found = cells(workbook(typed("品目|28年|29年|単位;鉄鋼|#|#|t;自動車|#|#|台")))
    assert {name: cell.unit for name, cell in found.items()} == {"B2": "t", "C2": "t", "B3": "台", "C3": "台"}
