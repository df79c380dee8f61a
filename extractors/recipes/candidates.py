"""From a page to its recipes' parts: the page's own pairs and its markup compete for each part."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from saguru.extractors.base import Loser
from saguru.extractors.recipes.findings import Ingredient
from saguru.extractors.recipes.groups import is_group_label, is_group_word, label_of
from saguru.extractors.recipes.ingredients import parse_list
from saguru.extractors.recipes.layout import Layout
from saguru.extractors.recipes.lists import IngredientList, find_lists
from saguru.extractors.recipes.markup import Marked, marked_recipes
from saguru.extractors.recipes.pairing import NEAR, Pair, loser, mentioned, pair_up
from saguru.extractors.recipes.steps import MAX_ROWS, Method, find_methods
from saguru.extractors.recipes.vocabulary import foods_in
from saguru.extractors.text import has_japanese, squash

MAX_RECIPES = 200  # that are compared with one another, or with markup
SAME = 0.5  # share of text that two readings of one recipe have in common
COMPLETE = 0.75  # markup with less of the page's part than this is partial
AT_ODDS = 0.15  # markup with less of its text on the page than this is of something else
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
    def score(self) -> float:
        """Each independent sign takes away a share of the doubt."""
        doubt = 0.6 * (1 - 0.6 * mentioned(self.ingredients, self.steps))
        doubt *= 1 - 0.4 * sum(found.amount is not None for found in self.ingredients) / len(self.ingredients)
        doubt *= 0.6 ** _signs(self)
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


def find_candidates(layout: Layout) -> tuple[list[Candidate], list[Loser]]:
    lists = list(find_lists(layout))
    methods = list(find_methods(layout, lists))
    in_steps = {index for method in methods for index in range(method.start, method.stop)}
    lists = [found for found in lists if found.start not in in_steps]
    outcomes = list(pair_up(layout, lists, methods))
    losers = [outcome for outcome in outcomes if isinstance(outcome, Loser)]
    pairs = [outcome for outcome in outcomes if isinstance(outcome, Pair)]
    found = [Candidate(p.listing.ingredients, p.method.steps, range(p.start, p.stop), p) for p in pairs]
    if layout.extended:
        found = _with_markup(layout, found, lists, methods, losers)
        found = list(_without_repeats(layout, found, losers))
        found = _with_parts_joined(layout, sorted(found, key=lambda candidate: candidate.rows.start))
    return sorted(found, key=lambda candidate: candidate.rows.start), losers


def _with_markup(
    layout: Layout, found: list[Candidate], lists: list[IngredientList], methods: list[Method], losers: list[Loser]
) -> list[Candidate]:
    recipes = list(marked_recipes(layout.document))[:MAX_RECIPES]
    if not recipes:
        return found
    shown = [(candidate, _grams(_texts(candidate))) for candidate in found[:MAX_RECIPES]]
    for marked in recipes:
        grams = _grams([*marked.ingredients, *marked.steps])
        shares = [
            (len(grams & other) / max(1, min(len(grams), len(other))), len(grams & other), c) for c, other in shown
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
    shown, given = _grams(method.steps), _grams(marked)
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
    if not marked or _measured(marked) < SAME * _measured(shown) or (len(marked) == 1 and len(shown) > 1):
        return False
    given, seen = _grams([found.text for found in marked]), _grams([found.text for found in shown])
    if len(given & seen) > 0.8 * max(len(given), len(seen)) and len(marked) != len(shown):  # one text, cut differently
        return _measured(marked) > _measured(shown) or len(marked) < len(shown)
    named = squash(" ".join(found.text for found in marked))
    missing = [
        found
        for found in shown
        if found.amount and squash(found.name) not in named and not _grams([found.name]) & given
    ]
    if len(shown) > len(marked) and (any(foods_in(found.name) for found in missing) or len(missing) > len(marked)):
        return False
    twins = [(a, b) for a, b in zip(marked, shown, strict=False) if a.name == b.name and a.unit == b.unit]
    if len(marked) == len(shown) and any(abs((a.quantity or 0) - (b.quantity or 0)) > 0.02 for a, b in twins):
        return False
    # Japanese markup often drops the marks and notes that the steps refer to.
    return not has_japanese(shown[0].text) or _measured(marked) * len(marked) > len(shown)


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


def _with_parts_joined(layout: Layout, found: list[Candidate]) -> list[Candidate]:
    """A dish's crust and filling may each have ingredients and steps of their own, under headings that say no more."""
    joined: list[Candidate] = []
    for candidate in found:
        floor = joined[-1].rows.stop if joined else 0
        above = layout.rows[max(floor, candidate.rows.start - NEAR) : candidate.rows.start]
        heading = next((row for row in reversed(above) if row.rank), None)
        is_part = heading and heading.rank > 1 and is_group_word(heading.text) and not candidate.marked
        if heading and is_part and len(found) > 1:
            named = (replace(one, group=one.group or label_of(heading)) for one in candidate.ingredients)
            candidate = replace(candidate, ingredients=tuple(named), rows=range(heading.index, candidate.rows.stop))
            if joined and not joined[-1].marked and heading.index - floor <= NEAR and len(joined[-1].steps) < MAX_ROWS:
                whole = joined.pop()
                candidate = Candidate(
                    whole.ingredients + candidate.ingredients,
                    [*whole.steps, *candidate.steps],
                    range(whole.rows.start, candidate.rows.stop),
                    whole.pair,
                )
        joined.append(candidate)
    return joined


