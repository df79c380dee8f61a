"""From the HTML of a site's pages to the cells of its row."""

import csv
from itertools import permutations

import pytest

from saguru.extractors.base import Subject
from saguru.extractors.document import Document
from saguru.extractors.profiles import identity
from saguru.extractors.profiles.building import build_profile
from saguru.extractors.profiles.findings import Profile, SourcePage
from saguru.extractors.values import normalize
from saguru.pipelines.records import plain

HOME = "https://minamo.example/"
HEAD = {"所在地": "東京都渋谷区神宮前1-2-3", "電話": "03-5550-0100"}
OSAKA = {"所在地": "大阪府大阪市北区梅田9-9", "電話": "06-5550-0100"}


def page(path, title, *tables, score=0.9, body="", base=HOME):
    return base + path, f"<title>{title}</title>{body}", tables, score


def profile(*pages, ask="", keyword="みなも工業", url=HOME, **hints):
    subject = Subject(keyword=keyword, url=url, attributes=tuple(filter(None, ask.split(","))), **hints)
    return build_profile(subject, [read(subject, *one) for one in pages])


def read(subject, url, html, tables, score):
    site = url if url.startswith("file:") else url.split("/")[2]
    records = [
        {"attribute": label, "value": value, "normalized": plain(normalize(value, label)), "score": score}
        | {"labelled": True, "site": site, "url": url, "xpath": f"/html/table[{number}]/tr[{row}]", "fetched_at": ""}
        for number, table in enumerate(tables)
        for row, (label, value) in enumerate(table.items())
    ]
    (found,) = identity.extract(Document(html, url), subject)
    return SourcePage(url=url, site=site, identity=found, attributes=records, reviews=[])


def cells(*pages, **arguments):
    """The requested cells, which must not depend on the order of the pages."""
    found = [profile(*order, **arguments) for order in permutations(pages)]
    assert not any(one.ambiguous or one.namesakes for one in found)
    (row,) = {tuple(f.values[0].value if f.values else None for f in one.attributes if f.requested) for one in found}
    return list(row)


@pytest.mark.parametrize(
    ("asked", "label", "answers"),
    [
        *[
            (*pair, True)
            for pair in [
                ("Brand", "Brand name"),
                ("Designer name", "Designer"),
                ("Awards", "Award"),
                ("Capacity", "Total capacity"),
                ("従業員", "従業員数（連結）"),
                ("従業員数", "連結従業員数"),
                ("従業員数", "スタッフ"),
                ("取り扱い商品", "主な取扱商品"),
                ("加盟団体", "加盟団体名"),
                ("事業内容", "事業内容 Business Outline"),
                ("予算（夜）", "平均予算(夜)"),
                ("電話番号", "本社電話番号"),
                ("代表者", "理事長・歯科医長"),
                ("代表者", "代表税理士"),
                ("設立", "創業"),
            ]
        ],
        *[
            (*pair, False)
            for pair in [
                ("電話番号", "FAX番号"),
                ("電話番号", "電話番号（FAX）"),
                ("電話番号", "電話（大阪支店）"),
                ("電話番号", "郵便番号"),
                ("住所", "工場所在地"),
                ("Address", "Email address"),
                ("Weight", "Shipping weight"),
                ("会社名", "親会社名"),
                ("店舗数", "店舗名"),
                ("年齢", "平均年齢"),
                ("予算（夜）", "予算（昼）"),
                ("代表者", "代表作"),
                ("創業", "設立"),
            ]
        ],
    ],
)
def test_an_asked_word_finds_its_paraphrases_and_no_false_friend(asked, label, answers):
    assert cells(page("a", "みなも工業", {label: "12名"}), ask=asked) == ["12名" if answers else None]


def test_a_stand_in_yields_to_the_attribute_and_keeps_its_own_column():
    started = page("company", "会社概要", {"創業": "1950年"})
    assert cells(started, page("", "みなも工業", {"設立": "1962年"}), ask="設立") == ["1962年"]
    assert [fact.attribute for fact in profile(started, ask="設立").attributes] == ["設立", "創業"]


def test_a_list_does_not_answer_a_count_but_names_its_chief():
    officers = page("a", "会社概要", {"役員": "取締役会長　水面 守\n代表取締役社長　水面 敦\n取締役　水面 和子"})
    assert cells(officers, ask="役員数,代表者") == [None, "水面 敦"]


