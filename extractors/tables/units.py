"""A cell's unit, and the same without its multiplier, so that 千円 and 百万円 can be added."""

import re
from decimal import Decimal
from functools import lru_cache

from saguru.extractors.tables.labels import is_unit
from saguru.extractors.text import fold, has_japanese
from saguru.extractors.values import plain

_POWERS = {"十": 1, "百": 2, "千": 3, "万": 4, "億": 8, "兆": 12}
_WORDS = {
    "thousand": 3,
    "lakh": 5,
    "crore": 7,
    "million": 6,
    "billion": 9,
    "trillion": 12,
    "000": 3,
    "m": 6,
    "b": 9,
    "bn": 9,
}
_JAPANESE = re.compile(r"(?:1(?P<zeros>(?:,?0)*))?(?P<kanji>[十百千]?[万億兆]?)(?P<rest>\D.*|)")
_ENGLISH = re.compile(
    r"(?:\bin )?(?:(thousand|lakh|crore|[mb]illion|trillion)s?|(?<![\d,])['’]?(000)s?|(?<=[$£€¥])(m|bn?)\b)(?: of)?"
)
_SCALED = re.compile(r"[十百千万億兆]|00|thousand|illion")
CURRENCIES = frozenset("$£€¥円")
_MONEY = re.compile(r"[$£€¥円]|dollar|pound|euro|yen|usd|gbp", re.IGNORECASE)
_PER = re.compile(r"当た?り|あたり|対|につき|分[率比]|\bper\b|/")


@lru_cache(maxsize=1024)
def base_of(unit: str | None) -> tuple[int | None, str | None]:
    """The power of ten that a unit multiplies by, and what is left of it. The power is None if it is unclear.

    >>> [base_of(unit) for unit in ("百万円", "1,000ｔ", "$ thousands", "人口千人当たり", "千円，人")]
    [(6, '円'), (3, 't'), (3, '$'), (0, '人口千人当たり'), (None, None)]
    """
    if unit == "fraction":
        return 2, "%"
    text = " ".join(fold(unit or "").split())
    if not text:
        return 0, None
    is_list = re.search(r"[、・;]|,(?!\d)| and ", text)
    found = _JAPANESE.fullmatch(text.replace(" ", ""))
    if found and (found["zeros"] or found["kanji"]) and not is_list and _is_base(found["rest"]):
        return (found["zeros"] or "").count("0") + sum(map(_POWERS.__getitem__, found["kanji"])), found["rest"] or None
    if (word := _ENGLISH.search(text)) and not is_list and not _PER.search(text[: word.start()]):
        rest = f"{text[: word.start()]} {text[word.end() :]}".strip()
        return _WORDS[word[1] or word[2] or word[3]], " ".join(rest.split()) or None
    return (None, None) if _SCALED.search(text) and (is_list or not _PER.search(text)) else (0, text)


def _is_base(rest: str) -> bool:
    return not rest or is_unit(rest) or (len(rest) <= 3 and not _PER.search(rest))


def with_currency(stated: str | None, currency: str) -> str:
    """A sign before a figure does not undo the scale that the table states.

    >>> [with_currency(stated, "$") for stated in (None, "thousands", "millions of dollars")]
    ['$', '$ thousands', 'millions of dollars']
    """
    if not stated or has_japanese(stated) or not base_of(stated)[0]:
        return currency
    return stated if _MONEY.search(stated) else f"{currency} {stated}"


def scaled(number: int | float, power: int) -> int | float:
    return number * 10**power if type(number) is int else plain(Decimal(repr(number)).scaleb(power))
