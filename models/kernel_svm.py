"""A support vector machine over word counts with the kernel K(x, y) = (xy + 1)³, applied without scikit-learn."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

DEGREE = 3
DIGITS = 5  # of a stored coefficient

Counts = Mapping[str, int]


@dataclass(frozen=True)
class KernelSvm:
    """Support vectors are kept as counts, and scaled to length 1 when used."""

    vectors: Sequence[Counts]
    coefficients: Sequence[float]
    bias: float

    def margin(self, counts: Counts) -> float:
        """Above 0 for the positive class, and 1 at the edge of its margin."""
        import numpy as np

        postings, coefficients = self._index
        products = np.ones(len(coefficients))
        if shared := {word: value for word, value in unit(counts).items() if word in postings}:
            rows, weights = zip(*map(postings.__getitem__, shared), strict=True)
            values = np.repeat([*shared.values()], [*map(len, rows)])
            products += np.bincount(np.concatenate(rows), np.concatenate(weights) * values, len(products))
        return float(coefficients @ (products * products * products)) + self.bias

    @cached_property
    def _index(self) -> tuple[dict[str, tuple[Any, Any]], Any]:
        import numpy as np

        rows, weights = defaultdict(list), defaultdict(list)
        for row, counts in enumerate(self.vectors):
            for word, value in unit(counts).items():
                rows[word].append(row)
                weights[word].append(value)
        return {word: (np.array(rows[word]), np.array(weights[word])) for word in rows}, np.array(self.coefficients)


def unit(counts: Counts) -> dict[str, float]:
    length = math.hypot(*counts.values())
    return {word: count / length for word, count in counts.items()}


def fit(positives: Sequence[Counts], negatives: Sequence[Counts], c: float = 1.0) -> KernelSvm:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.svm import SVC

    if not any(positives) or not negatives:
        raise ValueError("the text classifier needs passages that are reviews, and passages that are not")
    examples = [*positives, *negatives]
    matrix = DictVectorizer().fit_transform(map(unit, examples))
    kernel = ((matrix @ matrix.T).toarray() + 1) ** DEGREE
    labels = [1] * len(positives) + [-1] * len(negatives)
    machine = SVC(kernel="precomputed", C=c, class_weight="balanced").fit(kernel, labels)
    return KernelSvm(
        vectors=[dict(sorted(examples[row].items())) for row in machine.support_],
        coefficients=machine.dual_coef_[0].round(DIGITS).tolist(),
        bias=round(float(machine.intercept_[0]), DIGITS),
    )
