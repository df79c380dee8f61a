"""Prices as shops write them, in any country's digits and signs. Unlike ``money``, this takes all that may be one."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from saguru.extractors.values.money import currencies
from saguru.extractors.values.numbers import parse_number
from saguru.models.wordlists import alternatives, rows

_FIGURE = re.compile(
    r"(?<![0-9])(?:[0-9][0-9,.]{0,8}万(?:[0-9][0-9,]{0,4}千?)?"
    r"|(?P<digits>[0-9]{1,3}(?:(?: [0-9]{3}){1,3}(?![0-9円]|,[0-9]{3})|(?:,[0-9]{2})*(?:[,.'’][0-9]{3}){1,3}(?![0-9]))"
    r"(?:[,.][0-9]{1,2})?|[0-9]{1,10}(?:[,.][0-9]{1,2})?)(?![0-9])(?:[,.][-–—]+)?)"
)
_DECIMALS = re.compile(r"(.*)[,.]([0-9]{1,2})")
_EURO_CENTS = re.compile(r"€([0-9]{2})(?![0-9]|[,.][0-9]| ?[%€])")
_LONGEST_SIGN = 20


class PriceTag(NamedTuple):
    number: Decimal
    sign: str  # empty for a bare number
    start: int
    end: int


def find_price_tags(folded: str) -> Iterator[PriceTag]:
    """Every number in a text, with the currency's sign if it has one.

    >>> [(str(tag.number), tag.sign) for tag in find_price_tags("1 299,50 zł, chf 1'200.-, 12€99, 1万800円, 5")]
    [('1299.50', 'zł'), ('1200', 'chf'), ('12.99', '€'), ('10800', '円'), ('5', '')]
    """
    before, after = _signs()
    done = 0
    for figure in _FIGURE.finditer(folded):
        start, end = figure.span()
        number = _number(figure["digits"]) if figure["digits"] else parse_number(figure[0])
        if start < done or number is None:
            continue
        led, followed = before.search(folded, max(done, start - _LONGEST_SIGN), start), after.match(folded, end)
        if not led and (cents := _EURO_CENTS.match(folded, end)) and figure[0].isdigit():
            number, followed = number + Decimal(cents[1]) / 100, None
            yield PriceTag(number, "€", start, done := cents.end())
            continue
        # A sign between two numbers is the second's if it touches that one, or if the first has its own.
        if followed and re.match(" ?[0-9]" if led else "[0-9]", folded[followed.end() : followed.end() + 2]):
            followed = followed if followed[1] == "円" else None
        signs = sorted((match[1] for match in (led, followed) if match), key=lambda sign: sign in _local_signs())
        done = followed.end() if followed else end
        yield PriceTag(number, signs[0] if signs else "", led.start() if led else start, done)


def currency_of(sign: str, declared: str = "", places: Sequence[str] = ()) -> str:
    """A shared sign is read by the currency that the page declares, or else by its country codes and language.

    >>> currency_of("$"), currency_of("$", places=["au"]), currency_of("$", "CAD"), currency_of("€", "USD")
    ('USD', 'AUD', 'CAD', 'EUR')
    """
    if sign not in _local_signs():
        return currencies()[sign]
    usual, elsewhere = _local_signs()[sign]
    if declared in (usual, *elsewhere.values()):
        return declared
    return next((elsewhere[place] for place in places if place in elsewhere), usual)


def _number(digits: str) -> Decimal:
    """No price has three decimals, so a mark before three digits groups them."""
    parts = _DECIMALS.fullmatch(digits)
    whole, decimals = parts.groups() if parts else (digits, "")
    return Decimal(f"{re.sub('[^0-9]', '', whole)}.{decimals}")


@cache
def _local_signs() -> dict[str, tuple[str, dict[str, str]]]:
    table = rows("values/local_signs")
    return {sign: (usual, dict(other.split("=") for other in others)) for sign, usual, *others in table}


@cache
def _signs() -> tuple[re.Pattern[str], re.Pattern[str]]:
    signs = {*currencies(), *_local_signs()} - {"try"}
    before = alternatives(sign for sign in signs if sign not in ("円", "元", "원", ":-", "ft") and len(sign) < 6)
    after = alternatives(signs - {"\\"})
    letter = "[a-zа-яà-ž]"
    return (
        re.compile(rf"(?:(?<!{letter})|(?=[^\w]))({before})(?: ?[$¥])? ?$"),
        re.compile(rf" ?({after})(?:(?<!{letter})|(?!{letter}))(?<![ァ-ー](?=[ァ-ー]))"),
    )
