"""What a saved page may be besides HTML, a browser's single file (MHTML) or plain text, and where its links lead."""

import re
from typing import NamedTuple
from urllib.parse import quote, urljoin, urlsplit

from w3lib.encoding import resolve_encoding

from saguru.extractors.base import Refused
from saguru.extractors.page.tidy import MAX_PAGE_BYTES
from saguru.extractors.text import decode

MAX_TEXT_LINES = 2**20
_SNIFFED = 4096
_MHTML = re.compile(rb"\A(?:\xef\xbb\xbf)?(?:[\w-]+:.*\n(?:[ \t].*\n)*){0,30}?content-type:\s*multipart/related", re.I)
_MARKUP = re.compile(r"\A\s*<[!?a-z]|<(?:!doctype|html|head|body|table|meta|title|div)[\s>]", re.IGNORECASE | re.ASCII)
_ANY_TAG = re.compile(r"</[a-z]+\d?>|<(?:html|script|p|br|hr|li|dl|h[1-6]|pre|img|a|b)[\s>/]", re.IGNORECASE | re.ASCII)
_QUERY = re.compile(r"[^?#]*\?([^#]*[^#\s])")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


class Source(NamedTuple):
    html: bytes | str
    encoding: str | None
    url: str = ""  # where a single file says that it was saved from


def full_url(base: str, link: str, encoding: str | None = None) -> str | None:
    """None if it is malformed. As in a browser, the query alone is in the encoding of the link's page.

    >>> full_url("http://a.example/", "店?q=京", "Shift_JIS")
    'http://a.example/店?q=%8B%9E'
    """
    codec = "" if link.isascii() else resolve_encoding(encoding or "utf-8") or "utf-8"
    if codec and not codec.startswith("utf") and (query := _QUERY.match(link)):
        escaped = _NOT_ASCII.sub(lambda run: quote(run[0].encode(codec, "xmlcharrefreplace"), safe=""), query[1])
        link = link[: query.start(1)] + escaped + link[query.end(1) :]
    try:
        return urljoin(base, link.strip())
    except ValueError:
        return None


def is_mhtml(body: bytes) -> bool:
    return _MHTML.match(body[:_SNIFFED]) is not None


def is_markup(body: bytes | str) -> bool:
    """Whether a file is laid out as HTML or MHTML. A CSV file with a tag in a cell is not."""
    start = body[:_SNIFFED]
    if isinstance(start, str):
        return _MARKUP.search(start) is not None
    return bool(is_mhtml(start) or _MARKUP.search(start.replace(b"\0", b"").decode("ascii", "ignore")))


def as_html(body: bytes | str, url: str, encoding: str | None) -> Source:
    """A text with no tag keeps its line breaks, and so does a ``.txt`` file that only speaks of tags."""
    if isinstance(body, bytes) and is_mhtml(body):
        return _unpacked(body)
    is_named_text = url.lower().endswith(".txt")
    if len(body) > MAX_PAGE_BYTES or (is_markup(body) and not is_named_text):
        return Source(body, encoding)
    text = body if isinstance(body, str) else decode(body)
    if _MARKUP.match(text) if is_named_text else _ANY_TAG.search(text):
        return Source(body, encoding)
    if text.count("\n") + text.count("\r") - text.count("\r\n") > MAX_TEXT_LINES:
        raise Refused("page too large", f"over {MAX_TEXT_LINES:,} lines")
    return Source(f"<plaintext>{text}", None)


def _unpacked(body: bytes) -> Source:
    """The page, and after it the frames from its own host."""
    from email import message_from_bytes

    message = message_from_bytes(body.removeprefix(b"\xef\xbb\xbf"))
    parts = [part for part in message.walk() if part.get_content_type() in ("text/html", "application/xhtml+xml")]
    if not parts:
        raise Refused("the MHTML file holds no page")
    url = "".join(str(parts[0].get("Content-Location", "")).split())
    pages = [part for part in parts if _host(str(part.get("Content-Location", ""))) == _host(url)]
    bodies = [html for part in pages if isinstance(html := part.get_payload(decode=True), bytes)]
    return Source(
        b"".join([one for one in bodies if b"<frameset" not in one.lower()]), parts[0].get_content_charset(), url
    )


def _host(url: str) -> str:
    try:
        return urlsplit(url.strip()).netloc
    except ValueError:
        return ""
