"""One entity from what several pages say, by the rules that a profile is made by."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from saguru.extractors.attributes.labels import meaning
from saguru.extractors.base import Subject
from saguru.extractors.lists.findings import Entity, Field
from saguru.extractors.names import Name, bare
from saguru.extractors.profiles.entities import same_entities
from saguru.extractors.profiles.facts import merge_facts
from saguru.extractors.profiles.findings import Identity, SourcePage
from saguru.extractors.text import squash
from saguru.extractors.values import find_phones
from saguru.extractors.values.addresses import address_parts, towns_in

_AREAS = tuple("都道府県市区町村")


class Listed(NamedTuple):
    """An entity as one site lists it."""

    entity: Entity
    url: str
    site: str


def _page(fields: Iterable[Field], url: str = "", site: str = "") -> SourcePage:
    place = {"url": url, "site": site, "xpath": "", "fetched_at": "", "score": 1.0}
    records = [
        {"attribute": one.attribute, "value": value, "normalized": typed, "labelled": one.labelled, **place}
        for one in fields
        for value, typed in [(one.value, one.normalized), *((other, None) for other in one.conflicts)]
        if value
    ]
    return SourcePage(url=url, site=site, identity=Identity(), attributes=records, reviews=[])


def _merged(pages: Sequence[SourcePage], name: str, asked: tuple[str, ...]) -> tuple[Field, ...]:
    unlabelled = {one["value"] for page in pages for one in page.attributes if not one["labelled"]}
    fields = []
    for fact in merge_facts(pages, Subject(keyword=name, attributes=asked)):
        if not fact.values:
            fields.append(Field(attribute=fact.attribute, value=None, labelled=False))
            continue
        best, *others = fact.values
        field = Field(attribute=fact.attribute, value=best.value, normalized=best.normalized)
        conflicts = tuple(one.value for one in others)
        fields.append(replace(field, labelled=best.value not in unlabelled, conflicts=conflicts))
    return tuple(fields)


def lined_up(name: str, asked: tuple[str, ...], *pages: Iterable[Field]) -> tuple[Field, ...]:
    """The asked attributes under the user's words, and then the others, paraphrases under one heading."""
    return _merged(list(map(_page, pages)), name, asked)


def value_of(fields: Iterable[Field], attribute: str) -> str:
    return next((one.value for one in fields if one.value and meaning(one.attribute) == attribute), "")


def is_elsewhere(keyword: str, fields: Iterable[Field]) -> bool:
    """Whether the keyword names a prefecture or a town, and the address is in another.

    >>> fields = [Field(attribute="住所", value="神戸市中央区1-2")]
    >>> [is_elsewhere(place, fields) for place in ("兵庫県", "大阪府", "姫路市", "有馬温泉")]
    [False, True, True, False]
    """
    address = value_of(fields, "address")
    areas = [word for word in keyword.split() if word.endswith(_AREAS) and not Name(word).found_in(address)]
    if not (address and areas):
        return False
    _, prefecture, town = address_parts(address)
    for area in areas:
        _, asked_prefecture, asked_town = address_parts(area)
        if asked_prefecture and prefecture and asked_prefecture != prefecture:
            return True
        own = town or "".join(towns_in(address)[:1])
        asked = asked_town or "".join(towns_in(area)[-1:])
        # An address on a town's own site may start with a ward or a neighbourhood.
        is_comparable = asked and own and (own[-1] == asked[-1] or prefecture or "市" in own)
        if is_comparable and asked not in own and own not in asked:
            return True
    return False


def merge(listed: Sequence[Listed], asked: tuple[str, ...]) -> list[tuple[int, Entity]]:
    """Each entity once, with the place of its first entry. Those of one name are one, unless their facts differ."""
    namesakes, by_phone = defaultdict(list), dict[str, str]()
    pages = [_page(one.entity.attributes, one.url, one.site) for one in listed]
    for page, (entity, _, _) in zip(pages, listed, strict=True):
        name = squash(bare(entity.name))
        for phone in find_phones(value_of(entity.attributes, "phone"))[:1]:
            known = by_phone.setdefault(phone, name)
            name = known if known in name or name in known else name  # 旅館 青葉荘 is 青葉荘.
        date = next((one.normalized for one in entity.attributes if meaning(one.attribute) == "date"), None)
        namesakes[name, date and date["value"]].append(page)
    places = {page: place for place, page in enumerate(pages)}
    merged = []
    for group in (group for same in namesakes.values() for group in same_entities(same)):
        group.sort(key=places.__getitem__)
        entries = [listed[places[page]] for page in group]
        first, entities = entries[0], [one.entity for one in entries]
        sources = dict.fromkeys(url for one in entries for url in (one.url, *one.entity.sources) if url != first.url)
        entity = replace(
            first.entity,
            link=next((one.link for one in entities if one.link), None),
            attributes=_merged(group, first.entity.name, asked),
            sources=tuple(sources),
        )
        merged.append((places[group[0]], entity))
    return sorted(merged, key=lambda pair: pair[0])
