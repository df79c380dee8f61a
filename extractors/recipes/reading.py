"""From a page's lines to its rows: a line may hold a heading and several steps, or only half an ingredient."""

import re
from collections.abc import Mapping
from itertools import islice

from saguru.extractors.document import Document
from saguru.extractors.page.lines import HEADING_RANKS, Line
from saguru.extractors.page.tidy import Element
from saguru.extractors.recipes.cells import Joiner, has_amount
from saguru.extractors.recipes.headings import inline_heading, read_heading
from saguru.extractors.recipes.numbering import split_run_on
from saguru.extractors.recipes.rows import Row
from saguru.extractors.recipes.vocabulary import narrow
from saguru.extractors.text import single_spaced

_UNREAD = frozenset(["title", "option", "textarea", "select", "noscript"])
_FIRST_STEP = ("1.", "1)", "1 ", "(1)", "[1]", "【1】", "①", "❶")
_OUTLINE = re.compile(r"\d{1,2}((?:\.\d{1,2})+\.)?\.? (?=\S)")


def read_rows(document: Document, join_cells: bool, pictured: Mapping[int, list[tuple[Element, str]]]) -> list[Row]:
    """``pictured`` has the headings that are images, by the number of the line after them."""
    lines = [line for line in document.lines if line.block.tag not in _UNREAD]
    joined = Joiner(document).join(lines) if join_cells else {}
    rows: list[Row] = []
    for line in lines:
        for image, text in pictured.get(line.number, ()):
            rows.append(Row(text, Line(line.number, text, image, line.box, [(text, image)]), image, line.number - 1))
        if line.number in joined:
            rows.extend(joined[line.number])
        elif line.block.tag in HEADING_RANKS and (words := _heading_words(line)) != line.text:
            rows.append(Row(words, line, line.block, line.number))
        elif cut := inline_heading((whole := Row(line.text, line, line.block, line.number)).narrowed[:60]):
            parts = [Row(text, line, line.block, line.number) for text in (line.text[:cut], line.text[cut:])]
            rows.extend([whole] if whole.heading else [parts[0], *_run_on(parts[1])])
        else:
            rows.extend(_run_on(whole))
    for index, row in enumerate(rows):
        row.index = index
    return rows


def _heading_words(line: Line) -> str:
    """A heading less its link to itself and its number in the page's outline, which is no step's."""
    text = line.text
    if len(line.runs) > 1:
        text = single_spaced("".join(piece for piece, owner in line.runs if not _is_anchor(owner))) or text
    if outline := _OUTLINE.match(narrow(text[:20])):
        heading = read_heading(narrow(text[outline.end() :]))
        if outline[1] or (heading and heading.plain and heading.kind != "preparation"):
            return text[outline.end() :]
    return text


def _is_anchor(element: Element) -> bool:
    return any(above.get("href", "").startswith("#") for above in [element, *islice(element.iterancestors("a"), 1)])


def _run_on(row: Row) -> list[Row]:
    """Steps or bulleted ingredients that have lost their line breaks."""
    texts = (
        split_run_on(row.text)
        if row.narrowed.startswith(_FIRST_STEP) and (row.japanese or row.narrowed[1:2] != " ")
        else []
    )
    if not texts and row.narrowed.count(" ・") > 2 and not row.number and has_amount(row.line):
        *texts, last = re.split(r"\s+(?=・)", row.text)
        texts += re.split(r" (?=[^ ]*。)", last, maxsplit=1)  # prose may follow the last
    return [Row(text, row.line, row.element, row.last) for text in texts] if len(texts) > 1 else [row]
