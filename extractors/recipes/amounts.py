"""Amounts: 大さじ1と1/2, 2〜3本, 少々, "1 ½ cups". All texts here are narrowed."""

import re
import unicodedata
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from saguru.extractors.recipes.vocabulary import any_of, mask_brackets
from saguru.extractors.values.numbers import parse_number
from saguru.models.wordlists import words

_VULGAR = "[¼-¾⅐-⅞]"
_KANJI = "[一二三四五六七八九十百]{1,4}"
_FRACTION = rf"(?:\d{{1,3}} ?/ ?\d{{1,2}}|{_VULGAR}|(?:\d|{_KANJI})分の(?:\d|{_KANJI}))"
_DECIMAL = r"(?:\d{1,5}(?:[.,]\d{1,3})?|(?<![^ ])\.\d{1,2})"
_FIGURE = rf"(?:(?:\d{{1,3}} ?(?:と|・|\+|&|and|-(?=\d/))? ?)??{_FRACTION}|{_DECIMAL})"
_NUMBER = rf"(?:{_FIGURE}|{_KANJI}|半)"
_COMMA = f"(?:{'|'.join(f'(?<={low})、(?={low + 1})' for low in range(1, 9))})"  # 2、3本
_MIXED = re.compile(rf"(?:(\d+)(?: ?(?:と|・|\+|&|and|-) ?| |(?={_VULGAR})))?({_FRACTION})")
_NUMBER_WORDS = {"半": 0.5, "ひと": 1, "ふた": 2, "half": 0.5, "half a": 0.5, "a": 1, "an": 1, "one": 1, "two": 2}
_NUMBER_WORDS |= {"three": 3, "four": 4, "five": 5, "six": 6, "et": 1, "en": 1, "une": 1, "un": 1, "eine": 1}
_ROUGHLY = r"(?:分|半|弱|強|程度|程|ほど|くらい|ぐらい|位|前後|ずつ|づつ|以上|目安|山盛り?)"
_ALSO_FOODS = ("clove", "cloves")
_DITTO = re.compile(r"(?:〃|同上|々)\s*$")


class Measure(NamedTuple):
    start: int
    end: int
    quantity: int | float | None = None
    quantity_max: int | float | None = None
    unit: str | None = None
    sure: bool = True  # not just a number
    ditto: bool = False


@lru_cache(maxsize=512)  # a line is read when it is classed and again when it is parsed
def find_japanese(text: str) -> Measure | None:
    """The first amount outside brackets, or else one that fills a bracket."""
    masked = mask_brackets(text)
    found = [_read(match) for match in _japanese().finditer(masked)]
    if found:
        # In "お好みで ねぎ 少々" the first is not the amount.
        return next((amount for amount in found if amount.start), found[0])
    if ditto := _DITTO.search(text):
        return Measure(ditto.start(), len(text), ditto=True) if ditto[0] != "々" or " 々" in text else None
    if bare := _bare_number().search(masked):
        return _read(bare)._replace(sure=False)
    inside = (match for match in _japanese().finditer(text) if text[match.start() - 1 : match.start()] == "(")
    return next((_read(match)._replace(sure=False) for match in inside), None)


@lru_cache(maxsize=512)
def find_western(text: str) -> Measure | None:
    """An amount that opens the line, or else one that closes it."""
    leading, trailing, vague = _western()
    match = leading.match(text)
    if match and match["unit"] in _ALSO_FOODS and not any(map(str.isalpha, mask_brackets(text)[match.end() :])):
        return _read(match)._replace(end=match.start("unit") - 1, unit=None, sure=False)  # 3 cloves
    if match and (match["unit"] or match["dozen"] or match["low"].lower() not in ("a", "an", "et", "en", "un")):
        return _read(match)._replace(sure=bool(match["unit"]))
    if match := trailing.search(mask_brackets(text)):
        return _read(match)._replace(sure=bool(match["unit"]))
    match = vague.search(text)
    return Measure(match.start(), match.end()) if match else None


def bracketed_unit(narrowed: str) -> str | None:
    """The unit that a name or a column's head gives to bare numbers.

    >>> bracketed_unit("分量(g)"), bracketed_unit("卵 [個]"), bracketed_unit("塩(あら塩)")
    ('g', '個', None)
    """
    units = (unit.strip() for unit in re.findall(r"[(\[](\D{1,6}?)[)\]]", narrowed))
    return next((unit for unit in units if unit.lower() in _units() or unit in words("recipes/units_after")), None)


def _read(match: re.Match[str]) -> Measure:
    parts = {name.rstrip("_"): value for name, value in match.groupdict().items() if value}
    low, high = quantity_of(parts.get("low")), quantity_of(parts.get("high"))
    if low and parts.get("roughly", "").startswith("半") and not parts["roughly"].startswith("半分"):
        low += 0.5
    if low and "dozen" in parts:
        low, high = low * 12, high and high * 12
    if low and "more" in parts:  # Parts in one unit add up. Of two units, the first gives the quantity.
        more = (find_western if parts["more"].isascii() else find_japanese)(
            parts["more"].strip(" +").removeprefix("plus ")
        )
        low += more.quantity or 0 if more and more.unit == parts.get("unit") else 0
    return Measure(match.start(), match.end(), low, high, parts.get("unit"))


