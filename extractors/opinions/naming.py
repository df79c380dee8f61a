"""One name for the spellings of a target, and the aspect that it falls under."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

from saguru.extractors.opinions.candidates import Sentence
from saguru.extractors.text import fold, has_japanese
from saguru.models.tokeniser import Token
from saguru.models.wordlists import rows, whole_words

SHORT_SAYING = 12  # characters. Further on, the words may be of something else
_POLITE = frozenset({"御", "さん", "様", "達", "方々", "皆", "等"})
# Heads that mean little without their owner: スタッフの方, 料理の種類.
_PEOPLE = frozenset({"方", "方々", "皆", "人", "達"})
_DEPENDENT = frozenset({"数", "種類", "質", "内容", "時間", "位置", "方法", "便", "中", "感じ", "物", "所", "幸", "面"})
_PLURAL = re.compile(r"(?<=[^aeiou])ies$|(?:(?<=[cs]h)|(?<=ss|.x))es$|(?<=..[^siu])s$")


def name_of(sentence: Sentence, span: range, head: range, spellings: Mapping[str, str]) -> str:
    """The head in its commonest spelling, less honorifics and plurals: お部屋, へや and 本館の部屋 are all 部屋."""
    if not sentence.is_japanese:
        return _PLURAL.sub(lambda ending: "y" * (ending[0] == "ies"), fold(sentence.quote(span)))
    own, owner = sentence.tokens[head.start : head.stop], sentence.tokens[span.start : max(span.start, head.start - 1)]
    core = [token for token in own if not _is_polite(token)] or list(own)
    name, owner_name = _spelled(core, spellings), _spelled([one for one in owner if not _is_polite(one)], spellings)
    if owner_name and len(core) == 1 and core[0].lemma in _DEPENDENT:
        return f"{owner_name}の{name}"
    return owner_name if owner_name and all(token.lemma in _PEOPLE | _POLITE for token in own) else name


def _is_polite(token: Token) -> bool:
    return token.pos in ("接頭辞", "接尾辞") and token.lemma in _POLITE


def _spelled(tokens: Sequence[Token], spellings: Mapping[str, str]) -> str:
    return fold("".join(spellings.get(one.lemma, one.surface) if may_respell(one) else one.surface for one in tokens))


def may_respell(token: Token) -> bool:
    """A lone kana is mostly a piece of a word that the dictionary lacks."""
    return token.pos2 == "普通名詞" and (len(token.surface) > 1 or token.surface >= "一")


def aspect_of(target: str, words: str) -> str | None:
    """By the target, or else by what is said of it.

    >>> aspect_of("部屋の露天風呂", "最高"), aspect_of("穴子", "おいしい"), aspect_of("表紙", "好き")
    ('bath', 'taste', None)
    """
    return listed_aspect(target) or listed_aspect(words[:SHORT_SAYING])


@lru_cache(maxsize=4096)
def listed_aspect(text: str) -> str | None:
    """That of the last listed word, which is the head."""
    pattern, aspects = _aspects()
    found = pattern.findall(fold(text) + "が" * has_japanese(text))  # Some entries end in a particle.
    return next((aspects[word] for word in reversed(found) if aspects[word] != "none"), None)


@cache
def _aspects() -> tuple[re.Pattern[str], dict[str, str]]:
    aspects = {fold(word): aspect for aspect, word in rows("reputation/aspects") + rows("opinions/aspects")}
    aspects |= {f"{word}s": aspect for word, aspect in aspects.items() if word.isascii()}
    return re.compile(whole_words(aspects)), aspects
