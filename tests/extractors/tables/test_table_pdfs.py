import random

import pytest
from printing import SCAN, bar, dots, pdf, rule, table, text

import saguru
from saguru.extractors.base import Refused, Subject
from saguru.extractors.document import Document
from saguru.extractors.pdf import content, markup
from saguru.extractors.tables.readers import pdf as reader
from saguru.pipelines.registry import EXTRACTORS
from saguru.report.explanation import explain

HEAD = ["地区", "世帯", "人口"]
ROWS = [["東区", "1,200", "2,950"], ["　北町", "300", "△740"], ["西区", "860", "1,930"]]
CELLS = {
    (("東区",), ("世帯",)): 1200,
    (("東区",), ("人口",)): 2950,
    (("東区", "北町"), ("世帯",)): 300,
    (("東区", "北町"), ("人口",)): -740,
    (("西区",), ("世帯",)): 860,
    (("西区",), ("人口",)): 1930,
}
PROSE = "この調査は市内に住むすべての世帯を対象として毎年秋に行っているものです。"


def cells(body, **options):
    return {(cell.row_path, cell.column_path): cell.value for cell in saguru.tables(body, **options)}


@pytest.mark.parametrize("rules", ["all", "down", "across", "none"])
@pytest.mark.parametrize("draw", [rule, bar, dots])
def test_a_table_gives_the_same_cells_however_it_is_ruled(rules, draw):
    assert cells(pdf(table([HEAD, *ROWS], rules=rules, draw=draw))) == CELLS


@pytest.mark.parametrize(("turn", "rotate"), [(90, 90), (90, 0), (270, 0), (180, 180), (0, 90)])
def test_a_turned_page_reads_as_an_upright_one(turn, rotate):
    assert cells(pdf(table([HEAD, *ROWS]), turn=turn, rotate=rotate)) == CELLS


@pytest.mark.parametrize("seed", range(20))
def test_every_figure_keeps_its_labels(seed):
    chance = random.Random(seed)
    names = chance.sample(
        ["りんご", "みかん", "ぶどう", "西洋なし", "さくらんぼ", "もも", "かき"], chance.randint(3, 7)
    )
    heads = chance.sample(["出荷量", "面積", "単価", "農家数", "在庫"], chance.randint(2, 5))
    figures = {
        ((name,), (head,)): chance.randrange(2200, 10 ** chance.randint(4, 7)) for name in names for head in heads
    }
    rows = [["品目", *heads], *([name, *(f"{figures[(name,), (head,)]:,}" for head in heads)] for name in names)]
    rules, widths = chance.choice(["all", "down", "across", "none"]), (chance.randint(80, 160), chance.randint(62, 110))
    assert cells(pdf(table(rows, rules=rules, widths=widths), turn=chance.choice([0, 90, 270]))) == figures


@pytest.mark.parametrize("rules", ["all", "none"])
def test_tables_amid_prose_have_their_own_titles_units_and_notes(rules):
    page = text(40, 50, PROSE) + text(40, 76, "表1 世帯と人口") + text(290, 94, "（単位：人）", align="right")
    page += table([HEAD, *ROWS], rules=rules) + text(40, 190, "注：速報値である。") + text(40, 230, PROSE)
    page += text(40, 285, "表2 昨年の世帯と人口") + table([HEAD, *ROWS], top=300, rules=rules)
    found = saguru.tables(pdf(text(40, 50, PROSE), page))
    assert [(cell.title, cell.unit, cell.page, cell.sheet) for cell in found[1::6]] == [
        ("表1 世帯と人口", "人", 2, "page 2"),
        ("表2 昨年の世帯と人口", None, 2, "page 2 table 2"),
    ]
    assert (len(found), "速報値" in found[0].notes) == (12, True)


def test_tables_side_by_side_and_inside_a_frame_are_apart():
    frame = rule(20, 60, 700, 60) + rule(20, 300, 700, 300) + rule(20, 60, 20, 300) + rule(700, 60, 700, 300)
    found = saguru.tables(pdf(frame + table([HEAD, *ROWS]) + table([HEAD, *ROWS], left=400)))
    assert [(cell.row_path, cell.column_path) for cell in found] == [*CELLS, *CELLS]


