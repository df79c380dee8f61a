"""A progress bar on a terminal, and a plain line now and then elsewhere."""

import sys
import time
from contextlib import ExitStack
from datetime import timedelta
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import create_looping_call

from saguru.crawler.status.terminal import counted, say
from saguru.pipelines.ledger import Ledger

BAR_SECONDS = 0.5


class Progress:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._on_terminal = sys.stderr.isatty()
        self._bar: Any = None
        self._cleanup = ExitStack()
        self._started = time.monotonic()
        self._loop = create_looping_call(self._show)
        crawler.signals.connect(self._start, signals.spider_opened)
        crawler.signals.connect(self._stop, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("LOG_ENABLED") or not crawler.settings.getfloat("LOGSTATS_INTERVAL"):
            raise NotConfigured
        return cls(crawler)

    def _start(self) -> None:
        seconds = BAR_SECONDS if self._on_terminal else self._crawler.settings.getfloat("LOGSTATS_INTERVAL")
        self._loop.start(seconds, now=False)

    def _stop(self) -> None:
        if self._loop.running:
            self._loop.stop()
        self._cleanup.close()

    def _show(self) -> None:
        ledger = Ledger.of(self._crawler)
        total = ledger.total("seeds/total")
        done = total - ledger.seeds_left
        worked = done - ledger.total("seeds/resumed")
        parts = [f"{done:,}/{counted(total, 'seed')}", counted(ledger.total("pages"), "page")]
        parts = parts if total else [counted(ledger.total("posts/read"), "post")]
        parts.append(counted(ledger.total("records"), "record"))
        if worked:
            left = (time.monotonic() - self._started) * (total - done) / worked
            parts.append(f"{timedelta(seconds=round(left))} left")
        if self._on_terminal:
            self._draw(done, total, ", ".join(parts))
        else:
            say(self._crawler, ", ".join(parts))

    def _draw(self, done: int, total: int, text: str) -> None:
        if self._bar is None:
            from tqdm import tqdm

            layout = "{percentage:3.0f}% |{bar:20}| {desc}" if total else "{desc}"
            self._bar = self._cleanup.enter_context(tqdm(total=total or None, bar_format=layout, leave=False))
        self._bar.n = done
        self._bar.set_description_str(text)
