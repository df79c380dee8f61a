"""How Japanese reports and accounts print their tables."""

import pytest
from printing import pdf, rule, table, text
from sheets import paths, workbook

import saguru

TOWNS = [["地区", "世帯", "人口"], ["東区", "1,200", "2,950"], ["西区", "860", "1,930"]]


def cells(*pages):
    return {("/".join(c.row_path), "/".join(c.column_path)): c.value for c in saguru.tables(pdf(*pages))}


def test_a_unit_in_the_first_figures_box_is_its_columns():
    rows = [
        ["品目", "重さ", "価格", "順位"],
        ["りんご", "", "", "2"],
        ["^", "^", "^", "^"],
        ["もも", "250", "410", "1"],
    ]
    stacked = [(216, "ｇ", "320"), (286, "円", "180")]
    page = table(rows) + "".join(text(x, 130, a, align="right") + text(x, 148, b, align="right") for x, a, b in stacked)
    assert [(*c.row_path, *c.column_path, c.value, c.unit) for c in saguru.tables(pdf(page))] == [
        ("りんご", "重さ", 320, "ｇ"),
        ("りんご", "価格", 180, "円"),
        ("りんご", "順位", 2, None),
        ("もも", "重さ", 250, "ｇ"),
        ("もも", "価格", 410, "円"),
        ("もも", "順位", 1, None),
    ]


MARKS = [["教科", "分野", "正答率", "全体"], ["国語", "知識", 69.5, 66.9], [None, "活用", 57.2, None]]
MARKS += [["算数", "知識", 73.5, 67.7], [None, "活用", 58.1, None]]


def test_a_figure_merged_over_a_parents_rows_is_the_parents():
    found = cells(table([[str(value or "^") for value in row] for row in MARKS]))
    assert (len(found), found["国語", "全体"], found["算数/活用", "正答率"]) == (6, 66.9, 58.1)
    found = paths(workbook(MARKS, merges="A2:A3 A4:A5 D2:D3"))
    assert (found["D2"], found["D4"]) == ("国語 | 全体", "算数/知識 | 全体")


def test_ranges_written_downwards_are_captions():
    rows = [["地区", "", ""], *[["^"] * 3] * 4, *TOWNS[1:]]
    downwards = (
        (x, n, letter) for x, label in [(185, "１～９人"), (255, "１０～１９人")] for n, letter in enumerate(label)
    )
    page = table(rows) + "".join(text(x, 115 + 11 * n, letter, align="center") for x, n, letter in downwards)
    assert list(cells(page))[:2] == [("東区", "１～９人"), ("東区", "１０～１９人")]


def test_tables_side_by_side_have_their_own_captions():
    page = text(40, 70, "世帯と人口", size=14) + table(TOWNS) + table(TOWNS, left=320, top=99.5)
    page += text(40, 92, "昼間") + text(290, 92, "（単位：人）", align="right")
    page += text(320, 92, "夜間") + text(570, 92, "（単位：千人）", align="right")
    assert [(cell.title, cell.unit) for cell in saguru.tables(pdf(page))[1::4]] == [
        ("世帯と人口 昼間", "人"),
        ("世帯と人口 夜間", "千人"),
    ]


@pytest.mark.parametrize(
    "term",
    [["自 令和4年4月1日", "至 令和5年3月31日"], ["(自)令和4年4月1日(至)令和5年3月31日"]],
    ids=["two lines", "one"],
)
def test_the_dates_under_a_title_give_the_period(term):
    page = text(100, 50, "損益計算書") + "".join(text(100, 66 + 13 * n, line) for n, line in enumerate(term))
    page += table([["科目", "金額"], ["売上高", "9,100"], ["売上原価", "6,200"]])
    assert {(cell.title[:5], cell.period) for cell in saguru.tables(pdf(page))} == {("損益計算書", "FY2022")}


def test_a_banner_under_a_boxed_header_heads_the_first_rows():
    def section(top, name, gap):
        rows = [[row[0], *row[1:], "4,400"] for row in TOWNS[1:]]
        return text(200, top + 13, name) + text(220 + gap, top + 13, "(概数)") + table(rows, top=top + 18, rules="none")

    page = table([[*TOWNS[0], "面積"]]) + section(118, "昼間", 8) + section(172, "夜間", 5)
    assert list(cells(page))[::6] == [("昼間 (概数)/東区", "世帯"), ("夜間 (概数)/東区", "世帯")]


