"""schema.org objects, from JSON-LD and microdata alike."""

from typing import Any, NamedTuple

from saguru.extractors.document import Document
from saguru.extractors.page.tidy import Element

_VALUE_ATTRIBUTES = {"a": "href", "link": "href", "img": "src", "time": "datetime", "data": "value", "meter": "value"}


class Thing(NamedTuple):
    """A top-level object. Its properties are as JSON-LD has them: a value, an object, or a list of those."""

    properties: dict[str, Any]
    element: Element | None  # the microdata's element; None for JSON-LD


def things(document: Document) -> list[Thing]:
    found = [Thing(properties, None) for properties in document.json_ld]
    items = dict.fromkeys(document.tree.iterfind(".//*[@itemscope]") if document.tidied.has_microdata else ())
    for element in items:
        if element.get("itemprop") is None or not any(outer in items for outer in element.iterancestors()):
            found.append(Thing(_read_item(document, element), element))
    return found


def types_of(properties: dict[str, Any]) -> set[str]:
    """An object's types, without their vocabulary: ``{"Recipe"}``."""
    names = (name for name in as_list(properties.get("@type")) if isinstance(name, str))
    return {name.rstrip("/").rpartition("/")[2].rpartition(":")[2] for name in names}


def identity(properties: dict[str, Any]) -> object:
    """What is the same for an object and for its copies in those that refer to it. Some sites repeat one ``@id``."""
    if "@id" not in properties:
        return id(properties)
    plain = (name for name, value in properties.items() if name != "itemReviewed" and isinstance(value, str))
    return len(properties), *((name, properties[name]) for name in plain)


def as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _read_item(document: Document, item: Element) -> dict[str, Any]:
    found: dict[str, list[Any]] = {"@type": item.get("itemtype", "").split()}
    waiting = list(reversed(item))
    while waiting:
        element = waiting.pop()
        nested = element.get("itemscope") is not None
        if names := element.get("itemprop", "").split():
            value = _read_item(document, element) if nested else _read_value(document, element)
            for name in names:
                found.setdefault(name, []).append(value)
        if not nested:
            waiting.extend(reversed(element))
    return {name: values[0] if len(values) == 1 else values for name, values in found.items()}


def _read_value(document: Document, element: Element) -> str:
    written = element.get("content") or element.get(_VALUE_ATTRIBUTES.get(str(element.tag), "content"))
    return written or document.text_of(element)
