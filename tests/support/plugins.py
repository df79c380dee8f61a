"""Components that tests plug into a crawl."""

import os
import re
import time
from dataclasses import dataclass
from typing import ClassVar

from scrapy.extensions.feedexport import ItemFilter
from scrapy.resolver import CachingThreadedResolver
from twisted.internet.defer import succeed

import saguru
from saguru.crawler.spiders import attributes
from saguru.extractors.progress import note_progress


class FickleResolver(CachingThreadedResolver):
    """Gives a name one loopback address the first time, and another from then on."""

    asked = False

    def getHostByName(self, name, timeout=()):
        if name != "localhost":
            return succeed(name)
        asked, self.asked = self.asked, True
        return succeed("127.0.0.1" if asked else "127.0.0.2")


@dataclass(frozen=True, slots=True, kw_only=True)
class Process(saguru.Finding):
    kind: ClassVar[str] = "process"
    pid: int

    def about(self):
        return ""

    def content(self):
        return ""


class Fragile:
    """Does what the page's title says."""

    def relevant(self, document, subject):
        return True

    def extract(self, document, subject):
        print("noise on standard output", flush=True)
        if document.title == "slow":
            time.sleep(0.05)
        for _ in range(45 * (document.title == "steady")):
            time.sleep(0.1)
            note_progress()
        if document.title == "crash":
            os.abort()
        if document.title == "hang":
            re.fullmatch("(a+)+b", "a" * 100)
        if document.title == "raise":
            raise KeyError("oops")
        return [Process(pid=os.getpid())]


class Unmergeable(attributes.AttributesSpider):
    name = "unmergeable"

    def merger(self, seed):
        merger = super().merger(seed)
        merger.finish = lambda account: 1 / 0
        return merger


class OnlyAddresses(ItemFilter):
    def accepts(self, item):
        return item["attribute"] == "住所"


class Watcher:
    def process_spider_output(self, response, result):
        return result

    async def process_spider_output_async(self, response, result):
        async for output in result:
            yield output


class Stamp:
    """A downloader middleware, an item pipeline and an extension."""

    def process_request(self, request):
        request.headers["X-Stamp"] = "mine"

    def process_item(self, item):
        return item | {"stamp": "mine"}
