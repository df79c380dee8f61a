"""Score the recipes extractor on sealed sites, beside recipe-scrapers and the paper's method alone.

    python benchmarks/recipes.py datasets --clones CLONES --scorer SCORE_PY [--ingredients LINES]

LINES is JSON Lines with the text, name, quantity and unit of some ingredients.
"""

import argparse
import json
import math
import runpy
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from recipe_scrapers import scrape_html

from saguru.extractors import recipes
from saguru.extractors.base import Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.recipes import tastes
from saguru.extractors.text import squash
from saguru.training.datasets import RecipeCase, read_recipes
from saguru.training.recipes.shipped import read_shipped_tastes
from saguru.training.recipes.tagging import found_by_labels
from saguru.training.recipes.tastes import TasteExample, as_a_filter, train_tastes
from saguru.training.recipes.teaching import example_of

Record = dict[str, Any]


def peer(document: Document) -> list[Record]:
    """recipe-scrapers reads a site that it has no class for by its schema.org markup."""
    try:
        found = scrape_html(document.body.decode("utf-8", "replace"), "https://site.example/", supported_only=False)
        return [{"title": found.title(), "ingredients": found.ingredients(), "steps": found.instructions_list()}]
    except Exception:  # It raises many kinds where it finds no recipe.
        return []


def extractor(document: Document, method: str = "learned") -> list[Record]:
    try:
        return [asdict(recipe) for recipe in recipes.extract(document, Subject(options={"method": method}))]
    except Rejected:
        return []


METHODS: dict[str, Callable[[Document], list[Record]]] = {
    "recipe-scrapers": peer,
    "the paper's method alone": partial(extractor, method="paper"),
    "the whole": extractor,
}


def answers(case: RecipeCase) -> Record:
    parts = ("ingredients", "steps")
    return {
        "recipes": [
            {"title": case.at(recipe["title"])} | {part: list(map(case.at, recipe[part])) for part in parts}
            for recipe in case.recipes
        ]
    }


def score_pages(cases: list[RecipeCase], scorer_path: Path) -> None:
    scorer = runpy.run_path(str(scorer_path))
    for language, stripped in [("ja", False), ("en", False), ("en", True), ("other", False), ("other", True)]:
        chosen = [
            case
            for case in cases
            if case.split == "check" and (case.lang if case.lang in ("ja", "en") else "other") == language
        ]
        bodies = [scorer["without_markup"](case.page) if stripped else case.page for case in chosen]
        for name, method in METHODS.items() if chosen else ():
            found = [method(Document(body)) for body in bodies]
            figures = scorer["total_recipes"](list(map(scorer["judge_recipes"], map(answers, chosen), found)))
            shown = " ".join(f"{figure}={value:.3f}" for figure, value in figures.items())
            print(f"{language}{', markup stripped' * stripped} ({len(chosen)} pages), {name}: {shown}")


def taste_examples(cases: list[RecipeCase]) -> Iterator[TasteExample]:
    """The recipes that have labelled tastes, as a perfect tagger would read them."""
    for case in cases:
        if any("tastes" in recipe for recipe in case.recipes):
            for recipe, found in zip(case.recipes, found_by_labels(example_of(case)), strict=False):
                names, taste = [one.name for one in found.ingredients], tastes.class_of(set(recipe["tastes"]))
                yield TasteExample(case.at(recipe["title"]), names, list(found.steps), taste)


def score_tastes(examples: list[TasteExample], test: list[TasteExample]) -> None:
    svm, whole = train_tastes(examples, paper_only=True), tastes.model()
    print(f"tastes of {len(test)} recipes")
    given = {
        "the paper's features and SVM": [
            svm.predict(tastes.features("", one.names, one.steps, paper_only=True)).split(tastes.AND) for one in test
        ],
        "the whole": [list(tastes.tastes_of(whole, one.title, one.names, one.steps)) for one in test],
    }
    for name, found in given.items():
        for among in (tastes.TASTES, *((taste,) for taste in tastes.TASTES)):
            print(f"{name}, {' '.join(among)}:", as_a_filter(zip(test, found, strict=True), among))


def score_lines(path: Path) -> None:
    labels = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    right = 0
    for label in labels:
        found = recipes.parse_ingredient(label["text"])
        words = (squash(found.name), squash(found.unit or "")) == (squash(label["name"]), squash(label["unit"] or ""))
        right += words and math.isclose(found.quantity or 0, label["quantity"] or 0, abs_tol=0.002)
    print(f"name, quantity and unit all right: {right} of {len(labels)} lines")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("datasets", type=Path)
    parser.add_argument("--clones", type=Path, default=Path("clones"))
    parser.add_argument("--scorer", type=Path, required=True)
    parser.add_argument("--ingredients", type=Path)
    options = parser.parse_args()
    folder = options.datasets / "recipes"
    cases = read_recipes(sorted(folder.glob("[0-9]*.jsonl")), options.clones).cases
    score_pages(cases, options.scorer)
    score_tastes(read_shipped_tastes(folder, options.clones), list(taste_examples(cases)))
    if options.ingredients:
        score_lines(options.ingredients)


if __name__ == "__main__":
    main()
