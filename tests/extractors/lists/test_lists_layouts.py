"""A page in, its entities out."""

import random

import pytest

import saguru
from saguru.extractors import lists
from saguru.extractors.lists import details, paging

SHOPS = [
    ("珈琲しおかぜ", "海辺県港川市浜町4-1", "0388-00-0200"),
    ("パンの木", "海辺県港川市本町8-8", "0388-00-0300"),
    ("魚政", "海辺県港川市市場1-12", "0388-00-0400"),
    ("花のアトリエ", "海辺県港川市栄町3-5", "0388-00-0500"),
]
LAYOUTS = {
    "cards": ("<ul>{}</ul>", "<li><img src=a><h3>{}</h3><p>{}</p><p>{}</p></li>"),
    "table": ("<table><tr><th>店名<th>所在地<th>TEL{}</table>", "<tr><td>{}<td>{}<td>{}"),
    "table with no header": ("<table>{}</table>", "<tr><td>{}<td>{}<td>{}"),
    "dl": ("<dl>{}</dl>", "<dt>{}<dd>{}<dd>TEL {}"),
    "headed runs": ("{}", "<h3>{}</h3><p>住所：{}<br>電話：{}</p>"),
    "lines": ("<p>{}</p>", "■{}<br>{}<br>{}<br><br>"),
    "a table each": ("{}", "<table><tr><th>店名<td>{}<tr><th>住所<td>{}<tr><th>電話番号<td>{}</table>"),
    "one line of facts": ("<div>{}</div>", "<div class=shop><b>{}</b><br>{}　TEL：{}</div>"),
}
MENU = (
    "<ul>"
    + "".join(f"<li><a href=/m>{item}</a>" for item in ("ホーム", "商店街とは", "イベント", "アクセス"))
    + "</ul>"
)
NEWS = "<h2>お知らせ</h2><ul><li>2024.5.1 <a href=/1>連休の営業</a><li>2024.4.2 <a href=/2>抽選会</a></ul>"
RANKING = "<aside><h2>人気の店</h2><ol><li><a href=/a>喫茶ひなた</a><li><a href=/b>中華大王</a></ol></aside>"


def listed(layout, rows=SHOPS):
    outer, entry = LAYOUTS[layout]
    return outer.format("".join(entry.format(*row) for row in rows))


def page(body, title="加盟店一覧"):
    footer = "<footer>港川商店街 海辺県港川市本町1-1 TEL 0388-00-0001</footer>"
    return (
        f"<title>{title}｜港川商店街</title>{MENU}<div><h1>{title}</h1>{body}</div><div>{NEWS}</div>{RANKING}{footer}"
    )


def cells(entity):
    return {field.attribute: field.value for field in entity.attributes}


def names(html, **asked):
    return [entity.name for entity in saguru.lists(html, **asked)]


@pytest.mark.parametrize("hypernym", ["店", ""])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_rows(layout, hypernym):
    found = saguru.lists(page(listed(layout)), hypernym=hypernym, attributes="住所,電話番号")
    assert [(one.name, *cells(one).values()) for one in found] == SHOPS


def test_whatever_the_entries_each_keeps_its_own_facts():
    chance = random.Random(0)
    for layout in LAYOUTS:
        rows = [(f"{name}{chance.choice('東西南北')}店", *facts) for name, *facts in chance.sample(SHOPS, 3)]
        rows += [
            (f"山田商店{n}号店", f"海辺県港川市緑町{n}-1", f"0388-00-1{n:03}") for n in range(1, chance.randint(2, 40))
        ]
        found = saguru.lists(page(listed(layout, rows)), hypernym="店舗", attributes="住所,電話番号")
        assert [(one.name, *cells(one).values()) for one in found] == rows, layout


def test_prices_dates_and_ratings_need_no_label():
    goods = [
        ("抹茶どら焼き", "1,280円（税込）", "4.5"),
        ("栗ようかん", "980円（税込）", "3.5"),
        ("季節の詰め合わせ", "3,240円（税込）", "4"),
    ]
    card = "<li><a href=/item/{2}><img src=a></a><p class=name>{0}</p><p>{1}</p><p class=rating>{2}</p></li>"
    found = saguru.lists(page(f"<ul>{''.join(card.format(*one) for one in goods)}</ul>", "商品一覧"))
    assert [(one.name, *cells(one).values()) for one in found] == goods
    assert (found[0].attributes[0].normalized["value"], found[0].attributes[0].labelled) == (1280, False)
    assert [one.link for one in found] == ["/item/4.5", "/item/3.5", "/item/4"]


