"""A URL's document, or the plain reason why it cannot be had."""

import asyncio
import re
import time
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlsplit
from weakref import WeakValueDictionary

from scrapy import Request, exceptions, signals
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from scrapy.http.request import NO_CALLBACK
from scrapy.settings import SETTINGS_PRIORITIES
from scrapy.spidermiddlewares.referer import RefererMiddleware
from scrapy.utils.datatypes import LocalCache

from saguru.crawler.net.addresses import Forbidden, origin_of
from saguru.crawler.net.handler import HeaderTooLarge
from saguru.crawler.net.pace import Postponed, host_key
from saguru.crawler.net.redirects import download, is_redirect_loop
from saguru.crawler.net.robots import Robots
from saguru.crawler.net.tls import tls_fault
from saguru.crawler.sources.collections import TOO_LARGE, Collection, Fetched, Unavailable
from saguru.extractors import obstacles
from saguru.extractors.base import Refused
from saguru.extractors.document import Document
from saguru.pipelines.closing import check_open
from saguru.pipelines.items import declared_encoding, now

# Seeds that run side by side often find the same page.
RECENT_BYTES = 8 * 2**20
RECENT_PAGES = 256
# After this many pages in a row time out, the host's other pages fail at once for a while.
TIMEOUTS_TO_GIVE_UP = 8
GIVE_UP_SECONDS = 600
TIMED_OUT = "timed out"

_SKIPPED_SUFFIX = re.compile(r"\.(?:jpe?g|png|gif|webp|svg)$", re.IGNORECASE)
_SKIPPED_TYPES = {b"image/": "image", b"video/": "video", b"audio/": "audio"}
_NETWORK_FAULTS: dict[type[Exception], str] = {
    exceptions.DownloadTimeoutError: TIMED_OUT,
    exceptions.CannotResolveHostError: "host not found",
    exceptions.DownloadConnectionRefusedError: "connection refused",
    exceptions.ResponseDataLossError: "response cut short",
    exceptions.DownloadFailedError: "connection lost",
}


class Skipped(Unavailable):
    """Not a failure: the URL is of a kind that no extractor reads."""


class Fetcher:
    """Also the bound on documents in flight: a document holds its place until the caller is done with it."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._places = asyncio.Semaphore(crawler.settings.getint("CONCURRENT_REQUESTS") or 1000)
        self._per_host = crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        self._trusts_typed = not crawler.settings.getbool("SAGURU_DISTRUST_SEEDS")
        own_headers = crawler.settings.getpriority("DEFAULT_REQUEST_HEADERS") != SETTINGS_PRIORITIES["addon"]
        names = map(str.lower, crawler.settings.getdict("DEFAULT_REQUEST_HEADERS"))
        self._chooses_language = not (own_headers and "accept-language" in names)
        self._gates: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._recent: OrderedDict[str, Fetched] = OrderedDict()
        self._recent_bytes = 0
        self._timeouts: LocalCache[str, tuple[int, float]] = LocalCache(10_000)
        referers = crawler.get_spider_middleware(RefererMiddleware)
        self._referrals = referers.default_policy() if referers else None
        crawler.signals.connect(self._stop_unreadable, signals.headers_received)

    @asynccontextmanager
    async def from_collection(self, url: str, collection: Collection) -> AsyncIterator[Fetched]:
        async with self._places:
            check_open(self._crawler)
            yield collection.get(url)

    @asynccontextmanager
    async def from_web(self, url: str, *, language: str, typed: bool, referer: str = "") -> AsyncIterator[Fetched]:
        host = _admitted_host(url)
        # A page waits for its host before it takes a place, so a slow host holds only a few of them.
        name = f"{language} {url}"
        async with self._gate(name, 1), self._gate(host, self._per_host):
            await self._places.acquire()
            try:
                fetched = self._recent.get(name) or self._remember(
                    name, await self._download(url, language, typed, referer)
                )
            except BaseException:
                self._places.release()
                raise
        try:
            yield fetched
        finally:
            self._places.release()

    async def frame(self, url: str, referer: str, *, language: str) -> Fetched:
        """It shares its page's place: to wait for another while holding one could stop every page."""
        _admitted_host(url)
        name = f"{language} {url}"
        return self._recent.get(name) or self._remember(name, await self._download(url, language, False, referer))

    def sitemaps_of(self, url: str) -> list[str]:
        robots = self._crawler.get_downloader_middleware(Robots)
        return robots.sitemaps_of(url) if robots else []

    def _gate(self, key: str, width: int) -> asyncio.Semaphore:
        return self._gates.setdefault(key, asyncio.Semaphore(width))

    def _remember(self, name: str, fetched: Fetched) -> Fetched:
        if self._recent.setdefault(name, fetched) is not fetched:
            return fetched
        self._recent_bytes += len(fetched.body)
        while self._recent_bytes > RECENT_BYTES or len(self._recent) > RECENT_PAGES:
            self._recent_bytes -= len(self._recent.popitem(last=False)[1].body)
        return fetched

    async def _download(self, url: str, language: str, typed: bool, referer: str) -> Fetched:
        check_open(self._crawler)
        host = host_key(url)
        timeouts, last = self._timeouts.get(host, (0, 0.0))
        if timeouts >= TIMEOUTS_TO_GIVE_UP and time.monotonic() - last < GIVE_UP_SECONDS:
            raise Unavailable("the site keeps timing out", passing=True)
        meta = {"saguru_page": True, "saguru_typed": origin_of(url) if typed and self._trusts_typed else None}
        headers = {"Accept-Language": "en,ja;q=0.5"} if language == "en" and self._chooses_language else {}
        if referer and self._referrals and (shown := self._referrals.referrer(referer, url)):
            headers["Referer"] = shown
        try:
            response = await download(self._crawler, Request(url, NO_CALLBACK, headers=headers, meta=meta))
        except Exception as error:
            fault = explain(error)
            if fault.reason == TIMED_OUT:
                self._timeouts[host] = self._timeouts.get(host, (0, 0.0))[0] + 1, time.monotonic()
            raise fault from error
        self._timeouts.pop(host, None)
        if not 200 <= response.status < 300:
            raise _refusal(response)
        if kind := _skipped_type(response.headers):
            raise Skipped(f"{kind} skipped")
        return Fetched(response.url, response.body, declared_encoding(response), now())

    def _stop_unreadable(self, headers: Headers, request: Request) -> None:
        if request.meta.get("saguru_page") and not request.meta.get("dont_obey_robotstxt") and _skipped_type(headers):
            raise exceptions.StopDownload(fail=False)


