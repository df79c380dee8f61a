"""What the pipelines and feeds need of Scrapy and it has no public hook for. A test fails when any of it changes."""

from pydispatch.dispatcher import getAllReceivers, liveReceivers
from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.extensions.corestats import CoreStats
from scrapy.extensions.feedexport import FeedExporter, FeedSlot


def items_in_flight(crawler: Crawler) -> int:
    slot = crawler.engine.scraper.slot
    return slot.itemproc_size if slot else 0


def is_closing(crawler: Crawler) -> bool:
    """True once Ctrl-C or a CLOSESPIDER setting has ended the crawl. Scrapy goes on reading ``start()`` regardless."""
    engine = crawler.engine
    busy = engine.downloader.needs_backout() or (engine.scraper.slot and engine.scraper.slot.needs_backout())
    return engine.needs_backout() and not busy


def let_scraper_close(crawler: Crawler) -> None:
    """A closing scraper waits for its items, but notices the end only of those that came from a response."""
    slot = crawler.engine.scraper.slot
    if slot and slot.closing and not slot.closing.called and slot.is_idle() and crawler.spider:
        slot.closing.callback(crawler.spider)


def only_feeds_listen(crawler: Crawler) -> bool:
    """Whether no pipeline or signal handler of the user's would see an item."""
    pipelines = getattr(crawler.engine.scraper.itemproc, "middlewares", [None])
    receivers = liveReceivers(getAllReceivers(crawler, signals.item_scraped))
    return all(type(pipeline).__module__.startswith("saguru.") for pipeline in pipelines) and all(
        isinstance(getattr(receiver, "__self__", None), CoreStats | FeedExporter) for receiver in receivers
    )


class SlotCloser(FeedExporter):
    """Scrapy stores a feed whatever became of the run, and only logs a failure. A subclass decides instead."""

    async def close_slot(self, slot: FeedSlot) -> None:
        raise NotImplementedError

    async def _close_slot(self, slot: FeedSlot, spider: Spider) -> None:
        await self.close_slot(slot)
