"""The tagger's features. Each name completes "it …", and ``explain`` shows it so."""

import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from saguru.extractors.page.lines import Box
from saguru.extractors.page.model import PageModel
from saguru.extractors.recipes import paper
from saguru.extractors.recipes.segments import Segment
from saguru.extractors.recipes.vocabulary import MARKS, actions_in, closes, food_words, listed_words, name_words
from saguru.models.network import Floats

Numbers = NDArray[np.intp]
Features = dict[str, float]
FAR = 60  # segments; any further distance counts as this
MAX_NAMES = 40
_NAMED = re.compile(
    r"(?P<list>ingr[eé]d|zutat|zairy|material)|(?P<method>instruc|direction|step|method|prepar|howto|making|process)"
    r"|(?P<aside>note|tip|point|nutri|comment|review|related|caption|share|equipment)"
)
_PAST = re.compile(r"(?:た|たです|たので|たが)[よねなぁ]*\W*$")
_PLAIN_VERB = re.compile(r"[うくぐすつぶむる]\W*$")
_POLITE_VERB = re.compile(r"(?<!思い)(?<!あり)(?<!なり)(?<!でき)(?<!てい)(?:ます|ましょう|ください)\W*$")
_TALK = re.compile(r"です|思[いうっ]|[美お]い?[味い]し|かも|らしい|ぜひ|今[日回]|おすすめ|[!?♪]")
_ENGLISH_TALK = re.compile(r"[!?]|I\b| my | you ")
_UNFINISHED = re.compile(r"[、,をにでてしがはとら]$")
_REFERENCE = re.compile(r"[をとにの][^ぁ-ん]|[をへ]")
_PRICE = re.compile(r"\d ?円|[¥$€£] ?\d")
# What is also told of a segment's neighbours.
_SHARED = (
    *("is long", "is a name with an amount", "is an amount alone", "is a sentence", "tells of cooking"),
    *("is mostly the name of a food", "has a number", "is a bare number", "is a link", "is a heading"),
    *("announces ingredients", "announces steps", "announces something else", "is a list item", "is bold"),
    *("looks like the line before", "shares an item with the line before", "is far from the line before in the tree"),
    *("follows a gap", "breaks off", "closes a method", "talks to the reader", "names ingredients", "is a label"),
)


class Place(NamedTuple):
    """What a box inherits from those around it."""

    shape: int  # the same for boxes under the same tags and classes
    depth: int
    named: str  # by the nearest class or id that tells: list, method or aside


class FeatureTable(NamedTuple):
    names: list[str]
    inputs: Floats  # by segment and name
    groups: dict[str, Numbers]  # for each way of being alike, a number that like segments share


def describe(page: PageModel, segments: Sequence[Segment]) -> FeatureTable:
    known: dict[Box | None, Place] = {None: Place(0, 0, "")}
    places = [_place(segment.line.box, known) for segment in segments]
    views = map(_wording, segments), _layout(page, segments, places), _order(page, segments), _findings(page, segments)
    names: list[str] = []
    values: list[float] = []
    for rows in zip(*views, strict=True):
        names = names or [name for row in rows for name in row]
        for row in rows:
            values += row.values()
    packed = struct.pack(f"{len(values)}f", *values)  # quicker than np.array
    plain = np.frombuffer(packed, np.float32).reshape(len(segments), -1)
    inputs, groups = np.copysign(np.log1p(np.abs(plain)), plain), _groups(segments, places)
    around_names, around = _around(_SHARED, inputs[:, [names.index(name) for name in _SHARED]], groups, (5,))
    return FeatureTable(names + around_names, np.hstack([inputs, around]), groups)


def with_guesses(described: FeatureTable, tags: Sequence[str], chances: Floats) -> FeatureTable:
    """The features of the second pass: those of the first, and what that took each segment and its neighbours for."""
    names = [f"seems to be {tag}" for tag in tags]
    around_names, around = _around(names, chances, described.groups, (3, 12, FAR))
    inputs = np.hstack([described.inputs, chances, around])
    return FeatureTable(described.names + names + around_names, inputs, described.groups)


def _around(
    names: Sequence[str], values: Floats, groups: dict[str, Numbers], widths: Sequence[int]
) -> tuple[list[str], Floats]:
    count, at = len(values), np.arange(len(values))
    padded = np.zeros((count + 2, len(names)), np.float32)
    padded[1:-1] = values
    sums = np.cumsum(padded, axis=0)
    views = {"follows a line that": padded[:-2], "precedes a line that": padded[2:]}
    for name, numbers in groups.items():
        sizes = np.bincount(numbers)
        totals = np.add.reduceat(values[np.argsort(numbers)], sizes.cumsum() - sizes)
        views[f"is in a {name} whose usual line"] = (totals / sizes[:, None]).astype(np.float32)[numbers]
    for width in widths:
        views[f"has within {width} lines before it one that"] = np.log1p(sums[at] - sums[np.maximum(at - width, 0)])
        views[f"has within {width} lines after it one that"] = np.log1p(
            sums[np.minimum(at + 1 + width, count)] - sums[at + 1]
        )
    return _crossed(tuple(views), tuple(names)), np.hstack(list(views.values()), dtype=np.float32)


