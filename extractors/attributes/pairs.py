"""The one kind of candidate that every layout yields."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

from saguru.extractors.lines import Line
from saguru.extractors.tidy import Element

# The longest value in the corpus has about 600 characters. Past these limits a value is a part of the page.
MAX_VALUE_LINES = 50
MAX_VALUE_LENGTH = 1500

_ACTION = re.compile(
    r"こちら|コチラ|を見る|をみる|を表示|で見る|で開く|する\W*$|詳細|詳しく|もっと|地図|マップ|^\W*編集\W*$|^\[\w{1,3}\]$"
    r"|\bmaps?\b|^\W*(?:(?:see|view|read|show|learn|get|click|write)\b|(?:more|edit|directions)\W*$)",
    re.IGNORECASE,
)
_EMPTY_BRACKETS = re.compile(r"[(（\[【][\s*]*[)）\]】]")
_SPACES = re.compile(r"[ \t\r\n\f\xa0]+")
_MAX_ACTION = 40


class Layout(Enum):
    """How a label is set off from its value."""

    TABLE = "table"
    RECORD = "row or column under a table's header"
    DEFINITION = "definition list"
    DECORATION = "colon or brackets"
    EMPHASIS = "emphasised label"
    SPACE = "label and space"
    STACKED = "label above its value"
    MARKUP = "schema.org"


# Layouts that are used for little but labelled values.
CLEAR = (Layout.RECORD, Layout.TABLE, Layout.DEFINITION, Layout.DECORATION)


@dataclass(slots=True, eq=False)
class Pair:
    label: str
    value: str
    start: int  # the label's line
    stop: int  # the line after the value
    element: Element  # holds the value
    layout: Layout
    pattern: object = None  # equal for labels that are written alike


@dataclass(slots=True, eq=False)
class Block:
    """Neighbouring pairs that are written alike: the paper's attribute information block."""

    pairs: list[Pair]
    named: bool = False  # the entity's own row or column

    @property
    def layout(self) -> Layout:
        return self.pairs[0].layout

    @property
    def start(self) -> int:
        return self.pairs[0].start

    @property
    def stop(self) -> int:
        return self.pairs[-1].stop


def value_of(lines: Iterable[Line]) -> str:
    return "\n".join(filter(None, map(without_actions, lines)))


def without_actions(line: Line) -> str:
    """A line's text less its buttons, footnote marks and links such as "see the map"."""
    kept = [text for text, owner in line.runs if not _is_action(text, owner)]
    if len(kept) == len(line.runs):
        return line.text
    text = _EMPTY_BRACKETS.sub("", _SPACES.sub(" ", "".join(kept))).strip(" 　|｜/>＞→»")
    return text if any(map(str.isalnum, text)) else ""


def is_link(owner: Element) -> bool:
    """Whether text directly in this element can be clicked."""
    parent = owner.getparent()
    return any(
        element is not None and (element.tag == "button" or (element.tag == "a" and "href" in element.attrib))
        for element in (owner, parent)
    )


def is_all_link(line: Line) -> bool:
    return all(is_link(owner) for text, owner in line.runs if any(map(str.isalnum, text)))


def _is_action(text: str, owner: Element) -> bool:
    if owner.tag == "i" and "material" in owner.get("class", ""):  # an icon font's ligature
        return True
    text = text.strip()
    return len(text) <= _MAX_ACTION and _ACTION.search(text) is not None and "://" not in text and is_link(owner)
