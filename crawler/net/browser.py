"""Runs a page's scripts in Chromium. The browser has no network: whatever it asks for, Scrapy downloads.

That is how the address guard, the size limit, the proxy and the user agent come to hold for scripts too.
scrapy-playwright's download handler would leave the connections, and so redirects, to the browser.
"""

import asyncio
import os
import shutil
import time
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from typing import Any
from urllib.parse import urldefrag

from playwright import async_api as playwright
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from saguru.crawler.net.addresses import origin_of
from saguru.crawler.net.fetcher import Fetcher, explain
from saguru.crawler.sources.collections import MAX_DOCUMENT_BYTES, Fetched, Unavailable
from saguru.extractors.base import Refused
from saguru.extractors.document import Document
from saguru.extractors.obstacles import is_shell
from saguru.extractors.page.tidy import MAX_PAGE_BYTES, parse
from saguru.pipelines.closing import check_open
from saguru.pipelines.sites import is_of_site

OPEN_PAGES = 4
MAX_REQUESTS = 300  # of one page; together they may be as large as one document
DOWNLOADS_AT_ONCE = 6
MAX_NAVIGATIONS = 5
MAX_HEAP_MEGABYTES = 512
MAX_SHELL_TEXT = 20_000  # characters, menus included
POLL_SECONDS = 0.15
CALM_SECONDS = 0.5  # with no download and no change of the text, after which a page is taken to be built
PATIENCE_SECONDS = 3  # for a calm page that is still a shell, as a timer may yet fill it
RESTLESS_SECONDS = 10  # after which a page that keeps changing is taken as it is
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge")
# What cannot be intercepted (WebSocket, WebRTC, prefetching) must go to a proxy, whose name nothing resolves.
_NO_NETWORK = [
    "--proxy-server=http://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
]
_LOADED = ("script", "xhr", "fetch")
_SET_BY_SCRAPY = ("user-agent", "accept-encoding", "accept-language", "content-length", "cookie", "host")
_OF_THE_TRANSFER = ("content-length", "content-encoding", "transfer-encoding", "set-cookie")
_ALLOWED_ORIGIN = "access-control-allow-origin"
_NOBODY = "https://nowhere.invalid"
_TEXT = f"() => document.body ? document.body.innerText.slice(0, {MAX_PAGE_BYTES}) : ''"


class Browser:
    """Started for the first page that needs it."""

    def __init__(self, crawler: Crawler, fetcher: Fetcher) -> None:
        self._crawler, self._fetcher = crawler, fetcher
        self._room, self._starting = asyncio.Semaphore(OPEN_PAGES), asyncio.Lock()
        self._running = AsyncExitStack()
        self._chromium: playwright.Browser | None = None

    async def render(self, fetched: Fetched, language: str) -> tuple[Fetched, list[Unavailable]]:
        """The page as its scripts leave it, and why some of what they asked for could not be had."""
        async with self._room:
            check_open(self._crawler)
            chromium = await self._started()
            tab = _Tab(self._crawler, self._fetcher, fetched, language)
            try:
                async with asyncio.timeout(self._crawler.settings.getfloat("DOWNLOAD_TIMEOUT")):
                    return await tab.built(chromium)
            except TimeoutError:
                raise Unavailable("its scripts took too long", passing=True) from None
            except playwright.Error as error:
                raise tab.refusal or Unavailable("its scripts crashed the browser", passing=True) from error
            finally:
                await tab.close()

    async def close(self) -> None:
        await self._running.aclose()

    async def _started(self) -> playwright.Browser:
        async with self._starting:
            if not (self._chromium and self._chromium.is_connected()):
                await self.close()
                driver = await self._running.enter_async_context(playwright.async_playwright())
                try:
                    self._chromium = await driver.chromium.launch(**self._launch_options())
                except playwright.Error as error:
                    remedy = "install Chromium, or run: playwright install chromium"
                    cause = remedy if "Executable doesn't exist" in error.message else error.message.partition("\n")[0]
                    raise Unavailable(f"the browser did not start: {cause}", passing=True) from error
                self._running.push_async_callback(self._chromium.close)
            return self._chromium

    def _launch_options(self) -> dict[str, Any]:
        given = self._crawler.settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
        return {
            "executable_path": next(filter(None, map(shutil.which, _PROGRAMS)), None),
            "chromium_sandbox": not (hasattr(os, "geteuid") and os.geteuid() == 0),  # Chromium has none for root.
            **{name: value for name, value in given.items() if name != "proxy"},
            "args": [f"--js-flags=--max-old-space-size={MAX_HEAP_MEGABYTES}", *given.get("args", ()), *_NO_NETWORK],
        }


