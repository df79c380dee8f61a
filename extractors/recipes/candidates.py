"""What may be a recipe: tagged segments put together as ingredients with their groups, and steps."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from statistics import median_high
from typing import NamedTuple

from saguru.extractors.page.model import PageModel
from saguru.extractors.page.tidy import Element
from saguru.extractors.recipes.amounts import bracketed_unit
from saguru.extractors.recipes.findings import Ingredient
from saguru.extractors.recipes.ingredients import MAX_LINE, parse_ingredient, parse_list
from saguru.extractors.recipes.markup import Marked
from saguru.extractors.recipes.segments import Segment
from saguru.extractors.recipes.vocabulary import MARKS, narrow
from saguru.extractors.text import has_japanese
from saguru.models.wordlists import words

Parts = list[list[Segment]]  # the segments of each ingredient, or of each step
_COMMA = re.compile(r"[、,，](?![^(（]*[)）])")
_BULLET = re.compile(r"^(?:[\s・･•●■◆◇○\-–]|\* )+")
_LETTERED = re.compile(r"[A-F][.):] ?(?=[ぁ-鿿])")
_REFERENCE = re.compile(r"を|[にの](?!んじん|んにく|ら|り|せ|ば|ぼし|がり)|[がへとでは](?![ぁ-ん])")
_BRACKETS = "【】[]［］<>＜＞〈〉《》()（）〔〕≪≫"
_TRIMMED = " 　.…:：・-―=＝~〜" + MARKS + _BRACKETS


@dataclass(eq=False)
class RecipeCandidate:
    ingredients: tuple[Ingredient, ...]
    steps: Sequence[str]
    lines: range  # empty if only markup has it
    score: float
    marked: Marked | None = None
    parts: tuple[int, ...] = ()  # the lines where its ingredients and its steps begin


class Setting(NamedTuple):
    """Where a recipe stands among the page's others."""

    floor: int  # the line where the one before it ends
    next_start: int | None
    alone: bool


def settings(candidates: list[RecipeCandidate]) -> Iterator[Setting]:
    floor = 0
    for candidate, following in zip_longest(candidates, candidates[1:]):
        start = following.lines.start if following and following.lines else None
        yield Setting(min(floor, candidate.lines.start), start, len(candidates) == 1)
        floor = max(floor, candidate.lines.stop)


def images_between(page: PageModel, start: int, stop: int) -> list[tuple[int, Element]]:
    """The images in or just before these lines."""
    first, end = (bisect_left(page.images, number, key=lambda image: image[0]) for number in (start, stop))
    return page.images[first:end]


def candidate_of(
    page: PageModel, entries: Parts, labels: Sequence[Segment], steps: Parts, score: float
) -> RecipeCandidate:
    numbers = [segment.line.number for part in entries + steps for segment in part]
    parts = tuple(part[0][0].line.number for part in (entries, steps) if part)
    lines = range(min(numbers), max(numbers) + 1)
    return RecipeCandidate(_ingredients(page, entries, labels), _steps(steps), lines, score, parts=parts)


def _ingredients(page: PageModel, entries: Parts, labels: Sequence[Segment]) -> tuple[Ingredient, ...]:
    texts = [" ".join(segment.text for segment in entry) for entry in entries]
    lines = list(zip(texts, _groups(page, entries, labels), strict=True))
    if not any(segment.amount for entry in entries for segment in entry) and (
        len(lines) == 1 or any(text.count("、") > 1 for text in texts)
    ):  # 材料：卵、牛乳、砂糖
        lines = [(name.strip(), group) for text, group in lines for name in _COMMA.split(text)]
    taken = {segment.line.number for entry in entries for segment in entry}
    cells = {text: entry for text, entry in zip(texts, entries, strict=True) if len(entry) > 1}
    found = [_with_cells(page, one, cells[one.text], taken) if one.text in cells else one for one in parse_list(lines)]
    return _without_copy([one for one in found if one.name not in words("recipes/tools")] or found)


