"""Foods and cooking actions in a text, and the shape of a sentence."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from saguru.extractors.text import fold
from saguru.models.wordlists import pattern, rows, words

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
_LATIN = re.compile("[a-z]{3}")
_KANA = re.compile("[ぁ-ヶ]")
_PLURAL, _INFLECTED = r"(?:e?s)?", r"(?:e?[sd]|ing)?"
MARKS = "★☆●○〇◯◎◆◇■□▲△▼▽♥♡♦♢♪♠♣✿❀◉❤⭐🌟🔸🔹🔶🔷🔴🔵*＊"
_WORD = re.compile(r"\b[a-zà-я]{4,5}|[一-鿿]+|[ァ-ヶー]{2,}")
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


class Lexicon:
    """A word list with a kind for each word. Each script has a pattern of its own, which lets the engine skip ahead."""

    def __init__(self, name: str, endings: str) -> None:
        self.kinds = {row[0]: row[1] for row in rows(f"recipes/{name}")}
        latin = {word for word in self.kinds if word[0].isascii()}
        self.latin = re.compile(rf"[^\w]({any_of(latin)}){endings}\b")
        self.japanese = re.compile(any_of(self.kinds.keys() - latin))

    def words_in(self, lowered: str) -> list[str]:
        found = [] if lowered.isascii() else self.japanese.findall(lowered)
        return found + self.latin.findall(f" {lowered}") if _LATIN.search(lowered) else found

    def kinds_in(self, lowered: str) -> list[str]:
        return [self.kinds[word] for word in self.words_in(lowered)]


_lexicon = cache(Lexicon)


def foods_in(text: str) -> list[str]:
    """The kinds of the foods that a text names."""
    kinds = _lexicon("foods", _PLURAL).kinds
    return [kinds[word] for word in food_words(text)]


def actions_in(text: str) -> list[str]:
    """The cooking actions that a text names."""
    return _lexicon("actions", _INFLECTED).kinds_in(text.lower())


def dish_tastes_in(folded: str) -> list[str]:
    """The usual tastes of each dish that a text names."""
    return _lexicon("dish_tastes", _PLURAL).kinds_in(folded)


@lru_cache(maxsize=256)  # a name is looked up to tag it, to check it and to taste it
def food_words(text: str) -> tuple[str, ...]:
    return tuple(_lexicon("foods", _PLURAL).words_in(fold(text)))


def name_words(narrowed: str) -> list[str]:
    """The words of an ingredient's line by which a step may mention it."""
    return [*food_words(narrowed), *_WORD.findall(narrowed.lower())[:3]]


def closes(narrowed: str) -> bool:
    """Whether it ends in a word such as 完成."""
    return pattern("recipes/closing").search(narrowed[-14:]) is not None


@lru_cache(maxsize=4096)
def listed_words(narrowed: str) -> str:
    """What a short line is by its wording alone, if anything.

    >>> [listed_words(text) for text in ("【たれ】", "For the sauce:", "塩分 2g", "Print", "tbsp", "塩 2g")]
    ['label', 'label', 'figure', 'control', 'unit', '']
    """
    match = _listed().match(narrowed)
    return (match.lastgroup or "") if match else "figure" if "kcal" in narrowed else ""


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
    return verb in _lexicon("actions", _INFLECTED).kinds and (rest.count(" ") > 2 or text.endswith((".", "!")))


@cache
def _listed() -> re.Pattern[str]:
    group, figure, control, unit = (
        any_of(words(f"recipes/{name}")) for name in ("groups", "not_ingredients", "controls", "units")
    )
    kinds = {
        "figure": rf"\W*(?:1人分?(?:あたり|当たり)?の?\W*)?{figure}(?:\W*(?:約|[\d(])| [a-e]\b|[A-E量])"
        rf"|[\d .,/~-]+(?:m?g )?{figure}\b(?! [a-z]{{3}})|\W*[\d~一二三四-]+人[分前]|\W*[約\d~ ]+分",
        "control": rf"\W*(?:https?://|(?:{control}\W*){{1,4}}(?:$|\()|(?:[\d/.]{{1,4}} ?x ?)+$)",
        "unit": rf"{unit}\.?$",
        "label": rf"(?:\W*(?:{group}? ?[A-F]|{group}用?|\w{{1,10}}用|for [^\d,]{{3,40}})\W*|[{MARKS}]"
        rf"|\D.*:|[【<〈《\[〔][^【<〈《\[〔]+[】>〉》\]〕]|[=~ー―{MARKS}-]\D+[=~ー―{MARKS}-])$",
    }
    return re.compile("|".join(f"(?P<{kind}>{source})" for kind, source in kinds.items()), re.IGNORECASE)
