"""Sends a run's queries to its back end: paced, retried, paged, within the budget, and never twice."""

import asyncio
import json
import logging
import sqlite3
from typing import NamedTuple
from urllib.parse import urlsplit

from scrapy.crawler import Crawler
from scrapy.utils.misc import load_object

from saguru.crawler.net.pace import HostPace, Turns
from saguru.crawler.search.backend import Results, SearchBackend, SearchBlocked, SearchFailed, SearchStopped
from saguru.crawler.search.budget import BUDGET_SPENT, query_sent
from saguru.crawler.search.query import Query
from saguru.pipelines.closing import check_open
from saguru.pipelines.errors import CannotRun, unknown
from saguru.pipelines.ledger import Ledger

logger = logging.getLogger(__name__)

BACKENDS = {
    "web": "saguru.crawler.search.web.Web",
    "searxng": "saguru.crawler.search.searxng.Searxng",
    "brave": "saguru.crawler.search.brave.Brave",
    "wikipedia": "saguru.crawler.search.wikipedia.Wikipedia",
    "local": "saguru.crawler.search.local.Local",
}
ATTEMPTS = 3
# Pauses are multiples of the delay, doubled with each failure in a row.
BLOCK_PAUSE_FACTOR = 5
MAX_PAUSE_SECONDS = 900
MAX_RETRY_AFTER_SECONDS = 3600
MAX_SLOWDOWN = 8
# An engine that has worked gets over an hour to come back; one that never has is probably set up wrongly.
FAILURES_TO_STOP = 15
FAILURES_TO_STOP_AT_FIRST = 2 * ATTEMPTS


class Hit(NamedTuple):
    url: str
    query: str


def load_backend(name: str, crawler: Crawler) -> SearchBackend:
    backends = BACKENDS | crawler.settings.getdict("SAGURU_SEARCH_BACKENDS")
    if name not in backends and "." not in name:
        raise unknown("search back end", name, backends)
    try:
        backend = load_object(backends.get(name, name))
    except (ImportError, NameError) as error:
        raise CannotRun(f"Cannot load the search back end {name!r}: {error}") from error
    if not (isinstance(backend, type) and issubclass(backend, SearchBackend)):
        raise CannotRun(f"The search back end {name!r} must be a subclass of saguru.SearchBackend.")
    return backend(crawler)


class Searcher:
    def __init__(self, crawler: Crawler, backend: SearchBackend, budget: int | None) -> None:
        self.backend = backend
        backend.take_turn = self._take_turn
        self.lock = asyncio.Lock()  # One query at a time, first come, first served.
        self._crawler = crawler
        self._ledger = Ledger.of(crawler)
        self.budget = budget
        self.delay = 0.0 if backend.collection else crawler.settings.getfloat("SAGURU_SEARCH_DELAY", backend.delay)
        self._slowdown = 1.0
        self._failures = 0
        self._has_worked = False
        self._stopped: str | None = None
        self._key = f"search:{type(backend).__qualname__}"
        pace = crawler.get_downloader_middleware(HostPace)
        self._turns = pace.turns if pace and not backend.collection else Turns()
        self._answers = sqlite3.connect("")
        self._answers.execute("CREATE TABLE answers (request TEXT PRIMARY KEY, results TEXT)")

    async def find(self, query: Query, count: int) -> list[Hit]:
        """Up to ``count`` hits. Raises only if it has none to give."""
        async with self.lock:
            texts = [text for text in self.backend.render(query) if text]
            # Each of several sites or file types gets its share; alternatives sent apart only fill what is left.
            share = -(-count // max(len(query.sites), len(query.file_types), 1)) if len(texts) > 1 else count
            hits: dict[str, Hit] = {}
            try:
                for text in texts:
                    await self._gather(text, query, hits, min(len(hits) + share, count))
            except (SearchFailed, SearchStopped) as failure:
                if isinstance(failure, SearchStopped):
                    self._stopped = str(failure)
                if not hits:
                    raise
            return list(hits.values())

    async def _gather(self, text: str, query: Query, hits: dict[str, Hit], count: int) -> None:
        seen: set[str] = set()
        for page in range(1, self.backend.max_pages + 1):
            if len(hits) >= count:
                return
            results = await self._answer(text, query.language, page)
            for url in results.urls:
                if len(hits) < count and (self.backend.collection or (_is_url(url) and query.admits(url))):
                    hits.setdefault(url, Hit(url, text))
            if not results.more or (results.urls and seen.issuperset(results.urls)):  # Some repeat their last page.
                return
            seen.update(results.urls)

    async def _answer(self, text: str, language: str, page: int) -> Results:
        request = json.dumps([text, language, page])
        if row := self._answers.execute("SELECT results FROM answers WHERE request = ?", (request,)).fetchone():
            return Results(*json.loads(row[0]))
        results = await self._send(text, language, page)
        self._answers.execute("INSERT INTO answers VALUES (?, ?)", (request, json.dumps([results.urls, results.more])))
        return results

    async def _send(self, text: str, language: str, page: int) -> Results:
        for attempt in range(1, ATTEMPTS + 1):
            await self._take_turn()
            try:
                results = await self.backend.search(text, language=language, page=page)
            except SearchFailed as failure:
                await self._back_off(failure)
                if attempt == ATTEMPTS:
                    raise
            else:
                self._failures, self._has_worked = 0, True
                self._slowdown = max(self._slowdown * 0.98, 1)
                return results
        raise AssertionError("unreachable")

    async def _take_turn(self) -> None:
        if self._stopped:
            raise SearchStopped(self._stopped)
        if self.budget is not None and self._ledger.total("queries") >= self.budget:
            raise SearchStopped(f"{BUDGET_SPENT} {self.budget:,} queries is spent. Raise max_queries.")
        await self._turns.wait(self._key, self.delay * self._slowdown)
        check_open(self._crawler)
        self._ledger.count("queries")
        self._crawler.signals.send_catch_log(query_sent)

    async def _back_off(self, failure: SearchFailed) -> None:
        self._failures += 1
        if self._failures >= (FAILURES_TO_STOP if self._has_worked else FAILURES_TO_STOP_AT_FIRST):
            raise SearchStopped(f"The search failed {self._failures} times in a row: {failure}. Try again later.")
        pause = min(self.delay * 2**self._failures, MAX_PAUSE_SECONDS)
        if isinstance(failure, SearchBlocked):
            if failure.wait and failure.wait > MAX_RETRY_AFTER_SECONDS:
                raise SearchStopped(
                    f"The search engine asks for a wait of {failure.wait / 3600:.1f} h. Try again then."
                )
            self._slowdown = min(self._slowdown * 2, MAX_SLOWDOWN)
            pause = failure.wait or min(pause * BLOCK_PAUSE_FACTOR, MAX_PAUSE_SECONDS)
        logger.log(logging.WARNING if pause >= 10 else logging.INFO, "Search: %s. Waiting %.0f s.", failure, pause)
        await self._turns.pause(self._key, pause)


def _is_url(url: str) -> bool:
    try:
        return bool(urlsplit(url).scheme)
    except ValueError:
        return False
