"""A network of one hidden layer over named numeric features: trained with scikit-learn, applied from plain arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

DIGITS = 4  # of a stored weight

FeatureValues = Mapping[str, float]
Floats = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Network:
    """It reads each value on a logarithmic scale, so that lengths and distances need no other scaling.

    >>> weights = {"usual": [0, 0], "hidden": [[1], [0]], "offsets": [0], "out": [2], "bias": -1}
    >>> network = Network.from_json({"names": ["a", "b"], **weights})
    >>> [round(margin, 2) for margin in network.margins([{"a": 0, "b": 5}, {"a": 1, "b": 5}])]
    [-1.0, 0.39]
    """

    names: tuple[str, ...]
    usual: Floats  # each input's mean in training
    hidden: Floats  # by input and unit
    offsets: Floats
    out: Floats  # by unit, and by class if there are more than two
    bias: Any  # a number, or one for each class

    def margins(self, rows: Sequence[FeatureValues]) -> list[float]:
        """Each row's log-odds."""
        return self.margins_of(inputs_of(rows, self.names)).tolist() if rows else []

    def margins_of(self, inputs: Floats) -> Floats:
        # On products this small, BLAS's threads spend far longer waiting for each other than working.
        with _thread_pools().limit(limits=1, user_api="blas"):
            margins: Floats = np.maximum(inputs @ self.hidden + self.offsets, 0) @ self.out + self.bias
        return margins

    def effects(self, row: FeatureValues) -> list[tuple[str, bool, float]]:
        """For each feature: whether it is higher than usual, and what the margin owes to its not being usual."""
        inputs = inputs_of([row], self.names)
        without = np.where(np.eye(len(self.names), dtype=bool), self.usual, inputs)
        owed = self.margins_of(inputs) - self.margins_of(without)
        return list(zip(self.names, (inputs[0] > self.usual).tolist(), owed.tolist(), strict=True))

    def calibrated(self, slope: float, intercept: float) -> "Network":
        return replace(self, out=self.out * np.float32(slope), bias=self.bias * slope + intercept)

    def to_json(self) -> dict[str, Any]:
        arrays = {name: getattr(self, name).astype(float).round(DIGITS).tolist() for name in _ARRAYS}
        return {"names": self.names, "bias": np.round(self.bias, DIGITS).tolist(), **arrays}

    @classmethod
    def from_json(cls, content: Mapping[str, Any]) -> "Network":
        arrays = {name: np.array(content[name], np.float32) for name in _ARRAYS}
        return cls(names=tuple(content["names"]), bias=content["bias"], **arrays)


_ARRAYS = ("usual", "hidden", "offsets", "out")
_thread_pools = cache(ThreadpoolController)


def inputs_of(rows: Sequence[FeatureValues], names: Sequence[str]) -> Floats:
    """A row for each, of two features or more."""
    flat = chain.from_iterable(map(itemgetter(*names), rows))
    values = np.fromiter(flat, np.float32, len(rows) * len(names)).reshape(len(rows), len(names))
    inputs: Floats = np.copysign(np.log1p(np.abs(values)), values)
    return inputs


def fit(names: Sequence[str], inputs: Floats, labels: Any, weights: Any, *, members: int, **options: Any) -> Network:
    """Several networks from different starts, side by side as one whose margin is their mean."""
    usual, spread = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), 0.1)
    fitted = [fit_member((inputs - usual) / spread, labels, weights, seed, **options) for seed in range(members)]
    hidden = np.hstack([one.coefs_[0] for one in fitted]) / spread[:, None]
    return Network(
        names=tuple(names),
        usual=usual,
        hidden=hidden,
        offsets=np.hstack([one.intercepts_[0] for one in fitted]) - usual @ hidden,
        out=np.vstack([one.coefs_[1] for one in fitted]).squeeze() / members,
        bias=np.mean([one.intercepts_[1] for one in fitted], axis=0).squeeze().tolist(),
    )


def fit_member(
    scaled: Floats, labels: Any, weights: Any, seed: int, *, units: int, epochs: int, alpha: float, dropout: float = 0
) -> Any:
    """Each epoch hides a share of the inputs, so that none is leant on alone. The last epochs' weights are averaged."""
    from sklearn.neural_network import MLPClassifier

    chance, kept = np.random.default_rng(seed), []
    member = MLPClassifier((units,), alpha=alpha, learning_rate_init=0.002, random_state=np.random.RandomState(seed))
    classes = np.union1d(labels, [False, True])
    for epoch in range(epochs):
        shown = scaled * (chance.random(scaled.shape, np.float32) >= dropout) / np.float32(1 - dropout)
        member.partial_fit(shown, labels, classes=classes, sample_weight=weights)
        if epoch >= epochs * 2 // 3:
            kept.append([array.copy() for array in (*member.coefs_, *member.intercepts_)])
    means = [np.mean(arrays, axis=0) for arrays in zip(*kept, strict=True)]
    member.coefs_, member.intercepts_ = means[:2], means[2:]
    return member
