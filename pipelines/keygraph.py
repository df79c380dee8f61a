"""Post → Batch of summaries. A crawl that has no posts loads none of the machinery."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

from itemadapter import ItemAdapter, is_item
from scrapy.crawler import Crawler
from scrapy.pipelines import ItemPipelineManager

from saguru.pipelines.closing import Consumed, stop_crawl
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.items import Batch, Post, Posts
from saguru.pipelines.records import is_record

if TYPE_CHECKING:
    from saguru.extractors.keygraph.options import Options
    from saguru.pipelines.posts.run import StreamRun


class KeyGraphPipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._run: StreamRun | None = None
        self._text_path: list[str] = []
        self._time_path: list[str] = []
        if crawler.settings.getdict("SAGURU_KEYGRAPH") and not hasattr(crawler.spider, "keygraph_options"):
            options = options_of(crawler)
            self._text_path = options.text_field.split(".") if options.text_field else []
            self._time_path = options.time_field.split(".") if options.time_field else []

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @property
    def run(self) -> "StreamRun":
        if self._run is None:
            from saguru.pipelines.posts.run import StreamRun

            self._run = StreamRun(self._crawler, options_of(self._crawler))
        return self._run

    async def process_item(self, item: Any) -> Any:
        if isinstance(item, Posts):
            await self.run.take(item)
        elif isinstance(item, Post):
            await self.run.take_one(item.time, item.text, timed=item.time is not None)
        else:
            if self._text_path:
                await self._listen(item)
            return item
        raise Consumed("counted by KeyGraph")

    async def _listen(self, item: Any) -> None:
        """Our own records are taken from their batch, as they may or may not come by again one at a time."""
        if isinstance(item, Batch):
            holders = [record for record in item.records if record["kind"] != "summary"]
        else:
            holders = [] if is_record(item) else [item]
        for holder in holders:
            if (text := _field(holder, self._text_path)) is not None:
                await self.run.take_one(_field(holder, self._time_path), text, timed=bool(self._time_path))

    async def close_spider(self) -> None:
        if self._run:
            await self._run.finish()


class SummariesFirst(ItemPipelineManager):
    """Scrapy closes all pipelines at once, so the last summary would reach the later ones after they had closed."""

    async def close_spider_async(self) -> None:
        try:
            for pipeline in self.middlewares:
                if isinstance(pipeline, KeyGraphPipeline):
                    await pipeline.close_spider()
        finally:
            await self._close_all()

    async def _close_all(self) -> None:
        try:
            await super().close_spider_async()
        except Exception as error:  # It may have been a commit, so the records do not count as seen.
            assert self.crawler
            self.crawler.stats.set_value("saguru/feed_failed", True)
            stop_crawl(self.crawler, f"An item pipeline failed as it closed ({type(error).__name__}); see the log.")
            raise


def options_of(crawler: Crawler) -> "Options":
    """The spider's arguments win over the setting."""
    from saguru.extractors.keygraph.options import Options

    try:
        return Options.of(crawler.settings.getdict("SAGURU_KEYGRAPH") | getattr(crawler.spider, "keygraph_options", {}))
    except ValueError as error:
        raise CannotRun(f"SAGURU_KEYGRAPH: {error}") from None


def _field(item: Any, path: list[str]) -> Any:
    for name in path:
        item = (item if isinstance(item, Mapping) else ItemAdapter(item) if is_item(item) else {}).get(name)
    return item
