"""Methods: steps by ascending numbers and the shape of their sentences (§2.2.2).

Steps are numbered by hand or by ``ol``, and unlike other numbered lists they are sentences, with
verbs and particles. We add unnumbered steps: sentences that tell of cooking and repeat one pattern
of tags, under a heading such as 作り方 or right after a list of ingredients.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from saguru.extractors.recipes.endings import Steps, end_of_last_step
from saguru.extractors.recipes.layout import Layout
from saguru.extractors.recipes.lists import IngredientList
from saguru.extractors.recipes.numbering import Number
from saguru.extractors.recipes.rows import Row
from saguru.extractors.recipes.unnumbered import MAX_STRAYS, is_subheading, unnumbered_steps
from saguru.extractors.recipes.vocabulary import has_action, has_kana, narrow
from saguru.extractors.text import has_japanese

MAX_ROWS = 400  # of one method
MAX_STEP_ROWS = 25
MAX_LEAD = 8  # rows between a heading and the first step
MAX_LINK_SHARE = 0.6
MIN_SENTENCE_SHARE = 0.5
SAMPLED_STEPS = 4  # given to MeCab
_PARTICLE = re.compile(r"を|[にの](?!んじん|んにく|ら|り|せ|ば|ぼし|がり)|[がへとでは](?![ぁ-ん])")
_AHEAD = re.compile(r"[てで]お[くき]|予熱")  # what is done before step 1
_BULLET = re.compile(r"^(?:[\s・･•●■◆◇○\-–]|\* )+")


@dataclass(eq=False)
class Method:
    steps: list[str]
    start: int
    stop: int
    headed: bool
    numbered: bool


def find_methods(layout: Layout, lists: list[IngredientList]) -> Iterator[Method]:
    """The methods between the page's lists of ingredients.

    Steps often repeat amounts, so one under a heading reads on through any list that has no heading of its own.
    """
    stops = {found.start: found.stop for found in lists}
    after_list = set(stops.values())
    starts = [*stops, len(layout.rows)]
    headed_starts = [*(found.start for found in lists if found.heading), len(layout.rows)]
    index = 0
    while index < len(layout.rows):
        row, method = layout.rows[index], None
        if index in stops:
            index = stops[index]
            continue
        if layout.extended and row.kind in ("steps", "preparation"):
            bounds = headed_starts if headed_starts[0] < index else starts
            method = _read(layout, index + 1, bounds[bisect_right(bounds, index)], row)
        elif _number(layout, row) == 1 or (layout.extended and index in after_list):
            method = _read(layout, index, starts[bisect_right(starts, index)], None)
        if method:
            yield method
        index = max(index + 1, method.stop if method else 0)


def _read(layout: Layout, start: int, stop: int, heading: Row | None) -> Method | None:
    rows = layout.rows[start : min(stop, start + MAX_ROWS)]
    lead = _lead(layout, rows, heading)
    first = next((place for place, row in enumerate(lead) if _number(layout, row) in (0, 1)), None)
    steps = _numbered_sections(layout, rows[first:]) if first is not None else []
    numbered = len(steps) > (0 if layout.extended else 1)
    loose = unnumbered_steps(layout, rows, lead, heading) if layout.extended else []
    # A numbered list may be a detail among unnumbered steps.
    if not numbered or (heading and first and sum(row.acts for row in lead[:first]) > 2 and len(loose) > len(steps)):
        steps, numbered = loose, False
    elif heading:
        steps = [*([row] for row in lead[:first] if _comes_ahead(layout, row)), *steps]
    texts = [
        text for step, number in zip(steps, _own_numbers(steps), strict=True) if (text := _text(step, number, numbered))
    ]
    links = sum(any(row.is_link for row in step[:2]) for step in steps)  # a ranking or a table of contents
    if not texts or links > len(steps) * MAX_LINK_SHARE or not _are_sentences(layout, texts, heading is not None):
        return None
    if heading is None and len(texts) == 1 and not steps[0][0].acts:
        return None
    return Method(texts, (heading or steps[0][0]).index, steps[-1][-1].index + 1, heading is not None, numbered)


def _comes_ahead(layout: Layout, row: Row) -> bool:
    """Whether a row between the heading and step 1 is a step too."""
    return row.acts and (_AHEAD.search(row.narrowed) is not None or (row.japanese and row.element.tag == "li"))


def _lead(layout: Layout, rows: list[Row], heading: Row | None) -> list[Row]:
    """The rows in which the first step may be."""
    for place, row in enumerate(rows[:MAX_LEAD]):
        outranks = heading is not None and 0 < row.rank <= heading.rank and not row.number and not row.sentence
        announces = row.heading is not None and not row.number and (row.heading.plain or bool(row.rank) or not heading)
        announces = announces and not (heading and row.kind == "aside" and not place and row.text is not row.line.text)
        if (announces and not (heading and row.kind == "preparation")) or (outranks and place):
            return rows[:place]
    return rows[:MAX_LEAD]


def _number(layout: Layout, row: Row) -> int | None:
    """A row's number: written, or 1 if it opens an ``ol``."""
    if row.number and (row.number.marked or not row.measured) and not _refers(row):
        return row.number.value
    item = layout.item(row) if row.line.number in layout.ordered_starts else None
    parent = item.getparent() if item is not None and item.tag == "li" else None
    return (
        1
        if parent is not None and parent.tag == "ol" and layout.document.spans[parent].start == row.line.number
        else None
    )


