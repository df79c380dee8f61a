"""Turn a keyword into structured facts.

These are the public names. Each is imported when first used, so that a worker or a notebook does not load Scrapy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.3.0"

if TYPE_CHECKING:
    from saguru.api.filling import extract as extract
    from saguru.api.filling import extract_async as extract_async
    from saguru.api.running import CrawlFailed as CrawlFailed
    from saguru.api.running import crawl as crawl
    from saguru.api.running import crawl_async as crawl_async
    from saguru.crawler.addon import Addon as Addon
    from saguru.crawler.arguments import Argument as Argument
    from saguru.crawler.feeds import FEED_EXPORTERS as FEED_EXPORTERS
    from saguru.crawler.search.backend import Results as Results
    from saguru.crawler.search.backend import SearchBackend as SearchBackend
    from saguru.crawler.search.backend import SearchBlocked as SearchBlocked
    from saguru.crawler.search.backend import SearchFailed as SearchFailed
    from saguru.crawler.search.backend import SearchStopped as SearchStopped
    from saguru.crawler.search.query import Query as Query
    from saguru.crawler.search.query import Syntax as Syntax
    from saguru.crawler.search_spider import SearchSpider as SearchSpider
    from saguru.crawler.settings import COMMANDS_MODULE as COMMANDS_MODULE
    from saguru.crawler.settings import SPIDER_MODULES as SPIDER_MODULES
    from saguru.crawler.streams.direct import KeyGraph as KeyGraph
    from saguru.extractors.base import Finding as Finding
    from saguru.extractors.base import Refused as Refused
    from saguru.extractors.base import Rejected as Rejected
    from saguru.extractors.base import Subject as Subject
    from saguru.extractors.document import Document as Document
    from saguru.extractors.links import Link as Link
    from saguru.extractors.tables.series import time_series as time_series
    from saguru.pipelines.direct import attributes as attributes
    from saguru.pipelines.direct import lists as lists
    from saguru.pipelines.direct import opinions as opinions
    from saguru.pipelines.direct import recipes as recipes
    from saguru.pipelines.direct import reputation as reputation
    from saguru.pipelines.direct import tables as tables
    from saguru.pipelines.items import Page as Page
    from saguru.pipelines.items import Post as Post
    from saguru.pipelines.schemas import schema as schema
    from saguru.pipelines.seed import Seed as Seed

_HOMES = {
    "crawler.addon": ["Addon"],
    "crawler.arguments": ["Argument"],
    "crawler.feeds": ["FEED_EXPORTERS"],
    "crawler.search.backend": ["SearchBackend", "Results", "SearchFailed", "SearchBlocked", "SearchStopped"],
    "crawler.search.query": ["Query", "Syntax"],
    "crawler.search_spider": ["SearchSpider"],
    "crawler.settings": ["SPIDER_MODULES", "COMMANDS_MODULE"],
    "crawler.streams.direct": ["KeyGraph"],
    "extractors.base": ["Finding", "Subject", "Rejected", "Refused"],
    "extractors.document": ["Document"],
    "extractors.links": ["Link"],
    "extractors.tables.series": ["time_series"],
    "api.filling": ["extract", "extract_async"],
    "pipelines.direct": ["attributes", "reputation", "opinions", "recipes", "tables", "lists"],
    "pipelines.items": ["Page", "Post"],
    "pipelines.seed": ["Seed"],
    "pipelines.schemas": ["schema"],
    "api.running": ["crawl", "crawl_async", "CrawlFailed"],
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'saguru' has no attribute {name!r}")
    return getattr(import_module(f"saguru.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
