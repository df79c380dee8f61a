"""What the products extractor finds, and the words that users ask for it by."""

from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

from saguru.extractors.base import Finding
from saguru.extractors.text import squash
from saguru.models.wordlists import rows


@dataclass(frozen=True, slots=True, kw_only=True)
class ProductFact(Finding):
    kind: ClassVar[str] = "product_fact"

    attribute: str  # its heading, in the page's language
    value: str
    normalized: dict[str, Any] | None
    score: float
    xpath: str

    def about(self) -> str:
        return self.attribute

    def content(self) -> str:
        return self.value


def fact_named(word: str) -> str | None:
    """
    >>> fact_named("お値段"), fact_named("JANコード"), fact_named("MSRP"), fact_named("重さ")
    ('price', 'gtin', 'list price', None)
    """
    return _facts().get(squash(word))


def heading_of(fact: str, *, in_japanese: bool) -> str:
    return next(row[1 if in_japanese else 2] for row in rows("products/facts") if row[0] == fact)


@cache
def _facts() -> dict[str, str]:
    return {squash(word): row[0] for row in rows("products/facts") for word in row}
