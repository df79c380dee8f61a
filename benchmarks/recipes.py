"""Score the recipes extractor beside a naive baseline and the paper's method alone.

    python benchmarks/recipes.py CORPUS --scorer SCORE_PY
    python benchmarks/recipes.py --tastes TRAINING LABELLED --ingredients LABELLED_LINES

CORPUS holds ``cases.jsonl`` and the pages that it names. TRAINING and LABELLED are recipes as ``saguru train
recipes --tastes`` takes them, from different sites. LABELLED_LINES is JSON Lines with text, name, quantity and unit.
"""

import argparse
import json
import math
import runpy
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from saguru.crawler.training.recipes.tastes import as_a_filter, read_tastes, train_tastes
from saguru.extractors import recipes
from saguru.extractors.base import Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.recipes import tastes
from saguru.extractors.recipes.markup import marked_recipes
from saguru.extractors.text import squash

Record = dict[str, Any]


def markup_alone(document: Document) -> list[Record]:
    return [{"title": m.name, "ingredients": m.ingredients, "steps": m.steps} for m in marked_recipes(document)]


def extractor(document: Document, paper_only: bool = False) -> list[Record]:
    try:
        return [asdict(recipe) for recipe in recipes.extract(document, Subject(), paper_only)]
    except Rejected:
        return []


METHODS: dict[str, Callable[[Document], list[Record]]] = {
    "schema.org markup alone": markup_alone,
    "the paper's method alone": partial(extractor, paper_only=True),
    "the whole": extractor,
}


def score_pages(corpus: Path, scorer_path: Path) -> None:
    scorer = runpy.run_path(str(scorer_path))
    cases = scorer["read_lines"](corpus / "cases.jsonl")
    for language, stripped in [("ja", False), ("en", False), ("en", True), ("other", False), ("other", True)]:
        chosen = [case for case in cases if (case["lang"] if case["lang"] in ("ja", "en") else "other") == language]
        bodies = [(corpus / case["file"]).read_bytes() for case in chosen]
        bodies = list(map(scorer["without_markup"], bodies)) if stripped else bodies
        for name, method in METHODS.items() if chosen else ():
            started = time.process_time()
            found = [method(Document(body)) for body in bodies]
            each = 1000 * (time.process_time() - started) / len(chosen)
            figures = scorer["total_recipes"](list(map(scorer["judge_recipes"], chosen, found)))
            shown = " ".join(f"{figure}={value:.3f}" for figure, value in figures.items())
            pages = f"{language}{', markup stripped' * stripped} ({len(chosen)} pages)"
            print(f"{pages}, {name}: {shown}, {each:.0f} ms a page")


def score_tastes(training: Path, labelled: Path) -> None:
    examples, test = read_tastes(training), read_tastes(labelled)
    svm, whole = train_tastes(examples, paper_only=True), train_tastes(examples)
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
    parser.add_argument("corpus", type=Path, nargs="?")
    parser.add_argument("--scorer", type=Path)
    parser.add_argument("--tastes", type=Path, nargs=2, metavar=("TRAINING", "LABELLED"))
    parser.add_argument("--ingredients", type=Path)
    options = parser.parse_args()
    if bool(options.corpus) != bool(options.scorer) or not any(vars(options).values()):
        parser.error("give a corpus with --scorer, or --tastes, or --ingredients")
    if options.corpus:
        score_pages(options.corpus, options.scorer)
    if options.tastes:
        score_tastes(*options.tastes)
    if options.ingredients:
        score_lines(options.ingredients)


if __name__ == "__main__":
    main()
