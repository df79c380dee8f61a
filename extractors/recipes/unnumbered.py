"""Steps without numbers, which the paper could not read: sentences of cooking that repeat one pattern of tags."""

import re

from saguru.extractors.recipes.endings import Steps, closes
from saguru.extractors.recipes.layout import Layout
from saguru.extractors.recipes.rows import Row
from saguru.extractors.recipes.vocabulary import has_kana

MAX_STRAYS = 3  # captions, advertisements and asides between two steps
MAX_SUBHEADING = 45  # characters
_PAST = re.compile(r"(?:[まで]した|かった(?:です)?)\W*$")


def unnumbered_steps(layout: Layout, rows: list[Row], lead: list[Row], heading: Row | None) -> Steps:
    """The steps that start within ``lead``, the first few of the rows."""
    if heading and lead and lead[0].rank > heading.rank and lead[0].japanese and (steps := _headed_steps(rows)):
        return steps
    first = _first_step(layout, lead, heading)
    if first is None:
        return []
    listed = (item := layout.item(first)) is not None and item.tag == "li"
    holder = layout.around(heading or layout.rows[first.index - 1], first)
    start = _opening(layout, rows, first, listed) if heading else first.index
    taken: list[Row] = []
    strays = 0
    for row in rows[start - rows[0].index :]:
        if taken and not _heads_section(layout, row, first, heading) and _ends(layout, row, taken[-1], heading, listed):
            break
        if listed:
            near = bool(taken) and _shares_item(layout, row, taken[-1], first)
        else:
            near = row.line.number in holder and row.element.tag in ("p", "li") and row.acts
        if (near or layout.alike(row, first)) and not (row.is_link or row.is_control or is_subheading(row, listed)):
            taken.append(row)
            strays = 0
        elif (strays := strays + 1) > MAX_STRAYS:
            break
    return _paragraphs(layout, taken if listed else _without_chatter(layout, taken), listed)


def _headed_steps(rows: list[Row]) -> Steps:
    """Steps that are headings, if they tell of cooking more often than the text under them does."""
    steps: Steps = []
    for row in rows:
        if row.heading or 0 < row.rank < rows[0].rank:
            break
        if row.rank == rows[0].rank:
            steps.append([])
        steps[-1].append(row)
    above, below = sum(step[0].acts for step in steps), sum(any(row.acts for row in step[1:]) for step in steps)
    return steps if above > max(1, below) else []


def _opening(layout: Layout, rows: list[Row], first: Row, listed: bool) -> int:
    """Rows like the first sure step that stand just before it are steps too."""
    start = first.index
    for row in reversed(rows[: first.index - rows[0].index]):
        if not layout.alike(row, first) or row.heading or not (listed or row.sentence):
            break
        start = row.index
    return start


def _heads_section(layout: Layout, row: Row, first: Row, heading: Row | None) -> bool:
    """Western recipe cards head each stage of a method as they head the whole."""
    following = layout.after(row)
    minor = heading is not None and row.rank >= max(3, heading.rank) and not row.heading and not row.japanese
    return minor and following.acts and layout.alike(following, first)


def _first_step(layout: Layout, lead: list[Row], heading: Row | None) -> Row | None:
    prose = [row for row in lead if not row.is_link and not row.is_control and not row.rank and not row.measured]
    prose = [row for row in prose if not _is_footnote(layout, row) and not is_subheading(row, False)]
    if heading is None:
        return next((row for row in prose[:2] if row.acts or (row.sentence and not _knows_verbs(row))), None)
    items = [row for row in prose if (item := layout.item(row)) is not None and item.tag == "li" and row.sentence]
    acting = [row for row in prose if row.acts and not row.narrowed.endswith("?")]
    wordy = [row for row in prose if row.sentence or (row.text.count(" ") > 3 and not row.is_figure)]
    return next(iter(items or acting or wordy), None)


def _is_footnote(layout: Layout, row: Row) -> bool:
    bulleted = row.narrowed.startswith("* ") and layout.rows[row.index - 1].narrowed.startswith("* ")
    return row.narrowed.startswith(("※", "*")) and not bulleted


def _knows_verbs(row: Row) -> bool:
    """Whether the row is Japanese or English, for which there is a list of cooking actions."""
    return (
        has_kana(row.narrowed) or re.search(r"\b(?:the|and|with|you|this)\b", row.narrowed, re.IGNORECASE) is not None
    )


def _ends(layout: Layout, row: Row, previous: Row, heading: Row | None, listed: bool) -> bool:
    if row.heading and (row.heading.plain or row.rank or not row.sentence):
        inside = listed and layout.item(row) is layout.item(previous)
        return not inside and not (row.kind == "steps" and not row.heading.plain and row.rank > 2)
    following = layout.after(row)
    if row.measured and not row.sentence and following.measured and layout.alike(row, following):
        return True
    if row.rank and not row.sentence and (heading is None or row.rank <= (heading.rank or 2)):
        return True
    return not listed and closes(previous) and not row.acts


def is_subheading(row: Row, listed: bool) -> bool:
    if len(row.text) > MAX_SUBHEADING or (row.sentence and not row.narrowed.endswith(":")):
        return False
    return bool(row.rank) or row.is_bold or (row.narrowed.endswith((":", "】", ">", "]")) and not (listed and row.acts))


def _without_chatter(layout: Layout, rows: list[Row]) -> list[Row]:
    """Cut loose paragraphs where they stop telling of cooking."""
    if not any(map(_knows_verbs, rows)):
        return rows
    rows = rows[: _afterword(layout, rows)]
    end = 0
    for place, row in enumerate(rows):
        if place - end > MAX_STRAYS:
            break
        if row.acts or closes(row) or (place == end > 0 and _wraps(rows[place - 1], row)):
            end = place + 1
    # A box that holds the steps and nothing else needs no cutting.
    boxed = len(rows) > 1 and len(layout.around(rows[0], rows[-1])) <= len(rows) + 1
    return rows if boxed else rows[:end]


def _afterword(layout: Layout, rows: list[Row]) -> int:
    """Where a wider gap than any between the steps leads to the author's day: the paper's third rule."""
    widest, is_story = 0, False
    for place, row in enumerate(rows):
        gap, is_past = layout.gap_before(row) if place else 0, _PAST.search(row.narrowed) is not None
        if place > 1 and gap > widest and is_past and not is_story and not closes(row):
            return place
        widest, is_story = max(widest, gap), is_story or is_past
    return len(rows)


def _shares_item(layout: Layout, row: Row, previous: Row, first: Row) -> bool:
    """Whether a row is more of a step's list item, or of a list nested in it."""
    item, owner = layout.item(row), layout.owner(row)
    nested = (
        owner is not None and not layout.alike(row, first) and owner in (previous.line.number, layout.owner(previous))
    )
    return nested or (item is not None and item is layout.item(previous))


def _wraps(previous: Row, row: Row) -> bool:
    """Whether a line break falls inside a sentence."""
    return re.search(r"[、,をにでてしがはと]$", previous.narrowed) is not None and row.index == previous.index + 1


def _paragraphs(layout: Layout, rows: list[Row], listed: bool) -> Steps:
    steps: Steps = []
    for row in rows:
        if steps and (_shares_item(layout, row, steps[-1][-1], rows[0]) if listed else _wraps(steps[-1][-1], row)):
            steps[-1].append(row)
        else:
            steps.append([row])
    return steps
