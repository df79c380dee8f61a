"""Amounts of money, in the currencies of ``models/words/values/currencies.txt``."""

import re
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from saguru.extractors.text import fold
from saguru.extractors.values.numbers import NUMBER, parse_number
from saguru.models.wordlists import alternatives, rows

# A sign that other currencies borrow stands for its usual one only if nothing near it names another.
_BORROWED = ("$", "ドル", "dollar", "dollars", "¥", "£")
_YEN_IN_SHIFT_JIS = "\\"
# Codes that are also words or abbreviations count only in capitals.
_ALSO_WORDS = ("try", "cop", "rub", "php", "ron", "sar", "cad", "ils", "rm", "rp")
# Numerals of deeds and receipts. Outside an amount they are ordinary words, such as 陸.
_FORMAL = str.maketrans("壹貳貮參肆伍陸漆柒捌玖佰陌阡仟", "一二二三四五六七七八九百百千千")
_FORMAL_AMOUNT = re.compile("[壹貳貮參肆伍陸漆柒捌玖佰陌阡仟](?=[〇-龥]{0,20}[円圓])")
_DECIMAL_COMMA = re.compile(r"(?:[0-9]+|[0-9]{1,3}(?:\.[0-9]{3})+),[0-9]{2}")
_DOTTED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:\.[0-9]{3})+")
_DECIMAL_POINT = ("JPY", "USD", "GBP", "CAD", "AUD", "NZD", "CNY", "HKD", "SGD")
_CONVERSION = re.compile(r"\([^()]*[0-9][^()]*\)")
_TAX = re.compile(r" ?\(税[込抜別]み?\)$")
_DIGIT = re.compile("[0-9]")


class Amount(NamedTuple):
    number: Decimal
    currency: str  # its ISO 4217 code
    start: int
    end: int


def find_amount(folded: str, context: str = "") -> Amount | None:
    """The first amount. ``context`` is the text as written, with its label, which may say whose dollar it is.

    >>> [find_amount(fold(text), text)[:2] for text in ("2,000万人民元", "$120 (CAD)", "1.200,50 €")]
    [(Decimal('20000000'), 'CNY'), (Decimal('120'), 'CAD'), (Decimal('1200.50'), 'EUR')]
    """
    match = _amount().search(_FORMAL_AMOUNT.sub(lambda numeral: numeral[0].translate(_FORMAL), folded))
    if not match:
        return None
    marks = [_key(mark) for mark in (match["before"], match["also"], match["after"]) if mark]
    if all(mark in _ALSO_WORDS for mark in marks) and not _is_in_capitals(marks[0], context):
        return None
    named = {currencies()[mark] for mark in marks if mark not in _BORROWED}
    codes = named or _named_in(context) or {currencies()[marks[0]]}
    if len(codes) > 1:
        return None
    currency = codes.pop()
    if currency == "JPY" and not named and marks[0] != "¥":  # A price in dollars, to be paid in yen.
        currency = currencies()[marks[0]]
    number = _number(match["led"] or match["followed"], currency)
    return None if number is None else Amount(number, currency, *match.span())


def has_amount(folded: str) -> bool:
    return bool(_DIGIT.search(folded) and _amount().search(folded))


def is_price(text: str) -> bool:
    """Whether a text is an amount and nothing else, but for a note on tax."""
    folded = fold(text)
    return bool(_DIGIT.search(folded) and _amount().fullmatch(_TAX.sub("", folded)))


def _named_in(context: str) -> set[str]:
    marks = map(_key, _mark().findall(_CONVERSION.sub("", fold(context))))
    sure = (mark for mark in marks if mark not in _ALSO_WORDS or _is_in_capitals(mark, context))
    return {currencies()[mark] for mark in sure if mark not in _BORROWED}


def _is_in_capitals(mark: str, context: str) -> bool:
    return mark.upper() in context or (mark == "rp" and "Rp" in context)


def _number(written: str, currency: str) -> Decimal | None:
    has_decimal_comma = currency != "JPY" and _DECIMAL_COMMA.fullmatch(written)
    if has_decimal_comma or (currency not in _DECIMAL_POINT and _DOTTED_THOUSANDS.fullmatch(written)):
        written = written.replace(".", "").replace(",", ".")
    return parse_number(written)


def _key(mark: str) -> str:
    return mark.replace("・", "")


@cache
def currencies() -> dict[str, str]:
    """ISO 4217 codes, by folded sign or name."""
    return {fold(name): row[0] for row in rows("values/currencies") for name in row}


def _any_of(names: list[str]) -> str:
    """A country's name may be set off with a dot, as in タイ・バーツ."""
    return re.sub("(?<=[ァ-ー])(?=[ァ-ー])", "・?", alternatives(names))


@cache
def _mark() -> re.Pattern[str]:
    return re.compile(rf"(?<![a-zァ-ー]){_any_of([*currencies()])}(?![a-zァ-ー])")


@cache
def _amount() -> re.Pattern[str]:
    signs = [name for name in currencies() if not name.isalpha() or (name.isascii() and len(name) <= 3)]
    before = _any_of([*(sign for sign in signs if sign != "yen"), "人民幣", "人民币", "人民元", "新台幣"])
    after = rf"{_any_of([name for name in currencies() if name != _YEN_IN_SHIFT_JIS])}(?![a-z])(?<![ァ-ー](?=[ァ-ー]))"
    return re.compile(
        rf"(?<![a-z])(?P<before>{before})(?: ?[$¥])? ?(?P<led>{NUMBER})"
        rf"(?: ?(?P<also>{after})|元|(?![a-z0-9]|[,.][0-9]))"
        rf"|(?P<followed>{NUMBER}) ?(?P<after>{after})(?<![$¥£](?=[0-9]))"
    )
