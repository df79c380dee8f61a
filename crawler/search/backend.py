"""The interface of a search back end, ours or a user's."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, ClassVar
from urllib.parse import urlencode

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from saguru.crawler.net.addresses import origin_of
from saguru.crawler.net.fetcher import explain
from saguru.crawler.net.pace import retry_after
from saguru.crawler.own_settings import setting_or_environment
from saguru.crawler.search.query import Query, Syntax
from saguru.crawler.sources.collections import Collection

MAX_REPLY_BYTES = 8 * 2**20
MALFORMED = "the reply was malformed"


@dataclass(frozen=True, slots=True)
class Results:
    """One page of results. No URLs means that the engine answered, and has none."""

    urls: list[str]
    more: bool = False


class SearchFailed(Exception):
    """This attempt failed; another may work."""


class SearchBlocked(SearchFailed):
    """The engine wants fewer requests. The run waits and slows down."""

    def __init__(self, reason: str, wait: float | None = None) -> None:
        super().__init__(reason)
        self.wait = wait


class SearchStopped(Exception):
    """No further query can work. The message names the remedy."""


class SearchBackend:
    """Subclass it and write ``search``. Pacing, retries, paging, repeats and the budget are handled for you."""

    syntax: ClassVar[Syntax] = Syntax(max_characters=400)
    delay: float = 1.0  # seconds between requests, unless SAGURU_SEARCH_DELAY is set
    max_pages: ClassVar[int] = 10
    free_queries: ClassVar[int | None] = None  # Past these the service bills, so a run needs max_queries to send more.
    tolerated_queries: ClassVar[int | None] = None  # Past these it is known to block a client.
    collection: Collection | None = None  # where the results are read from, if not from the web
    take_turn: Callable[[], Awaitable[None]]  # to await before a second request in one ``search``

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    def render(self, query: Query) -> list[str]:
        """The texts to send. The results of each are used in turn, until there are enough."""
        return self.syntax.render(query)

    async def search(self, text: str, *, language: str, page: int) -> Results:
        """Answer one text. Pages count from 1. Raise one of the three exceptions above on failure."""
        raise NotImplementedError

    def setting(self, name: str) -> str:
        """A Scrapy setting, or else the environment variable of that name."""
        return setting_or_environment(self.crawler.settings, name)

    async def get(self, url: str, parameters: dict[str, Any], headers: dict[str, str] | None = None) -> Response:
        """Call an API. No redirect is followed and nothing is cached, so a key in the headers goes nowhere else."""
        meta = {
            **dict.fromkeys(("dont_redirect", "dont_retry", "dont_cache", "dont_obey_robotstxt"), True),
            "allow_offsite": True,
            "autothrottle_dont_adjust_delay": True,
            "saguru_search": True,
            "saguru_typed": origin_of(url),
            "download_slot": "search",
            "download_maxsize": MAX_REPLY_BYTES,
        }
        headers = {"Accept": "application/json", **(headers or {})}
        request = Request(f"{url}?{urlencode(parameters)}", NO_CALLBACK, headers=headers, meta=meta)
        try:
            return await self.crawler.engine.download_async(request)
        except Exception as error:
            raise SearchFailed(explain(error).reason) from None


def json_of(response: Response) -> dict[str, Any]:
    """The object in a successful reply."""
    if response.status == 429 or (response.status == 503 and retry_after(response)):
        raise SearchBlocked("rate limited", retry_after(response))
    if response.status != 200:
        raise SearchFailed(f"HTTP {response.status}")
    try:
        reply = json.loads(response.body)
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        raise SearchFailed(MALFORMED)
    return reply


def dig(reply: Any, *names: str) -> Any:
    """A nested member, or None."""
    for name in names:
        reply = reply.get(name) if isinstance(reply, dict) else None
    return reply


def texts_of(entries: Any, name: str) -> list[str]:
    """One text member of each object in a list."""
    if not isinstance(entries, list):
        raise SearchFailed(MALFORMED)
    return [text for entry in entries if isinstance(text := dig(entry, name), str)]
