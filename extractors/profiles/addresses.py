"""Comparing addresses across their spellings."""

import re
from typing import NamedTuple

from saguru.extractors.attributes.blocks import HEAD_OFFICE
from saguru.extractors.text import fold, has_japanese, squash
from saguru.extractors.values import parse_number
from saguru.extractors.values.contacts import PREFECTURE

_LEAD = re.compile(rf"^.{{0,12}}?〒?\s?\d{{3}}-\d{{4}}|^〒\s?\d{{7}}|^.{{0,12}}?(?={PREFECTURE})")
_DISTRICTS = re.compile(rf"^{PREFECTURE}?(?:[一-龥]{{1,4}}郡(?=.+[町村]))?")
_KANJI_NUMBER = re.compile(r"[〇一二三四五六七八九十]+(?=丁目|番地|番\d|号|条)")
_JOINT = re.compile(r"(?<=\d)(?:丁目|番地の?|番|号|の|[ー‐‑–—―−])")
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
    folded = " ".join(fold(text[:300]).split())
    if not has_japanese(folded):
        words = (_STREET_WORDS.get(word, word) for word in re.findall("[a-z]+", folded))
        return Address(" ".join(words), tuple(re.findall(r"\d+", folded)[:1]))
    rest = _DISTRICTS.sub("", _LEAD.sub("", folded, 1).replace(" ", "").replace("大字", ""))
    rest = _JOINT.sub("-", _KANJI_NUMBER.sub(lambda number: str(parse_number(number[0])), rest))
    match = re.match(r"(\D*)([\d-]*)", rest)
    assert match
    return Address(squash(match[1]).replace("ヶ", "ケ"), tuple(filter(None, match[2].split("-"))))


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
