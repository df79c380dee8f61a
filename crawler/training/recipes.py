"""Train the recipe title and taste models: ``saguru train recipes --titles FOLDER --tastes FILE --out FOLDER``."""

import argparse
import io
import json
import random
import sys
import unicodedata
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import product, zip_longest
from pathlib import Path
from typing import Any

from saguru.crawler.sheets import Row, text_rows, workbook_sheets
from saguru.extractors.base import Refused
from saguru.extractors.document import Document
from saguru.extractors.recipes import parse_ingredient, tastes, titles
from saguru.extractors.recipes.candidates import find_candidates, settings
from saguru.extractors.recipes.layout import Layout
from saguru.extractors.recipes.pairing import mentioned
from saguru.extractors.text import decode, has_japanese, squash
from saguru.models import chunker, linear
from saguru.models.wordlists import words
from saguru.pipelines.errors import CannotRun

FOLDS = 5
SEED = 0
FRAMES_PER_TITLE = 3
JAPANESE_WEIGHT = 4.0  # labelled Japanese pages are few, and matter most
SAME_TITLE = 0.75  # share of the longer title that the shorter must be
JAPANESE_FIELDS = {"料理名": "title", "タイトル": "title", "材料": "ingredients", "作り方": "steps", "味": "taste"}


@dataclass(frozen=True)
class TitleExample:
    site: str
    title: str
    lines: list[titles.TitleLine]


@dataclass(frozen=True)
class TasteExample:
    title: str
    names: list[str]
    steps: list[str]
    taste: str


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


def read_tastes(path: Path) -> list[TasteExample]:
    """Rows without a taste take the one that their title states, and are left out if it states none or two."""
    examples = []
    records = list(_records(path))
    for place, row in records:
        try:
            title, lines, steps = _text(row.get("title")), _entries(row["ingredients"]), _entries(row.get("steps"))
            label = _text(row.get("taste"))
            stated = (
                {tastes.NONE if label.lower() == tastes.NONE else tastes.parse_taste(label)}
                if label
                else set(tastes.stated_tastes(title))
            )
        except (KeyError, ValueError) as error:
            raise ValueError(f"{place}: {f'no {error} field' if isinstance(error, KeyError) else error}") from error
        if len(stated) == 1 and lines:
            examples.append(TasteExample(title, [parse_ingredient(line).name for line in lines], steps, stated.pop()))
    if left_out := len(records) - len(examples):
        lacking = "ingredients or a taste" if any("taste" in row for _, row in records) else "a taste column"
        print(f"{path}: left out {left_out} of {len(records)} recipes for want of {lacking}", file=sys.stderr)
    if len({example.taste for example in examples}) < 2:
        raise ValueError(f"{path} needs recipes of two or more tastes, in the column or field taste")
    return examples


def train_tastes(examples: Sequence[TasteExample], paper_only: bool = False) -> linear.LinearModel:
    rows = [tastes.features(example.title, example.names, example.steps, paper_only) for example in examples]
    labels = [example.taste for example in examples]
    counts = Counter(labels)
    # Halfway to balanced classes, so that rare tastes are found without being seen everywhere.
    weights = [(len(labels) / len(counts) / counts[label]) ** 0.5 for label in labels]
    if paper_only:
        return linear.fit(rows, labels, task=tastes.TASK, learner="svm")
    return linear.fit(rows, labels, task=tastes.TASK, sample_weights=weights, min_count=2, min_weight=0.005)


def score_tastes(examples: Sequence[TasteExample], paper_only: bool = False) -> dict[str, Any]:
    """Cross-validate. The four-way figure is over recipes with a taste, choosing among the four."""
    right = wanted = given = given_right = 0
    for training, held in _folds(examples, lambda example: example.title):
        if len({example.taste for example in training}) < 2:
            continue
        model = train_tastes(training, paper_only)
        for example in held:
            rows = tastes.features(example.title, example.names, example.steps, paper_only)
            scores, best = model.scores(rows), model.predict(rows)
            scores.pop(tastes.NONE, None)
            wanted += example.taste != tastes.NONE
            right += max(scores, key=scores.__getitem__) == example.taste
            given += best != tastes.NONE
            given_right += best == example.taste != tastes.NONE
    commonest = max(Counter(e.taste for e in examples if e.taste != tastes.NONE).values(), default=0)
    shares = {
        "four-way accuracy": (right, wanted),
        "commonest class": (commonest, wanted),
        "precision": (given_right, given),
        "recall": (given_right, wanted),
    }
    return {"recipes": len(examples), "with a taste": wanted} | {
        name: round(a / max(1, b), 3) for name, (a, b) in shares.items()
    }


