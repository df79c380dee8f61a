"""The word lists of ``words/reputation``, as tests on a line of text."""

import re
from collections.abc import Iterable
from functools import cache

from saguru.extractors.text import fold, has_japanese
from saguru.models.wordlists import whole_words, words


def has_cue(name: str, folded: str) -> bool:
    """Whether a folded text holds an entry of the list."""
    return _list_pattern(name, has_japanese(folded)).search(folded) is not None


def cues_in(name: str, folded: str) -> list[str]:
    return _list_pattern(name, has_japanese(folded)).findall(folded)


def is_byline(folded: str) -> bool:
    """Whether a label names or describes the writer."""
    return has_cue("bylines", folded.replace(" ", "/") if has_japanese(folded) else folded)


@cache
def _list_pattern(name: str, japanese: bool) -> re.Pattern[str]:
    return _compile(map(fold, words(f"reputation/{name}")), japanese)


def _compile(entries: Iterable[str], japanese: bool) -> re.Pattern[str]:
    """Text without Japanese is searched several times as fast without the Japanese entries."""
    usable = [entry for entry in entries if japanese or not has_japanese(entry)]
    return re.compile(whole_words(usable) if usable else "(?!)", re.MULTILINE)
