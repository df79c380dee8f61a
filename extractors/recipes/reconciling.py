"""Markup beside what the page shows: the two compete for each part of a recipe."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache

from saguru.extractors.base import Loser
from saguru.extractors.document import Document
from saguru.extractors.recipes.candidates import RecipeCandidate
from saguru.extractors.recipes.findings import Ingredient
from saguru.extractors.recipes.ingredients import parse_list
from saguru.extractors.recipes.markup import Marked
from saguru.extractors.recipes.vocabulary import listed_words, narrow
from saguru.extractors.text import has_japanese, squash

MAX_RECIPES = 200  # that are compared with one another, or with markup
MAX_TEXT = 2000  # characters of a step that are compared
SAME = 0.35  # share of text that two readings of one recipe have in common
COMPLETE = 0.75  # markup with less of the page's part than this is partial
AT_ODDS = 0.3  # and with less than this, a summary or something else
CARD_LINES = 15  # above the first step, besides two for each ingredient
MARKUP_SCORE = 0.8


def with_markup(
    document: Document, recipes: list[Marked], found: list[RecipeCandidate], losers: list[Loser]
) -> list[RecipeCandidate]:
    texts = ([*(one.text for one in candidate.ingredients), *candidate.steps] for candidate in found[:MAX_RECIPES])
    shown = list(zip(found, map(grams, texts), strict=False)) if recipes else []
    page = cache(lambda: squash(document.text))
    for marked in recipes:
        given = grams([*marked.ingredients, *marked.steps])
        shared = {one: count for one, its in shown if (count := len(given & its)) >= SAME * min(len(given), len(its))}
        place = "/html" if marked.element is None else document.xpath(marked.element)
        if shared:
            _reconcile(max(shared, key=shared.__getitem__), marked)
        elif shown and not _is_shown(marked, page()):
            losers.append(Loser(marked.name, "the markup is at odds with the page", place))
        elif marked.steps and (ingredients := _marked_ingredients(marked, ())):
            found = [*found, RecipeCandidate(ingredients, marked.steps, range(0), MARKUP_SCORE, marked)]
        else:
            losers.append(Loser(marked.name, "the markup lacks ingredients or steps", place))
    return found


def card_of(document: Document, recipes: list[Marked]) -> slice:
    """The lines to read. Western markup whose steps the page shows lacks only the groups of its ingredients."""
    steps = recipes[0].steps if len(recipes) == 1 and recipes[0].ingredients else []
    if len(steps) > 1 and not has_japanese(steps[0]) and (start := document.text.rfind(steps[0][:60])) > 0:
        line = document.text.count("\n", 0, start)
        return slice(max(0, line - CARD_LINES - 2 * len(recipes[0].ingredients)), line + 2)
    return slice(None)


def measured_share(ingredients: Sequence[Ingredient]) -> float:
    return sum(found.amount is not None for found in ingredients) / max(1, len(ingredients))


def grams(texts: Sequence[str]) -> set[str]:
    size = 3 if texts and has_japanese(texts[0]) else 5  # Three characters of Japanese say as much as five letters.
    return set().union(*(_pieces(text, size) for text in texts))


@lru_cache(maxsize=256)
def _pieces(text: str, size: int) -> frozenset[str]:
    squashed = squash(text[:MAX_TEXT])
    return frozenset([squashed[at : at + size] for at in range(max(1, len(squashed) - size + 1))])


def _reconcile(candidate: RecipeCandidate, marked: Marked) -> None:
    """Markup knows where a part ends, so it wins unless it is partial or says other than the page."""
    if candidate.marked:
        return
    candidate.marked, candidate.score = marked, 1 - (1 - candidate.score) * (1 - MARKUP_SCORE)
    ingredients = _marked_ingredients(marked, candidate.ingredients)
    if _ingredients_hold(ingredients, candidate.ingredients):
        candidate.ingredients = ingredients
    if marked.steps and _steps_hold(marked.steps, candidate.steps):
        candidate.steps = marked.steps


def _steps_hold(marked: Sequence[str], steps: Sequence[str]) -> bool:
    shown, given = grams(steps), grams(marked)
    covers, confirmed = len(shown & given) / len(shown), len(shown & given) / len(given)
    if len(marked) == 1 < len(steps) and min(covers, confirmed) >= COMPLETE:  # The page cuts the same text better.
        return False
    if has_japanese(steps[0]):
        return min(covers, confirmed) <= 0.9 and (covers >= COMPLETE or len(shown) < COMPLETE * len(given))
    return covers >= AT_ODDS or len(shown) < len(given)


def _ingredients_hold(marked: Sequence[Ingredient], shown: Sequence[Ingredient]) -> bool:
    if has_japanese(shown[0].text):  # Japanese markup often drops the marks and notes that the steps refer to.
        return measured_share(marked) * len(marked) > len(shown)
    if measured_share(marked) < measured_share(shown) / 2 or len(marked) < len(shown) / 2:
        return False
    page = squash("".join(one.text for one in shown))
    if len(marked) > len(shown) and all(squash(one.text) in page for one in marked):  # The same text, cut at commas.
        return False
    twins = [(a, b) for a, b in zip(marked, shown, strict=False) if a.name == b.name and a.unit == b.unit]
    return len(marked) != len(shown) or all(abs((a.quantity or 0) - (b.quantity or 0)) <= 0.02 for a, b in twins)


def _marked_ingredients(marked: Marked, shown: Sequence[Ingredient]) -> tuple[Ingredient, ...]:
    """Markup has no groups, so they come from labels among its lines, or from the page."""
    labels = {squash(found.group) for found in shown if found.group} - {squash(found.text) for found in shown}
    entries, group = [], None
    for text in marked.ingredients:
        if squash(text) in labels or (len(text) < 50 and listed_words(narrow(text)) == "label"):
            group = text.strip(" :：")
        else:
            entries.append((text, group))
    ingredients = parse_list(entries)
    if group is None and len(ingredients) == len(shown):
        return tuple(replace(a, group=a.group or b.group) for a, b in zip(ingredients, shown, strict=True))
    groups = {squash(found.text): found.group for found in shown}
    return tuple(replace(found, group=found.group or groups.get(squash(found.text))) for found in ingredients)


def _is_shown(marked: Marked, page: str) -> bool:
    words = [word for text in marked.ingredients or marked.steps for word in re.findall(r"[^\W\d]{2,}", text)][:40]
    return sum(squash(word) in page for word in words) >= COMPLETE * len(words)