@pytest.mark.parametrize(
    "prices",
    [
        "<p><del>2,000円</del> <span>{}</span></p>",
        "<p><s>2,000円</s></p><p>{}</p>",
        "<p><del>2,000円</del> Original price was: 2,000円. <ins>{0}</ins> Current price is: {0}.",
        "<p>通常価格 2,000円</p><p>{}</p>",
        "<p class=price-old>2,000円</p><p>{}</p>",
        "<dl><dt>定価<dd>2,000円<dt>販売価格<dd>{}</dl>",
    ],
)
def test_the_price_is_not_the_former_one(prices):
    goods = [("抹茶どら焼き", "1,280円(税込)"), ("栗ようかん", "980円(税込)"), ("水まんじゅう", "1,500円(税込)")]
    body = "".join(f"<div><h3>{name}</h3>{prices.format(price)}</div>" for name, price in goods)
    assert [(one.name, cells(one)["価格"]) for one in saguru.lists(page(body, "商品一覧"), attributes="価格")] == goods


@pytest.mark.parametrize("state", ["ID", "Idaho", "New Mexico"])
def test_a_us_address_may_spell_its_state_out(state):
    names = ("Alder Clinic", "Birch Family Medicine", "Cedar Pediatrics")
    addresses = [f"{number}0 Main St\nLakeview, {state} 8344{number}" for number in (1, 2, 3)]
    card = "<div><h3>{}</h3><p>{}</p><p>(208) 555-0100</p></div>"
    body = "".join(card.format(name, one.replace("\n", "<br>")) for name, one in zip(names, addresses, strict=True))
    found = saguru.lists(page(body, "Our clinics"), hypernym="clinic", attributes="Address")
    assert [one.attributes[0].value for one in found] == addresses


def test_a_cell_that_spans_rows_holds_for_each():
    areas = ["<td rowspan=3>北", "", "", "<td>南"]
    rows = "".join(f"<tr>{area}<td>{name}<td>{phone}" for area, (name, _, phone) in zip(areas, SHOPS, strict=True))
    found = saguru.lists(page(f"<table><tr><th>地区<th>店名<th>電話{rows}</table>"))
    assert [cells(one)["地区"] for one in found] == list("北北北南")


def test_a_date_above_its_heading_stays_with_it():
    events = [("2025年5月3日(土)", "春の音楽祭"), ("2025年6月8日(日)", "みなと朝市"), ("2025年7月20日(日)", "花火大会")]
    body = "".join(f"<p class=day>{day}</p><h3>{name}</h3><p>会場：市民広場</p>" for day, name in events)
    found = saguru.lists(page(body, "イベント情報"), hypernym="イベント")
    assert [(cells(one)["日時"], one.name) for one in found] == events


def test_english():
    shops = [("Lantern Books", "12 Elm Street, Salem, OR 97301"), ("Corner Deli", "480 Pine Avenue, Bend, OR 97701")]
    body = "".join(f"<div><h2>{name}</h2><p>{address}</p><p>Phone: (503) 555-0110</p></div>" for name, address in shops)
    found = saguru.lists(f"<title>Member directory</title><h1>Member directory</h1>{body}", attributes="address")
    assert [(one.name, cells(one)["address"]) for one in found] == shops


def test_the_hypernym_chooses_among_lists():
    staff = "".join(
        f"<div><h3>店長 {name}</h3><p>趣味：釣り</p></div>" for name in ("佐々木 隆", "宮本 裕子", "原田 進")
    )
    html = page(
        f"<section><h2>店舗</h2>{listed('cards')}</section><section><h2>スタッフ</h2>{staff}</section>", "ご案内"
    )
    assert names(html, hypernym="店舗") == [name for name, *_ in SHOPS]
    assert names(html, hypernym="スタッフ") == ["佐々木 隆", "宮本 裕子", "原田 進"]


DETAIL = "<table><tr><th>住所<td>海辺県港川市浜町4-1<tr><th>電話<td>0388-00-0200<tr><th>定休日<td>木曜日</table>"
RELATED = "<h2>周辺のお店</h2><ul>" + "".join(f"<li><a href=/s>{name}</a>" for name, *_ in SHOPS[1:]) + "</ul>"


