"""What a seed's visit asks of its spider."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from saguru.crawler.base_spider import BaseSpider
from saguru.crawler.net.fetcher import Fetcher
from saguru.crawler.search.query import Query, language_of, present
from saguru.crawler.search.searcher import Searcher
from saguru.crawler.seeds.queue import SeedQueue
from saguru.crawler.sources.rendering import Renderer
from saguru.extractors.links import Link, named
from saguru.pipelines.accounts import Account
from saguru.pipelines.items import Reading
from saguru.pipelines.ledger import Ledger
from saguru.pipelines.seed import Seed

if TYPE_CHECKING:
    from saguru.extractors.profiles.guide import Guide


class SeedSpider(BaseSpider):
    default_follow: ClassVar[int] = 2
    fills_results: ClassVar[bool] = False  # whether a query with too few results is relaxed even if they gave records
    seeds: SeedQueue
    searcher: Searcher | None = None
    ledger: Ledger
    fetcher: Fetcher
    renderer: Renderer

    @cached_property
    def options(self) -> dict[str, str]:
        """For the extractors."""
        return {}

    def queries(self, seed: Seed) -> Iterable[Query]:
        """The searches for a seed. Each is relaxed step by step while it finds nothing."""
        yield Query(phrases=(seed.keyword,), all_of=present(seed.hypernym), any_of=seed.attributes)

    def links(self, seed: Seed, links: list[Link]) -> Iterable[Link]:
        """Which of a page's same-site links are worth reading, best first."""
        return named(links, seed.keyword)

    def guide(self, seed: Seed, home: str) -> "Guide | None":
        """What leads through the seed's own site, in place of ``links``."""
        return None

    async def read_rows(self, account: Account, path: Path) -> Reading | None:
        """The records of a source whose rows need no extracting. None for a document."""
        return None

    def language(self, seed: Seed) -> str:
        return str(self.given.get("language") or language_of(seed))

    def narrowed(self, query: Query, seed: Seed) -> Query:
        return replace(
            query,
            language=query.language or self.language(seed),
            sites=query.sites or self.given.get("sites", ()),
            exclude_sites=query.exclude_sites + self.given.get("exclude_sites", ()),
        )