@pytest.mark.parametrize("rules", ["all", "none"])
def test_a_caption_heads_the_columns_that_it_is_centred_over(rules):
    rows = [["", "輸出", "<", "輸入", "<"], ["品目", "数量", "金額", "数量", "金額"]]
    rows += [["米", "11", "250", "13", "470"], ["麦", "21", "360", "23", "580"]]
    found = cells(pdf(table(rows, rules=rules)))
    assert (found[("米",), ("輸出", "金額")], found[("麦",), ("輸入", "数量")], len(found)) == (250, 23, 8)


def test_an_underline_shows_a_captions_columns_and_wrapped_captions_are_whole():
    rows = [["", "Share", "Under", "Over", "Not"], ["Region", "insured", "forty", "forty", "known"]]
    rows += [["North", "41.5", "12.5", "20.5", "8.5"], ["South", "52.5", "17.5", "31.5", "3.5"]]
    page = text(230, 92, "Age") + rule(226, 97, 430, 97) + table(rows, rules="none")
    assert [path for row, path in cells(pdf(page)) if row == ("North",)] == [
        ("Share insured",),
        ("Age", "Under forty"),
        ("Age", "Over forty"),
        ("Age", "Not known"),
    ]


def test_vertical_and_sideways_labels_are_read_whole():
    rows = [["", "園", "定員", ""], ["", "さくら", "60", "12"], ["^", "ひばり", "90", "15"], ["^", "つばめ", "45", "9"]]
    page = table(rows, widths=(34, 70))
    page += "".join(
        text(x, 135 + 11 * n, letter) for x, run in ((59, "公設置"), (46, "民営")) for n, letter in enumerate(run)
    )
    page += text(255, 117, "Sta", sideways=True)
    assert cells(pdf(page))[("公設置民営", "ひばり"), ("Sta",)] == 15


@pytest.mark.parametrize("rules", ["down", "none"])
def test_letter_spaced_labels_are_one_label_and_keep_their_indents(rules):
    page = table([HEAD, *(["", *row[1:]] for row in ROWS)], rules=rules)
    for y, left, label in ((131, 44, "東区"), (149, 64, "北本町"), (167, 44, "西区")):
        page += "".join(text(left + (130 - left) * n / (len(label) - 1), y, one) for n, one in enumerate(label))
    assert [row for row, _ in cells(pdf(page))][::2] == [("東 区",), ("東 区", "北 本 町"), ("西 区",)]


def test_wrapped_labels_units_and_raised_footnote_numbers():
    page = table([["", "", "人口"], ["^", "^", "^"], ["", "1,200", "2,950"], ["^", "^", "^"], ROWS[2]])
    page += (
        text(180, 115, "面積") + text(180, 128, "（ha）") + text(44, 150, "東区および周辺") + text(44, 163, "の地域")
    )
    page += text(216, 181, "2", size=6)
    first, _, third, _ = saguru.tables(pdf(page))
    assert (first.row_path, first.column_path, first.unit) == (("東区および周辺の地域",), ("面積",), "ha")
    assert (third.value, third.flag) == (860, "footnote")


def test_a_boxed_caption_is_one_however_its_words_are_spread():
    page = table([["", "", "<"], ["^", "男", "女"], *ROWS]) + text(154, 113, "人") + text(200, 113, "口")
    assert cells(pdf(page + text(235, 113, "Population")))[("西区",), ("人 口 Population", "女")] == 1930


def test_a_banner_under_the_header_heads_rows_and_a_date_above_it_is_no_caption():
    page = text(290, 95, "4月1日現在", align="right") + table([HEAD], rules="none") + rule(40, 118, 290, 118)
    page += text(220, 131, "旧市内の地域", align="center") + table([ROWS[0], ROWS[2]], top=136, rules="none")
    assert cells(pdf(page))[("旧市内の地域", "西区"), ("人口",)] == 1930


def test_a_header_may_stand_above_the_rules():
    assert cells(pdf(table([HEAD], rules="none") + table(ROWS, top=122))) == CELLS


@pytest.mark.parametrize("rules", ["all", "none"])
@pytest.mark.parametrize("again", [[HEAD], []], ids=["header repeated", "no header"])
def test_a_table_goes_on_over_pages_with_its_header_and_parents(rules, again):
    more = [["　南町", "410", "880"], ["　港町", "150", "320"], ["北区", "505", "1,010"]]
    pages = [table(rows, rules=rules) for rows in ([HEAD, *ROWS], again + more)]
    body = pdf(*(text(40, 40, "市の統計") + text(400, 40, f"{n}ページ") + page for n, page in enumerate(pages, 1)))
    found = saguru.tables(body)
    assert [(c.row_path, c.column_path, c.page) for c in found if c.value in (860, 880)] == [
        (("西区",), ("世帯",), 1),
        (("西区", "南町"), ("人口",), 2),
    ]
    assert len(found) == 12


