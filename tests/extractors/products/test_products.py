import json
from random import Random

import pytest
from lxml import etree

from saguru.extractors import products
from saguru.extractors.base import Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.products.findings import fact_named

BUY = "<p><button>カートに入れる</button></p>"
OTHERS = "<h2>こちらもどうぞ</h2><ul><li><a href=/1>急須</a><br>980円<li><a href=/2>湯のみ</a><br>640円</ul>"


def page(body, name="鉄瓶 あられ", head=""):
    return f"<title>{name}｜ひばり商店</title>{head}<p>8,000円以上で送料無料<div><h1>{name}</h1>{body}</div>"


def facts(html, **subject):
    return {fact_named(one.attribute): one for one in products.extract(Document(html), Subject(**subject))}


def paid(html):
    money = facts(html)["price"].normalized
    return money["value"], money["unit"], money["tax_included"]


def markup(**product):
    return f'<script type="application/ld+json">{json.dumps({"@type": "Product", **product})}</script>'


@pytest.mark.parametrize(
    ("shown", "number", "tax"),
    [
        ("<p>¥6,600", 6600, None),
        ("<p><b>6,600</b>円<small>（税込）</small>", 6600, True),
        ("<p>6,000円＋税", 6000, False),
        ("<p>6,000円（税込6,600円）", 6600, True),
        ("<p>6,600円（本体6,000円＋税）", 6600, True),
        ("<p>６，６００円<p>税込・送料別", 6600, True),
        ("<p><del>8,800円</del> → 6,600円", 6600, None),
        ("<table><tr><th>希望小売価格<td>8,800円<tr><th>当店価格<td>6,600円</table>", 6600, None),
        ("<p>送料 550円<p>6,600円<p>66ポイント（66円相当）<p>月々1,100円の6回払い", 6600, None),
        ("<p>6,000円 税込 6,600円", 6600, True),
        ("<p>通常価格 6,600円（税込）<p>特価 6,000円（税込）", 6000, True),
        ("<p>定価 6,600円（税込）", 6600, True),
        ("<p>6,600〜9,900円", 6600, None),
        ("<dl><dt>価格（税込）<dd>6,600</dl>", 6600, True),
    ],
)
def test_the_price_is_what_a_buyer_pays(shown, number, tax):
    assert paid(page(f"<div>{shown}</div>{BUY}{OTHERS}")) == (number, "JPY", tax)


def test_another_sellers_price_is_not_taken():
    sellers = "".join(f"<tr><td>ショップ{n}<td>{5000 + n * 10:,}円" for n in range(8))
    assert paid(page(f"<p>6,600円{BUY}<h2>ほかの出品</h2><table>{sellers}</table>"))[0] == 6600


@pytest.mark.parametrize(
    ("language", "body", "price"),
    [
        ("en", "<p>Was $79.00<p>$<b>59</b><sup>99</sup><p>or $15.00/mo<p>Add to cart", (59.99, "USD", None)),
        ("en-AU", "<p>$59<p>Add to bag", (59, "AUD", None)),
        ("de", "<p>UVP 1.499,00 €<p>1.249,00 €<p>inkl. MwSt.<p>In den Warenkorb", (1249, "EUR", True)),
        ("cs", "<p>1 000 Kč bez DPH<p>1 210 Kč s DPH<p>Do košíku", (1210, "CZK", True)),
    ],
)
def test_shops_of_other_countries(language, body, price):
    assert paid(f'<html lang="{language}"><title>Heron 2 - Reed</title><h1>Heron 2</h1>{body}') == price


def test_a_page_that_scripts_fill_is_read_from_its_markup():
    offer = {"price": "6600", "priceCurrency": "JPY", "availability": "https://schema.org/OutOfStock"}
    head = markup(name="鉄瓶 あられ", sku="0071", gtin13="4901234567894", brand={"name": "南雲"}, offers=offer)
    found = {fact: one.value for fact, one in facts(page("<div id=app></div>", head=head)).items()}
    assert found == {
        **{"name": "鉄瓶 あられ", "price": "6600 JPY", "brand": "南雲"},
        **{"sku": "0071", "gtin": "4901234567894", "stock": "out of stock"},
    }


def test_open_graph_gives_a_price():
    tags = {"og:type": "product", "product:price:amount": "45.50", "product:price:currency": "CAD"}
    head = "".join(f'<meta property="{name}" content="{value}">' for name, value in tags.items())
    assert paid(f"<title>Heron 2 - Reed</title>{head}<h1>Heron 2</h1>") == (45.5, "CAD", None)


def test_the_other_facts():
    rows = "<p>メーカー：南雲鋳造<p>商品番号：T-0071<p>型番：ＮＧ－１２ 容量：1.2L<p>JAN 4901234567894<p>在庫：残り2点"
    found = facts(page(f"<p>定価 8,800円<p>特価 6,600円{rows}{BUY}{OTHERS}"))
    assert {fact: one.value for fact, one in found.items()} == {
        **{"name": "鉄瓶 あられ", "price": "6,600円", "list price": "8,800円", "brand": "南雲鋳造"},
        **{"model": "NG-12", "sku": "T-0071", "gtin": "4901234567894", "stock": "残り2点"},
    }
    assert found["stock"].normalized["value"] == "in stock"


def test_a_barcode_needs_its_check_digit():
    right, wrong = (facts(page(f"<p>6,600円<p>JAN：490123456789{digit}{BUY}")) for digit in "40")
    assert ("gtin" in right, "gtin" in wrong) == (True, False)


