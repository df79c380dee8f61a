"""What may be a recipe, from the page or from its markup, and how two of them are compared."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from saguru.extractors.recipes.findings import Ingredient
from saguru.extractors.recipes.markup import Marked
from saguru.extractors.recipes.pairing import Pair, mentioned
from saguru.extractors.text import has_japanese, squash

MAX_RECIPES = 200  # that are compared with one another, or with markup
SAME = 0.5  # share of text that two readings of one recipe have in common
MAX_TEXT = 2000  # characters of a step that are compared
Grams = set[str]


@dataclass(eq=False)
class Candidate:
    ingredients: tuple[Ingredient, ...]
    steps: Sequence[str]
    rows: range  # empty if only markup has it
    pair: Pair | None = None
    marked: Marked | None = None

    @property
    def signs(self) -> int:
        return self.pair.signs if self.pair else 0

    @property
    def score(self) -> float:
        """Each independent sign takes away a share of the doubt."""
        doubt = 0.6 * (1 - 0.6 * mentioned(self.ingredients, self.steps))
        doubt *= 1 - 0.4 * measured_share(self.ingredients)
        doubt *= 0.6**self.signs
        return 1 - doubt * (0.3 if self.marked else 1)


class Setting(NamedTuple):
    """Where a recipe stands among the page's others."""

    floor: int  # the row where the one before it ends
    next_start: int | None
    alone: bool


def settings(candidates: list[Candidate]) -> Iterator[Setting]:
    floor = 0
    for candidate, following in zip_longest(candidates, candidates[1:]):
        start = following.rows.start if following and following.rows else None
        yield Setting(min(floor, candidate.rows.start), start, len(candidates) == 1)
        floor = max(floor, candidate.rows.stop)


def measured_share(ingredients: Sequence[Ingredient]) -> float:
    return sum(found.amount is not None for found in ingredients) / max(1, len(ingredients))


def grams(texts: Sequence[str]) -> Grams:
    size = (
        3 if texts and has_japanese(texts[0]) else 5
    )  # three characters of Japanese say about as much as five letters
    return set().union(*(_pieces(text, size) for text in texts))


@lru_cache(maxsize=256)
def _pieces(text: str, size: int) -> frozenset[str]:
    squashed = squash(text[:MAX_TEXT])
    return frozenset([squashed[at : at + size] for at in range(max(1, len(squashed) - size + 1))])