def test_the_same_header_under_another_title_is_another_table():
    found = saguru.tables(pdf(*(text(40, 80, f"{year}年の人口") + table([HEAD, *ROWS]) for year in (2019, 2020))))
    assert [(cell.period, cell.page) for cell in found] == [("2019", 1)] * 6 + [("2020", 2)] * 6


def test_a_very_long_table_is_cut_into_sheets_that_keep_the_header(monkeypatch):
    monkeypatch.setattr(reader, "MAX_JOINED_CELLS", 15)
    monkeypatch.setattr(content, "PAGES_PER_OPENING", 2)
    found = saguru.tables(pdf(table([HEAD, *ROWS]), *[table(ROWS)] * 4))
    assert [(cell.row_path, cell.column_path) for cell in found] == [*CELLS] * 5
    assert [(cell.sheet, cell.page) for cell in found[::12]] == [("page 1", 1), ("page 3", 3), ("page 5", 5)]


def test_prose_contents_and_calendars_are_no_tables():
    prose = "".join(text(40, 60 + 16 * n, f"第{n + 1}条") + text(100, 60 + 16 * n, PROSE) for n in range(8))
    contents = table(
        [[name, str(3 + 4 * n)] for n, name in enumerate(["はじめに", "方法", "結果", "考察"])], rules="none"
    )
    calendar = table(
        [list("日月火水木金土"), *([str(7 * w + d + 1) for d in range(7)] for w in range(4))], widths=(30,)
    )
    found = saguru.tables(pdf(prose, contents, calendar))
    assert (found, found.reason) == ([], "no table")


def test_pages_are_chosen_by_number():
    body = pdf(*(text(40, 80, f"表{n} 人口") + table([HEAD, *ROWS]) for n in range(1, 6)))
    assert {cell.page for cell in saguru.tables(body, pages="１, 3-4")} == {1, 3, 4}
    with pytest.raises(Refused, match=r"no such page \(the file has 5\)"):
        saguru.tables(body, pages=9)
    with pytest.raises(ValueError, match="such as 2,5-7"):
        saguru.tables(body, pages="4-2")


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"


@pytest.mark.parametrize("read", [saguru.tables, saguru.attributes])
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (pdf(SCAN), "PDF has no text .*scanned"),
        (pdf(table([HEAD, *ROWS]), trailer=LOCK), "encrypted PDF"),
        (pdf(table([HEAD, *ROWS]))[:300], "damaged PDF"),
        (pdf(table([HEAD, *ROWS]), unicode=False), "cannot be decoded"),
        (pdf(*[""] * (content.MAX_PAGES + 1)), "PDF too large .2,001 pages"),
    ],
    ids=["scanned", "encrypted", "cut", "no characters", "long"],
)
def test_an_unreadable_file_is_refused_with_its_cause(read, body, cause):
    with pytest.raises(Refused, match=cause):
        read(body)


OUTLINES = "".join(f"{x} 400 m {x + 5} 400 l {x + 5} 409 l f\n" for x in range(700))
PROFILE = (
    text(40, 50, "株式会社青葉製作所", size=20) + text(40, 80, "設立：1985年4月") + text(40, 95, "資本金：300万円")
)
MIXED = pdf(PROFILE, SCAN, "", table([HEAD, *ROWS]), SCAN + text(400, 820, "- 5 -"), OUTLINES)
UNREAD = "PDF partly read (pages 2, 5-6: scanned or a picture; run OCR first)"


@pytest.mark.parametrize(
    ("read", "options", "value"),
    [(saguru.tables, {}, 1930), (saguru.tables, {"sheets": "page 4"}, 1930), (saguru.attributes, {}, "1985年4月")],
)
def test_scanned_pages_are_named_and_cost_no_other(read, options, value):
    with pytest.warns(UserWarning, match="pages 2, 5-6"):
        found = read(MIXED, **options)
    assert (found.unread, value in [one.value for one in found]) == (UNREAD, True)


