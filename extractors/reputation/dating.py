"""When a review or an article was written."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from saguru.extractors.document import Document
from saguru.extractors.page.tidy import Element
from saguru.extractors.reputation.cues import LABEL_WIDTH, width
from saguru.extractors.text import fold
from saguru.extractors.values.datelines import first_date, looks_dated

NEAR_TITLE = 4  # lines
_BARE_LABEL = 16  # the width of a label that stands apart from its date

_VISITED = "宿泊|滞在|利用|訪問|来店|来院|受診|購入|注文|体験|旅行|stay|visit|travel|purchase|experience"
_WRITTEN = "投稿|掲載|記入|回答|更新|posted|reviewed|written|published"
_VISIT, _WRITING = re.compile(_VISITED), re.compile(_WRITTEN)
_LABEL_START = re.compile(rf"(?=(?:{_VISITED}|{_WRITTEN})[^\d]{{0,12}}\d)")


def is_date_line(folded: str) -> bool:
    """Whether a line gives a date, and is not a sentence that has one in it."""
    return width(folded) <= LABEL_WIDTH and "。" not in folded and looks_dated(folded)


def date_of(roots: Sequence[Element], details: Sequence[str], texts: Sequence[str]) -> str | None:
    """When the review in these elements was written. The day of the stay or purchase serves only if that is not shown.

    ``texts`` are all its folded texts, and ``details`` those other than the review itself.
    """
    stated = [
        (element.get("datetime") or element.get("content", ""), fold(element.text or "").strip())
        for root in roots
        for element in root.iter("time", "meta", "span")
        if element.tag == "time" or element.get("itemprop") == "datePublished"
    ]
    visits = set(_visits(texts))
    others = [value for value, shown in stated if not (shown and any(shown in visit for visit in visits))]
    others += [part for text in details for part in _LABEL_START.split(text) if part not in visits]
    return first_date(others) or first_date([*(value for value, _ in stated), *details])


def _visits(texts: Sequence[str]) -> Iterator[str]:
    """The parts that date a visit, by a label of their own or one just before."""
    parts = [part for text in texts if width(text) <= 2 * LABEL_WIDTH for part in _LABEL_START.split(text) if part]
    for before, part in pairwise(["", *parts]):
        label = part if _VISIT.search(part) or looks_dated(before) or width(before) > _BARE_LABEL else before + part
        if _VISIT.search(label) and not _WRITING.search(label):
            yield part


def article_date(document: Document, diary_heading: int | None, title: int | None) -> str | None:
    """The date of a diary's entry, or else what the page states, or else a date beside its title."""
    page = document.page
    entry = [] if diary_heading is None else [page.folded[diary_heading]]
    stated = chain(
        (str(thing.get("datePublished", "")) for thing in document.json_ld),
        (
            meta.get("content", "")
            for meta in document.tree.iter("meta")
            if meta.get("property") == "article:published_time" or meta.get("itemprop") == "datePublished"
        ),
    )
    near = [] if title is None else page.folded[title + 1 : title + NEAR_TITLE] + page.folded[max(0, title - 2) : title]
    return first_date(chain(entry, stated, filter(is_date_line, near)))