@cache
def _crossed(views: tuple[str, ...], names: tuple[str, ...]) -> list[str]:
    return [f"{view} {name}" for view in views for name in names]


def _wording(segment: Segment) -> Features:
    text, read, number, kind = segment.narrowed, segment.amount, segment.number, segment.kind
    amount, is_short = read and read.amount, len(text) < 60
    foods = food_words(text) if is_short or (amount and not segment.sentence) else ()
    listed = listed_words(text) if is_short else ""
    japanese, ending = segment.japanese, text[-12:]
    return {
        "is long": len(segment.text) / (4 if japanese else 10),
        "is Japanese": japanese,
        "has no letters": not any(map(str.isalnum, text)),
        "is a name with an amount": segment.is_measured,
        "has a quantity": bool(amount),
        "has a unit": bool(amount and amount.sure),
        "opens with its amount": bool(amount and not amount.start),
        "goes on after its amount": len(read.narrowed) - amount.end if read and amount else 0,
        "is an amount alone": bool(read and read.is_only_amount),
        "is a sentence": segment.sentence,
        "has full stops": text.count("。") + text.count(". ") + text.endswith("."),
        "has commas": text.count("、") + text.count(","),
        "has an object": "を" in text,
        "tells of cooking": len(actions_in(text[:100])),
        "names foods": len(foods),
        "is mostly the name of a food": sum(map(len, foods)) / len(text),
        "is in the past tense": japanese and bool(_PAST.search(ending)),
        "ends in a plain verb": japanese and bool(_PLAIN_VERB.search(ending)),
        "ends in a polite verb": japanese and bool(_POLITE_VERB.search(ending)),
        "talks to the reader": len((_TALK if japanese else _ENGLISH_TALK).findall(text[:200])),
        "breaks off": bool(_UNFINISHED.search(ending)),
        "closes a method": closes(text),
        "has a number": bool(number),
        "has a step's number": bool(number and number.marked),
        "has the number 1": bool(number and number.value == 1),
        "is a bare number": bool(number and number.end >= len(text)),
        "names an earlier step": bool(number and _REFERENCE.match(text, number.end)),
        "announces ingredients": kind == "ingredients",
        "announces steps": kind in ("steps", "preparation"),
        "announces something else": kind in ("aside", "end"),
        "is a heading's word alone": bool(segment.heading and segment.heading.plain),
        "has a bullet": text[0] in "・-•" or text[0] in MARKS,
        "is marked as a note": text[0] in "※*→(",
        "ends in a colon": text[-1] == ":",
        "is a label": listed == "label",
        "gives nutrition, time or servings": listed == "figure",
        "is a button or a column's head": listed == "control",
        "is a unit alone": listed == "unit",
        "has a price": is_short and bool(_PRICE.search(text)),
    }


def _layout(page: PageModel, segments: Sequence[Segment], places: Sequence[Place]) -> Iterator[Features]:
    pictured = {number for number, _ in page.images}
    for index, (segment, place) in enumerate(zip(segments, places, strict=True)):
        before, its_place = segments[max(index - 1, 0)], places[max(index - 1, 0)]
        line, item = segment.line, segment.item
        shared = line.box.around(before.line.number, line.number + 1)
        yield {
            "is a link": line.link_share,
            "is a heading": segment.rank > 0,
            "is a high heading": segment.rank in (1, 2),
            "is bold": line.runs[0][1] is not line.block and segment.is_bold,
            "is a list item": bool(item and item.tag == "li"),
            "is in an ordered list": bool(item and item.parent and item.parent.tag == "ol"),
            "is in a table": bool(item and item.tag == "tr"),
            "is a table's head or a term": line.box.tag in ("th", "dt"),
            "is a definition": line.box.tag == "dd",
            "spans rows": line.block.get("rowspan", "1") != "1",
            "comes late in its item": line.number - item.start if item else 0,
            "has more after it in its item": item.stop - line.number - 1 if item else 0,
            "has more after it in its block": line.box.stop - line.number - 1,
            "is a part of a line": len(segment.text) < len(line.text) - 4,
            "shares a block with the line before": line.box is before.line.box,
            "shares an item with the line before": item is not None and item is before.item,
            "shares a small box with the line before": 1 / len(shared),
            "looks like the line before": place.shape == its_place.shape,
            "opens like the line before": segment.text[0] == before.text[0],
            "is deeper than the line before": place.depth - its_place.depth,
            "is far from the line before in the tree": _climb(line.box, shared) + _climb(before.line.box, shared),
            "follows a gap": min(line.gap, 3),
            "follows a picture": line.number in pictured,
            "follows lines that were not read": line.number - before.line.number > 3,
            "is outside the main text": page.regions[line.number] != "main",
            "has a class for ingredients": place.named == "list",
            "has a class for steps": place.named == "method",
            "has a class for asides": place.named == "aside",
        }


