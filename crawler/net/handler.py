"""Scrapy's HTTP handler, with connections that are guarded, verified, and say how they ended."""

from typing import Any

from scrapy import Request
from scrapy.core.downloader.contextfactory import _ScrapyClientContextFactory
from scrapy.core.downloader.handlers import http11
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import TCP4ClientEndpoint
from twisted.internet.error import ConnectionDone
from twisted.python.failure import Failure
from twisted.web.client import HTTPConnectionPool

from saguru.crawler.net.addresses import PRIVATE, AddressGuard, Forbidden
from saguru.crawler.net.completeness import RESET
from saguru.crawler.net.tls import Verifier

# Most hosts are met once. Twisted's four minutes would keep more sockets open than a process may have.
IDLE_CONNECTION_SECONDS = 5
MAX_HEADER_BYTES = 256 * 1024  # as in Chrome; Twisted stops at 16 KiB, which a security policy can pass
# A response's headers are all that Scrapy takes from the connection once the body has ended.
_RESET_HEADER = b"X-Saguru-Reset"


class HeaderTooLarge(Exception):
    """The message is the reason that users read."""


class GuardedHandler(http11.HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._pool = _GuardedPool(self._pool, crawler)
        self._fail_on_dataloss_warned = True  # Scrapy's advice is to accept cut pages. The summary counts them.
        policy: Any = self._contextFactory
        if crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES") and type(policy) is _ScrapyClientContextFactory:
            policy = Verifier(crawler, policy)
        self._contextFactory = policy

    async def download_request(self, request: Request) -> Response:
        response = await super().download_request(request)
        if response.headers.pop(_RESET_HEADER, None) and "partial" in response.flags:
            response.flags.append(RESET)
        return response


class _Protocol(http11._LenientHTTP11ClientProtocol):
    def connectionMade(self) -> None:
        # Above TLS, a reset looks like the missing farewell that many servers end a whole response with.
        tcp: Any = getattr(self.transport, "transport", self.transport)
        pass_on = tcp.connectionLost

        def note_reset(reason: Failure) -> None:
            if not isinstance(reason.value, ConnectionDone) and (response := getattr(self._parser, "response", None)):
                response.headers.addRawHeader(_RESET_HEADER, b"1")
            pass_on(reason)

        tcp.connectionLost = note_reset

    def request(self, request: Any) -> Deferred[Any]:
        sent = super().request(request)
        parser: Any = self._parser
        parser.MAX_LENGTH, parser.lineLengthExceeded = MAX_HEADER_BYTES, _refuse_header
        return sent


def _refuse_header(line: bytes) -> None:
    raise HeaderTooLarge(f"a response header is over {MAX_HEADER_BYTES // 1024} KiB: only the site can mend that")


class _Factory(http11._LenientHTTP11ClientFactory):
    def buildProtocol(self, addr: Any) -> _Protocol:
        return _Protocol(self._quiescentCallback)  # type: ignore[no-untyped-call]


class _GuardedPool(HTTPConnectionPool):
    """Judges the address again once connected, before the request is sent: a name may resolve differently twice."""

    def __init__(self, pool: HTTPConnectionPool, crawler: Crawler) -> None:
        vars(self).update(vars(pool))
        self._factory = _Factory
        self.cachedConnectionTimeout = IDLE_CONNECTION_SECONDS
        self._crawler = crawler

    def getConnection(self, key: Any, endpoint: Any) -> Any:
        to_proxy = key[0] == b"http-proxy" or isinstance(endpoint, TCP4ClientEndpoint)
        guard = self._crawler.get_downloader_middleware(AddressGuard)
        if guard and not to_proxy:
            endpoint = _GuardedEndpoint(endpoint, guard, key[1].decode().strip("[]").lower(), key[2])
        return super().getConnection(key, endpoint)


class _GuardedEndpoint:
    def __init__(self, endpoint: Any, guard: AddressGuard, host: str, port: int) -> None:
        self._endpoint = endpoint
        self._guard = guard
        self._origin = host, port

    def connect(self, factory: Any) -> Deferred[Any]:
        connected: Deferred[Any] = self._endpoint.connect(factory)
        return connected.addCallback(self._judge)

    def _judge(self, protocol: Any) -> Any:
        if not self._guard.permits(*self._origin, protocol.transport.getPeer().host):
            protocol.transport.abortConnection()
            raise Forbidden(PRIVATE)
        return protocol
