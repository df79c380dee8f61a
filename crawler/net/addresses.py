"""Keeps search results, links and redirects away from private addresses."""

import ipaddress
from typing import Self
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError, IgnoreRequest
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.error import DNSLookupError

from saguru.pipelines.errors import CannotRun
from saguru.pipelines.sites import is_ip_address

_PORTS = {"http": 80, "https": 443}
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class Forbidden(IgnoreRequest):
    """We may not fetch this URL. The message is the reason that users read."""


PRIVATE = "private address (see SAGURU_ALLOWED_NETWORKS)"


class AddressGuard:
    """A downloader middleware that refuses a request before any connection is made."""

    def __init__(self, allowed_networks: list[str]) -> None:
        try:
            self._allowed = [ipaddress.ip_network(network.strip(), strict=False) for network in allowed_networks]
        except ValueError as error:
            raise CannotRun(f"SAGURU_ALLOWED_NETWORKS takes networks such as 10.0.0.0/8: {error}") from error
        self._typed: set[tuple[str, int]] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.settings.getlist("SAGURU_ALLOWED_NETWORKS"))

    def permits(self, host: str, port: int, address: str) -> bool:
        ip = _plain(address)
        return (host, port) in self._typed or _is_public(ip) or any(ip in network for network in self._allowed)

    async def process_request(self, request: Request) -> None:
        host, port = origin_of(request.url)
        try:
            address = host if is_ip_address(host) else await _resolve(host)
        except DNSLookupError as error:
            if request.meta.get("proxy"):  # Where only the proxy can resolve names, only it can judge them.
                return
            raise CannotResolveHostError(str(error)) from error
        # A script can send on what it reads, so only an intranet's own pages may have theirs read it.
        if (page := request.meta.get("saguru_asked_by")) and not _is_public(_plain(address)):
            page_address = page[0] if is_ip_address(page[0]) else await _resolve(page[0])
            is_allowed = any(_plain(address) in network for network in self._allowed)
            if _is_public(_plain(page_address)) or not (is_allowed or page == (host, port)):
                raise Forbidden(PRIVATE)
        if self.permits(host, port, address):
            return
        # Only the host and port that the user typed: a redirect from there to another port is not trusted.
        if request.meta.get("saguru_typed") != (host, port):
            raise Forbidden(PRIVATE)
        self._typed.add((host, port))


def _plain(address: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    """An IPv6 address that only wraps an IPv4 one is judged as that."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv4Address):
        return ip
    embedded = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else None
    return ip.ipv4_mapped or ip.sixtofour or embedded or ip


def _is_public(ip: ipaddress.IPv4Address | ipaddress.IPv6Address) -> bool:
    return ip.is_global and not ip.is_multicast


def origin_of(url: str) -> tuple[str, int]:
    try:
        parts = urlsplit(url)
        if parts.scheme in _PORTS and parts.hostname:
            return parts.hostname, parts.port or _PORTS[parts.scheme]
    except ValueError:
        pass
    raise Forbidden("not an http(s) URL")


async def _resolve(host: str) -> str:
    from twisted.internet import reactor

    return str(await maybe_deferred_to_future(reactor.resolve(host)))  # type: ignore[arg-type]
