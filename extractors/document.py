"""A fetched file, with each costly view of it made once and only if asked for."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from saguru.extractors.page.json_ld import read_json_ld
from saguru.extractors.page.lines import Line, read_layout
from saguru.extractors.page.model import PageModel
from saguru.extractors.page.sources import Source, as_html, full_url
from saguru.extractors.page.tidy import Element, Tidied, tidy
from saguru.extractors.text import has_japanese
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
    """A page, a PDF or a workbook. A PDF has a page's views too. They raise ``Refused`` past a limit."""

    def __init__(self, body: bytes | str, url: str = "", encoding: str | None = None) -> None:
        self.body = body
        self.url = url
        self.encoding = encoding
        self.unread: str | None = None  # once the tree is made: the pages of a PDF that it lacks, and why
        self._tokens: dict[str, list[Token]] = {}
        self._steps: dict[Element, str] = {}

    @cached_property
    def format(self) -> str:
        """``workbook`` (any Office container), ``PDF``, ``image``, or ``text`` for pages and CSV."""
        body = self.body if isinstance(self.body, bytes) else b""
        is_late_pdf = b"%PDF-" in body[:1024] and body[-16:].rstrip().endswith(b"%%EOF")  # Viewers skip what leads.
        signed = (name for name, signatures in _SIGNATURES.items() if body.startswith(signatures))
        return next(signed, "PDF" if is_late_pdf else "text")

    @cached_property
    def _source(self) -> Source:
        if self.format == "PDF" and isinstance(self.body, bytes):
            from saguru.extractors.pdf.markup import as_markup

            html, self.unread = as_markup(self.body)
            return Source(html, None)
        return as_html(self.body, self.url, self.encoding)

    @cached_property
    def tidied(self) -> Tidied:
        return tidy(self._source.html, self._source.encoding)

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
        """The top-level JSON-LD objects, with their references to each other put in place."""
        return read_json_ld(self.tidied.json_ld)

    @cached_property
    def page(self) -> PageModel:
        return PageModel(self.tree)

    @cached_property
    def lines(self) -> list[Line]:
        """Every line in reading order, the title's included."""
        return self.page.lines

    @cached_property
    def spans(self) -> dict[Element, range]:
        """For each block element, the numbers of its lines."""
        return {box.element: range(box.start, box.stop) for box in self.page.boxes}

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
        named += [self.page.meta.get("og:url"), self._source.url]
        urls = (self.absolute(url) for url in named if url)
        return next((url for url in urls if url and url.startswith(("http://", "https://"))), None)

    @cached_property
    def _base_url(self) -> str:
        base = next((base.get("href", "") for base in self.tree.iter("base")), "")
        url = self._source.url or self.url
        return full_url(url, base) or url

    def absolute(self, link: str) -> str | None:
        """A link's full URL, or None if it is malformed."""
        return full_url(self._base_url, link, self.tidied.encoding)

    def text_of(self, element: Element) -> str:
        """An element's text, one line per line."""
        box = self.page.box_of.get(element)
        lines = self.lines[box.start : box.stop] if box else read_layout(element).lines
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
