"""Recipes from any page, after 田島 and 奥村, 「Web上の料理レシピの抽出とその利用」.

    page → segments → features → tagger → decoder → candidates → markup beside them → titles and tastes

``paper`` is the published method, whose findings are among the features. The cost is linear in the page's lines.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice

from saguru.extractors.base import Filtered, Loser, Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.names import Name
from saguru.extractors.recipes import tagger, tastes, titles
from saguru.extractors.recipes.candidates import RecipeCandidate, settings
from saguru.extractors.recipes.details import details_of
from saguru.extractors.recipes.export import as_schema_org
from saguru.extractors.recipes.findings import Ingredient, Recipe
from saguru.extractors.recipes.foods import foods_of
from saguru.extractors.recipes.headings import read_heading
from saguru.extractors.recipes.ingredients import parse_ingredient
from saguru.extractors.recipes.reading import RecipePage, by_paper, by_tagger, near_misses, place_of
from saguru.extractors.recipes.tastes import parse_taste
from saguru.extractors.recipes.title_lines import title_candidates
from saguru.extractors.recipes.vocabulary import narrow
from saguru.models.wordlists import rows

__all__ = [
    "Ingredient",
    "Recipe",
    "as_schema_org",
    "check_options",
    "choose",
    "explain",
    "extract",
    "grounds",
    "parse_ingredient",
    "parse_taste",
    "query_words",
    "relevant",
]

METHODS = ("learned", "paper")
MAX_LOSERS = 100  # that are explained by their features
OFF_TOPIC = 0.5  # what is left of the score of a recipe that does not mention the keyword
_KITCHEN_UNIT = re.compile(
    r"[大小](?:さじ|匙)|適量|少々(?![おの])|[\d½¼¾] ?(?:cups?|tbsp|tsp|t(?:ea|able)spoons?|g|ml|cc|ｇ)\b", re.IGNORECASE
)


def query_words(japanese: bool) -> tuple[str, ...]:
    """Words that recipe pages tend to hold, to search for beside the keyword (§2.1)."""
    return tuple(word for word, language in rows("recipes/queries") if (language == "ja") == japanese)


def check_options(options: Mapping[str, str]) -> None:
    """Raise ValueError, with a message for the user, for an unknown taste or an unusable model."""
    if options.get("method", METHODS[0]) not in METHODS:
        raise ValueError(f"unknown method {options['method']!r}: use {' or '.join(METHODS)}")
    if options.get("taste"):
        parse_taste(options["taste"])
    if options.get("taste_model"):
        tastes.model(options["taste_model"])
    if options.get("title_model"):
        titles.models(options["title_model"])


def relevant(document: Document, subject: Subject) -> bool:
    if _KITCHEN_UNIT.search(document.text) or any("Recipe" in script for script in document.tidied.json_ld):
        return True
    headings = (read_heading(narrow(line.text[:100])) for line in document.lines)
    return any(heading and heading.kind == "ingredients" for heading in headings)


def extract(document: Document, subject: Subject) -> list[Recipe]:
    recipes, losers, reason = _decide(_read(document, subject), subject)
    if not recipes and reason:
        raise Filtered(reason)
    if not recipes:
        raise Rejected(losers[0].reason if losers else "no ingredients with steps")
    return recipes


def explain(document: Document, subject: Subject) -> list[Loser]:
    reading = _read(document, subject)
    missed = () if _is_paper(subject) else islice(near_misses(reading, tagger.shipped()), MAX_LOSERS)
    return [*_decide(reading, subject)[1], *missed]


def grounds(document: Document, subject: Subject) -> dict[str, str]:
    """What spoke for and against the ingredients and the steps of each recipe, by its title."""
    reading = _read(document, subject)
    chances = reading.chances(model := tagger.shipped())
    found = [] if _is_paper(subject) else by_tagger(reading, chances, [])
    described = islice(zip(_describe(document, found, subject), found, strict=True), MAX_LOSERS)
    return {
        recipe.title or "untitled recipe": reading.grounds(model, chances, candidate) for recipe, candidate in described
    }


def _read(document: Document, subject: Subject) -> RecipePage:
    return RecipePage(document, markup=not _is_paper(subject))


def _is_paper(subject: Subject) -> bool:
    return subject.options.get("method") == "paper"


def _decide(reading: RecipePage, subject: Subject) -> tuple[list[Recipe], list[Loser], str | None]:
    """The recipes, the losers, and the reason if the user's own conditions turned a recipe down."""
    losers: list[Loser] = []
    found = by_paper(reading) if _is_paper(subject) else by_tagger(reading, reading.chances(tagger.shipped()), losers)
    recipes, others, reason = choose(list(_describe(reading.document, found, subject)), subject)
    return recipes, losers + others, reason


def choose(found: list[Recipe], subject: Subject) -> tuple[list[Recipe], list[Loser], str | None]:
    """Of one page's recipes, those that fit the keyword and the taste. The rest as for ``_decide``."""
    recipes, others = _about_keyword(found, subject.keyword)
    losers = [
        Loser(recipe.title or "", "another recipe on the page fits the keyword", recipe.xpath) for recipe in others
    ]
    if not subject.options.get("taste") or not recipes:
        return recipes, losers, None
    taste, reason = parse_taste(subject.options["taste"]), "not of the taste asked for"
    losers += [Loser(recipe.title or "", reason, recipe.xpath) for recipe in recipes if taste not in recipe.tastes]
    return [recipe for recipe in recipes if taste in recipe.tastes], losers, reason


def _describe(document: Document, candidates: list[RecipeCandidate], subject: Subject) -> Iterator[Recipe]:
    options = subject.options
    seen: Counter[str | None] = Counter()
    for candidate, setting in zip(candidates, settings(candidates), strict=True):
        lines = title_candidates(document, candidate, setting, _is_paper(subject))
        title = titles.title_of(lines, *titles.models(options.get("title_model")))
        seen[title] += 1
        names = [ingredient.name for ingredient in candidate.ingredients]
        yield Recipe(
            title=title,
            ingredients=candidate.ingredients,
            steps=tuple(candidate.steps),
            tastes=tastes.tastes_of(tastes.model(options.get("taste_model")), title or "", names, candidate.steps),
            **details_of(document, candidate, title, setting)._asdict(),
            position=seen[title],
            score=round(candidate.score, 3),
            xpath=place_of(document, candidate),
        )


def _about_keyword(recipes: list[Recipe], keyword: str) -> tuple[list[Recipe], list[Recipe]]:
    """Those that have the most of the keyword's words, and the rest.

    If none has any, all stay with a lower score: dishes have too many spellings to be sure.
    """
    names = [(Name(word), set(foods_of(word))) for word in keyword.split()]
    counts = [sum(_mentions(recipe, *name) for name in names) for recipe in recipes]
    most = max(counts, default=0)
    if names and not most:
        return [replace(recipe, score=round(recipe.score * OFF_TOPIC, 3)) for recipe in recipes], []
    ranked = list(zip(recipes, counts, strict=True))
    return [recipe for recipe, count in ranked if count == most], [recipe for recipe, count in ranked if count < most]


def _mentions(recipe: Recipe, name: Name, foods: set[str]) -> bool:
    listed = (foods.intersection(found.foods) or name.found_in(found.name) for found in recipe.ingredients)
    return name.found_in(recipe.title or "") or any(listed)
