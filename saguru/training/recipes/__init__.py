"""``saguru train recipes``: title and taste models from a user's files, or every shipped model from ``datasets/``."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from saguru.extractors.recipes import tagger
from saguru.extractors.recipes.tastes import MODEL as TASTE_MODEL
from saguru.extractors.recipes.titles import CHUNK_MODEL, LINE_MODEL
from saguru.models import linear
from saguru.pipelines.errors import CannotRun
from saguru.training.recipes import shipped, tagging
from saguru.training.recipes.generating import made_up
from saguru.training.recipes.tastes import TasteExample, read_tastes, score_tastes, train_tastes
from saguru.training.recipes.teaching import TaggedPage, example_of
from saguru.training.recipes.titles import TitleExample, read_titles, score_titles, train_titles

MADE_UP_PAGES = 2500


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="saguru train recipes", description="Train the recipe models.")
    parser.add_argument("--titles", type=Path, nargs="+", default=[], help="folders with pages and their cases.jsonl")
    parser.add_argument("--tastes", type=Path, help="recipes with their tastes, as CSV, XLSX or JSON Lines")
    parser.add_argument("--out", type=Path, required=True, help="the folder to write the models to")
    parser.add_argument("--title-credit", default="", help="whose pages they are; kept in the model")
    parser.add_argument("--taste-credit", default="", help="whose recipes they are; kept in the model")
    parser.add_argument("--datasets", type=Path, metavar="FOLDER", help="rebuild every shipped model from this instead")
    parser.add_argument("--clones", type=Path, metavar="FOLDER", default=Path("clones"), help="holds OWNER/NAME")
    parser.add_argument("--corpus", type=Path, metavar="FOLDER", help="holds the corpus recipes")
    options = parser.parse_args(argv)
    if bool(options.titles or options.tastes) == bool(options.datasets):
        parser.error("give --titles, --tastes or both, or else --datasets")
    try:
        if options.datasets:
            _rebuild(options.datasets / "recipes", options.clones, options.corpus, options.out)
        else:
            recipes = read_tastes(options.tastes) if options.tastes else []
            pages = (
                [example for folder in options.titles for example in read_titles(folder)] if options.titles else None
            )
            _train(pages, recipes, options.out, options.title_credit, options.taste_credit)
    except (OSError, ValueError, LookupError, CannotRun) as error:
        parser.exit(1, f"{parser.prog}: {error}\n")


def _rebuild(folder: Path, clones: Path, corpus: Path | None, out: Path) -> None:
    recipes = shipped.read_shipped_tastes(folder, clones)
    examples, problems = shipped.read_examples(folder, clones, corpus)
    for problem in problems:
        print(f"Left out: {problem}", flush=True)
    _train(list(shipped.titles_of(examples)), recipes, out, shipped.PAGE_CREDIT, shipped.TASTE_CREDIT)
    _train_tagger(examples, shipped.read_toml(folder / "made-up.toml"), out / f"{tagger.TASK}.json.gz")


def _train(
    pages: Sequence[TitleExample] | None,
    recipes: Sequence[TasteExample],
    out: Path,
    title_credit: str,
    taste_credit: str,
) -> None:
    trained: dict[str, linear.LinearModel] = {}
    if pages is not None:
        dishes = [recipe.title for recipe in recipes]
        facts: dict[str, Any] = {"held_out": score_titles(pages, dishes), "credit": title_credit}
        pair = (replace(model, **facts) for model in train_titles(pages, dishes))
        trained |= zip((LINE_MODEL, CHUNK_MODEL), pair, strict=True)
    if recipes:
        trained[TASTE_MODEL] = replace(train_tastes(recipes), held_out=score_tastes(recipes), credit=taste_credit)
    out.mkdir(parents=True, exist_ok=True)
    for name, model in trained.items():
        model.save(out / name)
        print(out / name, json.dumps(dict(model.held_out), ensure_ascii=False), flush=True)


def _train_tagger(examples: list[TaggedPage], words: dict[str, Any], path: Path) -> None:
    fitted = tagging.fit_tagger([*examples, *map(example_of, made_up(examples, words, MADE_UP_PAGES))])
    held_out = tagging.cross_validated(fitted, examples)
    about = {"format": tagger.FORMAT, "version": tagger.VERSION, "held_out": held_out, "credit": shipped.PAGE_CREDIT}
    linear.write_weights(path, about | {name: one.to_json() for name, one in fitted.whole._asdict().items()})
    print(path, json.dumps(held_out))