class _Tab:
    """One page's stay in the browser."""

    def __init__(self, crawler: Crawler, fetcher: Fetcher, fetched: Fetched, language: str) -> None:
        self._crawler, self._fetcher, self._language = crawler, fetcher, language
        self._origin = origin_of(fetched.url)
        self._document, self._is_served = fetched, False
        self._context: playwright.BrowserContext | None = None
        self._loading: dict[asyncio.Task[Any], str] = {}
        self._turns = asyncio.Semaphore(DOWNLOADS_AT_ONCE)
        self._requests = self._navigations = self._bytes = 0
        self._faults: list[tuple[str, Unavailable]] = []  # by URL
        self._is_shell = True
        self.refusal: Unavailable | None = None  # of a page that a script went on to

    async def built(self, chromium: playwright.Browser) -> tuple[Fetched, list[Unavailable]]:
        self._context = await chromium.new_context(
            user_agent=self._crawler.settings["USER_AGENT"],
            locale=self._language,
            service_workers="block",
            accept_downloads=False,
        )
        self._page = await self._context.new_page()
        await self._context.route("**", self._answer)
        await self._page.goto(self._document.url, wait_until="commit", timeout=0)
        await self._settle()
        if self.refusal:
            raise self.refusal
        # Another site's part in a page that was built is most often an advertisement or a counter.
        faults = {one.reason: one for url, one in self._faults if self._is_shell or is_of_site(url, self._document.url)}
        return replace(self._document, body=await self._html(), encoding="utf-8"), list(faults.values())

    async def close(self) -> None:
        for task in self._loading:
            task.cancel()
        if self._context:
            with suppress(playwright.Error):
                await self._context.close()

    async def _settle(self) -> None:
        started = changed = time.monotonic()
        last = None
        while not self.refusal:
            await asyncio.sleep(POLL_SECONDS)
            text = None
            try:
                if (text := await self._page.evaluate(_TEXT)) != last:
                    self._is_shell = len(text) < MAX_SHELL_TEXT and _is_shell(await self._html())
            except playwright.Error as error:
                if "navigat" not in error.message:  # Else a script is only leaving for another page.
                    raise
            now = time.monotonic()
            if self._loading or text is None or text != last:
                changed, last = now, text
            if now - changed >= (PATIENCE_SECONDS if self._is_shell else CALM_SECONDS):
                return
            if not self._is_shell and now - started >= RESTLESS_SECONDS:
                self._faults += [(url, Unavailable("still loading", passing=True)) for url in self._loading.values()]
                return

    async def _html(self) -> bytes:
        if await self._page.evaluate("document.documentElement.outerHTML.length") > MAX_PAGE_BYTES:
            raise Unavailable("page too large")
        return (await self._page.content()).encode(errors="replace")

    async def _answer(self, route: playwright.Route, asked: playwright.Request) -> None:
        task = asyncio.current_task()
        assert task
        self._loading[task] = asked.url
        try:
            with suppress(playwright.Error, asyncio.CancelledError):  # The tab has been closed.
                if reply := await self._reply(asked):
                    await route.fulfill(**reply)
                else:
                    await route.abort("aborted")
        finally:
            del self._loading[task]

    async def _reply(self, asked: playwright.Request) -> dict[str, Any] | None:
        if asked.resource_type == "stylesheet":  # Some scripts wait for their styles.
            return {"content_type": "text/css", "body": ""}
        if asked.is_navigation_request():  # Frames are read afterwards, as those of any page are.
            return await self._page_reply(asked.url) if asked.frame is self._page.main_frame else None
        if asked.resource_type not in _LOADED:
            return None
        try:
            async with self._turns:
                return await self._resource_reply(asked)
        except Unavailable as fault:
            self._faults.append((asked.url, fault))
            return None

    async def _page_reply(self, url: str) -> dict[str, Any] | None:
        """A page that a script goes on to is fetched like any other."""
        if self._is_served:
            try:
                self._navigations += 1
                if self._navigations > MAX_NAVIGATIONS:
                    raise Unavailable("redirect loop", passing=True)
                if not is_of_site(url, self._document.url):
                    return None
                self._document = await self._fetcher.frame(url, self._document.url, language=self._language)
            except Unavailable as fault:
                self.refusal = fault
                return None
            if self._document.url != urldefrag(url).url:  # Relative links must start where the redirect ended.
                self._is_served = False
                return {"content_type": "text/html", "headers": {"Refresh": f"0; url={self._document.url}"}, "body": ""}
        self._is_served = True
        encoding = parse(self._document.body, self._document.encoding).encoding
        return {"content_type": f"text/html; charset={encoding}", "body": self._document.body}

    async def _resource_reply(self, asked: playwright.Request) -> dict[str, Any]:
        self._requests += 1
        if self._requests > MAX_REQUESTS or self._bytes >= MAX_DOCUMENT_BYTES:
            raise Unavailable("too much to load")
        meta = {
            "saguru_asked_by": self._origin,
            "dont_obey_robotstxt": True,
            "dont_cache": True,
            "dont_retry": asked.method != "GET",
        }
        headers = {name: value for name, value in asked.headers.items() if name not in _SET_BY_SCRAPY}
        try:
            request = Request(asked.url, NO_CALLBACK, asked.method, headers, asked.post_data_buffer, meta=meta)
            response = await self._crawler.engine.download_async(request)
        except Exception as error:
            raise explain(error) from error
        self._bytes += len(response.body)
        if response.status >= 500 or response.status == 429:
            self._faults.append((asked.url, Unavailable(f"HTTP {response.status}", passing=True)))
        return _reply_of(asked, response)


def _is_shell(html: bytes) -> bool:
    with suppress(Refused):  # The page's reader will say so.
        return is_shell(Document(html, encoding="utf-8"), gave_findings=True)
    return False


def _reply_of(asked: playwright.Request, response: Response) -> dict[str, Any]:
    """A script may read another origin's answer only if that says so. Playwright would say so for it."""
    given = response.headers.to_unicode_dict()
    headers = {name.lower(): value for name, value in given.items() if name.lower() not in _OF_THE_TRANSFER}
    is_moved = origin_of(response.url) != origin_of(asked.url)  # The browser cannot know.
    if 300 <= response.status < 400 or (
        is_moved and asked.resource_type != "script" and _ALLOWED_ORIGIN not in headers
    ):
        raise Unavailable("redirected to what a script may not read")
    return {"status": response.status, "headers": {_ALLOWED_ORIGIN: _NOBODY, **headers}, "body": response.body}
