"""What can be a label, and which labels are known to be attribute words."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from saguru.extractors.text import fold, has_japanese, squash
from saguru.models.wordlists import rows, whole_words, words

# The longest labels in the corpus have 10 Japanese characters, or four English words.
MAX_JAPANESE_LABEL = 20
MAX_ENGLISH_WORDS = 5
MAX_LABEL = 44

BRACKETS = {"【": "】", "[": "]", "［": "］", "<": ">", "＜": "＞", "〈": "〉", "《": "》", "〔": "〕", "≪": "≫"}
_WRAPPERS = BRACKETS | {"(": ")", "（": "）", "「": "」", "『": "』"}
_OPENERS = re.escape("".join(_WRAPPERS))
_CLOSERS = re.escape("".join(_WRAPPERS.values()))
_DECORATION = re.compile(rf"^[^\w{_OPENERS}]+|[^\w{_CLOSERS}#%％?？!！。]+$")
_ASIDE = re.compile(r"[(（][^()（）]*[)）]|※.*|\[\w{1,3}\]")
_WEEKDAY = r"[月火水木金土日祝](?:曜日?)?|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d"
# Apart, since a pattern that is tied to the start would otherwise be tried at every letter.
_WRONG_START = re.compile(
    rf"""\d+\s?[./)] | [\d,]+円 | [¥$]
    | (?:明治|大正|昭和|平成|令和|[mtshr]\.?|同)?\s?[\d元]+\s?(?:年(?!度?\w{{3}})|月|日(?!\w)|時(?!間)|位|代)
    | (?:q|a|step|point|case|no|vol|day|その|ステップ|注|第)\W?\d+\W?[章回話位部条]?(?!\w) | [qa][.\s]
    | (?:(?:{_WEEKDAY})(?:\W|to|and){{0,4}}){{1,8}}$ | {_MONTH.replace(" ", "[ ]")}""",
    re.VERBOSE,
)
_NOT_A_LABEL = re.compile(
    r"""[。、!?;"“”「『@=] | :// | \d(?::\d|[./]\d+[./]\d) | [しっ]た[^ち]
    | (?:ます|です|ません|ました|ください|下さい|こちら|ましょう|[ぁ-ん]る|ない|たい|[^ぁ-ん][はをがに])$
    | \b(?:is|are|was|were|we|you|i|said|says|wrote|click|please|this|presents)\b""",
    re.VERBOSE,
)
_LETTER = re.compile(r"[^\W\d_]")
_LATIN = re.compile("[a-z]+")
_LATIN_WORD = re.compile("[a-z]{4}")
_JOINTS = re.compile(r"[・/&]|および|及び")


@lru_cache(maxsize=8192)
def undecorated(text: str) -> str:
    """A label as written, less its bullets, brackets and colon.

    >>> undecorated("■【営業時間】："), undecorated("予算（夜）")
    ('営業時間', '予算（夜）')
    """
    label = _DECORATION.sub("", " ".join(text.split()))
    if label and _WRAPPERS.get(label[0]) == label[-1] and label[0] not in label[1:]:
        return _DECORATION.sub("", label[1:-1])
    return label


def as_label(text: str) -> str | None:
    """The label that a text would be. None for dates, sentences, navigation and the like."""
    return _as_label(text) if len(text) <= 2 * MAX_LABEL else None


@lru_cache(maxsize=8192)
def _as_label(text: str) -> str | None:
    label = undecorated(text)
    main = _ASIDE.sub("", fold(label)).strip()
    key = squash(main)
    if key in vocabulary():
        return label
    is_listed = key in listed("not_labels") or key in listed("value_parts")
    if is_listed or not _LETTER.search(key) or len(label) > MAX_LABEL:
        return None
    if _WRONG_START.match(main) or _NOT_A_LABEL.search(main):
        return None
    if has_japanese(main):
        return label if len(_LATIN.sub("x", key)) <= MAX_JAPANESE_LABEL else None
    return label if len(key) > 1 and len(main.split()) <= MAX_ENGLISH_WORDS else None


@lru_cache(maxsize=8192)
def _keys(label: str) -> tuple[str, ...]:
    """Spellings to look a label up by: whole, without its note, without its English twin, in parts, and its head."""
    folded = fold(label)
    main = _ASIDE.sub("", folded)
    has_twin = has_japanese(main) and _LATIN_WORD.search(main)
    if main == folded and not has_twin and "の" not in main and not _JOINTS.search(main):  # most labels
        return (key,) if (key := squash(main)) else ()
    keys = [squash(label), squash(main)]
    if has_twin:
        keys.append(_LATIN.sub("", keys[1]))
    keys += map(squash, _JOINTS.split(main))
    head = squash(main.rpartition("の")[2])  # 販売業者の住所
    if head in _paraphrases() and head not in listed("ambiguous"):
        keys.append(head)
    return tuple(dict.fromkeys(filter(None, keys)))


def canonical_attribute(label: str) -> str:
    """One name for all the paraphrases of a label. A label that has none is its own name, folded.

    A note in brackets may make another attribute of it, so it is kept.

    >>> [canonical_attribute(label) for label in ("■住　所", "所在地", "Address:", "泉 質", "予算（夜）")]
    ['address', 'address', 'address', '泉質', '予算(夜)']
    """
    folded = fold(undecorated(label))
    return _paraphrases().get(squash(folded)) or (folded.replace(" ", "") if has_japanese(folded) else folded)


@lru_cache(maxsize=8192)
def meaning(label: str) -> str:
    """Like ``canonical_attribute`` but looser: 電話（代表） and TEL/FAX both mean the phone."""
    keys = _keys(label)
    return next((_paraphrases()[key] for key in keys if key in _paraphrases()), keys[0] if keys else "")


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
        return self.knows(label) or (self.general and _endings().search(_ASIDE.sub("", fold(label)), 1) is not None)

    def is_own(self, label: str) -> bool:
        """Whether the label is an attribute word of the entity's hypernym, or a paraphrase of one."""
        return not self._own.isdisjoint(_keys(label)) or meaning(label) in self._meanings


@lru_cache(maxsize=64)
def _with_vocabulary(own: frozenset[str]) -> frozenset[str]:
    return own | vocabulary()


@cache
def vocabulary() -> frozenset[str]:
    of_hypernyms = (word for attributes in _hypernyms().values() for word in attributes)
    return frozenset(_paraphrases()) | listed("common") | frozenset(map(squash, set(of_hypernyms)))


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
def _paraphrases() -> dict[str, str]:
    return {squash(label): row[0] for row in rows("attributes/paraphrases") for label in row}


@cache
def _hypernyms() -> dict[str, tuple[str, ...]]:
    table = rows("attributes/hypernyms")
    return {fold(name): tuple(attributes.split(",")) for names, attributes in table for name in names.split(",")}
