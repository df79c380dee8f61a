"""The published method, whole: Yoshinaga and Torisawa, "Webからの具体物の属性・属性値情報の自動獲得" (2007).

Its first two steps are elsewhere, since they search: ``words`` learns a hypernym's attribute words (section 3.1), and
the spider finds pages with them (3.2). Here are the steps on one page. Blocks to the right of the name that hold an
attribute word are the entity's (3.3). In each, a known word shows how labels are written, and that pattern finds the
others (3.4). Reading stops when an attribute comes again (3.5).

The paper does not say what to do with a leaf that is nothing but a word, such as a ``dt``. We read its parent, as the
paper does for a table's cell.

>>> from saguru.extractors.document import Document
>>> page = Document("<h2>山の話</h2><p>監督：青葉<br>挿入歌：風<h2>海の話</h2><p>監督：若葉").page
>>> [(pair.label, pair.value) for pair in extract(page, [0], ["監督"])]
[('監督', '青葉'), ('挿入歌', '風')]
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from saguru.extractors.attributes.labels import BRACKETS, undecorated
from saguru.extractors.page.grids import Cell, Grid
from saguru.extractors.page.lines import HEADING_RANKS, Box, Line
from saguru.extractors.page.model import PageModel
from saguru.extractors.text import fold, single_spaced, squash

WORDS = 10  # of a hypernym's attribute words, the best
MAX_WORD = 44

# Table 1: the tags, prefixes, brackets and suffixes that set a word off.
BLOCK_TAGS = frozenset({"dt", "li", "td", "th", *HEADING_RANKS})
INLINE_TAGS = frozenset({"em", "strong", "tt", "i", "span", "b", "big", "small", "font", "a"})
PREFIXES = "■□●○◆◇◎▼▽▶►★☆・*＊"
_OPEN, _CLOSE = re.escape("".join(BRACKETS)), re.escape("".join(BRACKETS.values()))
_DECORATED = [
    re.compile(rf"[^\w{_OPEN}]{{0,3}}(?P<mark>[{_OPEN}])(?P<word>[^{_CLOSE}]{{1,{MAX_WORD}}})[{_CLOSE}][\s:：]*"),
    re.compile(rf"(?P<word>[^:：]{{1,{MAX_WORD}}})(?P<mark>：|:(?!//))(?<!\d[:：](?=\d))\s*"),
    re.compile(r"(?P<word>[^/／…‥=＝|｜→:：]{1,14}?)\s*(?P<mark>[/／=＝|｜→]|[…‥]+|・{2,}|\.{3,}|\s[-–—]\s)\s*"),
    re.compile(rf"(?P<mark>[{PREFIXES}])\s?(?P<word>[^\s:：]{{1,14}})(?:\s+|$)"),
]


class Mark(NamedTuple):
    """A word that is set off at the start of a line."""

    word: str
    pattern: str
    end: int  # where the rest of the line starts


class Pair(NamedTuple):
    label: str
    value: str
    box: Box  # holds the value


def extract(page: PageModel, mentions: Sequence[int], words: Sequence[str]) -> Iterator[Pair]:
    """Step 4 (section 3.5). A second value for an attribute is most likely another thing's, so reading ends there."""
    known = frozenset(map(squash, words[:WORDS]))
    found: set[str] = set()
    done = 0
    for leaf in process_block(page, mentions, words):
        if leaf.start < done:
            continue
        pairs, done = _read_block(page, leaf, known, mentions)
        for pair in pairs:
            if squash(pair.label) in found:
                return
            found.add(squash(pair.label))
            yield pair


def process_block(page: PageModel, mentions: Sequence[int], words: Sequence[str]) -> list[range]:
    """Step 2 (section 3.3, Figure 5): the leaves that hold an attribute word, from the name's first mention on.

    Later mentions add no leaf to the first one's. A name in a table may come after its labels (the paper's note 3).
    """
    if not mentions:
        return []
    table = _table_around(page.lines[mentions[0]].box)
    return list(find_spec_block(page, table.start if table else mentions[0], words))


