"""Numbers in digits of either width, in kanji, or in both."""

import re
from decimal import Decimal

from saguru.extractors.text import fold

_MAX_LENGTH = 40
_DIGITS = str.maketrans("〇零一壱二弐三参四五六七八九拾萬", "00112233456789十万")
_SMALL = {"千": 1000, "百": 100, "十": 10}
_LARGE = {"兆": 10**12, "億": 10**8, "万": 10**4}
_ENGLISH = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_FIGURE = re.compile(r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?")
_SCALED = re.compile(rf"(.+?)({'|'.join(_ENGLISH)})")
_KANJI = "〇零一壱二弐三参四五六七八九十拾百千"

# What may be a number in folded text, for building larger patterns. ``parse_number`` has the last word.
NUMBER = (
    rf"[0-9{_KANJI}](?:[0-9{_KANJI}万萬億兆]|[,.](?=[0-9])|(?<=[万億兆]) (?=[0-9])| (?=[千百万億兆]))"
    rf"{{0,{_MAX_LENGTH}}}(?: ?(?:{'|'.join(_ENGLISH)}))?"
)


def parse_number(text: str) -> Decimal | None:
    """The number that a text is, as a whole. △ and ▲ are minus signs, as in accounts.

    >>> [str(parse_number(text)) for text in ("１億2,000万", "二千二十四", "2億98百万", "▲1.5", "1,2")]
    ['120000000', '2024', '298000000', '-1.5', 'None']
    """
    if len(text) > _MAX_LENGTH:
        return None
    written = fold(text).strip()
    if re.search(r"[0-9] +[0-9]", written):
        return None
    written = written.replace(" ", "").translate(_DIGITS)
    sign = -1 if written.startswith(("-", "−", "△", "▲")) else 1
    if sign < 0 or written.startswith("+"):
        written = written[1:]
    if scaled := _SCALED.fullmatch(written):
        written, sign = scaled[1], sign * _ENGLISH[scaled[2]]
    number = _sum_of_units(written, _LARGE) if written else None
    return None if number is None else sign * number


def plain(number: Decimal) -> int | float:
    """A number as JSON holds it."""
    return int(number) if number == number.to_integral_value() else float(number)


def _sum_of_units(text: str, units: dict[str, int]) -> Decimal | None:
    total = Decimal(0)
    ceiling = None
    for unit, size in [*units.items(), ("", 1)]:
        if unit not in text:
            continue
        head, _, text = text.partition(unit) if unit else (text, "", "")
        if not head and not unit:
            break
        part = _multiplier(head, units)
        if part is None or (ceiling and part * size >= ceiling):
            return None
        total += part * size
        ceiling = size
    return total


def _multiplier(text: str, units: dict[str, int]) -> Decimal | None:
    if units is _LARGE:
        return _sum_of_units(text, _SMALL) if text else None
    if not text:
        return Decimal(1)
    return Decimal(text.replace(",", "")) if _FIGURE.fullmatch(text) else None
