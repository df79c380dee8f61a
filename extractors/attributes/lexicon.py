"""Which labels are known attribute words, and what they mean. The lists are in ``models/words/attributes``."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from saguru.extractors.text import fold, has_japanese, squash
from saguru.models.wordlists import rows, whole_words, words

NOTE = re.compile(r"[(（][^()（）]*[)）]|※.*|\[\w{1,3}\]")
LATIN = re.compile("[a-z]+")
_LATIN_WORD = re.compile("[a-z]{4}")
_JOINTS = re.compile(r"[・/&、]|および|及び")
_HAS_PARTS = re.compile(r"[(※\[の・/&、]|および|及び")


@lru_cache(maxsize=8192)
def _keys(label: str) -> tuple[str, ...]:
    """Spellings to look a label up by: whole, without its note, without its English twin, in parts, and its head."""
    folded = fold(label)
    has_twin = has_japanese(folded) and _LATIN_WORD.search(folded)
    if not has_twin and not _HAS_PARTS.search(folded):  # most labels
        return (key,) if (key := folded if folded.isalnum() else squash(folded)) else ()
    main = NOTE.sub("", folded)
    keys = [whole := squash(folded), whole if main == folded else squash(main)]
    if has_japanese(main) and _LATIN_WORD.search(main):
        keys.append(LATIN.sub("", keys[1]))
    if len(parts := _JOINTS.split(main)) > 1:
        keys += map(squash, parts)
    head = squash(main.rpartition("の")[2]) if "の" in main else ""  # 販売業者の住所
    if head in paraphrases() and head not in listed("ambiguous"):
        keys.append(head)
    return tuple(dict.fromkeys(filter(None, keys)))


@lru_cache(maxsize=8192)
def meaning(label: str) -> str:
    """Like ``canonical_attribute`` but looser: 電話（代表） and TEL/FAX both mean the phone."""
    keys = _keys(label)
    return next((paraphrases()[key] for key in keys if key in paraphrases()), keys[0] if keys else "")


def shipped_words(hypernym: str) -> tuple[str, ...]:
    """The attribute words that ship for a hypernym, best first; none if it is unknown.

    A compound has the words of its head: ビジネスホテル those of ホテル, "Thai restaurant" those of "restaurant".
    """
    folded = fold(hypernym).strip()
    if has_japanese(folded):
        heads = [folded[start:] for start in range(max(len(folded) - 1, 1))] + ["店"] * folded.endswith(("店", "屋"))
    else:
        last = folded.rpartition(" ")[2]
        heads = [folded, last, last.removesuffix("s"), re.sub("ies$", "y", last)]
    return next((_hypernyms()[head] for head in heads if head in _hypernyms()), ())


def kinds_in(text: str) -> list[tuple[str, ...]]:
    """The attribute words of each hypernym that occurs in a folded text."""
    found = (name for name in _hypernyms() if name in text)
    return [_hypernyms()[name] for name in found if re.search(f"(?:{whole_words([name])})(?![一-龥])", text)]


def is_event(hypernym: str) -> bool:
    return "venue" in map(meaning, shipped_words(hypernym)[:3]) and "date" in map(meaning, shipped_words(hypernym))


class Lexicon:
    """The words that start pattern induction: the entity's own, and those of things in general."""

    def __init__(self, own_words: Iterable[str], *, general: bool = True) -> None:
        self._own = frozenset(filter(None, map(squash, own_words)))
        self._meanings = frozenset(map(meaning, self._own)) if general else frozenset()
        self._all = _with_vocabulary(self._own) if general else self._own
        self.general = general

    def knows(self, label: str) -> bool:
        return not self._all.isdisjoint(_keys(label))

    def knows_exactly(self, text: str) -> bool:
        return squash(text) in self._all

    def is_sure(self, label: str) -> bool:
        """Known, and not a word that as often heads a section."""
        known = [key for key in _keys(label) if key in self._all]
        return bool(known) and listed("ambiguous").isdisjoint(known[:1] if known[0] == squash(label) else known)

    def is_likely(self, label: str) -> bool:
        """Known, or ending in a known word (無料駐車場) or as such words do (数, 費)."""
        return self.knows(label) or (self.general and _ends_like_attribute(label))

    def is_own(self, label: str) -> bool:
        """Whether the label is an attribute word of the entity's hypernym, or a paraphrase of one."""
        return not self._own.isdisjoint(_keys(label)) or meaning(label) in self._meanings


@lru_cache(maxsize=8192)
def _ends_like_attribute(label: str) -> bool:
    main = NOTE.sub("", fold(label)).strip()
    key = squash(main)
    heads = [key[start:] for start in range(1, len(key) - 1)] if has_japanese(main) else [main.rpartition(" ")[2]]
    is_known = any(head in vocabulary() and head not in listed("ambiguous") for head in heads)
    return is_known or _endings().search(main, 1) is not None


@lru_cache(maxsize=64)
def _with_vocabulary(own: frozenset[str]) -> frozenset[str]:
    return own | vocabulary()


@cache
def vocabulary() -> frozenset[str]:
    of_hypernyms = (word for attributes in _hypernyms().values() for word in attributes)
    return frozenset(paraphrases()) | listed("common") | frozenset(map(squash, set(of_hypernyms)))


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(map(squash, words(f"attributes/{name}")))


@cache
def cues(name: str) -> re.Pattern[str]:
    """Finds a list's entries in folded text: the English ones as whole words."""
    return re.compile(whole_words(words(f"attributes/{name}")))


@cache
def _endings() -> re.Pattern[str]:
    return re.compile(whole_words(f"{ending}$" for ending in words("attributes/endings")))


@cache
def paraphrases() -> dict[str, str]:
    return {squash(label): row[0] for row in rows("attributes/paraphrases") for label in row}


@cache
def _hypernyms() -> dict[str, tuple[str, ...]]:
    table = rows("attributes/hypernyms")
    return {fold(name): tuple(attributes.split(",")) for names, attributes in table for name in names.split(",")}
