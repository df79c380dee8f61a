"""Everything that the extractor learned, and its file."""

import gzip
import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from saguru.extractors.reputation.paper import Pattern, Wrapper
from saguru.models.kernel_svm import KernelSvm
from saguru.models.linear import ModelError, Weights, read_weights
from saguru.models.network import Network

FORMAT = "saguru-reputation"
VERSION = 2
WEIGHTS = "reputation.json.gz"


class Scorers(NamedTuple):
    voices: Weights  # whether a line is worded as a review
    lists: Network  # whether a repeated structure is a list of reviews
    fields: Network  # whether a piece of an item is the review's text
    lines: Network  # whether a line of running text belongs to the opinion of the keyword
    passages: Network  # whether those lines are an opinion at all


@dataclass(frozen=True)
class ReviewModel:
    wrapper: Wrapper  # the paper's patterns and SVM
    scorers: Scorers
    is_taught: bool = False  # its patterns come from a user's few pages alone, and its scorers are the shipped ones
    held_out: Mapping[str, Any] = field(default_factory=dict)
    credit: str = ""

    def save(self, path: Path) -> None:
        """Write JSON, gzipped if the name ends in ``.gz``."""
        content = {"format": FORMAT, "version": VERSION, "held_out": self.held_out, "credit": self.credit}
        content["wrapper"] = asdict(self.wrapper)
        if not self.is_taught:
            content["scorers"] = [self.scorers.voices, *(network.to_json() for network in self.scorers[1:])]
        body = json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode()
        path.write_bytes(gzip.compress(body, mtime=0) if path.suffix == ".gz" else body)


@lru_cache(maxsize=4)
def load(path: str | None = None) -> ReviewModel:
    """The user's model, or else the shipped one. Raises ``ModelError``."""
    source = Path(path).expanduser() if path else files("saguru.models").joinpath(f"weights/{WEIGHTS}")
    content = read_weights(source, "reputation")
    try:
        return _from_json(content, load(None).scorers if path else None)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(
            f"{source} is damaged, or is not a reputation model of format 1 or {VERSION}:"
            " make one with `saguru train reputation`"
        ) from error


def _from_json(content: dict[str, Any], shipped: Scorers | None) -> ReviewModel:
    """Format 1 keeps its patterns and SVM. Its two linear models weigh features that are no more, and are left."""
    if content["format"] != FORMAT or content["version"] not in (1, VERSION):
        raise ValueError("another format")
    patterns = [
        Pattern(root, tuple(keyword_path), tuple(target_path), target, int(reach))
        for root, keyword_path, target_path, target, reach in content["wrapper"]["patterns"]
    ]
    classifier = KernelSvm(**content["wrapper"]["classifier"])
    scorers = shipped
    if scorers is None or "scorers" in content:
        voices, *networks = content["scorers"]
        scorers = Scorers(Weights(voices), *map(Network.from_json, networks))
    # A file whose networks ask for other features than this version has fails here, and not on some page.
    pairs = zip(scorers[1:], (shipped or scorers)[1:], strict=True)
    margins = [own.margins([dict.fromkeys(usual.names, 0.0)])[0] for own, usual in pairs]
    total = sum(margins) + sum(scorers.voices.values()) + classifier.margin({})
    if len(classifier.vectors) != len(classifier.coefficients) or not math.isfinite(total):
        raise ValueError("unsound weights")
    # Only a corpus, whose pages list every passage, gives a figure for precision.
    is_taught = "scorers" not in content and "precision" not in content["held_out"]
    return ReviewModel(Wrapper(patterns, classifier), scorers, is_taught, content["held_out"], content["credit"])
