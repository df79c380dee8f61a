"""The learned parts, in one file: word vectors, two linear models of cues, and a network that weighs their margins."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from saguru.extractors.opinions.choose import Judged
from saguru.extractors.opinions.features import DescribedPhrase, in_context
from saguru.models.linear import BIAS, ModelError, Weights, probability, read_weights, write_weights
from saguru.models.network import Floats, Network, inputs_of

WEIGHTS = "opinions.json.gz"
FORMAT, VERSION = "saguru-opinions", 1
VECTOR_STEP = 0.1  # what 1 stands for in a stored vector


@dataclass(frozen=True, eq=False)
class Vectors:
    """They let what is learned of 接客 and 美味しい reach words that no labelled passage has."""

    rows: Mapping[str, int]
    table: Any  # of 8-bit integers

    def inputs(self, found: Sequence[DescribedPhrase]) -> Floats:
        """Each candidate's measures, and then the mean vector of each of its groups of words."""
        measures, row_of = inputs_of([one.measures for one in found], list(found[0].measures)), self.rows.get
        groups = [
            [
                row
                for token in tokens
                if (row := row_of(token.lemma.partition("-")[0], row_of(token.surface))) is not None
            ]
            for one in found
            for tokens in one.words
        ]
        counts = np.array([0, *map(len, groups)])
        running = np.cumsum(self.table[[0, *chain.from_iterable(groups)]], axis=0, dtype=np.int32)[np.cumsum(counts)]
        means = np.diff(running, axis=0) * (VECTOR_STEP / np.maximum(counts[1:, None], 1))
        return np.hstack([measures, means.reshape(len(found), -1)], dtype=np.float32)


@dataclass(frozen=True, eq=False)
class LinearScorer:
    cues: Weights
    slopes: Floats  # for ``Vectors.inputs``


@dataclass(frozen=True, eq=False)
class OpinionModel:
    vectors: Vectors
    target: LinearScorer  # whether a candidate is judged
    praise: LinearScorer  # and if so, whether favourably
    context: Network  # whether it is judged, given its neighbours
    spellings: Mapping[str, str] = field(default_factory=dict)  # the commonest, of each lemma that has several
    held_out: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def _cues(self) -> dict[str, complex]:
        """Both scorers' weights as one complex number, so that each cue is looked up and added once."""
        target, praise = self.target.cues, self.praise.cues
        return {name: complex(target.get(name, 0), praise.get(name, 0)) for name in target.keys() | praise.keys()}

    def judge(self, sentences: Sequence[Sequence[DescribedPhrase]]) -> Iterator[Judged]:
        """Each sentence's candidates, with the chance that each is a target and the log-odds of praise."""
        every, weight_of = list(chain.from_iterable(sentences)), self._cues.get
        inputs = self.vectors.inputs(every)
        cued = np.array([sum(filter(None, map(weight_of, one.cues)), weight_of(BIAS, 0j)) for one in every])
        targets, praises = (
            (inputs @ self.target.slopes + cued.real).tolist(),
            (inputs @ self.praise.slopes + cued.imag).tolist(),
        )
        parts = [slice(*ends) for ends in pairwise(accumulate(map(len, sentences), initial=0))]
        rows = [row for part in parts for row in in_context(every[part], targets[part], praises[part])]
        verdicts = list(zip(map(probability, self.context.margins(rows)), praises, strict=True))
        return ((every[part], verdicts[part]) for part in parts)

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
def load(path: Path | None = None) -> OpinionModel:
    """The shipped model, or one that ``save`` wrote."""
    content = read_weights(path or files("saguru.models").joinpath(f"weights/{WEIGHTS}"), "opinions")
    if not isinstance(content, dict) or (content.get("format"), content.get("version")) != (FORMAT, VERSION):
        raise ModelError(f"{path or WEIGHTS} is damaged, or is not this version's opinions model: install saguru again")
    width, table = content["vectors"]
    vectors = Vectors(content["words"], np.frombuffer(base64.b64decode(table), np.int8).reshape(-1, width))
    target, praise = (LinearScorer(Weights(cues), np.array(slopes, np.float32)) for cues, slopes in content["scorers"])
    return OpinionModel(
        vectors, target, praise, Network.from_json(content["context"]), content["spellings"], content["held_out"]
    )
