"""Scrapy's feed extension, made to say whether the feeds were really published."""

import contextlib
import os
import re
from pathlib import Path
from typing import Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.extensions.feedexport import FeedSlot, FileFeedStorage, ItemFilter
from scrapy.extensions.postprocessing import PostProcessingManager
from scrapy.utils.defer import ensure_awaitable

from saguru.crawler.extras import require
from saguru.crawler.feeds.outputs import local_path
from saguru.crawler.feeds.storage import FileStorage
from saguru.crawler.status.outcome import could_not_run
from saguru.pipelines.accounts import Account
from saguru.pipelines.closing import stop_crawl
from saguru.pipelines.emit import batch_exported
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.ledger import Ledger, seed_completed
from saguru.pipelines.own_output import Head
from saguru.pipelines.records import is_placeholder
from saguru.pipelines.registry import KINDS
from saguru.pipelines.scrapy_internals import SlotCloser
from saguru.pipelines.seed import Seed
from saguru.pipelines.seen import feeds_published

SILENT_SEEDS = 1000
_WHOLE_FILE_FORMATS = ("xlsx", "json", "xml", "html", "parquet", "graphml", "svg", "recipe_json")


class KindFilter(ItemFilter):
    """Adds the feed option ``kinds``: the kinds of record that the feed takes."""

    def accepts(self, item: Any) -> bool:
        kinds = (self.feed_options or {}).get("kinds")
        return super().accepts(item) and (not kinds or (isinstance(item, dict) and item.get("kind") in kinds))


class Publisher(SlotCloser):
    def __init__(self, crawler: Crawler) -> None:
        feeds = _one_per_kind(crawler.settings.getdict("FEEDS"), getattr(crawler.spider, "kinds", ()))
        for uri, options in feeds.items():
            _check(str(uri), options)
            if options.get("kinds"):
                feeds[uri] = {"item_filter": KindFilter, **options}
        crawler.settings.set("FEEDS", feeds, crawler.settings.getpriority("FEEDS") or 0)
        try:
            super().__init__(crawler)
        except NotConfigured:
            if feeds:  # Scrapy would crawl on, and export nothing.
                raise CannotRun("A feed cannot be set up; the error above says why.") from None
            raise
        self.stored: list[str] = []
        self._failed = False
        # Placeholders wait for a first real record: alone, they must not replace the last good feed.
        self._held: list[Any] | None = []
        self._silent: list[Seed] = []

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        publisher = super().from_crawler(crawler)
        crawler.signals.connect(publisher._flush, batch_exported)
        crawler.signals.connect(publisher._note_seed, seed_completed)
        return publisher

    def _note_seed(self, account: Account) -> None:
        if account.is_silent and len(self._silent) < SILENT_SEEDS:
            self._silent.append(account.seed)

    def item_scraped(self, item: Any, spider: Spider) -> None:
        if self._held is not None:
            if is_placeholder(item) and not item["sites"]:
                self._held.append(item)
                return
            self._release(spider)
        if not self._failed:
            try:
                super().item_scraped(item, spider)
            except Exception as error:
                self._fail("a feed", error)

    def _release(self, spider: Spider) -> None:
        held, self._held = self._held or [], None
        for item in held:
            self.item_scraped(item, spider)

    def _flush(self) -> None:
        try:
            for slot in self.slots:
                if slot.file and "postprocessing" not in slot.feed_options:
                    slot.file.flush()
        except OSError as error:
            self._fail("a feed", error)

    async def close_slot(self, slot: FeedSlot) -> None:
        if not self._failed and (slot.itemcount or self._stores_empty(slot)):
            try:
                slot.start_exporting()
                slot.finish_exporting()
            except Exception as error:
                self._fail(slot.uri, error)
            else:
                await self._store(slot)
                return
        if slot.file and isinstance(slot.storage, FileStorage):
            with contextlib.suppress(OSError):
                slot.file.close()
            slot.storage.discard()

    def _stores_empty(self, slot: FeedSlot) -> bool:
        """A run that could not do its work leaves the last good feed in place."""
        return slot.store_empty and slot.batch_id == 1 and (_is_new_file(slot) or not could_not_run(self.crawler))

    async def _store(self, slot: FeedSlot) -> None:
        result = "success"
        try:
            file: Any = slot.file
            if isinstance(file, PostProcessingManager):
                file.close()
                file = file.file
            await ensure_awaitable(slot.storage.store(file))
            self.stored.append(without_password(slot.uri))
        except Exception as error:
            result = "failed"
            self._fail(slot.uri, error)
        self.crawler.stats.inc_value(f"feedexport/{result}_count/{type(slot.storage).__name__}")
        await self.crawler.signals.send_catch_log_async(signals.feed_slot_closed, slot=slot)

    def _fail(self, uri: str, error: Exception) -> None:
        self._failed = True
        self.crawler.stats.set_value("saguru/feed_failed", True)
        stop_crawl(self.crawler, f"Cannot write {without_password(uri)}: {error}")

    def _spare_answered_feeds(self, spider: Spider) -> None:
        """No list of words knows every notice of maintenance. But a URL that gave records, and now none, is suspect."""
        ledger = Ledger.of(self.crawler)
        if not self._silent or ledger.total("records") or self.settings.getbool("SAGURU_ONLY_NEW"):
            return
        for slot in self.slots:
            if isinstance(slot.storage, FileStorage) and slot.storage.write_mode == "wb":
                earlier = Head.of(slot.storage.target).text if slot.storage.target.is_file() else ""
                is_same_job = any(re.search(rf"\b{kind}\b", earlier) for kind in getattr(spider, "kinds", ()))
                if is_same_job and (seed := next((seed for seed in self._silent if seed.id in earlier), None)):
                    cause = f"{seed.source} gave records before and gives none now, so the site may be down."
                    self._failed = True
                    self.crawler.stats.set_value("saguru/feed_failed", True)
                    stop_crawl(self.crawler, f"{cause} {slot.uri} is kept; delete it to accept an empty feed.")
                    return

    async def close_spider(self, spider: Spider) -> None:
        self._spare_answered_feeds(spider)
        if not could_not_run(self.crawler) or all(map(_is_new_file, self.slots)):
            self._release(spider)
        await super().close_spider(spider)
        if not self._failed:
            replaceable = any(_replaces_itself(uri, options) for uri, options in self.feeds.items())
            self.crawler.signals.send_catch_log(feeds_published, replaceable=replaceable)