def test_the_shops_address_beats_its_operators():
    table = {"本店所在地": OSAKA["所在地"], "薬局所在地": HEAD["所在地"]}
    assert cells(page("about", "概要", table), ask="住所", keyword="みなも薬局") == [HEAD["所在地"]]


def test_the_company_page_beats_a_stale_top_page():
    top = page("", "みなも工業", OSAKA | {"資本金": "300万円", "従業員": "8名", "定休日": "水曜"}, score=1.0)
    company = page("p2.html", "会社概要｜みなも工業", HEAD | {"資本金": "900万円", "従業員数（連結）": "40名"})
    expected = [*HEAD.values(), "900万円", "40名", "水曜"]
    assert cells(top, company, ask="住所,電話番号,資本金,従業員数,定休日") == expected


def test_the_company_page_beats_a_top_page_that_directories_copied():
    old = HEAD | {"資本金": "300万円"}
    copies = [page("m", "みなも工業", old, base=f"https://{host}.example/") for host in "ab"]
    company = page("company/", "みなも工業", HEAD | {"資本金": "900万円"})
    assert cells(page("", "みなも工業", old), company, *copies, ask="資本金") == ["900万円"]


def test_a_sites_second_language_only_fills_blanks():
    table = {"Address": "1-2-3 Jingumae, Shibuya", "CEO": "Taro Minamo", "Capital": "9 million yen"}
    english = page("en/company", "Company | Minamo", table, score=1.0)
    japanese = page("", "みなも工業", HEAD | {"代表者": "水面 太郎"}, score=0.7)
    assert cells(english, japanese, ask="住所,代表者,資本金") == [HEAD["所在地"], "水面 太郎", "9 million yen"]
    english, japanese = page("", "Minamo", table), page("ja/company", "会社概要", {"代表者": "水面 太郎"})
    assert cells(english, japanese, ask="CEO", keyword="Minamo") == ["Taro Minamo"]


@pytest.mark.parametrize("title", ["大阪支店｜みなも工業", "みなも工業 梅田店", "アクセス"])
def test_a_branch_fills_no_cell_of_the_head_office_unless_a_hint_asks_for_it(title):
    branch = page("osaka", title, OSAKA | {"営業時間": "10:00～15:00", "設立": "1962年"}, score=1.0)
    pages, ask = (page("company", "会社概要", HEAD), branch), "住所,電話番号,営業時間,設立"
    assert cells(*pages, ask=ask) == [*HEAD.values(), None, "1962年"]
    assert cells(*pages, ask=ask, phone=OSAKA["電話"]) == [*OSAKA.values(), "10:00～15:00", "1962年"]


def test_a_job_posting_fills_no_cell_of_the_firm():
    terms = {"業務内容": "溶接", "Working hours": "8:00～17:00", "休日": "日曜"}
    ask = "事業内容,営業時間,定休日"
    assert cells(page("recruit/", "みなも工業", terms), ask=ask) == [None] * 3
    posting = terms | {"給与": "月20万円"}
    assert cells(page("", "みなも工業", HEAD, posting), ask=ask) == [None] * 3
    assert cells(page("", "みなも工業", HEAD | {"休日": "水曜"}, posting), ask="定休日") == ["水曜"]
    assert cells(page("recruit/", "みなも工業", posting), ask="休日") == ["日曜"]


def test_neither_a_notice_nor_a_request_to_call_is_the_hours():
    notice = page("news/12", "年末の営業", {"営業時間": "10:00～12:00"})
    top = page("", "みなも工業", HEAD | {"営業時間": "お電話でお問い合わせください"})
    assert cells(notice, top, ask="営業時間") == [None]


@pytest.mark.parametrize(
    ("titles", "body"),
    [
        (("ようこそ", "会社概要", "アクセス"), "<p>© 2024 Minamo Industries</p>"),
        (("みなも工業", "会社概要｜みなも工業", "アクセス｜みなも工業"), ""),
        (("みなも工業", "会社概要", "アクセス"), "<a href='index.html'>ホーム</a>"),
    ],
)
def test_three_saved_pages_of_a_site_are_one_site(titles, body):
    files = zip(("index.html", "a.html", "b.html"), titles, strict=True)
    found = profile(*(page(name, title, HEAD, body=body, base="file:///saved/") for name, title in files), url="")
    assert (found.sites, found.attributes[0].values[0].sites) == (1, 1)


