"""What is found in a review's text."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True, kw_only=True)
class Opinion:
    target: str  # as written
    polarity: Literal["positive", "negative"]
    words: str  # that say so, as written
    aspect: str | None
    name: str  # the same for every spelling of the target
    sentence: str
    score: float
