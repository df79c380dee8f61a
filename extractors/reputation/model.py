"""Everything that the extractor learned, and its file."""

import gzip
import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from saguru.extractors.reputation.patterns import Pattern
from saguru.extractors.reputation.wrapper import Wrapper
from saguru.models.kernel_svm import KernelSvm
from saguru.models.linear import LinearModel, ModelError, read_weights

FORMAT = "saguru-reputation"
VERSION = 1
WEIGHTS = "reputation.json.gz"


@dataclass(frozen=True)
class Model:
    wrapper: Wrapper  # the paper's patterns and SVM
    lines: LinearModel  # whether a line of running text belongs to the opinion
    passages: LinearModel  # whether a candidate is a review of the keyword
    held_out: Mapping[str, Any] = field(default_factory=dict)
    credit: str = ""

    def save(self, path: Path) -> None:
        """Write JSON, gzipped if the name ends in ``.gz``."""
        body = json.dumps({"format": FORMAT, "version": VERSION, **asdict(self)}, ensure_ascii=False).encode()
        path.write_bytes(gzip.compress(body, mtime=0) if path.suffix == ".gz" else body)


@lru_cache(maxsize=4)
def load(path: str | None = None) -> Model:
    """The user's model, or else the shipped one. Raises ``ModelError``."""
    source = Path(path).expanduser() if path else files("saguru.models").joinpath(f"weights/{WEIGHTS}")
    content = read_weights(source, "reputation")
    try:
        model = _from_json(content) if (content["format"], content["version"]) == (FORMAT, VERSION) else None
    except (ValueError, KeyError, TypeError, AttributeError):
        model = None
    if model is None:
        raise ModelError(
            f"{source} is damaged, or is not a reputation model of format {VERSION}:"
            " make one with `saguru train reputation`"
        )
    return model


def _from_json(content: dict[str, Any]) -> Model:
    patterns = [
        Pattern(root, tuple(keyword_path), tuple(target_path), target, int(reach))
        for root, keyword_path, target_path, target, reach in content["wrapper"]["patterns"]
    ]
    classifier = KernelSvm(**content["wrapper"]["classifier"])
    lines, passages = LinearModel(**content["lines"]), LinearModel(**content["passages"])
    margins = (one.margin(list(one.weights)) for one in (lines, passages))
    if len(classifier.vectors) != len(classifier.coefficients) or not math.isfinite(
        sum(margins) + classifier.margin({})
    ):
        raise ValueError("unsound weights")
    return Model(Wrapper(patterns, classifier), lines, passages, content["held_out"], content["credit"])
