"""Single documents, fetched as a crawl would fetch them."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing, suppress
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from scrapy.crawler import AsyncCrawlerProcess, CrawlerProcessBase
from scrapy.utils.project import get_project_settings

from saguru.crawler.base_spider import BaseSpider
from saguru.crawler.net.fetcher import Fetcher
from saguru.crawler.seeds.queue import is_url
from saguru.crawler.sources.collections import Fetched, Folder, Unavailable, is_warc, path_of
from saguru.crawler.sources.frames import Framing
from saguru.crawler.sources.rendering import Renderer
from saguru.extractors.base import Rejected
from saguru.extractors.document import Document
from saguru.extractors.obstacles import is_shell
from saguru.pipelines.archives import members_of
from saguru.pipelines.errors import CannotRun


class _Pages(BaseSpider):
    """A spider only so as to get the crawls' robots.txt, pace and address guard."""

    name = "explain"
    custom_settings: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        "EXTENSIONS": {"saguru.crawler.status.progress.Progress": None, "saguru.crawler.status.summary.Summary": None},
        "FEEDS": {},
    }

    def __init__(self, outcomes: dict[str, Fetched | Unavailable], language: str, render: str | None) -> None:
        super().__init__()
        self._outcomes, self._language, self._render = outcomes, language, render

    async def _work(self) -> None:
        fetcher = Fetcher(self.crawler)
        async with aclosing(Renderer(self.crawler, fetcher, self._render)) as renderer:
            for url in self._outcomes:
                try:
                    async with fetcher.from_web(url, language=self._language, typed=True) as fetched:
                        if renderer.must_render(fetched) or (renderer.renders_shells and _is_shell(fetched)):
                            fetched, _ = await renderer.render(fetched, self._language)
                        framing = Framing(partial(fetcher.frame, language=self._language))
                        self._outcomes[url] = await framing.whole(fetched)
                except Unavailable as fault:
                    self._outcomes[url] = fault


def _is_shell(fetched: Fetched) -> bool:
    document = Document(fetched.body, fetched.url, fetched.encoding)
    with suppress(Rejected):
        return document.format == "text" and is_shell(document)
    return False


def fetch(source: str, language: str, process: CrawlerProcessBase, render: str | None) -> Fetched:
    pages, problems = fetch_all([source], language, process, render)
    if problems:
        raise CannotRun(problems[0])
    return pages[source]


def fetch_all(
    sources: Sequence[str], language: str = "ja", process: CrawlerProcessBase | None = None, render: str | None = None
) -> tuple[dict[str, Fetched], list[str]]:
    """The documents by their sources, and a line for each that could not be had. A process can do this once."""
    urls = list(filter(is_url, sources))
    downloads = _download(urls, process, language=language, render=render) if urls else {}
    pages, problems = {}, []
    for source in dict.fromkeys(sources):
        try:
            outcome = downloads[source] if source in downloads else _read(source)
            if isinstance(outcome, Unavailable):
                raise outcome
            pages[source] = _unpacked(outcome, source)
        except (Unavailable, Rejected) as fault:
            problems.append(f"Cannot get {source}: {fault}")
    return pages, problems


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


def _download(urls: list[str], process: CrawlerProcessBase | None, **how: Any) -> dict[str, Fetched | Unavailable]:
    process = process or AsyncCrawlerProcess(get_project_settings())
    outcomes: dict[str, Fetched | Unavailable] = dict.fromkeys(urls, Unavailable("interrupted"))
    crawling = process.crawl(_Pages, outcomes=outcomes, **how)
    process.start()
    if isinstance(crawling, asyncio.Future) and crawling.done() and not crawling.cancelled():
        crawling.result()
    return outcomes