def _groups(page: PageModel, entries: Parts, labels: Sequence[Segment]) -> Iterator[str | None]:
    waiting, group, stop = list(labels[::-1]), None, 0
    spacing = median_high([entry[0].line.gap for entry in entries] or [0])
    for first, *_ in entries:
        if first.line.gap > spacing:  # A blank line ends a group whose own lines have none between them.
            group = None
        while waiting and waiting[-1].line.number <= first.line.number:
            label = waiting.pop()
            group, stop = _label(label), _end_of_group(page, label, first)
        yield group or None if first.line.number < stop else None


def _label(segment: Segment) -> str:
    if _LETTERED.match(segment.narrowed):  # The steps call it by its letter.
        return segment.text[0]
    text = segment.text.strip(_TRIMMED) or segment.text.strip(_BRACKETS)
    balanced = sum(map(text.count, _BRACKETS[::2])) == sum(map(text.count, _BRACKETS[1::2]))
    return text if balanced else segment.text.strip(" 　:：")


def _end_of_group(page: PageModel, label: Segment, first: Segment) -> int:
    """A label stands for the table rows that its cell spans, the list nested under it, or the rest of its box."""
    row, inner = label.item, first.item and first.item.parent
    if row and row.tag == "tr" and row is first.item and row.parent:
        span, rows = label.line.block.get("rowspan", "")[:3], row.parent.children
        return rows[: rows.index(row) + (max(1, int(span)) if span.isdecimal() else 1)][-1].stop
    if row and row.tag == "li" and inner and inner is not row.parent:
        return inner.stop
    return page.holder(label.line.number, first.line.number + 1).stop


def _with_cells(page: PageModel, found: Ingredient, cells: list[Segment], taken: set[int]) -> Ingredient:
    """What a table tells beyond the text: its remarks, and that a second cell is an amount however it is worded."""
    first, row = cells[0], cells[0].item
    if first.japanese and len(cells) == 2 and not first.amount:
        named = parse_ingredient(first.text)
        if found.amount is None or found.name != named.name:
            found = replace(found, name=named.name, foods=named.foods, amount=cells[1].text)
    if not row or row.tag != "tr":
        return found
    if found.quantity is not None and found.unit is None:
        top = next((table.find(".//tr") for table in row.element.iterancestors("table")), None)
        heads = "" if top is None or top.find("th") is None else "".join(top.itertext())[:MAX_LINE]
        found = replace(found, unit=bracketed_unit(narrow(f"{found.text} {heads}")))
    rest = range(cells[-1].line.number + 1, row.stop)
    remarks = [page.lines[number].text for number in rest] if taken.isdisjoint(rest) else []
    return replace(found, note="; ".join(filter(None, [found.note, " ".join(remarks)])) or None)


def _without_copy(found: list[Ingredient]) -> tuple[Ingredient, ...]:
    """Cut a list where it starts again, in other units or for another screen."""
    names = [(ingredient.name, ingredient.group) for ingredient in found]
    half = next((place for place in range(3, len(names)) if names[place : place + 3] == names[:3]), len(names))
    return tuple(found[:half] if len(names) - half >= half - 1 else found)


def _steps(steps: Parts) -> list[str]:
    """Each without its number. Where few have one, a number out of its turn belongs to the sentence: 2、3分ゆでる."""
    written = [step[0].number.value for step in steps if step[0].number]
    by_hand = 2 * len(written) > len(steps) or 1 in written
    texts = []
    for turn, (first, *rest) in enumerate(steps, 1):
        number, start = first.number, 0
        if number and (by_hand or number.value == turn) and (number.marked or not first.is_measured):
            refers = first.narrowed[number.end - 1] not in ".:、" and _REFERENCE.match(first.narrowed, number.end)
            start = 0 if refers else number.end  # ③に卵を加える
        parts, text = [first.text[start:], *(one.text for one in rest)], ""
        for part in dict.fromkeys(_BULLET.sub("", part) for part in parts if any(map(str.isalnum, part))):
            is_tight = not text or (has_japanese(part) and narrow(text[-1]) in "、。をにでてしがはと")
            text += part if is_tight else f" {part}"
        texts.append(text.strip())
    return list(filter(None, texts))
