"""Ingredient lists, by units and repetition (§2.2.1), and the extension of their range (§2.3.1).

Names of foods are many and units are few, so a list shows as rows that have an amount and repeat
one pattern of tags. Its range is then extended to neighbours under the same tags that name a food.

We add a heading such as 材料 as a second sign, under which rows need no amount, and read the labels
of groups instead of ending the list at them.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from saguru.extractors.recipes.amounts import bracketed_unit
from saguru.extractors.recipes.findings import Ingredient
from saguru.extractors.recipes.groups import (
    MAX_LABEL,
    heads_group,
    is_group_label,
    is_group_word,
    is_label,
    is_note,
    is_remark,
    label_of,
    scope_of,
)
from saguru.extractors.recipes.ingredients import MAX_LINE, parse_ingredient, parse_list
from saguru.extractors.recipes.layout import Layout
from saguru.extractors.recipes.rows import Row
from saguru.extractors.recipes.vocabulary import food_words, mask_brackets, narrow
from saguru.models.wordlists import words

MAX_ROWS = 200
MAX_GAP = 4  # rows of other kinds between two with amounts; the paper's "a few lines"
MAX_HEADED_GAP = 14  # buttons and notes under a heading, or a run of ingredients without amounts
_COMMA = re.compile(r"[、,，](?![^(（]*[)）])")


@dataclass(slots=True)
class Entry:
    row: Row
    text: str
    group: str | None


@dataclass(eq=False)
class IngredientList:
    entries: list[Entry]
    heading: Row | None

    @property
    def start(self) -> int:
        return (self.heading or self.entries[0].row).index

    @property
    def stop(self) -> int:
        return self.entries[-1].row.index + 1

    @cached_property
    def ingredients(self) -> tuple[Ingredient, ...]:
        lines = [(entry.text, entry.group) for entry in self.entries]
        if not any(entry.row.measured for entry in self.entries) and (
            len(lines) == 1 or any(len(_COMMA.findall(text)) > 1 and "、" in text for text, _ in lines)
        ):  # 材料：卵、牛乳、砂糖
            lines = [(name.strip(), group) for text, group in lines for name in _COMMA.split(text)]
        tabled = {entry.text: entry.row for entry in self.entries if entry.row.cells > 1}
        found = [_with_cells(one, tabled.get(one.text)) for one in parse_list(lines)]
        return _without_copy(tuple([one for one in found if one.name not in words("recipes/tools")] or found))


def _with_cells(found: Ingredient, row: Row | None) -> Ingredient:
    """What a table tells beyond the text: its remarks, and that a second cell is an amount however it is worded."""
    if row is None:
        return found
    first = parse_ingredient(row.line.text)
    if row.japanese and row.cells == 2 and first.amount is None and row.text.startswith(row.line.text):
        written = row.text.removeprefix(row.line.text).strip()
        if found.amount is None or found.name != first.name:
            found = replace(found, name=first.name, foods=first.foods, amount=written or None)
    if found.quantity is not None and found.unit is None:
        found = replace(found, unit=bracketed_unit(f"{row.narrowed} {_column_heads(row)}"))
    return replace(found, note="; ".join(filter(None, [found.note, row.note])) or None)


def _column_heads(row: Row) -> str:
    top = next((table.find(".//tr") for table in row.element.iterancestors("table")), None)
    return "" if top is None or top.find("th") is None else narrow("".join(top.itertext())[:MAX_LINE])


def _without_copy(found: tuple[Ingredient, ...]) -> tuple[Ingredient, ...]:
    """Cut a list where it starts again, in other units or for another screen."""
    names = [(ingredient.name, ingredient.group) for ingredient in found]
    half = next((place for place in range(3, len(names)) if names[place : place + 3] == names[:3]), len(names))
    return found[:half] if len(names) - half >= half - 1 else found


def find_lists(layout: Layout) -> Iterator[IngredientList]:
    rows = layout.rows
    floor = index = 0
    while index < len(rows):
        row, found = rows[index], None
        if layout.extended and row.kind == "ingredients":
            found = _read(layout, _stretch(layout, index + 1, row), row)
        elif row.measured and row.ingredient.amount and row.ingredient.amount.sure:
            stretch = _stretch(layout, index, None)
            if sum(other.measured for other in stretch) > 1 or len(parse_list([(row.spaced, None)])) > 2:
                found = _read(layout, extend_upwards(layout, row, floor) + stretch, None)
        if found:
            yield found
            floor = index = found.stop
        else:
            index += 1


def extend_upwards(layout: Layout, first: Row, floor: int) -> list[Row]:
    """The rows above the first with a unit that belong to its list, and the label over them."""
    above: list[Row] = []
    for row in reversed(layout.rows[max(floor, first.index - MAX_HEADED_GAP) : first.index]):
        alike = layout.alike(row, first) and not row.heading and not row.sentence
        if alike and (row.measured or _is_listed(layout, row) or _is_food(row, first) or is_note(row)):
            above.append(row)
            continue
        if is_label(row) and not row.heading and (alike or is_group_label(row.text)):
            above.append(row)
        break
    return above[::-1]


def _stretch(layout: Layout, start: int, heading: Row | None) -> list[Row]:
    """The rows from a list's start to the first sign of something else."""
    stretch: list[Row] = []
    last: Row | None = None  # with an amount
    gap = prose = 0
    for row in layout.rows[start : start + MAX_ROWS]:
        if not any(map(str.isalnum, row.narrowed)) or (row.is_control and not row.measured):
            continue
        if (heading and row.kind == "ingredients" and _heads_column(layout, row)) or (
            last and is_remark(layout, row, last)
        ):
            continue
        alike = last is not None and layout.alike(row, last)
        listed = alike and _is_listed(layout, row)
        following = layout.after(row)
        resumes = last and not row.heading and following.measured and layout.alike(following, last)
        if not row.measured and not (resumes and row.rank > 1) and _ends_list(row, heading, last, listed):
            break
        if row.measured:
            if last and not heading and not alike and row.element.tag != last.element.tag:
                break
            last, gap, prose = row, 0, 0
        elif not listed:
            gap += 1
            prose += row.sentence and not is_note(row)
            if gap > (MAX_HEADED_GAP if heading else MAX_GAP) or prose > (1 if last else 3):
                break
            if last and row.acts and not is_note(row) and (row.japanese or len(row.text) > MAX_LABEL):
                break
        stretch.append(row)
    return stretch


