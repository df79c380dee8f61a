"""The learned parts of the extractor, and the file that holds them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from saguru.models.linear import Weights, shipped_weights, write_weights
from saguru.models.network import Network

FORMAT = "saguru-lists"
VERSION = 1
_LINEAR, _NETWORKS = ("wording", "settings", "cuts"), ("slots", "lines")


@dataclass(frozen=True, eq=False)
class Scorer:
    wording: Weights  # whether a line reads like a name
    settings: Weights  # whether it is marked up and placed like one
    cuts: Weights  # whether a part of such a line is the name
    slots: Network  # whether lines that are written alike are the main list's names
    lines: Network  # whether one of them is, given its fellows and its rivals
    about: Mapping[str, Any] = field(default_factory=dict)  # its scores on held-out sites

    def save(self, path: Path) -> None:
        """The same scorer always gives the same bytes."""
        content = {"format": FORMAT, "version": VERSION, "about": self.about}
        content |= {name: dict(sorted(getattr(self, name).items())) for name in _LINEAR}
        content |= {name: getattr(self, name).to_json() for name in _NETWORKS}
        write_weights(path, content)


@cache
def shipped() -> Scorer:
    content = shipped_weights("lists", FORMAT, VERSION)
    wording, settings, cuts = (Weights(content[name]) for name in _LINEAR)
    slots, lines = (Network.from_json(content[name]) for name in _NETWORKS)
    return Scorer(wording, settings, cuts, slots, lines, content["about"])
