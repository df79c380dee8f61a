"""schema.org reviews, from JSON-LD and microdata."""

import html
import re
from collections.abc import Iterator
from typing import Any

from saguru.extractors.page.markup import Thing, as_list, identity, things, types_of
from saguru.extractors.page.tidy import Element
from saguru.extractors.reputation.findings import Excerpt
from saguru.extractors.reputation.inquiry import Inquiry
from saguru.extractors.values.datelines import first_date
from saguru.extractors.values.ratings import Rating, stated

_REVIEW_TYPES = frozenset({"Review", "UserReview", "CriticReview", "EmployerReview"})
_BREAK = re.compile(r"<br ?/?>|</p>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,200}>")


def marked_reviews(inquiry: Inquiry) -> list[Excerpt]:
    """The reviews whose subject is the keyword: by the name that the markup gives it, or else by the page's."""
    visited: set[int] = set()
    tops = things(inquiry.document)
    if not (met := [(*one, thing.element) for thing in tops for one in _reviews(thing.properties, visited)]):
        return []
    # A review that stands alone and is also referred to is one review, of what refers to it.
    once: dict[object, tuple[dict[str, Any], str, Element | None]] = {}
    for review, subject, element in met:
        if (key := identity(review)) not in once or not once[key][1]:
            once[key] = review, subject, element
    found = once.values()
    # A page about the keyword may spell it otherwise in its markup, but then it has only one subject.
    subjects = {subject for _, subject, _ in found if subject}
    is_only_subject = inquiry.is_subject and len(subjects) <= 1 and not _has_rival(inquiry, subjects, tops)
    ours = [
        (text, review, element)
        for review, subject, element in found
        if (inquiry.names(subject) or is_only_subject or (not subject and inquiry.is_subject))
        and (text := _review_text(review, subject))
    ]
    ratings = [_rating(review) for _, review, _ in ours]
    highest = max((rating.value for rating in ratings if rating), default=0)
    return [
        Excerpt(
            text=text,
            element=element,
            lines=range(0),
            score=1.0,
            rating=rating and rating.out_of_five(highest),
            date=first_date(_text(review.get(name)) for name in ("datePublished", "dateCreated")),
        )
        for (text, review, element), rating in zip(ours, ratings, strict=True)
    ]


def _has_rival(inquiry: Inquiry, subjects: set[str], found: list[Thing]) -> bool:
    """Whether the markup also has the keyword by name, as another thing of the kind that is reviewed."""
    tops = [thing.properties for thing in found]
    inner = (one for top in tops for one in as_list(top.get("itemReviewed")) if isinstance(one, dict))
    named = [(_name(thing), types_of(thing)) for thing in (*tops, *inner)]
    kinds = {kind for name, types in named if name in subjects for kind in types}
    return any(name not in subjects and types & kinds and inquiry.names(name) for name, types in named)


def _reviews(top: dict[str, Any], visited: set[int]) -> Iterator[tuple[dict[str, Any], str]]:
    """Each review under an object, with the name of what it reviews."""
    waiting: list[tuple[dict[str, Any], str, bool]] = [(top, "", False)]
    while waiting:
        thing, subject, is_review = waiting.pop()
        if id(thing) in visited:
            continue
        visited.add(id(thing))
        if is_review or types_of(thing) & _REVIEW_TYPES:
            yield thing, _name(thing.get("itemReviewed")) or subject
            continue
        subject = _name(thing) or subject
        for key, value in reversed(thing.items()):
            inner = (one for one in reversed(as_list(value)) if isinstance(one, dict))
            waiting.extend((one, subject, key in ("review", "reviews")) for one in inner)


def _review_text(review: dict[str, Any], subject: str) -> str:
    body = _text(review.get("reviewBody")) or _text(review.get("description"))
    title = _text(review.get("headline")) or _text(review.get("name"))
    author = _name(review.get("author"))
    is_title = (
        title and title != subject and not body.startswith(title.rstrip(".…")) and not (author and author in title)
    )
    return f"{title}\n{body}" if body and is_title else body


def _rating(review: dict[str, Any]) -> Rating | None:
    rating = next(iter(as_list(review.get("reviewRating"))), None)
    return stated(rating.get("ratingValue"), rating.get("bestRating")) if isinstance(rating, dict) else None


def _name(value: Any) -> str:
    first = next(iter(as_list(value)), None)
    return _text(first.get("name") if isinstance(first, dict) else first)


def _text(value: Any) -> str:
    first = next((one for one in as_list(value) if isinstance(one, str)), "")
    plain = html.unescape(_TAG.sub("", _BREAK.sub("\n", first))).encode(errors="ignore").decode()
    return "\n".join(filter(None, (" ".join(line.split()) for line in plain.splitlines())))
