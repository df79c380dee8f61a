"""Workbooks, CSV and HTML as sheets. The content says which is which, since servers and file names often do not."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from saguru.extractors.document import Document
from saguru.extractors.tables.grid import Sheet

_MARKUP = re.compile(r"\A\s*<[!?a-z]|<(?:!doctype|html|head|body|table|meta|title|div)[\s>]", re.IGNORECASE | re.ASCII)
_SNIFFED = 4096


class Tab(NamedTuple):
    """A sheet that has not been read yet."""

    name: str
    read: Callable[[], Sheet]
    hidden: bool = False


def is_markup(document: Document) -> bool:
    start = document.body[:_SNIFFED]
    text = start if isinstance(start, str) else start.replace(b"\0", b"").decode("ascii", "ignore")
    return document.format == "text" and _MARKUP.search(text) is not None


def tabs_of(document: Document) -> Iterator[Tab]:
    """Raises ``Refused`` for a file that cannot be opened; ``Tab.read`` does so for a sheet."""
    body = document.body
    if document.format == "workbook" and isinstance(body, bytes):
        from saguru.extractors.tables.readers import xls, xlsx

        return xlsx.tabs(body) if body.startswith(b"PK") else xls.tabs(body)
    from saguru.extractors.tables.readers import delimited, html

    return html.tabs(document) if is_markup(document) else delimited.tabs(body)
