"""Pairs from schema.org markup, labelled with its own property names."""

import html
import re
from collections.abc import Iterator
from datetime import date
from itertools import groupby
from typing import Any

from saguru.extractors.attributes.candidates import MAX_VALUE_LENGTH
from saguru.extractors.attributes.question import IN_A_CLAUSE, Question
from saguru.extractors.page.markup import as_list, things, types_of
from saguru.extractors.page.tidy import Element
from saguru.extractors.text import has_japanese
from saguru.extractors.values import parse_date
from saguru.models.wordlists import words

# The author and date of a recipe or a how-to are those of its article.
_ABOUT_THE_PAGE = (
    *("Page", "Article", "Posting", "WebSite", "Blog", "List", "Review", "Question", "Object", "Element", "Action"),
    *("Recipe", "HowTo"),
)
MIN_PROPERTIES = 3  # a name and one more is a stub
_ADDRESS = ("streetAddress", "addressLocality", "addressRegion", "postalCode")
_DAYS = dict(zip(("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su", "Pu"), "月火水木金土日祝", strict=True))
_DAY = re.compile(rf"\b({'|'.join(_DAYS)})[a-z]*")
_UP_TO_FIVE = re.compile(r"[0-4](?:[.,]\d+)?|5(?:[.,]0+)?")


def read_markup(question: Question) -> tuple[dict[str, str], Element]:
    """The properties of the object that has the entity's name, and its element. With no keyword, the title names it."""
    document = question.document
    for properties, element in things(document):
        for thing in [properties, *as_list(properties.get("mainEntity")), *as_list(properties.get("itemReviewed"))]:
            if isinstance(thing, dict) and _is_entity(question, thing):
                is_japanese = document.is_japanese or has_japanese(_text(thing.get("name")))
                if len(facts := dict(_facts(thing, is_japanese))) >= MIN_PROPERTIES:
                    return facts, document.tree if element is None else element
    return {}, document.tree


def _is_entity(question: Question, thing: dict[str, Any]) -> bool:
    name, types = _text(thing.get("name")), types_of(thing)
    if not name or any(kind.endswith(_ABOUT_THE_PAGE) for kind in types):
        return False
    if (
        question.subject.hypernym
        and question.kind not in ("イベント", "event")
        and any("Event" in one for one in types)
    ):
        return False  # a concert is named after its performer
    if question.subject.keyword:
        return question.naming(name).use > IN_A_CLAUSE
    return question.document.title.startswith(name)


def _facts(thing: dict[str, Any], is_japanese: bool) -> Iterator[tuple[str, str]]:
    values = {
        "aggregateRating": _rating(thing.get("aggregateRating")),
        "openingHours": _in_language(_text(thing.get("openingHours")), is_japanese),
        "openingHoursSpecification": _hours(as_list(thing.get("openingHoursSpecification")), is_japanese),
    }
    offers = as_list(thing.get("offers"))
    if "price" not in thing and len(offers) == 1 and isinstance(offers[0], dict) and _text(offers[0].get("price")):
        values["price"] = f"{_text(offers[0]['price'])} {_text(offers[0].get('priceCurrency'))}".strip()
    for name in words("attributes/properties"):
        value = values[name] if name in values else _text(thing.get(name))
        if value and len(value) <= MAX_VALUE_LENGTH:
            yield name, value


def _rating(value: Any) -> str:
    """With its scale, which is five where none is given."""
    rating = next(iter(as_list(value)), None)
    if not isinstance(rating, dict) or not (figure := _scalar(rating.get("ratingValue"))):
        return _scalar(rating)
    best = _scalar(rating.get("bestRating")) or ("5" if _UP_TO_FIVE.fullmatch(figure) else "")
    return f"{figure}/{best}" if best and "/" not in figure else figure


def _hours(entries: list[Any], is_japanese: bool) -> str:
    """Days with the same hours are listed together. Hours that have lapsed are left out."""
    current = [one for one in entries if isinstance(one, dict) and "opens" in one and not _has_lapsed(one)]
    parts = []
    for hours, alike in groupby(current, _times):
        days = [_scalar(day).rpartition("/")[2] for one in alike for day in as_list(one.get("dayOfWeek"))]
        listed = "・".join(_DAYS.get(day[:2], day) for day in days) if is_japanese else ", ".join(days)
        parts.append(f"{listed} {hours}".strip())
    return ", ".join(parts) or ", ".join(filter(None, map(_scalar, entries)))


def _has_lapsed(entry: dict[str, Any]) -> bool:
    last = parse_date(_scalar(entry.get("validThrough")).partition("T")[0])
    return last is not None and last < date.today().isoformat()[: len(last)]


def _times(entry: dict[str, Any]) -> str:
    season = "–".join(_scalar(entry.get(name))[:10] for name in ("validFrom", "validThrough"))
    return f"{_scalar(entry['opens'])}-{_scalar(entry.get('closes'))}" + f" ({season})" * (len(season) > 1)


def _in_language(hours: str, is_japanese: bool) -> str:
    return _DAY.sub(lambda day: _DAYS[day[1]], hours) if is_japanese else hours


def _text(value: Any) -> str:
    return ", ".join(filter(None, map(_one_text, as_list(value))))


def _one_text(value: Any) -> str:
    if not isinstance(value, dict):
        return _scalar(value)
    if any(part in value for part in _ADDRESS):
        parts = [part for part in (_scalar(value.get(key)) for key in _ADDRESS) if part]
        return " ".join(reversed(parts)) if has_japanese("".join(parts)) else ", ".join(parts)
    return _scalar(value.get("name")) or f"{_scalar(value.get('value'))} {_scalar(value.get('unitText'))}".strip()


def _scalar(value: Any) -> str:
    is_scalar = isinstance(value, str | int | float) and not isinstance(value, bool)
    return " ".join(html.unescape(str(value)).split()).removeprefix("tel:").removeprefix("mailto:") if is_scalar else ""
