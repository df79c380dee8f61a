"""What a sum must leave out, so that the rest comes to the total."""

import pytest
from sheets import cells, workbook

_ = None


def marks(rows, head=("区分", "甲", "乙", "丙")):
    found = cells(workbook([head, *rows]))
    return [found[f"{'ABCD'[len(head) - 1]}{number}"].total for number in range(2, len(rows) + 2)]


@pytest.mark.parametrize(("first", "mark"), [(3001, "subtotal"), (3004, _)])
def test_a_sum_of_rounded_parts(first, mark):
    rows = [["東北", first, 5199, 7700], ["青森", 1000, 2100, 3300], ["岩手", 2000, 3100, 4400], ["沖縄", 70, 81, 95]]
    assert marks(rows) == [mark, _, _, _]


def test_a_subtotal_with_nothing_under_it_is_a_part():
    rows = [["総数", 170, 290, 41], ["アジア計", 100, 200, 30], ["韓国", 60, 120, 10], ["中国", 40, 80, 20]]
    assert marks([*rows, ["アフリカ計", 70, 90, 11]]) == ["total", "subtotal", _, _, _]


def test_a_subtotal_with_only_some_parts_listed():
    rows = [["総数", 175, 297, 43], ["アジア計", 100, 200, 30], ["韓国", 60, 120, 10], ["欧州計", 70, 90, 11]]
    rows += [["英国", 30, 50, 4], ["仏国", 40, 40, 7], ["その他", 5, 7, 2]]
    assert marks(rows) == ["total", _, "of which", "subtotal", _, _, _]


def test_a_level_is_no_sum_of_another_and_their_difference():
    rows = [["出生", 900, 710, 55], ["死亡", 800, 650, 40], ["自然増減", 100, 60, 15], ["婚姻", 31, 47, 9]]
    assert marks(rows) == [_, _, _, _]


def test_sums_among_labels_that_come_round():
    areas = {"North": (300, 510), "Lea": (100, 200), "Hill": (200, 310), "Isle": (47, 83)}
    rows = [[area, f"{year}年", a * k, b * k] for area, (a, b) in areas.items() for year, k in ((2015, 1), (2016, 3))]
    assert marks(rows) == ["subtotal"] * 2 + [_] * 6


def test_former_towns_are_parts_of_the_new_one():
    rows = [
        ["青葉市", 300, 510, 70],
        ["（旧：東町）", 100, 200, 30],
        ["（旧：西町）", 200, 310, 40],
        ["港町", 9, 47, 83],
    ]
    assert marks(rows) == [_, "of which", "of which", _]


def test_all_of_one_kind_is_no_total():
    rows = [["Canola", 31, 47, 5], ["All wheat", 90, 12, 8], ["Oats", 7, 66, 2], ["Prairie total", 200, 300, 40]]
    assert marks(rows) == [_, _, _, "subtotal"]


def test_a_breakdown_has_the_period_of_its_whole():
    rows = [
        ["平成22年", 280, 490],
        ["23年", 290, 505],
        ["平成24年1月", 300, 510],
        ["東区", 100, 200],
        ["西区", 200, 310],
    ]
    found = cells(workbook([["年月・区", "世帯", "人口"], *rows]))
    assert [found[f"B{number}"].period for number in range(3, 7)] == ["2011", *["2012-01"] * 3]


def test_a_title_with_a_span_of_years_dates_nothing():
    rows = [["第1表 物価指数（平成29～令和3年）"], ["品目", "ウエイト", "品目数"], ["食料", 260, 7], ["住居", 190, 4]]
    assert cells(workbook(rows))["B3"].period is None


def test_a_total_indented_under_its_last_part():
    rows = [["Item", "May", "June"], ["Rent", 300, 510], ["Other", 100, 200], ["   Total costs", 400, 710]]
    found = cells(workbook(rows))
    assert (found["B3"].total, found["B4"].total, found["B4"].row_path) == (_, "total", ("Total costs",))


def test_only_the_finest_of_two_breakdowns_is_summed():
    sexes, ages = [["男", 140, 250, 31], ["女", 160, 260, 39]], [["若年", 50, 90, 8], ["壮年", 180, 300, 42]]
    parts = [*sexes, *ages, ["老年", 70, 120, 20]]
    assert marks([["総数", 300, 510, 70], *parts]) == ["total", "of which", "of which", _, _, _]


def test_breakdowns_on_both_sides_of_a_total():
    ages = [["若年", 50, 90, 8], ["壮年", 180, 300, 42], ["老年", 70, 120, 20]]
    rows = [["男", 140, 250, 31], ["女", 160, 260, 39], ["合計", 300, 510, 70], *ages]
    assert marks(rows) == ["of which", "of which", "total", _, _, _]
