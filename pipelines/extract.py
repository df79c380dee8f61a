"""Page → Reading: tidy the page and run its extractors."""

import logging
import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from importlib.machinery import PathFinder
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.utils.asyncio import is_asyncio_available

from saguru.extractors.document import Document
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.items import Page, Reading
from saguru.pipelines.ledger import Ledger
from saguru.pipelines.reading import read
from saguru.pipelines.registry import EXTRACTORS, HELPERS, check_options, load_extractor
from saguru.pipelines.workers import Workers, worker_count

logger = logging.getLogger(__name__)

# Starting a worker costs about as much as reading this many ordinary pages.
PAGES_BEFORE_WORKERS = 50
# Only a worker can be stopped, so a page large enough to be slow always goes to one.
LARGE_PAGE_BYTES = 256 * 1024
PAGE_TIMEOUT = 20
WORKBOOK_TIME_FACTOR = 15


class ExtractPipeline:
    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self._ledger = Ledger.of(crawler)
        self._own = {name: _path_of(found) for name, found in settings.getdict("SAGURU_EXTRACTORS").items()}
        self._paths = {name: path for name, path in (EXTRACTORS | self._own).items() if path}
        self._options = settings.getdict("SAGURU_OPTIONS")
        self._seconds = settings.getfloat("SAGURU_PAGE_TIMEOUT")
        self._automatic = settings.get("SAGURU_WORKERS") is None
        count = worker_count(settings)
        self._workers = Workers(count) if count and is_asyncio_available() else None
        self._pages = 0
        for name, path in self._own.items():
            _check_importable(name, path)
        self.check((), {})
        self._in_script = set(filter(_is_in_script, filter(None, self._own.values())))

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def check(self, names: Sequence[str], options: Mapping[str, str]) -> None:
        """Refuse at the start what would fail on every page."""
        try:
            check_options(self._paths_of(names), {**self._options, **options})
        except ValueError as error:
            raise CannotRun(str(error)) from None

    async def process_item(self, item: Any) -> Any:
        if not isinstance(item, Page):
            return item
        reading = await self._read(item.with_defaults(self._options))
        if reading.problem:
            logger.warning("Refused %s: %s", item.url, reading.problem)
        self._ledger.note_reading(reading)
        return reading

    def close_spider(self) -> None:
        if self._workers:
            self._workers.close()

    async def _read(self, page: Page) -> Reading:
        paths = self._paths_of(page.extract)
        self._pages += 1
        is_workbook = Document(page.body).format == "workbook"
        small = self._pages <= PAGES_BEFORE_WORKERS and len(page.body) < LARGE_PAGE_BYTES and not is_workbook
        if self._workers is None or not self._in_script.isdisjoint(paths) or (self._automatic and small):
            return read(page, paths)
        return await self._workers.read(page, paths, self._seconds * (WORKBOOK_TIME_FACTOR if is_workbook else 1))

    def _paths_of(self, names: Sequence[str]) -> list[str]:
        return [self._path(name) for name in names] or list(self._paths.values())

    def _path(self, name: str) -> str:
        if path := self._paths.get(name) or HELPERS.get(name):
            return path
        nearest = get_close_matches(name, self._paths, 1, 0)[0]
        raise ValueError(f"There is no extractor {name!r}. Did you mean {nearest!r}?")


def _path_of(extractor: Any) -> str:
    """The import path of a module or class; empty for an extractor that is turned off."""
    if isinstance(extractor, type):
        return f"{extractor.__module__}:{extractor.__qualname__}"
    return str(getattr(extractor, "__name__", extractor or ""))


def _is_in_script(path: str) -> bool:
    """A worker cannot import from the main script, or from a spider file that ``runspider`` loaded."""
    package = re.split("[.:]", path)[0]
    return package == "__main__" or (package != "saguru" and PathFinder.find_spec(package) is None)


def _check_importable(name: str, path: str) -> None:
    try:
        if path:
            load_extractor(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise CannotRun(f"SAGURU_EXTRACTORS: cannot load {name} from {path}: {error}") from error
