"""Scrapy's HTTP cache, kept in the store: an unchanged page costs a conditional request and no body."""

import time
import zlib
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpcache import HttpCacheMiddleware
from scrapy.exceptions import NotConfigured
from scrapy.extensions.httpcache import DummyPolicy, RFC2616Policy
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes
from scrapy.settings import BaseSettings
from w3lib.http import headers_dict_to_raw, headers_raw_to_dict

from saguru.crawler.net.completeness import is_cut, lacks_its_end
from saguru.crawler.net.fetcher import is_temporary
from saguru.pipelines.store import Store

_KEPT_HEADERS = (b"Content-Type", b"ETag", b"Last-Modified")


class PageCache(HttpCacheMiddleware):
    """Runs on the engine's side of decompression, so that the store holds what ``search=local`` can read."""

    def __init__(self, crawler: Crawler, store: Store) -> None:
        self.crawler = crawler
        self.stats = crawler.stats
        self.policy = _AlwaysAsk(crawler.settings)
        self.storage = _StoredPages(store)
        self.ignore_missing = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (store := crawler.get_extension(Store)):
            raise NotConfigured
        return cls(crawler, store)

    def process_request(self, request: Request) -> Request | Response | None:  # type: ignore[override]
        if self.crawler.settings.getbool("HTTPCACHE_ENABLED"):  # Scrapy's cache would take our old copy for its own.
            return None
        # A redirect inherits what was meant for the URL before it.
        request.meta.pop("cached_response", None)
        request.headers.pop("If-None-Match", None)
        request.headers.pop("If-Modified-Since", None)
        return super().process_request(request)

    def process_exception(self, request: Request, exception: Exception) -> None:  # type: ignore[override]
        """A site that is down is reported as down."""


class WholeAnswersOnly(DummyPolicy):
    """For ``HTTPCACHE_ENABLED``. Scrapy's policy keeps a failure too, and answers every retry and later run with it."""

    def __init__(self, settings: BaseSettings) -> None:
        super().__init__(settings)
        self._limit = settings.getint("DOWNLOAD_MAXSIZE")

    def should_cache_response(self, response: Response, request: Request) -> bool:
        is_failure = is_temporary(response.status) or is_cut(response, self._limit) or lacks_its_end(response)
        return not is_failure and super().should_cache_response(response, request)


class _AlwaysAsk(RFC2616Policy):
    """A scheduled crawl looks for changes, so no copy counts as fresh."""

    def should_cache_response(self, response: Response, request: Request) -> bool:
        return response.status == 200 and "download_stopped" not in response.flags

    def is_cached_response_fresh(self, cachedresponse: Response, request: Request) -> bool:
        self._set_conditional_validators(request, cachedresponse)
        return False

    def is_cached_response_valid(self, cachedresponse: Response, response: Response, request: Request) -> bool:
        return response.status == 304


class _StoredPages:
    def __init__(self, store: Store) -> None:
        self._db = store.db

    def retrieve_response(self, spider: Spider, request: Request) -> Any:
        row = self._db.execute("SELECT headers, body FROM pages WHERE url = ?", (request.url,)).fetchone()
        if row is None or not row[1]:
            return None
        headers, body = Headers(headers_raw_to_dict(row[0])), zlib.decompress(row[1])
        return responsetypes.from_args(headers=headers, url=request.url, body=body)(request.url, 200, headers, body)

    def store_response(self, spider: Spider, request: Request, response: Response) -> None:
        kept = {name: response.headers.getlist(name) for name in _KEPT_HEADERS if name in response.headers}
        row = (request.url, headers_dict_to_raw(kept), zlib.compress(response.body, 1), time.time())
        self._db.execute("REPLACE INTO pages VALUES (?, ?, ?, ?)", row)
        for asked in request.meta.get("redirect_urls", [])[:1]:  # A row with no body says where a URL last led.
            if asked != request.url:
                self._db.execute("REPLACE INTO pages VALUES (?, ?, x'', ?)", (asked, request.url.encode(), time.time()))