@pytest.mark.parametrize("html", [page(DETAIL + RELATED, "珈琲しおかぜ"), page("<p>ようこそ。</p>", "ごあいさつ")])
def test_menus_news_rankings_and_related_items_are_no_list(html):
    found = saguru.lists(html, hypernym="店")
    assert (found, found.reason) == ([], lists.NO_LIST)


def test_a_keyword_keeps_the_entries_of_its_place_or_topic():
    html = page(listed("cards", [*SHOPS, ("山の茶屋", "山並県青葉市湯元1-1", "0399-00-0100")]), "港川市のお店一覧")
    assert names(html, keyword="港川市") == [name for name, *_ in SHOPS]
    assert names(html, keyword="青葉市") == ["山の茶屋"]
    assert names(html, keyword="港川市 パン") == ["パンの木"]
    assert saguru.lists(html, keyword="陶器").reason == lists.OF_ANOTHER_TOPIC


@pytest.mark.parametrize("notice", ["（別ウィンドウで外部サイトへリンク）", " (opens in a new tab)"])
def test_a_link_s_notice_is_no_part_of_the_name(notice):
    rows = "".join(f"<tr><td><a href=x>{name}{notice}</a><td>{place}<td>{phone}" for name, place, phone in SHOPS)
    found = saguru.lists(page(f"<table><tr><th>店名<th>所在地<th>TEL{rows}</table>"), hypernym="店")
    assert [one.name for one in found] == [name for name, _, _ in SHOPS]


def test_attributes_names_this_spider_on_a_listing_only():
    assert "saguru crawl lists" in saguru.attributes(page(listed("headed runs"))).reason
    assert saguru.attributes(page(listed("headed runs")), keyword="魚政")[0].value == SHOPS[2][1]
    assert saguru.attributes(page(DETAIL + RELATED, "珈琲しおかぜ"))[0].value == SHOPS[0][1]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_template_finds_the_one_entry_of_a_last_page(layout):
    def read(rows, template):
        subject = saguru.Subject(attributes=("住所", "電話番号"), options={"template": template})
        return lists.extract(saguru.Document(page(listed(layout, rows))), subject)

    entity, _ = read(SHOPS[3:], read(SHOPS[:3], "")[-1].template)
    assert (entity.name, *cells(entity).values()) == SHOPS[3]


@pytest.mark.parametrize(
    "pager",
    [
        "<a href=last>»</a><a href=next>›</a>",
        "<a href=last>9</a><a href=next>次の20件 ></a>",
        "<a href=last>9</a><a href=next>2</a><a href=old>2019</a>",
        "<a href=next><img alt=次へ></a>",
        "<a href=next aria-label='Next page'></a>",
        "<link rel=next href=next>",
    ],
)
def test_the_next_page_comes_first(pager):
    assert paging.next_links(saguru.Document(pager, "https://a.example/"), [])[0][0] == "https://a.example/next"


def test_detail_pages_show_each_other_what_is_boilerplate_and_where_a_field_lies():
    def read(name, phone):
        office = "<div><p>お問い合わせ</p><p>定休日：日曜日</p><p>FAX：0388-00-0002</p></div>"
        html = f"<title>{name}</title><div><h1>{name}</h1><p class=tel>{phone}</p><p>{name}です。</p></div>{office}"
        return details.extract(saguru.Document(html), saguru.Subject(keyword=name))[0]

    pages = [read(name, phone) for name, _, phone in SHOPS[:3]] + [read("花のアトリエ", "00-0500")]
    assert any(fact.attribute == "定休日" for fact in pages[0].facts)
    phones = [[phone] for *_, phone in SHOPS[:3]] + [["00-0500"]]
    assert [[fact.value for fact in facts] for facts in details.own_facts(pages)] == phones


def test_explain_says_what_spoke_against_a_rival():
    document, subject = saguru.Document(page(listed("cards"))), saguru.Subject(hypernym="店")
    (ranking, *_) = [loser for loser in lists.explain(document, subject) if loser.text.startswith("喫茶ひなた")]
    assert "Against: " in ranking.grounds
    assert lists.grounds(document, subject)["珈琲しおかぜ"].startswith("For: ")
