"""A page's recipes, from the tagger or the paper's method, and from markup: each once, and only if it is cooking."""

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import groupby, islice

import numpy as np

from saguru.extractors.base import Loser
from saguru.extractors.document import Document
from saguru.extractors.recipes import paper
from saguru.extractors.recipes.candidates import Parts, RecipeCandidate, candidate_of
from saguru.extractors.recipes.features import FeatureTable, describe
from saguru.extractors.recipes.markup import marked_recipes
from saguru.extractors.recipes.reconciling import MAX_RECIPES, card_of, grams, measured_share, with_markup
from saguru.extractors.recipes.segments import read_segments
from saguru.extractors.recipes.tagger import INGREDIENTS, STEPS, Tag, Tagged, Tagger, decode, grounds_of
from saguru.extractors.recipes.vocabulary import actions_in, food_words, has_kana
from saguru.models.network import Floats
from saguru.models.wordlists import pattern, words

PAPER_SCORE = 0.5  # No model judges the paper's recipes.
MIN_SCORE = 0.3  # of a recipe
MIN_FOOD = 0.3  # share of the ingredients that the word list knows
MIN_SHOWN = 0.2  # the least chance of a segment that ``explain`` shows
LABEL_REACH = 5  # segments above the first ingredient
SURE = 0.8  # the least score of a recipe without markup, beside one that has it
PART_REACH = 8  # segments between two parts of a dish
_SPOON = re.compile(r"[大小]|cup|t(?:ea|able|b)?sp", re.IGNORECASE)


class RecipePage:
    """A page, its segments, and each one's chances of each tag."""

    def __init__(self, document: Document, markup: bool = True) -> None:
        self.document = document
        self.marked = list(islice(marked_recipes(document), MAX_RECIPES)) if markup else []
        self.segments = read_segments(document.page, card_of(document, self.marked))

    @cached_property
    def described(self) -> FeatureTable:
        return describe(self.document.page, self.segments)

    def chances(self, tagger: Tagger) -> Floats:
        if not self.segments:
            return np.zeros((0, len(Tag)), np.float32)
        chances = tagger.chances(self.described)
        announces = [one.heading is not None and one.heading.plain and not one.number for one in self.segments]
        chances[announces, Tag.OTHER] += 10  # 材料 and 作り方 are never their own content.
        chances /= chances.sum(axis=1, keepdims=True)
        return chances

    def recipes(self, chances: Floats) -> list[Tagged]:
        """The likely ones. A crust and its filling, each under a heading that says no more, are one."""
        found: list[Tagged] = []
        for tagged in (tagged for tagged in decode(chances) if _score(tagged, chances) >= MIN_SCORE):
            between = self.segments[found[-1][-1][0] : tagged[0][0]] if found else []
            titles = [one.text for one in between if one.rank > 1 and not one.heading]
            if len(between) <= PART_REACH and titles and titles[0] in words("recipes/groups"):
                found[-1] += tagged
            else:
                found.append(tagged)
        return found

    def candidate(self, tagged: Tagged, chances: Floats) -> RecipeCandidate:
        parts: dict[bool, Parts] = {True: [], False: []}
        for index, tag in tagged:
            own = parts[tag in STEPS]
            if not own or tag not in (Tag.MORE_INGREDIENT, Tag.MORE_STEP):
                own.append([])
            own[-1].append(self.segments[index])
        listed = {index for index, tag in tagged if tag in INGREDIENTS}
        near = range(max(min(listed) - LABEL_REACH, 0), max(listed)) if listed else ()
        labels = [
            self.segments[at] for at in near if at not in listed and chances[at, Tag.GROUP] > chances[at, Tag.OTHER]
        ]
        return candidate_of(self.document.page, parts[False], labels, parts[True], _score(tagged, chances))

    def grounds(self, tagger: Tagger, chances: Floats, candidate: RecipeCandidate) -> str:
        best = chances.argmax(axis=1).tolist()
        inside = [index for index, segment in enumerate(self.segments) if segment.line.number in candidate.lines]
        parts = {"Ingredients": INGREDIENTS, "Steps": STEPS}
        runs = {name: [index for index in inside if best[index] in tags] for name, tags in parts.items()}
        return " ".join(
            f"{name}. {grounds_of(tagger, self.described, run, parts[name])}" for name, run in runs.items() if run
        )


def by_paper(reading: RecipePage) -> list[RecipeCandidate]:
    page, segments = reading.document.page, reading.segments
    found = []
    for listed, method in paper.pair_up(segments, paper.find_parts(page, segments)):
        steps = [segments[step.start : step.stop] for step in method]
        found.append(candidate_of(page, [[segments[at]] for at in listed], [], steps, PAPER_SCORE))
    return [candidate for candidate in found if candidate.ingredients and candidate.steps]


