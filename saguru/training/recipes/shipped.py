"""What the shipped models learn from: the pages that ``datasets/recipes`` lists, and two collections of recipes."""

import ast
import json
import re
import sqlite3
import tomllib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from saguru.extractors.recipes.markup import marked_recipes
from saguru.extractors.recipes.reconciling import with_markup
from saguru.training.datasets import RecipeCase, digest, page_letters, read_recipes, stored_file
from saguru.training.recipes.tagging import found_by_labels
from saguru.training.recipes.tastes import TasteExample, taste_examples
from saguru.training.recipes.teaching import TaggedPage, example_of
from saguru.training.recipes.titles import TitleExample, title_examples

PAGE_CREDIT = "Pages of their publishers, from the public repositories that datasets/recipes names."
TASTE_CREDIT = "Recipes by users of Rakuten Recipe and by Sharp, labelled by their titles. See datasets/recipes."


def read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def read_examples(folder: Path, clones: Path, corpus: Path | None) -> tuple[list[TaggedPage], list[str]]:
    """The pages that may be trained on, and a line for each that is missing."""
    dataset = read_recipes(sorted(folder.glob("[0-9]*.jsonl")), clones, corpus)
    cases = [case for case in dataset.cases if case.split == "train"]
    return list(map(example_of, [*cases, *written_cases(folder)])), dataset.problems


def written_cases(folder: Path) -> Iterator[RecipeCase]:
    """Raises ValueError for a page that was changed after it was labelled."""
    written = read_toml(folder / "written.toml")
    for row in map(json.loads, (folder / "written.jsonl").read_bytes().splitlines()):
        page = f"<meta charset=utf-8>{written[row['id']]['html']}".encode()
        if digest(text := page_letters(page)) != row["digest"]:
            raise ValueError(f"{folder / 'written.toml'}: the text of {row['id']} differs from what was labelled")
        yield RecipeCase(row["id"], row["id"], "train", "ja", ("written",), page, text, row["recipes"])


def titles_of(examples: list[TaggedPage]) -> Iterator[TitleExample]:
    for one in examples:
        case = one.case
        labelled = [(case.at(recipe["title"]), list(map(case.at, recipe["steps"]))) for recipe in case.recipes]
        if labelled:
            document = one.reading.document
            found = with_markup(document, list(marked_recipes(document)), found_by_labels(one), [])
            yield from title_examples(document, found, labelled, case.site)


def read_shipped_tastes(folder: Path, clones: Path) -> list[TasteExample]:
    """Raises LookupError, which says what is missing."""
    files = {
        name: stored_file(clones, None, source["repo"], source["commit"], source["path"])
        for name, source in read_toml(folder / "tastes.toml").items()
    }
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(files["rakuten"])
        listed = dict(database.execute("SELECT recipe_title, recipe_material FROM recipe"))
    recipes = [{"title": title, "ingredients": ast.literal_eval(names)} for title, names in listed.items()]
    titles = dict(re.findall(r'"r":"(\w+)","name":"([^"]+)"', files["sharp_titles"].decode()))
    for key, recipe in json.loads(files["sharp"]).items():
        steps = [step["t"][: len(step["t"]) // 2] for step in recipe.get("steps", ())]  # The file has each twice over.
        recipes.append(
            {"title": titles.get(key), "ingredients": [row[0] for row in recipe.get("mats", ())], "steps": steps}
        )
    return taste_examples([(str(recipe["title"]), recipe) for recipe in recipes], str(folder / "tastes.toml"))
