"""saguru's spiders as a Scrapyd project. Install saguru where Scrapyd runs: the egg holds only these settings."""

import saguru

SPIDER_MODULES = saguru.SPIDER_MODULES
FEED_EXPORTERS = saguru.FEED_EXPORTERS
LOG_LEVEL = "WARNING"
