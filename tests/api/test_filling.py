"""``saguru.extract``: a source and a schema in, typed values out."""

import asyncio
import json
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from pathlib import Path
from typing import Annotated, Literal, NotRequired, TypedDict

import pytest
from loopback import Reply
from pydantic import BaseModel, ConfigDict, Field, field_validator

import saguru
from saguru.api.conversion import converted

QUICK = {"DOWNLOAD_DELAY": 0}
PRODUCT = Path(__file__).parents[2] / "examples/products/hibari.html"
COMPANY = """<meta charset="utf-8"><title>会社概要｜青葉精機</title><h1>会社概要</h1><table>
<tr><th>商号<td>株式会社青葉精機<tr><th>所在地<td>〒231-0023 神奈川県横浜市中区山下町1<tr><th>TEL<td>045-000-0100
<tr><th>設立<td>昭和31年4月2日<tr><th>資本金<td>1億2,000万円<tr><th>従業員数<td>85名（2025年4月現在）
<tr><th>取引銀行<td>みなと銀行、青葉信用金庫<tr><th>駐車場<td>なし</table>"""
SHOPS = [("珈琲しおかぜ", "浜町4-1", "0200"), ("パンの木", "本町8-8", "0300"), ("山田酒店", "緑町2-5", "0400")]


def listing(shops, extra=""):
    cards = "".join(
        f'<div><h2><a href="/shop/{number}">{name}</a></h2><p>海辺県港川市{street}<br>0388-00-{number}</p></div>'
        for name, street, number in shops
    )
    return f'<meta charset="utf-8"><title>加盟店一覧</title><h1>加盟店一覧</h1>{cards}{extra}'


@dataclass
class Company:
    name: str
    founded: date | None
    capital: int
    number_of_employees: int
    banks: list[str]
    has_parking: Annotated[bool, "駐車場"]
    revenue: int


@dataclass
class Shop:
    name: str
    phone: str
    url: str


FILLED = Company("株式会社青葉精機", date(1956, 4, 2), 120_000_000, 85, ["みなと銀行", "青葉信用金庫"], False, None)


def test_html_a_file_and_a_url_fill_a_dataclass_alike(serve, write):
    assert saguru.extract(COMPANY, Company) == FILLED
    assert saguru.extract(COMPANY.replace("utf-8", "shift_jis").encode("cp932"), Company) == FILLED
    assert saguru.extract(str(write("company.html", COMPANY)), Company) == FILLED
    assert asyncio.run(saguru.extract_async(serve({"/": COMPANY}).url, Company, settings=QUICK)) == FILLED


def test_the_evidence_says_where_each_value_was(serve):
    url = serve({"/": COMPANY}).url + "/"
    _, evidence = saguru.extract(url, Company, evidence=True, settings=QUICK)
    assert evidence["capital"][:3] == ("1億2,000万円", "資本金", url)
    assert "1億2,000万円" in "".join(
        saguru.Document(COMPANY).selector.xpath(evidence["capital"].xpath + "//text()").getall()
    )
    assert evidence["revenue"] is None


def test_a_pydantic_model_keeps_its_validators_and_has_none_for_what_is_missing_or_turned_down():
    class Place(BaseModel):
        prefecture: str
        postalCode: str

    class Firm(BaseModel):
        model_config = ConfigDict(frozen=True)

        tel: str = Field(alias="電話番号")
        money: Decimal = Field(description="資本金")
        employees: int = Field(gt=100)
        revenue: int
        place: Place

        @field_validator("tel")
        @classmethod
        def digits(cls, value):
            return value.replace("-", "")

    firm = saguru.extract(COMPANY, Firm)
    assert (firm.tel, firm.money, firm.employees, firm.revenue) == ("0450000100", Decimal(120_000_000), None, None)
    assert firm.place == Place(prefecture="神奈川県", postalCode="231-0023")


def test_a_json_schema_gives_json():
    schema = {
        "$defs": {"day": {"type": "string", "format": "date"}},
        "properties": {
            "founded": {"$ref": "#/$defs/day"},
            "staff": {"anyOf": [{"type": "null"}, {"type": "integer"}], "title": "従業員数"},
            "fax": {"type": ["string", "null"]},
        },
    }
    assert json.dumps(saguru.extract(COMPANY, schema)) == '{"founded": "1956-04-02", "staff": 85, "fax": null}'


def test_a_product_has_its_price_currency_and_stock():
    @dataclass
    class Product:
        title: str
        price: float
        currency: str
        in_stock: bool

    assert saguru.extract(PRODUCT.read_bytes(), Product) == Product("Sora X5 3400 BOX", 32780.0, "JPY", True)


