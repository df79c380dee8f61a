"""One seed's way from its queries or source, through its pages and their links, to "seed complete"."""

import asyncio
import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from w3lib.url import canonicalize_url, safe_url_string, url_query_cleaner

from saguru.crawler.net.fetcher import Skipped
from saguru.crawler.net.sitemaps import sitemap_links
from saguru.crawler.search.backend import SearchFailed
from saguru.crawler.search.query import Query
from saguru.crawler.seed_spider import SeedSpider
from saguru.crawler.seeds.queue import is_url
from saguru.crawler.sources.collections import (
    TOO_LARGE,
    Collection,
    EarlierCrawls,
    Fetched,
    LeftOut,
    Unavailable,
    holds_many,
    open_collection,
    path_of,
)
from saguru.crawler.sources.frames import REMOVED, Framing
from saguru.crawler.visits.survey import NameSurvey, survey_for
from saguru.crawler.visits.walk import Walk
from saguru.extractors.document import Document
from saguru.extractors.links import Link
from saguru.extractors.names import Name
from saguru.extractors.page.about import lies_under
from saguru.pipelines.accounts import Account
from saguru.pipelines.items import Milestone, Page, Reading
from saguru.pipelines.seed import Seed
from saguru.pipelines.sites import TRACKING, is_of_site
from saguru.pipelines.store import Store

logger = logging.getLogger(__name__)

DEFAULT_RESULTS = 10
GUIDED_LINKS = 10  # at most, on a seed's own site
_INDEX_PAGE = re.compile(r"/(?:index\.html?)?(?=$|[?#])")


@dataclass(slots=True)
class _Allowance:
    """How many more links may be followed from one result, also through the pages that they lead to."""

    links: int


@dataclass(frozen=True, slots=True)
class Lead:
    url: str
    allowance: _Allowance
    collection: Collection | None = None
    typed: bool = False  # The user gave this URL.
    query: str | None = None
    rank: int | None = None
    referer: str = ""
    is_listed: bool = False  # one of a collection's documents, among which its frames are too
    changes: Mapping[str, Any] = field(default_factory=dict)  # to the fields of its Page