def test_the_name_is_not_the_shops():
    html = f"<title>鉄瓶 あられ - ひばり商店</title><h1>ひばり商店</h1><div><h2>鉄瓶 あられ</h2><p>6,600円{BUY}</div>"
    assert facts(html)["name"].value == "鉄瓶 あられ"


def test_a_product_with_no_price_gets_nobody_elses():
    found = facts(page(f"<p>商品コード：T-0071<p>売り切れ<p>送料 550円<p>重量：1.8kg{OTHERS}"))
    assert "price" not in found
    assert found["stock"].normalized["value"] == "out of stock"


@pytest.mark.parametrize(
    "html",
    [
        page("<table><tr><th>個別相談<td>5,500円<tr><th>確定申告<td>55,000円</table>", "料金のご案内"),
        page("<dl><dt>所在地<dd>青葉市1-2<dt>資本金<dd>300万円</dl>", "ひばり商店"),
        page("".join(f"<div><a href=/{n}>鉄瓶 {n}号</a><p>{n},000円</p>{BUY}</div>" for n in range(1, 9)), "鉄瓶"),
        "<title>Fares go up - The Reed Post</title><h1>Fares go up</h1><p>From May a ride will cost $2.90.",
        "",
        "<div>" * 490 + "980円",
    ],
    ids=["fees", "company", "listing", "news", "empty", "deep"],
)
def test_a_page_that_sells_no_one_product_says_so(html):
    with pytest.raises(Rejected, match="does not sell one product"):
        facts(html)


def test_a_keyword_must_name_the_product():
    html = page(f"<p>6,600円<p>ブランド：南雲鋳造{BUY}")
    assert facts(html, keyword="南雲鋳造 鉄瓶", attributes=("値段",))["price"].value == "6,600円"
    assert not facts(html, keyword="鉄瓶", attributes=("住所",))
    for other in ("ひばり商店", "南雲鋳造", "急須"):
        with pytest.raises(Rejected, match="sells something else"):
            facts(html, keyword=other, attributes=("価格",))


def sold_as(name):
    return f"<title>{name}</title><div><h1>{name}</h1><p>6,600円（税込）{BUY}</div>"


@pytest.mark.parametrize(
    "name", ["Kaze C7 専用ファン", "Kaze C7 / C8 対応 グリス", "保護フィルム Kaze C7", "Leather case for Kaze C7"]
)
def test_an_accessory_is_not_the_product(name):
    with pytest.raises(Rejected, match="sells an accessory"):
        facts(sold_as(name), keyword="Kaze C7", attributes=("価格",))


@pytest.mark.parametrize(
    ("name", "keyword"),
    [
        ("Kaze C7 ケース付き", "Kaze C7"),
        ("Kaze C7 4K対応 業務用", "Kaze C7"),
        ("Kaze C7 with carrying case", "Kaze C7"),
        ("青葉ビール 24本 1ケース", "青葉ビール"),
        ("Kaze C7 ケース 手帳型", "Kaze C7 ケース"),
    ],
)
def test_a_product_may_come_with_an_accessory_or_be_one(name, keyword):
    assert facts(sold_as(name), keyword=keyword, attributes=("価格",))["price"].value == "6,600円"


def test_another_model_of_the_line_is_not_the_product():
    assert facts(sold_as("Kaze C7 Pro 256GB"), keyword="Kaze C7 Pro", attributes=("価格",))
    with pytest.raises(Rejected, match="sells something else"):
        facts(sold_as("Kaze C7 Pro 256GB"), keyword="Kaze C7", attributes=("価格",))


def test_a_template_s_word_for_no_code_is_none():
    found = [facts(page(f"<p>6,600円<p>SKU: {code}{BUY}")).get("sku") for code in ("N/A", "NA-100")]
    assert [one and one.value for one in found] == [None, "NA-100"]


def test_it_says_why():
    document = Document(page(f"<p><del>8,800円</del> 6,600円<p>送料 550円{BUY}"))
    lost = {loser.text: loser.grounds.partition("Against")[2] for loser in products.explain(document, Subject())}
    assert "shipping" in lost["550円"]
    assert products.grounds(document, Subject())["価格"].startswith("For: ")


def test_any_markup_and_text_give_places_that_exist_and_leave_the_page_alone():
    random = Random(0)
    pieces = [
        "¥",
        "1",
        "0",
        ",",
        ".",
        "980",
        "円",
        " ",
        "<b>",
        "</b>",
        "<p>",
        "型番",
        "：",
        "㍿",
        "JAN",
        "在庫",
        "²",
        "٣",
        "万",
    ]
    values = [None, True, 0, -1, 1e300, "NaN", "", "1,980円", [], {}, [["9"]], {"name": {}}, {"price": [None]}]
    for _ in range(150):
        head = markup(**{name: random.choice(values) for name in ("name", "sku", "brand", "offers", "price", "gtin")})
        document = Document(page(f"<p>6,600円{BUY}<p>{''.join(random.choices(pieces, k=30))}", head=head))
        before = etree.tostring(document.tree)
        found = products.extract(document, Subject())
        assert all(document.tree.xpath(one.xpath) and one.value and 0 <= one.score <= 1 for one in found)
        assert (products.extract(document, Subject()), etree.tostring(document.tree)) == (found, before)
