"""The learned parts, in one file: word vectors, two linear models of cues, and a network that weighs their margins."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from saguru.extractors.opinions.features import Described, in_context
from saguru.models.linear import BIAS, ModelError, Weights, probability, read_weights, write_weights
from saguru.models.network import Floats, Network, inputs_of
from saguru.models.tokeniser import Token

WEIGHTS = "opinions.json.gz"
FORMAT, VERSION = "saguru-opinions", 1
VECTOR_STEP = 0.1  # what 1 stands for in a stored vector


@dataclass(frozen=True, eq=False)
class Vectors:
    """They let what is learned of 接客 and 美味しい reach words that no labelled passage has."""

    rows: Mapping[str, int]
    table: Any  # of 8-bit integers

    def mean(self, tokens: Sequence[Token]) -> Any:
        spellings = (self.rows.get(token.lemma.partition("-")[0], self.rows.get(token.surface)) for token in tokens)
        known = [row for row in spellings if row is not None]
        return self.table[known].sum(axis=0) * (VECTOR_STEP / max(len(known), 1))

    def inputs(self, found: Sequence[Described]) -> Floats:
        """Each candidate's measures, and then its vectors."""
        measures = inputs_of([one.measures for one in found], list(found[0].measures))
        vectors = [np.concatenate([self.mean(tokens) for tokens in one.words]) for one in found]
        return np.hstack([measures, vectors], dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Scorer:
    cues: Weights
    slopes: Floats  # for ``Vectors.inputs``

    def margins(self, found: Sequence[Described], inputs: Floats) -> list[float]:
        margins: list[float] = (inputs @ self.slopes + [self.cues.weigh([BIAS, *one.cues]) for one in found]).tolist()
        return margins


@dataclass(frozen=True, eq=False)
class Model:
    vectors: Vectors
    target: Scorer  # whether a candidate is judged
    praise: Scorer  # and if so, whether favourably
    context: Network  # whether it is judged, given its neighbours
    spellings: Mapping[str, str] = field(default_factory=dict)  # the commonest, of each lemma that has several
    held_out: Mapping[str, Any] = field(default_factory=dict)

    def judge(self, found: Sequence[Described]) -> list[tuple[float, float]]:
        """For each candidate of a sentence, the chance that it is a target and the log-odds of praise."""
        inputs = self.vectors.inputs(found)
        targets, praises = self.target.margins(found, inputs), self.praise.margins(found, inputs)
        chances = map(probability, self.context.margins(in_context(found, targets, praises)))
        return list(zip(chances, praises, strict=True))

    def save(self, path: Path) -> None:
        content = {
            "format": FORMAT,
            "version": VERSION,
            "held_out": self.held_out,
            "spellings": self.spellings,
            "words": self.vectors.rows,
            "vectors": [self.vectors.table.shape[1], base64.b64encode(self.vectors.table.tobytes()).decode()],
            "scorers": [[one.cues, one.slopes.astype(float).round(4).tolist()] for one in (self.target, self.praise)],
            "context": self.context.to_json(),
        }
        write_weights(path, content)


@cache
def load(path: Path | None = None) -> Model:
    """The shipped model, or one that ``save`` wrote."""
    content = read_weights(path or files("saguru.models").joinpath(f"weights/{WEIGHTS}"), "opinions")
    if not isinstance(content, dict) or (content.get("format"), content.get("version")) != (FORMAT, VERSION):
        raise ModelError(f"{path or WEIGHTS} is damaged, or is not this version's opinions model: install saguru again")
    width, table = content["vectors"]
    vectors = Vectors(content["words"], np.frombuffer(base64.b64decode(table), np.int8).reshape(-1, width))
    target, praise = (Scorer(Weights(cues), np.array(slopes, np.float32)) for cues, slopes in content["scorers"])
    return Model(
        vectors, target, praise, Network.from_json(content["context"]), content["spellings"], content["held_out"]
    )
