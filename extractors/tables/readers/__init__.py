"""Workbooks, CSV, HTML and PDF as sheets. The content says which is which, as servers and names often do not."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from saguru.extractors.document import Document
from saguru.extractors.page import sources
from saguru.extractors.tables.grid import Sheet


class Tab(NamedTuple):
    """A sheet that has not been read yet."""

    name: str
    read: Callable[[], Sheet]
    hidden: bool = False


def is_markup(document: Document) -> bool:
    return document.format == "text" and sources.is_markup(document.body)


def tabs_of(document: Document, pages: str = "") -> Iterator[Tab]:
    """Raises ``Refused`` for a file that cannot be opened; ``Tab.read`` does so for a sheet."""
    body = document.body
    if document.format == "workbook" and isinstance(body, bytes):
        from saguru.extractors.tables.readers import xls, xlsx

        return xlsx.tabs(body) if body.startswith(b"PK") else xls.tabs(body)
    if document.format == "PDF" and isinstance(body, bytes):
        from saguru.extractors.tables.readers import pdf

        return pdf.tabs(body, pages)
    from saguru.extractors.tables.readers import delimited, html

    return html.tabs(document) if is_markup(document) else delimited.tabs(body)
