"""Whom HTTPS trusts, and why a handshake failed."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import certifi
from OpenSSL import SSL
from scrapy.core.downloader.contextfactory import _ScrapyClientContextFactory
from scrapy.crawler import Crawler
from service_identity import CertificateError, VerificationError
from twisted.internet._sslverify import ClientTLSOptions
from twisted.python.failure import Failure
from twisted.web.client import BrowserLikePolicyForHTTPS

UNTRUSTED = "certificate not trusted"
OLD_TLS = (
    "the site's TLS is too old: to allow it, "
    "-s DOWNLOAD_TLS_MIN_VERSION=TLSv1.0 -s DOWNLOADER_CLIENT_TLS_CIPHERS=DEFAULT:@SECLEVEL=0"
)
_TRUST_IT = "put it in a PEM file and name that in the environment variable SSL_CERT_FILE"
_CODES = SSL.X509VerificationCodes
_REJECTIONS = {
    _CODES.ERR_CERT_HAS_EXPIRED: "it has expired",
    _CODES.ERR_CERT_NOT_YET_VALID: "it is not valid yet, or this machine's clock is wrong",
    _CODES.ERR_DEPTH_ZERO_SELF_SIGNED_CERT: f"it is self-signed. To trust it, {_TRUST_IT}",
    _CODES.ERR_SELF_SIGNED_CERT_IN_CHAIN: f"its root is unknown. To trust that, {_TRUST_IT}",
    _CODES.ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY: (
        f"the site does not send its intermediate certificate, or the issuer is private. Get the issuer's, {_TRUST_IT}"
    ),
}
_SIGNS_OF_AGE = ("unsupported protocol", "protocol version", "key too small", "handshake failure", "legacy sigalg")


class CertificateRejected(Exception):
    """The message is the reason that users read."""


class Verifier(BrowserLikePolicyForHTTPS):
    """Trusts the machine's roots and certifi's: OpenSSL finds none of its own on Windows and plain macOS."""

    def __init__(self, crawler: Crawler, scrapys: _ScrapyClientContextFactory) -> None:
        self._scrapys = scrapys
        self._ciphers = crawler.settings["DOWNLOADER_CLIENT_TLS_CIPHERS"]

    @cached_property
    def _context(self) -> SSL.Context:
        """One for the run, as loading the roots takes longer than a handshake."""
        context = self._scrapys._get_context()
        context.set_default_verify_paths()
        context.load_verify_locations(certifi.where())
        if "@SECLEVEL" in (self._ciphers or ""):  # Twisted drops it when it lists the ciphers.
            context.set_cipher_list(self._ciphers.encode())
        return context

    def creatorForNetloc(self, hostname: bytes, port: int) -> Any:
        return ClientTLSOptions(lambda protocol: _Connection(self._context, protocol), hostname.decode("ascii"))


class _Connection(SSL.Connection):
    """Twisted turns verification on and checks the host's name, but keeps no word of why a chain was refused."""

    def __init__(self, context: SSL.Context, protocol: Any) -> None:
        super().__init__(context)
        self._protocol = protocol

    def set_verify(self, mode: int, callback: Callable[..., bool] | None = None) -> None:
        def verify(connection: SSL.Connection, certificate: Any, code: int, depth: int, is_sound: int) -> bool:
            assert callback
            if is_sound:
                return callback(connection, certificate, code, depth, is_sound)
            why = _REJECTIONS.get(code, f"OpenSSL's verification error {code}")
            self._protocol.failVerification(Failure(CertificateRejected(f"{UNTRUSTED}: {why}")))  # type: ignore[no-untyped-call]
            return False

        super().set_verify(mode, verify)


def tls_fault(error: BaseException) -> str | None:
    if isinstance(error, CertificateRejected):
        return str(error)
    if isinstance(error, VerificationError | CertificateError):
        return f"{UNTRUSTED}: it is for another host"
    if not isinstance(error, SSL.Error):
        return None
    if any(sign in str(error) for sign in _SIGNS_OF_AGE):
        return OLD_TLS
    return "the site does not speak HTTPS on this port: try http://" if "wrong version" in str(error) else None
