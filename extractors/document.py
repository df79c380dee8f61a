"""A fetched file, with each costly view of it made once and only if asked for."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin

from saguru.extractors.lines import Line, read_lines
from saguru.extractors.text import has_japanese
from saguru.extractors.tidy import Element, Tidied, tidy
from saguru.models.tokeniser import Token, tokenise

if TYPE_CHECKING:
    from parsel import Selector

# Servers and file names often give the wrong type, so the first bytes decide.
_SIGNATURES = {
    "workbook": (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"),
    "PDF": (b"%PDF-",),
    "image": (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"RIFF"),
}


class Document:
    """A page or a workbook. The views of a page raise ``Refused`` if it is past a limit."""

    def __init__(self, body: bytes | str, url: str = "", encoding: str | None = None) -> None:
        self.body = body
        self.url = url
        self.encoding = encoding
        self._tokens: dict[str, list[Token]] = {}
        self._steps: dict[Element, str] = {}

    @cached_property
    def format(self) -> str:
        """``workbook`` (any Office container), ``PDF``, ``image``, or ``text`` for pages and CSV."""
        start = self.body[:8] if isinstance(self.body, bytes) else b""
        return next((name for name, signatures in _SIGNATURES.items() if start.startswith(signatures)), "text")

    @cached_property
    def tidied(self) -> Tidied:
        return tidy(self.body, self.encoding)

    @property
    def tree(self) -> Element:
        """The ``html`` element. It always has a ``head``."""
        return self.tidied.tree

    @cached_property
    def selector(self) -> "Selector":
        """The tidied tree for CSS and XPath queries."""
        from parsel import Selector

        return Selector(root=self.tree, type="html")

    @cached_property
    def json_ld(self) -> list[dict[str, Any]]:
        """The top-level JSON-LD objects, with lists and ``@graph`` opened. Broken scripts are left out."""
        objects: list[dict[str, Any]] = []
        for script in self.tidied.json_ld:
            try:
                objects.extend(_top_objects(json.loads(script, strict=False)))
            except (ValueError, RecursionError):
                continue
        return objects

    @cached_property
    def _layout(self) -> tuple[list[Line], dict[Element, range]]:
        return read_lines(self.tree)

    @cached_property
    def lines(self) -> list[Line]:
        """Every line in reading order, the title's included."""
        return self._layout[0]

    @cached_property
    def spans(self) -> dict[Element, range]:
        """For each block element, the numbers of its lines."""
        return self._layout[1]

    @cached_property
    def text(self) -> str:
        return "\n".join([line.text for line in self.lines])

    @cached_property
    def title(self) -> str:
        return next((line.text for line in self.lines if line.block.tag == "title"), "")

    @cached_property
    def is_japanese(self) -> bool:
        """Judged by the text, since templates often declare the wrong language."""
        japanese = sum(len(line.text) for line in self.lines if has_japanese(line.text))
        return japanese > 0.15 * len(self.text)

    @cached_property
    def canonical_url(self) -> str | None:
        """Where the page says that it is published."""
        named = [link.get("href") for link in self.tree.iter("link") if link.get("rel", "").lower() == "canonical"]
        named += [meta.get("content") for meta in self.tree.iter("meta") if meta.get("property") == "og:url"]
        urls = (self.absolute(url) for url in named if url)
        return next((url for url in urls if url and url.startswith(("http://", "https://"))), None)

    @cached_property
    def _base_url(self) -> str:
        base = next((base.get("href", "") for base in self.tree.iter("base")), "")
        return _join(self.url, base) or self.url

    def absolute(self, link: str) -> str | None:
        """A link's full URL, or None if it is malformed."""
        return _join(self._base_url, link)

    def text_of(self, element: Element) -> str:
        """An element's text, one line per line."""
        span = self.spans.get(element)
        lines = read_lines(element)[0] if span is None else self.lines[span.start : span.stop]
        return "\n".join([line.text for line in lines])

    def tokens(self, text: str) -> list[Token]:
        if text not in self._tokens:
            self._tokens[text] = tokenise(text)
        return self._tokens[text]

    def xpath(self, element: Element) -> str:
        """An element's place in the tidied tree. Siblings are numbered once, so many calls stay cheap."""
        steps = []
        while (parent := element.getparent()) is not None:
            if element not in self._steps:
                self._number_children(parent)
            steps.append(self._steps[element])
            element = parent
        return "/".join(["/html", *reversed(steps)])

    def _number_children(self, parent: Element) -> None:
        seen: dict[str, int] = {}
        for place, child in enumerate(parent, 1):
            tag = str(child.tag)
            seen[tag] = seen.get(tag, 0) + 1
            self._steps[child] = f"{tag}[{seen[tag]}]" if tag.isascii() and tag.isalnum() else f"*[{place}]"


def _join(base: str, link: str) -> str | None:
    try:
        return urljoin(base, link.strip())
    except ValueError:
        return None


def _top_objects(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for entry in value:
            yield from _top_objects(entry)
    elif isinstance(value, dict):
        if "@type" in value:
            yield value
        yield from _top_objects(value.get("@graph"))
