"""Foods and cooking actions in a text, and the shape of a sentence."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from saguru.extractors.text import fold
from saguru.models.wordlists import rows

# One character for one, so that a match's offsets hold in the page's own text.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("　〜⁄∕–—−\u2009\u202f", " ~//---  ")
_WIDE = re.compile(f"[{''.join(map(chr, _NARROW))}]+")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|【[^【】]*】|〔[^〔〕]*〕|<[^<>]*>|〈[^〈〉]*〉|《[^《》]*》")
_OPENING = re.compile(r"[(\[【〔<〈《]")
_JAPANESE_SENTENCE = re.compile(
    r"[ぁ-ん](?:!|\.(?!\.))|。|(?:ます|です|ました|ません|ください|下さい|ましょう)"
    r"|[をにでがはとら][^ ]*(?:[るすくぐむうつぶたて]|完成|[上あ]がり|OK|[しりきみめえせ]、.*)\W*$"
    r"|は.{1,12}切り\W*$|を.{2}|[ぁ-ん一-鿿][えけげせぜてでべめれ]る\W*$"
)
_VERB_LIKE_FOODS = re.compile(
    "にんにく|はちみつ|黒みつ|しらす|こんにゃく|もずく|ごぼう|ほたて|はんぺん|[こ胡]しょう|とうがらし|がんも"
)
_FULL_STOP = re.compile(r"[^\W\d]{2}[.!?](?:\s+[^\W\d]|\W*$)|\d.{0,3}[.!]$")
_KANA = re.compile("[ぁ-ヶ]")
_PLURAL, _INFLECTED = r"(?:e?s)?", r"(?:e?[sd]|ing)?"
MIN_SENTENCE_WORDS = 3
LONG_SENTENCE_WORDS = 16


def has_kana(text: str) -> bool:
    """Whether the text is Japanese rather than Chinese."""
    return _KANA.search(text) is not None


def narrow(text: str) -> str:
    """The text with ASCII for its full-width forms, and of the same length."""
    return text if text.isascii() else _WIDE.sub(_narrow_run, text)


def mask_brackets(narrowed: str) -> str:
    """The text with NULs for its brackets and what they hold."""
    for _ in range(2 if _OPENING.search(narrowed) else 0):  # one pair may hold another
        narrowed, count = _BRACKETED.subn(lambda match: "\0" * len(match[0]), narrowed)
        if not count:
            break
    return narrowed


def is_sentence(narrowed: str, japanese: bool) -> bool:
    """A quick test of whether a line is prose rather than a name or a label."""
    bare = mask_brackets(narrowed).replace("\0", "").strip()
    if japanese:
        # にんにく and はちみつ look like a particle and a verb.
        return _JAPANESE_SENTENCE.search(_VERB_LIKE_FOODS.sub("食", bare[-80:])) is not None
    words = bare.split()
    if len(words) < MIN_SENTENCE_WORDS:
        return bare.endswith((".", "!")) and _starts_with_action(bare)
    return len(words) >= LONG_SENTENCE_WORDS or _FULL_STOP.search(bare) is not None or _starts_with_action(bare)


def foods_in(text: str) -> list[str]:
    """The kinds of the foods that a text names."""
    kinds = _lexicon("foods", _PLURAL)[1]
    return [kinds[word] for word in food_words(text)]


def actions_in(text: str) -> list[str]:
    """The cooking actions that a text names."""
    pattern, kinds = _lexicon("actions", _INFLECTED)
    return [kinds[latin or japanese] for latin, japanese in pattern.findall(text.lower())]


def dish_tastes_in(folded: str) -> list[str]:
    """The usual tastes of each dish that a text names."""
    pattern, usual = _lexicon("dish_tastes", _PLURAL)
    return [usual[latin or japanese] for latin, japanese in pattern.findall(folded)]


def has_action(text: str) -> bool:
    return _lexicon("actions", _INFLECTED)[0].search(text.lower()) is not None


@lru_cache(maxsize=256)  # a name is looked up to list it, to pair it and to taste it
def food_words(text: str) -> tuple[str, ...]:
    return tuple(latin or japanese for latin, japanese in _lexicon("foods", _PLURAL)[0].findall(fold(text)))


def any_of(entries: Iterable[str]) -> str:
    """A regular expression for the longest of the entries, as a trie: long lists are matched several times as fast."""
    tails: dict[str, list[str]] = {}
    for entry in sorted(set(entries)):
        tails.setdefault(entry[:1], []).append(entry[1:])
    may_end = tails.pop("", None) is not None
    branches = [
        re.escape(head + rest[0]) if len(rest) == 1 else re.escape(head) + any_of(rest) for head, rest in tails.items()
    ]
    return f"(?:{'|'.join(branches)}){'?' if may_end else ''}"


def _narrow_run(match: re.Match[str]) -> str:
    return match[0].translate(_NARROW)


def _starts_with_action(text: str) -> bool:
    word, _, rest = text.partition(" ")
    verb = word.rstrip(",.!").lower()
    # "Cream cheese" and "Brown sugar" are foods.
    return verb in _lexicon("actions", _INFLECTED)[1] and (rest.count(" ") > 2 or text.endswith((".", "!")))


@cache
def _lexicon(name: str, endings: str) -> tuple[re.Pattern[str], dict[str, str]]:
    kinds = {row[0]: row[1] for row in rows(f"recipes/{name}")}
    latin = [word for word in kinds if word[0].isascii()]
    japanese = kinds.keys() - latin
    return re.compile(rf"\b(?=[a-z])({any_of(latin)}){endings}\b|(?=[ぁ-鿿])({any_of(japanese)})"), kinds