@lru_cache(maxsize=1024)
def quantity_of(text: str | None) -> int | float | None:
    if text is None:
        return None
    if text.lower() in _NUMBER_WORDS:
        return _NUMBER_WORDS[text.lower()]
    if mixed := _MIXED.fullmatch(text):
        part = _fraction(mixed[2])
        number = None if part is None else int(mixed[1] or 0) + part
    else:
        decimal = parse_number(re.sub(r",(?!\d{3})", ".", "0" + text if text[0] == "." else text))
        number = None if decimal is None else Fraction(decimal)
    if number is None:
        return None
    return int(number) if number.denominator == 1 else round(float(number), 3)


def _fraction(text: str) -> Fraction | None:
    if len(text) == 1:
        return Fraction(unicodedata.numeric(text)).limit_denominator(10)
    parts = text.split("/") if "/" in text else text.split("分の")[::-1]
    above, below = (int(parse_number(part) or 0) for part in parts)
    if not below:
        return None
    if above > 10 and 0 < above % 10 < below < 10:  # 11/2 is 1½ that has lost its space
        return above // 10 + Fraction(above % 10, below)
    return Fraction(above, below)


@cache
def _units() -> frozenset[str]:
    return frozenset(words("recipes/units"))


@cache
def _openings() -> str:
    listed = {word[0] for name in ("units_before", "vague") for word in words(f"recipes/{name}")}
    return "一二三四五六七八九十百半ひふ各約お正大中小同" + "".join(sorted(listed))


@cache
def _japanese() -> re.Pattern[str]:
    before, after, vague = (any_of(words(f"recipes/{name}")) for name in ("units_before", "units_after", "vague"))
    counted = (
        rf"(?:[大中小] ?)?(?<![\d/])(?<!\d\.)(?P<low>{_NUMBER}|ひと|ふた)"
        rf"(?:(?: ?{after}? ?[~-] ?|{_COMMA})(?P<high>{_NUMBER}))? ?(?P<unit>{after})"
    )
    spooned = (
        rf"(?P<unit_>{before}) ?(?:各|約|山盛り?|すりきり|軽く)? ?(?P<low_>{_NUMBER})"
        rf"(?:(?: ?[~-] ?{before}?|{_COMMA})(?P<high_>{_NUMBER}))?(?: ?杯)?"
    )
    # What follows tells 三つ and 70g from 三つ葉 and 70g瓶.
    boundary = r"(?![\w/]|\.\d|(?<=cm) [角幅厚])|(?=[/x]\D|x\d|or|また|を)"
    more = rf"(?P<more> ?\+ ?(?:{before} ?{_NUMBER}|{_NUMBER} ?{after}))?"  # 大さじ2+大さじ3
    amount = rf"(?:各 ?)?(?:約|およそ|正味)? ?(?:{spooned}|{counted}|{vague})(?P<roughly>{_ROUGHLY}{{0,2}}){more}"
    # Looking at one character first spares most places the rest.
    start = rf"(?=[\d.¼-¾⅐-⅞{_openings()}])"
    return re.compile(
        rf"{start}{amount}(?:{boundary}|(?<=[a-zスプド])(?=の)|(?=の(?!{_FIGURE})[^ ]{{1,12}}$))", re.IGNORECASE
    )


@cache
def _bare_number() -> re.Pattern[str]:
    start = r"(?:(?<![^ .…‥・:×\0ぁ-鿿])|(?<=[ぁ-鿿 ]x))(?<!\d:)"
    return re.compile(rf"{start}(?P<low>{_FIGURE})(?: ?[~-] ?(?P<high>{_FIGURE}))?(?=[ \0]*$)")


@cache
def _western() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    unit = rf"(?P<unit>{any_of(_units())})(?:\(s\))?(?![\w'’-])\.?"
    spelled = any_of(word for word in _NUMBER_WORDS if word.isascii())
    span = rf"(?: ?(?:-|~|to|or|à|bis) ?(?P<high>{_FIGURE}))?"
    weight = rf" (?:x )?{_FIGURE}[ -]?(?:ounce|oz|k?g|ml|inch|pound|lb)s?\.?(?= )"  # of each: 1 3 lb. duck
    size = rf"(?: ?\([^()]{{1,30}}\)|{weight})?"
    size += rf"(?: {any_of(words('recipes/modifiers'))})?"
    more = rf"(?P<more> (?:plus|\+) {_FIGURE} ?{any_of(_units())}\b\.?)?"
    leading = (
        rf"(?:about |approx\.? |ca\.? )?(?P<low>{_FIGURE}|{spelled}\b){span}(?P<dozen> dozen\b)?"
        rf"(?:(?:{size})? ?-?{unit}{more}|{weight}|(?![\w:/%.-]))"
    )
    trailing = rf"(?<=[ :\0])(?P<low>{_FIGURE}){span} ?(?:{unit})?(?=[ \0]*$)"
    vague = rf"\b{any_of(words('recipes/vague_phrases'))}(?!\w)"
    return re.compile(leading, re.I), re.compile(trailing, re.I), re.compile(vague, re.I)
