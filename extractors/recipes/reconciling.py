"""Markup beside the page's own pairs: the two compete for each part of a recipe."""

import re
from collections.abc import Sequence
from dataclasses import replace

from saguru.extractors.base import Loser
from saguru.extractors.recipes.candidates import MAX_RECIPES, SAME, Candidate, grams, measured_share
from saguru.extractors.recipes.findings import Ingredient
from saguru.extractors.recipes.groups import is_group_label
from saguru.extractors.recipes.ingredients import parse_list
from saguru.extractors.recipes.layout import Layout
from saguru.extractors.recipes.lists import IngredientList
from saguru.extractors.recipes.markup import Marked, marked_recipes
from saguru.extractors.recipes.pairing import mentioned
from saguru.extractors.recipes.steps import Method
from saguru.extractors.recipes.vocabulary import foods_in
from saguru.extractors.text import has_japanese, squash

COMPLETE = 0.75  # markup with less of the page's part than this is partial
AT_ODDS = 0.15  # markup with less of its text on the page than this is of something else


def with_markup(
    layout: Layout, found: list[Candidate], lists: list[IngredientList], methods: list[Method], losers: list[Loser]
) -> list[Candidate]:
    recipes = list(marked_recipes(layout.document))[:MAX_RECIPES]
    if not recipes:
        return found
    shown = [(candidate, grams(_texts(candidate))) for candidate in found[:MAX_RECIPES]]
    for marked in recipes:
        given = grams([*marked.ingredients, *marked.steps])
        shares = [
            (len(given & other) / max(1, min(len(given), len(other))), len(given & other), c) for c, other in shown
        ]
        twin = max((entry for entry in shares if entry[0] >= SAME * 0.7), key=lambda entry: entry[1], default=None)
        if twin:
            if twin[2].marked is None:
                _reconcile(twin[2], marked)
        elif shown and not _is_shown(marked, layout.squashed):
            losers.append(Loser(marked.name, "the markup is at odds with the page", _place(layout, marked)))
        elif candidate := _complete(marked, lists, methods):
            found = [*found, candidate]
        else:
            losers.append(Loser(marked.name, "the markup lacks ingredients or steps", _place(layout, marked)))
    return found


def _reconcile(candidate: Candidate, marked: Marked) -> None:
    """Markup knows where a part ends, so it wins unless it is partial or says other than the page."""
    assert candidate.pair
    candidate.marked = marked
    listing, method = candidate.pair.listing, candidate.pair.method
    ingredients = _marked_ingredients(marked, listing)
    if _ingredients_hold(ingredients, candidate.ingredients):
        candidate.ingredients = ingredients
    if _steps_hold(marked.steps, method):
        candidate.steps = marked.steps


def _steps_hold(marked: Sequence[str], method: Method) -> bool:
    if not marked:
        return False
    shown, given = grams(method.steps), grams(marked)
    covers, confirmed = len(shown & given) / len(shown), len(shown & given) / len(given)
    if len(marked) == 1 < len(method.steps) and min(covers, confirmed) >= COMPLETE:
        return False
    if min(covers, confirmed) > 0.9:  # one text: keep the better cut
        return len(marked) > 1 and not has_japanese(method.steps[0])
    if not (method.headed or method.numbered) or len(shown) < COMPLETE * len(given):
        return True
    if has_japanese(method.steps[0]):
        return covers >= COMPLETE
    cut_short = confirmed > COMPLETE and (covers < SAME or (covers < COMPLETE and len(marked) < len(method.steps)))
    at_odds = confirmed < AT_ODDS and method.headed and method.numbered
    return not (cut_short or at_odds)


def _ingredients_hold(marked: Sequence[Ingredient], shown: Sequence[Ingredient]) -> bool:
    if not marked or measured_share(marked) < SAME * measured_share(shown) or (len(marked) == 1 and len(shown) > 1):
        return False
    given, seen = grams([found.text for found in marked]), grams([found.text for found in shown])
    if len(given & seen) > 0.8 * max(len(given), len(seen)) and len(marked) != len(shown):  # one text, cut differently
        return measured_share(marked) > measured_share(shown) or len(marked) < len(shown)
    named = squash(" ".join(found.text for found in marked))
    missing = [
        found for found in shown if found.amount and squash(found.name) not in named and not grams([found.name]) & given
    ]
    if len(shown) > len(marked) and (any(foods_in(found.name) for found in missing) or len(missing) > len(marked)):
        return False
    twins = [(a, b) for a, b in zip(marked, shown, strict=False) if a.name == b.name and a.unit == b.unit]
    if len(marked) == len(shown) and any(abs((a.quantity or 0) - (b.quantity or 0)) > 0.02 for a, b in twins):
        return False
    # Japanese markup often drops the marks and notes that the steps refer to.
    return not has_japanese(shown[0].text) or measured_share(marked) * len(marked) > len(shown)


def _marked_ingredients(marked: Marked, listing: IngredientList | None) -> tuple[Ingredient, ...]:
    """Markup has no groups, so they come from labels among its lines, or from the page."""
    shown = listing.ingredients if listing else ()
    labels = {squash(found.group) for found in shown if found.group} - {squash(found.text) for found in shown}
    entries, group = [], None
    for text in marked.ingredients:
        if squash(text) in labels or is_group_label(text):
            group = text.strip(" :：")
        else:
            entries.append((text, group))
    ingredients = parse_list(entries)
    if group is None and len(ingredients) == len(shown):
        return tuple(replace(a, group=a.group or b.group) for a, b in zip(ingredients, shown, strict=True))
    groups = {squash(found.text): found.group for found in shown}
    return tuple(replace(found, group=found.group or groups.get(squash(found.text))) for found in ingredients)


def _complete(marked: Marked, lists: list[IngredientList], methods: list[Method]) -> Candidate | None:
    """Markup that no pair matches, with the page's best part for one that it lacks."""
    ingredients, steps = _marked_ingredients(marked, None), marked.steps
    rows = range(0)
    if not steps and methods:
        method = max(methods[:MAX_RECIPES], key=lambda m: mentioned(ingredients, m.steps) + m.headed)
        if method.headed or mentioned(ingredients, method.steps) >= SAME:
            steps, rows = method.steps, range(method.start, method.stop)
    if not ingredients and lists:
        listing = max(lists[:MAX_RECIPES], key=lambda found: mentioned(found.ingredients, steps))
        if listing.heading or mentioned(listing.ingredients, steps) >= SAME:
            ingredients, rows = listing.ingredients, range(listing.start, listing.stop)
    return Candidate(ingredients, steps, rows, marked=marked) if ingredients and steps else None


def _is_shown(marked: Marked, page: str) -> bool:
    words = [word for text in marked.ingredients or marked.steps for word in re.findall(r"[^\W\d]{2,}", text)][:40]
    return sum(squash(word) in page for word in words) >= COMPLETE * len(words)


def _place(layout: Layout, marked: Marked) -> str:
    return "/html" if marked.element is None else layout.document.xpath(marked.element)


def _texts(candidate: Candidate) -> list[str]:
    return [*(found.text for found in candidate.ingredients), *candidate.steps]
