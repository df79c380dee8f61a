"""Bytes to one repaired lxml tree, as a browser would build it."""

from typing import NamedTuple

import turbohtml
from lxml import etree

from saguru.extractors.base import Refused

Element = etree._Element

MAX_PAGE_BYTES = 16 * 2**20
MAX_ELEMENTS = 300_000
# Like browsers, the parser stops nesting at 512 and hangs what is deeper beside it, which loses the structure.
MAX_DEPTH = 500

_UNREAD = "script, style, template, rt, rp, iframe, noembed, noframes, svg"
_TOO_DEEP = etree.XPath("boolean(" + "/*" * (MAX_DEPTH + 1) + ")")


class Tidied(NamedTuple):
    tree: Element
    json_ld: list[str]
    scripts: int
    has_microdata: bool
    encoding: str | None


def tidy(body: bytes | str, encoding: str | None = None) -> Tidied:
    """Decode and parse a page, and drop scripts, styles, comments, ruby readings and control characters.

    ``encoding`` is the charset of the HTTP header, if it had one.
    """
    if len(body) > MAX_PAGE_BYTES:
        raise Refused("page too large", f"over {MAX_PAGE_BYTES // 2**20} MiB")
    if (body.count(b"<") if isinstance(body, bytes) else body.count("<")) > 2 * MAX_ELEMENTS:
        raise Refused("page too large", f"over {2 * MAX_ELEMENTS:,} tags")
    page = parse(body, encoding)
    scripts = page.select("script")
    json_ld = [script.text for script in scripts if "ld+json" in (script.attr("type") or "").lower()]
    _keep_image_labels(page)
    page.remove(_UNREAD)
    page.strip_tags("math, math *")
    for element in page.select("[xmlns]"):
        del element.attrs["xmlns"]
    # Going through XML is several times as fast as copying the tree. Recovery admits prefixes such as <o:p>.
    parser = etree.XMLParser(huge_tree=True, recover=True, remove_comments=True, remove_pis=True, collect_ids=False)
    assert page.root is not None
    tree = etree.fromstring(f"<html>{page.root.inner_xml}</html>", parser)
    if language := page.root.attr("lang"):
        tree.set("lang", "".join(filter(str.isprintable, language)))
    if _TOO_DEEP(tree):
        raise Refused("page nested too deeply", f"over {MAX_DEPTH} levels")
    return Tidied(tree, json_ld, len(scripts) - len(json_ld), page.select_one("[itemscope]") is not None, page.encoding)


def parse(body: bytes | str, encoding: str | None) -> turbohtml.Document:
    return _parse(body, "utf-8" if _is_utf8(body) else encoding)


def _is_utf8(body: bytes | str) -> bool:
    """Tools that save a page convert it to UTF-8 and leave its old label. No other text is valid UTF-8 by chance."""
    if isinstance(body, str) or body.isascii():
        return False
    try:
        body.decode()
    except UnicodeDecodeError:
        return False
    return True


def _parse(body: bytes | str, encoding: str | None) -> turbohtml.Document:
    try:
        return turbohtml.parse(
            body, encoding=encoding, detect_encoding=True, positions=False, allow_declarative_shadow_roots=False
        )
    except LookupError:  # Browsers ignore a charset that they do not know.
        return _parse(body, None)


def _keep_image_labels(page: turbohtml.Document) -> None:
    """Drawings go, but star ratings are often drawings with a label."""
    for drawing in page.select("svg[aria-label]"):
        drawing.replace_with(turbohtml.Element("img", {"alt": drawing.attr("aria-label")}))