def _without_repeats(layout: Layout, found: list[Candidate], losers: list[Loser]) -> Iterator[Candidate]:
    """Pages repeat a recipe for print or for phones, and blogs talk through it before its card."""
    if len(found) < 2:
        yield from found
        return
    kept: list[tuple[Candidate, Grams, Grams]] = []
    for candidate in sorted(found, key=lambda c: (c.marked is None, -round(_measured(c.ingredients), 1), -c.score)):
        names, steps = _grams([i.name for i in candidate.ingredients]), _grams(candidate.steps)
        if any(_repeats(candidate, names, steps, *other) for other in kept[:MAX_RECIPES]):
            if candidate.pair:
                losers.append(loser(layout, candidate.pair.listing, "the page has a fuller copy of this recipe"))
        else:
            kept.append((candidate, names, steps))
            yield candidate


def _repeats(
    candidate: Candidate, names: Grams, steps: Grams, other: Candidate, its_names: Grams, its_steps: Grams
) -> bool:
    if names <= its_names and len(steps & its_steps) >= 0.9 * len(steps):
        return True
    if candidate.marked:
        return False
    weaker = _measured(candidate.ingredients) < SAME * _measured(other.ingredients)
    assert candidate.pair
    loose = _signs(candidate) == 0 or (not candidate.pair.listing.heading and candidate.pair.mentioned < SAME)
    if loose and _signs(other) > max(1, _signs(candidate)):  # a remark on a variation
        return True
    if has_japanese(candidate.steps[0]) and not other.marked:
        return weaker and names <= its_names
    unsure = not (candidate.pair.listing.heading and candidate.pair.method.headed)
    retold = len(names & its_names) >= (0.9 if has_japanese(candidate.steps[0]) else 0.7) * len(names)
    return weaker or retold or (other.marked is not None and unsure and not has_japanese(candidate.steps[0]))


def _signs(candidate: Candidate) -> int:
    return candidate.pair.signs if candidate.pair else 0


def _measured(ingredients: Sequence[Ingredient]) -> float:
    return sum(found.amount is not None for found in ingredients) / max(1, len(ingredients))


def _is_shown(marked: Marked, page: str) -> bool:
    words = [word for text in marked.ingredients or marked.steps for word in re.findall(r"[^\W\d]{2,}", text)][:40]
    return sum(squash(word) in page for word in words) >= COMPLETE * len(words)


def _place(layout: Layout, marked: Marked) -> str:
    return "/html" if marked.element is None else layout.document.xpath(marked.element)


def _texts(candidate: Candidate) -> list[str]:
    return [*(found.text for found in candidate.ingredients), *candidate.steps]


def _grams(texts: Sequence[str]) -> Grams:
    size = (
        3 if texts and has_japanese(texts[0]) else 5
    )  # three characters of Japanese say about as much as five letters
    return set().union(*(_pieces(text, size) for text in texts))


@lru_cache(maxsize=256)
def _pieces(text: str, size: int) -> frozenset[str]:
    squashed = squash(text[:MAX_TEXT])
    return frozenset([squashed[at : at + size] for at in range(max(1, len(squashed) - size + 1))])
