"""A recipe's taste, from its ingredients and what is done to them (§2.4).

The paper's features are the ingredients and the verbs of the steps. As its §3.3.2 proposes, we keep
only verbs of cooking. We add the kind of each food, so that 豆板醤 learns from 唐辛子 and English
from Japanese, and a fifth class for the many dishes that have none of the four tastes. The learner
is logistic regression rather than an SVM, since we need probabilities for that.

The taste words themselves are hidden from the model. A title that states a taste is simply believed.
"""

import math
import re
from collections.abc import Sequence
from functools import cache

from saguru.extractors.recipes.vocabulary import actions_in, food_words, foods_in
from saguru.extractors.text import fold, has_japanese
from saguru.models.linear import LinearModel, shipped
from saguru.models.wordlists import alternatives, rows

TASK, MODEL = "recipe taste", "recipe-tastes.json.gz"
NONE = "none"
MIN_PROBABILITY = 0.35  # for a taste that is not the most probable class


def parse_taste(value: str) -> str:
    """The taste that a user means. Raises ValueError for any other word.

    >>> parse_taste("Sour"), parse_taste("サッパリ")
    ('すっぱい', 'さっぱり')
    """
    taste = _spellings().get(fold(value).strip())
    if taste is None:
        raise ValueError(
            f"unknown taste {value!r}: use 辛い (spicy), こってり (rich), さっぱり (light) or すっぱい (sour)"
        )
    return taste


def model(path: str | None = None) -> LinearModel:
    return shipped(MODEL, TASK, path)


def tastes_of(classifier: LinearModel, title: str, names: Sequence[str], steps: Sequence[str]) -> tuple[str, ...]:
    """The title's own taste words, then the model's tastes, likeliest first."""
    chances = classifier.probabilities(features(title, names, steps))
    ranked = sorted(chances, key=lambda taste: -chances[taste])
    likely = [taste for taste in ranked if taste == ranked[0] or chances[taste] >= MIN_PROBABILITY]
    return tuple(dict.fromkeys([*stated_tastes(title), *(taste for taste in likely if taste != NONE)]))


def stated_tastes(text: str) -> list[str]:
    return [_spellings()[word] for word in _taste_words().findall(fold(text))]


def features(title: str, names: Sequence[str], steps: Sequence[str], paper_only: bool = False) -> dict[str, float]:
    title, *names = (_taste_words().sub(" ", fold(text)) for text in (title, *names))
    steps = [_taste_words().sub(" ", fold(step)) for step in steps]
    found = {f"ingredient {re.sub(r'[(※].*|[^ぁ-鿿]', '', name) or name}": 1.0 for name in names}
    actions = [set(actions_in(step)) for step in steps]
    found |= {f"action {action}": 1.0 for done in actions for action in done}
    if paper_only:
        return found
    found = dict.fromkeys(found, 0.3)
    kinds = [kind for name in names for kind in foods_in(name)]
    found |= {f"food {word}": 0.5 for name in names for word in food_words(name)}
    found |= {f"kind {kind}": 1.0 for kind in kinds}
    found |= {f"share of {kind}": kinds.count(kind) / math.sqrt(len(names)) for kind in set(kinds)}
    # A dish is named after its main food and what is mainly done to it.
    found |= {f"named after {name}": 1.0 for name in (*foods_in(title), *actions_in(title))}
    for step, done in zip(steps, actions, strict=True):
        found |= {f"{action} {kind}": 0.2 for kind in foods_in(step) for action in done}
    return found


@cache
def _spellings() -> dict[str, str]:
    return {row[0]: row[1] for row in rows("recipes/tastes")}


@cache
def _taste_words() -> re.Pattern[str]:
    # 甘辛い is sweet and salty. Of the English names, a hot pot, a tart and sour cream state no taste.
    japanese = alternatives(word for word in _spellings() if has_japanese(word) and word not in ("からい", "カライ"))
    return re.compile(rf"(?<![甘塩]){japanese}(?!のない|なし|控え|ひかえ)|\b(?:spicy|tangy|refreshing)\b")
