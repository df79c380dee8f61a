"""Page → Reading: tidy the page and run its extractors."""

import logging
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.utils.asyncio import is_asyncio_available

from saguru.extractors.base import Refused, Rejected
from saguru.extractors.document import Document
from saguru.pipelines import alarm
from saguru.pipelines.archives import Member, members_of
from saguru.pipelines.catalogue import Catalogue
from saguru.pipelines.items import Page, Reading
from saguru.pipelines.ledger import Ledger
from saguru.pipelines.reading import read
from saguru.pipelines.records import PackedRecords
from saguru.pipelines.workers import WorkerLost, Workers, worker_count

logger = logging.getLogger(__name__)

# Starting a worker costs about as much as reading this many ordinary pages.
PAGES_BEFORE_WORKERS = 50
# A larger page would hold up the downloads, and only a worker can be stopped inside the parser.
LARGE_PAGE_BYTES = 256 * 1024
PAGE_TIMEOUT = 20
WORKBOOK_TIME_FACTOR = 15
TOO_SLOW = "took too long to read"


class ExtractPipeline:
    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self.catalogue = Catalogue(settings)
        self.catalogue.check((), {})
        self._ledger = Ledger.of(crawler)
        self._seconds = settings.getfloat("SAGURU_PAGE_TIMEOUT")
        self._automatic = settings.get("SAGURU_WORKERS") is None
        self._count = worker_count(settings)
        self._workers = Workers(self._count) if self._count and is_asyncio_available() else None
        self._pages = 0

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: Any) -> Any:
        if not isinstance(item, Page):
            return item
        reading = await self._read_members(item.with_defaults(self.catalogue.options))
        for document in () if reading.is_shell and item.may_be_rendered else reading.documents:
            if document.problem:
                logger.warning("Refused %s: %s", document.url, document.problem)
            self._ledger.note_reading(document)
        return reading

    def close_spider(self) -> None:
        if self._workers:
            self._workers.close()

    async def _read_members(self, page: Page) -> Reading:
        try:
            members = members_of(page.body, page.url)
        except Refused as refusal:
            return Reading(url=page.url, ticket=page.ticket, problem=str(refusal))
        if members[0].url == page.url:
            return await self._read_member(page, members[0])
        inner = replace(page, encoding=None, wants_links=False)
        return Reading(url=page.url, ticket=page.ticket, members=[await self._read_member(inner, m) for m in members])

    async def _read_member(self, page: Page, member: Member) -> Reading:
        try:
            body = member.read()
        except Refused as refusal:
            return Reading(url=member.url, ticket=page.ticket, problem=str(refusal))
        except Rejected as rejection:
            return Reading(url=member.url, ticket=page.ticket, reasons=[rejection.reason])
        return await self._read(page if body is page.body else replace(page, url=member.url, body=body))

    async def _read(self, page: Page) -> Reading:
        paths = self.catalogue.paths_of(page.extract)
        self._pages += 1
        is_book = Document(page.body).format in ("workbook", "PDF")
        seconds = self._seconds * (WORKBOOK_TIME_FACTOR if is_book else 1)
        is_small = self._pages <= PAGES_BEFORE_WORKERS and len(page.body) < LARGE_PAGE_BYTES and not is_book
        can_stop_here = bool(self._count) and alarm.is_free()  # With no workers, a debugger may take its time.
        stays = (self._automatic and is_small and can_stop_here) or not self.catalogue.in_script.isdisjoint(paths)
        try:
            if self._workers and not stays:
                return await self._workers.call(read, page, paths, PackedRecords, seconds=seconds)
            with alarm.limit(seconds) if can_stop_here else nullcontext():
                return read(page, paths)
        except (WorkerLost, alarm.TimeUp) as stop:
            crashed = isinstance(stop, WorkerLost) and not stop.timed_out
            problem = f"extraction crashed ({stop})" if crashed else f"{TOO_SLOW} (over {seconds:g} s)"
            return Reading(url=page.url, ticket=page.ticket, problem=problem)
