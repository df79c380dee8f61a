"""How far a page speaks for its site, so that more pages do not make a cell worse."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from saguru.extractors.attributes.labels import meaning
from saguru.extractors.base import Subject
from saguru.extractors.profiles.embedded import Record, separated
from saguru.extractors.profiles.findings import SourcePage
from saguru.extractors.profiles.labels import OF_A_JOB, name_of
from saguru.extractors.text import has_japanese
from saguru.models.wordlists import pattern

# Enough for the company page's table to beat the top page's, but not for its footer to.
OUTLINE_BONUS = 0.25
_MINOR_SECTIONS = ("jobs", "news", "branch")
_OF_OPENING = ("hours", "reception hours", "closed")
_OF_A_PLACE = (*_OF_OPENING, "address", "postal code", "phone", "fax", "access", "nearest station", "parking", "seats")
_OF_THE_BUSINESS = re.compile("営業|定休|休業|休診|診療|受付|事業|開|business|open|closed|office", re.IGNORECASE)


def is_labelled(record: Record) -> bool:
    return bool(record.get("labelled", True))  # A user's own extractor need not say.


def weight_of(pages: Iterable[SourcePage]) -> float:
    """Each site counts once, however many pages it has. The entity's own outweighs any number of others."""
    pages = list(pages)
    return len({page.site for page in pages}) + 100 * any(page.identity.on_own_site for page in pages)


def confidence_of(record: Record, page: SourcePage) -> float:
    is_outline = page.identity.on_own_site and page.identity.section == "outline"
    return float(record["score"] + OUTLINE_BONUS * is_outline)


def weigh_pages(subject: Subject, pages: Sequence[SourcePage]) -> list[SourcePage]:
    """Marks the own site's minor pages, and relabels what is said of a job or of a part of the entity.

    What a site labels on one page overrules what it leaves unlabelled on others: a footer may show a branch.
    """
    tops = [page.identity for page in pages if page.identity.on_own_site and page.identity.section == "top"]
    asks_in_japanese = has_japanese(subject.keyword + "".join(subject.attributes))
    is_japanese = asks_in_japanese or not tops or any(top.is_japanese for top in tops)
    pages = [replace(page, attributes=list(_relabelled(page)), is_minor=_is_minor(page, is_japanese)) for page in pages]
    labelled: defaultdict[tuple[str, bool], set[str]] = defaultdict(set)
    for page in pages:
        labelled[_publisher(page), page.is_minor] |= set(map(name_of, filter(is_labelled, separated(page.attributes))))
    return [_without(page, labelled[_publisher(page), page.is_minor], unless_labelled=True) for page in pages]


def main_pages_first(pages: Sequence[SourcePage]) -> list[SourcePage]:
    """A minor page only fills what the site's main pages leave blank, and a notice's hours are for its occasion."""
    main = [page for page in pages if page.identity.on_own_site and not page.is_minor]
    stated = {name_of(record) for page in main for record in separated(page.attributes)}
    passing = {*stated, *_OF_OPENING} if main else stated
    return [
        _without(page, passing if page.identity.section == "news" else stated) if page.is_minor else page
        for page in pages
    ]


def as_another_place(page: SourcePage) -> SourcePage:
    """The own site's page of another office still tells of the organisation, but not of this place."""
    kept = [
        record | {"attribute": "他の拠点"} if meaning(record["attribute"]) == "address" else record
        for record in separated(page.attributes)
        if meaning(record["attribute"]) not in _OF_A_PLACE or meaning(record["attribute"]) == "address"
    ]
    return replace(page, attributes=kept, is_minor=True)


def _publisher(page: SourcePage) -> str:
    return "" if page.identity.on_own_site else page.site


def _is_minor(page: SourcePage, site_is_japanese: bool) -> bool:
    identity = page.identity
    return identity.on_own_site and (identity.section in _MINOR_SECTIONS or identity.is_japanese != site_is_japanese)


def _without(page: SourcePage, names: set[str], *, unless_labelled: bool = False) -> SourcePage:
    records = page.attributes if unless_labelled else separated(page.attributes)
    kept = [one for one in records if name_of(one) not in names or (unless_labelled and is_labelled(one))]
    return replace(page, attributes=kept)


def _relabelled(page: SourcePage) -> Iterator[Record]:
    """A job's 休日 is not the firm's 定休日, nor its 業務内容 the firm's business, nor a bath's hours the inn's."""
    for record in page.attributes:
        label, first = record["attribute"], record["value"].partition("\n")[0]
        part = next((part for line, part in page.identity.facilities if first in line), None)
        if meaning(label) in (*_OF_OPENING, "business") and _is_of_a_job(record, page):
            label += OF_A_JOB
        elif part and meaning(label) in _OF_OPENING:
            label = f"{part}の{label}" if has_japanese(part) else f"{part.capitalize()} {label}"
        yield record | {"attribute": label}


def _is_of_a_job(record: Record, page: SourcePage) -> bool:
    if is_labelled(record) and _OF_THE_BUSINESS.search(record["attribute"]):
        return False
    if page.identity.section == "jobs":
        return True
    others = [other for other in page.attributes if other is not record]
    shared = [_shared_steps(record["xpath"], other["xpath"]) for other in others]
    nearest = max(shared, default=0)
    neighbours = (other["attribute"] for other, depth in zip(others, shared, strict=True) if depth == nearest)
    return any(map(pattern("profiles/job_labels").search, neighbours))


def _shared_steps(xpath: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, xpath.split("/"), other.split("/"))))
