"""The learned parts of the extractor, and the file that holds them."""

import gzip
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from saguru.models.linear import ModelError, Weights, read_weights
from saguru.models.network import Network

FORMAT = "saguru-attributes"
VERSION = 1


@dataclass(frozen=True, eq=False)
class Scorer:
    wording: Weights  # whether a candidate reads like a labelled fact, of whatever thing
    extents: Network  # whether a value stops at a place
    topics: Weights  # whether the words of a label and of its headings suit the entity
    pairs: Network  # whether a pair is right, from all of these and from where the name stands
    unlabelled: Weights  # whether a fact with no label is right
    about: Mapping[str, Any] = field(default_factory=dict)  # its scores on held-out sites, and whose data it learned

    def save(self, path: Path) -> None:
        """The same scorer always gives the same bytes."""
        content = {"format": FORMAT, "version": VERSION, "about": self.about}
        content |= {name: dict(sorted(getattr(self, name).items())) for name in ("wording", "topics", "unlabelled")}
        content |= {"extents": self.extents.to_json(), "pairs": self.pairs.to_json()}
        text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
        path.write_bytes(gzip.compress(text.encode(), mtime=0))


@cache
def shipped() -> Scorer:
    content = read_weights(files("saguru.models").joinpath("weights/attributes.json.gz"), "attributes")
    if not content or (content["format"], content["version"]) != (FORMAT, VERSION):
        raise ModelError("the attributes model of this installation is damaged: install saguru again")
    linear = {name: Weights(content[name]) for name in ("wording", "topics", "unlabelled")}
    extents, pairs = (Network.from_json(content[name]) for name in ("extents", "pairs"))
    return Scorer(extents=extents, pairs=pairs, about=content["about"], **linear)
