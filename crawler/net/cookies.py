"""At the first cookie Scrapy would download the Public Suffix List, blocking the crawl, with no time-out."""

from scrapy.downloadermiddlewares import cookies
from tldextract import TLDExtract


class OfflineSuffixList:
    """An extension that gives Scrapy's cookie middleware, and any subclass of it, the list that tldextract ships."""

    def __init__(self) -> None:
        cookies._split_domain = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
