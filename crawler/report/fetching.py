"""One document, fetched as a crawl would fetch it."""

import asyncio
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from scrapy.crawler import CrawlerProcessBase

from saguru.crawler.base_spider import BaseSpider
from saguru.crawler.collections import Fetched, Folder, Unavailable, is_warc, path_of
from saguru.crawler.frames import Framing
from saguru.crawler.net.fetcher import Fetcher
from saguru.crawler.seeds.queue import is_url
from saguru.extractors.base import Rejected
from saguru.pipelines.archives import members_of
from saguru.pipelines.errors import CannotRun


class _OnePage(BaseSpider):
    """A spider only so as to get the crawls' robots.txt, pace and address guard."""

    name = "explain"
    custom_settings: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        "EXTENSIONS": {"saguru.crawler.progress.Progress": None, "saguru.crawler.summary.Summary": None},
        "FEEDS": {},
    }

    def __init__(self, url: str, language: str) -> None:
        super().__init__()
        self._url, self._language = url, language
        self.outcome: Fetched | Unavailable = Unavailable("interrupted")

    async def _work(self) -> None:
        fetcher = Fetcher(self.crawler)
        try:
            async with fetcher.from_web(self._url, language=self._language, typed=True) as fetched:
                self.outcome = await Framing(partial(fetcher.frame, language=self._language)).whole(fetched)
        except Unavailable as fault:
            self.outcome = fault


def fetch(source: str, language: str, process: CrawlerProcessBase) -> Fetched:
    try:
        return _unpacked(_download(source, language, process) if is_url(source) else _read(source), source)
    except (Unavailable, Rejected) as fault:
        raise CannotRun(f"Cannot get {source}: {fault}") from None


def _unpacked(fetched: Fetched, source: str) -> Fetched:
    """Of a ZIP, its only document, or the one that is named as in a record's ``url``."""
    members = members_of(fetched.body, fetched.url)
    if len(members) > 1:
        first = members[0].url
        members = [member for member in members if member.url.partition("#")[2] == source.partition("#")[2]]
        if not members:
            raise Unavailable(f"it holds several documents; name one, as in {first}")
    return replace(fetched, url=members[0].url, body=members[0].read())


def _read(source: str) -> Fetched:
    path = path_of(source)
    if path.is_dir() or is_warc(path):
        raise Unavailable("it holds many documents; name one file or URL")
    folder = Folder(path.parent)
    return asyncio.run(Framing(folder).whole(folder.get(path.as_uri())))


def _download(url: str, language: str, process: CrawlerProcessBase) -> Fetched:
    crawler = process.create_crawler(_OnePage)
    crawling = process.crawl(crawler, url=url, language=language)
    process.start()
    if isinstance(crawling, asyncio.Future) and crawling.done() and not crawling.cancelled():
        crawling.result()
    outcome = crawler.spider.outcome if isinstance(crawler.spider, _OnePage) else Unavailable("could not start")
    if isinstance(outcome, Unavailable):
        raise outcome
    return outcome
