"""How our items, and a crawl whose items do not all come from responses, come to an end."""

import asyncio

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.utils.defer import deferred_from_coro

from saguru.pipelines.scrapy_internals import is_closing

STOPPED = "saguru_stopped"


class Consumed(DropItem):
    """One of our own items has done its job."""

    def __init__(self, message: str) -> None:
        super().__init__(message, log_level="DEBUG")


def stop_crawl(crawler: Crawler, message: str) -> None:
    """End the run early, with valid feeds. The message, a cause and its remedy, closes the summary."""
    earlier = crawler.stats.get_value("saguru/stopped", "")
    if message not in earlier:
        crawler.stats.set_value("saguru/stopped", f"{earlier}\n{message}".strip())
    if not earlier and not is_closing(crawler):
        deferred_from_coro(crawler.engine.close_spider_async(reason=STOPPED))


def check_open(crawler: Crawler) -> None:
    """Unwinds the calling task once the crawl is closing, so that no half-read seed counts as complete."""
    if is_closing(crawler):
        raise asyncio.CancelledError