def test_a_list_of_objects_reads_a_listing_over_its_pages(serve):
    site = serve({"/": listing(SHOPS[:2], '<a href="/2" rel="next">次へ</a>'), "/2": listing(SHOPS[2:])})
    shops = saguru.extract(site.url, list[Shop], settings=QUICK)
    assert shops == [Shop(name, f"0388-00-{number}", f"{site.url}/shop/{number}") for name, _, number in SHOPS]
    assert site.paths == ["/", "/2"]


def test_a_list_may_be_a_field_or_a_json_array():
    @dataclass
    class Directory:
        shops: list[Shop]

    names = [name for name, *_ in SHOPS]
    assert [one.name for one in saguru.extract(listing(SHOPS), Directory).shops] == names
    schema = {"type": "array", "items": {"properties": {"店名": {}, "address": {}}}}
    assert saguru.extract(listing(SHOPS), schema)[0] == {"店名": names[0], "address": "海辺県港川市浜町4-1"}


def test_a_page_with_nothing_gives_nones_and_one_that_cannot_be_had_raises(serve):
    site = serve({"/": "<h1>Sign in</h1><input type=password>", "/gone": Reply(status=404)})
    with pytest.warns(RuntimeWarning, match="login wall"):
        assert saguru.extract(site.url, Shop, settings=QUICK) == Shop(None, None, None)
    with pytest.raises(saguru.CrawlFailed, match="HTTP 404"):
        saguru.extract(f"{site.url}/gone", Shop, settings=QUICK)
    with pytest.raises(FileNotFoundError):
        saguru.extract("missing.html", Shop)


@pytest.mark.parametrize(
    "schema", [int, {}, {"properties": {}}, list[str], {"properties": {"a": {"$ref": "#"}}}, {"$ref": "http://a/b"}]
)
def test_what_is_no_schema_is_refused(schema):
    with pytest.raises(TypeError):
        saguru.extract(COMPANY, schema)


class Contract(Enum):
    FULL = "正社員"


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("4.5 / 5", float, 4.5),
        ("1.5kg", int, None),
        ("△120", int, -120),
        ("2〜3名", int, None),
        ("10名以上", int, None),
        ("03-5550-0100", int, None),
        ("1956年4月", date, None),
        ("2026年4月2日 午後1時半", datetime, datetime(2026, 4, 2, 13, 30)),
        ("April 2, 2026 7:05 pm", datetime, datetime(2026, 4, 2, 19, 5)),
        ("不可", bool, False),
        ("有料", bool, None),
        ("無料", bool, None),
        ("正社員（試用期間あり）", Contract, Contract.FULL),
        ("正社員登用なし", Literal["正社員"], None),
        ("・1,000円\n・2,500円", [int], [1000, 2500]),
    ],
)
def test_a_value_has_the_type_asked_for_or_is_none(text, kind, expected):
    assert converted(text, None, kind) == expected


def test_fields_may_be_named_and_typed_as_programmers_do():
    class Firm(TypedDict):
        foundedYear: int
        has_parking: NotRequired[bool]

    expected = {"foundedYear": 1956, "has_parking": False}
    assert (
        saguru.extract(COMPANY, Firm) == saguru.extract(COMPANY, {"foundedYear": int, "has_parking": bool}) == expected
    )
    with pytest.raises(TypeError, match="keywrod"):
        saguru.extract(COMPANY, Firm, keywrod="青葉精機")


@pytest.mark.parametrize(
    ("title", "heading", "notice", "name"),
    [
        ("みなも歯科｜訪問診療", "住み慣れた街で、ずっと。", "", "みなも歯科"),
        ("青葉駅近くの歯医者｜みなも歯科", "青葉駅近くの歯医者", "© 2026 みなも歯科", "みなも歯科"),
        ("青葉市の外壁塗装ならアオバ塗装へ", "", "© Aoba Paint", "アオバ塗装"),
        ("株式会社若葉｜建設", "株式会社若葉の3つの強み", "© 株式会社若葉", "株式会社若葉"),
        ("青葉荘｜宿ナビ", "青葉荘", "© 宿ナビ", "青葉荘"),
        ("宿ナビ", "青葉荘", "© 宿ナビ", "青葉荘"),
    ],
)
def test_the_name_of_a_page_is_not_its_slogan(title, heading, notice, name):
    facts = "<p>住所：東京都港区芝1-2-3<br>TEL：03-5550-0100"
    page = f"<title>{title}</title><h1>{heading}</h1>{facts}<footer>{notice}</footer>"
    assert saguru.extract(page, {"name": str}) == {"name": name}
