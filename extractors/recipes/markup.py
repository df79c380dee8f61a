"""schema.org Recipe markup as candidates. Any property may be missing, of the wrong type, or full of HTML."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from saguru.extractors.document import Document
from saguru.extractors.page.markup import as_list, identity, things, types_of
from saguru.extractors.page.tidy import Element
from saguru.extractors.recipes.headings import read_heading
from saguru.extractors.recipes.numbering import read_number, split_run_on
from saguru.extractors.recipes.vocabulary import narrow

MAX_NESTING = 6
MAX_TEXT = 20_000  # characters of one property
_BREAK = re.compile(r"<(?:br|/?p|/?li|/?div)\b[^<>]*>|[\r\n]", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_UNPRINTABLE = re.compile("[\x00-\x1f\ud800-\udfff]")


@dataclass(eq=False)
class Marked:
    name: str
    ingredients: list[str]
    steps: list[str]
    properties: dict[str, Any]
    element: Element | None


def marked_recipes(document: Document) -> Iterator[Marked]:
    visited: set[object] = set()
    for thing in things(document):
        for properties in _recipes_in(thing.properties, MAX_NESTING, visited):
            lines = as_list(properties.get("recipeIngredient") or properties.get("ingredients"))
            ingredients = [text for line in lines for text in _ingredient(line, split=len(lines) == 1)]
            steps = _without_numbers(list(_steps(properties.get("recipeInstructions"), MAX_NESTING, split=True)))
            if ingredients or steps:
                yield Marked(text_of(properties.get("name")), ingredients, steps, properties, thing.element)


def text_of(value: Any) -> str:
    """The first text in a property."""
    first = next(iter(as_list(value)), None)
    if isinstance(first, dict):
        first = first.get("url") or first.get("contentUrl") or first.get("text")
    return " ".join(_lines(first))


def _recipes_in(value: Any, depth: int, visited: set[object]) -> Iterator[dict[str, Any]]:
    """Each once, however often it is referred to."""
    for entry in as_list(value) if depth else ():
        if not isinstance(entry, dict) or (known_as := identity(entry)) in visited:
            continue
        visited.add(known_as)
        if "recipe" in map(str.lower, types_of(entry)):
            yield entry
        else:
            for inner in entry.values():
                yield from _recipes_in(inner, depth - 1, visited)


def _lines(value: Any) -> list[str]:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return []
    text = html.unescape(html.unescape(str(value)[:MAX_TEXT]))  # publishing systems often escape twice
    pieces = (" ".join(_UNPRINTABLE.sub(" ", _TAG.sub("", piece)).split()) for piece in _BREAK.split(text))
    return [piece for piece in pieces if any(map(str.isalnum, piece))]


def _ingredient(value: Any, split: bool) -> list[str]:
    if isinstance(value, list):
        return [text_of(entry) for entry in value if text_of(entry)]
    if isinstance(value, dict):
        value = " ".join(text_of(value.get(name)) for name in ("value", "amount", "unitText", "name", "text"))
    lines = _lines(value)
    return lines if split or not lines else [" ".join(lines)]


def _steps(value: Any, depth: int, split: bool) -> Iterator[str]:
    entries = as_list(value) if depth else []
    split = split and len(entries) == 1
    for entry in entries:
        if isinstance(entry, list):
            yield from _steps(entry, depth - 1, split)
        elif isinstance(entry, dict):
            if "HowToTip" not in types_of(entry):
                inner = entry.get("itemListElement") or entry.get("text") or entry.get("description")
                fallback = None if "HowToSection" in types_of(entry) else entry.get("name")
                yield from _steps(inner or fallback, depth - 1, split)
        elif split:
            yield from (step for line in _lines(entry) for step in split_run_on(line))
        elif lines := _lines(entry):
            yield " ".join(lines)


def _is_heading(text: str) -> bool:
    heading = read_heading(narrow(text))
    return heading is not None and heading.plain


def _without_numbers(steps: list[str]) -> list[str]:
    numbers = [read_number(narrow(step[:30]), "") for step in steps]
    if sum(number is not None for number in numbers) * 2 < len(steps):
        numbers = [
            number if number and number.end >= len(step) else None for number, step in zip(numbers, steps, strict=True)
        ]
    bare = (step[number.end :] if number else step for step, number in zip(steps, numbers, strict=True))
    kept = [step for step in bare if step and not _is_heading(step)]
    while len(kept) > 1 and kept[-1].startswith(("※", "＊", "*")):  # footnotes
        kept.pop()
    return kept
