"""What a shop's words and class names say, by the lists in ``models/words/products/``."""

import re
from functools import cache, lru_cache
from itertools import islice

from saguru.extractors.page.tidy import Element
from saguru.models.wordlists import alternatives, rows, whole_words

_NAMING = ("class", "id", "itemprop", "data-testid", "data-test", "data-test-id", "data-automation", "data-qa")
_COUNT_LEFT = re.compile(r"(?:残り|在庫数?\W{0,3})[1-9]|only [1-9][0-9]* left|^[1-9][0-9]*\s?[点個台本冊]?$")


@cache
def cue(meaning: str) -> re.Pattern[str]:
    """Finds the words of one meaning in folded text."""
    return re.compile(whole_words(next(words for name, *words in rows("products/cues") if name == meaning)))


@lru_cache(maxsize=4096)
def meanings(folded: str, among: tuple[str, ...]) -> list[str]:
    return [meaning for meaning in among if cue(meaning).search(folded)] if folded else []


def roles(element: Element) -> frozenset[str]:
    """What the template's names for an element say that it is."""
    return _roles(" ".join([name for attribute in _NAMING if (name := element.get(attribute))]).lower()[:300])


def is_struck(element: Element) -> bool:
    near = [element, *islice(element.iterancestors(), 2)]
    return any(one.tag in ("del", "s", "strike") or "line-through" in one.get("style", "") for one in near)


def stock_state(folded: str) -> str | None:
    """
    >>> stock_state("残り3点"), stock_state("not in stock"), stock_state("在庫について")
    ('in stock', 'out of stock', None)
    """
    states = (state for state, words in _states() if words.search(folded))
    return next(states, "in stock" if _COUNT_LEFT.search(folded) else None)


@lru_cache(maxsize=8192)
def _roles(names: str) -> frozenset[str]:
    return frozenset(role for role, pieces in _pieces() if pieces.search(names))


@cache
def _pieces() -> list[tuple[str, re.Pattern[str]]]:
    """A short piece must not end another word: ``bold`` is not ``old``."""
    return [
        (role, re.compile("|".join("(?<![bgfc])" * (len(piece) < 4) + alternatives([piece]) for piece in pieces)))
        for role, *pieces in rows("products/classes")
    ]


@cache
def _states() -> list[tuple[str, re.Pattern[str]]]:
    return [(state, re.compile(whole_words(words))) for state, *words in rows("products/stock")]
