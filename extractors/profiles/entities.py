"""Which of a seed's pages are about its entity, and which about another of the same name.

Pages are grouped by address, phone and 法人番号. The seed's hints choose a group; without them the
best-attested one is taken, and the profile says that it is ambiguous. A page that lists several places
stands for the first, so that a chain's list does not join its shops.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from saguru.extractors.attributes.labels import meaning
from saguru.extractors.base import Subject
from saguru.extractors.profiles.findings import Namesake, SourcePage
from saguru.extractors.profiles.labels import name_of
from saguru.extractors.profiles.ranking import as_another_place, weight_of
from saguru.extractors.text import squash
from saguru.extractors.values import find_phones
from saguru.extractors.values.addresses import BRANCH, Address, read_address, split_offices, towns_in

# Match scores: an order of trust, not probabilities.
BY_CORPORATE_NUMBER, BY_PHONE_OR_URL, BY_ADDRESS, BY_AREA = 1.0, 0.95, 0.9, 0.75
BY_BRANCH = 0.7
BY_NAME, PER_FURTHER_SITE, BEST_BY_NAME, UNCONFIRMED = 0.6, 0.1, 0.8, 0.4
# Mobile, IP and free numbers say nothing of where a shop is.
_PLACELESS = ("020", "050", "060", "070", "080", "090", "0120", "0570")
_HEAD_OFFICE = re.compile("本社|本部|head ?office|headquarters", re.IGNORECASE)


@dataclass(slots=True, eq=False)
class Cluster:
    """Pages that are about one entity, and the identifiers that they give."""

    pages: list[SourcePage] = field(default_factory=list)
    addresses: list[tuple[Address, str]] = field(default_factory=list)
    phones: list[str] = field(default_factory=list)
    numbers: set[str] = field(default_factory=set)
    own_sites: set[str] = field(default_factory=set)
    branches: list["Cluster"] = field(default_factory=list)  # the other places that its pages list
    is_head_office: bool = False

    def absorb(self, other: "Cluster") -> None:
        self.pages += other.pages
        self.addresses += other.addresses
        self.phones += other.phones
        self.numbers |= other.numbers
        self.own_sites |= other.own_sites
        self.branches += other.branches
        self.is_head_office |= other.is_head_office

    def lists(self, other: "Cluster") -> bool:
        return any(branch.shares_identifier(other) for branch in self.branches)

    def shares_identifier(self, other: "Cluster") -> bool:
        if self.numbers and other.numbers:
            return not self.numbers.isdisjoint(other.numbers)
        return self.shares_phone(other) or self.shares_address(other)

    def shares_phone(self, other: "Cluster") -> bool:
        # A chain's branches share its free number.
        shared = set(self.phones) & set(other.phones)
        return any(not phone.startswith(_PLACELESS) for phone in shared) or (bool(shared) and not self._is_far(other))

    def shares_address(self, other: "Cluster") -> bool:
        return any(a.numbers and b.numbers and a.is_same(b) for a, _ in self.addresses for b, _ in other.addresses)

    def is_near(self, other: "Cluster") -> bool:
        return any(a.is_near(b) for a, _ in self.addresses for b, _ in other.addresses)

    def _is_far(self, other: "Cluster") -> bool:
        return bool(self.addresses and other.addresses) and not self.is_near(other)

    def contradicts(self, other: "Cluster") -> bool:
        if self.shares_identifier(other):
            return False
        if (self.numbers and other.numbers) or self._is_far(other):
            return True
        # Another number in the same street is a conflict of values. With no address to say so, it is another shop.
        own, theirs = ([p for p in e.phones if not p.startswith(_PLACELESS)] for e in (self, other))
        return bool(own and theirs) and not self.is_near(other) and self.own_sites.isdisjoint(other.own_sites)

    @property
    def towns(self) -> set[str]:
        return {town for address, _ in self.addresses for town in towns_in(address.area)}


class Resolution(NamedTuple):
    pages: list[SourcePage]
    match: float
    ambiguous: bool = False
    namesakes: tuple[Namesake, ...] = ()
    note: str | None = None


def choose_entity(subject: Subject, pages: Sequence[SourcePage]) -> Resolution:
    entities = [_cluster_of(page) for page in pages]
    groups = _group([entity for entity in entities if _has_identifier(entity)])
    unidentified = [entity.pages[0] for entity in entities if not _has_identifier(entity)]
    hinted = _hinted(subject)
    matches = {group: _match(group, hinted) for group in groups}
    possible = [group for group in groups if matches[group] or not group.contradicts(hinted)]
    heads = [group for group in possible if group.is_head_office]
    possible = [
        group
        for group in possible
        if group in heads or not any(head.lists(group) and matches[head] >= matches[group] for head in heads)
    ]
    possible.sort(key=lambda group: (-matches[group], *_precedence(group, hinted), -weight_of(group.pages)))
    chosen = possible[0] if possible else Cluster()
    # One site is one entity, whatever offices or old addresses its pages show.
    offices = [group for group in groups if group is not chosen and not group.own_sites.isdisjoint(chosen.own_sites)]
    possible = [group for group in possible if group not in offices]
    rivals = [group for group in groups if group is not chosen and group not in offices]
    ambiguous = len(possible) > 1 and matches[possible[1]] == matches[chosen]
    asked_for = set(chosen.pages) if offices and _fit_to_hints(chosen, hinted) else set()
    chosen.absorb(hinted)
    kept = set(chosen.pages) | {page for page in unidentified if not rivals or _belongs(page, chosen, rivals)}
    elsewhere = {page for office in offices for page in office.pages if page.site in chosen.own_sites}
    kept_pages = _by_place([page for page in pages if page in kept or page in elsewhere], elsewhere, asked_for)
    confirmed = max([matches.get(chosen, 0), *(_page_match(page, hinted) for page in kept_pages)])
    match = confirmed or _match_by_name(kept_pages, has_hints=_has_identifier(hinted) or bool(subject.url))
    if ambiguous:
        match *= weight_of(chosen.pages) / sum(weight_of(group.pages) for group in possible)
    note = _note(ambiguous, len(rivals), len(pages) - len(kept_pages))
    return Resolution(kept_pages, round(match, 2), ambiguous, tuple(map(_namesake, rivals)), note)


def same_entities(pages: Sequence[SourcePage]) -> list[list[SourcePage]]:
    """Pages about things of one name, grouped by thing."""
    return [group.pages for group in _group([_cluster_of(page) for page in pages])]


def _precedence(group: Cluster, hinted: Cluster) -> tuple[float, ...]:
    """Among the places on the entity's own site: the hinted one, the head office, then the company page's."""
    own = [page for page in group.pages if page.identity.on_own_site]
    is_head = group.is_head_office or any(page.identity.section == "outline" for page in own)
    return (-1 - _fit_to_hints(group, hinted), -any(not page.is_minor for page in own), -is_head) if own else (0, 0, 0)


def _fit_to_hints(group: Cluster, hinted: Cluster) -> int:
    return 2 * group.shares_identifier(hinted) or group.is_near(hinted)


def _by_place(pages: list[SourcePage], elsewhere: set[SourcePage], asked_for: set[SourcePage]) -> list[SourcePage]:
    """Unless a hint asked for it, a branch is another. A top page that disagrees is only stale."""
    has_main = any(page.identity.on_own_site and not page.is_minor and page not in elsewhere for page in pages)
    placed = []
    for page in pages:
        is_branch = has_main and page.identity.on_own_site and page.identity.section == "branch"
        if page in elsewhere and page.identity.section == "top" and has_main and not asked_for:
            placed.append(replace(page, is_minor=True))
        elif page in elsewhere or (is_branch and page not in asked_for):
            placed.append(as_another_place(page))
        else:
            placed.append(page)
    return placed


def _cluster_of(page: SourcePage) -> Cluster:
    entity = Cluster([page], own_sites={page.site} if page.identity.on_own_site else set())
    for record in page.attributes:
        label, value = record["attribute"], record["value"]
        if meaning(label) == "address":
            entity.is_head_office |= bool(_HEAD_OFFICE.search(label + value))
            for place in _places(value):
                if place.addresses and entity.addresses and not place.is_near(entity):
                    entity.branches.append(place)
                else:
                    entity.absorb(place)
        elif BRANCH.search(label):
            entity.branches += _places(value)
        elif meaning(label) == "phone" or name_of(record) == "phone":
            entity.phones += find_phones(value)
        elif squash(label) == "法人番号":
            entity.numbers.add(squash(value))
    if entity.branches:  # Which of the further numbers is whose is not known.
        entity.branches.append(Cluster(phones=entity.phones[1:]))
        del entity.phones[1:]
    return entity


def _places(value: str) -> Iterator[Cluster]:
    for _, text in split_offices(value):
        address = read_address(text)
        yield Cluster(addresses=[(address, text)] if address.area else [], phones=find_phones(text))


def _hinted(subject: Subject) -> Cluster:
    # Excel drops the leading zero of a phone number that was typed without hyphens.
    phones = find_phones(subject.phone) or find_phones(f"0{subject.phone}")
    address = read_address(subject.address)
    return Cluster(
        addresses=[(address, subject.address)] if address.area else [],
        phones=phones,
        numbers={squash(subject.corporate_number)} - {""},
    )


def _has_identifier(entity: Cluster) -> bool:
    return bool(entity.addresses or entity.phones or entity.numbers)


def _group(entities: list[Cluster]) -> list[Cluster]:
    """First join what shares an identifier; then what does not disagree, if there is just one place for it."""
    groups: list[Cluster] = []
    for entity in entities:
        linked = [group for group in groups if group.shares_identifier(entity)]
        groups = [group for group in groups if group not in linked[1:]]
        home = linked[0] if linked else Cluster()
        for other in [*linked[1:], entity]:
            home.absorb(other)
        groups += [] if linked else [home]
    for group in sorted(groups, key=lambda group: len(group.addresses) + len(group.phones)):
        homes = [other for other in groups if other is not group and not other.contradicts(group)]
        if len(homes) == 1:
            homes[0].absorb(group)
            groups.remove(group)
    return groups


def _match(group: Cluster, hinted: Cluster) -> float:
    if group.numbers and hinted.numbers:
        return BY_CORPORATE_NUMBER * group.shares_identifier(hinted)
    signs = [
        (BY_CORPORATE_NUMBER, any(page.identity.has_corporate_number for page in group.pages)),
        (BY_PHONE_OR_URL, group.shares_phone(hinted) or any(page.identity.on_given_site for page in group.pages)),
        (BY_ADDRESS, group.shares_address(hinted)),
        (BY_AREA, group.is_near(hinted)),
        (BY_BRANCH, group.lists(hinted)),
    ]
    return next((score for score, holds in signs if holds), 0.0)


def _page_match(page: SourcePage, hinted: Cluster) -> float:
    if page.identity.has_corporate_number:
        return BY_CORPORATE_NUMBER
    return BY_PHONE_OR_URL * (page.identity.on_given_site or not set(hinted.phones).isdisjoint(page.identity.phones))


def _belongs(page: SourcePage, chosen: Cluster, rivals: list[Cluster]) -> bool:
    """Where there are namesakes, a page with no address of its own must show a clue to this entity alone."""
    identity = page.identity
    if identity.on_given_site or identity.has_corporate_number:
        return True
    others = Cluster()
    for rival in rivals:
        others.absorb(rival)
    own, theirs = ({*e.phones, *e.towns, *(known.site for known in e.pages)} for e in (chosen, others))
    clues = {*identity.phones, *identity.towns, page.site}
    return bool(clues & (own - theirs)) and not clues & (theirs - own)


def _match_by_name(pages: list[SourcePage], *, has_hints: bool) -> float:
    sites = len({page.site for page in pages})
    if not sites:
        return 0.0
    return UNCONFIRMED if has_hints else min(BY_NAME + PER_FURTHER_SITE * (sites - 1), BEST_BY_NAME)


def _note(ambiguous: bool, rivals: int, left_out: int) -> str | None:
    if ambiguous:
        return f"{rivals + 1} entities bear this name; give a phone, address, 法人番号 or URL to choose one"
    return (
        f"pages left out, as they may be about a branch or another entity of this name: {left_out}"
        if left_out
        else None
    )


def _namesake(entity: Cluster) -> Namesake:
    return Namesake(
        address=" ".join(entity.addresses[0][1].split()) if entity.addresses else None,
        phone=next(iter(entity.phones), None),
        urls=tuple(page.url for page in entity.pages),
    )