def test_the_values_of_a_bar_chart_are_no_table():
    bars = list(zip(range(60, 400, 50), [30, 95, 80, 62, 45, 28, 12], strict=True))
    page = rule(40, 300, 420, 300) + rule(40, 180, 40, 300)
    for x, height in bars:
        top = 300 - height
        page += rule(x, top, x, 300) + rule(x + 20, top, x + 20, 300) + rule(x, top, x + 20, top)
        page += text(x, top - 3, f"{height}.5")
    assert saguru.tables(pdf(page)) == []


def test_headings_above_the_first_figures_keep_their_indents():
    labels = ["資産の部", "　流動資産", "　　現金", "　　未収金", "負債の部", "　流動負債", "　　借入金"]
    rows = [[label, *(["9,100", "6,200"] if label.startswith("　　") else ["", ""])] for label in labels]
    found = cells(table([["科目", "期首", "期末"], *rows], rules="down"))
    assert [row for row, _ in found][::2] == [
        "資産の部/流動資産/現金",
        "資産の部/流動資産/未収金",
        "負債の部/流動負債/借入金",
    ]


def test_a_caption_in_a_bent_box_heads_the_boxes_inside_the_bend():
    page = table([["地区", "", "男", "女"], ["東区", "2,950", "1,450", "1,500"]], rules="none")
    page += table([["", "", "", ""]], top=118) + text(165, 110, "人口")
    page += rule(40, 93, 360, 93) + rule(220, 100, 360, 100) + rule(220, 100, 220, 118) + rule(290, 100, 290, 118)
    page += "".join(rule(x, 93, x, 118) for x in (40, 150, 360))
    assert [column for _, column in cells(page)] == ["人口", "人口/男", "人口/女"]


def test_a_table_under_another_with_only_a_year_between_has_its_title_and_unit():
    page = (
        text(40, 70, "図表3 世帯と人口") + text(40, 92, "（令和4年度）") + text(290, 92, "（単位：人）", align="right")
    )
    page += table(TOWNS) + text(40, 192, "（令和5年度）") + table(TOWNS, top=200)
    assert [(cell.title, cell.unit, cell.period) for cell in saguru.tables(pdf(page))[1::4]] == [
        ("図表3 世帯と人口", "人", "FY2022"),
        ("図表3 世帯と人口", "人", "FY2023"),
    ]


def test_a_page_whose_digits_alone_can_be_decoded_is_refused():
    rows = [["地区", "世帯", "人口"], *([name, "1,200", "2,950"] for name in ["東部地域", "西部地域", "南部地域"] * 6)]
    with pytest.raises(saguru.Refused, match="cannot be decoded"):
        saguru.tables(pdf(table(rows), unicode=str.isascii))


def test_a_long_full_table_without_labels_is_no_chart():
    page = table([[f"{(7 * row + 3 * column) % 11}.5" for column in range(3)] for row in range(36)], top=40)
    assert len(saguru.tables(pdf(*[page] * 10))) == 1080


def test_the_right_half_of_a_spread_has_the_labels_of_the_left():
    names = ["東区", "西区", "南区", "北区"]
    left = table([["地区", "世帯"], *([name, f"{n}10"] for n, name in enumerate(names, 1))])
    right = table([["男", "女"], *([f"{n}20", f"{n}30"] for n in range(1, 5))], left=450, widths=(70,))
    found = cells(left + right)
    assert (len(found), found["西区", "世帯"], found["北区", "男"]) == (12, 210, 420)


def test_a_caption_over_ruled_columns_needs_no_rule_under_it():
    rows = [["", "男", "女", "男", "女"], ["東区", "620", "580", "510", "490"], ["西区", "410", "450", "320", "340"]]
    page = table(rows, top=118, rules="none") + "".join(rule(40, y, 430, y) for y in (100, 136, 172))
    page += "".join(rule(x, 118 if x in (220, 360) else 100, x, 172) for x in (40, 150, 220, 290, 360, 430))
    page += text(220, 113, "昼間", align="center") + text(360, 113, "夜間", align="center")
    assert [column for row, column in cells(page) if row == "東区"] == ["昼間/男", "昼間/女", "夜間/男", "夜間/女"]


