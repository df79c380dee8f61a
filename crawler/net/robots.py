"""robots.txt as RFC 9309 has it.

Scrapy's own middleware lets through the requests that race the file's download, ignores
Crawl-delay, and takes a server error for permission.
"""

import asyncio
from typing import Self
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.robotstxt import RobotParser
from scrapy.utils.datatypes import LocalCache
from scrapy.utils.misc import build_from_crawler, load_object

from saguru.crawler.net.addresses import Forbidden
from saguru.crawler.net.pace import MAX_HOST_WAIT_SECONDS, HostPace, Postponed, host_key
from saguru.crawler.net.redirects import download, is_redirect_loop

MAX_RULES_BYTES = 500 * 1024  # the RFC's least
REMEMBERED_HOSTS = 5000
PRODUCT = "saguru"


def _rules_url(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}/robots.txt"


class Robots:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._parser = load_object(crawler.settings["ROBOTSTXT_PARSER"])
        # Rules for a project's own name hold too. Our user agent is not matched whole, as it mentions Scrapy.
        sent = crawler.settings["USER_AGENT"] or PRODUCT
        names = PRODUCT if sent.startswith(f"{PRODUCT}/") else f"{sent} {PRODUCT}"
        self._agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or names
        self._rules: LocalCache[str, asyncio.Task[RobotParser]] = LocalCache(REMEMBERED_HOSTS)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt"):
            return
        url = _rules_url(request.url)
        if url not in self._rules:
            self._rules[url] = asyncio.create_task(self._download(url, request))
            self._rules[url].add_done_callback(lambda task: self._forget_failure(url, task))
        rules = await asyncio.shield(self._rules[url])
        if not rules.allowed(request.url, self._agent):
            raise Forbidden("forbidden by robots.txt")
        request.meta["saguru_crawl_delay"] = rules.crawl_delay(self._agent) or 0

    def sitemaps_of(self, url: str) -> list[str]:
        """Those that the robots.txt of a page already fetched names, if the parser tells."""
        task = self._rules.get(_rules_url(url))
        parser = getattr(task.result(), "rp", None) if task and task.done() and not task.exception() else None
        return list(getattr(parser, "sitemaps", None) or ())

    def _forget_failure(self, url: str, task: asyncio.Task[RobotParser]) -> None:
        if task.cancelled() or task.exception():
            self._rules.pop(url, None)

    async def _download(self, url: str, cause: Request) -> RobotParser:
        meta = {"dont_obey_robotstxt": True, "dont_cache": True, "saguru_typed": cause.meta.get("saguru_typed")}
        meta |= {
            name: cause.meta[name] for name in ("proxy",) if name in cause.meta and "_scheme_proxy" not in cause.meta
        }
        try:
            response = await download(self._crawler, Request(url, meta=meta, callback=NO_CALLBACK))
        except (Forbidden, Postponed):
            raise
        except Exception as error:  # It has had its retries; the page must not multiply them.
            if not is_redirect_loop(error):
                raise Postponed("robots.txt could not be read") from error
            response = Response(url, status=404)  # The RFC takes endless redirects for no file.
        if response.status >= 500 or response.status == 429:
            raise Postponed(f"robots.txt could not be read (HTTP {response.status})")
        body = response.body[:MAX_RULES_BYTES] if response.status == 200 else b""
        rules: RobotParser = build_from_crawler(self._parser, self._crawler, body)
        pace = self._crawler.get_downloader_middleware(HostPace)
        # With a longer delay than we wait for, counting this request would leave no run even one page.
        if pace and 0 < (delay := rules.crawl_delay(self._agent) or 0) <= MAX_HOST_WAIT_SECONDS:
            await pace.turns.pause(host_key(url), delay)
        return rules
