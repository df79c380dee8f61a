"""The extractors and kinds of finding by name. They are imported only when used."""

from collections.abc import Iterable, Mapping
from functools import cache
from pkgutil import resolve_name
from typing import cast

from saguru.extractors.base import Finding, Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.interface import Extractor

# Those that run on a page that names no extractor, if they find it relevant.
EXTRACTORS = {
    "attributes": "saguru.extractors.attributes",
    "reputation": "saguru.extractors.reputation",
    "recipes": "saguru.extractors.recipes",
    "tables": "saguru.extractors.tables",
    "lists": "saguru.extractors.lists",
}
# Those whose findings mean something only once a seed's pages are merged.
HELPERS = {
    "word_candidates": "saguru.extractors.attributes.words:word_candidates",
    "identity": "saguru.extractors.profiles.identity",
    "details": "saguru.extractors.lists.details",
    "products": "saguru.extractors.products",
    "wording": "saguru.pipelines.wording",
    "table_wording": "saguru.pipelines.wording:TableWording",
    "every_recipe": "saguru.pipelines.wording:EveryRecipe",
}
KINDS = {
    "attribute": "saguru.extractors.attributes.findings:Attribute",
    "attribute_word": "saguru.extractors.attributes.findings:AttributeWord",
    "review": "saguru.extractors.reputation.findings:Review",
    "profile": "saguru.extractors.profiles.findings:Profile",
    "entity": "saguru.extractors.lists.findings:Entity",
    "recipe": "saguru.extractors.recipes.findings:Recipe",
    "summary": "saguru.extractors.keygraph.findings:Summary",
    "cell": "saguru.extractors.tables.findings:Cell",
    "header_tree": "saguru.extractors.tables.findings:HeaderTree",
}


@cache
def load_extractor(path: str) -> Extractor:
    loaded = resolve_name(path)
    return cast("Extractor", loaded() if isinstance(loaded, type) else loaded)


def findings_of(extractor: Extractor, document: Document, subject: Subject) -> Iterable[Finding]:
    """With no keyword, what an extractor of one thing found on a listing would be a blend of its entries."""
    if getattr(extractor, "OF_ONE_THING", False) and not subject.keyword and subject.options.get("method") != "paper":
        from saguru.extractors.lists import is_listing

        if is_listing(document):
            raise Rejected("the page is a listing: `saguru crawl lists` gives a row for each entry")
    return extractor.extract(document, subject)


def check_options(paths: Iterable[str], options: Mapping[str, str]) -> None:
    """Let each extractor that has a ``check_options`` raise ValueError now, rather than on every page."""
    for path in paths if options else ():
        if check := getattr(load_extractor(path), "check_options", None):
            check(options)


@cache
def finding_class(kind: str) -> type[Finding]:
    """A user's own kinds get the base class's behaviour."""
    return cast("type[Finding]", resolve_name(KINDS[kind])) if kind in KINDS else Finding
