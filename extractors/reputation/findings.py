"""What the reputation extractor finds, and the candidates that it chooses them from."""

from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, ClassVar

from saguru.extractors.base import Finding
from saguru.extractors.document import Document
from saguru.extractors.opinions.findings import Opinion
from saguru.extractors.page.tidy import Element
from saguru.extractors.text import squash

_OPENING = 24  # letters of a review, by which it is known again after an edit


@dataclass(frozen=True, slots=True, kw_only=True)
class Review(Finding):
    kind: ClassVar[str] = "review"

    text: str
    polarity: str  # positive, negative, neutral or mixed
    aspects: tuple[str, ...]  # of its opinions
    opinions: tuple[Opinion, ...] = ()
    rating: float | None  # from 0 to 5
    date: str | None  # ISO 8601, as exact as the page is: 2024-01 or 2024-01-05
    score: float
    xpath: str | None  # None for a review that is only in the page's JSON-LD

    def about(self) -> str:
        return f"{self.date or ''} {squash(self.text[: 4 * _OPENING])[:_OPENING]}"

    def content(self) -> str:
        return f"{self.text}\n{self.rating}"

    @staticmethod
    def row(record: dict[str, Any]) -> dict[str, Any]:
        signs = {"positive": "＋", "negative": "－"}
        said = [f"{one['target']} {signs[one['polarity']]} {one['words']}" for one in record.get("opinions", ())]
        return record | {"opinions": said}

    @classmethod
    def further_sheets(cls, record: dict[str, Any]) -> dict[str, list[dict[str, Any]]]:
        """A row for each opinion, beside the user's own columns, so that a pivot table can count them."""
        leading = dict(takewhile(lambda pair: pair[0] != "text", record.items()))
        date = record["date"]
        context = {"month": date and date[:7], "date": date, "rating": record["rating"]}
        context |= {"site": record.get("site"), "url": record.get("url"), "review_id": record["id"]}
        rows = []
        for one in record.get("opinions", ()):
            is_praise = one["polarity"] == "positive"
            own = {"name": one["name"], **one, "praise": int(is_praise), "complaint": int(not is_praise), **context}
            rows.append({f"user_{name}" if name in own else name: value for name, value in leading.items()} | own)
        return {"opinions": rows}


@dataclass(slots=True, kw_only=True)
class Excerpt:
    """A passage that may be a review of the keyword, from any source."""

    text: str
    element: Element | None
    lines: range
    features: dict[str, float] = field(default_factory=dict)  # from which its score came
    rating: float | None = None
    date: str | None = None
    byline: str = ""  # the letters of its writer's name, where a list marks that
    is_article: bool = False  # running text of the page's own writer, as against one of many reviews
    score: float = 0.0
    loss: str = ""  # why it was turned down

    def xpath(self, document: Document) -> str | None:
        return None if self.element is None else document.xpath(self.element)