def test_a_caption_that_is_wrapped_round_the_bend_of_its_box_is_whole():
    page = table([["東区", "2,950", "45"], ["西区", "1,930", "31"]], top=136)
    page += text(154, 113, "治療を") + text(154, 131, "要する者") + text(224, 131, "うち重症")
    page += rule(40, 100, 290, 100) + rule(220, 118, 290, 118) + rule(220, 118, 220, 136)
    page += "".join(rule(x, 100, x, 136) for x in (40, 150, 290))
    assert [column for row, column in cells(page) if row == "東区"] == ["治療を要する者", "治療を要する者/うち重症"]


def test_a_formula_or_a_western_year_under_a_caption_is_no_part_of_it():
    page = table([["地区", "", ""], ["^"] * 3, *TOWNS[1:]])
    page += text(160, 113, "平成6年度") + text(160, 129, "1994") + text(230, 113, "差引") + text(230, 129, "B-A")
    assert list(cells(page))[:2] == [("東区", "平成6年度"), ("東区", "差引")]


def test_footnote_numbers_beside_the_labels_are_no_figures():
    page = table(TOWNS) + text(125, 131, "※1") + text(125, 149, "※2")
    assert sorted(cells(page).values()) == [860, 1200, 1930, 2950]


def test_a_centred_title_is_no_caption_of_an_unruled_table():
    rows = [["Town", "Homes", "People", "Shops"], ["Lea", "1,200", "2,950", "31"], ["Hill", "860", "1,930", "17"]]
    page = text(240, 68, "Census of Towns", bold=True, align="center") + table(rows, rules="none")
    page += text(240, 80, "March 2024", bold=True, align="center")
    first = saguru.tables(pdf(page))[0]
    assert (first.title, first.column_path, first.period) == ("Census of Towns March 2024", ("Homes",), "2024-03")


def test_a_large_title_is_found_above_a_paragraph():
    page = text(40, 30, "世帯と人口（2024/3/31時点）", size=14) + table(TOWNS, top=140)
    page += "".join(text(40, 55 + 14 * n, "この表は住民基本台帳に記録された数を集計したものである。") for n in range(5))
    assert {(cell.title, cell.period) for cell in saguru.tables(pdf(page))} == {
        ("世帯と人口（2024/3/31時点）", "2024-03-31")
    }


def test_without_a_header_the_first_heading_is_like_the_others():
    rows = [["(1) 収益", ""], ["　会費", "4,500"], ["　寄付金", "1,700"], ["(2) 費用", ""], ["　通信費", "2,030"]]
    found = cells(table(rows, rules="none"))
    assert [row for row, _ in found] == ["(1) 収益/会費", "(1) 収益/寄付金", "(2) 費用/通信費"]


@pytest.mark.parametrize(
    ("cover", "title", "period"),
    [
        ("令和6年度 予算書", "歳入", "FY2024"),
        ("令和6年度版 統計書", "歳入", None),
        ("令和6年度 予算書", "前年の歳入", None),
    ],
)
def test_an_undated_table_has_the_fiscal_year_on_the_cover(cover, title, period):
    body = pdf(text(100, 200, cover, size=24), text(40, 90, title) + table(TOWNS))
    assert {cell.period for cell in saguru.tables(body, pages=2)} == {period}


def test_a_header_that_no_rule_parts_from_the_first_row_is_not_joined_to_its_figures():
    rows = [["", "", ""], ["^", "^", "^"], ["西区", "860", "1,930"]]
    xs = (44, 170, 240)
    lines = [(113, "", "世帯数", "人口"), (131, "東区", "1,200", "2,950")]
    ink = "".join(text(x, y, word) for y, *words in lines for x, word in zip(xs, words, strict=True) if word)
    found = cells(table(rows) + ink)
    assert (len(found), found["東区", "世帯数"], found["西区", "人口"]) == (4, 1200, 1930)


