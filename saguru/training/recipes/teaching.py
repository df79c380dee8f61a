"""A labelled page as the tagger's examples: each segment's features, and its right tag."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from saguru.extractors.document import Document
from saguru.extractors.recipes.reading import RecipePage
from saguru.extractors.recipes.tagger import INGREDIENTS, STEPS, Tag
from saguru.training.datasets import RecipeCase, letters

MIN_COVERED = 0.5  # of a segment by labels, for it to have their tag
LOOKS_RIGHT = ("is under a heading of ingredients", "is under a heading of steps")
MIN_COPY = 6  # letters


@dataclass(eq=False)
class TaggedPage:
    case: RecipeCase
    reading: RecipePage
    tags: list[Tag]
    weights: list[float]


def example_of(case: RecipeCase) -> TaggedPage:
    reading = RecipePage(Document(case.page), markup=False)
    owners = np.full(len(case.text), -1)
    units = list(_units(case))
    for number, (_, _, positions) in enumerate(units):
        for start, end in zip(positions[::2], positions[1::2], strict=True):
            owners[start:end] = number
    tags, seen, opened = [], set(), set()
    for start, end in _spans(case, reading):
        own = owners[start:end][owners[start:end] >= 0]
        if not len(own) or (len(own) < MIN_COVERED * (end - start) and _share(units[own[0]][2], len(own)) < 1):
            tags.append(Tag.OTHER)
            continue
        recipe, (first, later, more), _ = units[own[0]]
        tags.append(more if own[0] in seen else later if (recipe, first) in opened else first)
        seen.update(own.tolist())
        opened.add((recipe, first))
    # A copy for print or for phones is neither right nor wrong.
    labelled = {one.text for one, tag in zip(reading.segments, tags, strict=True) if tag and len(one.text) >= MIN_COPY}
    weights = [float(bool(tag) or one.text not in labelled) for one, tag in zip(reading.segments, tags, strict=True)]
    if not case.recipes and tags:  # A list without steps, or a craft, is for the decoder and the checks to turn down.
        names, inputs = reading.described.names, reading.described.inputs
        weights = (inputs[:, [names.index(name) for name in LOOKS_RIGHT]].sum(axis=1) == 0).astype(float).tolist()
    return TaggedPage(case, reading, tags, weights)


def _share(positions: list[int], count: int) -> float:
    return count / (sum(positions[1::2]) - sum(positions[::2]))


def _units(case: RecipeCase) -> Iterator[tuple[int, list[Tag], list[int]]]:
    for number, recipe in enumerate(case.recipes):
        for name, tags in (("groups", [Tag.GROUP] * 3), ("ingredients", INGREDIENTS), ("steps", STEPS)):
            yield from ((number, tags, positions) for positions in recipe[name])


def _spans(case: RecipeCase, reading: RecipePage) -> Iterator[tuple[int, int]]:
    """Where each segment stands in the page's letters and digits. A heading that is an image stands nowhere."""
    starts, at = {}, 0
    for line, region in zip(reading.document.lines, reading.document.page.regions, strict=True):
        text = letters(line.text) if region != "unseen" else ""
        found = case.text.find(text, at, at + len(text) + 50 * len(text) ** 2)
        if (found := case.text.find(text) if found < 0 and len(text) > 20 else found) >= 0:
            starts[line.number], at = found, found + len(text)
    for segment in reading.segments:
        text, start = letters(segment.text), starts.get(segment.line.number, -1)
        found = case.text.find(text, start, start + len(letters(segment.line.text))) if start >= 0 else -1
        yield (found, found + len(text)) if found >= 0 else (0, 0)
