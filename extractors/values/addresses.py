"""Addresses: their parts, and comparing them across their spellings."""

import re
from typing import NamedTuple

from saguru.extractors.text import fold, has_japanese, squash
from saguru.extractors.values import gazetteer
from saguru.extractors.values.contacts import PREFECTURE, parse_postal_code
from saguru.extractors.values.numbers import parse_number

HEAD_OFFICE = re.compile("本社|本店|本院|本部|主たる事務所|head ?(?:office|quarters)", re.IGNORECASE)
BRANCH = re.compile("支店|支社|支部|営業所|事業所|出張所|分院|工場|拠点|branch", re.IGNORECASE)
MAX_ADDRESS = 300  # characters that are read
_POSTAL_LEAD = re.compile(r"^\D{0,12}?(?:\d{3} ?[ー‐‑–—―−-] ?\d{4}|〒 ?\d{7})[)\]]?")
_PREFECTURE = re.compile(rf"\D{{0,12}}?({PREFECTURE})")
_OFFICE_LEAD = re.compile(r"^(?:[【\[(<][^】\])>]{1,12}[】\])>]|\D{0,8}?(?:本社|本店|所在地|住所)|日本国?(?= ))?\W*")
_COUNTY = re.compile(r"^[一-龥]{1,4}郡(?=.+[町村])")
# For towns that the gazetteer lacks, such as those since merged.
_MUNICIPALITY = re.compile(r"[^\W\d]{1,5}?郡[^\W\d]{1,5}?[町村]|[^\W\d]{1,6}?[市区]|[^\W\d]{1,5}?[町村]")
# Kyoto names the crossing and the way from it before the neighbourhood: 寺町通御池上る.
_DIRECTIONS = re.compile(r"^.{2,24}(?:[上下][がガ]?[るル]|[東西南北]入[るルり]?)(?=[^\W\dるルり]{2})")
_AZA = re.compile(r"大字|小字|(?<![十文八])字")
_KANJI_NUMBER = re.compile(r"[〇一二三四五六七八九十]+(?=丁目|番地|番[\d〇一二三四五六七八九十]|番$|号|条)")
_JOINT = re.compile(r"(?<=\d)(?:丁目|番地?[のノ]?|号|[のノ之](?=\d)|[ー‐‑–—―−])")
_TOWN = re.compile(rf"{PREFECTURE}?([一-龥ヶ]{{1,5}}?[市区町村])")
OFFICE = r"(?:本社|本部|支社|支部|支店|営業所|事業所|事務所|出張所|工場|拠点|店|院|校|センター|オフィス|住所)"
_HEADING = rf"(?:[【［\[■●<＜][^\n〒]{{1,30}}|[^\s\d]{{0,15}}{OFFICE}[^\w\s]{{0,2}})"
_BY_POSTAL_CODE = re.compile(rf"(?m)((?<!\S){_HEADING}\s*|^[^\n〒\d]{{1,15}})?〒")
_BY_PREFECTURE = re.compile(rf"(?m)^({_HEADING}\s*|.{{1,12}}?)??{PREFECTURE}")
_STREET_WORDS = {"street": "st", "avenue": "ave", "road": "rd", "boulevard": "blvd", "drive": "dr", "suite": "ste"}
# English addresses are the same place if the shorter has this share of its words in the longer.
SHARED_WORDS = 0.6


class Address(NamedTuple):
    area: str  # from the municipality to the neighbourhood; in English, the words
    numbers: tuple[str, ...]

    def is_near(self, other: "Address") -> bool:
        """In the same neighbourhood, as far as the less exact of the two tells."""
        if has_japanese(self.area) != has_japanese(other.area):
            return True  # A romanised address says nothing against a Japanese one.
        if has_japanese(self.area):
            return self.area in other.area or other.area in self.area
        own, theirs = set(self.area.split()), set(other.area.split())
        return len(own & theirs) >= SHARED_WORDS * min(len(own), len(theirs))

    def is_same(self, other: "Address") -> bool:
        """A building's name, a floor or a room may be left out of one."""
        shared = min(len(self.numbers), len(other.numbers))
        same_script = has_japanese(self.area) == has_japanese(other.area)
        return same_script and self.is_near(other) and self.numbers[:shared] == other.numbers[:shared]


