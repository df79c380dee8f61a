"""One name for each food, for search and filters: 人参 and ニンジン are にんじん, and 無塩バター is バター."""

import re
from functools import cache, lru_cache

from saguru.extractors.recipes.vocabulary import any_of
from saguru.extractors.text import fold, has_japanese
from saguru.models.wordlists import rows, words

MAX_NAME = 40  # characters of a known food with its states
_HIRAGANA = {code: code - 0x60 for code in range(0x30A1, 0x30F7)}
_AND = re.compile(r"[・、,/&]|また[はわ]|もしくは| ?or ?|(?<=^塩)(?=こしょう|コショウ|胡椒)")
_PLURAL = re.compile(r"(?:(?<=[^aeiou]o)|(?<=[cs]h))es$|(?<![sui])(?<!sse)s$")


@lru_cache(maxsize=1024)
def foods_of(name: str) -> tuple[str, ...]:
    """The usual names of the foods that an ingredient's name lists. An unknown food keeps its own.

    >>> foods_of("おろし生姜"), foods_of("酒・味醂"), foods_of("ピーナッツバター"), foods_of("large Tomatoes")
    (('しょうが',), ('酒', 'みりん'), ('ピーナッツバター',), ('tomato',))
    """
    name = fold(name)
    if not has_japanese(name):
        return tuple(dict.fromkeys(map(_western, re.split(" (?:and|or|&) ", name))))
    parts = [part.strip() for part in _AND.split(name) if part.strip()]
    known = [_known(part) for part in parts]
    if not any(known):  # パルミジャーノ・レッジャーノ
        return (name,)
    named = (food or part for food, part in zip(known, parts, strict=True) if food or not _states().fullmatch(part))
    return tuple(dict.fromkeys(named))


def _known(name: str) -> str | None:
    """As it stands, or else less its state: 生クリーム is a food of its own, and 生わかめ is not."""
    if len(name) > MAX_NAME:
        return None
    name, usual, is_state = name.replace(" ", ""), _usual_names(), _states().fullmatch
    starts = [0, *(at for at in range(1, len(name)) if is_state(name, 0, at))]
    stops = [len(name), *(at for at in reversed(range(1, len(name))) if is_state(name, at))]
    cores = (name[start:stop].translate(_HIRAGANA) for start in starts for stop in stops)
    return next((usual[core] for core in cores if core in usual), None)


def _western(name: str) -> str:
    kept = [word for word in name.replace(",", " ").split() if word not in words("recipes/modifiers")]
    return _PLURAL.sub("", re.sub("(?<=rr)ies$", "y", " ".join(kept)).replace("leaves", "leaf")) or name


@cache
def _usual_names() -> dict[str, str]:
    return {spelling.translate(_HIRAGANA): row[0] for row in rows("recipes/food_names") for spelling in row}


@cache
def _states() -> re.Pattern[str]:
    state = any_of(words("recipes/food_states"))
    return re.compile(f"の?(?:{state}の?)+")
