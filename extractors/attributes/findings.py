"""What the attributes extractor and the attribute word learner find."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar

from saguru.extractors.base import Finding
from saguru.extractors.text import fold, squash
from saguru.extractors.values import Normalized


@dataclass(frozen=True, slots=True, kw_only=True)
class Attribute(Finding):
    kind: ClassVar[str] = "attribute"

    attribute: str
    value: str
    normalized: Normalized | None
    labelled: bool = True  # whether the page itself says which attribute it is
    score: float
    xpath: str

    def about(self) -> str:
        return label_key(self.attribute)

    def content(self) -> str:
        return " ".join(fold(self.value).split())

    @staticmethod
    def row(record: dict[str, Any]) -> dict[str, Any]:
        """The normalised value gets a cell of its own, so that a sheet can sort and sum it."""
        row: dict[str, Any] = {}
        for field, value in record.items():
            if field == "normalized":
                typed = value or {}
                row |= {field: typed.get("value"), "unit": typed.get("unit"), "value_type": typed.get("type")}
            elif field != "labelled" or not value:
                row[field] = value
        return row


@dataclass(frozen=True, slots=True, kw_only=True)
class WordCandidate(Finding):
    kind: ClassVar[str] = "word_candidate"

    word: str
    score: float
    xpath: str

    def about(self) -> str:
        return squash(self.word)

    def content(self) -> str:
        return ""


@dataclass(frozen=True, slots=True, kw_only=True)
class AttributeWord(Finding):
    kind: ClassVar[str] = "attribute_word"

    word: str
    sites: int
    score: float  # the share of all the sites that use the word

    def about(self) -> str:
        return squash(self.word)

    def content(self) -> str:
        return ""


@lru_cache(maxsize=8192)
def label_key(label: str) -> str:
    """What two labels share if they are the same one. ``Series #`` is not ``Series``."""
    return squash(label) + "#" * ("#" in label)
