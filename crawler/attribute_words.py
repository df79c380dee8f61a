"""A hypernym's attribute words: the project's, those that ship, those in the store, or else learned once per run."""

import asyncio
import json
from collections.abc import Iterable
from contextlib import suppress

from saguru.crawler.search.backend import SearchStopped
from saguru.crawler.search.query import Query
from saguru.crawler.search_spider import SearchSpider
from saguru.crawler.visits.visit import Visit
from saguru.pipelines.accounts import Account
from saguru.pipelines.items import split_list
from saguru.pipelines.mergers import LEARNED_WORDS, WordMerger
from saguru.pipelines.seed import Seed
from saguru.pipelines.store import Store

# In passing, a run spends only this much on a new hypernym. The attribute_words spider sends every query.
LEARNING_QUERIES = 4


def title_queries(hypernym: str) -> list[Query]:
    """The paper's Figure 2: pages whose titles promise a catalogue of such things."""
    from saguru.extractors.attributes.words import title_phrases

    return [Query(in_title=title) for title in title_phrases(hypernym)]


class AttributeWords:
    def __init__(self, spider: SearchSpider) -> None:
        self._spider = spider
        self._store = spider.crawler.get_extension(Store)
        self._own = spider.settings.getdict("SAGURU_ATTRIBUTE_WORDS")
        self._learned: dict[str, asyncio.Task[tuple[str, ...]]] = {}

    async def of(self, seed: Seed) -> tuple[str, ...]:
        hypernym, known = seed.hypernym, self._known(seed.hypernym)
        if known or not hypernym or seed.source or not self._spider.searcher:  # Learning takes a search.
            return known
        if hypernym not in self._learned:
            self._learned[hypernym] = asyncio.create_task(self._learn(hypernym))
        return await self._learned[hypernym]

    def queries_to_learn(self, seeds: Iterable[Seed]) -> int:
        hypernyms = {seed.hypernym for seed in seeds if seed.hypernym and not (seed.attributes or seed.source)}
        return sum(len(self._queries(hypernym)) for hypernym in hypernyms if not self._known(hypernym))

    def _known(self, hypernym: str) -> tuple[str, ...]:
        from saguru.extractors.attributes.words import shipped_words

        return split_list(self._own.get(hypernym)) or shipped_words(hypernym) or self._stored(hypernym)

    def _queries(self, hypernym: str) -> list[Query]:
        """The broadest, which come last. An engine that soon blocks must have some left for the seed itself."""
        assert self._spider.searcher
        tolerated = self._spider.searcher.backend.tolerated_queries
        return title_queries(hypernym)[::-1][: min(LEARNING_QUERIES, tolerated // 2) if tolerated else LEARNING_QUERIES]

    def _stored(self, hypernym: str) -> tuple[str, ...]:
        row = (
            self._store and self._store.db.execute("SELECT words FROM words WHERE hypernym = ?", (hypernym,)).fetchone()
        )
        return tuple(json.loads(row[0])) if row else ()

    async def _learn(self, hypernym: str) -> tuple[str, ...]:
        account = self._spider.ledger.open(Account(Seed(hypernym=hypernym), WordMerger(self._store), kept=[]))
        visit = Visit(self._spider, account, ["word_candidates"])
        with suppress(SearchStopped):  # The seed's own search meets the stop too, after its own site is read.
            for query in self._queries(hypernym):
                if not account.cut_short:
                    await visit.search(query, follow=0)
        await visit.finish()
        return tuple(record["word"] for record in (account.kept or [])[:LEARNED_WORDS])
