"""A sparse linear classifier over named features: trained with scikit-learn, kept as JSON, applied in pure Python."""

import gzip
import json
import math
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from itertools import repeat
from pathlib import Path
from typing import Any, Literal

FORMAT = "saguru-linear"
VERSION = 1
DIGITS = 4  # of a stored weight
BIAS = ""  # among ``Weights``, the name of the one that every row has

# Names with their values, or just names, which count 1 each time that they occur.
Features = Mapping[str, float] | Iterable[str]


class ModelError(ValueError):
    """A weights file cannot be used. The message names the file and says what to do."""


class Weights(dict[str, float]):
    """A bare linear model of two classes, as one part of a larger model: each feature's weight by its name."""

    def weigh(self, names: Iterable[str]) -> float:
        return sum(map(self.get, names, repeat(0.0)))


def probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-max(log_odds, -30)))


@dataclass(frozen=True, slots=True, kw_only=True)
class LinearModel:
    """One weight per feature and class. With two classes only the second one's weights are kept.

    >>> model = LinearModel(task="demo", classes=("no", "yes"), bias=(-1.0,), weights={"tasty": (3.0,)})
    >>> model.predict(["tasty", "unknown"]), model.margin({"tasty": 0.5})
    ('yes', 0.5)
    """

    task: str  # what the features mean, so that one learner's file is not taken for another's
    classes: tuple[str, ...]
    bias: Sequence[float]
    weights: Mapping[str, Sequence[float]]
    held_out: Mapping[str, Any] = field(default_factory=dict)  # scores on data that it was not trained on
    credit: str = ""  # whose data it learned from

    def margin(self, features: Features) -> float:
        """Of two classes: above 0 for the second, and the log-odds of it if the model is logistic."""
        if len(self.bias) != 1:
            raise ValueError("a margin needs a model of two classes")
        row_of = self.weights.get
        return self.bias[0] + sum([row[0] * value for name, value in _pairs(features) if (row := row_of(name))])

    def scores(self, features: Features) -> dict[str, float]:
        if len(self.bias) == 1:
            return dict(zip(self.classes, (0.0, self.margin(features)), strict=True))
        totals = list(self.bias)
        for name, value in _pairs(features):
            for index, weight in enumerate(self.weights.get(name, ())):
                totals[index] += weight * value
        return dict(zip(self.classes, totals, strict=True))

    def probabilities(self, features: Features) -> dict[str, float]:
        """The softmax of the scores. Only a logistic model's are calibrated."""
        scores = self.scores(features)
        top = max(scores.values())
        odds = {name: math.exp(score - top) for name, score in scores.items()}
        total = sum(odds.values())
        return {name: value / total for name, value in odds.items()}

    def predict(self, features: Features) -> str:
        scores = self.scores(features)
        return max(scores, key=scores.__getitem__)

    def save(self, path: str | Path) -> None:
        """Write JSON, gzipped if the name ends in ``.gz``. The same model always gives the same bytes."""
        content = {
            "format": FORMAT,
            "version": VERSION,
            "task": self.task,
            "held_out": dict(self.held_out),
            "credit": self.credit,
            "classes": self.classes,
            "bias": self.bias,
            "weights": dict(sorted(self.weights.items())),
        }
        body = json.dumps(content, ensure_ascii=False, separators=(",", ":")).replace("],", "],\n").encode()
        Path(path).write_bytes(gzip.compress(body, mtime=0) if str(path).endswith(".gz") else body)


