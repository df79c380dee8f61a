"""Train the recipe title and taste models: ``saguru train recipes --titles FOLDER --tastes FILE --out FOLDER``."""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from saguru.crawler.training.recipes.tastes import read_tastes, score_tastes, train_tastes
from saguru.crawler.training.recipes.titles import read_titles, score_titles, train_titles
from saguru.extractors.recipes import tastes, titles
from saguru.models import linear
from saguru.pipelines.errors import CannotRun


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="saguru train recipes", description="Train the title and taste models.")
    parser.add_argument("--titles", type=Path, nargs="+", default=[], help="folders with pages and their cases.jsonl")
    parser.add_argument("--tastes", type=Path, help="recipes with their tastes, as CSV, XLSX or JSON Lines")
    parser.add_argument("--out", type=Path, required=True, help="the folder to write the models to")
    parser.add_argument("--title-credit", default="", help="whose pages they are; kept in the model")
    parser.add_argument("--taste-credit", default="", help="whose recipes they are; kept in the model")
    options = parser.parse_args(argv)
    if not options.titles and not options.tastes:
        parser.error("give --titles, --tastes or both")
    try:
        recipes = read_tastes(options.tastes) if options.tastes else None
        trained: dict[str, linear.LinearModel] = {}
        if options.titles:
            pages = [example for folder in options.titles for example in read_titles(folder)]
            dishes = [recipe.title for recipe in recipes or ()]
            facts: dict[str, Any] = {"held_out": score_titles(pages, dishes), "credit": options.title_credit}
            pair = (replace(model, **facts) for model in train_titles(pages, dishes))
            trained |= zip((titles.LINE_MODEL, titles.CHUNK_MODEL), pair, strict=True)
        if recipes is not None:
            trained[tastes.MODEL] = replace(
                train_tastes(recipes), held_out=score_tastes(recipes), credit=options.taste_credit
            )
        options.out.mkdir(parents=True, exist_ok=True)
        for name, model in trained.items():
            model.save(options.out / name)
            print(options.out / name, json.dumps(dict(model.held_out), ensure_ascii=False))
    except (OSError, ValueError, CannotRun) as error:
        parser.exit(1, f"{parser.prog}: {error}\n")
