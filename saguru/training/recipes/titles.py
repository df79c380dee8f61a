"""Train the two title models from pages whose recipes' titles are known."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from saguru.extractors.base import Refused
from saguru.extractors.document import Document
from saguru.extractors.recipes import tagger, titles
from saguru.extractors.recipes.candidates import RecipeCandidate, settings
from saguru.extractors.recipes.reading import RecipePage, by_tagger
from saguru.extractors.recipes.reconciling import grams
from saguru.extractors.recipes.title_lines import GENERIC, TitleLine, title_candidates
from saguru.extractors.recipes.vocabulary import narrow
from saguru.extractors.text import has_japanese, squash
from saguru.models import chunker, linear
from saguru.models.wordlists import words
from saguru.training import read_records
from saguru.training.datasets import letters
from saguru.training.recipes.examples import entries, folds

SEED = 0
FRAMES_PER_TITLE = 3
JAPANESE_WEIGHT = 4.0  # labelled Japanese pages are few, and matter most
SAME_TITLE = 0.75  # share of the longer title that the shorter must be


@dataclass(frozen=True)
class TitleExample:
    site: str
    title: str
    lines: list[TitleLine]


def read_titles(folder: Path) -> Iterator[TitleExample]:
    """Each labelled recipe that is found on its page, with and without its markup."""
    for place, case in read_records(folder / "cases.jsonl"):
        try:
            labelled = [(str(recipe["title"]), entries(recipe.get("steps"))) for recipe in case["recipes"]]
            reading = RecipePage(Document((folder / case["file"]).read_bytes()))
        except (KeyError, TypeError, Refused) as error:
            raise ValueError(f"{place}: needs a readable file, and recipes that have a title ({error})") from error
        found = by_tagger(reading, reading.chances(tagger.shipped()), []) if labelled else []
        yield from title_examples(reading.document, found, labelled, str(case.get("site") or case["file"]))


def title_examples(
    document: Document, found: list[RecipeCandidate], labelled: list[tuple[str, list[str]]], site: str
) -> Iterator[TitleExample]:
    """``labelled`` has each recipe's title and steps."""
    for number, (candidate, setting) in enumerate(zip(found, settings(found), strict=True)):
        title = labelled[number][0] if len(labelled) == len(found) else _title_by_steps(candidate, labelled)
        unmarked = [replace(candidate, marked=None)] if candidate.marked and candidate.lines else []
        for one in [candidate, *unmarked] if title else ():
            lines = title_candidates(document, one, setting)
            yield TitleExample(site, _as_written(title, lines), lines)


def _title_by_steps(candidate: RecipeCandidate, labelled: list[tuple[str, list[str]]]) -> str:
    found = grams(candidate.steps)
    shared, title = max((len(found & grams(steps)), title) for title, steps in labelled)
    return title if 2 * shared >= len(found) else ""


def _as_written(title: str, lines: list[TitleLine]) -> str:
    """A dataset's title is letters and digits alone."""
    if title != letters(title):
        return title
    spelled = re.compile(r"[\W_]*".join(map(re.escape, title)), re.IGNORECASE)
    matches = ((line.text, spelled.search(narrow(line.text))) for line in lines)
    return next((titles.balanced(text, *match.span()) for text, match in matches if match), title)


def train_titles(
    examples: Sequence[TitleExample], dishes: Sequence[str]
) -> tuple[linear.LinearModel, linear.LinearModel]:
    """``dishes`` are further titles for the chunker, which sees each bare and in a few frames."""
    if not examples:
        raise ValueError("no labelled recipe was found on its page")
    return _train_lines(examples), _train_chunker(examples, dishes)


def _fit(line: TitleLine, title: str) -> float:
    """How much of a line is the title; 0 if it does not hold it."""
    wanted, text = squash(title), squash(line.text)
    return len(wanted) / len(text) if wanted and wanted in text else 0.0


def _train_lines(examples: Sequence[TitleExample]) -> linear.LinearModel:
    """Learn to rank: an example is the difference between a page's best line and a worse one."""
    rows: list[dict[str, float]] = []
    labels, weights = [], []
    for example in examples:
        fits = [(_fit(line, example.title), line) for line in example.lines]
        top = max((fit for fit, _ in fits), default=0)
        best = [line for fit, line in fits if fit == top > 0]
        for better, (fit, worse) in product(best, fits):
            if fit < SAME_TITLE * top:
                sign = 1 if len(rows) % 2 else -1
                own, other = set(better.features), set(worse.features)
                rows.append(dict.fromkeys(sorted(own - other), sign) | dict.fromkeys(sorted(other - own), -sign))
                labels.append("title" if sign > 0 else "other")
                weights.append(
                    (JAPANESE_WEIGHT if has_japanese(example.title) else 1) * (0.3 if fit else 1) / len(best)
                )
    return linear.fit(rows, labels, task=titles.LINE_TASK, c=0.1, sample_weights=weights, min_count=3)


def _train_chunker(examples: Sequence[TitleExample], dishes: Sequence[str]) -> linear.LinearModel:
    texts = {(line.text, line.source, e.title) for e in examples for line in e.lines if _fit(line, e.title) > 0.3}
    chance = random.Random(SEED)
    for title in sorted({*(example.title for example in examples), *dishes}):
        if title and not GENERIC.search(title):
            frames = [frame for frame in words("recipes/title_frames") if has_japanese(frame) == has_japanese(title)]
            for frame in ["{}", *chance.sample(frames, FRAMES_PER_TITLE)]:
                texts.add((frame.format(title), chance.choice(["text", "text", "page title", "markup"]), title))
    return chunker.train(filter(None, (_tagged(*text) for text in sorted(texts))), titles.CHUNK_TASK)


def score_titles(examples: Sequence[TitleExample], dishes: Sequence[str]) -> dict[str, Any]:
    """Cross-validate by site."""
    outcomes: dict[str, list[bool]] = {}
    for training, held in folds(examples, lambda example: example.site):
        models = train_titles(training, dishes)
        for example in held:
            short, long = sorted(map(squash, (titles.title_of(example.lines, *models) or "", example.title)), key=len)
            language = "Japanese" if has_japanese(example.title) else "other languages"
            outcomes.setdefault(language, []).append(short in long and len(short) >= SAME_TITLE * len(long))
    return {
        name: {"examples": len(right), "accuracy": round(sum(right) / len(right), 3)}
        for name, right in sorted(outcomes.items())
    }


def _tagged(text: str, source: str, title: str) -> tuple[chunker.Tokens, range] | None:
    start = text.find(title)
    spans, tokens = titles.describe_tokens(text, source)
    inside = [place for place, (first, end) in enumerate(spans) if first >= start and end <= start + len(title)]
    return (tokens, range(inside[0], inside[-1] + 1)) if start >= 0 and inside else None
