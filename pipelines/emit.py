"""Batch → records: the last of our stages, which hands each record to the user's pipelines and the feeds."""

from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter
from scrapy.utils.asyncio import create_looping_call

from saguru.pipelines.closing import Consumed
from saguru.pipelines.items import Batch
from saguru.pipelines.ledger import Ledger
from saguru.pipelines.records import Record
from saguru.pipelines.scrapy_internals import let_scraper_close, only_feeds_listen

# A signal, sent once a batch's records have all been exported.
batch_exported = object()

CLOSE_CHECK_SECONDS = 0.2


class EmitPipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._ledger = Ledger.of(crawler)
        self._close_check = create_looping_call(let_scraper_close, crawler)
        self._keys: dict[int, str] = {}  # of the records now in the user's pipelines, which may change them
        self.undelivered: set[str] = set()  # the keys of those on which a pipeline raised an error
        crawler.signals.connect(self._note_drop, signals.item_dropped)
        crawler.signals.connect(self._note_error, signals.item_error)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open_spider(self) -> None:
        self._close_check.start(CLOSE_CHECK_SECONDS, now=False)

    def close_spider(self) -> None:
        if self._close_check.running:
            self._close_check.stop()

    async def process_item(self, item: Any) -> Any:
        if not isinstance(item, Batch):
            return item
        await self.emit(item.records)
        raise Consumed("became records")

    async def emit(self, records: list[Record]) -> None:
        if not records:
            return
        self._ledger.count("records", len(records))
        if only_feeds_listen(self._crawler):
            self._export_directly(records)
        else:
            for record in records:
                self._keys[id(record)] = record["key"]
                await self._crawler.engine.scraper.start_itemproc_async(record, response=None)
                del self._keys[id(record)]
        self._crawler.signals.send_catch_log(batch_exported)

    def _note_drop(self, item: Any) -> None:
        if id(item) in self._keys:
            self._ledger.count("dropped")

    def _note_error(self, item: Any) -> None:
        if id(item) in self._keys:
            self._ledger.count("pipeline_errors")
            self.undelivered.add(self._keys[id(item)])

    def _export_directly(self, records: list[Record]) -> None:
        """Scrapy's way through pipelines and signals costs more than extracting a cell does."""
        self._crawler.stats.inc_value("item_scraped_count", len(records))
        if (feeds := self._crawler.get_extension(FeedExporter)) and (spider := self._crawler.spider):
            for record in records:
                feeds.item_scraped(record, spider)
