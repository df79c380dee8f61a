"""Fit the model, and score it on sources that it has not seen."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from saguru.extractors.opinions.choose import best_opinions
from saguru.extractors.opinions.features import DescribedPhrase, describe, in_context
from saguru.extractors.opinions.findings import Opinion
from saguru.extractors.opinions.model import LinearScorer, OpinionModel, Vectors
from saguru.extractors.text import has_japanese, squash
from saguru.models import network
from saguru.models.linear import BIAS, Weights
from saguru.training.opinions.examples import WRITTEN, LabelledText, labels

FOLDS = 4
C = 0.1
MIN_WEIGHT = 0.01
LARGE_SITE = 200  # passages. Such a site is held out alone, and the small ones together


class Examples:
    """Every passage's candidates, described once."""

    def __init__(self, passages: Sequence[LabelledText], vectors: Vectors) -> None:
        self.passages, self.vectors = passages, vectors
        self.sentences = [list(describe(passage.text)) for passage in passages]
        own = [list(chain.from_iterable(sentences)) for sentences in self.sentences]
        self.found = list(chain.from_iterable(own))
        self.passage_of = np.repeat(np.arange(len(own)), list(map(len, own)))
        self.labels = np.array(list(chain.from_iterable(map(labels, passages, own))), float)  # None becomes NaN.
        counter = CountVectorizer(analyzer=lambda one: one.cues, min_df=2)
        self.matrix = hstack([counter.fit_transform(self.found), csr_matrix(vectors.inputs(self.found))]).tocsr()
        self.names = counter.get_feature_names_out().tolist()

    def fit(self, chosen: Any) -> OpinionModel:
        """From the passages with these numbers. The network learns from margins on passages that were held out."""
        usable = np.isin(self.passage_of, chosen) & ~np.isnan(self.labels)
        margins = np.zeros((2, len(self.found)))
        for fold in range(FOLDS):
            held = self.passage_of % FOLDS == fold
            margins[:, held] = [one.decision_function(self.matrix[held]) for one in self._linear(usable & ~held)]
        rows: list[dict[str, float]] = []
        for found in chain.from_iterable(self.sentences):
            rows += in_context(found, *margins[:, len(rows) : len(rows) + len(found)].tolist())
        names = list(rows[0])
        inputs, targets = network.inputs_of(rows, names)[usable], self.labels[usable] != 0
        context = network.fit(names, inputs, targets, None, members=3, units=16, epochs=12, alpha=0.05)
        target, praise = map(self._scorer, self._linear(usable))
        return OpinionModel(self.vectors, target, praise, context)

    def _linear(self, usable: Any) -> list[LogisticRegression]:
        tasks = (usable, self.labels != 0), (usable & (self.labels != 0), self.labels > 0)
        options = {"C": C, "solver": "liblinear", "dual": True, "tol": 0.05, "max_iter": 1000, "random_state": 0}
        return [LogisticRegression(**options).fit(self.matrix[rows], answers[rows]) for rows, answers in tasks]

    def _scorer(self, estimator: LogisticRegression) -> LinearScorer:
        learned = zip([BIAS, *self.names], [*estimator.intercept_, *estimator.coef_[0]], strict=False)
        cues = Weights({name: round(float(weight), 3) for name, weight in learned if abs(weight) > MIN_WEIGHT})
        return LinearScorer(cues, estimator.coef_[0][len(self.names) :].astype(np.float32))

    def cross_validate(self) -> dict[str, dict[str, float]]:
        """Each large site under a model that has not seen it, and the small ones together, by language."""
        sizes = Counter(passage.site for passage in self.passages)
        groups = [one.site if sizes[one.site] >= LARGE_SITE or one.site == WRITTEN else "" for one in self.passages]
        totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for group in sorted(set(groups) - {WRITTEN}):
            model = self.fit([at for at, own in enumerate(groups) if own != group])
            for passage, sentences, own in zip(self.passages, self.sentences, groups, strict=True):
                if own == group:
                    counts = _counts(passage, _opinions(model, sentences))
                    language = "Japanese" if has_japanese(passage.text) else "English"
                    for name in (language, f"{language}, {group or 'other sites'}"):
                        totals[name].update(counts)
        return {name: _figures(counts) for name, counts in sorted(totals.items())}


def _opinions(model: OpinionModel, sentences: Sequence[list[DescribedPhrase]]) -> list[Opinion]:
    return best_opinions(model.judge(sentences) if sentences else (), model.spellings)


def _counts(passage: LabelledText, opinions: list[Opinion]) -> Counter[str]:
    """An opinion is right if it has a label's polarity, and one target holds the other."""
    counts = Counter(passages=1, found=len(opinions), labelled=len(passage.opinions))
    free = [(squash(one.target), one.polarity) for one in opinions]
    for target, polarity in passage.opinions:
        label = squash(target)
        match = next((one for one in free if one[1] == polarity and (one[0] in label or label in one[0])), None)
        if match:
            free.remove(match)
        is_complaint = polarity == "negative"
        counts.update(right=bool(match), complaints=is_complaint, complaints_right=bool(match) and is_complaint)
    return counts


def _figures(counts: Counter[str]) -> dict[str, float]:
    return {
        "passages": counts["passages"],
        "precision": round(counts["right"] / max(counts["found"], 1), 3),
        "recall": round(counts["right"] / max(counts["labelled"], 1), 3),
        "f1": round(2 * counts["right"] / max(counts["found"] + counts["labelled"], 1), 3),
        "complaints_found": round(counts["complaints_right"] / max(counts["complaints"], 1), 3),
    }
