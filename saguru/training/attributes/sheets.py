"""Reading a user's sheet of right answers, and the pages that it names."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from saguru.crawler.seeds.queue import is_url
from saguru.extractors.base import Subject
from saguru.extractors.document import Document
from saguru.extractors.text import squash
from saguru.report.fetching import fetch_all
from saguru.training import read_records

COLUMNS = ("page", "attribute", "value")
_NAMES = {
    "keyword": ("キーワード", "名前", "名称"),
    "page": ("url", "source", "file", "ページ", "ファイル"),
    "attribute": ("label", "属性", "項目"),
    "value": ("rightvalue", "値", "正しい値"),
}
_USUAL = {other: name for name, others in _NAMES.items() for other in others}


@dataclass(eq=False)
class Lesson:
    """What a sheet says of one keyword on one page."""

    source: str
    document: Document
    subject: Subject
    is_feed: bool  # so that what it does not list was deleted from it
    pairs: list[tuple[str, str]] = field(default_factory=list)


def read_lessons(sheets: Sequence[Path]) -> tuple[list[Lesson], list[str]]:
    """The lessons, and a line for each page that could not be had."""
    rows = defaultdict(list)
    for sheet in sheets:
        for where, row in read_records(sheet, COLUMNS, lambda name: _USUAL.get(squash(name), squash(name))):
            keyword, hypernym, page, attribute, value = (
                _text(row.get(name)) for name in ("keyword", "hypernym", *COLUMNS)
            )
            if not page or (value and not attribute):
                raise ValueError(f"{where}: no {'attribute' if page else 'page'}")
            rows[_source(page, sheet), keyword, hypernym].append((attribute, value, "xpath" in row))
    pages, problems = fetch_all([source for source, _, _ in rows])
    if not pages:
        raise ValueError(problems[0] if problems else "the sheet has no rows")
    documents = {source: Document(page.body, page.url, page.encoding) for source, page in pages.items()}
    return [
        Lesson(
            source,
            documents[source],
            Subject(keyword=keyword, hypernym=hypernym),
            any(is_feed for *_, is_feed in own),
            [(attribute, value) for attribute, value, _ in own],
        )
        for (source, keyword, hypernym), own in rows.items()
        if source in documents
    ], problems


def _text(cell: object) -> str:
    return "" if cell is None else str(cell).strip()


def _source(page: str, sheet: Path) -> str:
    if is_url(page) or page.startswith("file:"):
        return page
    return str(sheet.parent / Path(page.replace("\\", "/")).expanduser())