def by_tagger(reading: RecipePage, chances: Floats, losers: list[Loser]) -> list[RecipeCandidate]:
    """Adds those that it turns down to ``losers``."""

    def lose(candidate: RecipeCandidate, reason: str) -> None:
        text = " / ".join(found.text for found in candidate.ingredients)[:200]
        losers.append(Loser(text, reason, place_of(reading.document, candidate)))

    found = []
    for candidate in (reading.candidate(tagged, chances) for tagged in reading.recipes(chances)):
        if reason := _why_not_cooking(candidate):
            lose(candidate, reason)
        else:
            found.append(candidate)
    kept: list[RecipeCandidate] = []
    grams_of = cache(lambda one: [grams([found.name for found in one.ingredients]), grams(one.steps)])
    found = with_markup(reading.document, reading.marked, found, losers)
    for candidate in sorted(found, key=lambda one: (not one.marked, -round(measured_share(one.ingredients), 1))):
        if any(_repeats(candidate, other, grams_of) for other in kept[:MAX_RECIPES]):
            lose(candidate, "the page has a fuller copy of this recipe")
        else:
            kept.append(candidate)
    return sorted(kept, key=lambda candidate: candidate.lines.start)


def near_misses(reading: RecipePage, tagger: Tagger) -> Iterator[Loser]:
    """Runs of segments that had some chance, but are in no recipe."""
    chances = reading.chances(tagger)
    taken = {index for tagged in reading.recipes(chances) for index, _ in tagged}
    for tags in (INGREDIENTS, STEPS):
        own = chances[:, tags].sum(axis=1)
        missed = [index not in taken and chance >= MIN_SHOWN for index, chance in enumerate(own)]
        for run in (list(run) for is_missed, run in groupby(range(len(own)), missed.__getitem__) if is_missed):
            if own[run].mean() <= 0.5:
                reason = "unlikely to be part of a recipe"
            elif tags is STEPS:
                reason = "no ingredients go with these steps"
            else:
                reason = "no steps go with these ingredients"
            text = " / ".join(reading.segments[index].text for index in run)[:200]
            place = reading.document.xpath(reading.segments[run[0]].line.block)
            yield Loser(text, reason, place, grounds_of(tagger, reading.described, run, tags))


def place_of(document: Document, candidate: RecipeCandidate) -> str:
    if candidate.lines:
        return document.xpath(document.page.holder(candidate.lines.start, candidate.lines.stop).element)
    element = candidate.marked.element if candidate.marked else None
    return "/html" if element is None else document.xpath(element)


def _score(tagged: Tagged, chances: Floats) -> float:
    """The mean chance of the ingredients or of the steps, whichever is less."""
    parts = (([index for index, tag in tagged if tag in tags], tags) for tags in (INGREDIENTS, STEPS))
    return min(float(chances[indices][:, tags].sum()) / len(indices) for indices, tags in parts if indices)


def _why_not_cooking(candidate: RecipeCandidate) -> str | None:
    """Crafts and software have 材料 and 手順 too. A language without word lists must show amounts."""
    ingredients, text = candidate.ingredients, " ".join(candidate.steps)[:3000]
    if not ingredients or not text:
        return "no ingredients with steps"
    foods = sum(bool(food_words(found.name)) for found in ingredients)
    is_known = has_kana(text) or len(re.findall(r"\b(?:the|and|with|until|into)\b", text)) > 1
    spooned = sum(bool(_SPOON.match(found.unit or "")) for found in ingredients)
    if is_known:
        is_food = foods + min(foods, spooned) >= min(MIN_FOOD * len(ingredients), 4)
    else:
        is_food = foods > 0 or sum(found.quantity is not None for found in ingredients) > 1
    if not is_food or any(pattern("recipes/inedible").search(found.name) for found in ingredients):
        return "the ingredients are not foods"
    actions = set(actions_in(text))
    # Shoppers put things in baskets too.
    cooks = actions - {"add"} or (actions and any(word in text for one in ingredients for word in food_words(one.name)))
    return None if cooks or not is_known else "the steps tell of no cooking"


def _repeats(
    candidate: RecipeCandidate, other: RecipeCandidate, grams_of: Callable[[RecipeCandidate], list[set[str]]]
) -> bool:
    """Pages repeat a recipe for print or for phones, and blogs talk through it before its card."""
    (names, steps), (its_names, its_steps) = grams_of(candidate), grams_of(other)
    if names <= its_names and len(steps & its_steps) >= 0.9 * len(steps):
        return True
    is_weaker = measured_share(candidate.ingredients) < measured_share(other.ingredients) / 2
    if has_kana(candidate.steps[0]) and not other.marked:  # Variations of a Japanese dish share most ingredients.
        return is_weaker and names <= its_names
    is_beside_card = other.marked is not None and candidate.score < SURE
    return not candidate.marked and (is_weaker or is_beside_card or len(names & its_names) >= 0.7 * len(names))
