"""What a product's page says of the product, and what a page is about where the user names nothing."""

from collections.abc import Sequence
from dataclasses import replace

from saguru.extractors.base import Subject
from saguru.extractors.products import is_wanted
from saguru.extractors.products.findings import fact_named
from saguru.extractors.profiles.findings import SourcePage
from saguru.extractors.profiles.labels import name_of
from saguru.extractors.profiles.ranking import is_labelled
from saguru.extractors.text import squash

_CODES = ("sku", "model", "gtin")
_OF_THE_SHOP = ("address", "phone", "fax", "email", "hours", "closed")


def own_facts(page: SourcePage, subject: Subject) -> SourcePage:
    """On a product's page, contacts are the shop's, and a labelled price may be any but the buyer's."""
    if not is_wanted(subject):  # The hypernym's words had it read, and the user did not ask.
        return replace(page, product=())
    asked = set(map(squash, subject.attributes))
    if page.product:
        given = {"price", *(fact_named(record["attribute"]) for record in page.product)}
        codes = {squash(one["value"]) for one in page.product if fact_named(one["attribute"]) in _CODES}
        kept = [
            record
            for record in filter(is_labelled, page.attributes)
            if fact_named(record["attribute"]) not in given and name_of(record) != "price"
            if (squash(record["value"]) not in codes and name_of(record) not in _OF_THE_SHOP)
            or squash(record["attribute"]) in asked
        ]
    elif not subject.keyword and any(fact_named(word) == "price" for word in subject.attributes):
        # A fee is no price, unless it is asked for by its own label.
        kept = [one for one in page.attributes if name_of(one) != "price" or squash(one["attribute"]) in asked]
    else:
        return page
    return replace(page, attributes=kept)


def pages_of_subject(pages: Sequence[SourcePage]) -> Sequence[SourcePage]:
    """The first page sets the subject: the pages that it links to add to a firm, but not to a product."""
    return pages[:1] if pages and pages[0].product else [page for page in pages if not page.product]


def name_of_subject(pages: Sequence[SourcePage]) -> str:
    records = (record for page in pages for record in (*page.product, *page.attributes))
    names = (record["value"].split("\n")[0] for record in records if name_of(record) == "name")
    return next(names, pages[0].identity.subject if pages else "")
