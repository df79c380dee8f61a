"""Units, periods and labels that make figures usable as they come."""

import io

import openpyxl
import pytest

import saguru
from saguru.extractors.tables.cells import read_text
from saguru.extractors.tables.labels import tidy_path
from saguru.extractors.tables.periods import read_period
from saguru.extractors.tables.units import base_of


def html(*rows):
    return "<table>" + "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows) + "</table>"


def formatted(value, code):
    book = openpyxl.Workbook()
    for row in (["店", "実績", "人数"], ["東店", value, 3], ["西店", value, 4]):
        book.active.append(row)
    book.active["B2"].number_format = code
    book.save(file := io.BytesIO())
    return saguru.tables(file.getvalue())[0]


@pytest.mark.parametrize(
    ("label", "period"),
    [
        ("前事業年度 (2019年３月31日)", "2019-03-31"),
        ("当中間連結会計期間末（令和２年９月30日現在）", "2020-09-30"),
        ("第116期 (自 2018年４月１日 至 2019年３月31日)", "FY2018"),
        ("(自 平成30年4月 1日 至 平成31年3月31日 )", "FY2018"),
        ("当事業年度 自 2018年１月１日 至 2018年12月31日", "2018-01-01/2018-12-31"),
        ("2019年度（2019年7月1日から2020年6月30日まで）", "2019-07-01/2020-06-30"),
        ("2020年3月期", "2020-03"),
        ("2019年４月１日残高", "2019-04-01"),
        ("Year ended December 31, 2020", "2020-01-01/2020-12-31"),
        ("Year ended 28 February 2021", "2020-03-01/2021-02-28"),
        ("As at 31 March 2021", "2021-03-31"),
        ("第116期", None),
        ("1990年4月2日から1995年4月1日までに生まれた方", None),
        ("第3回社債 (2025年3月31日)", None),
        ("前事業年度 (2019年2月30日)", None),
    ],
)
def test_terms(label, period):
    assert ((found := read_period(label)) and found.text()) == period


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("※2、※4 90,136", 90136),
        ("※３ ， ※５ △269", -269),
        ("※1,2 500", 500),
        ("※12 345", 345),
        ("※[1],※[2]1,200", 1200),
        ("(注1) 75", 75),
        ("※1\n480", 480),
        ("※ 1,234", 1234),
        ("※1 －", None),
    ],
)
def test_footnote_marks_before_a_figure(text, value):
    assert (read_text(text).value, read_text(text).flag.split("; ")[0]) == (value, "footnote")


def test_a_unit_inside_a_table_is_every_columns_and_in_no_path():
    rows = [["", "", "(単位：百万円)"], ["", "前事業年度<br>(2019年３月31日)", "当事業年度<br>(2020年３月31日)"]]
    found = saguru.tables(html(*rows, ["現金", "※1、※2 120", "※1 135"], ["土地", "40", "45"]))
    assert [(len(c.column_path), c.unit, c.period, c.base_value, c.base_unit) for c in found[:2]] == [
        (1, "百万円", "2019-03-31", 120_000_000, "円"),
        (1, "百万円", "2020-03-31", 135_000_000, "円"),
    ]


def test_a_folded_statement_shares_its_term_and_unit_until_text_comes_between():
    body = [["当期首残高", "10", "20"], ["当期変動額", "1", "3"], ["当期末残高", "11", "23"]]
    page = "<h2>変動計算書</h2><p>前事業年度（自 2018年４月１日 至 2019年３月31日）</p>"
    page += html(["", "", "（単位：千円）"], ["", "資本金", "剰余金"], *body) + html(["", "自己株式", "純資産"], *body)
    page += "<p>従業員の状況</p>" + html(["", "男", "女"], ["本社", "5", "6"])
    assert [(cell.unit, cell.period) for cell in saguru.tables(page)[::2]] == [
        *[("千円", "2018-03-31"), ("千円", "FY2018"), ("千円", "2019-03-31")] * 2,
        (None, None),
    ]


@pytest.mark.parametrize(
    ("unit", "base"),
    [
        *[(unit, (3, "円")) for unit in ("千円", "1,000円", "１０００ 円")],
        ("10億円", (9, "円")),
        ("千万人", (7, "人")),
        ("千株", (3, "株")),
        ("千円/人", (3, "円/人")),
        ("ｋｍ", (0, "km")),
        ("m", (0, "m")),
        ("$m", (6, "$")),
        ("millions of dollars", (6, "dollars")),
        ("'000", (3, None)),
        ("fraction", (2, "%")),
        ("10万人当たり", (0, "10万人当たり")),
        ("per thousand", (0, "per thousand")),
        ("人，千円", (None, None)),
        (None, (0, None)),
    ],
)
def test_base_units(unit, base):
    assert base_of(unit) == base