def _heads_column(layout: Layout, row: Row) -> bool:
    """Each group may have a table of its own, with 材料 and 分量 over the columns."""
    heads = row.element.getparent()
    over_table = row.element.tag == "th" and heads is not None and len(heads) > 1
    return over_table and layout.item(layout.after(row)) is not heads and layout.after(row).measured


def _ends_list(row: Row, heading: Row | None, last: Row | None, listed: bool) -> bool:
    if row.kind == "ingredients":
        assert row.heading
        return (row.heading.plain and row.cells == 1) or (heading is not None and 0 < row.rank < heading.rank)
    if row.heading:
        column_head = last is None and row.element.tag in ("th", "td")
        return not column_head and (row.heading.plain or not listed) and (last is not None or row.kind == "steps")
    if row.number and row.number.value == 1 and (row.sentence or row.number.end >= len(row.text)):
        return last is not None or row.sentence
    return bool(row.rank and last and row.rank < (heading.rank if heading else 3) and not is_group_word(row.text))


def _read(layout: Layout, stretch: list[Row], heading: Row | None) -> IngredientList | None:
    patterns = _repeated_shapes(layout, stretch)
    members = [row for row in stretch if layout.shape(row) in patterns and row.measured]
    first = members[0] if members else next((row for row in stretch if layout.shape(row) in patterns), None)
    if first is None:
        return None
    final = members[-1] if members else first
    is_headed = heading or any(row.rank and is_group_word(row.text) for row in stretch)
    closed = bool(is_headed) and layout.after(stretch[-1]).kind == "steps"
    entries: list[Entry] = []
    label: Row | None = None
    scope = range(0)
    for row, following in zip(stretch, [*stretch[1:], None], strict=True):
        fits = layout.shape(row) in patterns
        if entries and is_remark(layout, row, entries[-1].row):
            continue
        if entries and not row.measured and _is_sub_line(layout, row, entries[-1].row):
            if not row.is_link and (not row.japanese or row.ingredient.is_only_amount):
                entries[-1].text += f" {row.text}"
        elif not (fits and row.measured) and following and heads_group(layout, row, following, patterns):
            label, scope = row, scope_of(layout, row, following)
        elif (fits and row.measured) or _extends(layout, row, fits, first, final, closed):
            group = label_of(label) if label and row.line.number in scope else ""
            entries.append(Entry(row, row.spaced, group or None))
        elif row.index > final.index and not is_note(row) and not _is_listed(layout, row):
            break
    return IngredientList(_without_tools(entries), heading) if entries else None


def _without_tools(entries: list[Entry]) -> list[Entry]:
    """Drop a group with neither amounts nor foods from a list that has them."""
    edible = {entry.group for entry in entries if entry.row.measured or food_words(entry.text)}
    return [entry for entry in entries if entry.group is None or entry.group in edible] or entries


