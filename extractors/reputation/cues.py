"""What a line's words and an element's names hint at. Hints are features: none of them decides alone."""

import re
from functools import cache, lru_cache
from operator import add

from saguru.extractors.page.tidy import Element
from saguru.extractors.text import fold, has_japanese
from saguru.extractors.values.sentences import has_sentence
from saguru.models.wordlists import rows, whole_words, words

LABEL_WIDTH = 70  # in Latin letters; a Japanese character counts two
PROSE_WIDTH = 50
OPENING, ENDING = 50, 30  # characters of a long line, from which its wording is judged

DETAILS = frozenset({"author", "date", "rating", "control"})  # said about a review, and no part of it
FIELDS = DETAILS | {"title", "body"}

_NOTHING = frozenset[str]()
_BY_TAG: dict[object, str] = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "title"),
    **{"blockquote": "quotation", "figcaption": "caption", "time": "date", "cite": "author"},
    **{"button": "control", "label": "control"},
}
_BY_ITEMPROP = {"name": "title", "reviewBody": "body", "description": "body", "author": "author"}
_NAMING_ATTRIBUTES = frozenset({"class", "id", "itemprop", "data-hook", "data-testid", "role"})
_NAME_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Classes that tell a state, a topic or a style, and not what the element is.
_NOT_A_NAME = re.compile(r"(?:has|no|with|is|tag|category|text|bg|font|justify|items)-|.*[:\[]")
_WORD = re.compile(r"[^\W\d_]+(?:'\w+)?|[!?]")


def width(text: str) -> int:
    return len(text) if text.isascii() else (len(text) + len(text.encode(errors="replace"))) // 2


def looks_like_prose(text: str) -> bool:
    if len(text) < 4:
        return False
    return (width(text) >= PROSE_WIDTH and (has_japanese(text) or text.count(" ") >= 7)) or has_sentence(text)


def wording(folded: str) -> set[str]:
    """What the model of wording weighs: pairs of Japanese characters and the line's ending, or else words.

    >>> sorted(wording("旨い。")), sorted(wording("i loved it!"))
    (['い。', '旨い', '旨い。$'], ['!', 'i', 'it', 'loved'])
    """
    if not has_japanese(folded):
        return set(_WORD.findall(folded[: 6 * OPENING].replace("’", "'")))
    text = folded if len(folded) <= OPENING + ENDING else folded[:OPENING] + folded[-ENDING:]
    return {*map(add, text, text[1:]), f"{text[-4:]}$"}


def has_cue(name: str, folded: str) -> bool:
    """Whether a folded text holds an entry of a list in ``words/reputation``."""
    return bool(folded) and _list_pattern(name, has_japanese(folded)).search(folded) is not None


def cues_in(name: str, folded: str) -> list[str]:
    return _list_pattern(name, has_japanese(folded)).findall(folded)


def is_byline(folded: str) -> bool:
    """Whether a label names or describes the writer."""
    return has_cue("bylines", folded.replace(" ", "/") if has_japanese(folded) else folded)


@cache
def _list_pattern(name: str, japanese: bool) -> re.Pattern[str]:
    """Text without Japanese is searched several times as fast without the Japanese entries."""
    usable = [entry for entry in map(fold, words(f"reputation/{name}")) if japanese or not has_japanese(entry)]
    return re.compile(whole_words(usable) if usable else "(?!)", re.MULTILINE)


def is_marked_as_rating(element: Element) -> bool:
    return "rating" in markup(element)


def markup(element: Element) -> frozenset[str]:
    """What an element's tag, class, id and itemprop call it: one of ``FIELDS``, or a part such as "review"."""
    found = _NOTHING
    for name in element.keys():  # noqa: SIM118 - reading every value, with its links and styles, takes twice as long
        if name in _NAMING_ATTRIBUTES:
            if name == "itemprop" and (stated := _BY_ITEMPROP.get(element.get(name, ""))):
                return _named(f"{element.get('class', '')} {element.get(name)}") - FIELDS | {stated}
            found = found | _named(element.get(name, "")) if found else _named(element.get(name, ""))
    return found | {by_tag} if (by_tag := _BY_TAG.get(element.tag)) else found


@lru_cache(maxsize=8192)
def _named(names: str) -> frozenset[str]:
    """A part is named by any word. A field is named by its last known word: "user-review" is not a user."""
    meanings, found = _markup_words(), _NOTHING
    for name in names.split():
        known = [meanings[word] for word in map(str.lower, _NAME_WORD.findall(name)) if word in meanings]
        if known and not _NOT_A_NAME.match(name):
            fields = [one & FIELDS for one in known if one & FIELDS] or [_NOTHING]
            # "date-text" and "rating-title" are still the date and the rating.
            qualified = len(fields) > 1 and not known[-1] & {"review", "comment"} and fields[-2] & DETAILS - {"author"}
            found |= _NOTHING.union(*known) - FIELDS | fields[-2 if qualified else -1]
    return found


@cache
def _markup_words() -> dict[str, frozenset[str]]:
    meanings: dict[str, frozenset[str]] = {}
    for meaning, word in rows("reputation/markup"):
        meanings[word] = meanings.get(word, _NOTHING) | {meaning}
    return meanings
