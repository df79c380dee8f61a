"""The profiles spider on products, and on pages whose subject the user does not name."""

import csv
import json
from pathlib import Path

import jsonschema
import openpyxl
import pytest

import saguru
from saguru.extractors.document import Document
from saguru.extractors.products import choose
from saguru.models.linear import Weights, read_weights
from saguru.training.datasets import digest, page_letters
from saguru.training.products import fitting
from saguru.training.products import main as train

BUY = "<p><button>カートに入れる</button></p>"
OFFER = {"@type": "Product", "name": "Nami N9", "sku": "0009", "offers": {"price": 61800, "priceCurrency": "JPY"}}
SHOPS = {
    "a": f"<title>Sora X5｜ひばり</title><h1>Sora X5</h1><p>定価：39,800円<p>32,780円（税込）<p>型番：SX5-34{BUY}"
    "<dl><dt>ソケット形状<dd>AM4<dt>コア数<dd>6<dt>電話<dd>03-5550-0123</dl>"
    "<footer>ひばり 東京都千代田区神田1-2-3</footer>",
    "b": "<title>Kaze C7 / つぐみ電器</title><h2>Kaze C7</h2><table><tr><th>品番<td>KC-7<tr><th>販売価格"
    f"<td>￥41,000（税抜） ￥45,100（税込）<tr><th>ソケット形状<td>LGA1700<tr><th>コア数<td>8</table>{BUY}",
    "c": f'<title>Nami N9 | めじろ商店</title><script type="application/ld+json">{json.dumps(OFFER)}</script>'
    "<h1>Nami N9</h1><dl><dt>ソケット形状<dd>AM5<dt>コア数<dd>12</dl>",
    "d": f"<title>Mori M2 - かけす堂</title><h1>Mori M2</h1><p>１２，８００円＋税<p>品番 MM-2{BUY}"
    "<p>ソケット形状：AM4<p>コア数：4",
}
FIRM = (
    "<title>会社概要｜あおば税理士法人</title><h1>会社概要</h1><table><tr><th>所在地<td>東京都港区芝1-2-3"
    "<tr><th>電話<td>03-5550-0100<tr><th>料金<td>5,500円（税込）</table>"
)


@pytest.fixture
def shops(write):
    return [write(f"shops/{name}.html", page) for name, page in SHOPS.items()]


def best(record):
    return {fact["attribute"]: fact["values"][0]["value"] for fact in record["attributes"] if fact["values"]}


def test_four_shops_give_one_table(crawl, shops, tmp_path):
    crawl("profiles", "-O", "out.csv", "-O", "out.xlsx", source="shops", attributes="値段,型番,ソケット形状")
    columns = ("keyword", "値段_normalized", "値段_unit", "値段_tax_included", "型番", "ソケット形状")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [[row[column] for column in columns] for row in csv.DictReader(file)] == [
            ["Sora X5", "32780", "JPY", "True", "SX5-34", "AM4"],
            ["Kaze C7", "45100", "JPY", "True", "KC-7", "LGA1700"],
            ["Nami N9", "61800", "JPY", "", "0009", "AM5"],
            ["Mori M2", "12800", "JPY", "False", "MM-2", "AM4"],
        ]
    header, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").worksheets[0].values
    assert [rows[2][header.index(column)] for column in ("値段_normalized", "型番")] == [61800, "0009"]
    assert {"住所", "電話"}.isdisjoint(header)


def test_each_source_gives_its_own_subject_and_a_fee_is_no_price(crawl, serve, write):
    server = serve({"/a": SHOPS["a"], "/firm": FIRM})
    write("pages.txt", "\n".join(["source", *(f"{server.url}/{path}" for path in ("a", "firm", "gone"))]))
    records = sorted(crawl("profiles", seeds="pages.txt", attributes="price").records, key=lambda r: r["seed_number"])
    assert [(record["keyword"], record["status"], best(record).get("price")) for record in records] == [
        ("Sora X5", "found", "32,780円"),
        ("あおば税理士法人", "found", None),
        ("", "failed", None),
    ]
    assert "03-5550-0100" in best(records[1]).values()
    for record in records:
        jsonschema.validate(record, saguru.schema("profile"))


def test_links_add_to_a_firm_but_not_to_a_product(crawl, serve):
    link = "<p><a href=/company.html>会社概要</a>"
    top = f"<h1>あおば税理士法人のホームページへようこそ</h1>{link}"
    server = serve(
        {
            "/": top + "<dl><dt>営業時間<dd>9:00〜18:00<dt>定休日<dd>日曜</dl>",
            "/company.html": FIRM,
            "/a": SHOPS["a"] + link,
        }
    )
    (firm,) = crawl("profiles", source=f"{server.url}/", attributes="住所", follow=1).records
    (product,) = crawl("profiles", source=f"{server.url}/a", attributes="住所", follow=1).records
    assert (firm["keyword"], best(firm)["住所"]) == ("あおば税理士法人", "東京都港区芝1-2-3")
    assert (product["keyword"], best(product).get("住所")) == ("Sora X5", None)


def test_a_keyword_picks_its_product_and_only_if_asked(crawl, shops):
    (asked,) = crawl("profiles", source="shops", keyword="Sora X5", attributes="価格,定価").records
    assert (best(asked)["価格"], best(asked)["定価"]) == ("32,780円", "39,800円")
    assert len(asked["attributes"][0]["values"]) == 1
    (unasked,) = crawl("profiles", source="shops", keyword="Sora X5", hypernym="商品").records
    assert "32,780円" not in best(unasked).values()


def test_a_new_price_is_a_change_of_that_product_alone(crawl, shops):
    settings = {"SAGURU_ONLY_NEW": True, "SAGURU_STORE": "s.db"}
    first = crawl("profiles", source="shops", settings=settings).records
    shops[0].write_text(SHOPS["a"].replace("32,780", "29,800"), encoding="utf-8")
    (changed,) = crawl("profiles", source="shops", settings=settings).records
    assert len({record["key"] for record in first}) == 4
    assert (changed["key"], changed["change"], best(changed)["価格"]) == (first[0]["key"], "changed", "29,800円")


def test_explain_shows_the_price_and_its_rivals(command, shops):
    shown = command("explain", shops[0], "-a", "extract=products").stdout
    assert "+ 価格: 32,780円" in shown
    assert "products:" in command("explain", shops[0]).stdout
    assert "products:" not in command("explain", shops[0], "-a", "keyword=ひばり").stdout


def test_training_writes_weights_that_read_a_new_page(command, write, tmp_path, monkeypatch, capsys):
    page = write("corpus/a.html", SHOPS["a"]).read_bytes()
    case = {"id": "a", "repo": "o/n", "corpus": "a.html", "site": "a", "split": "train", "lang": "ja", "traits": []}
    case |= {"digest": digest(page_letters(page)), "amount": "32780", "currency": "JPY", "tax_included": True}
    write("datasets/products/a.jsonl", json.dumps(case | {"facts": {}}))
    write("corpus/products/cases.jsonl", "")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(fitting, "GENERATED", 150)
    assert "no labelled page" in command("train", "products", "--out", "model.gz").stderr
    train(["--out", "model.gz", "--corpus", "corpus"])
    assert '"ja, price"' in capsys.readouterr().out
    weights = read_weights(Path(tmp_path / "model.gz"), "products")["weights"]
    judged = choose.judge(Document(SHOPS["b"]), choose.Scorer({name: Weights(one) for name, one in weights.items()}))
    assert choose.answers(judged.ranked)["price"].key == 45100
