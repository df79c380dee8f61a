"""Train the tagger's two passes, and cross-validate it by site."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any

import numpy as np

from saguru.extractors.recipes.candidates import RecipeCandidate
from saguru.extractors.recipes.features import FeatureTable, with_guesses
from saguru.extractors.recipes.reading import by_tagger
from saguru.extractors.recipes.tagger import TAG_NAMES, Tag, Tagger, chances_of
from saguru.models import network
from saguru.training.datasets import RecipeCase, letters
from saguru.training.learners import FOLDS, Fitted, fold_of
from saguru.training.recipes.teaching import TaggedPage

# Set by cross-validation.
NETWORK: dict[str, Any] = {"units": 96, "epochs": 12, "alpha": 0.003, "dropout": 0.25}
MEMBERS = 3
WEIGHTS = {"made-up": 0.7, "written": 6.0, "corpus": 5.0, "ja": 4.0}  # by trait or language; any other page counts 1
RIGHT = 0.9  # the F1 of a recipe's ingredients, and of its steps


def fit_tagger(examples: Sequence[TaggedPage], members: int = MEMBERS) -> Fitted[Tagger]:
    """The second pass learns from what a first pass made of sites that it had not seen."""
    examples = [one for one in examples if one.tags]
    described = [one.reading.described for one in examples]
    first = _fit(examples, described, members)
    described = [
        with_guesses(own, TAG_NAMES, chances_of(first.without(one.case.site), own.inputs))
        for one, own in zip(examples, described, strict=True)
    ]
    second = _fit(examples, described, members)
    return Fitted(Tagger(first.whole, second.whole), list(map(Tagger, first.by_fold, second.by_fold)))


def _fit(examples: Sequence[TaggedPage], described: Sequence[FeatureTable], members: int) -> Fitted[network.Network]:
    inputs, tags = np.vstack([own.inputs for own in described]), np.concatenate([one.tags for one in examples])
    weights = np.concatenate([np.array(one.weights) * _weight(one.case) for one in examples])
    folds = np.concatenate([[fold_of(one.case.site)] * len(one.tags) for one in examples])

    def fit(kept: Any, members: int) -> network.Network:
        return network.fit(described[0].names, inputs[kept], tags[kept], weights[kept], members=members, **NETWORK)

    return Fitted(fit(weights > 0, members), [fit((weights > 0) & (folds != fold), 1) for fold in range(FOLDS)])


def _weight(case: RecipeCase) -> float:
    return next((WEIGHTS[name] for name in (*case.traits, case.lang) if name in WEIGHTS), 1.0)


def found_by(tagger: Tagger, example: TaggedPage) -> list[RecipeCandidate]:
    return by_tagger(example.reading, example.reading.chances(tagger), [])


def found_by_labels(example: TaggedPage) -> list[RecipeCandidate]:
    """What a perfect tagger would find."""
    return by_tagger(example.reading, np.eye(len(Tag), dtype=np.float32)[example.tags], [])


def cross_validated(fitted: Fitted[Tagger], examples: Sequence[TaggedPage]) -> dict[str, dict[str, float]]:
    """By language, with the corpus apart. Written pages are not scored."""
    groups = defaultdict(list)
    for one in examples:
        case = one.case
        if "written" not in case.traits:
            name = "corpus, " * ("corpus" in case.traits) + (case.lang if case.lang in ("ja", "en") else "other")
            groups[name].append((case, found_by(fitted.without(case.site), one)))
    return {name: score(outcomes) for name, outcomes in sorted(groups.items())}


def score(outcomes: Sequence[tuple[RecipeCase, list[RecipeCandidate]]]) -> dict[str, float]:
    """Precision is a mean over the pages with output, and recall over those with a recipe."""
    counts = [
        (
            sum(any(is_right(case, one, found) for found in output) for one in case.recipes),
            len(output),
            len(case.recipes),
        )
        for case, output in outcomes
    ]
    precision = np.mean([min(right / found, 1) for right, found, _ in counts if found] or [0])
    recall = np.mean([right / wanted for right, _, wanted in counts if wanted] or [0])
    return {"pages": len(counts), "f1": round(float(2 * precision * recall / (precision + recall or 1)), 3)}


def is_right(case: RecipeCase, recipe: dict[str, Any], found: RecipeCandidate) -> bool:
    wanted, given = list(map(case.at, recipe["ingredients"])), [letters(one.text) for one in found.ingredients]
    same = sum(any(_is_alike(text, other) for other in given) for text in wanted)
    steps, its_steps = _grams(list(map(case.at, recipe["steps"]))), _grams(list(map(letters, found.steps)))
    shares = same / (len(wanted) + len(given)), (steps & its_steps).total() / (steps.total() + its_steps.total())
    return 2 * min(shares) >= RIGHT


def _is_alike(one: str, other: str) -> bool:
    return one == other or (one[:1] in other and SequenceMatcher(None, one, other).ratio() >= 6 / 7)


def _grams(texts: Sequence[str]) -> Counter[str]:
    return Counter(text[at : at + 4] for text in texts for at in range(max(1, len(text) - 3)))