def test_a_base_value_is_exact_and_only_of_numbers():
    found = saguru.tables("（単位：千人）\n区,男,女\n東,1.1,x\n西,0.007,2\n")
    assert [cell.base_value for cell in found] == [1100, None, 7, 2000]


def test_tidy_labels():
    assert tidy_path(("総 数 Total", "ｺｰﾋｰ［1］", "１０ 歳 ～ １４ 歳")) == "総数 Total > コーヒー > 10歳~14歳"
    cell = saguru.tables("区,組 合 員 数,人口\n東　区,5,9\n西　区,6,8\n")[0]
    assert (cell.column_path, cell.tidy_row, cell.tidy_column) == (("組 合 員 数",), "東区", "組合員数")


def test_a_month_among_era_years_is_its_own_and_the_years_go_on():
    found = saguru.tables("令和2年版 面積\n年次,面積,人口\n平成2年,50,700\n7,51,710\n8.3(変更前),52,720\n12,53,730\n")
    assert [cell.period for cell in found[::2]] == ["1990", "1995", "1996-03", "2000"]


def test_rows_are_not_nested_under_the_last_of_a_list_of_subtotals():
    found = saguru.tables("区,票\n区部計,900\n市部計,400\n島部計,12\n　北区,500\n　南区,400\n")
    assert [cell.row_path for cell in found[3:]] == [("北区",), ("南区",)]


def test_brackets_are_negative_in_english_accounts():
    found = saguru.tables('Item,2023,2024\nSales,900,"1,100"\nExpenses,(300),$(450)\nProfit,600,650\n')
    assert [(cell.value, cell.text, cell.flag) for cell in found[2:4]] == [
        (-300, "(300)", None),
        (-450, "$(450)", None),
    ]
    assert found[0].total is None


@pytest.mark.parametrize(
    "table",
    [
        "Group,Men,Women\nUrban,41,43\nRural,(30),35\n",
        "Term,A,B\nIncome,41,43\n,(30),(35)\nTax,12,14\n,(3),(4)\n",
        "Item,A,B\nIncome,41,-43\nTax,(30),35\n",
        "区分,A,B\n収入 Income,41,43\n税 Tax,(30),35\n",
    ],
)
def test_brackets_elsewhere_are_only_flagged(table):
    assert [(cell.value, cell.flag) for cell in saguru.tables(table) if cell.text == "(30)"] == [(30, "in brackets")]


def test_two_lines_of_a_cell_are_not_one_number_and_hidden_keys_are_not_read():
    keys = ("<i hidden><b>7</b></i>45", '<i style="visibility: hidden">7</i>46')
    found = saguru.tables(
        html(["Farm", "Cows", "Pigs"], ["Ash", "210<br>315", "9"], ["Oak", *keys], ["Elm", "1 250", "8"])
    )
    assert [cell.value for cell in found] == ["210\n315", 9, 45, 46, 1250, 8]


@pytest.mark.parametrize(
    ("stored", "code", "value", "unit"),
    [
        (1.25, "[h]:mm", 1.25, "days"),
        (987_600, '0"."0,"万円"', 98.76, "万円"),
        (987_600, '0\\.0000"万円"', 98.76, "万円"),
        (250_000_000, '0!.00,,"億円"', 2.5, "億円"),
    ],
)
def test_formats_that_change_what_a_number_means(stored, code, value, unit):
    assert ((cell := formatted(stored, code)).value, cell.unit) == (value, unit)


def test_measurements_before_their_kind_are_data():
    found = saguru.tables("weight,feed\n179,bean\n160,bean\n236,soy\n227,soy\n")
    assert [cell.value for cell in found if cell.column_path == ("weight",)] == [179, 160, 236, 227]


