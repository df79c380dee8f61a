"""The settings, checked before anything is fetched."""

import logging
import os
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any

from scrapy.crawler import Crawler
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, default_settings

from saguru.pipelines.errors import CannotRun

logger = logging.getLogger(__name__)

_PREFIX = "SAGURU_"
_KINDS: dict[str, tuple[Callable[[BaseSettings, str], Any], str]] = {
    "1 or 0": (BaseSettings.getbool, "ONLY_NEW REPORT_GONE DISTRUST_SEEDS"),
    "a whole number": (BaseSettings.getint, "WORKERS"),
    "a number of seconds": (BaseSettings.getfloat, "SEARCH_DELAY PAGE_TIMEOUT"),
    "a JSON object": (BaseSettings.getdict, "EXTRACTORS OPTIONS ATTRIBUTE_WORDS SEARCH_BACKENDS KEYGRAPH"),
    "a path": (BaseSettings.get, "STORE SUMMARY FAILED_SEEDS LOCAL_PATH"),
    "text": (BaseSettings.get, "ALLOWED_NETWORKS CONTACT BRAVE_API_KEY SEARXNG_URL JETSTREAM_URL REDIS_URL TURNS"),
}
_EXPECTED = {_PREFIX + name: what for what, (_, names) in _KINDS.items() for name in names.split()}
# Scrapy's settings for its scheduler and spider middlewares, by their starts, with what to use instead.
_IDLE = {
    "DEPTH_": "Use -a follow=N.",
    "DUPEFILTER_": "Each seed reads a URL once.",
    "HTTPERROR_": "A page with an error status is never read.",
    "SCHEDULER": "To share the work among machines, use `saguru submit`.",
    "URLLENGTH_LIMIT": "",
}


def name_idle_settings(crawler: Crawler) -> None:
    """Our spiders' requests pass neither the scheduler nor the spider middlewares."""
    settings = crawler.settings
    for name in sorted(map(str, settings)):
        instead = next((text for start, text in _IDLE.items() if name.startswith(start)), None)
        if instead is not None and _is_changed(settings, name):
            logger.warning("%s has no effect on saguru's spiders. %s", name, instead)
    for middleware in map(type, crawler.engine.scraper.spidermw.middlewares):
        if not middleware.__module__.startswith(("scrapy.", "saguru.")):
            remedy = "Use a downloader middleware or an item pipeline."
            name = f"{middleware.__module__}.{middleware.__name__}"
            logger.warning("The spider middleware %s has no effect on saguru's spiders. %s", name, remedy)
    for scheme in ("http", "https"):
        if handler := settings.getdict("DOWNLOAD_HANDLERS").get(scheme):
            logger.warning(
                "%s replaces saguru's %s handler, so an address is checked only before connecting.", handler, scheme
            )


def _is_changed(settings: BaseSettings, name: str) -> bool:
    if (settings.getpriority(name) or 0) < SETTINGS_PRIORITIES["project"] or not hasattr(default_settings, name):
        return False
    default = getattr(default_settings, name)
    return str(settings[name]) not in ((str(default),) if default else ("", "0", "False", "false", "[]", "None"))


def check_reactor(settings: BaseSettings) -> None:
    """Our spiders are asyncio code, and their address guard and download handler are Twisted's."""
    usual = default_settings.TWISTED_REACTOR
    if settings["TWISTED_REACTOR"] not in (usual, None) or not settings.getbool("TWISTED_REACTOR_ENABLED"):
        raise CannotRun(f"saguru's spiders need Scrapy's default reactor: TWISTED_REACTOR={usual}, and enabled")


def check_settings(settings: BaseSettings) -> None:
    for name in map(str, settings):
        if name in _EXPECTED and settings[name] is not None:
            _check_value(settings, name)
        elif name not in _EXPECTED and name.upper().startswith(_PREFIX):
            # Only a near miss, and only a warning: a user's own back end may have settings of this form.
            known = (known.removeprefix(_PREFIX) for known in _EXPECTED)
            for nearest in get_close_matches(name.upper().removeprefix(_PREFIX), list(known), 1, 0.8):
                logger.warning("saguru has no setting %s. Did you mean %s?", name, _PREFIX + nearest)
    if settings.getbool("SAGURU_REPORT_GONE") and not settings.getbool("SAGURU_ONLY_NEW"):
        raise CannotRun("SAGURU_REPORT_GONE adds to a feed of changes: add -s SAGURU_ONLY_NEW=1")


def _check_value(settings: BaseSettings, name: str) -> None:
    read, _ = _KINDS[_EXPECTED[name]]
    try:
        if isinstance(value := read(settings, name), int | float) and value < 0:
            raise ValueError
    except (ValueError, TypeError):
        raise CannotRun(f"Bad setting {name}={settings[name]}: expected {_EXPECTED[name]}") from None


def setting_or_environment(settings: BaseSettings, name: str) -> str:
    return str(settings.get(name) or os.environ.get(name) or "").strip()
