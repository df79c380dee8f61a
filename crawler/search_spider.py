"""The spider behind every keyword job: seeds in, pages out."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Sequence
from contextlib import aclosing
from datetime import timedelta
from functools import cached_property
from typing import Any, ClassVar, Self

from scrapy.crawler import Crawler

from saguru.crawler.arguments import Argument, one_of, whole_number
from saguru.crawler.net.fetcher import Fetcher
from saguru.crawler.search.backend import SearchStopped
from saguru.crawler.search.budget import budget_of, requests_for
from saguru.crawler.search.query import Query, site_name
from saguru.crawler.search.searcher import Searcher, load_backend
from saguru.crawler.seed_spider import SeedSpider
from saguru.crawler.seeds.queue import SeedQueue
from saguru.crawler.sources.rendering import RENDER, Renderer
from saguru.crawler.status.terminal import counted, say
from saguru.crawler.visits.visit import Visit
from saguru.pipelines.accounts import Account, Merger
from saguru.pipelines.closing import stop_crawl
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.extract import ExtractPipeline
from saguru.pipelines.items import split_list
from saguru.pipelines.ledger import Ledger
from saguru.pipelines.scrapy_internals import is_closing
from saguru.pipelines.seed import Seed
from saguru.pipelines.seen import SeenPipeline

logger = logging.getLogger(__name__)

# Most open seeds only wait for a host, at little cost. The documents in flight have their own bound.
OPEN_SEEDS = 256
NO_SEARCH = "none"
_ENTITY_ARGUMENTS = ("attributes", "phone", "address", "corporate_number", "url")


def _sites(text: str) -> tuple[str, ...]:
    sites = tuple(map(site_name, split_list(text.replace(" ", ","))))
    if not all(site and all(c.isalnum() or c in ".-_/:~%@" for c in site) for site in sites):
        raise ValueError("expected domains, such as example.com,example.jp")
    return sites


class SearchSpider(SeedSpider):
    """Subclass it, name the extractors, and override ``queries`` or ``links``."""

    extract: ClassVar[Sequence[str]] = ()  # none means those that are relevant to each page
    arguments: ClassVar[dict[str, Argument]] = {
        "keyword": Argument("the name to find out about"),
        "hypernym": Argument("what kind of thing it is, such as 喫茶店"),
        "attributes": Argument("attribute words, separated by commas"),
        "phone": Argument("its phone number, to tell it from others of the name"),
        "address": Argument("its address, likewise"),
        "corporate_number": Argument("its 法人番号, likewise"),
        "url": Argument("its own site, read beside the search results"),
        "seeds": Argument("a file of many seeds: CSV, TSV, XLSX, JSON Lines, or one keyword a line"),
        "source": Argument("skip the search and read this URL, file, folder or WARC"),
        "search": Argument("web (the default), searxng, brave, wikipedia, local, none, or a class's import path"),
        "results": Argument("search results to read per query (10)", whole_number(1)),
        "follow": Argument("promising same-site links to read per page (0 for a source)", whole_number(0)),
        "sites": Argument("only results from these domains", _sites),
        "exclude_sites": Argument("no results from these domains", _sites),
        "language": Argument("ja or en, where the seed does not show it", one_of("ja", "en")),
        "render": RENDER,
        "max_queries": Argument("stop after this many search requests (1000 for brave)", whole_number(0)),
    }

    @staticmethod
    def arguments_for_pages() -> dict[str, Argument]:
        """Those that make sense where the keyword is a topic and not one entity."""
        return {name: argument for name, argument in SearchSpider.arguments.items() if name not in _ENTITY_ARGUMENTS}

    def lack(self, seed: Seed) -> str | None:
        """What a seed is missing, if anything."""
        return None if seed.keyword or seed.source else "keyword or source is needed"

    def merger(self, seed: Seed) -> Merger:
        return Merger()

    def visit(self, account: Account) -> Visit:
        return Visit(self, account, self.extract)

    async def prepare(self, seed: Seed) -> Seed:
        """The seed as queries and extractors should see it."""
        return seed

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider.seeds = SeedQueue(spider.given, spider.lack)
        return spider

    @cached_property
    def options(self) -> dict[str, str]:
        """The arguments that a subclass adds go to its extractors."""
        return {name: str(value) for name, value in self.given.items() if name not in SearchSpider.arguments}

    async def _work(self) -> None:
        self.ledger = Ledger.of(self.crawler)
        self.fetcher = Fetcher(self.crawler)
        self.renderer = Renderer(self.crawler, self.fetcher, self.given.get("render"))
        self.ledger.count("seeds/total", self.seeds.count)
        self.ledger.count("seeds/bad_rows", self.seeds.bad_rows)
        self._stopped: str | None = None
        try:
            extraction = self.crawler.get_item_pipeline(ExtractPipeline)
            assert extraction
            extraction.catalogue.check(self.extract, self.options)
            self._open_search()
        except CannotRun as error:
            self._stopped = str(error)
        else:
            async with aclosing(self.renderer):
                await self._visit_all()
        if self._stopped:
            stop_crawl(self.crawler, self._stopped)

    def _unfinished(self) -> Iterable[Seed]:
        seen = self.crawler.get_item_pipeline(SeenPipeline)
        return (seed for seed in self.seeds if not (seen and seen.is_finished(seed.id)))

    def expected_queries(self, seeds: Iterable[Seed], render: Callable[[Query], list[str]]) -> int:
        """If none has to be relaxed or paged."""
        queries = (self.narrowed(query, seed) for seed in seeds if not seed.source for query in self.queries(seed))
        return sum(requests_for(query, render(query)) if query.sites or query.file_types else 1 for query in queries)

    def _preparing_queries(self, seeds: Iterable[Seed]) -> int:
        """Those that ``prepare`` will send."""
        return 0

    def _open_search(self) -> None:
        seeds, searching = 0, False
        for seed in self._unfinished():
            seeds += 1
            searching = searching or (not seed.source and any(self.queries(seed)))
        self.ledger.count("seeds/resumed", self.seeds.count - seeds)
        if not searching:
            return
        name, given = self.given.get("search", "web"), self.given.get("max_queries")
        if name.lower() == NO_SEARCH:
            if not any(seed.url or seed.source for seed in self.seeds):
                raise CannotRun("search=none reads only each seed's url or source, and no seed has one.")
            return
        backend = load_backend(name, self.crawler)
        self.searcher = Searcher(self.crawler, backend, given)
        if backend.collection:
            return
        queries = self.expected_queries(self._unfinished(), backend.render)
        queries += self._preparing_queries(self._unfinished()) * max(len(self.given.get("sites", ())), 1)
        self.searcher.budget = budget_of(given, queries, backend.free_queries, name)
        least = timedelta(seconds=round(queries * self.searcher.delay))
        expected = f"Expecting {counted(queries, 'query', 'queries')} to {name}, at least {least}"
        say(self.crawler, f"{expected}; more for a seed whose query must be relaxed or paged.")
        if backend.tolerated_queries and queries > backend.tolerated_queries:
            warning = f"search={name} is often blocked after about {backend.tolerated_queries} queries"
            say(self.crawler, f"{warning}. For this many, use search=searxng or search=brave.")

    async def _visit_all(self) -> None:
        room = asyncio.Semaphore(OPEN_SEEDS)
        async with asyncio.TaskGroup() as visits:
            for seed in self._unfinished():
                await room.acquire()
                if is_closing(self.crawler):
                    break
                visits.create_task(self._visit(seed)).add_done_callback(lambda _: room.release())
                if self.searcher and not seed.source:
                    # No seed is opened while others queue for the search, so the open ones finish first.
                    await asyncio.sleep(0)
                    async with self.searcher.lock:
                        pass

    async def _visit(self, seed: Seed) -> None:
        account = self.ledger.open(Account(seed, self.merger(seed)))
        visit = self.visit(account)
        try:
            if self._stopped and not (seed.source or seed.url):
                raise SearchStopped(self._stopped)
            await visit.run(await self.prepare(seed))
        except SearchStopped as stop:
            self._stopped = self._stopped or str(stop)
            self.ledger.cut_short(account, "not searched")
        except Exception as error:
            logger.exception("The seed %s failed", seed.label)
            self.ledger.cut_short(account, f"internal error ({error!r})")
        await visit.finish()
