"""Values, units, periods, totals, titles and notes."""

from datetime import date

import pytest
from sheets import cells, workbook

from saguru.extractors import tables
from saguru.extractors.base import Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.tables.periods import Period, read_periods

_ = None


@pytest.mark.parametrize(
    ("written", "shown", "value", "flag", "unit"),
    [
        ("△1,234", _, -1234, _, _),
        ("▲ 0.5", _, -0.5, _, _),
        ("１２，３４５", _, 12345, _, _),
        ("1 234", _, 1234, _, _),
        ("12.5%", _, 12.5, _, "%"),
        ("3万円", _, 30000, _, "円"),
        ("-$5.50", _, -5.5, _, "$"),
        ("r 1,200", _, 1200, "revised", _),
        ("98p", _, 98, "provisional", _),
        ("(12)", _, 12, "in brackets", _),
        ("－", _, _, "nil", _),
        ("…", _, _, "not available", _),
        ("ｘ", _, _, "suppressed", _),
        ("007", _, "007", _, _),
        ("12345678901234567890", _, "12345678901234567890", _, _),
        ("1,2", _, "1,2", _, _),
        ("令和2年4月1日", _, "2020-04-01", _, _),
        (date(2020, 4, 1), '[$-411]ggge"年"m"月"d"日"', "2020-04-01", _, _),
        ("1 Apr 2020", _, "2020-04-01", _, _),
        ("31/01/2020", _, "2020-01-31", _, _),
        ("01/02/2020", _, "01/02/2020", "day and month could be swapped", _),
        ("3.5-", _, -3.5, _, _),
        (7, "000", "007", _, _),
        (0.25, "0.0%", 0.25, _, "fraction"),
        (1200, '"r "#,##0', 1200, "revised", _),
        (-5, '#,##0;"△ "#,##0', -5, _, _),
        (0, _, 0, _, _),
    ],
)
def test_values(written, shown, value, flag, unit):
    rows = [["区", "人口", "値"], ["東区", 900, 55], ["西区", 150, written], ["北区", 320, 81]]
    cell = cells(workbook(rows, styles={"C3": {"num_format": shown}} if shown else {}))["C3"]
    assert (cell.value, cell.flag, cell.unit) == (value, flag, unit)


def test_a_sign_in_a_column_of_its_own():
    found = cells(
        workbook([["区", "人口", _, "増減"], ["東区", 900, "△", 55], ["西区", 150, "r", 8], ["北区", 320, _, 81]])
    )
    assert [(found[name].value, found[name].flag) for name in ("D2", "D3", "D4")] == [(-55, _), (8, "revised"), (81, _)]
    assert "C2" not in found


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("平成2年 7 12", "1990 1995 2000"),
        ("平成30年度 元 2", "FY2018 FY2019 FY2020"),
        ("昭和63年 平成元年 2年", "1988 1989 1990"),
        ("令和5年11月 12 1月", "2023-11 2023-12 2024-01"),
        ("令和5年度/4月 令和5年度/1月", "2023-04 2024-01"),
        ("昭和/63 平成/2", "1988 1990"),
        ("H23.10月 11月", "2011-10 2011-11"),
        ("R4.3 5.3 5.4.1", "2022-03 2023-03 2023-04-01"),
        ("令和2年1月 令和年2月", "2020-01 2020-02"),
        ("H22 23", "2010 2011"),
        ("1999年 2000 01", "1999 2000 2001"),
        ("2003–04 2004-05", "FY2003 FY2004"),
        ("2003-03 2003-04", "2003-03 2003-04"),
        ("2012/Jan 2012/Q2", "2012-01 2012-Q2"),
        ("7 12 1年 0～4歳", "- - - -"),
    ],
)
def test_periods(labels, expected):
    found = read_periods([label.split("/") for label in labels.split()], "", Period())
    assert " ".join((period and period.text()) or "-" for period in found) == expected


def test_a_year_and_a_month_from_the_two_axes():
    assert cells(workbook([["年度", "4月", "1月"], ["令和5", 90, 41]]))["C2"].period == "2024-01"


SHEET = [
    ["第1表　区別人口"],
    [_, _, _, _, "（単位：人，％）"],
    ["区分", "総数", "男", "女", "増加率", "面積（km2）"],
    ["全市", 1000, 480, 520, 1.5, 90.5],
    ["東区", 700, 330, 370, 2.5, 50.25],
    ["　北町", 300, 140, 160, 0.5, 20.25],
    ["　南町", 400, 190, 210, 3.5, 30],
    ["西区", 300, 150, 150, -1.5, 40.25],
    ["うち本町", 120, 55, 65, 1.25, 4],
    ["注）各年10月の値。"],
    ["資料：統計課"],
    [],
    ["第2表　世帯数"],
    ["区分", "世帯数", "人員"],
    ["東区", 310, 2.25],
]


