"""Training the whole model from examples.

The line and passage models use the wrapper's opinion as a feature. A wrapper is nearly always right about the pages
that it was trained on, so each example is described by one that never saw its site.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

from saguru.extractors.document import Document
from saguru.extractors.reputation.choice import TRUSTED, Reading, candidates, read, voice_features
from saguru.extractors.reputation.examples import Example
from saguru.extractors.reputation.induction import ALPHA, Background, pattern_specification
from saguru.extractors.reputation.model import Model, load
from saguru.extractors.reputation.wrapper import Wrapper, index_terms
from saguru.models import linear

OPEN_TEXT_WEIGHT = 30  # each class of open text counts as this many examples
TYPICAL_SECTION_LINES = 10
TYPICAL_LINE = 40  # characters
REVIEWS_A_PAGE = 4  # what a long list counts as

Row = tuple[dict[str, float], bool, float]  # features, label, weight


class OpenText(NamedTuple):
    opinions: Sequence[str]
    descriptions: Sequence[str]


class Learner:
    """Trains on all folds but those named, and trains each wrapper only once.

    What the examples cannot teach is taken from the shipped model: its support vectors stand in for open text, and its
    line and passage models stay unless some examples are complete.
    """

    def __init__(self, examples: Sequence[Example], text: OpenText | None = None, alpha: float = ALPHA) -> None:
        self.examples = examples
        self.text = text
        self.alpha = alpha
        self._background = _shipped_background() if text is None else Background(*map(_terms, text))
        self._wrappers: dict[frozenset[int], Wrapper] = {}

    def wrapper(self, *without: int) -> Wrapper:
        folds = frozenset(without)
        if folds not in self._wrappers:
            instances = [one.instance for one in self.examples if one.fold not in folds]
            self._wrappers[folds] = pattern_specification(instances, self._background, self.alpha)
        return self._wrappers[folds]

    def model(self, *without: int) -> Model:
        examples = [one for one in self.examples if one.is_complete and one.fold not in without]
        if not examples:
            return Model(self.wrapper(*without), load().lines, load().passages)
        readings = [(one, read(one.page, self.wrapper(one.fold, *without), to_learn=True)) for one in examples]
        lines = _fit([row for pair in readings for row in _line_rows(*pair)], "reputation lines")
        rows = [row for pair in readings for row in _passage_rows(*pair, lines)]
        rows += _open_text_rows(self.text) if self.text else ()
        return Model(self.wrapper(*without), lines, _fit(rows, "reputation passages"))


def _terms(texts: Sequence[str]) -> list[dict[str, int]]:
    return [index_terms(Document(""), [text]) for text in texts]


def _shipped_background() -> Background:
    classifier = load().wrapper.classifier
    signed = list(zip(classifier.vectors, classifier.coefficients, strict=True))
    return Background([one for one, sign in signed if sign > 0], [one for one, sign in signed if sign < 0])


def _line_rows(example: Example, reading: Reading) -> Iterator[Row]:
    """Whether a section is an opinion at all is the passage model's question, so wholly wrong ones are left out."""
    for described in reading.sections if len(reading.reviews) <= 1 else ():
        texts = [example.page.lines[number].text for number in described.lines]
        labels = [example.holds(text) for text in texts]
        # Long sections and long lines count for more, but not in proportion.
        weight = min(1.0, (TYPICAL_SECTION_LINES / len(texts)) ** 0.7)
        for features, label, text in zip(described.features, labels, texts, strict=True) if any(labels) else ():
            yield features, label, weight * min(2.0, (len(text) / TYPICAL_LINE) ** 0.5)


def _passage_rows(example: Example, reading: Reading, lines: linear.LinearModel) -> Iterator[Row]:
    found = candidates(reading, lines)
    for candidate in found:
        weight = 1.0 if candidate.is_article else min(1.0, REVIEWS_A_PAGE / len(found))
        yield candidate.features, example.share_right(candidate.text) >= 0.5, weight


def _open_text_rows(text: OpenText) -> Iterator[Row]:
    """Few example pages are a seller's, so open descriptions stand in for them, beside as many opinions."""
    for texts, label in ((text.opinions, True), (text.descriptions, False)):
        for one, kind in zip(texts, cycle(("article", "heading", "label", "mention"))):
            features = {f"from {kind}": 1.0, **voice_features(one, "prose")}
            features["titled as a review"] = TRUSTED * (label and kind == "article")  # which no description is
            yield features, label, OPEN_TEXT_WEIGHT / len(texts)


def _fit(rows: Sequence[Row], task: str) -> linear.LinearModel:
    labels = ["right" if label else "other" for _, label, _ in rows]
    return linear.fit([row[0] for row in rows], labels, task=task, sample_weights=[row[2] for row in rows])