def _is_new_file(slot: FeedSlot) -> bool:
    return isinstance(slot.storage, FileFeedStorage) and not Path(slot.storage.path).exists()


def without_password(uri: str) -> str:
    scheme, separator, rest = uri.partition("://")
    return f"{scheme}://{rest.rpartition('@')[2]}" if separator and scheme != "file" else uri


def _replaces_itself(uri: str, options: dict[str, Any]) -> bool:
    return options.get("overwrite", "://" in uri and not uri.startswith("file:")) and "time)" not in uri


def _one_per_kind(feeds: dict[Any, Any], kinds: tuple[str, ...]) -> dict[Any, Any]:
    """``%(kind)s`` in a feed's name gives each kind of record its own feed."""
    expanded = {}
    for uri, options in feeds.items():
        if "%(kind)s" not in str(uri):
            expanded[uri] = options
            continue
        for kind in kinds or KINDS:
            named = {"store_empty": bool(kinds), **options, "kinds": [kind]}
            expanded[str(uri).replace("%(kind)s", kind)] = named
    return expanded


def _check(uri: str, options: dict[str, Any]) -> None:
    """What would otherwise come out only at the end of a long crawl."""
    if uri.startswith("s3:"):
        require("boto3", "s3", "A feed on S3")
    if options.get("format") == "parquet":
        require("pyarrow", "parquet", "A Parquet feed")
    if not (path := local_path(uri)):
        return
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir() or not folder.is_dir() or not os.access(path if path.exists() else folder, os.W_OK):
        raise CannotRun(f"Cannot write the feed {uri}: it is a folder, or its place is not writable.")
    appends = not options.get("overwrite") and path.is_file() and path.stat().st_size
    if appends and options.get("format") in _WHOLE_FILE_FORMATS:
        raise CannotRun(f"{uri} exists, and this format cannot be added to. Use -O to replace it, or a new name.")
