"""When a review or an article was written."""

from collections.abc import Sequence
from itertools import chain

from saguru.extractors.page.tidy import Element
from saguru.extractors.reputation.page import LABEL_WIDTH, Page, width
from saguru.extractors.values.datelines import first_date, looks_dated

NEAR_TITLE = 4  # lines


def is_date_line(folded: str) -> bool:
    """Whether a line gives a date, and is not a sentence that has one in it."""
    return width(folded) <= LABEL_WIDTH and "。" not in folded and looks_dated(folded)


def date_of(roots: Sequence[Element], details: Sequence[str]) -> str | None:
    """The date of the review in these elements. ``details`` are its texts other than the review itself."""
    stated = (
        element.get("datetime") or element.get("content", "")
        for root in roots
        for element in root.iter("time", "meta", "span")
        if element.tag == "time" or element.get("itemprop") == "datePublished"
    )
    return first_date(chain(stated, details))


def article_date(page: Page, diary_heading: int | None, title: int | None) -> str | None:
    """The date of a diary's entry, or else what the page states, or else a date beside its title."""
    document = page.document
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
