"""Train the taste model from recipes. Those without a label take one from their titles, so any recipes will do."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from saguru.extractors.recipes import parse_ingredient, tastes
from saguru.extractors.recipes.vocabulary import foods_in
from saguru.models import linear
from saguru.training import read_records
from saguru.training.recipes.examples import entries, field, folds, text_of

# Both set on recipes labelled apart from those that the figures are measured on.
FIT = 6.0  # the learner's C, times the root of the number of recipes
BALANCE = 0.3  # 0 weighs each recipe alike, and 1 each class

_RICH_FOODS = frozenset({"butter", "cream", "cheese", "mayonnaise", "fatty meat"})
_SHARP_FOODS = frozenset({"vinegar", "ponzu", "citrus", "plum", "chilli"})


@dataclass(frozen=True)
class TasteExample:
    title: str
    names: list[str]
    steps: list[str]
    taste: str  # a class: tastes joined by 、, or none
    is_labelled: bool = True  # and not only judged by its title


def read_tastes(path: Path) -> list[TasteExample]:
    return taste_examples(list(read_records(path, ["ingredients"], field)), str(path))


def taste_examples(records: list[tuple[str, dict[str, Any]]], path: str) -> list[TasteExample]:
    """Each record comes with its place, for messages."""
    examples = []
    for place, row in records:
        try:
            title, names = (
                text_of(row.get("title")),
                [parse_ingredient(one).name for one in entries(row["ingredients"])],
            )
            labels = [label for entry in entries(row.get("taste")) for label in re.findall(r"[^\s、,・/]+", entry)]
            given = {tastes.NONE if label.lower() == tastes.NONE else tastes.parse_taste(label) for label in labels}
            steps = entries(row.get("steps"))
        except (KeyError, ValueError) as error:
            raise ValueError(f"{place}: {f'no {error} field' if isinstance(error, KeyError) else error}") from error
        if names and (found := given or _tastes_by_title(title, names)):
            examples.append(TasteExample(title, names, steps, tastes.class_of(found), bool(given)))
    if left_out := len(records) - len(examples):
        print(
            f"{path}: left out {left_out} of {len(records)} recipes that lack ingredients or a taste", file=sys.stderr
        )
    if records and not any("taste" in row for _, row in records):
        print(f"{path} has no taste column, so tastes are taken from the titles", file=sys.stderr)
    if len({example.taste for example in examples}) < 2:
        raise ValueError(f"{path} needs recipes of two or more tastes, in the column or field taste")
    return examples


def _tastes_by_title(title: str, names: list[str]) -> set[str]:
    """What the author says, and what the dish is usually like. Empty where its ingredients put that in doubt."""
    stated, usual = tastes.stated_tastes(title), tastes.usual_tastes(title)
    if stated:
        return set(tastes.beside(stated, usual))
    kinds = {kind for name in names for kind in foods_in(name)}
    doubted = (tastes.LIGHT in usual and kinds & _RICH_FOODS) or (usual == {tastes.NONE} and kinds & _SHARP_FOODS)
    return set() if doubted else usual


def train_tastes(examples: Sequence[TasteExample], paper_only: bool = False) -> linear.LinearModel:
    # Each is also seen without its title, or the dish's name would leave the ingredients nothing to explain.
    titles = (False,) if paper_only else (True, False)
    rows = [
        tastes.features(one.title * titled, one.names, one.steps, paper_only) for one in examples for titled in titles
    ]
    labels = [one.taste for one in examples for _ in titles]
    if paper_only:
        return linear.fit(rows, labels, task=tastes.TASK, learner="svm")
    counts = Counter(labels)
    weights = [counts[label] ** -BALANCE for label in labels]
    c = FIT / len(examples) ** 0.5 * len(weights) / sum(weights)
    min_count = 2 * len(titles)
    return linear.fit(rows, labels, task=tastes.TASK, c=c, sample_weights=weights, min_count=min_count, min_weight=0.02)


def score_tastes(examples: Sequence[TasteExample]) -> dict[str, Any]:
    """Cross-validate on the labelled recipes. The model sees titles, so tastes taken from those would flatter it."""

    def outcomes() -> Iterator[tuple[TasteExample, Sequence[str]]]:
        for training, held in folds(examples, lambda example: example.title):
            labelled = [example for example in held if example.is_labelled]
            if labelled and len({example.taste for example in training}) > 1:
                model = train_tastes(training)
                yield from ((one, tastes.tastes_of(model, one.title, one.names, one.steps)) for one in labelled)

    scored = list(outcomes())
    return {"recipes": len(examples), "labelled": len(scored), **(as_a_filter(scored) if scored else {})}


def as_a_filter(
    outcomes: Iterable[tuple[TasteExample, Sequence[str]]], among: Iterable[str] = tastes.TASTES
) -> dict[str, float]:
    """The precision and recall of the tastes given to each example."""
    asked = set(among)
    pairs = [(asked.intersection(one.taste.split(tastes.AND)), asked.intersection(given)) for one, given in outcomes]
    right = sum(len(wanted & given) for wanted, given in pairs)
    totals = {"precision": sum(len(given) for _, given in pairs), "recall": sum(len(wanted) for wanted, _ in pairs)}
    return {name: round(right / max(1, total), 3) for name, total in totals.items()}
