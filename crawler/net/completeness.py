"""A response that was cut on its way is not the page: ``12,000`` may be the start of ``12,000,000円``.

Scrapy notices a body that is shorter than its stated length. It passes one that has no stated length and ends in a
reset, and decompresses a cut stream as far as it goes.
"""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.exceptions import ResponseDataLossError
from scrapy.http import Response
from scrapy.utils import _compression as codecs

RESET = "reset"  # a response's flag
_CHUNK_BYTES = 2**16
_EDGE_BYTES = 1024
_OPENS = re.compile(rb"<html[\s>]", re.IGNORECASE)
_CLOSES = re.compile(rb"</html\s*>\s*$", re.IGNORECASE)


class Completeness:
    """A downloader middleware on the network's side of decompression and of the cache."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        settings = self._crawler.settings
        is_wanted = request.meta.get("download_fail_on_dataloss", settings.getbool("DOWNLOAD_FAIL_ON_DATALOSS"))
        if not is_wanted or response.status != 200 or request.method == "HEAD" or "download_stopped" in response.flags:
            return response
        if is_cut(response, request.meta.get("download_maxsize", settings.getint("DOWNLOAD_MAXSIZE"))):
            if again := self._retry(request):
                return again
            raise ResponseDataLossError
        # A server that dies closes its connection in order. Some pages never have the end tag, so ask once more.
        if "retry_times" not in request.meta and lacks_its_end(response):
            return self._retry(request) or response
        return response

    def _retry(self, request: Request) -> Request | None:
        assert self._crawler.spider
        if request.meta.get("dont_retry") or not self._crawler.settings.getbool("RETRY_ENABLED"):
            return None
        return get_retry_request(request, spider=self._crawler.spider, reason="cut short")


def is_cut(response: Response, limit: int) -> bool:
    coding = (response.headers.get("Content-Encoding") or b"").rpartition(b",")[2].strip().lower()
    if coding in _DECODERS and response.body:
        return _stream_is_cut(_DECODERS[coding](response.body), limit)
    return RESET in response.flags and not _CLOSES.search(response.body[-_EDGE_BYTES:])


def lacks_its_end(response: Response) -> bool:
    is_html = "partial" in response.flags and _OPENS.search(response.body[:_EDGE_BYTES])
    return bool(is_html) and b"</html" not in response.body[-_EDGE_BYTES:].lower()


def _stream_is_cut(pieces: Iterator[bytes], limit: int) -> bool:
    """Some servers never finish a stream, or reset after the last byte. The page's end tag then shows it whole."""
    size, tail = 0, b""
    try:
        for piece in pieces:
            size, tail = size + len(piece), (tail + piece)[-_EDGE_BYTES:]
            if 0 < limit < size:
                break  # Scrapy refuses it next.
    except gzip.BadGzipFile:  # Bytes after the end, or a wrong label or checksum: nothing is missing.
        pass
    except (EOFError, zlib.error, codecs.brotli.error, codecs.zstd.ZstdError):  # type: ignore[attr-defined]
        return not _CLOSES.search(tail)
    return False


def _read(opener: Callable[[io.BytesIO], Any], body: bytes) -> Iterator[bytes]:
    return iter(partial(opener(io.BytesIO(body)).read1, _CHUNK_BYTES), b"")


def _inflate(body: bytes) -> Iterator[bytes]:
    has_header = body[0] & 15 == zlib.DEFLATED and not int.from_bytes(body[:2]) % 31
    stream = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
    while not stream.eof and (piece := stream.decompress(body, _CHUNK_BYTES)):
        body = stream.unconsumed_tail
        yield piece
    if not stream.eof:
        raise EOFError


def _unbrotli(body: bytes) -> Iterator[bytes]:
    stream = codecs.brotli.Decompressor()  # type: ignore[attr-defined]
    while not stream.is_finished() and (piece := stream.process(body, output_buffer_limit=_CHUNK_BYTES)):
        body = b""
        yield piece
    if not stream.is_finished():
        raise EOFError


# Each raises EOFError where the stream stops before its end.
_DECODERS: dict[bytes, Callable[[bytes], Iterator[bytes]]] = {
    **dict.fromkeys((b"gzip", b"x-gzip"), partial(_read, gzip.open)),
    b"zstd": partial(_read, codecs.zstd.open),  # type: ignore[attr-defined]
    b"deflate": _inflate,
    b"br": _unbrotli,
}
