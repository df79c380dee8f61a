"""A page with its frames put in place, as a browser shows it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import turbohtml

from saguru.extractors.page.sources import as_html, full_url
from saguru.extractors.page.tidy import parse

# Frames are put in place outside the workers, where no time limit holds.
MAX_BYTES = 2 * 2**20
_FRAME_TAG = re.compile(rb"<(i?)frame\s[^<>]{0,2000}", re.IGNORECASE)
_TARGET = re.compile(rb"""\ssrc(doc)?\s*=\s*["']?([^"'\s]*)""", re.IGNORECASE)


def frame_hints(body: bytes) -> Iterator[tuple[str, bool]]:
    """Each frame's target and whether it is an iframe, roughly, so that few pages need parsing for it."""
    for tag in _FRAME_TAG.finditer(body if len(body) <= MAX_BYTES else b""):
        if target := _TARGET.search(tag[0]):
            yield "" if target[1] else target[2].decode("latin-1"), bool(tag[1])


class Frame(NamedTuple):
    element: turbohtml.Element
    url: str
    content: str | None  # if the page itself holds it

    @property
    def is_inline(self) -> bool:
        return self.element.tag == "iframe"


class FramedPage:
    """Its links are made absolute, since each frame has an address and an encoding of its own.

    >>> page = FramedPage(b'<frameset><frame src="in/a.html"></frameset>', "http://a.example/", None)
    >>> page.fill(page.frames[0], FramedPage(b'<a href="b.html">b</a>', page.frames[0].url, None))
    >>> page.html
    '<html><head></head><body><div><div><a href="http://a.example/in/b.html">b</a></div></div></body></html>'
    """

    def __init__(self, body: bytes | str, url: str, encoding: str | None) -> None:
        source = as_html(body, url, encoding)
        self._page = page = parse(source.html, source.encoding)
        declared = page.select_one("base[href]")
        base = (declared and full_url(url, declared.attr("href") or "")) or url
        for link in page.select("a[href], area[href]"):
            link.attrs["href"] = full_url(base, link.attr("href") or "", page.encoding) or ""
        self.frames = [
            Frame(element, target.partition("#")[0], element.attr("srcdoc"))
            for element in page.select("frame[src], iframe[src], iframe[srcdoc]")
            if (target := full_url(base, "" if element.attr("srcdoc") else element.attr("src") or "", page.encoding))
        ]

    def fill(self, frame: Frame, inner: "FramedPage") -> None:
        holder = turbohtml.Element("div")
        frame.element.replace_with(holder)
        holder.set_inner_html(inner._body)

    @property
    def _body(self) -> str:
        if text := self._page.select_one("body > plaintext"):  # That tag has no end.
            return f"<pre>{text.inner_xml}</pre>"
        if body := self._page.select_one("body"):
            return body.inner_html
        return f"<div>{''.join(part.html for part in self._page.select('frameset > div'))}</div>"

    @property
    def html(self) -> str:
        if self._page.select_one("body"):
            return self._page.html
        head = self._page.select_one("head")
        return f"<html>{head.html if head else ''}<body>{self._body}</body></html>"