def _order(page: PageModel, segments: Sequence[Segment]) -> Iterator[Features]:
    """Where a segment stands among headings and numbers."""
    next_heading, next_number = [len(segments)] * (len(segments) + 1), [0] * (len(segments) + 1)
    for index, segment in reversed(list(enumerate(segments))):
        next_heading[index] = index if segment.heading else next_heading[index + 1]
        next_number[index] = _step_number(segment) or (0 if segment.heading else next_number[index + 1])
    kind, start, rank, stop, headings, number, numbered, closed = "", -FAR, 0, 0, 0, 0, -FAR, False
    is_part = False
    form = ""  # of the section's first step
    for index, segment in enumerate(segments):
        following = next_heading[index + 1]
        next_kind = segments[following].kind if following < len(segments) else ""
        if 0 < segment.rank <= rank and not segment.heading:
            kind, rank = "left", 0
        own = _step_number(segment)
        yield {
            "is under a heading of ingredients": kind == "ingredients",
            "is under a heading of steps": kind == "steps",
            "is under a heading of preparation": kind == "preparation",
            "is under a heading of tips": kind == "aside",
            "is under a heading of the page's end": kind == "end",
            "is past the section of such a heading": kind == "left",
            "is in the box of that heading": segment.line.number < stop,
            "is far below that heading": min(index - start, FAR),
            "has subheadings between it and that heading": headings,
            "is above a heading of ingredients": next_kind == "ingredients",
            "is above a heading of steps": next_kind in ("steps", "preparation"),
            "is far above that heading": min(following - index, FAR),
            "has the next number": own == number + 1 > 1,
            "is before the next number": next_number[index + 1] == (own or number) + 1 > 1,
            "is before step 1": next_number[index + 1] == 1,
            "is far below a number": min(index - numbered, FAR),
            "is under the name of a dish's part": is_part,
            "comes after the dish is done": closed,
            "comes after a method of another form": bool(form) and form != _form(segment),
        }
        headings += segment.rank > 0
        if segment.rank and not segment.heading:
            is_part = listed_words(segment.narrowed[:60]) == "label"
        closed = closed or closes(segment.narrowed)
        form = form or (_form(segment) if segment.sentence and (own or segment.item) else "")
        if own:
            number, numbered = own, index
        if segment.heading:
            kind, start, rank, headings, closed = segment.kind, index, segment.rank, 0, False
            form = ""
            stop = page.holder(segment.line.number, min(segment.line.number + 3, len(page.lines))).stop


def _findings(page: PageModel, segments: Sequence[Segment]) -> Iterator[Features]:
    """What the paper's method finds, and what a segment has in common with others."""
    parts = paper.find_parts(page, segments)
    listed = {index for found in parts.lists for index in found}
    in_steps = {index: index == step.start for method in parts.methods for step in method for index in step}
    names = [word for one in segments if one.is_measured for word in name_words(one.narrowed)]
    names = list(dict.fromkeys(names))[:MAX_NAMES]
    seen: set[str] = set()
    for index, segment in enumerate(segments):
        folded = segment.narrowed[:200].lower() if segment.sentence else ""
        yield {
            "is an ingredient by the paper's method": index in listed,
            "is in a step by the paper's method": index in in_steps,
            "opens a step by the paper's method": in_steps.get(index, False),
            "names ingredients": sum([name in folded for name in names]) if folded else 0,
            "repeats an earlier line": segment.text in seen,
        }
        seen.add(segment.text)


def _form(segment: Segment) -> str:
    item = segment.item
    return item.parent.tag if item and item.parent else "numbered" if segment.number else "prose"


def _step_number(segment: Segment) -> int:
    number = segment.number
    return number.value if number and (number.marked or segment.sentence) and not segment.is_measured else 0


def _groups(segments: Sequence[Segment], places: Sequence[Place]) -> dict[str, Numbers]:
    """A section runs from one heading of any kind to the next. Lines in no list are grouped by their block."""
    sections = list(accumulate(bool(segment.heading or segment.rank) for segment in segments))
    keys: dict[str, Iterable[object]] = {
        "section's style": zip(sections, (place.shape for place in places), strict=True),
        "list": (segment.item.parent if segment.item else segment.line.box for segment in segments),
    }
    numbers: dict[str, dict[object, int]] = {name: {} for name in keys}
    return {name: np.array([own.setdefault(key, len(own)) for key in keys[name]]) for name, own in numbers.items()}


def _place(box: Box | None, known: dict[Box | None, Place]) -> Place:
    if box not in known:
        assert box
        outer, get = _place(box.parent, known), box.element.get
        shape = hash((outer.shape, box.signature))
        known[box] = Place(shape, outer.depth + 1, _named(get("class"), get("id")) or outer.named)
    return known[box]


@lru_cache(maxsize=4096)
def _named(classes: str | None, identifier: str | None) -> str:
    names = f"{classes} {identifier}".lower()
    return (match.lastgroup or "") if len(names) < 100 and (match := _NAMED.search(names)) else ""


def _climb(box: Box, outer: Box) -> int:
    steps = 0
    while box is not outer and box.parent:
        box, steps = box.parent, steps + 1
    return steps
