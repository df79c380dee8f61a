"""A recipe's tastes, from its ingredients and what is done to them (§2.4).

The paper's features are the ingredients and the verbs of the steps. As its §3.3.2 proposes, we keep
only verbs of cooking. We add the kind of each food, so that 豆板醤 learns from 唐辛子 and English
from Japanese, and how a dish of that name usually tastes.

The paper gives each recipe one of four tastes. But most dishes have none, and 酢の物 is both light
and sour, so our classes are sets of tastes. A taste's chance is that of all the sets that hold it,
and the learner is logistic regression rather than an SVM, since we need probabilities for that.

The taste words themselves are hidden from the model. A title that states or denies a taste is simply believed.
"""

import math
import re
from collections.abc import Iterable, Sequence
from functools import cache

from saguru.extractors.recipes.vocabulary import actions_in, dish_tastes_in, food_words, foods_in
from saguru.extractors.text import fold, has_japanese
from saguru.models.linear import LinearModel, shipped
from saguru.models.wordlists import alternatives, rows

TASK, MODEL = "recipe taste", "recipe-tastes.json.gz"
TASTES = SPICY, RICH, LIGHT, SOUR = "辛い", "こってり", "さっぱり", "すっぱい"
NONE, AND = "none", "、"  # the class of no taste, and what joins the tastes of a class
LIKELY = 0.5

_OPPOSITE = {RICH: LIGHT, LIGHT: RICH}
_WITHOUT = re.compile(
    r"[ァ-鿿・]{1,12}[はもを]?(?:不使用|不要|なし|無し|いらず|要らず|抜き|使わな|使わず)|\bno[ -]\w+|\w+[ -]free\b"
)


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
    totals = {taste: sum(chance for name, chance in chances.items() if taste in name) for taste in TASTES}
    likely = [taste for taste in TASTES if totals[taste] >= LIKELY]
    found = beside(stated_tastes(title), sorted(likely, key=lambda taste: -totals[taste]))
    return tuple(taste for taste in found if taste not in _denied_tastes(title))


def _denied_tastes(title: str) -> set[str]:
    spellings = _spellings()
    stems = (japanese or english for japanese, english in _denials().findall(fold(title)))
    return {spellings.get(stem) or spellings[f"{stem}い"] for stem in stems}


def beside(stated: Sequence[str], guessed: Iterable[str]) -> tuple[str, ...]:
    """The stated tastes, and the guesses that do not go against them."""
    agreeing = (taste for taste in guessed if taste != NONE and _OPPOSITE.get(taste) not in stated)
    return tuple(dict.fromkeys([*stated, *agreeing]))


def class_of(found: set[str]) -> str:
    return AND.join(taste for taste in TASTES if taste in found) or NONE


def usual_tastes(title: str) -> set[str]:
    """How a dish of this name tastes: ``NONE`` alone for a plain one, and nothing for an unknown one.

    >>> sorted(usual_tastes("あじの南蛮漬け")), usual_tastes("ごぼうのマヨサラダ"), usual_tastes("肉じゃが")
    (['さっぱり', 'すっぱい'], {'こってり'}, {'none'})
    """
    found = {taste for usual in dish_tastes_in(_affirmed(title)) for taste in usual.split(AND)}
    return found - {NONE, LIGHT if RICH in found else NONE} or found


def stated_tastes(text: str) -> list[str]:
    return [_spellings()[word] for word in _taste_words().findall(fold(text))]


def features(title: str, names: Sequence[str], steps: Sequence[str], paper_only: bool = False) -> dict[str, float]:
    title, *names = (_taste_words().sub(" ", text) for text in (_affirmed(title), *map(fold, names)))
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
    found |= {f"usually {taste}": 1.0 for taste in usual_tastes(title)}
    for step, done in zip(steps, actions, strict=True):
        found |= {f"{action} {kind}": 0.2 for kind in foods_in(step) for action in done}
    return found


def _affirmed(title: str) -> str:
    """A folded title, less what it says that the dish does without: バター不使用."""
    return _WITHOUT.sub(" ", fold(title))


@cache
def _spellings() -> dict[str, str]:
    return {row[0]: row[1] for row in rows("recipes/tastes")}


@cache
def _taste_words() -> re.Pattern[str]:
    # 甘辛い is sweet and salty. Of the English names, a hot pot, a tart and sour cream state no taste.
    japanese = alternatives(word for word in _spellings() if has_japanese(word) and word not in ("からい", "カライ"))
    return re.compile(rf"(?<![甘塩]){japanese}(?!のない|なし|控え|ひかえ)|\b(?:spicy|tangy|refreshing)\b")


@cache
def _denials() -> re.Pattern[str]:
    stems = alternatives(word.removesuffix("い") for word in _spellings() if has_japanese(word))
    return re.compile(rf"({stems})(?:くは?|さ?[がの]?|して?い?)(?:ない|無い|なし|無し)|\b(?:not|non)[ -](spicy|sour)\b")