def _is_sub_line(layout: Layout, row: Row, above: Row) -> bool:
    """A second line in an ingredient's own list item: how it is cut."""
    item = layout.item(row)
    return (
        item is not None and item.tag == "li" and item is layout.item(above) and len(layout.document.spans[item]) == 2
    )


def _repeated_shapes(layout: Layout, stretch: list[Row]) -> set[int]:
    """The patterns of tags that the list's rows repeat."""
    rows = [row for row in stretch if row.measured]
    if len(rows) < 2:
        named = [row for row in stretch if not (row.rank or row.is_link or row.is_figure or _is_prose(row))]
        rows += [row for row in named if _is_listed(layout, row)] or [row for row in named if food_words(row.narrowed)]
    counts = Counter(map(layout.shape, rows))
    if not counts:
        return set()
    commonest = counts.most_common(1)[0][0]
    model = next(row for row in rows if layout.shape(row) == commonest)
    alike = (row for row in rows if counts[layout.shape(row)] > 1 or _is_alike(layout, row, model))
    return {commonest, *map(layout.shape, alike)}


def _is_alike(layout: Layout, row: Row, model: Row) -> bool:
    if _is_listed(layout, model):
        return _is_listed(layout, row)
    return row.element.tag == model.element.tag or bool(food_words(row.narrowed))


def _extends(layout: Layout, row: Row, fits: bool, first: Row, final: Row, closed: bool) -> bool:
    """The extension of the range: whether a row without an amount is an ingredient all the same.

    ``first`` and ``final`` have amounts, ``fits`` says that the row has their tags, and a ``closed``
    list runs from its own heading to that of the steps.
    """
    if (row.heading and row.heading.plain) or row.rank or row.is_figure or is_note(row):
        return False
    if len(row.text) > MAX_LINE or row.ingredient.is_only_amount:
        return False
    inside = first.index < row.index < final.index or closed
    if _is_listed(layout, row) and _is_listed(layout, final):
        is_food = inside and layout.extended and not row.sentence and bool(food_words(row.narrowed))
        return is_food or _extends_items(layout, row, fits, final, closed)
    if fits and closed and _has_bullet_of(row, first):  # ・味噌：今回は赤味噌を使った
        return True
    if not (fits or _is_lone_name(layout, row, first, final)) or _is_prose(row):
        return False
    parted = not inside and row.index > final.index and layout.gap_before(row) > layout.gap_before(final)
    if parted or (row.is_link and not food_words(row.narrowed)):
        return False
    return _is_food(row, first) or (layout.extended and inside and len(row.text) < 2 * MAX_LABEL)


def _extends_items(layout: Layout, row: Row, fits: bool, final: Row, closed: bool) -> bool:
    """In a list or a table, being one of its items is enough."""
    item, model = layout.item(row), layout.item(final)
    assert item is not None and model is not None
    same_list = item.getparent() is model.getparent()
    like_list = fits and (row.index < final.index or closed or not row.is_link)
    later_line = row.element is not item and layout.document.spans[item].start != row.line.number and not fits
    # 卵2個。室温に戻しておく。
    prose = row.japanese and row.sentence and not (closed and fits and row.ingredient.amount)
    return (same_list or like_list) and not later_line and not prose


def _is_lone_name(layout: Layout, row: Row, first: Row, final: Row) -> bool:
    """A name's element with no amount's beside it, among entries that have both."""
    like_a_cell = final.cells > 1 and any(row.element.tag == cell.tag != "li" for cell in final.element)
    return like_a_cell and row.line.number in layout.around(first, final)


def _is_listed(layout: Layout, row: Row) -> bool:
    """Whether a row is an item of a list or table, rather than one of many lines in a cell that lays out the page."""
    item = layout.item(row)
    return item is not None and (
        (item.tag == "li" and row.element is not item) or len(layout.document.spans[item]) <= row.cells + 2
    )


def _is_food(row: Row, first: Row) -> bool:
    """The paper's test for a neighbour: it names a food and little else, or has the same bullet."""
    if _has_bullet_of(row, first):
        return True
    name = mask_brackets(row.ingredient.narrowed).replace("\0", "").partition(",")[0]
    named = sum(map(len, food_words(name)))
    return named > 0 and named >= (0.5 if row.japanese else 0.2) * len(name) and not row.is_bold


def _has_bullet_of(row: Row, first: Row) -> bool:
    return not first.text[0].isalnum() and row.text[0] == first.text[0]


def _is_prose(row: Row) -> bool:
    return row.sentence and (row.japanese or row.narrowed.endswith((".", "!", "?")))
