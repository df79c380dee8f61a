"""saguru's own settings, checked before anything is fetched."""

import logging
import os
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any

from scrapy.settings import BaseSettings

from saguru.pipelines.errors import CannotRun

logger = logging.getLogger(__name__)

_PREFIX = "SAGURU_"
_KINDS: dict[str, tuple[Callable[[BaseSettings, str], Any], str]] = {
    "1 or 0": (BaseSettings.getbool, "ONLY_NEW REPORT_GONE"),
    "a whole number": (BaseSettings.getint, "WORKERS"),
    "a number of seconds": (BaseSettings.getfloat, "SEARCH_DELAY PAGE_TIMEOUT"),
    "a JSON object": (BaseSettings.getdict, "EXTRACTORS OPTIONS ATTRIBUTE_WORDS SEARCH_BACKENDS KEYGRAPH"),
    "a path": (BaseSettings.get, "STORE SUMMARY FAILED_SEEDS LOCAL_PATH"),
    "text": (BaseSettings.get, "ALLOWED_NETWORKS CONTACT BRAVE_API_KEY SEARXNG_URL JETSTREAM_URL REDIS_URL TURNS"),
}
_EXPECTED = {_PREFIX + name: what for what, (_, names) in _KINDS.items() for name in names.split()}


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
