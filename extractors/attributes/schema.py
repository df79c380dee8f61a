"""Pairs from schema.org markup, labelled with its own property names."""

import html
from collections.abc import Iterator
from typing import Any

from saguru.extractors.attributes.lexicon import is_event
from saguru.extractors.attributes.page import Page
from saguru.extractors.attributes.pairs import MAX_VALUE_LENGTH, Block, Layout, Pair
from saguru.extractors.page.markup import as_list, things, types_of
from saguru.extractors.text import has_japanese
from saguru.models.wordlists import words

# The author and date of a recipe or a how-to are those of its article.
_ABOUT_THE_PAGE = (
    *("Page", "Article", "Posting", "WebSite", "Blog", "List", "Review", "Question", "Object", "Element", "Action"),
    *("Recipe", "HowTo"),
)
MIN_PROPERTIES = 3  # a name and one more is a stub
_ADDRESS = ("streetAddress", "addressLocality", "addressRegion", "postalCode")


def read_markup(page: Page) -> Block | None:
    """The properties of the object that has the entity's name; with no keyword, of the one that the title names."""
    for properties, element in things(page.document):
        for thing in [properties, *as_list(properties.get("mainEntity")), *as_list(properties.get("itemReviewed"))]:
            if isinstance(thing, dict) and _is_entity(page, thing):
                place = page.document.tree if element is None else element
                pairs = [Pair(label, value, 0, 0, place, Layout.MARKUP) for label, value in _facts(thing)]
                if len(pairs) >= MIN_PROPERTIES:
                    return Block(pairs, named=True)
    return None


def _is_entity(page: Page, thing: dict[str, Any]) -> bool:
    name = _text(thing.get("name"))
    if not name or any(kind.endswith(_ABOUT_THE_PAGE) for kind in types_of(thing)):
        return False
    hypernym = page.subject.hypernym
    if hypernym and not is_event(hypernym) and any("Event" in kind for kind in types_of(thing)):
        return False  # a concert is named after its performer
    return page.names(name) if page.subject.keyword else page.document.title.startswith(name)


def _facts(thing: dict[str, Any]) -> Iterator[tuple[str, str]]:
    nested = {}
    offers = as_list(thing.get("offers"))
    if len(offers) == 1 and isinstance(offers[0], dict) and _text(offers[0].get("price")):
        nested["price"] = f"{_text(offers[0]['price'])} {_text(offers[0].get('priceCurrency'))}".strip()
    for name in words("attributes/properties"):
        value = _text(thing.get(name)) or nested.get(name)
        if value and len(value) <= MAX_VALUE_LENGTH:
            yield name, value


def _text(value: Any) -> str:
    return ", ".join(filter(None, map(_one_text, as_list(value))))


def _one_text(value: Any) -> str:
    if not isinstance(value, dict):
        return _scalar(value)
    if any(part in value for part in _ADDRESS):
        parts = [part for part in (_scalar(value.get(key)) for key in _ADDRESS) if part]
        return " ".join(reversed(parts)) if has_japanese("".join(parts)) else ", ".join(parts)
    if "opens" in value:
        days = ", ".join(_scalar(day).rpartition("/")[2] for day in as_list(value.get("dayOfWeek")))
        return f"{days} {_scalar(value['opens'])}-{_scalar(value.get('closes'))}".strip()
    measure = f"{_scalar(value.get('value'))} {_scalar(value.get('unitText'))}".strip()
    return _scalar(value.get("name")) or measure or _scalar(value.get("ratingValue"))


def _scalar(value: Any) -> str:
    is_scalar = isinstance(value, str | int | float) and not isinstance(value, bool)
    return " ".join(html.unescape(str(value)).split()).removeprefix("tel:").removeprefix("mailto:") if is_scalar else ""