def read_address(text: str) -> Address:
    """
    >>> read_address("〒150-0001 東京都渋谷区神宮前一丁目2番3号 青葉ビル4F")
    Address(area='渋谷区神宮前', numbers=('1', '2', '3'))
    """
    folded = " ".join(fold(text[:MAX_ADDRESS]).split())
    if not has_japanese(folded):
        words = (_STREET_WORDS.get(word, word) for word in re.findall("[a-z]+", folded))
        return Address(" ".join(words), tuple(re.findall(r"\d+", folded)[:1]))
    _, municipality, rest = _divide(folded)
    area, numbers = _street(municipality, rest)
    return Address(gazetteer.spelling(_COUNTY.sub("", municipality) + area), numbers)


class AddressParts(NamedTuple):
    postal_code: str | None
    prefecture: str | None
    municipality: str | None  # with its county or ward, as Japan Post writes it


def address_parts(text: str) -> AddressParts:
    """What the address writes, and what follows from that beyond doubt.

    >>> address_parts("四日市市諏訪町1-5")
    AddressParts(postal_code='510-0085', prefecture='三重県', municipality='四日市市')
    """
    folded = " ".join(fold(text[:MAX_ADDRESS]).split())
    lead = _POSTAL_LEAD.match(folded)
    code = parse_postal_code(text[:MAX_ADDRESS]) or (lead and parse_postal_code("〒" + re.sub(r"\D", "", lead[0])))
    if not has_japanese(folded):
        return AddressParts(code, None, None)
    prefecture, municipality, rest = _divide(folded)
    towns = gazetteer.towns_named(municipality, prefecture)
    if len(towns) > 1 and code:
        towns = [town for town in towns if gazetteer.has_postal_code(town, code)]
    if len(towns) != 1:
        # Without a prefecture or a code before it, any word that ends in 市 or 町 would pass for a town.
        is_town = municipality and (prefecture or code or towns)
        return AddressParts(code, prefecture or None, municipality if is_town else None)
    (town,) = towns
    return AddressParts(code or gazetteer.postal_code(town, _street(municipality, rest)[0]), town.prefecture, town.name)


def _divide(folded: str) -> tuple[str, str, str]:
    """The prefecture, the municipality and the rest, as written."""
    rest = _OFFICE_LEAD.sub("", _POSTAL_LEAD.sub("", folded))
    prefecture = ""
    if not gazetteer.leading_town(rest) and (found := _PREFECTURE.match(rest)):
        prefecture, rest = found[1], rest[found.end() :]
    # A space between two figures parts a house number from a floor.
    rest = re.sub(r"(?<!\d) | (?!\d)", "", rest)
    guess = _MUNICIPALITY.match(rest)
    municipality = gazetteer.leading_town(rest, prefecture) or (guess[0] if guess else "")
    return prefecture, municipality, rest[len(municipality) :]


def _street(municipality: str, rest: str) -> tuple[str, tuple[str, ...]]:
    """The neighbourhood and the house's numbers."""
    if municipality.startswith("京都市") or municipality.endswith(("京区", "東山区")):
        rest = _DIRECTIONS.sub("", rest)
    rest = _KANJI_NUMBER.sub(lambda number: str(parse_number(number[0])), _AZA.sub("", rest))
    match = re.match(r"(\D*(?:\d+[条線]\D*)?)([\d-]*)", _JOINT.sub("-", rest))
    assert match
    return squash(match[1]), tuple(filter(None, match[2].split("-")))


class Office(NamedTuple):
    heading: str
    text: str


def split_offices(text: str) -> list[Office]:
    """A value may list several, each from its postal code or, if there are none, its prefecture. The head comes first.

    >>> split_offices("支社 〒530-0001 大阪市北区2-2 本社 〒100-0001 千代田区1-1")[0]
    Office(heading='本社 ', text='〒100-0001 千代田区1-1')
    """
    starts = list((_BY_POSTAL_CODE if "〒" in text else _BY_PREFECTURE).finditer(text))
    if len(starts) < 2:
        return [Office("", text)]
    ends = [*(start.start() for start in starts[1:]), None]
    offices = [
        Office(start[1] or "", text[max(start.end(1), start.start()) : end].strip())
        for start, end in zip(starts, ends, strict=True)
    ]
    return sorted(offices, key=lambda office: not HEAD_OFFICE.search(office.heading))


def towns_in(text: str) -> list[str]:
    return list(dict.fromkeys(_TOWN.findall(text)))