def _admitted_host(url: str) -> str:
    try:
        host = host_key(url)
    except Forbidden as error:
        raise Unavailable(str(error)) from None
    if _SKIPPED_SUFFIX.search(urlsplit(url).path):
        raise Skipped("image skipped")
    return host


def _skipped_type(headers: Headers) -> str | None:
    content_type = (headers.get("Content-Type") or b"").lower()
    return next((kind for start, kind in _SKIPPED_TYPES.items() if content_type.startswith(start)), None)


def explain(error: BaseException) -> Unavailable:
    """A download's exception in a user's words."""
    message = str(error)
    if isinstance(error, Postponed):
        return explain(error.__cause__) if error.__cause__ else Unavailable(message, passing=True)
    if isinstance(error, Forbidden):
        return Unavailable(message)
    if isinstance(error, exceptions.DownloadCancelledError) or "DOWNLOAD_MAXSIZE" in message:
        return Unavailable(TOO_LARGE)
    if is_redirect_loop(error):
        return Unavailable("redirect loop", passing=True)
    if isinstance(error, exceptions.IgnoreRequest):  # Its message may hold a URL with a key.
        return Unavailable("outside allowed_domains" if "offsite" in message else "ignored by a downloader middleware")
    for failure in getattr(error.__cause__ or error, "reasons", ()):  # Twisted's list of what ended the connection
        if reason := str(failure.value) if isinstance(failure.value, HeaderTooLarge) else tls_fault(failure.value):
            return Unavailable(reason)
    if isinstance(error, ValueError):
        return Unavailable("malformed URL")
    reason = next((reason for kind, reason in _NETWORK_FAULTS.items() if isinstance(error, kind)), None)
    return Unavailable(reason or f"download failed ({type(error).__name__})", passing=True)


def is_temporary(status: int) -> bool:
    return status >= 500 or status in (408, 429)


def _refusal(response: Response) -> Unavailable:
    passing = is_temporary(response.status)
    if response.status == 401:
        return Unavailable(obstacles.LOGIN_WALL)
    if response.status in (403, 429, 503) and _is_challenge(response):
        return Unavailable(obstacles.CHALLENGE, passing=passing)
    return Unavailable(f"HTTP {response.status}", passing=passing)


def _is_challenge(response: Response) -> bool:
    if response.headers.get("cf-mitigated") == b"challenge":
        return True
    document = Document(response.body[: 64 * 1024], encoding=declared_encoding(response))
    try:
        return obstacles.CHALLENGE in (obstacles.replacement(document), obstacles.barrier(document))
    except Refused:
        return False
