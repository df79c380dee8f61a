"""What a page declares about products in JSON-LD, microdata and Open Graph."""

import html
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from saguru.extractors.document import Document
from saguru.extractors.page.markup import as_list, things, types_of
from saguru.extractors.page.tidy import Element
from saguru.extractors.text import single_spaced

MAX_OFFERS = 50  # of a product; and products of a page
_TYPES = {"Product", "ProductGroup", "IndividualProduct", "ProductModel", "Book", "Car", "Vehicle", "Offer"}
_NO_GOODS = re.compile("Event|Festival|Service|Business|Organization|Hotel|Restaurant|Course|Trip|Application")
_FACTS = {
    "name": ("name",),
    "price": ("price", "lowPrice", "highPrice", "price:amount", "sale_price:amount"),
    "currency": ("priceCurrency", "price:currency"),
    "tax": ("valueAddedTaxIncluded",),
    "brand": ("brand", "manufacturer"),
    "sku": ("sku", "mpn", "model", "productID", "retailer_item_id", "retailer_part_no", "mfr_part_no"),
    "gtin": ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn", "ean", "upc"),
    "stock": ("availability",),
}
_FACT_OF = {name.lower(): fact for fact, names in _FACTS.items() for name in names}


class Declared(NamedTuple):
    fact: str
    value: str
    property: str  # in lower case
    product: int | None  # which of the page's products; None in a tag that speaks for the page
    element: Element


def read_declared(document: Document) -> list[Declared]:
    head = document.tree[0]
    tops = [(one, thing.element) for thing in things(document) for one in _products(thing.properties)]
    found = [
        Declared(_FACT_OF[name], value, name, number, head if element is None else element)
        for number, (product, element) in enumerate(tops[:MAX_OFFERS])
        for name, value in _properties(product)
    ]
    for name, value in document.page.meta.items():
        prefix, _, name = name.lower().partition(":")
        if prefix in ("og", "product") and name in _FACT_OF and value.strip():
            found.append(Declared(_FACT_OF[name], value.strip(), name, None, head))
    if not tops:  # Microdata is often left without its item.
        for element in document.tree.iterfind(".//*[@itemprop][@content]"):
            if (name := element.get("itemprop", "").lower()) in _FACT_OF and name != "name":
                found.append(Declared(_FACT_OF[name], element.get("content", "").strip(), name, None, element))
    return found


def _products(thing: dict[str, Any]) -> list[dict[str, Any]]:
    inner = [one for one in (thing, *as_list(thing.get("mainEntity"))) if isinstance(one, dict)]
    return [
        one for one in inner if types_of(one) & _TYPES or ("offers" in one and not _NO_GOODS.search(str(types_of(one))))
    ]


def _properties(thing: dict[str, Any], depth: int = 0) -> Iterator[tuple[str, str]]:
    """A product's own properties come before those of its offers and variants."""
    for name, values in thing.items():
        if name.lower() in _FACT_OF and not (depth and name == "name"):
            for value in as_list(values)[:MAX_OFFERS]:
                value = value.get("name") if isinstance(value, dict) else value
                if isinstance(value, str | int | float) and (text := single_spaced(html.unescape(str(value)))):
                    yield name.lower(), text
    for name in ("offers", "priceSpecification", "hasVariant") if depth < 3 else ():
        for part in as_list(thing.get(name))[:MAX_OFFERS]:
            if isinstance(part, dict) and not re.search("List|Strike|MSRP", str(part.get("priceType"))):
                yield from _properties(part, depth + 1)