def test_titles_units_and_notes():
    found = cells(workbook(SHEET))
    assert (found["C5"].title, found["C5"].notes) == ("第1表 区別人口", "注）各年10月の値。\n資料：統計課")
    assert [found[name].unit for name in ("C5", "E5", "F5")] == ["人", "％", "km2"]
    assert (found["B15"].title, found["B15"].unit, found["B15"].notes) == ("第2表 世帯数", _, _)


def test_the_unmarked_cells_add_up_to_the_total():
    found = cells(workbook(SHEET))
    assert [found[name].total for name in ("B4", "C5", "C6", "C9")] == ["total", "subtotal", _, "of which"]
    assert sum(cell.value for cell in found.values() if cell.unit == "人" and not cell.total) == 1000


def test_a_total_that_no_word_names():
    found = cells(
        workbook(
            [["地域", "甲", "乙"], ["青葉市", 700, 330], ["北区", 300, 140], ["南区", 400, 190], ["若葉町", 55, 21]]
        )
    )
    assert [found[f"B{row}"].total for row in range(2, 6)] == ["subtotal", _, _, _]


def test_a_county_with_one_town_and_last_years_row():
    rows = [["地域", "甲", "乙"], ["前年", 690, 320], ["山郡", 300, 140], ["山郡北町", 300, 140], ["若葉市", 55, 21]]
    found = cells(workbook(rows))
    assert [found[f"B{row}"].total for row in range(2, 6)] == ["reference", "subtotal", _, _]


def test_units_in_a_row_and_in_a_column():
    assert cells(workbook([["区", "面積", "収量"], [_, "ha", "t"], ["東区", 90, 41]]))["C3"].unit == "t"
    found = cells(workbook([["品目", "単位", "2020年"], ["米", "t", 90], ["牛", "頭", 41], ["豚", "〃", 77]]))
    assert [(cell.row_path, cell.unit) for cell in found.values()] == [(("米",), "t"), (("牛",), "頭"), (("豚",), "頭")]


def test_a_key_survives_an_inserted_row():
    before, after = cells(workbook(SHEET)), cells(workbook([*SHEET[:4], ["新区", 9, 4, 5], *SHEET[4:]]))
    assert before["C8"].about() == after["C9"].about() != after["C8"].about()


@pytest.mark.parametrize(
    ("keyword", "titles"),
    [("人口", ["第1表 区別人口"]), ("青葉市の世帯数", ["第2表 世帯数"]), ("東区", ["第1表 区別人口", "第2表 世帯数"])],
)
def test_a_keyword_keeps_the_tables_that_concern_it(keyword, titles):
    assert sorted({cell.title for cell in cells(workbook(SHEET), keyword).values()}) == titles


def test_a_table_of_another_city_is_turned_down_and_explained():
    body = workbook([["横浜市の人口"], ["区", "人口"], ["東区", 90]])
    with pytest.raises(Rejected, match="no table concerns the keyword"):
        cells(body, "青葉市 人口")
    (loser,) = tables.explain(Document(body), Subject(keyword="青葉市 人口"))
    assert (loser.place, "青葉市" in loser.reason) == ("Sheet1!A2:B3", True)


@pytest.mark.parametrize(
    ("years", "period"),
    [(("１年", "２年"), "2010-05-01"), (("５年", "６年"), "2010-05-01"), (("21年", "22年"), "2009")],
)
def test_school_years_are_not_years_of_the_titles_era(years, period):
    rows = [["児童数（平成22年5月1日現在）"], ["学校", *years], ["青葉", 50, 90], ["若葉", 40, 70]]
    assert cells(workbook(rows))["B3"].period == period


@pytest.mark.parametrize(
    ("title", "sheet", "period"),
    [
        ("人口（令和5年度）", "表1", "FY2023"),
        ("人口", "R5.4.1", "2023-04-01"),
        ("指数（2020年基準）", "12", None),
        ("人口（2023年6月30日公表）", "表1", None),
        ("人口（2020年～2023年）", "表1", None),
    ],
)
def test_a_table_without_dated_labels_has_its_titles_or_sheets_period(title, sheet, period):
    found = cells(workbook([[title], ["区", "人口", "前年の人口"], ["東区", 50, 90], ["西区", 40, 70]], name=sheet))
    assert (found["B3"].period, found["C3"].period) == (period, None)
