"""The word lists of ``words/reputation``, as tests on a line of text."""

import re
from collections.abc import Iterable
from functools import cache

from saguru.extractors.text import fold
from saguru.models.wordlists import rows, words


def has_cue(name: str, folded: str) -> bool:
    """Whether a folded text holds an entry of the list."""
    return _list_pattern(name).search(folded) is not None


def cues_in(name: str, folded: str) -> list[str]:
    return _list_pattern(name).findall(folded)


def without_cues(name: str, folded: str) -> str:
    return _list_pattern(name).sub("", folded)


def aspects(text: str) -> tuple[str, ...]:
    """What a passage speaks of, in the order of first mention.

    >>> aspects("スープは絶品だが、店員が無愛想。値段は安い。"), aspects("Great rooms, a long wait.")
    (('taste', 'service', 'price'), ('room', 'wait'))
    """
    pattern, aspect_of = _aspects()
    return tuple(dict.fromkeys(aspect_of[word] for word in pattern.findall(fold(text))))


@cache
def _aspects() -> tuple[re.Pattern[str], dict[str, str]]:
    aspect_of = {fold(word): aspect for aspect, word in rows("reputation/aspects")}
    aspect_of |= {f"{word}s": aspect for word, aspect in aspect_of.items() if word.isascii()}
    return _compile(aspect_of), aspect_of


@cache
def _list_pattern(name: str) -> re.Pattern[str]:
    return _compile(map(fold, words(f"reputation/{name}")))


def _compile(entries: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(_entry_pattern, sorted(set(entries), key=lambda e: (-len(e), e)))), re.MULTILINE)


def _entry_pattern(entry: str) -> str:
    """Every entry starts with its letters, and looks behind afterwards, so that the engine can skip ahead."""
    word = entry.removeprefix("^").removesuffix("$")
    pattern = re.escape(word)
    if entry.startswith("^"):
        pattern += f"(?<!.{{{len(word) + 1}}})"
    elif "a" <= word[0] <= "z":
        pattern += f"(?<![a-z].{{{len(word)}}})"
    elif word[0] == "味":  # not the end of 意味, 興味 or 趣味
        pattern += f"(?<![意興趣地気正].{{{len(word)}}})"
    if entry.endswith("$"):
        return pattern + "$"
    return pattern + "(?![a-z])" if "a" <= word[-1] <= "z" else pattern
