"""A seed's entities across its pages, and from one run to the next."""

from collections import Counter
from dataclasses import fields, replace
from typing import Any

from w3lib.url import url_query_cleaner

from saguru.extractors.lists import merging
from saguru.extractors.lists.findings import Entity, Field
from saguru.pipelines.accounts import Account, Merger
from saguru.pipelines.items import Reading
from saguru.pipelines.records import Record, plain
from saguru.pipelines.seed import Seed, digest
from saguru.pipelines.sites import TRACKING


def fields_of(values: list[dict[str, Any]]) -> tuple[Field, ...]:
    return tuple(replace(Field(**one), conflicts=tuple(one["conflicts"])) for one in values)


def entity_of(record: Record) -> Entity:
    entity = Entity(**{field.name: record[field.name] for field in fields(Entity)})
    return replace(entity, attributes=fields_of(record["attributes"]), sources=tuple(record["sources"]))


class ListMerger(Merger):
    """A source's entities go out page by page. A search's wait, as a later site may list the same ones.

    No key depends on a page, since a new entry pushes others on to the next.
    """

    def __init__(self, seed: Seed) -> None:
        super().__init__()
        self._seed = seed
        self._held: list[Record] = []
        self._given: set[int] = set()
        self._uses: Counter[int] = Counter()

    def is_new(self, reading: Reading) -> bool:
        return True

    def add(self, records: list[Record]) -> list[Record]:
        entities = [record for record in records if record["kind"] == Entity.kind]
        if not self._seed.source:
            self._held += entities
            return []
        fresh, linked = [], []
        for record in entities:
            entity = entity_of(record)
            link = url_query_cleaner(entity.link or "", TRACKING, remove=True, keep_fragments=True)
            whole = _number(entity.about(), link, entity.content(), entity.text or "")
            # An entry that is pinned to every page is one. Within a page, a series may share its link.
            if whole not in self._given and _number(entity.about(), link) not in self._given:
                self._given.add(whole)
                linked += [_number(entity.about(), link)] * bool(link)
                fresh.append(self._keyed(record, entity, link))
        self._given.update(linked)
        return fresh

    def finish(self, account: Account) -> list[Record]:
        listed = [merging.Listed(entity_of(record), record["url"], record["site"]) for record in self._held]
        merged = merging.merge(listed, self._seed.attributes)
        namesakes = Counter(entity.about() for _, entity in merged)
        return [
            self._keyed(
                self._held[place] | plain(entity), entity, _mark(entity) if namesakes[entity.about()] > 1 else ""
            )
            for place, entity in merged
        ]

    def _keyed(self, record: Record, entity: Entity, mark: str) -> Record:
        self._uses[number := _number(entity.about(), mark)] += 1
        key = digest(entity.kind, self._seed.id, entity.about(), mark, str(self._uses[number]))
        return record | {"key": key, "id": digest(key, entity.content())}


def _mark(entity: Entity) -> str:
    return next(filter(None, (merging.value_of(entity.attributes, name) for name in ("date", "address", "phone"))), "")


def _number(*parts: str) -> int:
    """Smaller to keep than the texts."""
    return int(digest(*parts), 16)
