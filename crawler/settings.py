"""The Scrapy project's settings. The spiders bring the rest with them, so that they work in any project."""

from pathlib import Path

from saguru.crawler.feeds import FEED_EXPORTERS

__all__ = ["FEED_EXPORTERS"]

BOT_NAME = "saguru"
SPIDER_MODULES = ["saguru.crawler.spiders"]
COMMANDS_MODULE = "saguru.commands"
HTTPCACHE_DIR = str(Path(".scrapy/httpcache").absolute())  # A relative one needs a scrapy.cfg.
LOG_LEVEL = "WARNING"
LOG_FORMAT = "%(asctime)s %(levelname)s: %(message)s"
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
DOWNLOAD_VERIFY_CERTIFICATES = True
