"""Linear models and networks, each trained once on all the rows and once without each fold of sites."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import chain
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.linear_model import LogisticRegression

from saguru.models import network
from saguru.models.linear import BIAS, Weights
from saguru.models.network import Network

FOLDS = 5
MIN_WEIGHT = 0.02
T = TypeVar("T")


def fold_of(site: str) -> int:
    return sha256(site.encode()).digest()[0] % FOLDS


class Fitted(NamedTuple, Generic[T]):
    whole: T
    by_fold: list[T]

    def without(self, site: str) -> T:
        """The model that has not seen a site."""
        return self.by_fold[fold_of(site)]


@dataclass
class Rows:
    features: list[Any] = field(default_factory=list)
    labels: list[bool] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    sites: list[str] = field(default_factory=list)

    def add(self, features: Iterable[str] | network.FeatureValues, label: bool, weight: float, site: str) -> None:
        self.features.append(features)
        self.labels.append(label)
        self.weights.append(weight)
        self.sites.append(site)

    def fit_linear(self, c: float, given: list[float] | None = None) -> Fitted[Weights]:
        """A feature of one site alone is not learned. ``given`` is a further input, which the weights then add to."""
        sites: dict[str, set[str]] = {}
        for row, site in zip(self.features, self.sites, strict=True):
            for name in row:
                if len(seen := sites.setdefault(name, set())) < 2:
                    seen.add(site)
        names = sorted(name for name, seen in sites.items() if len(seen) > 1)
        column_of = {name: column for column, name in enumerate(names)}
        columns = [[column_of[name] for name in row if name in column_of] for row in self.features]
        starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
        ones = (np.ones(starts[-1]), np.fromiter(chain.from_iterable(columns), np.int32), starts)
        matrix = csr_matrix(ones, (len(columns), len(names)))
        if given:
            matrix = hstack([matrix, np.array(given)[:, None]]).tocsr()

        def fit(inputs: Any, labels: Any, weights: Any) -> Weights:
            estimator = LogisticRegression(C=c, solver="liblinear", tol=1e-3, random_state=0).fit(
                inputs, labels, weights
            )
            learned = zip([BIAS, *names], [estimator.intercept_[0], *estimator.coef_[0]], strict=False)
            return Weights({name: round(float(weight), 3) for name, weight in learned if abs(weight) > MIN_WEIGHT})

        return self._by_folds(fit, matrix)

    def fit_network(self, **options: Any) -> Fitted[Network]:
        names = list(self.features[0])
        return self._by_folds(
            lambda *data: network.fit(names, *data, **options), network.inputs_of(self.features, names)
        )

    def _by_folds(self, fit: Callable[[Any, Any, Any], T], inputs: Any) -> Fitted[T]:
        folds, labels, weights = np.array(list(map(fold_of, self.sites))), np.array(self.labels), np.array(self.weights)
        whole, *others = [
            fit(inputs[kept], labels[kept], weights[kept]) for kept in (folds != fold for fold in range(-1, FOLDS))
        ]
        return Fitted(whole, others)
