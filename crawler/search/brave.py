"""The Brave Search API."""

import contextlib
import json
from typing import Any, ClassVar

from scrapy.crawler import Crawler
from scrapy.http import Response

from saguru.crawler.net.pace import retry_after
from saguru.crawler.search.backend import (
    MALFORMED,
    Results,
    SearchBackend,
    SearchBlocked,
    SearchFailed,
    SearchStopped,
    dig,
    json_of,
    texts_of,
)
from saguru.crawler.search.query import Syntax
from saguru.crawler.status.terminal import printable
from saguru.pipelines.errors import CannotRun

FREE_QUERIES = 1000  # about what a month's credit buys
LONGEST_DETAIL = 300
_LOCALES = {"ja": {"search_lang": "jp", "country": "JP"}, "en": {"search_lang": "en", "country": "US"}}


class Brave(SearchBackend):
    url: ClassVar[str] = "https://api.search.brave.com/res/v1/web/search"
    syntax = Syntax(max_characters=400, max_words=50)
    free_queries = FREE_QUERIES

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._key = self.setting("SAGURU_BRAVE_API_KEY")
        if not self._key or not (self._key.isascii() and self._key.isprintable()):
            raise CannotRun("search=brave needs an API key: set SAGURU_BRAVE_API_KEY in the environment.")

    async def search(self, text: str, *, language: str, page: int) -> Results:
        parameters = {"q": text, "count": 20, "offset": page - 1, "spellcheck": "false", "text_decorations": "false"}
        response = await self.get(self.url, parameters | _LOCALES[language], {"X-Subscription-Token": self._key})
        if response.status != 200:
            _raise_refusal(response, self._key)
        reply = json_of(response)
        if "query" not in reply and "web" not in reply:
            raise SearchFailed(MALFORMED)
        urls = texts_of(dig(reply, "web", "results") or [], "url")
        return Results(urls, more=bool(dig(reply, "query", "more_results_available")))


def _raise_refusal(response: Response, key: str) -> None:
    error = None
    with contextlib.suppress(ValueError, RecursionError):
        error = dig(json.loads(response.body), "error")
    code, details = dig(error, "code"), printable(_details(error).replace(key, "…"))[:LONGEST_DETAIL]
    said = f" ({details})" if details else ""
    if code == "QUOTA_LIMITED" or response.status == 402:
        raise SearchStopped(f"The Brave API quota is spent{said}. Raise the plan's limit, or wait for the next month.")
    if code == "SUBSCRIPTION_TOKEN_INVALID" or response.status in (401, 403):
        raise SearchStopped(f"Brave refuses the API key{said}. Check SAGURU_BRAVE_API_KEY.")
    if response.status == 429:
        # The header is a pair: seconds until the second's limit resets, then the month's.
        reset = (response.headers.get("X-RateLimit-Reset") or b"").partition(b",")[0].strip()
        raise SearchBlocked(f"rate limited{said}", retry_after(response) or (float(reset) if reset.isdigit() else None))
    if said and not retry_after(response):
        raise SearchFailed(f"HTTP {response.status}{said}")


def _details(error: Any) -> str:
    """Its code, its sentence, and what is wrong with each parameter."""
    faults = dig(error, "meta", "errors")
    parts = [dig(error, "code"), dig(error, "detail")]
    for fault in faults if isinstance(faults, list) else ():
        place = dig(fault, "loc")
        parts += [place[-1] if isinstance(place, list) and place else None, dig(fault, "msg")]
    return ": ".join(" ".join(part.split()).rstrip(".") for part in parts if isinstance(part, str))