def fit(
    examples: Sequence[Features],
    labels: Sequence[str],
    *,
    task: str,
    learner: Literal["logistic", "svm"] = "logistic",
    c: float = 1.0,
    balanced: bool = False,
    sample_weights: Sequence[float] | None = None,
    min_count: int = 1,
    min_weight: float = 0.0,
) -> LinearModel:
    """Train a model; its classes are the labels, sorted. Add ``held_out`` and ``credit`` with ``dataclasses.replace``.

    Features in fewer than ``min_count`` examples are not learned, and those whose weights all stay
    within ``min_weight`` of zero are not kept.
    """
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.svm import LinearSVC

    if len(set(labels)) < 2:
        raise ValueError(f"training needs examples of two classes or more, and has {len(set(labels))}")
    rows = [example if isinstance(example, Mapping) else Counter(example) for example in examples]
    counts = Counter(name for row in rows for name in row)
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform([{n: v for n, v in row.items() if counts[n] >= min_count} for row in rows])
    matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")  # for liblinear
    kind = LinearSVC if learner == "svm" else LogisticRegression
    estimator = kind(C=c, class_weight="balanced" if balanced else None, max_iter=5000, random_state=0)
    estimator.fit(matrix, labels, sample_weight=sample_weights)
    columns = zip(vectoriser.feature_names_, estimator.coef_.T.round(DIGITS).tolist(), strict=True)
    return LinearModel(
        task=task,
        classes=tuple(map(str, estimator.classes_)),
        bias=estimator.intercept_.round(DIGITS).tolist(),
        weights={name: tuple(column) for name, column in columns if max(map(abs, column)) > min_weight},
    )


def load(path: str | Path, task: str) -> LinearModel:
    """Read a file that ``save`` wrote for this task. Raises ``ModelError``."""
    return _from_json(read_weights(Path(path).expanduser(), task), str(path), task)


def read_weights(source: Traversable, task: str) -> Any:
    """The JSON in a file, gzipped or not; None if it is damaged. Raises ``ModelError`` if it cannot be read."""
    try:
        body = source.read_bytes()
    except OSError as error:
        raise ModelError(f"cannot read the {task} model {source}: {error.strerror}") from error
    try:
        return json.loads(gzip.decompress(body) if body.startswith(b"\x1f\x8b") else body)
    except (ValueError, OSError, EOFError, zlib.error, RecursionError):
        return None


def write_weights(path: Path, content: Mapping[str, Any]) -> None:
    """Gzipped JSON. The same content always gives the same bytes."""
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


def shipped_weights(task: str, form: str, version: int) -> Any:
    """The JSON in ``weights/<task>.json.gz``. Raises ``ModelError`` unless it has this format and version."""
    content = read_weights(files("saguru.models").joinpath(f"weights/{task}.json.gz"), task)
    if not content or (content["format"], content["version"]) != (form, version):
        raise ModelError(f"the {task} model of this installation is damaged: install saguru again")
    return content


@lru_cache(maxsize=16)
def shipped(name: str, task: str, instead: str | None = None) -> LinearModel:
    """The model ``weights/<name>``, or the user's own file if ``instead`` names one. Each is read once."""
    if instead:
        return load(instead, task)
    resource = files("saguru.models").joinpath(f"weights/{name}")
    if not resource.is_file():
        raise ModelError(f"the {task} model {name} is missing from this installation: install saguru again")
    return _from_json(read_weights(resource, task), name, task)


def _from_json(content: Any, name: str, task: str) -> LinearModel:
    foreign = ModelError(f"{name} is not a saguru model, or is damaged: make one with `saguru train`")
    try:
        form, version = content["format"], int(content["version"])
    except (ValueError, KeyError, TypeError) as error:
        raise foreign from error
    if form != FORMAT:
        raise foreign
    if version > VERSION:
        raise ModelError(f"{name} was written by a newer saguru (format {version}): upgrade, or train it again")
    if content.get("task") != task:
        raise ModelError(f"{name} is a {content.get('task')} model, but a {task} model is needed")
    try:
        classes, bias, weights = tuple(content["classes"]), content["bias"], content["weights"]
        width = 1 if len(classes) == 2 else len(classes)
        sound = width and all(len(row) == width and math.isfinite(sum(row)) for row in (bias, *weights.values()))
    except (KeyError, TypeError, AttributeError) as error:
        raise foreign from error
    if not sound:
        raise foreign
    weights = {name: tuple(row) for name, row in weights.items()}  # which the garbage collector need not visit
    held_out, credit = content.get("held_out", {}), content.get("credit", "")
    return LinearModel(task=task, classes=classes, bias=bias, weights=weights, held_out=held_out, credit=credit)


def _pairs(features: Features) -> Iterable[tuple[str, float]]:
    return features.items() if isinstance(features, (dict, Mapping)) else [(name, 1.0) for name in features]
