"""What a page declares of its publisher."""

import re
from itertools import islice

from lxml import etree

from saguru.extractors.document import Document

COPYRIGHT = re.compile(r"©|copyright|\(c\)", re.IGNORECASE)
_FIRST_IMAGES = 3
_SITE_NAMES = etree.XPath("head/meta[@property='og:site_name']/@content")


def lies_under(document: Document, site: str) -> bool:
    """Whether a page is in a URL's folder: on a shared host, the folder is the site."""
    urls = (document.url, document.canonical_url)
    return bool(own := _folder(site)) and any(_folder(url).startswith(own) for url in urls if url)


def declared_names(document: Document) -> list[str]:
    return list(map(str, _SITE_NAMES(document.tree)))


def logos(document: Document) -> list[str]:
    images = islice(document.tree.iterfind(".//img[@alt]"), _FIRST_IMAGES)
    return [image.get("alt", "") for image in images if "logo" in image.get("src", "") or [*image.iterancestors("h1")]]


def _folder(url: str) -> str:
    bare = re.sub(r"^(?:https?://)?(?:www\.)?|(?<=\w/)[^/]*\.\w+(?:[?#].*)?$|[?#].*", "", url.strip().lower()[:500])
    return bare and f"{bare.rstrip('/')}/"