def _numbered_sections(layout: Layout, rows: list[Row]) -> Steps:
    """Ascending steps, and further runs of them that only a subheading parts from these."""
    steps: Steps = []
    while rows:
        section = _ascending(layout, rows) if rows[0].number and not _refers(rows[0]) else _list_items(layout, rows)
        steps += section
        rest = rows[section[-1][-1].index - rows[0].index + 1 :]
        rows = []
        goes_on = layout.extended and any(row.sentence for step in section for row in step)
        for place, row in enumerate(rest[: MAX_STRAYS + 1] if goes_on else ()):
            if _number(layout, row) is not None and row.element.tag == steps[0][0].element.tag:
                similar = layout.alike(row, steps[0][0]) or layout.alike(row, section[0][0]) or row.acts
                rows = rest[place:] if similar else []
                break
            if (row.heading and (row.heading.plain or row.kind != "steps")) or row.rank in (1, 2) or row.is_link:
                break
    return steps


def _list_items(layout: Layout, rows: list[Row]) -> Steps:
    """The items of an ``ol``, and of any that carries on its numbers after some paragraphs."""
    steps = _items(layout, rows)
    interrupted = False
    while layout.extended:
        rest = rows[steps[-1][-1].index - rows[0].index + 1 :]
        between = list(takewhile(lambda row: not (row.rank or row.element.tag == "li"), rest[:MAX_STEP_ROWS]))
        resumed = rest[len(between) :]
        if not resumed or not any(
            ol.get("start") == str(len(steps) + 1) for ol in resumed[0].element.iterancestors("ol")
        ):
            if interrupted:
                last = steps[-1] + between
                steps[-1] = last[: max(len(steps[-1]), end_of_last_step(layout, steps[:-1], last))]
            break
        steps[-1] += between
        steps += _items(layout, resumed)
        interrupted = True
    return steps


def _items(layout: Layout, rows: list[Row]) -> Steps:
    parent = next(rows[0].element.iterancestors("ol"), rows[0].element)
    starts = {layout.document.spans[child].start for child in parent.iterchildren("li")}
    steps = [[rows[0]]]
    for row in takewhile(lambda row: row.line.number in layout.document.spans[parent], rows[1:]):
        if row.line.number in starts:
            steps.append([])
        steps[-1].append(row)
    return steps


