"""A profile and its parts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar

from saguru.extractors.base import Finding, Interim
from saguru.extractors.profiles import sheet
from saguru.extractors.text import squash


@dataclass(frozen=True, slots=True, kw_only=True)
class Identity(Interim):
    """What on a page shows whose it is."""

    kind: ClassVar[str] = "identity"

    phones: tuple[str, ...] = ()
    towns: tuple[str, ...] = ()
    has_corporate_number: bool = False  # the seed's
    on_given_site: bool = False  # under the seed's URL
    on_own_site: bool = False  # or on a site that bears the entity's name
    section: str = ""  # of its site: top, outline, jobs, branch or news
    is_titled: bool = False  # with the entity's name
    is_japanese: bool = True
    publisher: str = ""  # of a saved page, as it signs itself
    linked_files: tuple[str, ...] = ()
    facilities: tuple[tuple[str, str], ...] = ()  # lines about a part of the entity, such as its bath, and that part
    subject: str = ""  # what it is about, where the seed has no keyword


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class SourcePage:
    """One page's attribute and review records."""

    url: str
    site: str
    identity: Identity
    attributes: list[dict[str, Any]]
    reviews: list[dict[str, Any]]
    product: Sequence[dict[str, Any]] = ()  # the facts of the product that it sells
    is_minor: bool = False  # on the own site: about jobs, news or another office, or in its second language


def source_pages(records: list[dict[str, Any]]) -> list[SourcePage]:
    """One page's records as one page, or as none if it gave nothing."""
    kinds = ("identity", "attribute", "review", "product_fact")
    of_kind = {kind: [r for r in records if r["kind"] == kind] for kind in kinds}
    return [
        SourcePage(
            url=found["url"],
            site=found["site"],
            identity=Identity(**{field.name: found[field.name] for field in fields(Identity)}),
            attributes=of_kind["attribute"],
            reviews=of_kind["review"],
            product=of_kind["product_fact"],
        )
        for found in of_kind["identity"]
    ]


@dataclass(frozen=True, slots=True, kw_only=True)
class Statement:
    """A value as one page gives it."""

    attribute: str
    value: str
    site: str
    url: str
    xpath: str
    fetched_at: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Value:
    value: str
    normalized: dict[str, Any] | None
    sites: int  # the independent sites that agree on it
    own_site: bool
    sources: tuple[Statement, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Fact:
    attribute: str
    values: tuple[Value, ...]  # best first; more than one is a conflict
    requested: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Passage:
    text: str
    polarity: str
    rating: float | None
    date: str | None
    site: str
    url: str
    xpath: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Quotation:
    sentence: str
    polarity: str
    date: str | None
    url: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Target:
    """A thing that reviews judge, under all its spellings."""

    name: str
    aspect: str | None
    positive: int
    negative: int
    spellings: tuple[str, ...]  # the commonest first
    months: dict[str, dict[str, int]]  # the polarities of its dated opinions
    quotations: tuple[Quotation, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Opinions:
    count: int
    polarities: dict[str, int]
    aspects: dict[str, dict[str, int]]  # the polarities of the opinions of each aspect
    targets: tuple[Target, ...] = ()  # the most judged first
    rating: float | None
    score: float | None  # for ranking seeds; None without reviews
    passages: tuple[Passage, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class ReviewTopic:
    """Words that reviews use together, and a sentence that shows them."""

    words: tuple[str, ...]
    sentence: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Namesake:
    """Another entity of the same name, whose pages were left out."""

    address: str | None
    phone: str | None
    urls: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Reason:
    """Why a page gave nothing, or with no URL, why the seed did."""

    url: str | None
    reason: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Profile(Finding):
    kind: ClassVar[str] = "profile"
    rank_columns: ClassVar[Mapping[str, str]] = {"reputation_rank": "reputation_score"}
    open_columns: ClassVar[tuple[str, str] | None] = ("reputation_score", "conflicts")

    given: dict[str, str]  # the seed's hypernym and hints; with no keyword, the page
    attributes: tuple[Fact, ...]
    reviews: Opinions
    topics: tuple[ReviewTopic, ...] = ()
    status: str  # found, empty or failed
    note: str | None
    reasons: tuple[Reason, ...] = ()  # of one that is empty or failed
    ambiguous: bool
    namesakes: tuple[Namesake, ...]
    sites: int
    score: float  # how sure it is that the pages are about the seed's entity

    def about(self) -> str:
        return self.given.get("source", "")

    def content(self) -> str:
        # A stand-in's own column repeats the one that it answers.
        answers = {fact.values[0].sources for fact in self.attributes if fact.requested and fact.values}
        facts = sorted(
            squash(fact.attribute + fact.values[0].value)
            for fact in self.attributes
            if fact.values and (fact.requested or fact.values[0].sources not in answers)
        )
        return "\n".join([*facts, str(sorted(self.reviews.polarities.items()))])

    row = staticmethod(sheet.row)
    evidence = staticmethod(sheet.evidence)

    @classmethod
    def further_sheets(cls, record: dict[str, Any]) -> dict[str, list[dict[str, Any]]]:
        return {"evidence": sheet.evidence(record), "opinion counts": sheet.opinion_counts(record)}
