"""How a label is spelt, and what the word lists in ``models/words/attributes`` know of it."""

import re
from functools import cache, lru_cache

from saguru.extractors.text import fold, has_japanese, squash
from saguru.models.wordlists import rows, words

# How far the lists take a label for an attribute. An ambiguous word as often heads a section or a menu.
UNKNOWN, LIKELY, AMBIGUOUS, SURE = range(4)

BRACKETS = {"【": "】", "[": "]", "［": "］", "<": ">", "＜": "＞", "〈": "〉", "《": "》", "〔": "〕", "≪": "≫"}
WEEKDAY = r"[月火水木金土日祝](?:曜日?)?|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?"
NOTE = re.compile(r"[(（][^()（）]*[)）]|※.*|\[\w{1,3}\]")
_WRAPPERS = BRACKETS | {"(": ")", "（": "）", "「": "」", "『": "』"}
_OPENERS = re.escape("".join(_WRAPPERS))
_CLOSERS = re.escape("".join(_WRAPPERS.values()))
_DECORATION = re.compile(rf"^[^\w⼀-⿕{_OPENERS}]+|(?<=\w) ?※.*|[^\w⼀-⿕{_CLOSERS}#%％?？!！。]+$")
_LATIN = re.compile("[a-z]+")
_LATIN_WORD = re.compile("[a-z]{4}")
_JOINTS = re.compile(r"[・/&、]|および|及び")
_HAS_PARTS = re.compile(r"[(※\[の・/&、]|および|及び")


@lru_cache(maxsize=8192)
def undecorated(text: str) -> str:
    """A label as written, less its bullets, brackets and colon.

    >>> undecorated("■【営業時間】："), undecorated("予算（夜）")
    ('営業時間', '予算（夜）')
    """
    if text.isalnum():
        return text
    label = _DECORATION.sub("", " ".join(text.split()))
    if label and _WRAPPERS.get(label[0]) == label[-1] and label[0] not in label[1:]:
        return _DECORATION.sub("", label[1:-1])
    return label


def canonical_attribute(label: str) -> str:
    """One name for all the paraphrases of a label. A label that has none is its own name, folded.

    A note in brackets may make another attribute of it, so it is kept.

    >>> [canonical_attribute(label) for label in ("■住　所", "所在地", "Address:", "泉 質", "予算（夜）")]
    ['address', 'address', 'address', '泉質', '予算(夜)']
    """
    folded = fold(undecorated(label))
    return paraphrases().get(squash(folded)) or (folded.replace(" ", "") if has_japanese(folded) else folded)


@lru_cache(maxsize=8192)
def keys_of(label: str) -> tuple[str, ...]:
    """Spellings to look a label up by: whole, without its note, without its English twin, in parts, and its head."""
    folded = fold(label)
    has_twin = has_japanese(folded) and _LATIN_WORD.search(folded)
    if not has_twin and not _HAS_PARTS.search(folded):  # most labels
        return (key,) if (key := folded if folded.isalnum() else squash(folded)) else ()
    main = NOTE.sub("", folded)
    keys = [whole := squash(folded), whole if main == folded else squash(main)]
    if has_twin:
        keys.append(_LATIN.sub("", keys[1]))
    if len(parts := _JOINTS.split(main)) > 1:
        keys += map(squash, parts)
    head = squash(main.rpartition("の")[2]) if "の" in main else ""  # 販売業者の住所
    if head in paraphrases() and head not in listed("ambiguous"):
        keys.append(head)
    return tuple(dict.fromkeys(filter(None, keys)))


@lru_cache(maxsize=8192)
def meaning(label: str) -> str:
    """Like ``canonical_attribute`` but looser: 電話（代表） and TEL/FAX both mean the phone."""
    keys, table = keys_of(label), paraphrases()
    return next((table[key] for key in keys if key in table), keys[0] if keys else "")


@lru_cache(maxsize=8192)
def familiarity(label: str) -> int:
    """A likely label ends in a known word (無料駐車場), or as such words do (数, 費).

    >>> [familiarity(label) for label in ("看板猫", "無料駐車場", "アクセス", "設立")]
    [0, 1, 2, 3]
    """
    keys = keys_of(label)
    if known := [key for key in keys if key in vocabulary()]:
        return SURE if listed("ambiguous").isdisjoint(known[:1] if known[0] == keys[0] else known) else AMBIGUOUS
    main = label.lower() if label.isalnum() else NOTE.sub("", fold(label)).strip()
    if main.isascii():
        return LIKELY if main.rpartition(" ")[2] in _endings() else UNKNOWN
    return UNKNOWN if _endings().isdisjoint([main[-size:] for size in range(1, min(len(main), 7))]) else LIKELY


@lru_cache(maxsize=256)
def kind_of(hypernym: str) -> str:
    """The hypernym whose shipped words fit this one, if any.

    >>> kind_of("ビジネスホテル"), kind_of("Thai restaurants"), kind_of("化石")
    ('宿', 'restaurant', '')
    """
    folded = fold(hypernym).strip()
    if has_japanese(folded):
        heads = [folded[start:] for start in range(max(len(folded) - 1, 1))] + ["店"] * folded.endswith(("店", "屋"))
    else:
        last = folded.rpartition(" ")[2]
        heads = [folded, last, last.removesuffix("s"), re.sub("ies$", "y", last)]
    return next((_hypernyms()[head][0] for head in heads if head in _hypernyms()), "")


def shipped_words(hypernym: str) -> tuple[str, ...]:
    """The attribute words that ship for a hypernym, best first; none if it is unknown."""
    return _hypernyms()[kind][1] if (kind := kind_of(hypernym)) else ()


@cache
def vocabulary() -> frozenset[str]:
    of_hypernyms = {word for _, attributes in _hypernyms().values() for word in attributes}
    return frozenset(paraphrases()) | listed("common") | frozenset(map(squash, of_hypernyms))


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(map(squash, words(f"attributes/{name}")))


@cache
def paraphrases() -> dict[str, str]:
    return {squash(label): row[0] for row in rows("attributes/paraphrases") for label in row}


@cache
def _endings() -> frozenset[str]:
    return listed("endings") | {word for word in vocabulary() - listed("ambiguous") if len(word) > 1}


@cache
def _hypernyms() -> dict[str, tuple[str, tuple[str, ...]]]:
    table = [
        (fold(names).split(","), tuple(attributes.split(","))) for names, attributes in rows("attributes/hypernyms")
    ]
    return {name: (names[0], attributes) for names, attributes in table for name in names}