def picture(shade):
    dots = bytes(shade(x, y) for y in range(60) for x in range(120)).hex()
    return f"q 240 0 0 120 40 400 cm BI /W 120 /H 60 /BPC 8 /CS /G /F /AHx ID {dots}> EI Q\n"


GRID = picture(lambda x, y: 255 * bool(x % 29 and y % 14))
PHOTOGRAPH = picture(lambda x, y: (x * y) % 200)
BARS = picture(lambda x, y: 255 * (y % 14 > 0 and (x % 30 < 15 or y < 10)))


@pytest.mark.parametrize("page", [GRID, text(40, 310, "表2 転入者") + PHOTOGRAPH], ids=["ruled", "titled"])
def test_a_table_that_is_a_picture_amid_text_is_named(page):
    body = pdf(text(40, 50, PROSE * 2) + table([HEAD, *ROWS]) + page)
    with pytest.warns(UserWarning, match="page 1: a table is a picture"):
        assert cells(body) == CELLS


@pytest.mark.parametrize("page", [PHOTOGRAPH, BARS, text(40, 310, "図2 転入者") + BARS, GRID + text(90, 380, "背景")])
def test_other_pictures_are_no_loss(page):
    assert saguru.tables(pdf(text(40, 50, PROSE * 2) + table([HEAD, *ROWS]) + page)).unread is None


def test_a_tables_title_is_not_that_of_a_picture_beside_the_table():
    page = text(10, 310, "表2") + text(10, 380, "東区") + PHOTOGRAPH
    assert saguru.tables(pdf(text(40, 50, PROSE * 2) + table([HEAD, *ROWS]) + page)).unread is None


def test_a_pdf_is_known_behind_the_bytes_that_a_proxy_put_before_it():
    assert cells(b"<html><head></head></html>" + pdf(table([HEAD, *ROWS]))) == CELLS


def test_a_table_across_two_columns_of_prose_keeps_its_header():
    prose = [text(x, 300 + 14 * n, "この段の行はこのように長く続いている文章で") for x in (40, 320) for n in range(5)]
    page = table([HEAD, *ROWS], widths=(110, 190), rules="across") + "".join(prose)
    assert cells(pdf(page)) == CELLS


def test_explain_names_scanned_pages():
    paths = {name: EXTRACTORS[name] for name in ("attributes", "tables")}
    printed, page = explain(MIXED, "", None, Subject(), paths)
    assert (printed.count(UNREAD), page.count(UNREAD)) == (1, 1)


def test_a_blank_page_a_cover_and_a_page_not_asked_for_are_no_loss():
    cover = SCAN + text(100, 200, "市勢要覧", size=30)
    assert saguru.tables(pdf(cover, "", table([HEAD, *ROWS]), SCAN), pages="1-3").unread is None


def test_tables_are_read_from_a_file_too_long_for_the_other_extractors():
    body = pdf(*[""] * markup.MAX_PAGES, table([HEAD, *ROWS]))
    assert cells(body) == CELLS
    with pytest.raises(Refused, match="101 pages, and the limit is 100"):
        saguru.attributes(body)


@pytest.mark.parametrize("rules", ["all", "across", "none"])
def test_a_brochure_gives_attributes(rules):
    facts = [["商　　号", "株式会社青葉製作所"], ["所 在 地", "青葉市緑町1-2-3"], ["設　　立", "1985年4月"]]
    facts += [["資 本 金", "3,000万円"], ["代 表 者", "代表取締役 山田太郎"], ["事業内容", "<b>精密</b>部品の製造"]]
    page = text(40, 50, "株式会社青葉製作所", size=20) + text(40, 85, "会社概要", size=14)
    page += table([[label, ""] for label, _ in facts], widths=(90, 300), rules=rules)
    page += "".join(text(134, 113 + 18 * n, value) for n, (_, value) in enumerate(facts))
    found = saguru.attributes(pdf(page), keyword="青葉製作所", hypernym="会社")
    assert {fact.value for fact in found} >= {value for _, value in facts}


def test_two_columns_of_prose_are_read_down_each():
    lines = [[f"{side}の段の{n}行目はこのように長く続いている文章で" for n in "一二三四五"] for side in "左右"]
    page = "".join(text(40 + 280 * side, 60 + 14 * n, line) for side in (0, 1) for n, line in enumerate(lines[side]))
    assert "".join(Document(pdf(page)).text.split()) == "".join(lines[0] + lines[1])
