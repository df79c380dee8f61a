"""The labels of groups within a list of ingredients: A, たれ, "For the sauce"."""

import re
from functools import cache

from saguru.extractors.recipes.ingredients import MARKS
from saguru.extractors.recipes.layout import Layout
from saguru.extractors.recipes.rows import Row
from saguru.extractors.recipes.vocabulary import any_of, food_words, mask_brackets, narrow
from saguru.models.wordlists import words

MAX_ROWSPAN = 200
MAX_LABEL = 50  # characters
_NOTE = re.compile(r"\s*(?:※|\*+ ?[A-Z(]|注\W|→)")
_LETTERED = re.compile(r"[A-F][.):] ?(?=[ぁ-鿿])")
_BRACKETS = "【】[]［］<>＜＞〈〉《》()（）〔〕≪≫"
_TRIMMED = " 　.…:：・-―=＝~〜" + MARKS + _BRACKETS


def heads_group(layout: Layout, row: Row, following: Row, patterns: set[int]) -> bool:
    if len(row.text) > MAX_LABEL or is_note(row) or row.is_figure:
        return False
    if layout.owner(following) == row.line.number:
        return not is_remark(layout, following, row)
    if layout.shape(following) not in patterns:
        return False
    if (
        row.element.tag == "th"
        and (head := row.element.getparent()) is not None
        and len(head) > 1
        and head is not following.element
    ):
        return False  # a column's head
    if is_label(row) or (row.is_bold and not following.is_bold):
        return True
    if layout.shape(row) in patterns:
        bulleted = following.text[0] in "・" + MARKS
        return bulleted and row.text[0] not in "・" + MARKS and not food_words(row.narrowed)
    return not row.sentence and not row.ingredient.amount and not _is_sibling_food(row, following)


def is_remark(layout: Layout, row: Row, above: Row) -> bool:
    """Whether a row hangs from an ingredient in a nested list, to say how it is chosen or cut."""
    return not row.measured and layout.owner(row) == above.line.number and (above.measured or row.sentence)


def _is_sibling_food(row: Row, following: Row) -> bool:
    """A row with one cell among rows with two: 塩 without an amount."""
    return row.element.tag in ("td", "p", "div") and following.cells > 1 and label_of(row) in food_words(row.narrowed)


def scope_of(layout: Layout, label: Row, following: Row) -> range:
    """The lines that a group's label stands for: those of its own element, or of the table rows that its cell spans."""
    span, row = label.element.get("rowspan", ""), label.element.getparent()
    if label.element.tag in ("td", "th") and row is not None and following.element is row:
        count = min(int(span), MAX_ROWSPAN) if span.isdecimal() and len(span) < 6 else 1
        final = layout.rows[min(following.index + count - 1, len(layout.rows) - 1)]
        return range(label.line.number, final.last + 1)
    if layout.owner(following) == label.line.number and (item := layout.item(following)) is not None:
        return layout.document.spans[next(item.iterancestors())]
    return layout.around(label, following)


def is_group_label(text: str) -> bool:
    """Whether a line is a label by its wording alone: 【A】, たれ, "For the sauce:"."""
    narrowed = narrow(text).strip(" .…")
    if not 0 < len(narrowed) <= MAX_LABEL or narrowed[0].isdigit():
        return False
    bracketed = not mask_brackets(narrowed).strip("\0 ") and (narrowed[0] != "(" or len(narrowed) == 3)
    framed = narrowed[0] == narrowed[-1] and narrowed[0] in "=-~ー―" + MARKS
    if lettered := _LETTERED.match(narrowed):
        narrowed = narrowed[lettered.end() :].partition("(")[0]
    return bracketed or framed or narrowed.endswith(":") or is_group_word(narrowed)


def is_group_word(text: str) -> bool:
    return _group_words().fullmatch(text.strip(_TRIMMED) or text) is not None


def is_label(row: Row) -> bool:
    if len(row.text) > MAX_LABEL or row.measured:
        return False
    shouted = row.text.isupper() and not row.japanese
    return shouted or row.rank > 0 or row.kind == "ingredients" or is_group_label(row.text)


def label_of(row: Row) -> str:
    if _LETTERED.match(row.narrowed):  # The steps call it by its letter.
        return row.text[0]
    text = row.text.strip(_TRIMMED) or row.text.strip(_BRACKETS)
    balanced = sum(map(text.count, _BRACKETS[::2])) == sum(map(text.count, _BRACKETS[1::2]))
    return text if balanced else row.text.strip(" 　:：")


def is_note(row: Row) -> bool:
    text = row.narrowed
    aside = text.startswith("(") and len(text) > 3 and not mask_brackets(text).strip("\0 ")
    return aside or (_NOTE.match(text) is not None and (not row.measured or (text.startswith("※") and row.sentence)))


@cache
def _group_words() -> re.Pattern[str]:
    names = any_of(words("recipes/groups"))
    return re.compile(
        rf"{names}? ?[A-FＡ-Ｆ]|{names}用?|.{{1,10}}用|for (?:the )?[^\d,]{{3,40}}|[{MARKS}]", re.IGNORECASE
    )
