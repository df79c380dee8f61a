"""Turn a keyword into structured facts.

These are the public names. Each is imported when first used, so that a worker or a notebook does not load Scrapy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from saguru.crawler.addon import Addon as Addon

_HOMES = {
    "crawler.addon": ["Addon"],
    "crawler.arguments": ["Argument"],
    "crawler.feeds": ["FEED_EXPORTERS"],
    "crawler.search.backend": ["SearchBackend", "Results", "SearchFailed", "SearchBlocked", "SearchStopped"],
    "crawler.search.query": ["Query", "Syntax"],
    "crawler.search_spider": ["SearchSpider"],
    "extractors.base": ["Finding", "Subject", "Rejected"],
    "extractors.document": ["Document"],
    "extractors.links": ["Link"],
    "pipelines.items": ["Page", "Seed"],
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'saguru' has no attribute {name!r}")
    return getattr(import_module(f"saguru.{_HOME_OF[name]}"), name)
