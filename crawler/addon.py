"""The add-on: our pipelines in any Scrapy project. It changes nothing about how the project downloads."""

from collections.abc import AsyncIterator, Mapping
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings
from scrapy.settings.default_settings import FEED_EXPORTERS_BASE
from scrapy.utils.asyncio import sleep

from saguru.crawler.feeds import FEED_EXPORTERS
from saguru.crawler.own_settings import check_settings
from saguru.pipelines.extract import PAGE_TIMEOUT
from saguru.pipelines.scrapy_internals import items_in_flight

# Below the 0 to 1000 that projects use, so that their pipelines see our records and none of our own items.
PIPELINES = {
    "saguru.pipelines.extract.ExtractPipeline": -50,
    "saguru.pipelines.merge.MergePipeline": -40,
    "saguru.pipelines.keygraph.KeyGraphPipeline": -30,
    "saguru.pipelines.seen.SeenPipeline": -20,
    "saguru.pipelines.emit.EmitPipeline": -10,
}
EXTENSIONS = {
    "saguru.crawler.feeds.outputs.OverwriteCheck": -30,
    "saguru.pipelines.store.Store": -20,
    "saguru.pipelines.ledger.Ledger": -10,
}
# Records may be marked as seen only once their feed is known to be stored.
PUBLISHING = {
    "EXTENSIONS": {"scrapy.extensions.feedexport.FeedExporter": None, "saguru.crawler.feeds.publisher.Publisher": 0},
    "FEED_STORAGES": dict.fromkeys(("", "file"), "saguru.crawler.feeds.storage.FileStorage"),
}
_NEW_FORMATS = {name: path for name, path in FEED_EXPORTERS.items() if name not in FEED_EXPORTERS_BASE}
START_ITEMS_IN_FLIGHT = 64


class Addon:
    def update_settings(self, settings: BaseSettings) -> None:
        apply_defaults(
            settings,
            {
                "ITEM_PIPELINES": PIPELINES,
                "ITEM_PROCESSOR": "saguru.pipelines.keygraph.SummariesFirst",
                "EXTENSIONS": EXTENSIONS,
                "SPIDER_MIDDLEWARES": {"saguru.crawler.addon.StartBackPressure": 10},
                "FEED_EXPORTERS": _NEW_FORMATS,
                "LOG_FORMATTER": "saguru.crawler.status.logs.QuietFormatter",
                "SAGURU_PAGE_TIMEOUT": PAGE_TIMEOUT,
            },
        )
        check_settings(settings)
        by_kind = any("%(kind)s" in str(uri) or "kinds" in feed for uri, feed in settings.getdict("FEEDS").items())
        if by_kind or settings.get("SAGURU_STORE"):
            apply_defaults(settings, PUBLISHING)


def apply_defaults(settings: BaseSettings, defaults: Mapping[str, Any]) -> None:
    """What the project, the spider, the command line or another add-on sets wins, also entry by entry in a table."""
    for name, value in defaults.items():
        if (base := f"{name}_BASE") in settings:
            settings.set(base, {**settings.getdict(base), **value}, "addon")
        elif name == "DOWNLOAD_SLOTS":
            # One higher than the user's table, which Scrapy sets once more before the crawl starts.
            priority = max(settings.getpriority(name) or 0, SETTINGS_PRIORITIES["addon"]) + 1
            settings.set(name, {**value, **settings.getdict(name)}, priority)
        else:
            settings.set(name, value, "addon")


class StartBackPressure:
    """Scrapy takes items from ``start()`` as fast as they come, however many are still in the pipelines."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in start:
            yield output
            while items_in_flight(self._crawler) >= START_ITEMS_IN_FLIGHT:
                await sleep(0.005)
