"""Gets a page's frames, and its iframes from the same site, so that they are read as part of it."""

import logging
import re
from collections.abc import Awaitable, Callable
from dataclasses import replace

from saguru.crawler.net.fetcher import Skipped
from saguru.crawler.sources.collections import Collection, Fetched, LeftOut, Unavailable
from saguru.extractors import obstacles
from saguru.extractors.base import Refused
from saguru.extractors.document import Document
from saguru.extractors.page.frames import MAX_BYTES, Frame, FramedPage, frame_hints
from saguru.extractors.page.sources import full_url, is_mhtml
from saguru.pipelines.sites import is_of_site

logger = logging.getLogger(__name__)

MAX_FRAMES = 10  # of one page, at any depth
REMOVED = ("HTTP 404", "HTTP 410")
# A browser saves other sites' iframes beside the page too, and marks each file so.
_SAVED_FROM = re.compile(rb"<!-- saved from url=\(\d+\)(\S+)")


class Framing:
    """For one page. ``source`` may be a download, given a URL and its referer. ``is_wanted`` can leave frames out."""

    def __init__(
        self,
        source: Collection | Callable[[str, str], Awaitable[Fetched]],
        is_wanted: Callable[[Document], bool] | None = None,
    ) -> None:
        self.faults: list[Unavailable] = []  # of frames that may still be there
        self._source = source
        self._is_wanted = is_wanted
        self._met: set[str] = set()
        self._left = MAX_FRAMES

    async def whole(self, fetched: Fetched) -> Fetched:
        hints = ((full_url(fetched.url, target), is_inline) for target, is_inline in frame_hints(fetched.body))
        is_hinted = any(url and self._may_read(url, fetched.url, is_inline) for url, is_inline in hints)
        if not is_hinted or Document(fetched.body).format != "text" or is_mhtml(fetched.body):
            return fetched
        self._met.add(fetched.url)
        try:
            page, has_grown = await self._filled(fetched)
        except Refused:  # The page's reader will say so.
            return fetched
        return replace(fetched, body=page.html.encode(errors="replace"), encoding="utf-8") if has_grown else fetched

    def _may_read(self, url: str, parent: str, is_inline: bool) -> bool:
        if is_inline and not parent.startswith("file:") and not is_of_site(url, parent):
            return False
        return url.startswith(("http:", "https:")) if callable(self._source) else self._source.has(url)

    async def _filled(self, fetched: Fetched) -> tuple[FramedPage, bool]:
        page, has_grown = FramedPage(fetched.body, fetched.url, fetched.encoding), False
        for frame in page.frames:
            if self._left and (inner := await self._get(frame, fetched)) and self._is_content(inner, fetched):
                page.fill(frame, (await self._filled(inner))[0])
                has_grown = True
        return page, has_grown

    async def _get(self, frame: Frame, parent: Fetched) -> Fetched | None:
        if frame.content:
            self._left -= 1
            return replace(parent, url=frame.url, body=frame.content.encode(errors="replace"), encoding="utf-8")
        if frame.url in self._met or not self._may_read(frame.url, parent.url, frame.is_inline):
            return None
        self._met.add(frame.url)
        self._left -= 1
        try:
            inner = await self._source(frame.url, parent.url) if callable(self._source) else self._source.get(frame.url)
        except Unavailable as fault:
            logger.info("The frame %s of %s is not read: %s", frame.url, parent.url, fault.reason)
            if not isinstance(fault, Skipped | LeftOut) and fault.reason not in REMOVED:
                self.faults.append(fault)
            return None
        origins = [_origin(one) for one in (inner, parent)]
        is_foreign = frame.is_inline and all(origins) and not is_of_site(*origins)
        return None if is_foreign or len(inner.body) > MAX_BYTES else inner

    def _is_content(self, inner: Fetched, parent: Fetched) -> bool:
        document = Document(inner.body, inner.url, inner.encoding)
        try:
            is_page = document.format == "text" and not obstacles.replacement(document)
            return is_page and (inner.url == parent.url or not self._is_wanted or self._is_wanted(document))
        except Refused:
            return False


def _origin(fetched: Fetched) -> str:
    """Where it came from, after redirects or before it was saved."""
    if not fetched.url.startswith("file:"):
        return fetched.url
    return mark[1].decode("latin-1") if (mark := _SAVED_FROM.search(fetched.body[:2048])) else ""
