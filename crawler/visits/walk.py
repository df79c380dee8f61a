"""A seed's way through a source of many documents: a folder, a ZIP or a WARC."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Protocol
from urllib.parse import urldefrag
from weakref import WeakKeyDictionary

from saguru.crawler.seed_spider import SeedSpider
from saguru.crawler.sources.collections import Collection, Folder, open_collection, path_of
from saguru.crawler.visits.survey import Survey, survey_for
from saguru.pipelines.accounts import Account
from saguru.pipelines.archives import OWN_OUTPUT
from saguru.pipelines.items import Milestone
from saguru.pipelines.seed import Seed

# A folder's records go out after this many documents.
FOLDER_STEP = 64
# From this many seeds with one source, one reading for them all saves time.
SEEDS_FOR_SURVEY = 3
WALKS_AT_ONCE = 2


@dataclass(slots=True)
class _Source:
    collection: Collection
    seeds_left: int
    # Its seeds take turns, or none would finish until all did.
    turns: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(WALKS_AT_ONCE))
    survey: asyncio.Task[tuple[Survey, Account]] | None = None


_open_sources: "WeakKeyDictionary[SeedSpider, dict[str, _Source]]" = WeakKeyDictionary()


class Reader(Protocol):
    """What a walk needs of a visit."""

    async def read_step(self, urls: Iterable[str], collection: Collection) -> None: ...
    async def finish(self) -> None: ...


class Walk:
    def __init__(self, spider: SeedSpider, visit: Reader, account: Account) -> None:
        self._spider = spider
        self._visit = visit
        self._account = account
        self._ledger = spider.ledger

    async def run(self, seed: Seed, extract: Sequence[str]) -> None:
        sources = _open_sources.setdefault(self._spider, {})
        if seed.source not in sources:
            sources[seed.source] = _Source(self._open(seed.source), self._spider.seeds.sharing(seed.source))
        source = sources[seed.source]
        is_ours = self._spider.settings.getdict("SAGURU_EXTRACTORS").keys().isdisjoint(extract)
        kind = survey_for(seed, extract) if is_ours else None
        if kind and not source.survey and source.seeds_left >= SEEDS_FOR_SURVEY:
            source.survey = asyncio.create_task(self._survey(kind(), seed.source, source.collection))
        try:
            if kind and source.survey:
                await self._read_surveyed(seed, *await source.survey, source)
            else:
                async with source.turns:  # A Folder keeps the state of one walk, so each seed has its own.
                    is_folder = isinstance(source.collection, Folder)
                    await self._read_everything(self._open(seed.source) if is_folder else source.collection)
        finally:
            source.seeds_left -= 1
            if source.seeds_left <= 0:
                sources.pop(seed.source, None)

    def _open(self, source: str) -> Collection:
        return open_collection(path_of(source), self._spider.is_own_feed)

    async def _read_everything(self, collection: Collection) -> None:
        listed = await self._read((url for url, _ in collection.stamps()), collection)
        if isinstance(collection, Folder) and collection.outputs:
            self._ledger.note_nothing(self._account, OWN_OUTPUT, collection.outputs)
        if not listed:  # as when a share is not mounted, or last night's download failed
            self._ledger.note_failure(self._account, f"no document in {collection.name}", passing=False)

    async def _read(self, urls: Iterable[str], collection: Collection) -> int:
        rest, listed = iter(urls), 0
        while step := list(islice(rest, FOLDER_STEP)):
            listed += len(step)
            await self._visit.read_step(step, collection)
        return listed

    async def _survey(self, survey: Survey, source: str, collection: Collection) -> tuple[Survey, Account]:
        account = self._ledger.open(Account(Seed(source=source), survey, kept=[]))
        new_visit: Callable[..., Reader] = type(self._visit)
        visit = new_visit(self._spider, account, [survey.extractor])
        await Walk(self._spider, visit, account)._read_everything(collection)
        await visit.finish()
        account.known_pages -= set(survey.urls)  # This leaves the "not found" pages.
        return survey, account

    async def _read_surveyed(self, seed: Seed, survey: Survey, surveyed: Account, source: _Source) -> None:
        urls, account = survey.pages_for(seed), self._account
        # A ZIP that a WARC has captured is read whole.
        listed = dict.fromkeys(url if url.startswith("file:") else urldefrag(url).url for url in urls)
        await self._read(listed, source.collection)
        readings = survey.readings_for(seed, self._spider.settings.getdict("SAGURU_OPTIONS") | self._spider.options)
        async with source.turns:
            while step := list(islice(readings, FOLDER_STEP)):
                account.readings += step
                account.findings += sum(len(reading.records) for reading in step)
                account.reasons.update(reason for reading in step for reason in reading.reasons)
                await self._spider.submit(Milestone(account.number, last=False))
        account.failures += surveyed.failures
        account.has_unread |= surveyed.has_unread
        account.known_pages |= surveyed.known_pages
        account.pages += surveyed.pages - len(urls)
        if not (urls or account.findings or account.reasons) and surveyed.pages:
            self._ledger.note_nothing(account, survey.nothing)
