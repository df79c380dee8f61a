"""The learned parts of the extractor, and the file that holds them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from saguru.models.linear import Weights, shipped_weights, write_weights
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
        write_weights(path, content)


@cache
def shipped() -> Scorer:
    content = shipped_weights("attributes", FORMAT, VERSION)
    linear = {name: Weights(content[name]) for name in ("wording", "topics", "unlabelled")}
    extents, pairs = (Network.from_json(content[name]) for name in ("extents", "pairs"))
    return Scorer(extents=extents, pairs=pairs, about=content["about"], **linear)
