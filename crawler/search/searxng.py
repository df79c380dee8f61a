"""A SearXNG instance of the user's own."""

from typing import Any
from urllib.parse import unquote, urlsplit

from scrapy.crawler import Crawler
from w3lib.http import basic_auth_header

from saguru.crawler.search.backend import Results, SearchBackend, SearchBlocked, SearchStopped, json_of, texts_of
from saguru.crawler.search.query import Syntax
from saguru.pipelines.errors import CannotRun

# Any engine that works has results for it.
COMMON_WORD = "Japan"


class Searxng(SearchBackend):
    # The text reaches several engines as typed, so it keeps to what most of them take.
    syntax = Syntax(max_characters=400, max_words=32)
    delay = 3.0

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        parts = urlsplit(self.setting("SAGURU_SEARXNG_URL"))
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise CannotRun("search=searxng needs SAGURU_SEARXNG_URL, such as http://localhost:8888")
        # A password moves from the URL to a header, so that no log shows it.
        path = parts.path.rstrip("/").removesuffix("/search")
        self._url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}/search"
        credentials = basic_auth_header(unquote(parts.username or ""), unquote(parts.password or "")).decode()
        self._headers = {"Authorization": credentials} if parts.username else {}
        self._working: set[str] = set()

    async def search(self, text: str, *, language: str, page: int) -> Results:
        reply = await self._ask(text, language, page)
        urls = texts_of(reply["results"], "url")
        if not urls and page == 1 and await self._is_blocked(reply, language):
            raise SearchBlocked("SearXNG's engines did not answer it")
        return Results(urls, more=bool(urls))

    async def _is_blocked(self, reply: dict[str, Any], language: str) -> bool:
        """Some engine of an instance is nearly always down. It is a block only if all that give results are."""
        down = {str(entry[0]) for entry in reply.get("unresponsive_engines") or () if isinstance(entry, list) and entry}
        if down and not self._working:
            await self.take_turn()
            return not (await self._ask(COMMON_WORD, language, 1))["results"]
        return bool(down) and self._working <= down

    async def _ask(self, text: str, language: str, page: int) -> dict[str, Any]:
        parameters = {"q": text, "format": "json", "language": language, "pageno": page}
        response = await self.get(self._url, parameters, self._headers)
        if response.status == 403:
            raise SearchStopped("SearXNG refuses to answer in JSON. Add json to search.formats in its settings.yml.")
        if response.status in (401, 404, 301, 302, 307, 308):
            raise SearchStopped(f"SearXNG at {self._url} answers HTTP {response.status}. Check SAGURU_SEARXNG_URL.")
        if response.status == 429 and "Retry-After" not in response.headers:
            raise SearchBlocked("rate limited by SearXNG; add this machine to pass_ip in its limiter.toml")
        reply = json_of(response)
        self._working.update(texts_of(reply.get("results"), "engine"))
        return reply
