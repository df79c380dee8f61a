"""One rate limit per host and per search back end."""

import asyncio
import time
from email.utils import parsedate_to_datetime
from typing import ClassVar, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.utils.misc import build_from_crawler, load_object

from saguru.crawler.net.addresses import origin_of
from saguru.pipelines.sites import is_ip_address

# A host that wants a longer wait than this has its pages put off to a later run.
MAX_HOST_WAIT_SECONDS = 120
# For a 429 that names no time.
DEFAULT_PAUSE_FACTOR = 10


class Postponed(IgnoreRequest):
    """The URL may be fetched, but not now. The message is the reason that users read."""


class Turns:
    """When each key may next be used. This one is the process's own; workers share one in Redis."""

    _free_at: ClassVar[dict[str, float]] = {}  # for all the crawls of the process

    async def take(self, key: str, interval: float) -> float:
        """Take the turn and return 0, or return the seconds until it is free."""
        wait = self._free_at.get(key, 0) - time.monotonic()
        if wait <= 0 and interval:
            await self.pause(key, interval)
        return max(wait, 0)

    async def pause(self, key: str, seconds: float) -> None:
        now = time.monotonic()
        self._free_at[key] = max(self._free_at.pop(key, 0), now + seconds)
        oldest = next(iter(self._free_at))
        if self._free_at[oldest] < now:
            del self._free_at[oldest]

    async def wait(self, key: str, interval: float, at_most: float = float("inf")) -> None:
        while wait := await self.take(key, interval):
            if wait > at_most:
                raise Postponed(f"the site asks for a wait of over {at_most:g} s")
            await asyncio.sleep(wait)


def host_key(url: str) -> str:
    host, port = origin_of(url)
    return f"{host}:{port}" if is_ip_address(host) else host


def retry_after(response: Response) -> float | None:
    value = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    try:
        return (
            float(int(value)) if value.isdecimal() else max(parsedate_to_datetime(value).timestamp() - time.time(), 0)
        )
    except (ValueError, OverflowError):
        return None


class HostPace:
    """A downloader middleware that keeps DOWNLOAD_DELAY, Crawl-delay and Retry-After, also on retries and redirects."""

    def __init__(self, turns: Turns, delay: float) -> None:
        self.turns = turns
        self._delay = delay

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        turns = build_from_crawler(load_object(crawler.settings["SAGURU_TURNS"]), crawler)
        return cls(turns, crawler.settings.getfloat("DOWNLOAD_DELAY"))

    async def process_request(self, request: Request) -> None:
        if request.meta.get("saguru_search"):
            return
        if request.meta.get("saguru_asked_by"):  # A page's scripts and data come with it, as in any browser.
            request.meta.update(download_slot="browser", autothrottle_dont_adjust_delay=True)
            return
        # Scrapy would leave a redirected request in the slot of the host that it came from.
        request.meta["download_slot"] = key = host_key(request.url)
        interval = max(self._delay, request.meta.get("saguru_crawl_delay", 0))
        await self.turns.wait(key, interval, MAX_HOST_WAIT_SECONDS)

    async def process_response(self, request: Request, response: Response) -> Response:
        if response.status in (429, 503) and not request.meta.get("saguru_search"):
            default = DEFAULT_PAUSE_FACTOR * self._delay if response.status == 429 else 0
            if seconds := retry_after(response) or default:
                await self.turns.pause(host_key(request.url), seconds)
        return response