def read_titles(folder: Path) -> Iterator[TitleExample]:
    """Each labelled recipe that is found on its page, with and without its markup."""
    for place, case in _records(folder / "cases.jsonl"):
        try:
            labelled = [(str(recipe["title"]), _entries(recipe.get("steps"))) for recipe in case["recipes"]]
            layout = Layout(Document((folder / case["file"]).read_bytes()))
        except (KeyError, TypeError, Refused) as error:
            raise ValueError(f"{place}: needs a readable file, and recipes that have a title ({error})") from error
        candidates = find_candidates(layout)[0] if labelled else []
        for number, (candidate, setting) in enumerate(zip(candidates, settings(candidates), strict=True)):
            if len(labelled) == len(candidates):
                title = labelled[number][0]
            else:
                title, steps = max(labelled, key=lambda recipe: mentioned(candidate.ingredients, recipe[1]))
                if (
                    not steps
                    or SequenceMatcher(None, "".join(steps)[:500], "".join(candidate.steps)[:500]).ratio() < 0.5
                ):
                    continue
            for view in [
                candidate,
                *([replace(candidate, marked=None)] if candidate.marked and candidate.rows else []),
            ]:
                lines = titles.title_lines(layout, view, setting)
                yield TitleExample(str(case.get("site") or case["file"]), title, lines)


def train_titles(
    examples: Sequence[TitleExample], dishes: Sequence[str]
) -> tuple[linear.LinearModel, linear.LinearModel]:
    """``dishes`` are further titles for the chunker, which sees each bare and in a few frames."""
    if not examples:
        raise ValueError("no labelled recipe was found on its page")
    return _train_lines(examples), _train_chunker(examples, dishes)


def _fit(line: titles.TitleLine, title: str) -> float:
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
        if title and not titles.GENERIC.search(title):
            frames = [frame for frame in words("recipes/title_frames") if has_japanese(frame) == has_japanese(title)]
            for frame in ["{}", *chance.sample(frames, FRAMES_PER_TITLE)]:
                texts.add((frame.format(title), chance.choice(["text", "text", "page title", "markup"]), title))
    return chunker.train(filter(None, (_tagged(*text) for text in sorted(texts))), titles.CHUNK_TASK)


def score_titles(examples: Sequence[TitleExample], dishes: Sequence[str]) -> dict[str, Any]:
    """Cross-validate by site."""
    outcomes: dict[str, list[bool]] = {}
    for training, held in _folds(examples, lambda example: example.site):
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


def _folds(examples: Sequence[Any], key: Callable[[Any], str]) -> Iterator[tuple[list[Any], list[Any]]]:
    numbers = [zlib.crc32(key(example).encode()) % FOLDS for example in examples]
    for fold in range(FOLDS):
        training = [example for example, number in zip(examples, numbers, strict=True) if number != fold]
        held = [example for example, number in zip(examples, numbers, strict=True) if number == fold]
        if training and held:
            yield training, held


def _records(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """The rows of a table, or the objects of a JSON or JSON Lines file, each with its place."""
    data = path.read_bytes()
    if Document(data).format == "workbook":
        return _under_header(path, next(workbook_sheets(data, str(path)), None))
    text = decode(data)
    if not text.strip():
        raise ValueError(f"{path} is empty, or is not text")
    if path.suffix.lower() in (".json", ".jsonl", ".ndjson") or text.lstrip().startswith("{"):
        return _objects(path, text)
    return _under_header(path, text_rows(text, _is_header))


def _under_header(path: Path, rows: Iterator[Row] | None) -> Iterator[tuple[str, dict[str, Any]]]:
    header = next((row for row in rows or () if _is_header(row.cells)), None)
    if rows is None or header is None:
        raise ValueError(f"{path} needs a header row with the columns title, ingredients, steps and taste")
    for row in rows:
        place = f"{path}, line {row.line}"
        if row.problem or any(row.cells[len(header.cells) :]):
            raise ValueError(f"{place}: {row.problem or 'more cells than the header has; put text in quotes'}")
        if any(row.cells) and row.cells != header.cells:
            yield place, dict(zip_longest(map(_field, header.cells), row.cells, fillvalue=""))


def _objects(path: Path, text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    is_array = text.lstrip().startswith("[")
    try:
        entries = json.loads(text) if is_array else io.StringIO(text, newline=None)
    except ValueError as error:
        raise ValueError(f"{path} is not JSON: {error}") from error
    for number, entry in enumerate(entries, 1):
        place = f"{path}, {'entry' if is_array else 'line'} {number}"
        try:
            if is_array or entry.strip():
                record: Any = entry if is_array else json.loads(entry)
                yield place, {_field(name): value for name, value in record.items()}
        except (ValueError, AttributeError) as error:
            raise ValueError(f"{place}: not a JSON object") from error


def _field(name: str) -> str:
    return JAPANESE_FIELDS.get(squash(name), squash(name))


def _is_header(cells: Sequence[str]) -> bool:
    return "ingredients" in map(_field, cells) and sum(map(bool, cells)) > 1


def _entries(value: Any) -> list[str]:
    """A list of texts or of ingredients as the feed has them, or a cell with one a line."""
    entries = value if isinstance(value, list) else str(value or "").splitlines()
    texts = (_text(entry["text"] if isinstance(entry, dict) else entry) for entry in entries)
    return [text for text in texts if text]


def _text(value: Any) -> str:
    return unicodedata.normalize("NFC", str(value or "")).strip()
