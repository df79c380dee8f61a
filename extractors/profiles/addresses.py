"""Comparing addresses across their spellings."""

import re
from typing import NamedTuple

from saguru.extractors.text import fold, has_japanese, squash
from saguru.extractors.values import parse_number

_PREFECTURE = r"東京都|北海道|京都府|大阪府|(?:神奈川|和歌山|鹿児島|[一-龥]{2})県"
_LEAD = re.compile(rf"^.{{0,12}}?〒?\s?\d{{3}}-\d{{4}}|^〒\s?\d{{7}}|^.{{0,12}}?(?={_PREFECTURE})")
_DISTRICTS = re.compile(rf"^(?:{_PREFECTURE})?(?:[一-龥]{{1,4}}郡(?=.+[町村]))?")
_KANJI_NUMBER = re.compile(r"[〇一二三四五六七八九十]+(?=丁目|番地|番\d|号|条)")
_JOINT = re.compile(r"(?<=\d)(?:丁目|番地の?|番|号|の|[ー‐‑–—―−])")
_TOWN = re.compile(rf"(?:{_PREFECTURE})?([一-龥ヶ]{{1,5}}?[市区町村])")
_OFFICE_LINE = rf"(?m)^.{{0,12}}?(?:{_PREFECTURE})"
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


def split_addresses(text: str) -> list[str]:
    """A value may list several offices, each from its postal code or, if there are none, from its line's prefecture.

    >>> split_addresses("本社 〒100-0001 千代田区1-1 支社 〒530-0001 大阪市北区2-2")
    ['〒100-0001 千代田区1-1 支社', '〒530-0001 大阪市北区2-2']
    """
    starts = [found.start() for found in re.finditer("〒" if "〒" in text else _OFFICE_LINE, text)]
    if len(starts) < 2:
        return [text]
    return [text[start:end].strip() for start, end in zip(starts, [*starts[1:], None], strict=True)]


def towns_in(text: str) -> list[str]:
    return list(dict.fromkeys(_TOWN.findall(text)))
