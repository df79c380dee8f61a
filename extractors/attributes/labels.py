"""What can be a label."""

import re
from functools import lru_cache

from saguru.extractors.attributes.lexicon import LATIN, NOTE, listed, paraphrases, vocabulary
from saguru.extractors.text import fold, has_japanese, squash
from saguru.extractors.values import ERA, MONTH
from saguru.models.wordlists import words

# The longest labels in the corpus have 10 Japanese characters, or four English words.
MAX_JAPANESE_LABEL = 20
MAX_ENGLISH_WORDS = 5
MAX_LABEL = 44

BRACKETS = {"【": "】", "[": "]", "［": "］", "<": ">", "＜": "＞", "〈": "〉", "《": "》", "〔": "〕", "≪": "≫"}
BULLET = re.compile("[■□●○◆◇◎▼▽▶►★☆・*＊]")
_WRAPPERS = BRACKETS | {"(": ")", "（": "）", "「": "」", "『": "』"}
_OPENERS = re.escape("".join(_WRAPPERS))
_CLOSERS = re.escape("".join(_WRAPPERS.values()))
_DECORATION = re.compile(rf"^[^\w{_OPENERS}]+|(?<=\w) ?※.*|[^\w{_CLOSERS}#%％?？!！。]+$")
WEEKDAY = r"[月火水木金土日祝](?:曜日?)?|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?"
# Apart, since a pattern that is tied to the start would otherwise be tried at every letter.
_WRONG_START = re.compile(
    rf"""\d+\s?[./)] | [\d,]+円 | [¥$]
    | (?:{ERA}|[mtshr]\.?|同)?\s?[\d元]+\s?(?:年(?!度?\w{{3}})|月|日(?!\w)|時(?!間)|位|代)
    | (?:q|a|step|point|case|no|vol|day|その|ステップ|注|第)\W?\d+\W?[章回話位部条]?(?!\w) | [qa][.\s]
    | (?:(?:{WEEKDAY})(?:\W|to|and){{0,4}}){{1,8}}$ | {MONTH}\.?[ ]\d""",
    re.VERBOSE,
)
_NOT_A_LABEL = re.compile(
    r"""[。、!?;"“”「『@=] | :// | \d(?::\d|[./]\d+[./]\d) | [しっ]た[^ち]
    | (?:ます|です|ません|ました|ください|下さい|こちら|ましょう|[ぁ-ん]る|ない|たい|[^ぁ-ん][はをがに])$
    | \b(?:is|are|was|were|we|you|i|said|says|wrote|click|please|this|presents)\b""",
    re.VERBOSE,
)
_LETTER = re.compile(r"[^\W\d_]")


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
    main = NOTE.sub("", fold(label)).strip()
    key = squash(main)
    if key in vocabulary() or ("、" in main and vocabulary().issuperset(main.split("、"))):
        return label
    is_listed = key in listed("not_labels") or key in listed("value_parts") or key in words("names/legal_forms")
    if is_listed or not _LETTER.search(key) or len(label) > MAX_LABEL:
        return None
    if _WRONG_START.match(main) or _NOT_A_LABEL.search(main):
        return None
    if has_japanese(main):
        return label if len(LATIN.sub("x", key)) <= MAX_JAPANESE_LABEL else None
    return label if len(key) > 1 and len(main.split()) <= MAX_ENGLISH_WORDS else None


def canonical_attribute(label: str) -> str:
    """One name for all the paraphrases of a label. A label that has none is its own name, folded.

    A note in brackets may make another attribute of it, so it is kept.

    >>> [canonical_attribute(label) for label in ("■住　所", "所在地", "Address:", "泉 質", "予算（夜）")]
    ['address', 'address', 'address', '泉質', '予算(夜)']
    """
    folded = fold(undecorated(label))
    return paraphrases().get(squash(folded)) or (folded.replace(" ", "") if has_japanese(folded) else folded)