class Visit:
    def __init__(self, spider: SeedSpider, account: Account, extract: Sequence[str]) -> None:
        self._spider = spider
        self._account = account
        self._extract = extract
        self._ledger = spider.ledger
        self._seed = account.seed
        self._met: set[str] = set()
        self._page_numbers = count()
        self._has_hits = False

    async def run(self, seed: Seed) -> None:
        self._seed = seed
        if seed.source:
            await self._read_source(seed.source)
            return
        if not self._spider.searcher:
            await self._read_own_site()
            if not seed.url:
                self._ledger.note_nothing(self._account, "no url, and no search")
            return
        own_site = asyncio.ensure_future(self._read_own_site())
        try:
            for query in self._spider.queries(seed):
                await self.search(query, after=own_site)
            await own_site
            if not self._has_hits and not self._account.cut_short:
                self._ledger.note_nothing(self._account, "no search results")
        except Exception:
            await own_site  # Its page may be in a pipeline, which needs the account to stay open.
            raise
        finally:
            own_site.cancel()

    async def finish(self) -> None:
        await self._spider.submit(Milestone(self._account.number, last=True))
        self._ledger.close(self._account)

    async def search(self, query: Query, after: asyncio.Future[None] | None = None, follow: int | None = None) -> None:
        """Read a query's results, and those of ever looser queries for as long as they give nothing."""
        spider, searcher = self._spider, self._spider.searcher
        assert searcher
        follow = self._follow(spider.default_follow) if follow is None else follow
        wanted = spider.given.get("results", DEFAULT_RESULTS)
        for step in spider.narrowed(query, self._seed).relaxations():
            try:
                hits = await searcher.find(step, wanted)
            except SearchFailed as failure:
                self._ledger.cut_short(self._account, f"search failed: {failure}")
                return
            if after:  # The entity's own site comes first, whichever answers sooner.
                await after
            self._has_hits |= bool(hits)
            collection = searcher.backend.collection
            await self._read_all(
                Lead(hit.url, _Allowance(follow), collection, query=hit.query, rank=rank, is_listed=bool(collection))
                for rank, hit in enumerate(hits, 1)
            )
            enough = len(hits) >= (wanted if spider.fills_results else 1)
            if enough and (self._account.findings or self._account.worth_retrying):
                return

    def _follow(self, default: int) -> int:
        return int(self._spider.given.get("follow", default))

    async def _read_own_site(self) -> None:
        if url := self._seed.url:
            saved = self._spider.searcher.backend.collection if self._spider.searcher else None
            allowance = _Allowance(self._follow(self._spider.default_follow))
            await self._read_site(Lead(url, allowance, saved if saved and saved.has(url) else None, typed=True))
            self._ledger.count("own_sites", bool(self._account.findings))

    async def _read_site(self, home: Lead) -> None:
        """With a guide, a page at a time, since each may fill what the next was wanted for."""
        self._meet(home)
        (reading,) = await self._read_wave([home])
        if not reading or not home.allowance.links:
            return
        if not (guide := self._spider.guide(self._account.seed, reading.url)):
            await self._read_on([home], [reading])
            return
        home, referers = replace(home, url=reading.url, typed=False), dict[str, str]()
        may_have_sitemap = not home.collection
        for _ in range(self._follow(GUIDED_LINKS)):
            if reading and is_of_site(reading.url, home.url):
                links = self._links_of(home, reading)
                referers = dict.fromkeys((link.url for link in links), reading.url) | referers
                guide.note_records(reading.records)
                guide.note_links(links)
            if guide.is_lost and may_have_sitemap:
                may_have_sitemap = False
                guide.note_links(await sitemap_links(self._spider.fetcher, home.url, self._spider.language(self._seed)))
            if not (url := guide.next_url(lambda url: self._meet(replace(home, url=url)))):
                break
            (reading,) = await self._read_wave([replace(home, url=url, referer=referers.get(url, ""))])

    async def _read_source(self, source: str) -> None:
        follow = self._follow(0)
        if is_url(source):
            lead = Lead(source, _Allowance(follow), typed=True)
            await (self._read_site(lead) if lies_under(source, self._seed.url) else self._read_all([lead]))
            return
        path = path_of(source)
        try:
            if holds_many(path):
                await Walk(self._spider, self, self._account).run(self._seed, self._extract)
            elif reading := await self._spider.read_rows(self._account, path):
                self._account.readings.append(reading)
            else:
                await self._read_all([Lead(path.as_uri(), _Allowance(follow), open_collection(path))])
        except Unavailable as fault:
            self._ledger.note_failure(self._account, fault.reason, passing=False)

    async def read_step(self, urls: Iterable[str], collection: Collection) -> None:
        """Read some of a collection's documents, and send their records on."""
        await self._read_all(Lead(url, _Allowance(0), collection, is_listed=True) for url in urls)
        await self._spider.submit(Milestone(self._account.number, last=False))
        self._met.clear()  # A collection lists each document once.

    async def _read_all(self, leads: Iterable[Lead]) -> None:
        wave = [lead for lead in leads if self._meet(lead)]
        await self._read_on(wave, await self._read_wave(wave))

    async def _read_on(self, wave: list[Lead], readings: list[Reading | None]) -> None:
        """Links are chosen only when a whole wave is read, so the choice does not depend on which page was quickest."""
        while wave:
            pairs = zip(wave, readings, strict=True)
            wave = [further for lead, reading in pairs if reading for further in self._further(lead, reading)]
            readings = await self._read_wave(wave)

    async def _read_wave(self, wave: list[Lead]) -> list[Reading | None]:
        readings = await asyncio.gather(*map(self._read, wave))
        for lead, reading in zip(wave, readings, strict=True):
            if reading:
                self._account.readings += reading.documents
                self._meet(replace(lead, url=reading.url))
        return readings

    def _meet(self, lead: Lead) -> bool:
        """Whether its URL is new to this seed."""
        url = lead.url if lead.collection else _INDEX_PAGE.sub("", lead.url)
        try:
            known_as = canonicalize_url(url_query_cleaner(url, TRACKING, remove=True, unique=False))
        except ValueError:
            known_as = url
        if url.startswith("file:"):
            known_as += url.partition("#")[2]  # the name in a ZIP
        is_new = known_as not in self._met
        self._met.add(known_as)
        return is_new

    async def _read(self, lead: Lead) -> Reading | None:
        fetcher, language = self._spider.fetcher, self._spider.language(self._seed)
        try:
            async with (
                fetcher.from_collection(lead.url, lead.collection)
                if lead.collection
                else fetcher.from_web(lead.url, language=language, typed=lead.typed, referer=lead.referer)
            ) as fetched:
                return await self._submit(lead, fetched)
        except (Skipped, LeftOut) as skip:
            self._ledger.note_nothing(self._account, skip.reason, url=lead.url)
        except Unavailable as fault:
            is_unread = fault.reason == TOO_LARGE or lead.collection is not None
            logger.log(logging.WARNING if is_unread else logging.INFO, "Refused %s: %s", lead.url, fault.reason)
            if is_unread:
                self._ledger.note_unread(self._account, fault.reason, lead.url)
            else:
                self._ledger.note_failure(self._account, fault.reason, passing=fault.passing, url=lead.url)
            if fault.reason in REMOVED:
                self._account.known_pages.add(safe_url_string(lead.url))
            if fault.passing and (copy := self._last_copy(lead.url)):
                self._account.cut_short |= lead.typed
                return await self._submit(lead, copy)
        return None

    def _last_copy(self, url: str) -> Fetched | None:
        """A site that is down is not a change: where only changes are exported, its page counts as it last was."""
        store = self._spider.crawler.get_extension(Store)
        with suppress(Unavailable):
            if store and self._spider.settings.getbool("SAGURU_ONLY_NEW"):
                return EarlierCrawls(store).get(url)
        return None

    async def _download_frame(self, url: str, referer: str) -> Fetched:
        try:
            return await self._spider.fetcher.frame(url, referer, language=self._spider.language(self._seed))
        except Unavailable as fault:
            if fault.passing and (copy := self._last_copy(url)):
                return copy
            raise

    def _needs_its_page(self, frame: Document) -> bool:
        """Whether a frame would give nothing on its own, for lack of the name. Any other must not count twice."""
        needs_name = survey_for(self._seed, self._extract) is NameSurvey
        return needs_name and not Name(self._seed.keyword).found_in(frame.text)

    async def _submit(self, lead: Lead, fetched: Fetched) -> Reading | None:
        renderer = self._spider.renderer
        if lead.collection:
            return await self._submit_whole(lead, fetched)
        if not renderer.must_render(fetched):
            reading = await self._submit_whole(lead, fetched, may_be_rendered=renderer.renders_shells)
            if not (reading and reading.is_shell):
                return reading
            if not renderer.renders_shells:
                self._ledger.count("not_rendered", renderer.is_missing)
                return reading
        try:
            fetched, faults = await renderer.render(fetched, self._spider.language(self._seed))
            self._ledger.count("rendered")
        except Unavailable as fault:
            faults = [fault]
        for missed in faults:
            reason = f"rendering: {missed.reason}"
            self._ledger.note_failure(self._account, reason, passing=missed.passing, url=fetched.url)
        reading = await self._submit_whole(lead, fetched, is_partial=bool(faults))
        self._account.cut_short |= (
            lead.typed and any(one.passing for one in faults) and bool(reading and reading.is_shell)
        )
        return reading

    async def _submit_whole(
        self, lead: Lead, fetched: Fetched, *, may_be_rendered: bool = False, is_partial: bool = False
    ) -> Reading | None:
        framing = Framing(lead.collection or self._download_frame, self._needs_its_page if lead.is_listed else None)
        if not (lead.collection and "#" in lead.url):
            fetched = await framing.whole(fetched)
        for fault in framing.faults:
            self._ledger.note_failure(self._account, f"a frame: {fault.reason}", passing=fault.passing, url=fetched.url)
        page = Page(
            url=fetched.url,
            body=fetched.body,
            encoding=fetched.encoding,
            seed=self._seed,
            extract=self._extract,
            options=self._spider.options,
            query=lead.query,
            rank=lead.rank,
            fetched_at=fetched.fetched_at,
            wants_links=lead.allowance.links > 0 and not (lead.collection and "#" in lead.url),
            is_partial=is_partial or bool(framing.faults),
            may_be_rendered=may_be_rendered,
            ticket=(self._account.number, next(self._page_numbers)),
        )
        await self._spider.submit(replace(page, **lead.changes))
        return self._account.arrived.pop(page.ticket, None)

    def _further(self, lead: Lead, reading: Reading) -> Iterable[Lead]:
        links = self._links_of(lead, reading)
        if not (lead.allowance.links and links and (reading.mentions_keyword or lead.typed)):
            return
        for link in self._spider.links(self._seed, links):
            further = replace(lead, url=link.url, typed=False, referer=reading.url)
            if lead.allowance.links and self._meet(further):
                lead.allowance.links -= 1
                yield further

    @staticmethod
    def _links_of(lead: Lead, reading: Reading) -> list[Link]:
        """Those that stay on its site and in its collection. The reading need not hold them any longer."""
        links, reading.links = reading.links, []
        if lead.collection:
            links = [link for link in links if lead.collection.has(link.url)]
        return [link for link in links if reading.url.startswith("file:") or is_of_site(link.url, reading.url)]
