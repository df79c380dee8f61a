"""What people say of a shop or product.

Candidates come from repeated structures (``repeats``), the sections around the keyword (``sections``), schema.org
(``schema``) and the wrapper of Hasegawa, Kudo and Nakamura (``paper``). Four small networks score their named
features: which structures are lists of reviews (``lists``), which pieces of an item are the review (``fields``), which
lines of running text are about the keyword (``prose``), and which passages are opinions (``passages``). ``reviews`` and
``choose`` hold the hard constraints.
"""

import re
from collections.abc import Iterator, Mapping
from functools import partial

from saguru.extractors.base import Filtered, Loser, Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.opinions import opinions
from saguru.extractors.reputation.choose import GREATEST_DISTANCE, judged_candidates
from saguru.extractors.reputation.copies import Copies
from saguru.extractors.reputation.cues import has_cue
from saguru.extractors.reputation.findings import Excerpt, Review
from saguru.extractors.reputation.inquiry import Inquiry
from saguru.extractors.reputation.model import ReviewModel, load
from saguru.extractors.reputation.paper import node_texts, priority
from saguru.extractors.text import fold, has_japanese
from saguru.models import polarity
from saguru.models.linear import Weights, shipped
from saguru.models.tokeniser import tokenise
from saguru.models.wordlists import rows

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
    if (method := options.get("method", "learned")) not in ("learned", "default", "paper"):
        raise ValueError(f"method takes learned or paper, not {method!r}")
    if path := options.get("reputation_model"):
        load(path)
    if path := options.get("polarity_model"):
        shipped(polarity.WEIGHTS, polarity.TASK, path)


def queries(subject: Subject, language: str | None = None) -> list[tuple[str, ...]]:
    """Queries, best first, each as terms that must all occur. ``language`` is "ja" or "en", by default the seed's.

    The first is the paper's (section 6.1): the name and the phone number, which tells the shop from its namesakes.
    The others are ours, for seeds without a number and for blogs, which seldom give one.

    >>> queries(Subject(keyword="麺屋こもれび", phone="011-000-0000"))[:2]
    [('麺屋こもれび', '011-000-0000'), ('麺屋こもれび', '口コミ')]
    """
    language = language or ("ja" if has_japanese(subject.keyword + subject.hypernym + subject.address) else "en")
    name = tuple(filter(None, (subject.keyword, subject.hypernym)))
    by_phone: list[tuple[str, ...]] = [(subject.keyword, subject.phone)] if subject.phone else []
    return by_phone + [(*name, word) for spoken, word in rows("reputation/queries") if spoken == language]


def relevant(document: Document, subject: Subject) -> bool:
    if not subject.keyword or not Inquiry(document, subject.keyword, Weights()).names(document.text):
        return False
    folded = fold(document.text)
    return has_cue("experience", folded) or has_cue("review_headings", folded)


def extract(document: Document, subject: Subject, model: ReviewModel | None = None) -> list[Review]:
    """Options: ``since`` (an ISO date), ``opinions`` (yes or no), ``method`` (learned or paper), ``reputation_model``
    and ``polarity_model`` (paths). Without a keyword, lists of reviews and markup are read, for the page's own subject.
    """
    found = _candidates(document, subject, model or load(subject.options.get("reputation_model")))
    winners = [one for one in found if not one.loss]
    if not winners and any(one.loss == _TOO_OLD for one in found):
        raise Filtered("only older reviews")
    if not winners:
        raise Rejected("no opinion of the keyword", f"{len(found)} candidates lost")
    read_out = partial(review_of, options=subject.options, tokens=document.tokens)
    return [
        read_out(one.text, rating=one.rating, date=one.date, score=one.score, xpath=one.xpath(document))
        for one in winners
    ]


def explain(document: Document, subject: Subject) -> Iterator[Loser]:
    """The candidates that lost, and where a score decided, the features that moved it most."""
    from saguru.extractors.attributes.explanation import grounds

    model = load(subject.options.get("reputation_model"))
    for one in _candidates(document, subject, model):
        if one.loss.startswith("not "):
            why = grounds(model.scorers.passages if one.is_article else model.scorers.lists, one.features)
            yield Loser(one.text, f"{one.loss} (score {one.score:.2f})", one.xpath(document) or "", why)
        elif one.loss:
            yield Loser(one.text, one.loss, one.xpath(document) or "")


def _candidates(document: Document, subject: Subject, model: ReviewModel) -> list[Excerpt]:
    inquiry = Inquiry(document, subject.keyword, model.scorers.voices, subject.url)
    if subject.keyword and not inquiry.mentions and not document.json_ld:
        raise Rejected("keyword not on the page")
    found = (_by_the_paper if subject.options.get("method") == "paper" else judged_candidates)(inquiry, model)
    for one in found:
        if not one.loss and is_before(one.date, subject.options.get("since", "")):
            one.loss = _TOO_OLD
    return found


def _by_the_paper(inquiry: Inquiry, model: ReviewModel) -> list[Excerpt]:
    """The wrapper's one node, with its priority, which is at most 2, as the score."""
    if (output := model.wrapper.f(inquiry.document, inquiry.keyword_texts)) is None:
        return []
    node, score = output.match.node, priority(output.margin, output.match.distance, GREATEST_DISTANCE) / 2
    text = "\n".join(filter(None, node_texts(inquiry.document, node)))
    return [Excerpt(text=text, element=node.element, lines=range(0), score=score)]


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
