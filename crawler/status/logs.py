"""Our own items end their way by being dropped, which is no loss and must not read as one."""

from typing import Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.logformatter import LogFormatter

from saguru.pipelines.closing import Consumed


class QuietFormatter(LogFormatter):
    crawler: Crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        formatter = cls()
        formatter.crawler = crawler
        crawler.signals.connect(formatter._forget_drops, signals.spider_closed)
        return formatter

    def dropped(self, item: Any, exception: BaseException, response: Any, spider: Spider) -> Any:
        return None if isinstance(exception, Consumed) else super().dropped(item, exception, response, spider)

    def _forget_drops(self) -> None:
        stats = self.crawler.stats.get_stats()
        if consumed := stats.pop(f"item_dropped_reasons_count/{Consumed.__name__}", 0):
            stats["item_dropped_count"] -= consumed
