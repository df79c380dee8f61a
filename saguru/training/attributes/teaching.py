"""Learning corrections: what to add to the shipped scorer's log-odds so that it agrees with a user's sheet."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

from saguru.extractors.attributes import choose, scorer
from saguru.extractors.attributes.candidates import Candidate
from saguru.extractors.attributes.corrections import TASK, Corrections, tie_of
from saguru.extractors.attributes.extents import End, Extents
from saguru.extractors.attributes.findings import label_key
from saguru.extractors.attributes.labels import meaning
from saguru.extractors.attributes.question import Question
from saguru.models.linear import DIGITS, LinearModel
from saguru.training.attributes.judging import is_alike
from saguru.training.attributes.sheets import Lesson
from saguru.training.datasets import letters

PENALTY = 0.02  # on a squared weight: so small that one example decides its own page
MARGIN = 2.0  # in log-odds, by which a mended answer is to win
_NOTHING = LinearModel(task=TASK, classes=("no", "yes"), bias=(0.0,), weights={})


class _Example(NamedTuple):
    features: list[str]
    is_yes: bool
    gap: float  # how far its log-odds must move towards that answer; below 0, how far they may move away


def _example(features: list[str], margin: float, is_yes: bool, was_right: bool) -> _Example:
    towards = margin if is_yes else -margin
    return _Example(features, is_yes, min(MARGIN - towards, 0) if was_right else max(MARGIN - towards, MARGIN))


def teach(lessons: Sequence[Lesson]) -> LinearModel:
    """Where values end is learned first, since a pair's score depends on its value."""
    pages = [_Page(lesson) for lesson in lessons]
    ends = _fit([example for page in pages for example in page.end_examples()])
    pairs = _fit([example for page in pages for example in page.pair_examples(replace(_NOTHING, weights=ends))])
    return replace(_NOTHING, weights=ends | pairs)


def faults(lesson: Lesson, model: LinearModel | None) -> Iterator[str]:
    """A line for each pair on which a model and the sheet disagree."""
    page = _Page(lesson)
    taken = page.taken(model)
    for attribute, value in lesson.pairs:
        if value and not any(_agrees(one, one.value, attribute, value) for one in taken):
            can = any(_agrees(one, page.extents.value(one, end), attribute, value) for one, end in page.rights.items())
            cause = "is still missed" if can else "cannot be learned, as the page has no such value after that label"
            yield f"{lesson.source}: {attribute}: {value!r} {cause}"
    for one in taken:
        if page.is_judged(one) and not page.is_right(one) and not page.has_value_for(one):
            yield f"{lesson.source}: {one.label}: {one.value!r} is still given"


class _Page:
    def __init__(self, lesson: Lesson) -> None:
        self._lesson, self._scorer = lesson, scorer.shipped()
        self._question = Question(lesson.document, lesson.subject)
        self._candidates = choose.all_candidates(self._question)
        choose.weigh_wording(self._question, self._candidates, self._scorer.wording)
        self.extents = Extents(self._question, self._candidates)
        self.rights = dict(filter(None, (self._find(*pair) for pair in lesson.pairs if pair[1])))
        choose.weigh_wording(self._question, self._candidates, self._scorer.wording, self.rights)
        # A sheet that repeats what is already right lists all of the page's pairs. Others list only what to change.
        self._is_complete = lesson.is_feed or any(map(self.is_right, self.taken(None)))
        self._is_complete |= not any(attribute for attribute, _ in lesson.pairs)

    def taken(self, model: LinearModel | None) -> list[Candidate]:
        return choose.decode(
            list(choose.score(self._question, self._scorer, Corrections(self._question, model)).features)
        )

    def is_right(self, one: Candidate) -> bool:
        return any(_agrees(one, one.value, *pair) for pair in self._lesson.pairs)

    def is_judged(self, one: Candidate) -> bool:
        return self._is_complete or any(meaning(one.label) == meaning(attribute) for attribute, _ in self._lesson.pairs)

    def has_value_for(self, one: Candidate) -> bool:
        return any(value and meaning(one.label) == meaning(attribute) for attribute, value in self._lesson.pairs)

    def _find(self, attribute: str, value: str) -> tuple[Candidate, End] | None:
        """The reading that is nearest to a row: by its value, then by its label, then by how it reads."""
        options = {
            (one, end): (
                abs(len(letters(text)) - len(letters(value))),
                letters(one.label) != letters(attribute),
                -one.wording,
            )
            for one in self._candidates
            if meaning(one.label) == meaning(attribute)
            for end in self.extents.ends(one)
            if _agrees(one, text := self.extents.value(one, end), attribute, value)
        }
        return min(options, key=options.__getitem__, default=None)

    def end_examples(self) -> Iterator[_Example]:
        features = Corrections(self._question).end_features
        for one, right in self.rights.items():
            ends = self.extents.ends(one)
            margins = self._scorer.extents.margins(self.extents.features(one, ends))
            was_right = choose.likeliest(ends, margins)[1] == right
            for end, margin in zip(ends[: ends.index(right) + 1], margins, strict=False):
                yield _example(features(one, end), margin, end == right, was_right)

    def pair_examples(self, ends: LinearModel) -> Iterator[_Example]:
        """What the sheet does not judge is taught to stay as it is."""
        corrections = Corrections(self._question, ends)
        kept = [one for one in self._candidates if one.wording > choose.MIN_WORDING or one in self.rights]
        choose.cut_values(self.extents, kept, self._scorer.extents, corrections)
        rows = choose.describe_pairs(self._question, kept, self._scorer.topics).features
        taken = self.taken(ends)
        before = {(one.label, one.span) for one in taken}
        answered = {label_key(one.label) for one in taken if self.is_right(one)}
        for (one, row), margin in zip(rows.items(), self._scorer.pairs.margins(list(rows.values())), strict=True):
            was_taken = (one.label, one.span) in before
            is_mended = one in self.rights and label_key(one.label) not in answered
            is_wanted = is_mended or (was_taken and (self.is_right(one) or not self.is_judged(one)))
            yield _example(corrections.pair_features(one, tie_of(row)), margin, is_wanted, is_wanted == was_taken)


def _agrees(one: Candidate, text: str, attribute: str, value: str) -> bool:
    return bool(value) and meaning(one.label) == meaning(attribute) and is_alike(letters(text), letters(value), 0.95)


def _fit(examples: list[_Example]) -> dict[str, tuple[float]]:
    """The smallest weights that close each example's gap: a squared hinge loss, so what is right stays untouched."""
    if not examples:
        return {}
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform([dict.fromkeys(one.features, 1) for one in examples])
    gaps, signs = np.array([one.gap for one in examples]), np.array([1 if one.is_yes else -1 for one in examples])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        left = np.maximum(gaps - signs * (matrix @ weights), 0)
        return left @ left + PENALTY * weights @ weights, 2 * PENALTY * weights - 2 * matrix.T @ (signs * left)

    fitted = minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B").x.round(DIGITS).tolist()
    return {
        name: (weight,) for name, weight in zip(vectoriser.feature_names_, fitted, strict=True) if abs(weight) > 0.05
    }