def test_a_tariff_is_labelled_by_the_rising_numbers_of_its_first_column_and_its_header():
    rows = [["削減率", "床面積", "<", "<"], ["^", "100㎡", "200㎡", "300㎡"]]
    rows += [[f"{rate}%", *(f"{rate * size:,}円" for size in (171, 352, 533))] for rate in (10, 30, 50, 70)]
    found = cells(table(rows))
    assert (len(found), found["30%", "床面積/200㎡"]) == (12, 10560)


def test_counts_that_are_written_with_two_digits_are_no_row_codes():
    rows = [["Disease", "West", "Total"], *([name, "00", "12"] for name in ("Mumps", "Measles", "Rubella", "Polio"))]
    assert cells(table([*rows, ["Tetanus", "02", "15"]]))["Tetanus", "West"] == "02"


def test_significance_stars_and_a_closing_full_stop_leave_a_number():
    rows = [["Term", "Estimate", "Cost"], ["Age", "1.076∗∗", "$85."], ["Income", "0.224∗", "$6,205."]]
    assert list(cells(table(rows)).values()) == [1.076, 85, 0.224, 6205]


@pytest.mark.xfail(strict=True, reason="the right half is read as a table without row labels")
def test_a_table_that_is_too_wide_for_its_page_goes_on_at_the_next():
    right = [["男", "女"], ["1,400", "1,550"], ["900", "1,030"]]
    assert cells(table(TOWNS), table(right, widths=(70,))).get(("西区", "女")) == 1030


@pytest.mark.xfail(strict=True, reason="two numbers in one cell stay text")
def test_a_number_with_a_ratio_after_it_is_a_number():
    assert cells(table([*TOWNS, ["南区", "1,303 (100.2%)", "1,500"]], widths=(110,)))["南区", "世帯"] == 1303


WARDS = [*TOWNS, ["南区", "740", "1,610"]]
WIDE = [["地区", "男", "女", "世帯", "面積"], ["東区", "120", "340", "56", "78"], ["西区", "150", "310", "52", "71"]]


def test_only_the_header_may_be_boxed():
    page = table([["地区", "人口", "<"], ["^", "男", "女"]]) + table(WARDS[1:], top=136, rules="none")
    assert cells(page)["南区", "人口/女"] == 1610


def test_text_far_above_a_header_is_no_caption():
    above = text(260, 60, "市民課") + text(44, 77, "住民基本台帳") + text(44, 95, "各区の状況")
    assert cells(above + table(WARDS, rules="none"))["南区", "人口"] == 1610


def test_a_lone_caption_has_all_the_columns_that_it_is_centred_over():
    found = cells(text(316, 95, "令和二年", align="center") + table(WIDE, rules="none"))
    assert [column for row, column in found if row == "東区"] == [f"令和二年/{name}" for name in WIDE[0][1:]]


def test_a_captions_rule_may_run_under_the_start_of_the_next():
    page = text(215, 92, "人口") + text(335, 92, "住宅") + rule(160, 97, 330, 97) + table(WIDE, rules="none")
    assert cells(page)["東区", "人口/男"] == 120


def test_a_letter_may_be_a_rows_whole_label():
    rows = [["Class", "Men", "Women"], ["A", "1,200", "2,950"], ["B", "-", "1,930"], ["C", "…", "1,610"]]
    assert cells(table(rows, rules="across"))["A", "Men"] == 1200


def test_a_numbered_title_covers_both_tables_under_it():
    page = text(40, 90, "表1 世帯と人口") + table(TOWNS) + table(TOWNS, left=320)
    assert [cell.title for cell in saguru.tables(pdf(page))] == ["表1 世帯と人口"] * 8


def test_labels_may_each_have_an_indent_of_their_own():
    names = ["市部", "東区", "本町", "一丁目"]
    page = table([["区分", "世帯"], ["総数", "1,200"], ["", "860"], ["", "740"], ["", "640"], ["", "540"]])
    page += "".join(text(54 + 10 * n, 149 + 18 * n, name) for n, name in enumerate(names))
    assert cells(page)["/".join(["総数", *names]), "世帯"] == 540
