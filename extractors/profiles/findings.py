"""A profile, its parts, and how it is laid out as a spreadsheet's row."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from saguru.extractors.base import Finding
from saguru.extractors.text import squash


@dataclass(frozen=True, slots=True, kw_only=True)
class Identity(Finding):
    """What on a page shows whose it is."""

    kind: ClassVar[str] = "identity"

    phones: tuple[str, ...] = ()
    towns: tuple[str, ...] = ()
    has_corporate_number: bool = False  # the seed's
    on_given_site: bool = False  # under the seed's URL
    on_own_site: bool = False  # or on a site that bears the entity's name

    def about(self) -> str:
        return ""

    def content(self) -> str:
        return ""


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class SourcePage:
    """One page's attribute and review records."""

    url: str
    site: str
    identity: Identity
    attributes: list[dict[str, Any]]
    reviews: list[dict[str, Any]]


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
class Opinions:
    count: int
    polarities: dict[str, int]
    aspects: dict[str, dict[str, int]]  # the polarities of the reviews that speak of each aspect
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
class Profile(Finding):
    kind: ClassVar[str] = "profile"
    rank_columns: ClassVar[Mapping[str, str]] = {"reputation_rank": "reputation_score"}
    open_columns: ClassVar[tuple[str, str] | None] = ("reputation_score", "conflicts")

    given: dict[str, str]  # the seed's hypernym and hints
    attributes: tuple[Fact, ...]
    reviews: Opinions
    topics: tuple[ReviewTopic, ...] = ()
    status: str  # found, empty or failed
    note: str | None
    ambiguous: bool
    namesakes: tuple[Namesake, ...]
    sites: int
    score: float  # how sure it is that the pages are about the seed's entity

    def about(self) -> str:
        return ""

    def content(self) -> str:
        facts = sorted(squash(fact.attribute + fact.values[0].value) for fact in self.attributes if fact.values)
        return "\n".join([*facts, str(sorted(self.reviews.polarities.items()))])

    @staticmethod
    def row(record: dict[str, Any]) -> dict[str, Any]:
        names = list(record)
        start, end = names.index("given"), names.index("score") + 1
        before = {name: record[name] for name in names[:start]}
        before |= {name if name == "hypernym" else f"given_{name}": value for name, value in record["given"].items()}
        standing, remarks = _standing(record), _remarks(record)
        after = {name: record[name] for name in names[end:]}
        taken = {*before, *standing, *remarks, *after}
        requested, others = (_fact_cells(record, taken, requested=wanted) for wanted in (True, False))
        return before | requested | standing | others | remarks | after

    @staticmethod
    def evidence(record: dict[str, Any]) -> list[dict[str, Any]]:
        seed = {"seed_number": record["seed_number"], "keyword": record["keyword"]}
        rows = [
            seed
            | {"attribute": fact["attribute"], "value": source["value"], "verdict": "conflict" if place else "chosen"}
            | {"sites": value["sites"], "label": source["attribute"], **_place(source)}
            for fact in record["attributes"]
            for place, value in enumerate(fact["values"])
            for source in value["sources"]
        ]
        return rows + [
            seed | {"attribute": "review", "value": passage["text"], "verdict": passage["polarity"], **_place(passage)}
            for passage in record["reviews"]["passages"]
        ]


def _place(source: dict[str, Any]) -> dict[str, Any]:
    return {name: source[name] for name in ("site", "url", "xpath", "fetched_at") if name in source}


def _fact_cells(record: dict[str, Any], taken: set[str], *, requested: bool) -> dict[str, Any]:
    cells = {}
    for fact in record["attributes"]:
        if fact["requested"] == requested:
            name = f"{fact['attribute']} (found)" if fact["attribute"] in taken else fact["attribute"]
            cells[name] = fact["values"][0]["value"] if fact["values"] else None
    return cells


def _standing(record: dict[str, Any]) -> dict[str, Any]:
    reviews = record["reviews"]
    return {
        "status": "ambiguous" if record["ambiguous"] else record["status"],
        "match": record["score"],
        "sites": record["sites"],
        "reviews": reviews["count"],
        "positive": reviews["polarities"].get("positive", 0),
        "negative": reviews["polarities"].get("negative", 0),
        "rating": reviews["rating"],
        "reputation_rank": None,
        "reputation_score": reviews["score"],
    }


def _remarks(record: dict[str, Any]) -> dict[str, Any]:
    reviews = record["reviews"]
    texts = {passage["polarity"]: passage["text"] for passage in reversed(reviews["passages"])}
    return {
        "conflicts": [
            f"{fact['attribute']}: " + " ≠ ".join(" ".join(value["value"].split()) for value in fact["values"])
            for fact in record["attributes"]
            if len(fact["values"]) > 1
        ],
        "aspects": ", ".join(
            f"{aspect} +{counts.get('positive', 0)}/-{counts.get('negative', 0)}"
            for aspect, counts in reviews["aspects"].items()
        ),
        "topics": [", ".join(topic["words"]) for topic in record["topics"]],
        "praise": texts.get("positive"),
        "criticism": texts.get("negative") or texts.get("mixed"),
        "namesakes": [" ".join(filter(None, (n["address"], n["phone"], *n["urls"][:1]))) for n in record["namesakes"]],
        "note": record["note"],
    }
