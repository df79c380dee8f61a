"""Which attribute a label names, and how well it answers a word that the user asked for."""

import re
from enum import IntEnum
from functools import cache, lru_cache
from typing import Any

from saguru.extractors.attributes.labels import canonical_attribute, paraphrases
from saguru.extractors.names import bare
from saguru.extractors.text import fold, has_japanese, squash
from saguru.extractors.values import parse_count
from saguru.extractors.values.addresses import BRANCH, HEAD_OFFICE, address_parts
from saguru.models.wordlists import alternatives, rows

OF_A_JOB = "(求人)"  # after a label in a job posting
_NOTE = re.compile(r"\s?[(\[]([^()\[\]]*)[)\]]")
_TWIN = re.compile(r"(?<=[ぁ-鿿])[\s/]*[a-z][a-z &]{3,}$|^[a-z][a-z &]{3,}[\s/]*(?=[ぁ-鿿])")
_JOINTS = re.compile(r"[・/&、]|および|及び|兼| and ")
# Letters that writers put in or leave out: 取り扱い and 取扱, プリンター and プリンタ, and a plural.
_OPTIONAL = re.compile(r"(?<=[一-龥])[いきけしちみりえれせ]+(?![ぁ-ん])|(?<=[ァ-ヺ]{3})ー|(?<=[a-z]{2}[^\Ws])s\b")
_COUNT = re.compile("数$|number of|count$")
_NOT_THE_MAIN = re.compile("採用|求人|緊急|夜間|休日|携帯|直通|旧|以前|former|emergency|mobile")


class Fit(IntEnum):
    """Best first."""

    OWN = 0  # 薬局所在地 for 住所, if the entity is a 薬局: the plain label may be its operator's
    SAME = 1
    REWORDED = 2  # Brand name for Brand
    NOTED = 3  # 従業員数（連結） for 従業員
    JOINED = 4  # 理事長・院長 for 代表者
    STAND_IN = 5  # 創業 for 設立


def name_of(record: dict[str, Any]) -> str:
    """A "contact" that is nothing but a number is the phone."""
    name = _name(record["attribute"])
    is_phone = (record["normalized"] or {}).get("type") == "phone" and not any(map(str.isalpha, record["value"]))
    return "phone" if name == "contact" and is_phone else name


def heading_of(name: str, label: str) -> str:
    """The same column for every seed, in the page's language."""
    if not has_japanese(label) and not has_japanese(name) and label.casefold() not in ("tel", "fax", "url", "hp"):
        return label if label.isupper() and len(label) <= 3 else name.capitalize()
    others = next((row[1:] for row in rows("attributes/paraphrases") if row[0] == name), ())
    return next(filter(has_japanese, others), name).upper()


def fit_of(word: str, record: dict[str, Any], keyword: str = "") -> Fit | None:
    """None if the record does not answer the word."""
    asked = canonical_attribute(word)
    if name_of(record) == asked:
        return Fit.SAME
    label, value = fold(record["attribute"]), record["value"]
    if label.endswith(OF_A_JOB):
        return Fit.STAND_IN if squash(label.removesuffix(OF_A_JOB)) == squash(word) else None
    if (_COUNT.search(fold(word)) or asked == "employees") and not re.search(r"\d", value):
        return None  # 役員 are not 役員数.
    if asked == "address" and label.endswith(("本社", "本店", "本部")):
        return Fit.NOTED if address_parts(value).municipality else None
    if parse_count(value) and canonical_attribute(f"{label}数") == asked:  # 社員 4名
        return Fit.REWORDED
    return _fit(fold(word), label, keyword)


@lru_cache(maxsize=8192)
def _name(label: str) -> str:
    """A label's twin in English makes no other attribute of it, unless it names one: 代表 FAX."""
    folded = fold(label)
    name = canonical_attribute(label)
    if _is_listed(name) or not (twin := _TWIN.search(folded)):
        return name
    main, other = canonical_attribute(_TWIN.sub("", folded)), canonical_attribute(twin[0])
    return main if _is_listed(main) and (other == main or not _is_listed(other)) else name


@lru_cache(maxsize=8192)
def _fit(word: str, label: str, keyword: str) -> Fit | None:
    notes, wanted_notes = (set(map(squash, _NOTE.findall(text))) for text in (label, word))
    word, label = _NOTE.sub("", word), _NOTE.sub("", label)
    asked = canonical_attribute(word)
    if not wanted_notes <= notes or any(_changes_meaning(note, asked) for note in notes - wanted_notes):
        return None
    at_best = Fit.NOTED if notes - wanted_notes else Fit.REWORDED
    keys = {_key(word)} | (set() if _is_listed(asked) else _stems(word))
    if _key(label) in keys or _key(word) in _stems(label):
        return at_best
    own = bare(keyword)
    if any(own.endswith(label[:cut]) and _key(label[cut:].lstrip("の ")) in keys for cut in range(2, len(label) - 1)):
        return at_best if notes else Fit.OWN
    parts = _JOINTS.split(label)
    if len(parts) > 1 and not BRANCH.search(label) and not keys.isdisjoint(map(_key, parts)):
        return Fit.JOINED
    stand_ins = _stand_ins().get(asked)
    return Fit.STAND_IN if stand_ins and any(stand_ins.fullmatch(_name(part)) for part in parts) else None


def _changes_meaning(note: str, asked: str) -> bool:
    """As in 電話番号（FAX） and 住所（大阪支店）."""
    if HEAD_OFFICE.search(note):
        return False
    return bool(BRANCH.search(note) or _NOT_THE_MAIN.search(note)) or (
        canonical_attribute(note) in ("fax", "email", "english name", "reading") and canonical_attribute(note) != asked
    )


def _is_listed(name: str) -> bool:
    return squash(name) in paraphrases()


def _key(label: str) -> str:
    name = _name(label)
    return _loose_paraphrases().get(key := _loosely(name), key) if not _is_listed(name) else name


def _loosely(label: str) -> str:
    return squash(_OPTIONAL.sub("", label))


@cache
def _loose_paraphrases() -> dict[str, str]:
    return {_loosely(label): name for label, name in paraphrases().items()}


def _stems(label: str) -> set[str]:
    """The label less the words that add nothing to it. Only one of two labels may lose any: 店舗名 is not 店舗数."""
    before, after = _fillers()
    stems = {before.sub("", label), after.sub("", label), after.sub("", before.sub("", label))}
    return {_key(stem) for stem in stems - {label} if len(squash(stem)) > 1}


@cache
def _fillers() -> tuple[re.Pattern[str], re.Pattern[str]]:
    lists = {place: alternatives(words) for place, *words in rows("profiles/fillers")}
    gap = r"(?: |(?<![a-z])|(?![a-z]))"
    return re.compile(rf"^(?:{lists['before']}の?{gap})+"), re.compile(rf"{gap}の?{lists['after']}\.?$")


@cache
def _stand_ins() -> dict[str, re.Pattern[str]]:
    return {name: re.compile("|".join(patterns)) for name, *patterns in rows("profiles/stand_ins")}
