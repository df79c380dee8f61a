"""How saguru's own spiders download. Each line that overrides an unsafe Scrapy default says why."""

from typing import Any

from saguru import __version__
from saguru.crawler.sources.collections import MAX_DOCUMENT_BYTES

DOWNLOADING: dict[str, Any] = {
    # Both open a port that runs Python.
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "ROBOTSTXT_OBEY": True,
    "DOWNLOAD_MAXSIZE": MAX_DOCUMENT_BYTES,
    "DOWNLOAD_WARNSIZE": MAX_DOCUMENT_BYTES,
    # A page's link must not read a file or a bucket.
    "DOWNLOAD_HANDLERS": {
        **dict.fromkeys(("file", "data", "ftp", "s3")),
        **dict.fromkeys(("http", "https"), "saguru.crawler.net.handler.GuardedHandler"),
    },
    "DEFAULT_REQUEST_HEADERS": {
        "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
        "Accept-Language": "ja,en;q=0.5",
    },
    "URLLENGTH_LIMIT": 16_384,  # A Japanese character takes nine in a URL.
    "DOWNLOADER_MIDDLEWARES": {
        "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
        "saguru.crawler.net.robots.Robots": 100,
        "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
        "saguru.crawler.net.refresh.Refresh": 580,
        "saguru.crawler.net.cache.PageCache": 585,
        "saguru.crawler.net.completeness.Completeness": 595,
        "saguru.crawler.net.addresses.AddressGuard": 760,  # after the proxy is chosen
        "saguru.crawler.net.pace.HostPace": 950,
    },
    "EXTENSIONS": {"saguru.crawler.net.cookies.OfflineSuffixList": 0},
    "HTTPCACHE_POLICY": "saguru.crawler.net.cache.WholeAnswersOnly",
    "SAGURU_TURNS": "saguru.crawler.net.pace.Turns",
    "DOWNLOAD_DELAY": 1.0,
    "DOWNLOAD_DELAY_JITTER": 0,
    "DOWNLOAD_SLOTS": {
        "search": {"delay": 0},  # Searches have a pace of their own.
        "browser": {"delay": 0, "concurrency": 24},
    },
    "CONCURRENT_REQUESTS": 32,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 2,
    "DOWNLOAD_TIMEOUT": 30,
    "DNS_TIMEOUT": 15,
    "RETRY_TIMES": 3,
    "RETRY_GIVE_UP_LOG_LEVEL": "DEBUG",  # The summary counts them.
    "REDIRECT_MAX_TIMES": 10,
    "METAREFRESH_MAXDELAY": 60,  # A longer one ends a session, or reloads a page that is meant to be read.
}


def user_agent(contact: str) -> str:
    return f"saguru/{__version__} (Scrapy-based crawler{f'; +{contact}' if contact else ''})"
