"""The pages that a site's sitemap lists."""

from itertools import islice
from urllib.parse import urljoin

from lxml import etree
from scrapy.utils.sitemap import Sitemap

from saguru.crawler.net.fetcher import Fetcher
from saguru.crawler.sources.collections import Unavailable
from saguru.extractors.base import Rejected
from saguru.extractors.links import MAX_LINKS, Link
from saguru.pipelines.archives import gunzipped
from saguru.pipelines.sites import is_of_site

MAX_FILES = 3
MAX_BYTES = 2**20  # Those that matter come first.


async def sitemap_links(fetcher: Fetcher, home: str, language: str) -> list[Link]:
    """Empty if it has no sitemap, which is no fault. Of an index, the lists of pages come before those of posts."""
    named = [url for url in fetcher.sitemaps_of(home) if is_of_site(url, home)]
    waiting, links = named or [urljoin(home, "/sitemap.xml")], list[Link]()
    for _ in range(MAX_FILES):
        if not waiting or links:
            break
        try:
            async with fetcher.from_web(waiting.pop(0), language=language, typed=False) as fetched:
                sitemap = Sitemap(gunzipped(fetched.body)[:MAX_BYTES])
                urls = [entry["loc"] for entry in islice(sitemap, MAX_LINKS) if is_of_site(entry["loc"], home)]
        except (Unavailable, Rejected, etree.LxmlError, StopIteration):
            continue
        if sitemap.type == "sitemapindex":
            waiting += sorted(urls, key=lambda url: "page" not in url)
        else:
            links = [Link(url, "") for url in urls]
    return links