def _ascending(layout: Layout, rows: list[Row]) -> Steps:
    assert rows[0].number
    steps, value = [[rows[0]]], rows[0].number.value
    for row in rows[1:]:
        number = row.number
        # Authors skip and repeat numbers, but "2 を加える" in a step's text only refers to one.
        alike = number is not None and number.marked and row.element.tag == rows[0].element.tag and not _refers(row)
        if (
            number
            and not _refers(row)
            and (number.value == value + 1 or (alike and 1 < number.value in (value, value + 2)))
        ):
            if _is_bare(steps[-1]) and _is_bare([row]) and row.element.tag in ("td", "th"):
                return _columns(layout, rows)
            steps.append([row])
            value = number.value
        elif (
            (alike and number and number.value == 1 and (_is_bare([row]) or not _is_bare(steps[-1])))
            or len(steps[-1]) > MAX_STEP_ROWS
            or (row.kind in ("ingredients", "steps") and row.heading and row.heading.plain)
        ):
            break
        else:
            steps[-1].append(row)
    last = steps[-1]
    earlier = steps[:-1] or [last[:1]]
    del last[max(end_of_last_step(layout, earlier, last), 1 + _is_bare(last[:1])) :]
    return steps


def _columns(layout: Layout, rows: list[Row]) -> Steps:
    """A table with a row of numbers over each row of steps."""
    table = next(rows[0].element.iterancestors("table"), rows[0].element)
    cells: dict[object, list[Row]] = {}
    for row in rows:
        if row.line.number in layout.document.spans[table] and not _is_bare([row]):
            cells.setdefault(row.element, []).append(row)
    return list(cells.values()) or [rows[:1]]


def _is_bare(step: list[Row]) -> bool:
    return len(step) == 1 and step[0].number is not None and step[0].number.end >= len(step[0].text)


def _refers(row: Row) -> bool:
    """Whether a leading number only names an earlier step: ③に卵を加える."""
    if row.number is None or row.narrowed[row.number.end - 1] in ".:、":
        return False
    return _PARTICLE.match(row.narrowed, row.number.end) is not None


def _own_numbers(steps: Steps) -> Iterator[Number | None]:
    """Where few steps open with a number, one out of its turn belongs to the sentence: 2、3分ゆでる."""
    numbers = [step[0].number for step in steps]
    written = [number.value for number in numbers if number]
    by_hand = 2 * len(written) > len(steps) or 1 in written
    return (number if number and (by_hand or number.value == turn) else None for turn, number in enumerate(numbers, 1))


def _text(step: list[Row], own: Number | None, numbered: bool) -> str:
    """A step's text, less its number, its links and any tip under a heading of its own."""
    parts: list[str] = []
    for place, row in enumerate(step):
        if place and ((row.kind in ("aside", "end") and not row.sentence) or (row.rank and parts)):
            break
        number = own if not place and not _refers(row) else None
        text = row.text[number.end :] if number and (number.marked or (numbered and not row.measured)) else row.text
        if parts and not row.japanese and row.measured and not row.acts:  # the step's ingredients, listed again
            continue
        trailing_label = place == len(step) - 1 and (parts or not place) and is_subheading(row, False) and not row.rank
        if any(map(str.isalnum, text)) and not row.is_control and not (place and row.is_link) and not trailing_label:
            parts.append(_BULLET.sub("", text))
    joined = ""
    for part in dict.fromkeys(parts):
        tight = not joined or (has_japanese(part) and narrow(joined[-1]) in "、。をにでてしがはと")
        joined += part if tight else " " + part
    return joined


def _are_sentences(layout: Layout, texts: list[str], headed: bool) -> bool:
    """The paper's test of shape: steps have verbs and particles, where titles and menus are nouns."""
    sample = texts[:: max(1, len(texts) // SAMPLED_STEPS)][:SAMPLED_STEPS]
    if headed:
        return any(map(has_action, sample)) or any(_has_predicate(layout, text) for text in sample)
    return sum(_has_predicate(layout, text) for text in sample) / len(sample) >= MIN_SENTENCE_SHARE


def _has_predicate(layout: Layout, text: str) -> bool:
    if not has_kana(text):
        return text.count(" ") >= 3 or text.endswith((".", "。"))
    parts = {token.pos for token in layout.document.tokens(text[:60])}
    return {"動詞", "助詞"} <= parts