def find_spec_block(page: PageModel, start: int, words: Sequence[str]) -> Iterator[range]:
    """A leaf of the paper's tree of block tags is a run of lines in one block."""
    lines, stop = page.lines, start
    holds_word = re.compile("|".join(re.escape(fold(word)) for word in words[:WORDS]) or "(?!)").search
    for number, text in enumerate(page.folded[start:], start):
        if number >= stop and holds_word(text):
            first, stop, box = number, number + 1, lines[number].box
            while first > start and lines[first - 1].box is box:
                first -= 1
            while stop < len(lines) and lines[stop].box is box:
                stop += 1
            yield range(first, stop)


def decorated_words(text: str) -> Iterator[Mark]:
    for pattern in _DECORATED:
        if match := pattern.match(text):
            yield Mark(undecorated(match["word"]), match["mark"].strip()[0].replace("：", ":"), match.end())


def _marks(line: Line) -> Iterator[Mark]:
    yield from decorated_words(line.text)
    run, owner = line.runs[0]
    if owner.tag in INLINE_TAGS and len(word := single_spaced(run)) <= MAX_WORD:
        yield Mark(undecorated(word), str(owner.tag), len(word))
    if line.box.tag in BLOCK_TAGS and len(line.box) == 1 and len(line.text) <= MAX_WORD:
        yield Mark(undecorated(line.text), line.box.tag, len(line.text))


def _read_block(page: PageModel, leaf: range, known: frozenset[str], mentions: Sequence[int]) -> tuple[list[Pair], int]:
    """A block's pairs, and the line after it."""
    if pairs := _induce(page, leaf, known):
        return pairs, leaf.stop
    box = page.lines[leaf.start].box
    if box.tag in ("td", "th") and (table := _table_around(box)):
        return list(_read_table(page, page.grid(table), known, mentions)), table.stop
    if box.parent and len(leaf) == 1 and squash(page.lines[leaf.start].text) in known:
        return _induce(page, range(leaf.start, box.parent.stop), known), box.parent.stop
    return [], leaf.stop


def _induce(page: PageModel, block: range, known: frozenset[str]) -> list[Pair]:
    """Step 3 (section 3.4): a block writes all its labels alike, and a value runs from its label to the next."""
    marks = [(number, mark) for number in block for mark in _marks(page.lines[number]) if squash(mark.word)]
    pattern = next((mark.pattern for _, mark in marks if squash(mark.word) in known), None)
    labels = {number: mark for number, mark in marks if mark.pattern == pattern}
    pairs = []
    for (number, mark), stop in zip(labels.items(), [*labels, block.stop][1:], strict=True):
        rest = page.lines[number].text[mark.end :].strip()
        texts = [*filter(None, [rest]), *(line.text for line in page.lines[number + 1 : stop])]
        if texts:
            pairs.append(Pair(mark.word, "\n".join(texts), page.holder(stop - len(texts), stop)))
    return pairs


def _table_around(box: Box | None) -> Box | None:
    while box and box.tag != "table":
        box = box.parent
    return box


def _read_table(page: PageModel, rows: Grid, known: frozenset[str], mentions: Sequence[int]) -> Iterator[Pair]:
    """The labels are in the row or column with the most attribute words. The values are in the name's, or the next."""

    def text(cell: Cell) -> str:
        return "\n".join(line.text for line in page.lines[cell.box.start : cell.box.stop])

    width = max(map(len, rows), default=0)
    ranks = [
        (sum(squash(text(cell)) in known for cell in line.values()), -number, lines)
        for lines in (
            [{place: row[column] for place, row in enumerate(rows) if column < len(row)} for column in range(width)],
            [dict(enumerate(row)) for row in rows],
        )
        for number, line in enumerate(lines)
    ]
    count, before, lines = max(ranks, key=lambda rank: rank[:2], default=(0, 0, []))
    labels, others = lines[-before] if count else {}, lines[1 - before :]
    named = {page.lines[number].box for number in mentions}
    values = next(
        (line for line in others if any(cell.box in named for cell in line.values())), others[0] if others else {}
    )
    for place, label in labels.items():
        word = undecorated(text(label))
        if place in values and values[place] is not label and 0 < len(word) <= MAX_WORD and text(values[place]):
            yield Pair(word, text(values[place]), values[place].box)