def test_editions_become_one_series_and_the_latest_revision_wins():
    editions = [
        "第3表 歳入（平成28年度～30年度）\n年度,市 税（千円）,職員\n平成28年度,5000,70\n29,6000,71\n30,p 7000,72\n",
        "第4表 歳入（令和元年度）\n年度,市税（千円）,職員\n平成29年度,6000,71\n30,7200,72\n令和元年度,8000,73\n",
        "第4表 歳 入\n年度,市税（百万円）,職員\n平成30年度,…,72\n令和元年度,r 8.1,73\n2,9,74\n",
    ]
    series = saguru.time_series(*(saguru.tables(text) for text in editions))
    assert [(one.period, one.value, one.flag, one.edition) for one in series if one.column == "市税"] == [
        ("FY2016", 5_000_000, None, 0),
        ("FY2017", 6_000_000, None, 1),
        ("FY2018", 7_200_000, None, 1),
        ("FY2019", 8_100_000, "revised", 2),
        ("FY2020", 9_000_000, None, 2),
    ]
    assert ({(one.table, one.row) for one in series}, len(series)) == ({("歳入", "")}, 10)


def test_editions_of_one_year_each_keep_their_numbered_rows():
    editions = [f"人口（{year}年）\n年齢,男,女\n0,{n},12\n1,13,14\n2,15,16\n" for year, n in ((2020, 10), (2021, 11))]
    series = saguru.time_series(*map(saguru.tables, editions))
    assert [(one.row, one.column, one.period, one.value) for one in series[:2]] == [
        ("0", "男", "2020", 10),
        ("0", "男", "2021", 11),
    ]


def test_editions_match_whatever_numbers_and_years_their_titles_have():
    titles = ["第Ⅲ表 転入（平成23年，24年）", "（参考）表－2 転入（平成24年，25年）", "第4表 転入（続き）"]
    editions = [f"{title}\n年,男,女\n{year}年,10,12\n" for year, title in enumerate(titles, 2012)]
    series = saguru.time_series(*map(saguru.tables, editions))
    assert [(one.table, one.period) for one in series[:3]] == [("転入", "2012"), ("転入", "2013"), ("転入", "2014")]


def test_a_counter_beside_a_name_under_one_caption_is_a_name():
    found = saguru.tables("区分,住民基本台帳,\n地区,世帯,人口\n東区,1200,2950\n西区,860,1930\n")
    assert [cell.tidy_column for cell in found[:2]] == ["住民基本台帳 > 世帯", "住民基本台帳 > 人口"]


def test_semicolons_with_decimal_commas_may_have_japanese_labels():
    assert [cell.value for cell in saguru.tables("地区;面積\n東区;2950,5\n西区;1930,25\n")] == [2950.5, 1930.25]


@pytest.mark.parametrize(
    ("title", "period"),
    [
        ("人口（令和5年4月1日現在）", "2023-04-01"),
        ("令和5年 人口（令和5年10月分）", "2023-10"),
        ("検査数【2020/1/15～2021/2/2】", "2020-01-15/2021-02-02"),
        ("Permits: November - 2015", "2015-11"),
        ("Fiscal Year 2018 Collections", "FY2018"),
        ("Permits by town: 2017", "2017"),
        ("Permits: 2004-18", None),
        ("Permits: 2005 and 2010", None),
        ("Sales in 2012 dollars", None),
    ],
)
def test_a_title_dates_its_table_as_exactly_as_it_can(title, period):
    assert saguru.tables(f"{title}\nTown,Homes,Shops\nLea,50,9\nHill,40,7\n")[0].period == period


def test_monthly_editions_do_not_replace_each_other():
    editions = [f"人口（令和5年{n}月1日現在）\n区,男,女\n{n} 東灘,{n}0,12\n9 兵庫,13,14\n" for n in (4, 5)]
    series = saguru.time_series(*map(saguru.tables, editions))
    assert [(one.table, one.period, one.value) for one in series[:2]] == [
        ("人口", "2023-04-01", 40),
        ("人口", "2023-05-01", 50),
    ]


def test_a_year_among_the_words_of_a_caption_is_its_period():
    found = saguru.tables("Sector,FY 18 Tax,FY 17 Tax,Change from FY 17\nHotels,90,70,20\nShops,45,41,4\n")
    assert [cell.period for cell in found[:3]] == ["FY2018", "FY2017", None]
    assert [(one.column, one.value) for one in saguru.time_series(found)[:2]] == [("Tax", 70), ("Tax", 90)]


def test_an_edition_without_periods_is_named():
    with pytest.warns(UserWarning, match="Edition 0 is left out"):
        assert saguru.time_series(saguru.tables("Town,Homes,Shops\nLea,50,9\nHill,40,7\n")) == []


def test_brackets_are_negative_beside_percentages_with_minus_signs():
    found = saguru.tables("Town,Budget,Variance,Share\nLea,900,(45),-5.0%\nHill,400,30,7.5%\n")
    assert [cell.value for cell in found[:3]] == [900, -45, -5.0]
