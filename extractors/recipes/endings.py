"""Where the last step ends: the paper's four rules, of which the earliest end wins (§2.3.2).

Each rule takes the steps before the last, as lists of rows, and the rows that might belong to the
last, and says how many of those do.
"""

from saguru.extractors.page.lines import RULE
from saguru.extractors.recipes.layout import Layout
from saguru.extractors.recipes.rows import Row
from saguru.models.wordlists import pattern

MAX_LABEL = 20  # characters
Steps = list[list[Row]]


def end_of_last_step(layout: Layout, earlier: Steps, last: list[Row]) -> int:
    for rule in (at_next_part, at_other_tags, at_separator, at_closing_word):
        if len(last) > 1:
            last = last[: max(1, rule(layout, earlier, last))]
    return len(last)


def at_next_part(layout: Layout, earlier: Steps, last: list[Row]) -> int:
    """Rule 1: another method, another list of ingredients, or the end of the page. We add headings and labels."""
    inner = {row.rank for step in earlier for row in step[1:]}
    labelled = any(_is_label(row) for step in earlier for row in step[1:])
    for place, row in enumerate(last[1:], 1):
        restarts = row.number is not None and row.number.marked and row.number.value == 1
        announces = layout.extended and (
            row.heading is not None or (row.rank > 0 and row.rank not in inner) or (_is_label(row) and not labelled)
        )
        if restarts or announces or (row.measured and last[min(place + 1, len(last) - 1)].measured):
            return place
    return len(last)


def at_other_tags(layout: Layout, earlier: Steps, last: list[Row]) -> int:
    """Rule 2: tags that break the pattern of the earlier steps."""
    patterns = {layout.shape(row) for step in earlier for row in step[1:]}
    holder = layout.around(earlier[0][0], last[0])
    own = layout.around(last[0], last[1])
    # If each step has an element of its own, the last one ends with its element.
    boxed = all(len(step) > 1 and layout.around(*step[:2]) != holder for step in earlier) and own != holder
    longest = max(map(len, earlier))
    for place, row in enumerate(last[1:], 1):
        if row.line.number not in (own if boxed else holder):
            return place
        continues = row.element is last[place - 1].element
        if not boxed and not continues and (layout.shape(row) not in patterns or place > longest):
            return place
    return len(last)


def at_separator(layout: Layout, earlier: Steps, last: list[Row]) -> int:
    """Rule 3: blank lines, rules or rows of symbols beyond the most that any earlier step has inside it."""
    most = max((_separator(layout, row) for step in earlier for row in step[1:]), default=0)
    return next((place for place, row in enumerate(last) if place and _separator(layout, row) > most), len(last))


def at_closing_word(layout: Layout, earlier: Steps, last: list[Row]) -> int:
    """Rule 4: a word such as 完成 before a row of symbols. We add: or before a row that tells of no cooking."""
    for place, row in enumerate(last[1:], 1):
        if closes(last[place - 1]) and (_is_symbols(row) or (layout.extended and not row.acts)):
            return place
    return len(last)


def closes(row: Row) -> bool:
    return pattern("recipes/closing").search(row.narrowed[-14:]) is not None


def _is_label(row: Row) -> bool:
    return row.narrowed.startswith(tuple("■□◆◇●◎▼▽【<〈《")) and len(row.text) <= MAX_LABEL and not row.sentence


def _separator(layout: Layout, row: Row) -> int:
    return RULE if _is_symbols(row) else layout.gap_before(row)


def _is_symbols(row: Row) -> bool:
    return len(row.text) > 2 and not any(letter.isalnum() and letter != "ー" for letter in row.narrowed)
