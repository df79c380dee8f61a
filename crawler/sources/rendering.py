"""Whether a crawl renders pages. Playwright is imported for the first that needs it."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from scrapy.crawler import Crawler

from saguru.crawler.arguments import Argument, one_of
from saguru.crawler.extras import require
from saguru.crawler.net.fetcher import Fetcher
from saguru.crawler.sources.collections import Fetched, Unavailable
from saguru.extractors.document import Document
from saguru.extractors.page.sources import is_markup, is_mhtml

if TYPE_CHECKING:
    from saguru.crawler.net.browser import Browser


def _mode(text: str) -> str:
    if (mode := one_of("auto", "always", "never")(text)) == "always":
        require("playwright", "browser", "render=always")
    return mode


RENDER = Argument("run a web page's scripts: always, never, or auto for empty shells (the browser extra)", _mode)


class Renderer:
    def __init__(self, crawler: Crawler, fetcher: Fetcher, mode: str | None) -> None:
        self._crawler, self._fetcher = crawler, fetcher
        self._browser: Browser | None = None
        self._mode = mode or "auto"
        self.is_missing = self._mode == "auto" and not find_spec("playwright")
        self.renders_shells = self._mode == "auto" and not self.is_missing

    def must_render(self, fetched: Fetched) -> bool:
        is_page = Document(fetched.body).format == "text"
        return self._mode == "always" and is_page and is_markup(fetched.body) and not is_mhtml(fetched.body)

    async def render(self, fetched: Fetched, language: str) -> tuple[Fetched, list[Unavailable]]:
        from saguru.crawler.net.browser import Browser

        self._browser = self._browser or Browser(self._crawler, self._fetcher)
        return await self._browser.render(fetched, language)

    async def aclose(self) -> None:
        if self._browser:
            await self._browser.close()
