from decimal import Decimal
from random import Random

import pytest

from saguru.extractors.text import fold
from saguru.extractors.values.price_tags import currency_of, find_price_tags


def amounts(text, **page):
    return [(str(tag.number), currency_of(tag.sign, **page)) for tag in find_price_tags(fold(text)) if tag.sign]


@pytest.mark.parametrize(
    ("text", "number", "currency"),
    [
        ("１，９８０円", "1980", "JPY"),
        ("\\2,500", "2500", "JPY"),
        ("1万2,800円", "12800", "JPY"),
        ("2 100円", "100", "JPY"),
        ("US $1,299.99", "1299.99", "USD"),
        ("$35.00 CAD", "35.00", "CAD"),
        ("1.299,00 €", "1299.00", "EUR"),
        ("1\u202f299,00\xa0€", "1299.00", "EUR"),
        ("€ 206,-", "206", "EUR"),
        ("19€90", "19.9", "EUR"),
        ("CHF 1’250.–", "1250", "CHF"),
        ("R$ 89,90", "89.90", "BRL"),
        ("12 490 руб.", "12490", "RUB"),
        ("₹1,23,456", "123456", "INR"),
        ("39,000원", "39000", "KRW"),
        ("Rp 150.000", "150000", "IDR"),
    ],
)
def test_an_amount_is_read_as_its_country_writes_it(text, number, currency):
    assert amounts(text) == [(number, currency)]


def test_each_sign_goes_to_one_number():
    assert amounts("size 10 $5 $4") == [("5", "USD"), ("4", "USD")]
    assert amounts("71,91 € 79,90 €") == [("71.91", "EUR"), ("79.90", "EUR")]
    assert amounts("5 euros off 3 rooms, 2 kraft bags") == [("5", "EUR")]


def test_a_shared_sign_is_read_by_the_page():
    assert amounts("$24.990", places=["cl"]) == [("24990", "CLP")]
    assert amounts("249 kr", declared="NOK") == [("249", "NOK")]
    assert amounts("¥99", places=["com", "cn"]) == [("99", "CNY")]


def test_any_amount_comes_back_from_any_format():
    random = Random(0)
    for _ in range(300):
        number = Decimal(random.randrange(10 ** random.randint(1, 9))) / 100
        groups, point = random.choice([",.", ".,", " ,", "'."])
        written = f"{number:,.2f}".translate(str.maketrans(",.", groups + point))
        (tag,) = find_price_tags(random.choice(["€{}", "{} €", "eur {}"]).format(written))
        assert tag.number == number