def test_saved_pages_of_two_publishers_are_two_sites():
    pages = [
        page(f"{site}.html", f"みなも工業｜{site}", HEAD, base="file:///saved/") for site in ("街の案内", "企業録")
    ]
    assert profile(*pages, url="").sites == 2


def test_a_site_is_one_entity_without_a_url_but_a_directory_may_have_two():
    pages = page("", "みなも工業", OSAKA), page("company", "会社概要", HEAD)
    assert cells(*pages, ask="住所", url="") == [HEAD["所在地"]]
    listed = (page(f"company/{n}", "みなも工業｜企業録", table) for n, table in enumerate((HEAD, OSAKA)))
    assert profile(*listed, url="").ambiguous


def test_the_parts_of_the_address_can_be_asked_for():
    asked = cells(page("", "みなも工業", {"住所": "渋谷区神宮前1-2-3"}), ask="郵便番号,都道府県,市区町村")
    assert asked == ["150-0001", "東京都", "渋谷区"]


def test_a_row_has_typed_values_beside_the_written_ones():
    found = profile(page("", "みなも工業", HEAD | {"資本金": "2,000万人民元"}), ask="資本金,住所")
    row = Profile.row({"郵便番号": "mine"} | plain(found))
    assert list(row.items())[2:9] == [
        ("資本金", "2,000万人民元"),
        ("資本金_normalized", 20_000_000),
        ("資本金_unit", "CNY"),
        ("住所", HEAD["所在地"]),
        ("郵便番号 (found)", "150-0001"),
        ("都道府県", "東京都"),
        ("市区町村", "渋谷区"),
    ]


def test_a_sheet_keeps_a_typed_column_beside_its_own(crawl, write, tmp_path):
    for name, capital in (("みなも工業", "300万円"), ("こだま工業", "非公開")):
        table = f"<tr><th>商号<td>{name}<tr><th>資本金<td>{capital}<tr><th>電話<td>03-5550-0100"
        write(f"{name}.html", f"<meta charset=utf-8><title>{name}</title><h1>{name}</h1><table>{table}</table>")
    seeds = write("seeds.csv", "keyword,source\nみなも工業,みなも工業.html\nこだま工業,こだま工業.html\n")
    crawl("profiles", "-O", "out.csv", seeds=seeds)
    header, first, _ = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    start = header.index("資本金")
    assert first[start : start + 3] == ["300万円", "3000000", "JPY"]


@pytest.mark.parametrize("blank", ["03-XXXX-XXXX", "現在準備中", "請求があれば開示します"])
def test_a_placeholder_fills_no_cell(blank):
    (phone,) = profile(page("law.html", "表記 | みなも工業", {"電話番号": blank}), ask="電話番号").attributes
    assert phone.values == ()


@pytest.mark.parametrize(
    ("title", "heading", "hypernym", "hours"),
    [
        ("青葉荘", "大浴場", "旅館", None),
        ("温泉｜青葉荘", "ご案内", "旅館", None),
        ("青葉荘", "レストラン", "ホテル", None),
        ("青葉荘", "フロント", "旅館", "15:00～24:00"),
        ("青葉荘", "レストラン", "洋食店", "15:00～24:00"),
        ("青葉荘", "サウナ", "サウナ付きホテル", "15:00～24:00"),
    ],
)
def test_the_hours_of_a_facility_are_not_those_of_the_whole(title, heading, hypernym, hours):
    body = f"<h2>{heading}</h2><dl><dt>営業時間<dd>15:00～24:00</dl>"
    inside = page("inside.html", title, {"営業時間": "15:00～24:00"}, body=body)
    asked, *others = profile(inside, ask="営業時間", keyword="青葉荘", hypernym=hypernym).attributes
    assert [value.value for value in asked.values] == [hours] * bool(hours)
    assert [fact.attribute.endswith("の営業時間") for fact in others] == [True] * (not hours)


@pytest.mark.parametrize(
    ("asked", "label", "value"),
    [
        ("電話番号", "TEL", "00-000-000"),
        ("電話番号", "Telephone", "Not published here. We tell it on request."),
        ("代表者", "運営責任者", "〇〇 〇〇"),
        ("代表者", "代表", "要記入：お名前"),
    ],
)
def test_a_placeholder_leaves_its_cell_blank(asked, label, value):
    company = page("company.html", "会社概要", {label: value, "資本金": "300万円"})
    assert cells(company, ask=f"{asked},資本金") == [None, "300万円"]
