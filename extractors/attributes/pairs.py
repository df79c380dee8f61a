"""The one kind of candidate that every layout yields."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise

from saguru.extractors.attributes.lexicon import meaning
from saguru.extractors.page.lines import Line
from saguru.extractors.page.tidy import Element
from saguru.extractors.text import single_spaced, squash
from saguru.extractors.values import find_phones

# The longest value in the corpus has about 600 characters. Past these limits a value is a part of the page.
MAX_VALUE_LINES = 50
MAX_VALUE_LENGTH = 1500

_ACTION = re.compile(
    r"こちら|コチラ|を見る|をみる|を(?:表示|設定|登録|追加|確認)|で見る|で開く|する\W*$|詳細|詳しく|もっと|地図|マップ"
    r"|^\W*編集\W*$|^\[[\w ]{1,6}\]$|探す|アラート|を開く|一覧\W*$|口コミを|^\W*(?:google ?map|map)"
    r"|\bmaps?\b|^\W*(?:(?:see|view|read|show|learn|get|click|write|add to)\b|(?:more|edit|directions)\W*$)",
    re.IGNORECASE,
)
_EMPTY_BRACKETS = re.compile(r"[(（\[【][\s*]*[)）\]】]")
_LETTER = re.compile(r"\w")
_CLICKABLE = ("a", "button")
_MAX_ACTION = 40
_SAME_VALUE_SHARE = 0.6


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
    FORM = "no label, but a value that can be only one thing"


# Layouts whose markup says where a value ends, and those that are used for little but labelled values.
SOLID = (Layout.RECORD, Layout.TABLE, Layout.DEFINITION)
CLEAR = (*SOLID, Layout.DECORATION)


@dataclass(slots=True, eq=False)
class Pair:
    label: str
    value: str
    start: int  # the label's line
    stop: int  # the line after the value
    element: Element  # holds the value
    layout: Layout
    pattern: object = None  # equal for labels that are written alike

    @property
    def lines(self) -> range:
        return range(self.start, self.stop)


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


def agree(pair: Pair, other: Pair) -> bool:
    """Whether two values say the same, if at different length."""
    if meaning(pair.label) in ("phone", "fax") and (phones := set(find_phones(pair.value))):
        return not phones.isdisjoint(find_phones(other.value))
    short, long = sorted((squash(pair.value), squash(other.value)), key=len)
    pieces = [short[start : start + 3] for start in range(max(len(short) - 2, 1))]
    return sum(piece in long for piece in pieces) >= _SAME_VALUE_SHARE * len(pieces)


def value_of(lines: Iterable[Line]) -> str:
    return "\n".join(filter(None, map(without_actions, lines)))


def without_actions(line: Line) -> str:
    """A line's text less its buttons, footnote marks and links such as "see the map"."""
    block = line.block
    if len(line.runs) == 1 and line.runs[0][1] is block:
        return line.text
    inner = [run for run in line.runs if run[1] is not block]
    if len(inner) < 2 and not (inner and _is_action(*inner[0])):  # most lines
        return line.text
    kept = [text for text, owner in _spaced_runs(line) if owner is block or not _is_action(text, owner)]
    if kept == [text for text, _ in line.runs]:
        return line.text
    text = _EMPTY_BRACKETS.sub("", single_spaced("".join(kept))).strip(" 　|｜/>＞→»")
    return text if any(map(str.isalnum, text)) else ""


def _spaced_runs(line: Line) -> Iterator[tuple[str, Element]]:
    """Style sheets set sibling links and spans apart, as in ``<a>Drama</a><a>Comedy</a>``."""
    for (before, left), (text, owner) in pairwise([("", line.block), *line.runs]):
        touch = before[-1:].isalnum() and text[:1].isalnum() and line.block not in (left, owner)
        apart = touch and ((is_link(left) and is_link(owner)) or (before[-1].islower() and text[0].isupper()))
        yield (f" {text}" if apart and left is not owner else text), owner


def is_link(owner: Element) -> bool:
    """Whether text directly in this element can be clicked."""
    if (tag := owner.tag) not in _CLICKABLE and (parent := owner.getparent()) is not None:
        owner, tag = parent, parent.tag
    return tag == "button" or (tag == "a" and owner.get("href") is not None)


def is_all_link(line: Line) -> bool:
    for text, owner in line.runs:  # noqa: SIM110  (asked of every line, and a generator takes twice as long)
        if not is_link(owner) and _LETTER.search(text):
            return False
    return True


def _is_action(text: str, owner: Element) -> bool:
    if owner.tag == "i" and "material" in owner.get("class", ""):  # an icon font's ligature
        return True
    text = text.strip()
    return len(text) <= _MAX_ACTION and is_link(owner) and _ACTION.search(text) is not None and "://" not in text
