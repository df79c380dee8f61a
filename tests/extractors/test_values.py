import random
from decimal import Decimal

import pytest

from saguru.extractors.values import Normalized, era_year, normalize, parse_date, parse_number, parse_phone


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("１，２３４．５", "1234.5"),
        ("1億2,000万", "120000000"),
        ("2億98百万", "298000000"),
        ("12,345百万", "12345000000"),
        ("35,000千", "35000000"),
        ("1.5万", "15000"),
        ("二千二十四", "2024"),
        ("二〇二四", "2024"),
        ("壱千萬", "10000000"),
        ("十", "10"),
        ("△12", "-12"),
        ("2.5 million", "2500000"),
        *[
            (text, None)
            for text in ("", "-", "万", "1,2", "1 2", "1万2億", "1万20000", "1.2.3", "nan", "1e5", "9" * 99)
        ],
    ],
)
def test_numbers(text, number):
    assert parse_number(text) == (number and Decimal(number))


def test_numbers_in_units_read_back():
    chance = random.Random(1)
    for _ in range(300):
        oku, man, rest = (chance.randint(1, 9999) for _ in range(3))
        assert parse_number(f"{oku:,}億{man}万{rest:,}") == oku * 10**8 + man * 10**4 + rest


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("平成元年4月1日", "1989-04-01"),
        ("令和４年１０月１６日(日)10時～16時", "2022-10-16"),
        ("昭和三十六年六月", "1961-06"),
        ("㍼36年", "1961"),
        ("1961年（昭和36年）6月", "1961-06"),
        ("昭和36(1961)年6月", "1961-06"),
        ("H18.4.1", "2006-04-01"),
        ("2019/3/5", "2019-03-05"),
        ("2019-03-05T10:00", "2019-03-05"),
        ("Sept. 3rd, 2001", "2001-09-03"),
        ("14 May 1999", "1999-05-14"),
        ("May 1999", "1999-05"),
        ("1962年（昭和36年）", None),
        ("2024年4月1日～5月6日", None),
        ("2023年2月30日", None),
        ("1990年代", None),
        ("3/5/2019", None),
    ],
)
def test_dates(text, day):
    assert parse_date(text) == day


def test_a_year_outside_its_era():
    assert era_year("大正", 40) is None


@pytest.mark.parametrize(
    ("text", "phone"),
    [
        ("０３（１２３４）５６７８", "0312345678"),
        ("+81 (0)90-1234-5678", "09012345678"),
        ("0120ー123ー456", "0120123456"),
        ("+44 (0)20 7946 0000", "+442079460000"),
        ("907/555-0100", "9075550100"),
        ("03-1234-5678 / 03-1234-5679", None),
        ("03-1234-567", None),
        ("978-4-00-000000-0", None),
    ],
)
def test_phones(text, phone):
    assert parse_phone(text) == phone


@pytest.mark.parametrize(
    ("label", "value", "expected"),
    [
        ("資本金", "1億2,000万円（2024年3月現在）", ("money", 120000000, "JPY")),
        ("予算", "だいたい\\2,500", ("money", 2500, "JPY")),
        ("Price", "$14.95", ("money", 14.95, "USD")),
        ("Revenue", "US$1.2 billion (2020)", ("money", 1200000000, "USD")),
        ("席数", "全17席 [カウンター3席]", ("count", 17, "席")),
        ("会員数", "640", ("count", 640)),
        ("設立", "昭和36年6月", ("date", "1961-06")),
        ("Founded", "1896", ("date", "1896")),
        ("電話", "03-1234-5678 (FAX 03-1234-5679)", ("phone", "0312345678")),
        ("所在地", "〒100-0001 東京都 TEL 03-1234-5678", ("postal_code", "100-0001")),
        ("予算", "￥1,000～￥1,999", None),
        ("カット", "¥5,500～", None),
        ("料金", "大人500円 小人300円", None),
        ("Revenue", "$5M", None),
        ("従業員", "正社員10名、パート5名", None),
        ("最寄駅", "六本木", None),
        ("代表者", "山田 太郎（2020年就任）", None),
        ("ISBN", "0307454541", None),
        ("Rank", "1896", None),
    ],
)
def test_typed_values(label, value, expected):
    assert normalize(value, label) == (expected and Normalized(*expected))


@pytest.mark.parametrize(
    ("value", "amount", "currency"),
    [
        ("2,000万人民元", 20_000_000, "CNY"),
        ("人民幣500万元", 5_000_000, "CNY"),
        ("¥300 RMB", 300, "CNY"),
        ("3億台湾ドル", 300_000_000, "TWD"),
        ("100万タイ・バーツ", 1_000_000, "THB"),
        ("5億ウォン", 500_000_000, "KRW"),
        ("A$20", 20, "AUD"),
        ("C$ 20", 20, "CAD"),
        ("HK$1.5 million", 1_500_000, "HKD"),
        ("$120 CAD", 120, "CAD"),
        ("$120NZD", 120, "NZD"),
        ("CAD $120", 120, "CAD"),
        ("$120 (AUD)", 120, "AUD"),
        ("120 Canadian dollars", 120, "CAD"),
        ("$120 (about CAD 160)", 120, "USD"),
        ("$120（約18,000円）", 120, "USD"),
        ("$20, try it", 20, "USD"),
        ("19,99 €", 19.99, "EUR"),
        ("€1.200", 1200, "EUR"),
        ("金参百萬円也", 3_000_000, "JPY"),
        ("金壱阡伍百萬圓", 15_000_000, "JPY"),
        ("500万元", None, None),
        ("2,000万台湾ペソ", None, None),
        ("J$120", None, None),
        ("$12M", None, None),
        ("€10 USD", None, None),
        ("3ドルフィン", None, None),
    ],
)
def test_currencies(value, amount, currency):
    assert normalize(value, "Price") == (amount and Normalized("money", amount, currency))


def test_a_label_may_say_whose_dollar_it_is():
    assert normalize("$15", "Price (SGD)").unit == "SGD"
