"""A page's candidates, from every source, each once and whole."""

from collections.abc import Iterator
from dataclasses import replace

from saguru.extractors.base import Loser
from saguru.extractors.recipes.candidates import MAX_RECIPES, SAME, Candidate, Grams, grams, measured_share
from saguru.extractors.recipes.groups import is_group_word, label_of
from saguru.extractors.recipes.layout import Layout
from saguru.extractors.recipes.lists import find_lists
from saguru.extractors.recipes.pairing import NEAR, Pair, loser, pair_up
from saguru.extractors.recipes.reconciling import with_markup
from saguru.extractors.recipes.steps import MAX_ROWS, find_methods
from saguru.extractors.text import has_japanese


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
        found = with_markup(layout, found, lists, methods, losers)
        found = list(without_repeats(layout, found, losers))
        found = with_parts_joined(layout, sorted(found, key=lambda candidate: candidate.rows.start))
    return sorted(found, key=lambda candidate: candidate.rows.start), losers


def with_parts_joined(layout: Layout, found: list[Candidate]) -> list[Candidate]:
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


def without_repeats(layout: Layout, found: list[Candidate], losers: list[Loser]) -> Iterator[Candidate]:
    """Pages repeat a recipe for print or for phones, and blogs talk through it before its card."""
    if len(found) < 2:
        yield from found
        return
    kept: list[tuple[Candidate, Grams, Grams]] = []
    for candidate in sorted(
        found, key=lambda c: (c.marked is None, -round(measured_share(c.ingredients), 1), -c.score)
    ):
        names, steps = grams([i.name for i in candidate.ingredients]), grams(candidate.steps)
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
    weaker = measured_share(candidate.ingredients) < SAME * measured_share(other.ingredients)
    assert candidate.pair
    loose = candidate.signs == 0 or (not candidate.pair.listing.heading and candidate.pair.mentioned < SAME)
    if loose and other.signs > max(1, candidate.signs):  # a remark on a variation
        return True
    if has_japanese(candidate.steps[0]) and not other.marked:
        return weaker and names <= its_names
    unsure = not (candidate.pair.listing.heading and candidate.pair.method.headed)
    retold = len(names & its_names) >= (0.9 if has_japanese(candidate.steps[0]) else 0.7) * len(names)
    return weaker or retold or (other.marked is not None and unsure and not has_japanese(candidate.steps[0]))
