"""Who published a page."""

import ipaddress
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from saguru.models.wordlists import rows

if TYPE_CHECKING:
    from tldextract import TLDExtract

TRACKING = ("utm_source", "utm_medium", "utm_campaign", "utm_term", "utm_content", "gclid", "fbclid", "srsltid")


def site_of(url: str) -> str:
    """The registered domain or a blog host's tenant; an IP address with its port. A file is a site of its own.

    >>> [site_of(url) for url in ("https://www.example.co.jp/a", "https://ameblo.jp/hana/1", "http://127.0.0.1:81/")]
    ['example.co.jp', 'ameblo.jp/hana', '127.0.0.1:81']
    """
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return url
    host = _in_punycode(parts.hostname).rstrip(".")
    if is_ip_address(host) or "." not in host:
        return parts.netloc.rpartition("@")[2].lower()
    tenant = parts.path.lstrip("/").partition("/")[0]
    if tenant and _blog_hosts().get(host.removeprefix("www.")) == "path":
        return f"{host.removeprefix('www.')}/{tenant}"
    return _publisher_of(host)


def is_of_site(url: str, page: str) -> bool:
    """False for a malformed URL."""
    try:
        return site_of(url) == site_of(page)
    except ValueError:
        return False


def _in_punycode(host: str) -> str:
    try:
        return host if host.isascii() else host.encode("idna").decode()
    except UnicodeError:
        return host


def is_ip_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


@lru_cache(maxsize=4096)
def _publisher_of(host: str) -> str:
    domain = _suffix_list()(host).top_domain_under_public_suffix or ".".join(host.split(".")[-2:])
    return host.removeprefix("www.") if _blog_hosts().get(domain) == "subdomain" else domain


@cache
def _blog_hosts() -> dict[str, str]:
    return {row[0]: row[1] for row in rows("crawl/blog_hosts")}


@cache
def _suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract

    # The list that ships with the library: no download and no cache folder.
    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
