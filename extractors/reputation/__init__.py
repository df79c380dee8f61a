"""What people say of a shop or product, after Hasegawa, Kudo and Nakamura.

The paper's wrapper (``patterns``, ``wrapper``, ``induction``) finds one passage a page: mined DOM patterns lead from
the keyword to candidates, and an SVM picks the first that reads as a review. We add three sources of candidates:
repeated structures (``lists``), the sections that the keyword owns (``sections``) and schema.org (``schema``). One
model scores them all (``choice``), with the wrapper's choice, margin and priority among its features.
"""

import re
from collections.abc import Iterable, Mapping
from functools import partial

from saguru.extractors.base import Filtered, Loser, Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.opinions import opinions
from saguru.extractors.reputation.choice import choose, read
from saguru.extractors.reputation.copies import Copies
from saguru.extractors.reputation.cues import has_cue
from saguru.extractors.reputation.findings import Candidate, Review
from saguru.extractors.reputation.model import Model, load
from saguru.extractors.reputation.page import Page
from saguru.extractors.reputation.queries import queries
from saguru.extractors.text import fold
from saguru.models import polarity
from saguru.models.linear import shipped
from saguru.models.tokeniser import tokenise

__all__ = ["Copies", "Review", "check_options", "explain", "extract", "is_before", "queries", "relevant", "review_of"]

GOOD_RATING, POOR_RATING = 3.5, 2.5
TOP_RATING, BOTTOM_RATING = 4.5, 1.5

_TOO_OLD = "written before the date asked for"


def check_options(options: Mapping[str, str]) -> None:
    """Raise ValueError, with a message for the user, for a wrong date or an unusable model."""
    if (since := options.get("since")) and not re.fullmatch(r"\d{4}(-\d\d){0,2}", since[:10]):
        raise ValueError(f"since takes an ISO date such as 2026-04-01, not {since!r}")
    if (wanted := options.get("opinions", "yes")) not in ("yes", "no"):
        raise ValueError(f"opinions takes yes or no, not {wanted!r}")
    if path := options.get("reputation_model"):
        load(path)
    if path := options.get("polarity_model"):
        shipped(polarity.WEIGHTS, polarity.TASK, path)


def relevant(document: Document, subject: Subject) -> bool:
    if not subject.keyword or not Page(document, subject.keyword).names(document.text):
        return False
    folded = fold(document.text)
    return has_cue("experience", folded) or has_cue("review_headings", folded)


def extract(document: Document, subject: Subject, model: Model | None = None) -> list[Review]:
    """Options: ``since`` (an ISO date), ``opinions`` (yes or no), ``reputation_model`` and ``polarity_model`` (paths).

    Without a keyword, the page's lists of reviews and its markup are read as reviews of its own subject.
    """
    winners, losers = _decide(document, subject, model)
    if not winners and any(one.reason == _TOO_OLD for one in losers):
        raise Filtered("only older reviews")
    if not winners:
        raise Rejected("no opinion of the keyword", f"{len(losers)} candidates lost")
    read_out = partial(review_of, options=subject.options, tokens=document.tokens)
    return [
        read_out(one.text, rating=one.rating, date=one.date, score=one.score, xpath=one.xpath(document))
        for one in winners
    ]


def explain(document: Document, subject: Subject) -> Iterable[Loser]:
    return _decide(document, subject, None)[1]


def _decide(document: Document, subject: Subject, model: Model | None) -> tuple[list[Candidate], list[Loser]]:
    page = Page(document, subject.keyword, subject.url)
    if subject.keyword and not page.mentions and not document.json_ld:
        raise Rejected("keyword not on the page")
    model = model or load(subject.options.get("reputation_model"))
    winners, losers = choose(read(page, model.wrapper), model)
    since = subject.options.get("since", "")
    losers += [one.lost(document, _TOO_OLD) for one in winners if is_before(one.date, since)]
    return [one for one in winners if not is_before(one.date, since)], losers


def is_before(date: str | None, since: str) -> bool:
    """An unknown date is not known to be old, and nor is a month that holds the day."""
    return date is not None and date < since[: len(date)]


def review_of(
    text: str,
    options: Mapping[str, str],
    *,
    rating: float | None,
    date: str | None,
    score: float = 1.0,
    xpath: str | None = None,
    tokens: polarity.Tokeniser = tokenise,
) -> Review:
    """A text that is known to be a review, with what it says."""
    found = () if options.get("opinions") == "no" else tuple(opinions(text))
    return Review(
        text=text,
        polarity=_polarity(text, rating, options, tokens),
        aspects=tuple(dict.fromkeys(one.aspect for one in found if one.aspect)),
        opinions=found,
        rating=rating,
        date=date,
        score=round(score, 4),
        xpath=xpath,
    )


def _polarity(
    text: str, rating: float | None, options: Mapping[str, str], tokens: polarity.Tokeniser
) -> polarity.Polarity:
    """A clear rating is the writer's own verdict, in any language. Words wholly against a mild one make it mixed."""
    if rating is not None and not BOTTOM_RATING < rating < TOP_RATING:
        return "positive" if rating >= TOP_RATING else "negative"
    model = shipped(polarity.WEIGHTS, polarity.TASK, options.get("polarity_model"))
    written = polarity.polarity(text, model, tokens)
    if rating is None or POOR_RATING <= rating <= GOOD_RATING:
        return written
    if rating > GOOD_RATING:
        return "mixed" if written == "negative" else "positive"
    return "mixed" if written == "positive" else "negative"
